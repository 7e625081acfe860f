/* Lines are found only as far as they are needed, so that many edits in a row stay cheap. */
#include "cli/lsp/buffer.h"

#include "cli/player/json.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

void buffer_replace(text_buffer *buffer, size_t start, size_t end, const char *text, size_t size)
{
    size_t rest = buffer->bytes.count - end;
    array_reserve(buffer->bytes, start + size + rest + 1);
    memmove(buffer->bytes.at + start + size, buffer->bytes.at + end, rest);
    memcpy(buffer->bytes.at + start, text, size);
    buffer->bytes.count = start + size + rest;
    buffer->bytes.at[buffer->bytes.count] = '\0';
    while (buffer->lines.count > 0 && buffer->lines.at[buffer->lines.count - 1] >= start)
        buffer->lines.count--;
    if (buffer->lines.count == 0)
        array_push(buffer->lines, 0);
    buffer->has_all_lines = false;
    buffer->known_offset = buffer->known_column = 0;
}

void buffer_free(text_buffer *buffer)
{
    free(buffer->bytes.at);
    free(buffer->lines.at);
}

static bool ends_line(const text_buffer *buffer, uint32_t offset)
{
    return offset >= buffer->bytes.count || buffer->bytes.at[offset] == '\n' ||
           buffer->bytes.at[offset] == '\r';
}

/* False if there is no further line. */
static bool find_next_line(text_buffer *buffer)
{
    if (buffer->has_all_lines)
        return false;
    uint32_t at = buffer->lines.at[buffer->lines.count - 1];
    while (!ends_line(buffer, at))
        at++;
    buffer->has_all_lines = at == buffer->bytes.count;
    if (buffer->has_all_lines)
        return false;
    array_push(buffer->lines, at + (strncmp(buffer->bytes.at + at, "\r\n", 2) == 0 ? 2 : 1));
    return true;
}

/* Steps over one character, and gives its UTF-16 units. A byte that is not UTF-8 counts as one. */
static uint32_t step_character(const text_buffer *buffer, uint32_t *offset)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)buffer->bytes.at + *offset,
                         (utf8proc_ssize_t)(buffer->bytes.count - *offset), &code);
    *offset += size > 0 ? (uint32_t)size : 1;
    return code > 0xffff ? 2 : 1;
}

bool buffer_offset(text_buffer *buffer, const json_t *position, uint32_t *offset)
{
    json_int_t line, column;
    if (json_unpack((json_t *)position, "{sIsI}", "line", &line, "character", &column) != 0 ||
        line < 0 || column < 0)
        return false;
    *offset = (uint32_t)buffer->bytes.count;
    while ((json_int_t)buffer->lines.count <= line)
        if (!find_next_line(buffer))
            return true;
    for (*offset = buffer->lines.at[line]; column > 0 && !ends_line(buffer, *offset);)
        column -= step_character(buffer, offset);
    return true;
}

bool buffer_offsets(text_buffer *buffer, const json_t *range, uint32_t *start, uint32_t *end)
{
    return buffer_offset(buffer, json_object_get(range, "start"), start) &&
           buffer_offset(buffer, json_object_get(range, "end"), end) && *start <= *end;
}

uint32_t buffer_line(text_buffer *buffer, uint32_t offset)
{
    while (buffer->lines.at[buffer->lines.count - 1] <= offset && find_next_line(buffer))
        continue;
    uint32_t low = 0, high = (uint32_t)buffer->lines.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(buffer->lines.at[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

static json_t *buffer_position(text_buffer *buffer, uint32_t offset)
{
    uint32_t line = buffer_line(buffer, offset);
    if (buffer_line(buffer, buffer->known_offset) != line) {
        buffer->known_offset = buffer->lines.at[line];
        buffer->known_column = 0;
    }
    uint32_t known = buffer->known_offset;
    if (known <= offset)
        buffer->known_column += utf16_length(buffer->bytes.at + known, offset - known);
    else
        buffer->known_column -= utf16_length(buffer->bytes.at + offset, known - offset);
    buffer->known_offset = offset;
    return json_made("{sIsI}", "line", (json_int_t)line, "character",
                     (json_int_t)buffer->known_column);
}

json_t *buffer_range(text_buffer *buffer, uint32_t start, uint32_t end)
{
    json_t *first = buffer_position(buffer, start);
    return json_made("{soso}", "start", first, "end", buffer_position(buffer, end));
}

uint32_t utf16_length(const char *text, uint32_t size)
{
    const text_buffer view = {.bytes = {.at = (char *)text, .count = size}};
    uint32_t length = 0;
    for (uint32_t offset = 0; offset < size;)
        length += step_character(&view, &offset);
    return length;
}
