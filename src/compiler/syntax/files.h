/* Opening a file by its UTF-8 path, on POSIX and on Windows. */
#ifndef SEQ_COMPILER_SYNTAX_FILES_H
#define SEQ_COMPILER_SYNTAX_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct seq_open_file {
    FILE *stream;
    uint64_t size;        /* For a pipe or a device this is only a guess. */
    uint64_t identity[2]; /* This is the same for all names of one file, or zeros. */
} seq_open_file;

/* Gives NULL, or the cause of the failure. The caller closes the stream. */
const char *seq_file_open(const char *path, bool takes_pipes, seq_open_file *file);

#endif
