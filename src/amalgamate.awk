# Joins the library's sources, given as arguments, into one file. Headers are looked for beside the
# file that includes them and then in `folders`. One with an include guard is copied only once.

function locate(name, includer,    count, places, i, path, line) {
    sub(/\/[^\/]*$/, "", includer)
    count = split(includer " " folders, places, " ")
    for (i = 1; i <= count; i++) {
        path = places[i] "/" name
        if (path in copying)
            return path
        if ((getline line < path) > 0) {
            close(path)
            return path
        }
    }
    print "cannot find " name > "/dev/stderr"
    exit 1
}

function copy(path,    line, quoted, directives) {
    if (path in guarded)
        return
    copying[path] = 1
    while ((getline line < path) > 0) {
        if (line ~ /^#/ && !directives++ && line ~ /^#ifndef .*_H$/)
            guarded[path] = 1
        if (line !~ /^[ \t]*#[ \t]*include "/) {
            if (line !~ /^#line /)
                print line
        } else if (split(line, quoted, "\"") && quoted[2] != "seq.h") {
            copy(locate(quoted[2], path))
        }
    }
    close(path)
    delete copying[path]
}

BEGIN {
    print "/* libseq " version " in one file, made by `make amalgamation`. Compile it as C11 or later. */"
    print ""
    print "/* Fused or reordered arithmetic would round differently from build to build. */"
    print "#if defined(__clang__)"
    print "#if defined(__x86_64__) || defined(__i386__) || __clang_major__ >= 16 && !defined(__wasm__)"
    print "#pragma float_control(precise, on)"
    print "#endif"
    print "#pragma clang fp reassociate(off)"
    print "#pragma STDC FP_CONTRACT OFF"
    print "#elif defined(__GNUC__)"
    print "#pragma GCC optimize(\"fp-contract=off\")"
    print "/* Packing neighbouring fields into vectors costs the VM more than it saves. */"
    print "#pragma GCC optimize(\"no-tree-slp-vectorize\")"
    print "#elif defined(_MSC_VER)"
    print "#pragma fp_contract(off)"
    print "#endif"
    print ""
    print "/* In one file, the helpers of headers and of the generated parser can look unused. */"
    print "#if defined(__GNUC__) || defined(__clang__)"
    print "#pragma GCC diagnostic ignored \"-Wunused-function\""
    print "#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\""
    print "#endif"
    print ""
    print "#include \"seq.h\""
    for (i = 1; i < ARGC; i++) {
        print ""
        copy(ARGV[i])
    }
}
