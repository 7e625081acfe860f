#!/bin/sh
# The editors and the player colour exactly the reserved words and the words of clauses.
set -eu
export LC_ALL=C

listed() {
    tr -cs 'a-z' '\n' | grep . | sort
}

reserved=$(sed -n 's/^"\([a-z][a-z]*\)"[[:space:]].*/\1/p' grammar/seq.l | listed)
status=0

# compare FILE SED_SCRIPT: with the words in $wanted, which come from the file $origin.
compare() {
    words=$(sed -n "$2" "$1" | listed)
    [ "$words" = "$wanted" ] && return
    echo "$1 and $origin differ in:" $(printf '%s\n' "$words" "$wanted" | sort | uniq -u) >&2
    status=1
}

origin=grammar/seq.l wanted=$reserved
compare grammar/editors/vscode/seq.tmLanguage.json \
    '/"reserved": {/,/"contextual": {/s/.*"match": "\\\\b(\(.*\))\\\\b".*/\1/p'
compare grammar/editors/vim/syntax/seq.vim 's/ nextgroup=.*//; s/^syntax keyword seq[A-Za-z]* //p'
compare src/cli/player/page/source.js '/^const RESERVED/,/;$/{s/^const RESERVED//;p;}'

# The `action` of `extern action` is coloured like a clause.
origin=src/compiler/clauses.h
wanted=$(sed -n 's/^ *X([A-Z_]*, "\([a-z]*\)".*/\1/p' $origin | grep -vxF "$reserved" | listed)
compare grammar/editors/vscode/seq.tmLanguage.json 's/.*(?:action|\([a-z|]*\)).*/\1/p'
compare grammar/editors/vim/syntax/seq.vim 's/^syntax match seqClause [^(]*(\([a-z|]*|[a-z]*\)).*/\1/p'
compare src/cli/player/page/source.js '/^const CLAUSES/,/;$/{s/^const CLAUSES = `action//;p;}'
exit $status
