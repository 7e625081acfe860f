# Which part of src/ may know which. includes.awk and symbols.awk hold the code to it.
BEGIN {
    knows["base"] = "base"
    knows["program"] = "base program"
    knows["compiler"] = knows["grammar"] = "base program compiler"
    knows["motion"] = "base motion"
    knows["vm"] = "base program motion vm"
    knows["tools"] = "base program compiler tools"
    knows["cli"] = "cli"
    shared["vm", "vm/time/timers.h"] # The state holds a queue, and a queue knows nothing of it.
    shared["cli", "base/guess.h"]
    shared["cli", "tools/editor/editor.h"]

    # The floors of a layer, from the bottom up. Each knows itself and those before it. A file that
    # is in none of them lies below them all.
    name_floors("cli", "base run timeline export player lsp commands")
    name_floors("vm", "time world tasks behaviour interpret step save host")
}

function name_floors(layer, list,    count, floors, i) {
    count = split(list, floors, " ")
    for (i = 1; i <= count; i++)
        height[layer, floors[i]] = i
}

# Both are paths from src/, such as vm/tasks/jobs.c.
function may_know(user, used,    from, to) {
    split(user, from, "/")
    split(used, to, "/")
    if ((from[1], used) in shared)
        return 1
    if (from[1] != to[1])
        return index(" " knows[from[1]] " ", " " to[1] " ")
    return user == "cli/main.c" || height[to[1], to[2]] + 0 <= height[from[1], from[2]] + 0
}
