/* Fuzzes the language server and the formatter. An input that starts like a header is the raw
 * stream, one that starts with `{` is a message on each line, and any other is a script. */
#include "../editor/session.h"

#include "cli/base/array.h"
#include "tools/editor/editor.h"

#include <stdlib.h>
#include <string.h>

enum { PLACES_ASKED = 2 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool keep_text(void *kept, const void *text, size_t size)
{
    *(char **)kept = allocated(strndup(text, size));
    return true;
}

/* The formatter's check of its own result is a last resort, which no input should reach. */
static void forbid_change_of_meaning(void *user, const seq_message *message)
{
    (void)user;
    if (strncmp(message->text, "cannot format", strlen("cannot format")) == 0)
        abort();
}

static void format_twice(const char *text, size_t size)
{
    seq_compile_options options = {.on_message = forbid_change_of_meaning};
    char *once = NULL, *twice = NULL;
    seq_source_format(&(seq_source){"script", text, size}, &options, keep_text, &once);
    if (once)
        seq_source_format(&(seq_source){"script", once, strlen(once)}, &options, keep_text, &twice);
    if (once && (!twice || strcmp(once, twice) != 0))
        abort();
    free(once);
    free(twice);
}

/* What follows a form feed is the file "tasks.seq", which the script may import. */
static void edit_script(language_server *server, const char *text, size_t size)
{
    const char *feed = memchr(text, '\f', size);
    size_t own = feed ? (size_t)(feed - text) : size;
    if (feed)
        session_open(server, "tasks.seq", feed + 1, size - own - 1);
    session_open(server, "main.seq", text, own);
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + (uint8_t)text[i];
    for (size_t i = 0; i < PLACES_ASKED; i++, hash = hash * 1664525 + 1013904223) {
        size_t line = 0, column = 0, offset = (hash >> 8) % (own + 1);
        for (size_t k = 0; k < offset; k++) {
            line += text[k] == '\n';
            column = text[k] == '\n' ? 0 : column + 1;
        }
        for (size_t request = 0; request < SESSION_REQUEST_COUNT; request++)
            session_ask(server, request, "main.seq", line, column);
    }
    format_twice(text, own);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = text + size;
    language_server *server = session_start();
    if (size > strlen("Content") && memcmp(text, "Content", strlen("Content")) == 0) {
        if (lsp_receive(server, text, size / 2))
            lsp_receive(server, text + size / 2, size - size / 2);
    } else if (size > 0 && *text == '{') {
        for (const char *line_end; (line_end = memchr(text, '\n', (size_t)(end - text)));
             text = line_end + 1)
            session_send(server, text, (size_t)(line_end - text));
    } else if (size > 0) {
        edit_script(server, text, size);
    }
    session_stop(server);
    return 0;
}
