#!/bin/sh
# Checks that every code and output block of docs/embedding.md stands in an example or its output,
# indentation aside, and that libseq(3) has an entry for each function of seq.h and for no other.
set -eu

awk '
    { line = $0; sub(/^ +/, "", line) }
    FILENAME !~ /\.md$/ { examples = examples line "\n"; next }
    /^```(c|cmake|cpp|seq|text)$/ { start = FNR; block = ""; next }
    start && /^```$/ {
        blocks++
        if (!index(examples, block)) {
            print FILENAME ":" start ": this block is in no example"
            failed = 1
        }
        start = 0
    }
    start { block = block line "\n" }
    END { exit failed || !blocks }
' docs/examples/*.c docs/examples/*.cpp docs/examples/*.seq tests/examples/*.txt \
    tests/package/game/CMakeLists.txt docs/embedding.md

# Prototypes are compared whole, as "type name(parameters)" without spaces.
prototypes() {
    tr -d ' "' | sort
}
declared=$(tr '\n' ' ' < include/seq.h | sed 's/#define SEQ_API//; s/#ifndef SEQ_API//' |
    grep -oE '(SEQ_API|static inline) [^(]*\([^)]*\)' | sed -E 's/^(SEQ_API|static inline)//' |
    prototypes)
described=$(sed -n '/^\.It Ft /{s/^\.It Ft //; s/ Fn \(seq_[a-z0-9_]*\) /\1(/; s/" "/,/g; s/$/)/; p;}' \
    man/libseq.3 | prototypes)
differing=$(printf '%s\n%s\n' "$declared" "$described" | sort | uniq -u)
if [ -z "$declared" ] || [ -n "$differing" ]; then
    printf 'include/seq.h and man/libseq.3 differ in:\n%s\n' "$differing"
    exit 1
fi
