/* A running script's errors and prints, on standard error, where a runaway must not flood it. */
#ifndef CLI_RUN_MESSAGES_H
#define CLI_RUN_MESSAGES_H

#include "cli/base/names.h"
#include "seq.h"

/* Empty when all zero. */
typedef struct message_log {
    name_table shown;
    size_t prints;
    size_t repeats; /* errors that were not shown */
} message_log;

/* Shows a message as the library rendered it. */
void message_show(const seq_message *message);
/* Shows an error that seqrun found itself in the same form, with the source line and a caret. */
void source_error(const seq_source *source, uint32_t line, uint32_t column, const char *text);
/* Shows a message, unless it is an error that was shown before or too many have been. An
 * error is followed by its time, unless that is SEQ_NEVER. */
void log_add(message_log *log, const seq_message *message, seq_time time);
/* Says how much was left out, and frees the log. */
void log_close(message_log *log);

#endif
