/* Allocation that succeeds or ends seqrun. */
#include "cli/base/array.h"

#include "cli/base/progress.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void out_of_memory(void)
{
    progress_clear();
    fputs("seqrun: error: out of memory\n", stderr);
    exit(STATUS_FAILED);
}

void *allocated(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

char *copied(const char *string)
{
    return allocated(strdup(string));
}

char *vformatted(const char *format, va_list values)
{
    char first_try[128];
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(first_try, sizeof first_try, format, again);
    va_end(again);
    char *text = allocated(length < 0 ? NULL : malloc((size_t)length + 1));
    if ((size_t)length < sizeof first_try)
        return memcpy(text, first_try, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, values);
    return text;
}

char *formatted(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = vformatted(format, values);
    va_end(values);
    return text;
}

void memory_file_close(FILE *file)
{
    if (ferror(file) || fclose(file) != 0)
        out_of_memory();
}

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    /* Only by a quarter, since a long recording shares the address space with a full VM. */
    *capacity = needed + needed / 4 + 16;
    bool fits = *capacity <= SIZE_MAX / item_size;
    return allocated(fits ? realloc(items, *capacity * item_size) : NULL);
}
