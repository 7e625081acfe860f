/* seqrun's commands. Each says what is wrong, if anything, and gives the exit status. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "cli/run/script.h"

#include <stdio.h>

/* A command that writes one output. It sets `*written` if that is worth keeping, as it may be
 * despite a run-time error. */
typedef exit_status script_writer(FILE *file, const cli_script *script, bool *written);

script_writer timeline_write;
script_writer sample_write;
script_writer inspect_write;

exit_status check_files(const cli_options *options);
exit_status test_files(const cli_options *options);
exit_status format_files(const cli_options *options);
exit_status watch_file(const cli_options *options);
exit_status plot_easings(const cli_options *options);
exit_status serve_editor(void);

#endif
