/* A language server inside this process, with no disk. */
#ifndef TESTS_EDITOR_SESSION_H
#define TESTS_EDITOR_SESSION_H

#include "cli/lsp/server.h"

/* It has been initialized, as by a client that can take everything. */
language_server *session_start(void);
void session_send(language_server *server, const char *message, size_t size);
/* `name` is a file of one imaginary folder. */
void session_open(language_server *server, const char *name, const char *text, size_t size);
/* Types at the end of the file, and aborts unless diagnostics follow. */
void session_append(language_server *server, const char *name, const char *text, size_t size);

enum { SESSION_REQUEST_COUNT = 10 };

/* Aborts unless it is answered. */
void session_ask(language_server *server, size_t request, const char *name, size_t line,
                 size_t column);
void session_stop(language_server *server);

#endif
