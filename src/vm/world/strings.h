/* Strings, each kept once, so that equal strings have equal ids. String 0 is "". */
#ifndef SEQ_VM_WORLD_STRINGS_H
#define SEQ_VM_WORLD_STRINGS_H

#include "vm/ids.h"

typedef struct seq_interned {
    char *text; /* NULL while the record is free */
    uint32_t size;
    uint32_t next_alike; /* another string with the same hash */
    uint64_t hash;
    uint32_t next; /* among the free ones */
    bool pinned;   /* it is a declared name, and lasts as long as the VM */
    bool marked;   /* the collection in progress has found it in use */
} seq_interned;

/* The name of an object or a channel. `cards[3]` is the string "cards" with member 4, and a plain
 * name has member 0. */
typedef struct seq_label {
    uint32_t string, member;
} seq_label;

/* 0 if the VM has no such string. */
uint32_t seq_string_find(const seq_vm *vm, const char *text, size_t size);
seq_status seq_string_intern(seq_vm *vm, const char *text, uint32_t *string);
/* Interns the string `prefix` with those bytes behind it. */
seq_status seq_string_extend(seq_vm *vm, uint32_t prefix, const char *suffix, size_t suffix_size,
                             uint32_t *string);
/* Also makes room to give it three meanings. */
seq_status seq_name_intern(seq_vm *vm, const char *text, uint32_t *string);
uint64_t seq_string_id(const seq_vm *vm, uint32_t string);
uint32_t seq_string_resolve(const seq_vm *vm, uint64_t id);
const char *seq_string_text(const seq_vm *vm, uint32_t string);

/* Keeps the string through the next seq_strings_sweep, if `id` is that of one. */
SEQ_INLINE void seq_string_mark(seq_vm *vm, uint64_t id)
{
    vm->strings.at[seq_string_resolve(vm, id)].marked = true;
}

/* Frees the strings that are neither marked nor pinned. */
void seq_strings_sweep(seq_vm *vm);

#endif
