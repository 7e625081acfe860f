/* The server of seqrun watch. Under /TOKEN/ it has three things:
 *
 *   GET  ./                the page
 *   POST ./film?page=ID    a take with the inputs in the body; it ends that page's earlier take
 *   GET  ./change?after=N  the version of the script's files, once that is no longer N
 */
#ifndef CLI_PLAYER_SERVER_H
#define CLI_PLAYER_SERVER_H

#include "cli/run/options.h"

typedef struct watch_server watch_server;

/* Listens on the loopback address. Gives NULL, and says why, if it cannot. */
watch_server *server_start(const cli_options *options);
/* http://127.0.0.1:PORT/TOKEN/ */
const char *server_address(const watch_server *server);
/* Answers what it can, and waits a few milliseconds for more. */
void server_serve(watch_server *server);
void server_stop(watch_server *server);

#endif
