/* How seqrun ends, and what it says on standard error when it is not the script that speaks. */
#ifndef CLI_BASE_STATUS_H
#define CLI_BASE_STATUS_H

#include "base/guess.h"

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))

typedef enum exit_status {
    STATUS_OK,
    STATUS_FAILED, /* a compile error, a run-time error or a failed expect */
    STATUS_USAGE   /* wrong usage, or a file that cannot be read or written */
} exit_status;

/* Prints "seqrun: error: ..." as one line, with control characters spelt out; gives `status`. */
exit_status fail(exit_status status, const char *format, ...) PRINTF_LIKE(2, 3);
/* Refuses wrong usage likewise, and adds "; did you mean" if the guess found a word. */
exit_status fail_guessing(const seq_guess *guess, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints "seqrun: note: ...". */
void note(const char *format, ...) PRINTF_LIKE(1, 2);

static inline exit_status worse(exit_status a, exit_status b)
{
    return a > b ? a : b;
}

#endif
