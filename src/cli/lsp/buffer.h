/* A file's text, and the protocol's positions in it: lines from 0, and columns in UTF-16 units. */
#ifndef CLI_LSP_BUFFER_H
#define CLI_LSP_BUFFER_H

#include "cli/player/files.h"

#include <jansson.h>

/* Empty when all zero, but it has no bytes to read until it is first changed. */
typedef struct text_buffer {
    byte_array bytes;
    number_array lines; /* where each starts, as far as has been asked */
    bool has_all_lines;
    /* The last position that was found, from which another on its line is counted. */
    uint32_t known_offset, known_column;
} text_buffer;

/* Writes the text in place of the bytes from `start` up to `end`. */
void buffer_replace(text_buffer *buffer, size_t start, size_t end, const char *text, size_t size);
void buffer_free(text_buffer *buffer);

/* False if it is no position. One past the end of its line, or of the text, stands for that end. */
bool buffer_offset(text_buffer *buffer, const json_t *position, uint32_t *offset);
/* Likewise, and false too if the range ends before it starts. */
bool buffer_offsets(text_buffer *buffer, const json_t *range, uint32_t *start, uint32_t *end);
uint32_t buffer_line(text_buffer *buffer, uint32_t offset);
json_t *buffer_range(text_buffer *buffer, uint32_t start, uint32_t end);

/* Of the first `size` bytes of any text. */
uint32_t utf16_length(const char *text, uint32_t size);

#endif
