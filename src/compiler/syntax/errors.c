/* The wording of syntax errors, which names the cause for what people often type. */
#include "compiler/syntax/parse.h"

#include "compiler/syntax/vocabulary.h"
#include "parser.h"

static bool is_comparison_token(int kind)
{
    return kind == '<' || kind == '>' || (kind >= SEQ_T_EQUAL && kind <= SEQ_T_AT_LEAST);
}

static bool starts_action(int kind)
{
    return kind == SEQ_T_TRANSLATE || kind == SEQ_T_ROTATE || kind == SEQ_T_SCALE ||
           kind == SEQ_T_TINT || kind == SEQ_T_FADE || kind == SEQ_T_TWEEN;
}

static bool is_digit_at(const seq_parser *parser, seq_offset offset)
{
    return offset < parser->file.end && strchr("0123456789", *seq_unit_text(parser->unit, offset));
}

/* The cause, where the last token is a known slip; otherwise NULL. */
static const char *known_slip(const seq_parser *parser, uint32_t wanted)
{
    seq_lexeme found = parser->last;
    int first = parser->opening[0].kind, previous = parser->previous.kind;
    if (found.kind == '=' && !(wanted & (SEQ_WANTS_VALUE | SEQ_WANTS_STATEMENT)) &&
        (first == SEQ_T_IF || first == SEQ_T_WHILE || first == SEQ_T_EXPECT))
        return "'=' assigns; compare with '=='";
    if (found.kind == ',' && previous == SEQ_T_NUMBER && is_digit_at(parser, found.at.end))
        return "a number is written with a decimal point, not a comma";
    if (found.kind == ',' && wanted & SEQ_WANTS_END && starts_action(first))
        return "clauses are parted by spaces, and a vector stands in parentheses: (1, 2)";
    if ((found.kind == SEQ_T_REPEAT || found.kind == SEQ_T_LOOP) && wanted & SEQ_WANTS_END &&
        starts_action(first))
        return found.kind == SEQ_T_LOOP
                   ? "'loop' is no clause; put the action inside 'loop { ... }'"
                   : "'repeat' is no clause; put the action inside 'repeat N { ... }'";
    if (is_comparison_token(found.kind) && !(wanted & SEQ_WANTS_VALUE) && parser->lexeme_count > 3)
        return "comparisons do not chain; write 'a < b and b < c'";
    if (found.kind == ':' && first == SEQ_T_PROPERTY && parser->lexeme_count == 3)
        return "a property takes its type from its value; leave out the type";
    if (found.kind == SEQ_T_ELSE && wanted & (SEQ_WANTS_END | SEQ_WANTS_STATEMENT))
        return "this 'else' follows no 'if' block";
    if (found.kind == SEQ_T_CALL && wanted & SEQ_WANTS_VALUE)
        return "'call' can only be a statement, or the whole value of a variable";
    if (found.kind == '{' && wanted & SEQ_WANTS_END && parser->lexeme_count == 1)
        return "a block cannot stand by itself; start it with 'sequence' or 'parallel'";
    if (previous == SEQ_T_RETURN && parser->lexeme_count == 2)
        return "'return' takes no value; keep a result in a 'var'";
    if (previous == '.' && parser->lexeme_count > 2 &&
        is_digit_at(parser, parser->previous.at.start - 1))
        return "a decimal point needs a digit after it";
    if (parser->lexeme_count == 1 && found.kind > ' ' && strchr("+-*/%?:.", found.kind & 0x7F) &&
        found.kind < 0x7F)
        return "a statement cannot start with an operator; to go on from the line above, end "
               "that line with it or with '\\'";
    return NULL;
}

