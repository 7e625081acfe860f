/* seqrun lsp: the language server, on standard input and output. */
#include "cli/commands/commands.h"
#include "cli/lsp/server.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { BATCH_BYTES = 1 << 20 };

/* Works until there is input, and takes all that has come. So edits that pile up are checked once,
 * and a request is seen together with its cancellation. Gives 0 at the end of the input. */
static size_t read_batch(language_server *server, char *bytes)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    while (poll(&input, 1, 0) == 0 && lsp_work(server))
        continue;
    size_t size = 0;
    while (size < BATCH_BYTES && poll(&input, 1, size > 0 ? 0 : -1) > 0) {
        ssize_t got = read(STDIN_FILENO, bytes + size, BATCH_BYTES - size);
        if (got <= 0)
            break;
        size += (size_t)got;
    }
    return size;
}

exit_status serve_editor(void)
{
    language_server *server = lsp_start(stdout, true);
    char *bytes = allocate(BATCH_BYTES, 1);
    for (size_t size; (size = read_batch(server, bytes)) > 0 && lsp_receive(server, bytes, size);)
        continue;
    free(bytes);
    return lsp_stop(server);
}
