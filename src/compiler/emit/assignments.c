/* The code that declares locals, and that assigns variables and properties. */
#include "compiler/emit/emitter.h"

void seq_emit_local(seq_emitter *e, uint32_t local, seq_node_id value, seq_offset place)
{
    const seq_local *declared = &e->facts->locals.at[local];
    uint32_t mark = e->body.top;
    bool is_var = declared->role == SEQ_LOCAL_VAR;
    if (declared->typed.is_known)
        return;
    seq_term term = seq_emit_value(e, value);
    term.type = declared->typed.type;
    e->body.top = mark;
    /* A `let` of what never changes is only another name for it. */
    if (is_var || term.form != SEQ_FIXED) {
        term = seq_code_temporary(e, term, mark, place);
        term.form = is_var ? SEQ_VARIABLE : SEQ_FIXED;
    }
    seq_bind_local(e, local, term);
}

seq_instruction seq_fit_assignment(seq_instruction set)
{
    return set.b == SEQ_PARENT_SYMBOL ? SEQ_INSTRUCTION(ATTACH, set.place, .a = set.a, .c = set.c)
                                      : set;
}

/* Whether the operator does what `by` does on this property. */
static bool is_nudge(const seq_emitter *e, uint32_t property, seq_operator form)
{
    if (property == SEQ_SCALE)
        return form == SEQ_OPERATOR_MULTIPLY || form == SEQ_OPERATOR_DIVIDE;
    return (form == SEQ_OPERATOR_ADD || form == SEQ_OPERATOR_SUBTRACT) &&
           seq_property_has_by(property, e->program->symbols.at[property].type);
}

static seq_term nudge_amount(seq_emitter *e, const seq_node *node, seq_term value, uint32_t mark)
{
    if (node->form == SEQ_OPERATOR_SUBTRACT)
        return seq_code_negation(e, value, mark, node->at.start);
    if (node->form == SEQ_OPERATOR_DIVIDE)
        return seq_code_operator(e, node, seq_number_term(1), value, mark);
    return value;
}

/* The property's present value, combined with `value`. */
static seq_term updated_property(seq_emitter *e, const seq_node *node, const seq_target *target,
                                 const seq_term *object, seq_term value, uint32_t mark)
{
    seq_offset place = node->at.start;
    if (target->property == SEQ_SCALE && !target->part && value.type == SEQ_TYPE_NUMBER) {
        seq_term parts[3] = {value, value, value};
        value = seq_code_compute(e, SEQ_INSTRUCTION(VECTOR, place, .a = 0), SEQ_TYPE_VEC3, mark,
                                 parts, 3);
    }
    uint32_t above = e->body.top;
    seq_term old = seq_code_get(e, target->property, *object, above, place);
    if (target->part)
        old = seq_code_part(e, old, target->part, above, place);
    seq_term result = seq_code_operator(e, node, old, value, mark);
    if (value.type == SEQ_TYPE_VEC2 && result.type == SEQ_TYPE_VEC3)
        result.type = SEQ_TYPE_VEC2;
    return result;
}

static void assign_property(seq_emitter *e, const seq_node *node, const seq_target *target,
                            const seq_term *object, uint32_t guard)
{
    uint32_t mark = e->body.top;
    seq_term value = seq_emit_value(e, node->assign.value);
    bool nudges = is_nudge(e, target->property, node->form);
    if (nudges)
        value = nudge_amount(e, node, value, mark);
    else if (node->form)
        value = updated_property(e, node, target, object, value, mark);
    seq_instruction instruction = {.op = nudges ? SEQ_OP_NUDGE : SEQ_OP_SET,
                                   .type = value.type,
                                   .mode = target->part,
                                   .a = seq_code_operand(e, &value),
                                   .b = target->property,
                                   .place = node->at.start};
    instruction.c = seq_code_operand(e, object);
    if (seq_symbol_is_progress(e->program, target->property)) {
        instruction.op = SEQ_OP_SEEK;
        instruction.mode = nudges;
    }
    seq_code_guarded(e, guard, seq_fit_assignment(instruction));
}

static void assign_variable(seq_emitter *e, const seq_node *node, const seq_target *target)
{
    seq_offset place = node->at.start;
    uint32_t mark = e->body.top;
    uint8_t part = target->part;
    seq_term variable = seq_named_term(e, target->holder);
    seq_term value = seq_emit_value(e, node->assign.value);
    if (node->form) {
        seq_term old = part ? seq_code_part(e, variable, part, e->body.top, place) : variable;
        value = seq_code_operator(e, node, old, value, mark);
    }
    if (part) {
        seq_term terms[2] = {variable, value};
        value = seq_code_compute(e, SEQ_INSTRUCTION(WITH_PART, place, .mode = (uint8_t)(part - 1)),
                                 variable.type, mark, terms, 2);
    }
    seq_code_store(e, variable.operand, value, place);
}

SEQ_APART static void assign_members(seq_emitter *e, const seq_node *node, const seq_target *target)
{
    seq_member_loop loop;
    seq_frame_mark mark = seq_frame_now(e);
    seq_members_hold(e, &loop, seq_emit_term(e, target->holder), mark, node->at.start);
    loop.step.mode = 1;
    seq_members_begin(e, &loop, target->index);
    assign_property(e, node, target, &loop.member, SEQ_NO_INDEX);
    seq_members_end(e, &loop);
}

void seq_emit_assignment(seq_emitter *e, const seq_node *node)
{
    seq_target target = e->facts->targets.at[seq_fact_of(e, node)->declaration];
    const seq_fact *holder = &e->facts->of_nodes.at[target.holder];
    seq_term object;
    if (target.index) {
        assign_members(e, node, &target);
    } else if (target.property != SEQ_NO_INDEX) {
        object = seq_emit_term(e, target.holder);
        assign_property(e, node, &target, &object,
                        seq_code_guard(e, &object, false, node->at.start));
    } else if (holder->meaning == SEQ_MEANS_SYMBOL &&
               seq_symbol_is_tweened(&e->program->symbols.at[holder->declaration])) {
        object = seq_named_term(e, target.holder);
        target.property = holder->declaration;
        assign_property(e, node, &target, &object, SEQ_NO_INDEX);
    } else {
        assign_variable(e, node, &target);
    }
}
