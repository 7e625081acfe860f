/* Cutting input into messages, and writing them. */
#include "cli/lsp/wire.h"

#include "cli/run/script.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_HEADER = 1024 };

static const char length_field[] = "Content-Length:";

/* With its blank line; 0 if that is not within `size` bytes. */
static size_t header_size(const char *text, size_t size)
{
    for (size_t end = 4; end <= size && end <= LONGEST_HEADER; end++)
        if (memcmp(text + end - 4, "\r\n\r\n", 4) == 0)
            return end;
    return 0;
}

/* SIZE_MAX if the header gives none. */
static size_t content_size(const char *header, size_t size)
{
    const char *end = header + size;
    for (const char *line = header; line < end;
         line = 1 + (char *)memchr(line, '\n', (size_t)(end - line))) {
        if (strncasecmp(line, length_field, strlen(length_field)) != 0)
            continue;
        const char *digits = line + strlen(length_field);
        digits += strspn(digits, " \t");
        char *rest;
        unsigned long long length =
            isdigit((unsigned char)*digits) ? strtoull(digits, &rest, 10) : SIZE_MAX;
        return length < SIZE_MAX && rest[strspn(rest, " \t")] == '\r' ? (size_t)length : SIZE_MAX;
    }
    return SIZE_MAX;
}

static json_t *parse_message(const char *text, size_t size)
{
    json_error_t error;
    json_t *message = json_loadb(text, size, JSON_ALLOW_NUL, &error);
    return message ? message : json_safe(error.text);
}

const char *wire_receive(byte_array *input, json_t *messages)
{
    const char *fault = NULL;
    size_t used = 0;
    while (!fault && used < input->count) {
        size_t left = input->count - used, header = header_size(input->at + used, left);
        size_t content = content_size(input->at + used, header);
        if (header == 0 && left < LONGEST_HEADER)
            break;
        if (content == SIZE_MAX) {
            fault = "a message has no header with a Content-Length";
        } else if (content > MOST_INPUT_BYTES) {
            fault = "a message is larger than any script";
        } else if (header + content <= left) {
            json_push(messages, parse_message(input->at + used + header, content));
            used += header + content;
        } else {
            break;
        }
    }
    input->count -= used;
    if (used > 0)
        memmove(input->at, input->at + used, input->count);
    return fault;
}

static void send_message(FILE *output, json_t *message)
{
    json_put(message, "jsonrpc", json_string("2.0"));
    char *text = allocated(json_dumps(message, JSON_COMPACT));
    fprintf(output, "%s %zu\r\n\r\n%s", length_field, strlen(text), text);
    fflush(output);
    free(text);
    json_decref(message);
}

void wire_respond(FILE *output, json_t *id, json_t *result)
{
    send_message(output, json_made("{sO?so}", "id", id, "result", result));
}

void wire_refuse(FILE *output, json_t *id, rpc_error code, const char *cause)
{
    send_message(output, json_made("{sO?s{siso}}", "id", id, "error", "code", (int)code, "message",
                                   wire_string(cause)));
}

void wire_notify(FILE *output, const char *method, json_t *params)
{
    send_message(output, json_made("{ssso}", "method", method, "params", params));
}

void wire_ask(FILE *output, const char *method, json_t *params)
{
    send_message(output, json_made("{ssssso}", "id", method, "method", method, "params", params));
}

json_t *wire_string(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_safe(text);
}

void json_push_once(json_t *array, json_t *value)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), value)) {
            json_decref(value);
            return;
        }
    }
    json_push(array, value);
}
