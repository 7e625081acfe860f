/* A hash table with open addressing, over keys that lie end to end in one block. */
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_slot {
    uint32_t hash; /* never 0 in a slot that is taken */
    name_id id;
} name_slot;

static uint32_t hash_key(const char *key, size_t size)
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = size;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, key + at, sizeof word);
        hash = (hash ^ word) * mixer;
        hash ^= hash >> 32;
    }
    for (; at < size; at++)
        hash = (hash ^ (unsigned char)key[at]) * mixer;
    hash ^= hash >> 32;
    return (uint32_t)((hash * mixer) >> 32) | 1U << 31;
}

static void add_slots(name_table *names)
{
    size_t count = names->slot_count ? 2 * names->slot_count : 64;
    name_slot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < names->slot_count; i++) {
        if (!names->slots[i].hash)
            continue;
        size_t at = names->slots[i].hash & (count - 1);
        while (slots[at].hash)
            at = (at + 1) & (count - 1);
        slots[at] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

static bool has_key(const name_table *names, name_id id, const void *key, size_t size)
{
    size_t end = id + 1 < names->starts.count ? names->starts.at[id + 1] : names->bytes.count;
    return end - names->starts.at[id] == size + 1 && memcmp(names_text(names, id), key, size) == 0;
}

static name_id append_key(name_table *names, const void *key, size_t size)
{
    array_push(names->starts, names->bytes.count);
    array_reserve(names->bytes, names->bytes.count + size + 1);
    memcpy(names->bytes.at + names->bytes.count, key, size);
    names->bytes.count += size;
    names->bytes.at[names->bytes.count++] = '\0';
    return (name_id)(names->starts.count - 1);
}

/* The key's slot, or the free one where it belongs. */
static name_slot *slot_of(const name_table *names, uint32_t hash, const void *key, size_t size)
{
    for (size_t at = hash;; at++) {
        name_slot *slot = &names->slots[at & (names->slot_count - 1)];
        if (!slot->hash || (slot->hash == hash && has_key(names, slot->id, key, size)))
            return slot;
    }
}

name_id names_add_key(name_table *names, const void *key, size_t size)
{
    if (2 * names->starts.count >= names->slot_count)
        add_slots(names);
    uint32_t hash = hash_key(key, size);
    name_slot *slot = slot_of(names, hash, key, size);
    if (!slot->hash)
        *slot = (name_slot){hash, append_key(names, key, size)};
    return slot->id;
}

name_id names_find_key(const name_table *names, const void *key, size_t size)
{
    if (names->slot_count == 0)
        return NO_NAME;
    const name_slot *slot = slot_of(names, hash_key(key, size), key, size);
    return slot->hash ? slot->id : NO_NAME;
}

name_id names_add(name_table *names, const char *string)
{
    return names_add_key(names, string, strlen(string));
}

size_t names_memory(const name_table *names)
{
    return names->bytes.count + names->starts.count * sizeof *names->starts.at +
           names->slot_count * sizeof *names->slots;
}

void names_free(name_table *names)
{
    free(names->bytes.at);
    free(names->starts.at);
    free(names->slots);
    *names = (name_table){0};
}
