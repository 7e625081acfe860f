/* Errors and warnings, which are gathered while compiling and sent in the order of the source. */
#ifndef SEQ_COMPILER_MESSAGES_H
#define SEQ_COMPILER_MESSAGES_H

#include "base/guess.h"
#include "base/text.h"
#include "compiler/unit.h"

enum { SEQ_COMPLAINT_BYTES = 512 };

/* An error or a warning. Read its texts with seq_text_string. */
struct seq_complaint {
    seq_complaint *next;
    seq_severity severity;
    seq_extent at;
    seq_text text;
    seq_text note;         /* empty if it has none */
    seq_offset note_place; /* or SEQ_NO_INDEX */
    /* What the text suggests writing in place of `at`, or NULL. */
    const char *replacement;
    char bytes[2][SEQ_COMPLAINT_BYTES];
};

/* The values for "%.*s" that quote a piece of the source, or the start of a long one. */
#define SEQ_QUOTE(unit, extent) seq_quoted_size(unit, extent), seq_unit_text(unit, (extent).start)
int seq_quoted_size(const seq_unit *unit, seq_extent extent);

/* After SEQ_MAX_MESSAGES errors the rest are dropped, and a compilation halts. */
SEQ_COLD void seq_complain(seq_unit *unit, seq_extent at, const char *format, ...) SEQ_PRINTF(3, 4);
SEQ_COLD void seq_warn(seq_unit *unit, seq_extent at, const char *format, ...) SEQ_PRINTF(3, 4);
/* Gives the latest message its note, about `place` or SEQ_NO_INDEX. */
SEQ_COLD void seq_explain(seq_unit *unit, seq_offset place, const char *format, ...)
    SEQ_PRINTF(3, 4);
SEQ_COLD void seq_complain_of_nesting(seq_unit *unit, seq_extent at);
/* An error without a place, sent at once. */
SEQ_COLD void seq_complain_of_file(const seq_compile_options *options, const char *name,
                                   const char *format, ...) SEQ_PRINTF(3, 4);
/* Takes back the errors from this place on; `errors` is the count that there was before them. */
void seq_withdraw_complaints(seq_unit *unit, seq_offset from, uint32_t errors);
void seq_send_complaints(const seq_unit *unit);

/* Adds "did you mean" to the latest message, if anything was near. The guess must be at
 * the text that the message blames. */
bool seq_suggest(seq_unit *unit, const seq_guess *guess);

#endif
