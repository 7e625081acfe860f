# Fails if a file under src/ or grammar/ includes a header that it should not know.
/^[ \t]*#[ \t]*include "[^"]*\// {
    user = FILENAME
    sub(/^src\//, "", user)
    split($0, quoted, "\"")
    if (!may_know(user, quoted[2])) {
        printf "%s:%d: it may not include %s\n", FILENAME, FNR, quoted[2]
        failed = 1
    }
}

END { exit failed }