static const char *describe_wanted(const seq_parser *parser, uint32_t wanted)
{
    static const struct {
        uint32_t wanted;
        const char *text;
    } texts[] = {{SEQ_WANTS_STATEMENT | SEQ_WANTS_VALUE | SEQ_WANTS_BLOCK, "a statement or '{'"},
                 {SEQ_WANTS_VALUE, "a value"},
                 {SEQ_WANTS_STATEMENT | SEQ_WANTS_NAME, "a name"},
                 {SEQ_WANTS_PARENTHESIS, "',' or ')'"},
                 {SEQ_WANTS_BRACKET, "']'"},
                 {SEQ_WANTS_END, "the end of the statement"},
                 {SEQ_WANTS_BLOCK, "'{'"},
                 {SEQ_WANTS_NAME, "a name"},
                 {SEQ_WANTS_EQUALS, "'='"},
                 {SEQ_WANTS_COLON, "':'"},
                 {SEQ_WANTS_IN, "'in'"},
                 {SEQ_WANTS_ON, "'on' and an object"},
                 {SEQ_WANTS_STRING, "a file name in quotes"}};
    if (parser->lexeme_count == 1 && wanted & SEQ_WANTS_VALUE)
        return parser->braces ? "a statement" : "a declaration";
    for (size_t i = 0; i < SEQ_COUNT(texts); i++)
        if ((wanted & texts[i].wanted) == texts[i].wanted)
            return texts[i].text;
    return "'['";
}

static void complain_of_lexeme(seq_parser *parser, uint32_t wanted)
{
    seq_unit *unit = parser->unit;
    seq_extent at = parser->last.at;
    const char *expected = describe_wanted(parser, wanted);
    if (at.start == at.end && *seq_unit_text(unit, at.start) == '}')
        at.end++;
    if (at.start == at.end) {
        seq_complain(unit, at, "expected %s, found the end of the %s", expected,
                     at.start == parser->file.end ? "file" : "line");
    } else if (parser->last.kind >= SEQ_T_AND && wanted & SEQ_WANTS_NAME &&
               !(wanted & SEQ_WANTS_END) && parser->previous.at.start >= parser->line_start) {
        seq_complain(unit, at, "expected %s, found '%.*s', which is a reserved word", expected,
                     SEQ_QUOTE(unit, at));
    } else {
        seq_complain(unit, at, "expected %s, found '%.*s'", expected, SEQ_QUOTE(unit, at));
    }
    if (parser->open_bracket < parser->line_start &&
        parser->open_bracket >= parser->opening[0].at.start &&
        (parser->brackets || wanted & (SEQ_WANTS_PARENTHESIS | SEQ_WANTS_BRACKET)))
        seq_explain(unit, parser->open_bracket, "this bracket is still open");
}

/* Where a statement starts with a name that is followed by no assignment. */
static bool complain_of_first_word(seq_parser *parser)
{
    seq_lexeme first = parser->previous;
    int before = parser->lexeme_count == 3 ? parser->opening[0].kind : SEQ_T_END;
    bool starts = parser->lexeme_count == 2 || before == SEQ_T_ASYNC || before == SEQ_T_SPAWN ||
                  (parser->lexeme_count == 4 && parser->opening[0].kind == SEQ_T_QUEUE);
    const seq_word *word = first.kind == SEQ_T_NAME ? seq_parse_word(parser, first.at) : NULL;
    if (!starts || !word)
        return false;
    if (word->clause) {
        seq_complain(parser->unit, first.at, "'%s' is a clause, and cannot start a statement",
                     word->text);
        seq_explain(parser->unit, SEQ_NO_INDEX,
                    "to go on from the line above, end that line with '\\'");
    } else if (!seq_complain_if_misspelt(parser->unit, first.at, word->text)) {
        seq_complain(parser->unit, first.at, "no statement or declaration starts with '%s'",
                     word->text);
    }
    return true;
}

void seq_syntax_error(seq_parser *parser, uint32_t wanted)
{
    /* The text lacks a brace, and will be read again. */
    if (parser->last.kind == SEQ_T_END)
        return;
    const char *slip = known_slip(parser, wanted);
    if (slip)
        seq_complain(parser->unit, parser->last.at, "%s", slip);
    else if (!(wanted & SEQ_WANTS_END) || !complain_of_first_word(parser))
        complain_of_lexeme(parser, wanted);
    seq_parse_skip(parser);
}
