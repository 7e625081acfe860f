/* Tells the formatter what the tree knows of each token. */
#include "tools/editor/layout.h"

bool seq_token_breaks_line(const seq_unit *unit, seq_token_id token)
{
    seq_extent at = unit->tokens.at[token].at;
    const char *text = seq_unit_text(unit, at.start);
    return memchr(text, '\n', at.end - at.start) || memchr(text, '\r', at.end - at.start);
}

/* The token after a node, past the parentheses that its extent leaves out. */
static seq_token_id token_after(const seq_unit *unit, seq_node_id node)
{
    seq_token_id token = seq_code_from(unit, seq_token_from(unit, unit->nodes.at[node].at.end));
    while (seq_token_sign(unit, token) == ')')
        token = seq_code_from(unit, token + 1);
    return token;
}

static void mark_statement(const seq_unit *unit, seq_token_layout *layout, const seq_node *node)
{
    seq_token_id first = seq_token_from(unit, node->at.start);
    /* An import has the extent of its path. */
    while (node->kind == SEQ_NODE_IMPORT && unit->tokens.at[first].kind != SEQ_TOKEN_KEYWORD)
        first--;
    layout[first].starts_statement = true;
}

static void mark_statements(const seq_unit *unit, seq_token_layout *layout, seq_node_id first)
{
    SEQ_EACH_NODE (unit->nodes.at, node, first)
        mark_statement(unit, layout, node);
}

static void mark_bracket_after(const seq_unit *unit, seq_token_layout *layout, seq_node_id node)
{
    seq_token_id token = token_after(unit, node);
    layout[token].clings_left |= seq_sign_in(seq_token_sign(unit, token), "([");
}

static void mark_node(const seq_unit *unit, seq_token_layout *layout, seq_node_id id)
{
    const seq_node *node = &unit->nodes.at[id];
    switch (node->kind) {
    case SEQ_NODE_BLOCK:
        if (node->block.first_node)
            mark_statements(unit, layout, node->block.statements);
        break;
    case SEQ_NODE_OBJECT:
    case SEQ_NODE_CHANNEL:
        mark_bracket_after(unit, layout, node->object.name);
        mark_statements(unit, layout, node->object.settings);
        break;
    case SEQ_NODE_APPLY:
    case SEQ_NODE_CALL:
        mark_bracket_after(unit, layout, node->call.callee);
        break;
    case SEQ_NODE_INDEX:
        mark_bracket_after(unit, layout, node->index.whole);
        break;
    case SEQ_NODE_SIGNATURE:
        mark_bracket_after(unit, layout, id);
        break;
    case SEQ_NODE_NEGATE:
        layout[seq_token_from(unit, node->at.start)].clings_right = true;
        break;
    case SEQ_NODE_CHOICE:
        layout[token_after(unit, node->choice.yes)].parts_choice = true;
        break;
    default:
        break;
    }
}

static void mark_braces(const seq_unit *unit, seq_token_layout *layout)
{
    seq_token_id open[SEQ_MAX_NESTING], last_break = 0;
    uint32_t depth = 0;
    for (seq_token_id token = 0; token < unit->tokens.count; token++) {
        char sign = seq_token_sign(unit, token);
        if (sign == '{') {
            SEQ_ASSERT(depth < SEQ_MAX_NESTING);
            open[depth++] = token;
        } else if (sign == '}' && depth) {
            seq_token_id partner = open[--depth];
            layout[partner].spans_lines = layout[token].spans_lines = last_break > partner;
        } else if (!sign && seq_token_breaks_line(unit, token)) {
            last_break = token;
        }
    }
}

void seq_layout_mark(const seq_unit *unit, seq_token_layout *layout)
{
    for (uint32_t i = 0; i < unit->declarations.count; i++)
        mark_statement(unit, layout, &unit->nodes.at[unit->declarations.at[i]]);
    for (seq_node_id id = 1; id < unit->nodes.count; id++)
        mark_node(unit, layout, id);
    mark_braces(unit, layout);
}
