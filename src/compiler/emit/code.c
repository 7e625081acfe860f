/* Writing instructions, constants, and values that lie side by side. */
#include "compiler/emit/emitter.h"

#include "program/pure.h"

static bool stands_in_global(const seq_term *term)
{
    return (term->type == SEQ_TYPE_STRING || term->type >= SEQ_TYPE_EASE) &&
           term->value.slots[0].bits & SEQ_IN_GLOBAL;
}

seq_operand seq_code_operand(seq_emitter *e, const seq_term *term)
{
    if (term->form != SEQ_KNOWN || !term->type)
        return term->operand;
    if (stands_in_global(term))
        return seq_operand_make(SEQ_SPACE_GLOBAL, (uint32_t)term->value.slots[0].bits);
    bool is_wide = seq_type_slots(term->type) == 2;
    uint64_t first = term->value.slots[0].bits, second = is_wide ? term->value.slots[1].bits : 0;
    uint64_t mixed = (first ^ first >> 32 ^ second * 31) * UINT64_C(0x9E3779B97F4A7C15);
    uint32_t *hint = &e->constant_hints[(mixed >> 56 ^ is_wide) % SEQ_CONSTANT_HINTS];
    const seq_slot *known = e->program->constants.at;
    if (*hint + is_wide >= e->program->constants.count || known[*hint].bits != first ||
        (is_wide && known[*hint + 1].bits != second))
        *hint = seq_unit_constants(e->unit, term->value.slots, 1U + is_wide);
    return seq_operand_make(SEQ_SPACE_CONSTANT, *hint);
}

seq_term seq_code_compute(seq_emitter *e, seq_instruction instruction, seq_type result,
                          uint32_t mark, const seq_term *terms, uint32_t count)
{
    bool is_known = seq_op_is_pure(instruction.op);
    e->body.top = mark;
    for (uint32_t i = 0; i < count; i++)
        is_known &= terms[i].form == SEQ_KNOWN;
    if (is_known) {
        seq_term known = {.type = (uint8_t)result};
        seq_pure_apply(instruction.op, instruction.type, instruction.mode, known.value.slots,
                       terms[0].value.slots, terms[count > 1].value.slots,
                       terms[count - 1].value.slots);
        return known;
    }
    uint32_t *operands[] = {&instruction.b, &instruction.c, &instruction.d};
    uint32_t first = seq_op_rows[instruction.op].kinds[1] >= SEQ_ARG_PROPERTY;
    for (uint32_t i = first; i < first + count && i < SEQ_COUNT(operands); i++)
        *operands[i] = seq_code_operand(e, &terms[i - first]);
    instruction.a = seq_code_claim(e, seq_type_slots(result));
    seq_code_add(e, instruction);
    return seq_term_at(result, SEQ_TEMPORARY, instruction.a);
}

/* The last instruction, if it alone computes the term, and at once. */
static seq_instruction *producer_of(seq_emitter *e, seq_term term)
{
    if (term.form != SEQ_TEMPORARY || e->label == e->program->code.count || e->unit->halted)
        return NULL;
    seq_instruction *last = &e->program->code.at[e->program->code.count - 1];
    seq_operand_kind kind = seq_op_rows[last->op].kinds[0];
    bool gives_value = kind == SEQ_ARG_OUT1 || kind == SEQ_ARG_OUT2 || kind == SEQ_ARG_OUTT;
    return gives_value && last->a == term.operand ? last : NULL;
}

static void add_move(seq_emitter *e, seq_operand to, const seq_term *term, seq_offset place)
{
    seq_instruction move = SEQ_INSTRUCTION(MOVE1, place, .a = to, .b = seq_code_operand(e, term));
    if (seq_type_slots(term->type) == 2)
        move.op = SEQ_OP_MOVE2;
    if (move.a != move.b)
        seq_code_add(e, move);
}

void seq_code_store(seq_emitter *e, seq_operand to, seq_term term, seq_offset place)
{
    seq_instruction *producer = producer_of(e, term);
    if (producer)
        producer->a = to;
    else
        add_move(e, to, &term, place);
}

seq_term seq_code_temporary(seq_emitter *e, seq_term term, uint32_t mark, seq_offset place)
{
    e->body.top = mark;
    seq_operand to = seq_code_claim(e, seq_type_slots(term.type));
    add_move(e, to, &term, place);
    return seq_term_at(term.type, SEQ_TEMPORARY, to);
}

