/* The player's page, which is built from the files of page/. */
#ifndef CLI_PLAYER_PAGE_H
#define CLI_PLAYER_PAGE_H

#include "cli/run/script.h"

#include <stdio.h>

/* seqrun preview: the page with a film in it. The caller opens the output, and keeps it if
 * `*written` was set, as it may be despite a run-time error. */
exit_status preview_write(FILE *file, const cli_script *script, bool *written);
/* seqrun watch: the page that asks its server for films. */
void live_page_write(FILE *file, const cli_options *options);

#endif
