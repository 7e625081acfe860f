/* Memory that a save or a load needs only while it runs, and a sort for what it has to order. */
#ifndef SEQ_VM_SAVE_SCRATCH_H
#define SEQ_VM_SAVE_SCRATCH_H

#include "base/memory.h"

/* Start from {.memory = m}. */
typedef struct seq_scratch {
    seq_memory *memory;
    struct seq_scratch_block *newest;
    bool has_failed;
} seq_scratch;

/* An array of zeros, which lasts until seq_scratch_free. It is NULL if there is no memory. */
void *seq_scratch_array(seq_scratch *scratch, size_t count, size_t item_size);
void seq_scratch_free(seq_scratch *scratch);

typedef struct seq_keyed {
    uint32_t key, value;
} seq_keyed;

typedef SEQ_ARRAY(seq_keyed) seq_keyed_array;

/* Sorts by key, and keeps the order of equal keys. It is false if there is no memory. */
bool seq_keyed_sort(seq_memory *memory, seq_keyed_array *items);

#endif
