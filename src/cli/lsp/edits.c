/* Formatting and quick fixes. */
#include "cli/lsp/requests.h"

#include <stdlib.h>
#include <string.h>

json_t *text_edit(script_file *file, seq_span at, const char *text)
{
    return json_made("{soso}", "range", buffer_range(&file->text, at.start, at.end), "newText",
                     wire_string(text));
}

bool request_may_edit(document_request *request, const script_file *file)
{
    if (file->is_unsure)
        request_fail(
            request, RPC_FAILED,
            "a change from the editor could not be read; close the file and open it again");
    return !file->is_unsure;
}

/* ---- Formatting ---- */

typedef struct format_result {
    script_file *file;
    json_t *edits;
} format_result;

static bool starts_line(const char *text, size_t offset)
{
    return offset == 0 || text[offset - 1] == '\n';
}

/* The edit leaves out the lines at either end that stay as they are. */
static bool add_format_edit(void *user, const void *bytes, size_t size)
{
    format_result *result = user;
    const char *old = result->file->text.bytes.at, *wanted = bytes;
    size_t old_size = result->file->text.bytes.count, shorter = size < old_size ? size : old_size;
    size_t head = 0, tail = 0;
    while (head < shorter && old[head] == wanted[head])
        head++;
    if (head == size && head == old_size)
        return true;
    while (!starts_line(old, head))
        head--;
    while (head + tail < shorter && old[old_size - tail - 1] == wanted[size - tail - 1])
        tail++;
    while (tail > 0 && !(starts_line(old, old_size - tail) && starts_line(wanted, size - tail)))
        tail--;
    char *middle = allocated(strndup(wanted + head, size - tail - head));
    seq_span at = {.start = (uint32_t)head, .end = (uint32_t)(old_size - tail)};
    json_push(result->edits, text_edit(result->file, at, middle));
    free(middle);
    return true;
}

/* A syntax error is among the diagnostics already, and should not interrupt saving a file. */
json_t *answer_formatting(document_request *request)
{
    if (!request->file->is_open)
        return request_fail(request, RPC_FAILED, "only an open file can be formatted");
    if (!request_may_edit(request, request->file))
        return NULL;
    format_result result = {.file = request->file, .edits = allocated(json_array())};
    seq_source source = file_source(request->file);
    seq_compile_options options = {.on_message = seq_drop_message};
    if (seq_source_format(&source, &options, add_format_edit, &result) == SEQ_ERR_MEMORY)
        out_of_memory();
    return result.edits;
}

/* ---- Quick fixes ---- */

static json_t *quick_fix(const script_file *file, json_t *diagnostic, json_t *text)
{
    return json_made("{sosssbs[O]s{s{s[{sOsO}]}}}", "title",
                     json_sprintf("Change to '%s'", json_string_value(text)), "kind", "quickfix",
                     "isPreferred", true, "diagnostics", diagnostic, "edit", "changes", file->uri,
                     "range", json_object_get(diagnostic, "range"), "newText", text);
}

static bool wants_quick_fixes(const json_t *params)
{
    const json_t *only = json_object_get(json_object_get(params, "context"), "only");
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *kind = json_string_value(json_array_get(only, i));
        if (kind && (!*kind || strcmp(kind, "quickfix") == 0))
            return true;
    }
    return !json_is_array(only);
}

/* Offers the fixes of all the lines that the range touches. */
json_t *answer_code_actions(document_request *request)
{
    text_buffer *text = &request->file->text;
    uint32_t start, end;
    if (!buffer_offsets(text, json_object_get(request->params, "range"), &start, &end))
        return request_fail(request, RPC_INVALID_PARAMS, "the request has no valid range");
    json_t *actions = allocated(json_array());
    if (request->file->is_unsure || !wants_quick_fixes(request->params))
        return actions;
    for (size_t i = 0; i < json_array_size(request->file->published); i++) {
        json_t *diagnostic = json_array_get(request->file->published, i);
        json_t *fix = json_object_get(diagnostic, "data");
        uint32_t from, to;
        if (fix && buffer_offsets(text, json_object_get(diagnostic, "range"), &from, &to) &&
            buffer_line(text, to) >= buffer_line(text, start) &&
            buffer_line(text, from) <= buffer_line(text, end))
            json_push(actions, quick_fix(request->file, diagnostic, fix));
    }
    return actions;
}
