/* Finding one's way among the tokens and nodes of an analysis. */
#ifndef SEQ_TOOLS_EDITOR_READING_H
#define SEQ_TOOLS_EDITOR_READING_H

#include "compiler/analysis.h"

/* An index into a unit's tokens. Their count stands for the end of the text. */
typedef uint32_t seq_token_id;

/* The first token that starts at this offset or later. */
seq_token_id seq_token_from(const seq_unit *unit, seq_offset offset);
/* Whether the parser sees it: it is no comment, backslash or line end. */
bool seq_token_is_code(const seq_source_token *token);
/* The first token of code from this one on. */
seq_token_id seq_code_from(const seq_unit *unit, seq_token_id first);
/* The character of a sign that has just one, and otherwise 0. `token` may be past the last. */
char seq_token_sign(const seq_unit *unit, seq_token_id token);
bool seq_token_is(const seq_unit *unit, seq_token_id token, const char *text);
bool seq_token_is_line_comment(const seq_unit *unit, seq_token_id token);

/* Whether `sign` is one of these characters, and not 0. */
static inline bool seq_sign_in(char sign, const char *signs)
{
    return sign && strchr(signs, sign);
}

/* Whether the two trees have the same nodes in the same order, whatever their words and places. */
bool seq_trees_are_alike(const seq_unit *first, const seq_unit *second);

#endif
