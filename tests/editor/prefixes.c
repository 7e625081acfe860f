/* prefixes all|turns FILE...: types each script into the server one character at a time. After each
 * it makes all requests at the cursor, or just the one whose turn it is. */
#include "session.h"

#include "cli/player/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct example {
    const char *name;
    byte_array text;
} example;

static size_t type_example(const example *typed, const example *all, size_t count, bool asks_all)
{
    language_server *server = session_start();
    for (const example *other = all; other < all + count; other++)
        if (other != typed && strstr(typed->text.at, other->name))
            session_open(server, other->name, other->text.at, other->text.count);
    session_open(server, typed->name, "", 0);
    size_t prefixes = 0, line = 0, column = 0;
    for (const char *at = typed->text.at; *at; prefixes++) {
        size_t size = 1;
        while ((at[size] & 0xc0) == 0x80)
            size++;
        session_append(server, typed->name, at, size);
        line += *at == '\n';
        column = *at == '\n' ? 0 : column + 1;
        at += size;
        for (size_t i = 0; i < SESSION_REQUEST_COUNT; i++)
            if (asks_all || i == prefixes % SESSION_REQUEST_COUNT)
                session_ask(server, i, typed->name, line, column);
    }
    session_stop(server);
    return prefixes;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return (int)fail(STATUS_USAGE, "usage: prefixes all|turns FILE...");
    size_t count = (size_t)argc - 2, prefixes = 0;
    example *examples = allocate(count, sizeof *examples);
    file_set files = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = argv[i + 2],
                   *fault = files_read(&files, path, SIZE_MAX, &examples[i].text);
        if (fault)
            exit((int)fail(STATUS_USAGE, "cannot read %s: %s", path, fault));
        examples[i].name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    }
    for (size_t i = 0; i < count; i++)
        prefixes += type_example(&examples[i], examples, count, strcmp(argv[1], "all") == 0);
    for (size_t i = 0; i < count; i++)
        free(examples[i].text.at);
    free(examples);
    files_free(&files);
    printf("the server survived %zu prefixes of %zu scripts\n", prefixes, count);
    return 0;
}
