/* seqrun's own errors and notes. */
#include "cli/base/status.h"

#include "cli/base/array.h"
#include "cli/base/progress.h"
#include "cli/base/text.h"

#include <stdlib.h>

PRINTF_LIKE(2, 0) static void say(const char *kind, const char *format, va_list values)
{
    char *text = vformatted(format, values);
    char *safe = safe_text(text);
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "seqrun: %s: %s\n", kind, safe);
    free(safe);
    free(text);
}

exit_status fail(exit_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("error", format, values);
    va_end(values);
    return status;
}

exit_status fail_guessing(const seq_guess *guess, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformatted(format, values);
    va_end(values);
    if (guess->best)
        fail(STATUS_USAGE, "%s; did you mean '%s'?", text, guess->best);
    else
        fail(STATUS_USAGE, "%s", text);
    free(text);
    return STATUS_USAGE;
}

void note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("note", format, values);
    va_end(values);
}
