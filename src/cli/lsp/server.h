/* A server for the Language Server Protocol 3.17. It is given bytes, and writes its messages. */
#ifndef CLI_LSP_SERVER_H
#define CLI_LSP_SERVER_H

#include "cli/base/status.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct language_server language_server;

/* Without a disk it knows only the files that the editor opens. It never writes a file. */
language_server *lsp_start(FILE *output, bool has_disk);
/* Answers each message that these bytes complete, and then sends the diagnostics once. A request is
 * not carried out if it is cancelled among the same messages. False once the server is to end. */
bool lsp_receive(language_server *server, const char *bytes, size_t size);
/* Does a short piece of the checking that was put off. False if none was left. */
bool lsp_work(language_server *server);
/* Frees it. The status is STATUS_OK if the editor has asked it to shut down. */
exit_status lsp_stop(language_server *server);

#endif
