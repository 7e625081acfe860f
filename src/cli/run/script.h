/* A compiled script, with the statements that --set, --entry and --emit stand for. */
#ifndef CLI_RUN_SCRIPT_H
#define CLI_RUN_SCRIPT_H

#include "cli/run/options.h"

/* More than the compiler takes, which is then the one to refuse it. */
#define MOST_INPUT_BYTES ((size_t)300 << 20)

typedef struct cli_script {
    const cli_options *options;
    const char *path; /* as given; "-" is standard input */
    const char *name; /* for messages and titles */
    seq_program *program;
    /* The program's commands are the sets, then the entry if one was given, then the timed
     * statements. */
    ARRAY(seq_source) commands; /* each is named for its option, as it was typed */
    size_t first_timed;
} cli_script;

/* Reads standard input, and ends it with a zero. Gives NULL, or else why it could not. Free
 * `*bytes` either way. */
const char *script_read_input(char **bytes, size_t *size);
/* Prints errors and warnings. After a failure there is nothing to free. */
exit_status script_load(cli_script *script, const cli_options *options, const char *path);
void script_free(cli_script *script);
/* Whether a place with this file lies in a statement from the command line. */
bool script_is_command(const cli_script *script, const char *file);

/* The files that it was compiled from, without the statements of the command line. */
size_t script_file_count(const cli_script *script);

#endif
