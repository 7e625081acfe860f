# Turns player/page.html into two C arrays of lines: those before its `@data` line, and those after.
# `@include FILE` stands for a file beside the page. The modules become one, so they lose their
# imports and exports.

function quoted(text,    done, letter) {
    done = ""
    while (match(text, /["\\?]/)) {
        letter = substr(text, RSTART, 1)
        done = done substr(text, 1, RSTART - 1) "\\" letter
        text = substr(text, RSTART + 1)
    }
    return "    \"" done text "\","
}

function include(path,    line, importing, result) {
    while ((result = (getline line < path)) > 0) {
        if (importing || line ~ /^import /) {
            importing = line !~ /;$/
            continue
        }
        sub(/^export /, "", line)
        print quoted(line)
    }
    if (result < 0) {
        print "cannot read " path | "cat >&2"
        exit 1
    }
    close(path)
}

function open_array(name) {
    print "static const char *const " name "[] = {"
}

BEGIN { open_array("page_before_data") }
$1 == "@data" { print "    0};"; open_array("page_after_data"); next }
$1 == "@include" { folder = FILENAME; sub(/[^\/]*$/, "", folder); include(folder $2); next }
{ print quoted($0) }
END { print "    0};" }
