# What the scripts of this folder share. Each works in a scratch folder, as a user would.
top=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "package: $*" >&2
    exit 1
}

plays() {
    [ "$("$@")" = "2 1 0" ] || fail "$* did not put the hero at 2 1 0"
}

quietly() {
    "$@" > "$scratch/log" 2>&1 || {
        cat "$scratch/log" >&2
        fail "$* failed"
    }
}

# game_plays FOLDER CMAKE_OPTION...: builds the C++ game there, and plays a script and its bytecode.
game_plays() {
    folder=$1
    shift
    quietly cmake -S "$scratch/game" -B "$folder" "$@"
    quietly cmake --build "$folder"
    plays "$folder/game" "$scratch/game/walk.seq"
    plays "$folder/bytecode_only" "$scratch/game/walk.seqc"
}

cp -R tests/package/game "$scratch"
"$BUILD/seqrun" compile "$scratch/game/walk.seq" -o "$scratch/game/walk.seqc"
