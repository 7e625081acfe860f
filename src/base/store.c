/* Blocks of any size inside one array. */
#include "base/store.h"

enum { LARGEST_BLOCK_WORDS = 1 << 30 };

uint32_t seq_store_extend(seq_memory *memory, seq_store *store, uint32_t words)
{
    if (words > LARGEST_BLOCK_WORDS)
        return 0;
    if (words > SEQ_STORE_EXACT)
        words = 2U << seq_highest_bit(words - 1);
    /* Offset 0 means none. */
    uint32_t start = store->words.count, block = start ? start : 1, more = block - start + words;
    if (!seq_array_reserve(memory, store->words, more))
        return 0;
    memset(store->words.at + start, 0, more * sizeof *store->words.at);
    store->words.count += more;
    return block;
}

bool seq_buffer_reserve(seq_memory *memory, seq_store *store, seq_buffer *buffer,
                        uint32_t item_words, uint32_t capacity)
{
    if (capacity <= buffer->capacity)
        return true;
    if (capacity > LARGEST_BLOCK_WORDS / item_words)
        return false;
    capacity = 2U << seq_highest_bit((capacity - 1) | 2);
    uint32_t block = seq_store_alloc(memory, store, capacity * item_words), count = buffer->count;
    if (!block)
        return false;
    memcpy(store->words.at + block, store->words.at + buffer->block,
           (size_t)count * item_words * sizeof *store->words.at);
    seq_buffer_free(store, buffer, item_words);
    *buffer = (seq_buffer){block, count, capacity};
    return true;
}

void seq_buffer_free(seq_store *store, seq_buffer *buffer, uint32_t item_words)
{
    if (buffer->block)
        seq_store_free(store, buffer->block, buffer->capacity * item_words);
    *buffer = (seq_buffer){0};
}
