/* The hash table of a compilation's words. */
#include "compiler/words.h"

#include "base/maths.h"

#include <string.h>

enum { FIRST_WORD_CAPACITY = 512 };

static bool grow_words(seq_words *words)
{
    uint32_t capacity = words->capacity ? 2 * words->capacity : FIRST_WORD_CAPACITY;
    if (capacity > INT32_MAX / sizeof(seq_word_entry))
        return false;
    seq_word_entry *entries = seq_alloc(words->arena->memory, capacity * sizeof *entries);
    if (!entries)
        return false;
    memset(entries, 0, capacity * sizeof *entries);
    for (uint32_t i = 0; i < words->capacity; i++) {
        if (!words->entries[i].word)
            continue;
        uint32_t at = words->entries[i].hash & (capacity - 1);
        while (entries[at].word)
            at = (at + 1) & (capacity - 1);
        entries[at] = words->entries[i];
    }
    seq_words_free(words);
    words->entries = entries;
    words->capacity = capacity;
    return true;
}

static seq_word *make_word(seq_arena *arena, const void *bytes, size_t size, uint32_t hash)
{
    seq_word *word = seq_arena_take(arena, sizeof *word + size + 1);
    if (!word)
        return NULL;
    memset(word, 0xFF, sizeof *word);
    word->size = (uint32_t)size;
    word->hash = hash;
    word->keyword = word->clause = word->builtin = word->ease = 0;
    word->excused = false;
    memcpy(word->text, bytes, size);
    word->text[size] = '\0';
    return word;
}

seq_word *seq_words_intern(seq_words *words, const void *bytes, size_t size)
{
    if (words->count >= words->capacity / 2 && !grow_words(words))
        return NULL;
    uint64_t state = seq_hash(SEQ_HASH_START, bytes, size);
    uint32_t hash = (uint32_t)(state ^ state >> 32), mask = words->capacity - 1;
    uint32_t at = hash & mask;
    for (; words->entries[at].word; at = (at + 1) & mask) {
        seq_word *word = words->entries[at].word;
        if (words->entries[at].hash == hash && word->size == size &&
            !memcmp(word->text, bytes, size))
            return word;
    }
    seq_word *word = make_word(words->arena, bytes, size, hash);
    words->entries[at] = (seq_word_entry){word, hash};
    words->count += word != NULL;
    return word;
}

void seq_words_free(seq_words *words)
{
    seq_free(words->arena->memory, words->entries, words->capacity * sizeof *words->entries);
}
