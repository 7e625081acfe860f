/* The call whose arguments are being typed. It is found among the tokens, because its statement
 * seldom parses yet. */
#include "tools/editor/project.h"

#include "compiler/check/operations.h"

/* Whether the statement that holds the token, as far as it stands on this line, is about an event.
 */
static bool follows_event_word(const seq_unit *unit, seq_token_id token)
{
    while (token-- && unit->tokens.at[token].kind != SEQ_TOKEN_LINE_END &&
           !seq_sign_in(seq_token_sign(unit, token), "{};(,"))
        if (seq_token_is(unit, token, "emit") || seq_token_is(unit, token, "wait") ||
            seq_token_is(unit, token, "on"))
            return true;
    return false;
}

static seq_subject callee_named(seq_unit *unit, seq_token_id name)
{
    seq_source_token token = unit->tokens.at[name];
    const seq_word *word = token.kind == SEQ_TOKEN_NAME || token.kind == SEQ_TOKEN_KEYWORD
                               ? seq_unit_word(unit, seq_unit_text(unit, token.at.start),
                                               token.at.end - token.at.start)
                               : NULL;
    if (!word)
        return (seq_subject){0};
    if (word->symbol[SEQ_EVENTS] != SEQ_NO_INDEX && follows_event_word(unit, name))
        return (seq_subject){SEQ_MEANS_SYMBOL, word->symbol[SEQ_EVENTS]};
    if (name && seq_token_sign(unit, name - 1) == '.') {
        for (uint32_t i = 0; i < seq_method_count; i++)
            if (!strcmp(seq_methods[i].name, word->text))
                return (seq_subject){SEQ_MEANS_METHOD, seq_methods[i].op};
        return (seq_subject){0};
    }
    /* In `scale (a)` and `to (1, 2)`, a function of that name is not meant. */
    if ((token.kind == SEQ_TOKEN_KEYWORD || word->clause) &&
        token.at.end != unit->tokens.at[name + 1].at.start)
        return (seq_subject){0};
    if (word->symbol[SEQ_CALLABLES] != SEQ_NO_INDEX)
        return (seq_subject){SEQ_MEANS_SYMBOL, word->symbol[SEQ_CALLABLES]};
    return word->builtin ? (seq_subject){SEQ_MEANS_BUILTIN, word->builtin - 1U} : (seq_subject){0};
}

void seq_project_signature(seq_project *project, seq_cursor cursor, seq_describer *describe,
                           void *user)
{
    seq_unit *unit = &project->analysis.unit;
    seq_offset offset = seq_cursor_offset(project, cursor);
    if (offset == SEQ_NO_INDEX)
        return;
    seq_token_id first = seq_token_from(unit, offset - cursor.offset);
    uint32_t commas = 0;
    seq_token_id token = seq_token_from(unit, offset);
    while ((token = seq_open_bracket_before(unit, token, first, &commas)) != SEQ_NO_INDEX) {
        bool may_call = token > first && seq_token_sign(unit, token) == '(';
        seq_subject callee = may_call ? callee_named(unit, token - 1) : (seq_subject){0};
        if (callee.meaning) {
            seq_description made = seq_describe(project, callee);
            made.active_parameter = commas;
            describe(user, &made);
            return;
        }
    }
}
