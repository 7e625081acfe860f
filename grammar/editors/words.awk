# awk -f words.awk vocabulary.h clauses.h HIGHLIGHTER: prints the highlighter with its lists of
# words made anew. Each list is a string with a space before every word.

BEGIN {
    role_count = split("DECLARATION CONTROL ACTION CLAUSE OPERATOR CONSTANT", roles, " ")
    split("seqDeclaration seqControl seqAction seqClause seqOperator seqBoolean", vim_groups, " ")
    # The `action` of `extern action` is coloured like a clause.
    contextual = " action"
}

FILENAME ~ /\.h$/ {
    if (!match($0, /^ *X\([A-Z_]+, *"[a-z]+"/))
        next
    split($0, fields, /[",]+ */)
    word = fields[3]
    if (FILENAME ~ /clauses/ || /SEQ_UNRESERVED/) {
        if (!index(reserved " ", " " word " "))
            contextual = contextual " " word
        next
    }
    reserved = reserved " " word
    of_role[fields[4]] = of_role[fields[4]] " " word
    of_role[fields[4], /SEQ_NAMES/ ? "naming" : "plain"] = \
        of_role[fields[4], /SEQ_NAMES/ ? "naming" : "plain"] " " word
    next
}

function alternatives(words) {
    gsub(/ /, "|", words)
    return substr(words, 2)
}

# Prints the words after `first`, in lines of at most 100 columns that start with `others`.
function wrap(first, others, words, last,    count, each, line, i) {
    count = split(words, each, " ")
    line = first each[1]
    for (i = 2; i <= count; i++) {
        if (length(line " " each[i] last) > 100) {
            print line
            line = others each[i]
        } else {
            line = line " " each[i]
        }
    }
    print line last
}

# Vim.
/^syntax keyword / {
    for (i = 1; i <= role_count && !has_keywords; i++) {
        start = "syntax keyword " vim_groups[i] " "
        wrap(start, start, of_role[roles[i], "plain"], "")
        if (of_role[roles[i], "naming"])
            print start substr(of_role[roles[i], "naming"], 2) " nextgroup=seqName" \
                (roles[i] == "DECLARATION" ? ",seqExternAction" : "") " skipwhite"
    }
    has_keywords = 1
    next
}
/^syntax match seqClause / { sub(/%\([a-z|]+\)/, "%(" alternatives(contextual) ")") }

# TextMate, whose patterns for reserved words stand in the order of the roles.
/"match": "\\\\b\([a-z|]+\)\\\\b"/ { sub(/\([a-z|]+\)/, "(" alternatives(of_role[roles[++seen]]) ")") }
/"match": .*\(\?:action\|/ { sub(/\(\?:action[a-z|]+\)/, "(?:" alternatives(contextual) ")") }

# The player.
/^const (RESERVED|CLAUSES) = `/ {
    wrap("const " $2 " = `", "  ", $2 == "RESERVED" ? reserved : contextual, "`;")
    while ($0 !~ /`;$/ && (getline) > 0)
        continue
    next
}

{ print }
