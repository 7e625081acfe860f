/* The beginning and the end of a compilation. */
#include "compiler/unit.h"

bool seq_unit_open(seq_unit *unit, const seq_compile_options *options)
{
    static const seq_compile_options defaults;
    *unit = (seq_unit){.options = options ? options : &defaults,
                       .arena = {.memory = &unit->memory},
                       .words = {.arena = &unit->arena}};
    unit->memory = seq_memory_make(unit->options->allocator, 0);
    unit->program = seq_program_create(unit->options->allocator);
    return seq_unit_got(unit, unit->program != NULL);
}

seq_program *seq_unit_close(seq_unit *unit)
{
    seq_array_free(&unit->memory, unit->tokens);
    seq_array_free(&unit->memory, unit->nodes);
    seq_array_free(&unit->memory, unit->declarations);
    seq_array_free(&unit->memory, unit->commands);
    seq_words_free(&unit->words);
    seq_arena_release(&unit->arena);
    return unit->program;
}

uint32_t seq_unit_string(seq_unit *unit, seq_word *word)
{
    if (word->string == SEQ_NO_INDEX) {
        word->string = seq_program_add_string(unit->program, word->text, word->size);
        seq_unit_got(unit, word->string != SEQ_NO_INDEX);
    }
    return word->string;
}

uint32_t seq_unit_constants(seq_unit *unit, const void *slots, uint32_t count)
{
    seq_program *program = unit->program;
    if (!seq_unit_got(unit, seq_array_reserve(&program->memory, program->constants, count)))
        return 0;
    memcpy(program->constants.at + program->constants.count, slots, count * sizeof(seq_slot));
    program->constants.count += count;
    return program->constants.count - count;
}
