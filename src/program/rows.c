/* The rows of opcodes.h as data, and what they imply about an instruction. */
#include "program/rows.h"

#include "base/compiler.h"

#define OP_ROW(name, traits, a, b, c, d)                                                           \
    {#name, traits, {SEQ_ARG_##a, SEQ_ARG_##b, SEQ_ARG_##c, SEQ_ARG_##d}},
const seq_op_row seq_op_rows[] = {SEQ_OPS(OP_ROW)};
const uint32_t seq_op_count = SEQ_COUNT(seq_op_rows);

uint32_t seq_operand_symbol_kinds(seq_operand_kind kind)
{
    static const uint32_t kinds[] = {
        [SEQ_ARG_PROPERTY] = 1U << SEQ_KIND_PROPERTY | 1U << SEQ_KIND_VAR,
        [SEQ_ARG_CHANNELS] = 1U << SEQ_KIND_CHANNEL,
        [SEQ_ARG_EVENT] = 1U << SEQ_KIND_EVENT,
        [SEQ_ARG_FORMULA] = 1U << SEQ_KIND_FORMULA,
        [SEQ_ARG_FUNCTION] = 1U << SEQ_KIND_FUNCTION,
        [SEQ_ARG_HOSTED] = 1U << SEQ_KIND_ACTION,
        [SEQ_ARG_ROUTINE] = 1U << SEQ_KIND_SEQUENCE | 1U << SEQ_KIND_BRAIN | 1U << SEQ_KIND_POOL,
        [SEQ_ARG_POOL] = 1U << SEQ_KIND_POOL,
        [SEQ_ARG_STATE] = 1U << SEQ_KIND_STATE,
    };
    return kinds[kind];
}

static uint32_t result_width(const seq_program *program, const seq_body *body)
{
    const seq_symbol *symbol = &program->symbols.at[body->symbol];
    return symbol->kind == SEQ_KIND_ACTION ? SEQ_HOSTED_SLOTS
                                           : seq_type_slots((seq_type)symbol->type);
}

uint32_t seq_operand_width(const seq_program *program, const seq_body *body,
                           const seq_instruction *instruction, seq_operand_kind kind)
{
    switch (kind) {
    case SEQ_ARG_IN1:
    case SEQ_ARG_OPT1:
    case SEQ_ARG_OUT1:
        return 1;
    case SEQ_ARG_IN2:
    case SEQ_ARG_OUT2:
        return 2;
    case SEQ_ARG_IN3:
    case SEQ_ARG_OUT3:
        return 3;
    case SEQ_ARG_INT:
    case SEQ_ARG_OUTT:
        return seq_type_slots((seq_type)instruction->type);
    case SEQ_ARG_MEMBERS:
        return instruction->c <= SEQ_MAX_LIST_MEMBERS
                   ? instruction->c * seq_type_slots((seq_type)instruction->type)
                   : 0;
    case SEQ_ARG_ARGS:
    case SEQ_ARG_HEARD:
        return program->symbols.at[instruction->b].param_slots;
    case SEQ_ARG_ANSWER:
        return seq_type_slots((seq_type)program->symbols.at[instruction->b].type);
    case SEQ_ARG_TABLE:
        return 2 * program->symbols.at[instruction->b].state_count;
    case SEQ_ARG_RESULT:
        return result_width(program, body);
    default:
        return 0;
    }
}

uint32_t seq_action_extra_width(const seq_action_spec *action)
{
    if (action->flags & SEQ_ACTION_VIA)
        return action->via_count ? 2U * action->via_count : 1;
    if (action->flags & SEQ_ACTION_AROUND)
        return 2;
    return (action->flags & (SEQ_ACTION_SHAKE | SEQ_ACTION_PUNCH)) != 0;
}

/* `outer` receives the body around each. */
static bool find_body_owners(const seq_program *program, uint32_t *owners, uint32_t *outer)
{
    const seq_body *bodies = program->bodies.at;
    memset(owners, 0xFF, program->code.count * sizeof *owners);
    for (uint32_t body = 0; body < program->bodies.count; body++) {
        if (owners[bodies[body].start] != SEQ_NO_INDEX)
            return false;
        owners[bodies[body].start] = body;
    }
    uint32_t open = SEQ_NO_INDEX;
    for (uint32_t pc = 0; pc < program->code.count; pc++) {
        while (open != SEQ_NO_INDEX && bodies[open].end == pc)
            open = outer[open];
        uint32_t starting = owners[pc];
        if (starting != SEQ_NO_INDEX) {
            if (open != SEQ_NO_INDEX && bodies[starting].end > bodies[open].end)
                return false;
            outer[starting] = open;
            open = starting;
        }
        if (open == SEQ_NO_INDEX)
            return false;
        owners[pc] = open;
    }
    return true;
}

seq_status seq_body_map_make(seq_body_map *map, const seq_program *program)
{
    size_t count = (size_t)program->code.count + program->bodies.count;
    map->memory = seq_memory_make(program->memory.allocator, 0);
    map->owners = seq_alloc(&map->memory, count * sizeof *map->owners);
    if (!map->owners)
        return SEQ_ERR_MEMORY;
    if (find_body_owners(program, map->owners, map->owners + program->code.count))
        return SEQ_OK;
    seq_body_map_free(map);
    return SEQ_ERR_SCRIPT;
}

void seq_body_map_free(seq_body_map *map)
{
    seq_free(&map->memory, map->owners, map->memory.used);
}
