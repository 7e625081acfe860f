/* Matching braces, and supplying those that a text lacks so that the rest can still be checked. */
#include "compiler/syntax/parse.h"

#include "parser.h"

static uint32_t indent_of_line(const seq_parser *parser, seq_offset line_start)
{
    const char *text = seq_unit_text(parser->unit, line_start);
    uint32_t indent = 0;
    while (text[indent] == ' ' || text[indent] == '\t')
        indent++;
    return indent;
}

void seq_brace_open(seq_parser *parser, seq_offset place)
{
    parser->open_braces[parser->braces++] =
        (seq_opener){.place = place, .line_start = parser->line_start};
}

bool seq_brace_close(seq_parser *parser, seq_offset place)
{
    if (parser->braces) {
        parser->braces--;
        return true;
    }
    if (!parser->has_failed && !parser->has_extra_brace)
        seq_complain(parser->unit, (seq_extent){place, place + 1}, "this '}' closes no block");
    parser->has_extra_brace = parser->unit->tree_is_wrong = true;
    return false;
}

static bool starts_top_level_declaration(int kind)
{
    return kind == SEQ_T_SEQUENCE || kind == SEQ_T_BRAIN || kind == SEQ_T_POOL ||
           kind == SEQ_T_OBJECT || kind == SEQ_T_GROUP || kind == SEQ_T_CHANNEL ||
           kind == SEQ_T_EVENT || kind == SEQ_T_EXTERN || kind == SEQ_T_PROPERTY;
}

/* Whether the indentation says that the innermost block ended before this token. A block whose
 * lines are not indented says nothing, so it ends only at the next declaration. */
static bool block_has_ended(seq_parser *parser, seq_lexeme next)
{
    seq_opener *opener = &parser->open_braces[parser->braces - 1];
    if (opener->line_start == parser->line_start || parser->last.at.start >= parser->line_start) {
        opener->is_indented |= opener->line_start == parser->line_start;
        return false;
    }
    uint32_t column = next.at.start - parser->line_start;
    uint32_t indent = indent_of_line(parser, opener->line_start);
    opener->is_indented |= column > indent;
    if (column != indent)
        return column < indent;
    return next.kind != '}' && next.kind != '{' &&
           (opener->is_indented || next.kind == SEQ_T_STATE || next.kind == SEQ_T_ELSE ||
            starts_top_level_declaration(next.kind));
}

bool seq_brace_is_missing(seq_parser *parser, seq_lexeme next)
{
    if (!parser->braces || (next.kind != SEQ_T_END && !block_has_ended(parser, next)))
        return false;
    seq_offset place = parser->open_braces[parser->braces - 1].place;
    if (!parser->lost_a_line && !parser->has_extra_brace)
        seq_complain(parser->unit, (seq_extent){place, place + 1},
                     "this '{' is never closed by a '}'");
    parser->unit->quiet = true;
    parser->missing_braces--;
    return true;
}
