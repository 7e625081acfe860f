# Reads `nm -A -P -g` of the library's objects, and fails if one uses a symbol of a part that it
# should not know. That catches a call through a declaration in the wrong header, or in seq.h.
{
    object = $1
    sub(/^.*\/obj\/src\//, "", object)
    sub(/:$/, "", object)
    if ($3 == "U")
        uses[object, $2]
    else
        home[$2] = object
}

END {
    for (use in uses) {
        split(use, pair, SUBSEP)
        if (pair[2] in home && !may_know(pair[1], home[pair[2]])) {
            printf "%s may not use %s of %s\n", pair[1], pair[2], home[pair[2]]
            failed = 1
        }
    }
    exit failed || !NR
}
