# Fails if a file under src/ or grammar/ includes a header of a layer that it should not know.
BEGIN {
    knows["base"] = "base"
    knows["program"] = "base program"
    knows["compiler"] = knows["grammar"] = "base program compiler"
    knows["motion"] = "base motion"
    knows["vm"] = "base program motion vm"
    knows["tools"] = "base program compiler tools"
    knows["cli"] = "cli"
    shared["cli", "base/guess.h"]
    shared["cli", "tools/editor/editor.h"]

    # The folders of src/cli, from the bottom up. Each may include itself and those before it.
    count = split("base run timeline export player lsp commands", folders, " ")
    for (i = 1; i <= count; i++)
        height[folders[i]] = i
}

/^[ \t]*#[ \t]*include "[^"]*\// {
    split(FILENAME, path, "/")
    layer = path[1] == "src" ? path[2] : path[1]
    split($0, quoted, "\"")
    split(quoted[2], header, "/")
    if ((layer, quoted[2]) in shared)
        next
    if (!index(" " knows[layer] " ", " " header[1] " ") ||
        (layer == "cli" && path[3] in height && height[header[2]] > height[path[3]])) {
        printf "%s:%d: %s may not include %s\n", FILENAME, FNR, layer, quoted[2]
        failed = 1
    }
}

END { exit failed }
