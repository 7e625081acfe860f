/* Finding one's way among the tokens and nodes of an analysis. */
#include "tools/editor/reading.h"

#include "tools/editor/editor.h"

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

seq_token_id seq_open_bracket_before(const seq_unit *unit, seq_token_id token, seq_token_id first,
                                     uint32_t *commas)
{
    uint32_t closed = 0;
    *commas = 0;
    while (token-- > first) {
        char sign = seq_token_sign(unit, token);
        if (seq_sign_in(sign, "{};"))
            break;
        if (seq_sign_in(sign, "([") && !closed--)
            return token;
        closed += seq_sign_in(sign, ")]");
        *commas += sign == ',' && !closed;
    }
    return SEQ_NO_INDEX;
}

void seq_drop_message(void *user, const seq_message *message)
{
    (void)user, (void)message;
}

bool seq_node_has_word(const seq_node *node)
{
    return node->kind == SEQ_NODE_NAME || node->kind == SEQ_NODE_MEMBER ||
           node->kind == SEQ_NODE_CLAUSE || node->kind == SEQ_NODE_PARAMETER ||
           node->kind == SEQ_NODE_SIGNATURE;
}

seq_node_id seq_chain_holding(const seq_unit *unit, seq_node_id parent, seq_node_id child)
{
    seq_children children = seq_node_children(&unit->nodes.at[parent]);
    for (size_t i = 0; i < SEQ_COUNT(children.chains); i++)
        for (seq_node_id id = children.chains[i]; id; id = unit->nodes.at[id].next)
            if (id == child)
                return children.chains[i];
    return 0;
}

seq_node_id seq_parent_of(const seq_unit *unit, seq_node_id child)
{
    for (seq_node_id id = child + 1; child && id < unit->nodes.count; id++)
        if (seq_chain_holding(unit, id, child))
            return id;
    return 0;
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
