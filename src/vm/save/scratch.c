/* Memory that is freed all at once, and a radix sort. */
#include "vm/save/scratch.h"

#include <string.h>

typedef struct seq_scratch_block {
    struct seq_scratch_block *older;
    size_t size;
    uint64_t words[];
} seq_scratch_block;

void *seq_scratch_array(seq_scratch *scratch, size_t count, size_t item_size)
{
    size_t size = sizeof(seq_scratch_block) + count * item_size;
    seq_scratch_block *block =
        count < SIZE_MAX / 2 / item_size ? seq_alloc(scratch->memory, size) : NULL;
    if (!block) {
        scratch->has_failed = true;
        return NULL;
    }
    memset(block, 0, size);
    block->older = scratch->newest;
    block->size = size;
    scratch->newest = block;
    return block->words;
}

void seq_scratch_free(seq_scratch *scratch)
{
    while (scratch->newest) {
        seq_scratch_block *block = scratch->newest;
        scratch->newest = block->older;
        seq_free(scratch->memory, block, block->size);
    }
}

enum { KEY_DIGIT_BITS = 8, KEY_DIGITS = 1 << KEY_DIGIT_BITS };

static void sort_by_digit(const seq_keyed *from, seq_keyed *to, uint32_t count, uint32_t shift)
{
    uint32_t starts[KEY_DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % KEY_DIGITS + 1]++;
    for (uint32_t digit = 0; digit < KEY_DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % KEY_DIGITS]++] = from[i];
}

bool seq_keyed_sort(seq_memory *memory, seq_keyed_array *items)
{
    uint32_t differing = 0;
    for (uint32_t i = 1; i < items->count; i++)
        differing |= items->at[i].key ^ items->at[0].key;
    seq_keyed_array other = {0};
    if (differing && !seq_array_reserve(memory, other, items->count))
        return false;
    other.count = items->count;
    for (uint32_t shift = 0; shift < 32; shift += KEY_DIGIT_BITS) {
        if (!((differing >> shift) % KEY_DIGITS))
            continue;
        sort_by_digit(items->at, other.at, items->count, shift);
        seq_keyed_array sorted = other;
        other = *items;
        *items = sorted;
    }
    seq_array_free(memory, other);
    return true;
}
