/* Numbers for strings and other keys: equal keys get the same one, counting up from 0. */
#ifndef CLI_BASE_NAMES_H
#define CLI_BASE_NAMES_H

#include "cli/base/array.h"

#include <stdint.h>

typedef uint32_t name_id;
#define NO_NAME UINT32_MAX

/* Empty when all zero. */
typedef struct name_table {
    ARRAY(char) bytes;    /* the keys, each followed by a zero */
    ARRAY(size_t) starts; /* by name_id; its count is the number of names */
    struct name_slot *slots;
    size_t slot_count;
} name_table;

name_id names_add(name_table *names, const char *string);
/* The key is compared byte by byte, so it must have no padding. */
name_id names_add_key(name_table *names, const void *key, size_t size);
/* NO_NAME if the key has not been added. */
name_id names_find_key(const name_table *names, const void *key, size_t size);
size_t names_memory(const name_table *names);
void names_free(name_table *names);

/* Lasts until the next name is added. */
static inline const char *names_text(const name_table *names, name_id id)
{
    return names->bytes.at + names->starts.at[id];
}

#endif
