/* Writes a client's messages. */
#include "session.h"

#include "cli/base/array.h"

#include <stdlib.h>
#include <string.h>

static FILE *output;
static char *written;
static size_t written_size;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s: %.2000s\n", what, written);
        abort();
    }
}

void session_send(language_server *server, const char *message, size_t size)
{
    char header[64];
    snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", size);
    rewind(output);
    lsp_receive(server, header, strlen(header));
    lsp_receive(server, message, size);
    while (lsp_work(server))
        continue;
    fputc('\0', output);
    fflush(output);
}

static void send_and_free(language_server *server, char *message)
{
    session_send(server, message, strlen(message));
    free(message);
}

language_server *session_start(void)
{
    output = allocated(open_memstream(&written, &written_size));
    language_server *server = lsp_start(output, false);
    send_and_free(
        server,
        copied(
            "{\"id\":0,\"method\":\"initialize\",\"params\":{\"capabilities\":{\"textDocument\":{"
            "\"hover\":{\"contentFormat\":[\"markdown\"]},"
            "\"publishDiagnostics\":{\"relatedInformation\":true},"
            "\"signatureHelp\":{\"signatureInformation\":{\"parameterInformation\":"
            "{\"labelOffsetSupport\":true}}},"
            "\"documentSymbol\":{\"hierarchicalDocumentSymbolSupport\":true}}}}}"));
    return server;
}

/* Bytes that are not UTF-8 stay as they are, and make the message unreadable. */
static char *escaped(const char *text, size_t size)
{
    char *result = allocate(size * strlen("\\u0000") + 1, 1), *to = result;
    for (size_t i = 0; i < size; i++) {
        if ((unsigned char)text[i] < ' ' || text[i] == '"' || text[i] == '\\')
            to += snprintf(to, sizeof "\\u0000", "\\u%04x", (unsigned char)text[i]);
        else
            *to++ = text[i];
    }
    return result;
}

void session_open(language_server *server, const char *name, const char *text, size_t size)
{
    char *json = escaped(text, size);
    send_and_free(server,
                  formatted("{\"method\":\"textDocument/didOpen\",\"params\":{\"textDocument\":"
                            "{\"uri\":\"file:///game/%s\",\"text\":\"%s\"}}}",
                            name, json));
    free(json);
}

void session_append(language_server *server, const char *name, const char *text, size_t size)
{
    const char *end = "{\"line\":1000000,\"character\":0}";
    char *json = escaped(text, size);
    send_and_free(server,
                  formatted("{\"method\":\"textDocument/didChange\",\"params\":{\"textDocument\":"
                            "{\"uri\":\"file:///game/%s\"},\"contentChanges\":[{\"range\":"
                            "{\"start\":%s,\"end\":%s},\"text\":\"%s\"}]}}",
                            name, end, end, json));
    free(json);
    require(strstr(written, "publishDiagnostics"), "an edit got no diagnostics");
}

void session_ask(language_server *server, size_t request, const char *name, size_t line,
                 size_t column)
{
    static const char *const methods[SESSION_REQUEST_COUNT] = {
        "completion",    "hover",  "signatureHelp",  "definition", "references",
        "prepareRename", "rename", "documentSymbol", "formatting", "codeAction"};
    char *at = formatted("{\"line\":%zu,\"character\":%zu}", line, column);
    send_and_free(server,
                  formatted("{\"id\":1,\"method\":\"textDocument/%s\",\"params\":{\"textDocument\":"
                            "{\"uri\":\"file:///game/%s\"},\"position\":%s,\"newName\":\"a\","
                            "\"range\":{\"start\":%s,\"end\":%s}}}",
                            methods[request], name, at, at, at));
    free(at);
    require(strstr(written, "{\"id\":1,"), "a request got no answer");
}

void session_stop(language_server *server)
{
    lsp_stop(server);
    fclose(output);
    free(written);
}
