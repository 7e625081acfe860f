/* The names that are tokens of their own, but only where they stand. */
#include "compiler/syntax/parse.h"

#include "compiler/syntax/vocabulary.h"
#include "parser.h"
#include "program/clauses.h"

static bool statement_may_start(const seq_parser *parser)
{
    int last = parser->last.kind;
    if (last == ';' || last == '{' || last == SEQ_T_ASYNC || last == SEQ_T_SPAWN)
        return true;
    /* Or the channel of a `queue` or a `spawn on` has just ended. */
    return (last == SEQ_T_NAME || last == ']') && !parser->brackets && parser->reads_channel;
}

/* Passes over spaces, comments within the line, and continued line ends. */
static const char *next_token_text(const char *text)
{
    for (;;) {
        text += strspn(text, " \t");
        if (!strncmp(text, "\xC2\xA0", 2))
            text += 2;
        else if (!strncmp(text, "/*", 2) && strstr(text + 2, "*/"))
            text = strstr(text + 2, "*/") + 2;
        else if (*text == '\\')
            text += strcspn(text, "\r\n"), text += strspn(text, "\r\n");
        else
            return text;
    }
}

static bool goes_on_as_a_name(const char *text)
{
    text = next_token_text(text);
    if (*text == '.')
        return text[1] < '0' || text[1] > '9';
    return *text == '=' || *text == '[' || (*text && strchr("+-*/", *text) && text[1] == '=');
}

int seq_token_in_context(const seq_parser *parser, seq_lexeme name)
{
    const seq_word *word = parser->scanned.word;
    if (word->keyword) {
        const seq_keyword *keyword = &seq_keywords[word->keyword - 1];
        bool is_special = keyword->traits & SEQ_UNRESERVED && statement_may_start(parser) &&
                          !goes_on_as_a_name(seq_unit_text(parser->unit, name.at.end));
        return is_special ? keyword->token : SEQ_T_NAME;
    }
    /* Only at the top level does `sequence over` start a declaration. */
    bool is_inner =
        parser->braces || (parser->lexeme_count > 1 && parser->opening[0].kind != SEQ_T_EXTERN);
    return is_inner && word->clause && seq_clause_rows[word->clause - 1].owners & SEQ_OF_BLOCK
               ? SEQ_T_SHARED_WORD
               : SEQ_T_NAME;
}
