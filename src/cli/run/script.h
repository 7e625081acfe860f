/* A compiled script, with the statements that --set, --entry and --emit stand for. */
#ifndef CLI_RUN_SCRIPT_H
#define CLI_RUN_SCRIPT_H

#include "cli/run/options.h"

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

/* Prints errors and warnings. After a failure there is nothing to free. */
exit_status script_load(cli_script *script, const cli_options *options, const char *path);
void script_free(cli_script *script);
/* Whether a place with this file lies in a statement from the command line. */
bool script_is_command(const cli_script *script, const char *file);

/* The files that it was compiled from, without the statements of the command line. */
size_t script_file_count(const cli_script *script);

#endif
