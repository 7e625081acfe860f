/* What all stages of one compilation share: its memory, words, tree and messages. */
#ifndef SEQ_COMPILER_UNIT_H
#define SEQ_COMPILER_UNIT_H

#include "base/compiler.h"
#include "compiler/syntax/tokens.h"

enum { SEQ_MAX_MESSAGES = 50 }; /* errors, and as many warnings */

typedef struct seq_complaint seq_complaint;

typedef struct seq_unit {
    const seq_compile_options *options;
    seq_program *program;
    seq_memory memory;
    seq_arena arena;
    seq_words words;
    SEQ_ARRAY(seq_source_token) tokens; /* of all files in order; kept only for an analysis */
    SEQ_ARRAY(seq_node) nodes;
    SEQ_ARRAY(seq_node_id) declarations; /* of all files, each import's in its place */
    SEQ_ARRAY(seq_node_id) commands;
    seq_complaint *complaints; /* in the order of their places */
    seq_complaint *latest;     /* the last one made, or NULL if that was dropped */
    uint32_t errors, warnings;
    bool is_analysis;   /* tokens are kept, and no number of errors halts it */
    bool skips_imports; /* they stay among the declarations */
    bool quiet;         /* no warnings */
    bool is_muted;      /* no errors either */
    bool tree_is_wrong; /* it differs so from what was meant that checking it would mislead */
    bool out_of_memory;
    /* No program will come of it, and indexes into the program's tables may lead nowhere. */
    bool halted;
} seq_unit;

/* False if there is no memory; it must be closed all the same. `options` may be NULL. */
bool seq_unit_open(seq_unit *unit, const seq_compile_options *options);
/* Frees all but the program, which it gives. */
seq_program *seq_unit_close(seq_unit *unit);
/* The word as one of the program's strings. */
uint32_t seq_unit_string(seq_unit *unit, seq_word *word);
/* Appends slots to the program's constants, and gives the first. */
uint32_t seq_unit_constants(seq_unit *unit, const void *slots, uint32_t count);

/* Passes on whether an allocation succeeded, and halts if it did not. */
static inline bool seq_unit_got(seq_unit *unit, bool succeeded)
{
    if (SEQ_UNLIKELY(!succeeded))
        unit->out_of_memory = unit->halted = true;
    return succeeded;
}

#define seq_unit_push(unit, array, ...)                                                            \
    seq_unit_got(unit, seq_array_push(&(unit)->memory, array, __VA_ARGS__))

/* Appends a record to one of the program's tables. */
#define seq_unit_record(unit, table, ...)                                                          \
    seq_unit_got(unit,                                                                             \
                 seq_array_push(&(unit)->program->memory, (unit)->program->table, __VA_ARGS__))

/* These give NULL, having halted, if there is no memory. */
static inline void *seq_unit_take(seq_unit *unit, size_t size)
{
    void *block = seq_arena_take(&unit->arena, size);
    seq_unit_got(unit, block != NULL);
    return block;
}

static inline seq_word *seq_unit_word(seq_unit *unit, const void *bytes, size_t size)
{
    seq_word *word = seq_words_intern(&unit->words, bytes, size);
    seq_unit_got(unit, word != NULL);
    return word;
}

static inline seq_word *seq_unit_name(seq_unit *unit, const char *name)
{
    return seq_unit_word(unit, name, strlen(name));
}

static inline const char *seq_unit_text(const seq_unit *unit, seq_offset offset)
{
    return unit->program->text.at + offset;
}

#endif
