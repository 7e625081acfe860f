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

/* The innermost bracket that is still open before `token`, looking no further back than `first`, a
 * brace or a `;`; or SEQ_NO_INDEX. `*commas` counts the commas that stand directly in it so far. */
seq_token_id seq_open_bracket_before(const seq_unit *unit, seq_token_id token, seq_token_id first,
                                     uint32_t *commas);

/* Whether a name is written at seq_word_extent of the node. */
bool seq_node_has_word(const seq_node *node);
/* The node that this one is a part of, or 0. It looks at every node between the two. */
seq_node_id seq_parent_of(const seq_unit *unit, seq_node_id child);
/* The first node of the parent's chain that holds the child, or 0. */
seq_node_id seq_chain_holding(const seq_unit *unit, seq_node_id parent, seq_node_id child);

/* Whether the two trees have the same nodes in the same order, whatever their words and places. */
bool seq_trees_are_alike(const seq_unit *first, const seq_unit *second);

#endif