seq_term seq_code_snapshot(seq_emitter *e, seq_term term, seq_offset place)
{
    return term.form == SEQ_VARIABLE ? seq_code_temporary(e, term, e->body.top, place) : term;
}

void seq_code_jump(seq_emitter *e, uint32_t *list, seq_instruction instruction)
{
    instruction.a = *list;
    *list = e->program->code.count;
    seq_code_add(e, instruction);
}

void seq_code_jump_unless(seq_emitter *e, uint32_t *list, seq_term condition, seq_offset place)
{
    const seq_instruction *producer = producer_of(e, condition);
    if (producer && producer->op == SEQ_OP_NOT) {
        e->program->code.count--;
        seq_code_jump(e, list, SEQ_INSTRUCTION(JUMP_IF, place, .b = producer->b));
    } else if (condition.form != SEQ_KNOWN) {
        seq_code_jump(e, list, SEQ_INSTRUCTION(JUMP_UNLESS, place, .b = condition.operand));
    } else if (!condition.value.slots[0].bits) {
        seq_code_jump(e, list, SEQ_INSTRUCTION(JUMP, place, .b = 0));
    }
}

void seq_code_land(seq_emitter *e, uint32_t list)
{
    while (list != SEQ_NO_INDEX && !e->unit->halted) {
        seq_instruction *jump = &e->program->code.at[list];
        list = jump->a;
        jump->a = e->label = e->program->code.count;
    }
}

uint32_t seq_code_guard(seq_emitter *e, const seq_term *object, bool is_drop, seq_offset place)
{
    uint32_t guard = SEQ_NO_INDEX;
    seq_code_jump(
        e, &guard,
        SEQ_INSTRUCTION(JUMP_GONE, place, .b = seq_code_operand(e, object), .mode = is_drop));
    return guard;
}

void seq_code_guarded(seq_emitter *e, uint32_t guard, seq_instruction instruction)
{
    if (guard != SEQ_NO_INDEX && e->program->code.count == guard + 1) {
        e->program->code.count = guard;
        guard = SEQ_NO_INDEX;
    }
    seq_code_add(e, instruction);
    seq_code_land(e, guard);
}

seq_term_row seq_row_begin(const seq_emitter *e)
{
    return (seq_term_row){.first = e->row.count, .base = e->body.top};
}

void seq_row_add(seq_emitter *e, seq_term_row *row, seq_term term)
{
    /* The next temporary then lies in its place. The other terms are moved in at the end. */
    row->slots += seq_type_slots(term.type);
    e->body.top = row->base + row->slots;
    seq_unit_push(e->unit, e->row, term);
}

/* Where the terms lie side by side without being moved, or SEQ_NO_OPERAND. */
static seq_operand row_as_it_lies(seq_emitter *e, const seq_term *terms, uint32_t count,
                                  bool must_last)
{
    bool are_constants = count > 1;
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].form == SEQ_TEMPORARY || (must_last && terms[i].form == SEQ_VARIABLE))
            return SEQ_NO_OPERAND;
        are_constants &= terms[i].form == SEQ_KNOWN && !stands_in_global(&terms[i]);
    }
    if (are_constants) {
        seq_operand first = seq_operand_make(SEQ_SPACE_CONSTANT, e->program->constants.count);
        for (uint32_t i = 0; i < count; i++)
            seq_unit_constants(e->unit, terms[i].value.slots, seq_type_slots(terms[i].type));
        return first;
    }
    seq_operand first = seq_code_operand(e, terms), next = first;
    for (uint32_t i = 1; i < count; i++) {
        next = seq_operand_after(next, seq_type_slots(terms[i - 1].type));
        if (seq_code_operand(e, &terms[i]) != next)
            return SEQ_NO_OPERAND;
    }
    return first;
}

seq_operand seq_row_finish(seq_emitter *e, const seq_term_row *row, bool must_last,
                           seq_offset place)
{
    uint32_t count = e->row.count - row->first;
    e->row.count = row->first;
    e->body.top = row->base;
    if (!count)
        return 0;
    const seq_term *terms = &e->row.at[row->first];
    seq_operand first = row_as_it_lies(e, terms, count, must_last);
    if (first != SEQ_NO_OPERAND)
        return first;
    for (uint32_t i = 0; i < count; i++)
        add_move(e, seq_code_claim(e, seq_type_slots(terms[i].type)), &terms[i], place);
    return seq_operand_make(SEQ_SPACE_FRAME, row->base);
}
