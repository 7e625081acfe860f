/* Errors and warnings, which are gathered while compiling and sent in the order of the source. */
#ifndef SEQ_COMPILER_MESSAGES_H
#define SEQ_COMPILER_MESSAGES_H

#include "base/guess.h"
#include "compiler/unit.h"

/* The values for "%.*s" that quote a piece of the source, or the start of a long one. */
#define SEQ_QUOTE(unit, extent) seq_quoted_size(unit, extent), seq_unit_text(unit, (extent).start)
int seq_quoted_size(const seq_unit *unit, seq_extent extent);

/* After SEQ_MAX_MESSAGES errors the unit halts. */
SEQ_COLD void seq_complain(seq_unit *unit, seq_extent at, const char *format, ...) SEQ_PRINTF(3, 4);
SEQ_COLD void seq_warn(seq_unit *unit, seq_extent at, const char *format, ...) SEQ_PRINTF(3, 4);
/* Gives the latest message its note, about `place` or SEQ_NO_INDEX. */
SEQ_COLD void seq_explain(seq_unit *unit, seq_offset place, const char *format, ...)
    SEQ_PRINTF(3, 4);
SEQ_COLD void seq_complain_of_nesting(seq_unit *unit, seq_extent at);
/* An error without a place, sent at once. */
SEQ_COLD void seq_complain_of_file(const seq_compile_options *options, const char *name,
                                   const char *format, ...) SEQ_PRINTF(3, 4);
void seq_send_complaints(const seq_unit *unit);

/* Adds "did you mean" to the latest message, if anything was near. */
bool seq_suggest(seq_unit *unit, const seq_guess *guess);
/* Complains if `word` looks like a misspelt or foreign statement or declaration. */
bool seq_complain_if_misspelt(seq_unit *unit, seq_extent at, const char *word);

#endif
