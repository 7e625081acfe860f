/* A take is one run that a live page asked for. It is made by a process of its own, so that the
 * server goes on answering, can drop a take that nobody wants any more, and outlives any failure.
 *
 * Its reply has three lines: a report in JSON, which page/live.js describes, and then the film's
 * header and its packed data, which are empty if the script could not run. */
#ifndef CLI_PLAYER_TAKE_H
#define CLI_PLAYER_TAKE_H

#include "cli/player/files.h"
#include "cli/run/options.h"

#include <sys/types.h>

typedef struct cli_take {
    pid_t process; /* 0 once it has ended */
    bool is_whole; /* the reply is; otherwise `said` tells why not */
    FILE *reply;
    FILE *said;  /* what it wrote to standard error */
    FILE *files; /* those that it read, for files_load */
} cli_take;

/* `inputs` is a JSON array of [option, value] pairs, which take the place of those in `options`.
 * False if the take could not be started. Free it either way. */
bool take_start(cli_take *take, const cli_options *options, const byte_array *inputs);
/* Does not wait. Once it is true, the three files can be read from their starts. */
bool take_has_ended(cli_take *take);
/* Ends its process first. A take that is all zero may be freed too. */
void take_free(cli_take *take);

#endif
