/* Memory for seqrun. When there is none left, it says so and exits with STATUS_FAILED. */
#ifndef CLI_BASE_ARRAY_H
#define CLI_BASE_ARRAY_H

#include "cli/base/status.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

_Noreturn void out_of_memory(void);
/* Gives `block`, unless it is NULL because an allocation failed. */
void *allocated(void *block);
/* Zeroed, and never NULL. The caller frees it, like the next three. */
void *allocate(size_t count, size_t size);
char *copied(const char *string);
char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);
char *vformatted(const char *format, va_list values) PRINTF_LIKE(1, 0);

/* For a file from open_memstream, whose writes fail only when there is no memory. */
void memory_file_close(FILE *file);

/* An array of T that grows. It is empty when all zero; free `at` when done. */
#define ARRAY(T)                                                                                   \
    struct {                                                                                       \
        T *at; /* NOLINT(bugprone-macro-parentheses) */                                            \
        size_t count, capacity;                                                                    \
    }

typedef ARRAY(uint32_t) number_array;

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items in all, which may move them. */
#define array_reserve(array, needed)                                                               \
    ((array).capacity >= (needed) ? (void)0                                                        \
                                  : (void)((array).at = array_grow((array).at, &(array).capacity,  \
                                                                   needed, sizeof *(array).at)))
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array).count + 1), (array).at[(array).count] = __VA_ARGS__,             \
     (void)(array).count++)

#endif
