/* Memory from the host's allocator. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Small arrays double. Large ones grow by a sixteenth, so that little of them lies unused. */
enum { FIRST_CAPACITY = 8, LARGE_ARRAY_BYTES = 1 << 16 };

static void *libc_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

seq_memory seq_memory_make(seq_allocator allocator, size_t limit)
{
    if (!allocator.resize)
        allocator.resize = libc_resize;
    return (seq_memory){.allocator = allocator, .limit = limit ? limit : SIZE_MAX};
}

void *seq_resize(seq_memory *memory, void *block, size_t old_size, size_t new_size)
{
    size_t others = memory->used - old_size;
    size_t taken = others + memory->promised;
    if (taken > memory->limit || new_size > memory->limit - taken)
        return NULL;
    void *moved = memory->allocator.resize(memory->allocator.user, block, old_size, new_size);
    if (moved)
        memory->used = others + new_size;
    return moved;
}

void *seq_alloc(seq_memory *memory, size_t size)
{
    return seq_resize(memory, NULL, 0, size);
}

void seq_free(seq_memory *memory, void *block, size_t size)
{
    if (!block)
        return;
    /* The block may hold `memory` itself. */
    memory->used -= size;
    memory->allocator.resize(memory->allocator.user, block, size, 0);
}

bool seq_raw_grow(seq_memory *memory, seq_raw_array *array, size_t item_size, size_t more)
{
    if (more > INT32_MAX - array->count)
        return false;
    uint64_t old = array->capacity, needed = array->count + more;
    uint64_t capacity = old + (old * item_size < LARGE_ARRAY_BYTES ? old : old / 16);
    if (capacity < needed)
        capacity = needed;
    if (capacity < FIRST_CAPACITY)
        capacity = FIRST_CAPACITY;
    if (capacity > SIZE_MAX / item_size)
        return false;
    void *at = seq_resize(memory, array->at, (size_t)old * item_size, (size_t)capacity * item_size);
    if (!at)
        return false;
    array->at = at;
    array->capacity = (uint32_t)capacity;
    return true;
}

bool seq_raw_match(seq_memory *memory, seq_raw_array *array, const seq_raw_array *model,
                   size_t item_size)
{
    if (array->capacity >= model->capacity)
        return true;
    void *at =
        seq_resize(memory, array->at, array->capacity * item_size, model->capacity * item_size);
    if (at)
        *array = (seq_raw_array){at, array->count, model->capacity};
    return at;
}

void seq_raw_fill(seq_raw_array *array, const seq_raw_array *model, size_t item_size)
{
    SEQ_ASSERT(array->capacity >= model->count);
    array->count = model->count;
    if (model->count)
        memcpy(array->at, model->at, model->count * item_size);
}

void seq_raw_free(seq_memory *memory, seq_raw_array *array, size_t item_size)
{
    seq_free(memory, array->at, array->capacity * item_size);
    *array = (seq_raw_array){0};
}
