/* Finding one's way among the tokens and nodes of an analysis. */
#include "tools/editor/reading.h"

seq_token_id seq_token_from(const seq_unit *unit, seq_offset offset)
{
    seq_token_id low = 0, high = unit->tokens.count;
    while (low < high) {
        seq_token_id middle = low + (high - low) / 2;
        if (unit->tokens.at[middle].at.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool seq_token_is_code(const seq_source_token *token)
{
    return token->kind != SEQ_TOKEN_COMMENT && token->kind != SEQ_TOKEN_BACKSLASH &&
           token->kind != SEQ_TOKEN_LINE_END;
}

seq_token_id seq_code_from(const seq_unit *unit, seq_token_id first)
{
    while (first < unit->tokens.count && !seq_token_is_code(&unit->tokens.at[first]))
        first++;
    return first;
}

char seq_token_sign(const seq_unit *unit, seq_token_id token)
{
    if (token >= unit->tokens.count || unit->tokens.at[token].kind != SEQ_TOKEN_SIGN)
        return 0;
    seq_extent at = unit->tokens.at[token].at;
    return at.end - at.start == 1 ? *seq_unit_text(unit, at.start) : 0;
}

bool seq_token_is(const seq_unit *unit, seq_token_id token, const char *text)
{
    if (token >= unit->tokens.count)
        return false;
    seq_extent at = unit->tokens.at[token].at;
    return at.end - at.start == strlen(text) &&
           !memcmp(seq_unit_text(unit, at.start), text, at.end - at.start);
}

bool seq_token_is_line_comment(const seq_unit *unit, seq_token_id token)
{
    return unit->tokens.at[token].kind == SEQ_TOKEN_COMMENT &&
           seq_unit_text(unit, unit->tokens.at[token].at.start)[1] == '/';
}

bool seq_trees_are_alike(const seq_unit *first, const seq_unit *second)
{
    if (first->nodes.count != second->nodes.count)
        return false;
    for (seq_node_id id = 1; id < first->nodes.count; id++) {
        const seq_node *a = &first->nodes.at[id], *b = &second->nodes.at[id];
        seq_children of_a = seq_node_children(a), of_b = seq_node_children(b);
        if (a->kind != b->kind || a->form != b->form || a->next != b->next ||
            memcmp(&of_a, &of_b, sizeof of_a) != 0)
            return false;
    }
    return true;
}
