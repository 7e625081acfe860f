# Edits the one-file library: reverses each run of opcodes, and pads the records of a VM's state.

/^    X\([A-Z0-9_]+, +SEQ_(READS|ACTS|WAITS|DECLARES).*\\$/ && !/\/\*/ {
    run[++held] = $0
    next
}

{
    reversed += held
    while (held)
        print run[held--]
    print
}

/^(typedef )?struct seq_(machine|channel_record|object_record|request_record|budget) \{$/ {
    padding = 1
}

padding && /^    [a-z].*;/ {
    print "    uint64_t padding;"
    padded++
    padding = 0
}

END {
    if (!reversed || !padded) {
        print "shuffle.awk: the library has changed, and nothing matches" > "/dev/stderr"
        exit 1
    }
}
