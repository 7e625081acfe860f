#!/bin/sh
# Plays the card table on the X display that it is given, presses its keys, edits its script, and
# looks for the colours that each step must bring. The screenshots stay in FOLDER.
#     xvfb-run tests/examples/check_cards.sh PROGRAM FOLDER
set -eu
program=$(realpath "$1")
folder=$(realpath -m "$2")
script=$folder/cards.seq
original=$PWD/docs/examples/cards.seq
mkdir -p "$folder"
cp "$original" "$script"
cd "$folder"
SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software "$program" "$script" 2> "$folder/messages.txt" &
table=$!
trap 'kill $table 2> /dev/null || :' EXIT

# await NAME has|lacks COLOUR
await() {
    for _ in $(seq 100); do
        import -window root -depth 8 "$folder/$1.png"
        found=lacks
        if convert "$folder/$1.png" -format %c histogram:info: | grep -qi "$3"; then
            found=has
        fi
        [ $found != "$2" ] || return 0
        sleep 0.2
    done
    echo "check_cards: $folder/$1.png $found $3" >&2
    exit 1
}

await shuffling has '#2f55a4'
xdotool mousemove 480 270 key space F5 space Tab
await overlay has '#ffe678'
xdotool key Tab
await no-overlay lacks '#ffe678'
await dealt has '#c80000'

# The save was made while the shuffle was paused.
xdotool key F9
await loaded lacks '#c80000'
xdotool key space
await dealt-again has '#c80000'

sed 's/#2f55a4/#a42f55/' "$original" > "$script"
await reloaded has '#a42f55'
await reloaded lacks '#2f55a4'

# A broken script shows its error, and the old one plays on to the deal.
sed 's/call deal/call dael/' "$original" > "$script"
await broken has '#ff6e6e'
await broken has '#c80000'

cp "$original" "$script"
await restored lacks '#ff6e6e'

# So does an empty one, which the VM refuses since it declares nothing.
: > "$script"
await emptied has '#ff6e6e'
await emptied has '#c80000'

xdotool key Escape
wait $table
