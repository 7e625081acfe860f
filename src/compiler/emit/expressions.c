/* The code of names, vectors, members, indexes and operators. */
#include "compiler/emit/emitter.h"

seq_term seq_named_term(const seq_emitter *e, seq_node_id name)
{
    const seq_fact *fact = &e->facts->of_nodes.at[name];
    if (fact->meaning == SEQ_MEANS_LOCAL)
        return seq_local_term(e, fact->declaration);
    const seq_symbol *symbol = &e->program->symbols.at[fact->declaration];
    if (seq_symbol_is_tweened(symbol))
        return seq_term_at(SEQ_TYPE_OBJECT, SEQ_FIXED, symbol->value);
    return seq_term_at(symbol->type, symbol->kind == SEQ_KIND_VAR ? SEQ_VARIABLE : SEQ_FIXED,
                       symbol->value);
}

SEQ_APART static seq_term emit_vector(seq_emitter *e, const seq_node *node, seq_type type)
{
    seq_term parts[3] = {[2] = seq_number_term(0)};
    uint32_t mark = e->body.top, count = 0;
    for (seq_node_id id = node->items; id; id = e->nodes[id].next)
        parts[count++] = seq_emit_term(e, id);
    return seq_code_compute(e, SEQ_INSTRUCTION(VECTOR, node->at.start, .a = 0), type, mark, parts,
                            3);
}

SEQ_APART static seq_term emit_list(seq_emitter *e, const seq_node *node, seq_type type)
{
    seq_term_row row = seq_row_begin(e);
    seq_instruction list =
        SEQ_INSTRUCTION(LIST, node->at.start, .type = (uint8_t)seq_member_type(type));
    for (seq_node_id id = node->items; id; id = e->nodes[id].next, list.c++)
        seq_row_add(e, &row, seq_emit_term(e, id));
    list.b = seq_row_finish(e, &row, false, list.place);
    return seq_code_compute(e, list, type, row.base, NULL, 0);
}

seq_term seq_code_get(seq_emitter *e, uint32_t property, seq_term object, uint32_t mark,
                      seq_offset place)
{
    seq_type type = (seq_type)e->program->symbols.at[property].type;
    seq_instruction get = property == SEQ_PARENT_SYMBOL
                              ? SEQ_INSTRUCTION(PARENT, place, .a = 0)
                              : SEQ_INSTRUCTION(GET, place, .type = (uint8_t)type, .b = property);
    return seq_code_compute(e, get, type, mark, &object, 1);
}

seq_term seq_code_part(seq_emitter *e, seq_term whole, uint8_t part, uint32_t mark,
                       seq_offset place)
{
    return seq_code_compute(e, SEQ_INSTRUCTION(PART, place, .mode = (uint8_t)(part - 1)),
                            SEQ_TYPE_NUMBER, mark, &whole, 1);
}

SEQ_APART static seq_term emit_member(seq_emitter *e, const seq_node *node, const seq_fact *fact)
{
    uint32_t mark = e->body.top;
    seq_offset place = seq_word_extent(node).start;
    seq_term whole = seq_emit_term(e, node->owner);
    if (fact->meaning == SEQ_MEANS_PART)
        return seq_code_part(e, whole, (uint8_t)fact->declaration, mark, place);
    return seq_code_get(e, fact->declaration, whole, mark, place);
}

SEQ_APART static seq_term emit_index(seq_emitter *e, const seq_node *node, seq_type type)
{
    uint32_t mark = e->body.top;
    seq_instruction instruction = SEQ_INSTRUCTION(MEMBER, node->at.start, .a = 0);
    seq_term terms[2];
    uint32_t count = 0;
    seq_type whole = e->facts->of_nodes.at[node->index.whole].type;
    if (seq_type_is_list(whole)) {
        instruction.op = SEQ_OP_LIST_MEMBER;
        instruction.type = (uint8_t)type;
    }
    if (whole) {
        terms[count++] = seq_emit_term(e, node->index.whole);
    } else {
        /* An array of channels is no value, and so has no type. */
        instruction.op = SEQ_OP_CHANNEL_AT;
        instruction.b = seq_declaration_of(e, node->index.whole);
    }
    terms[count++] = seq_emit_term(e, node->index.position);
    return seq_code_compute(e, instruction, type, mark, terms, count);
}

static seq_term code_not(seq_emitter *e, seq_term term, uint32_t mark, seq_offset place)
{
    return seq_code_compute(e, SEQ_INSTRUCTION(NOT, place, .a = 0), SEQ_TYPE_BOOL, mark, &term, 1);
}

seq_term seq_code_negation(seq_emitter *e, seq_term term, uint32_t mark, seq_offset place)
{
    if (term.type == SEQ_TYPE_NUMBER)
        return seq_code_compute(e, SEQ_INSTRUCTION(NEG, place, .a = 0), SEQ_TYPE_NUMBER, mark,
                                &term, 1);
    seq_term terms[2] = {term, seq_number_term(-1)};
    return seq_code_compute(e, SEQ_INSTRUCTION(VSCALE, place, .type = term.type), term.type, mark,
                            terms, 2);
}

SEQ_APART static seq_term emit_unary(seq_emitter *e, const seq_node *node)
{
    uint32_t mark = e->body.top;
    seq_term term = seq_emit_term(e, node->operand);
    return node->kind == SEQ_NODE_NOT ? code_not(e, term, mark, node->at.start)
                                      : seq_code_negation(e, term, mark, node->at.start);
}

seq_term seq_code_operator(seq_emitter *e, const seq_node *node, seq_term left, seq_term right,
                           uint32_t mark)
{
    seq_operation operation = seq_choose_operation(node->form, left.type, right.type);
    seq_term terms[2] = {operation.is_swapped ? right : left, operation.is_swapped ? left : right};
    seq_instruction instruction = {.op = operation.op,
                                   .type = operation.type,
                                   .mode = operation.mode,
                                   .place = node->at.start};
    seq_term result = seq_code_compute(e, instruction, operation.result, mark, terms, 2);
    return operation.is_negated ? code_not(e, result, mark, node->at.start) : result;
}

/* A known left side leaves the result to the right one, or the whole would be known. */
SEQ_APART static void emit_logical(seq_emitter *e, const seq_node *node, seq_term *term,
                                   uint32_t mark)
{
    if (term->form == SEQ_KNOWN) {
        *term = seq_emit_term(e, node->binary.right);
        return;
    }
    uint32_t decided = SEQ_NO_INDEX;
    seq_instruction jump = {.op =
                                node->form == SEQ_OPERATOR_OR ? SEQ_OP_JUMP_IF : SEQ_OP_JUMP_UNLESS,
                            .b = seq_code_temporary(e, *term, mark, node->at.start).operand,
                            .place = node->at.start};
    seq_code_jump(e, &decided, jump);
    e->body.top = mark;
    *term = seq_code_temporary(e, seq_emit_term(e, node->binary.right), mark, node->at.start);
    seq_code_land(e, decided);
}

/* A long sum is a deep tree, so this goes down its left side and back up in a loop. */
SEQ_APART static seq_term emit_binary(seq_emitter *e, const seq_node *node)
{
    const seq_node *step = node;
    while (e->nodes[step->binary.left].kind == SEQ_NODE_BINARY &&
           !e->facts->of_nodes.at[step->binary.left].is_known)
        step = &e->nodes[step->binary.left];
    uint32_t mark = e->body.top;
    seq_term term = seq_emit_term(e, step->binary.left);
    for (;; step = &e->nodes[step->binary.outer]) {
        if (step->form >= SEQ_OPERATOR_AND)
            emit_logical(e, step, &term, mark);
        else
            term = seq_code_operator(e, step, term, seq_emit_term(e, step->binary.right), mark);
        if (step == node)
            return term;
    }
}

SEQ_APART static seq_term emit_choice(seq_emitter *e, const seq_node *node, seq_type type)
{
    uint32_t mark = e->body.top, otherwise = SEQ_NO_INDEX, end = SEQ_NO_INDEX;
    seq_offset place = node->at.start;
    seq_term term = seq_emit_term(e, node->choice.condition);
    if (term.form == SEQ_KNOWN) {
        term = seq_emit_term(e, term.value.slots[0].bits ? node->choice.yes : node->choice.no);
    } else {
        seq_code_jump_unless(e, &otherwise, term, place);
        e->body.top = mark;
        seq_code_temporary(e, seq_emit_term(e, node->choice.yes), mark, place);
        seq_code_jump(e, &end, SEQ_INSTRUCTION(JUMP, place, .a = 0));
        seq_code_land(e, otherwise);
        e->body.top = mark;
        term = seq_code_temporary(e, seq_emit_term(e, node->choice.no), mark, place);
        seq_code_land(e, end);
    }
    term.type = (uint8_t)type;
    return term;
}

SEQ_APART static seq_term emit_name(seq_emitter *e, seq_node_id id)
{
    const seq_fact *fact = &e->facts->of_nodes.at[id];
    seq_term term = seq_named_term(e, id);
    seq_offset place = e->nodes[id].at.start;
    if (fact->meaning == SEQ_MEANS_SYMBOL &&
        seq_symbol_is_tweened(&e->program->symbols.at[fact->declaration]))
        return seq_code_get(e, fact->declaration, term, e->body.top, place);
    /* The host may set a variable when an extern is called. */
    return fact->precedes_extern ? seq_code_snapshot(e, term, place) : term;
}

seq_term seq_emit_term(seq_emitter *e, seq_node_id id)
{
    const seq_node *node = &e->nodes[id];
    const seq_fact *fact = &e->facts->of_nodes.at[id];
    if (fact->is_known)
        return (seq_term){.value = seq_known_value(e->facts, node, fact), .type = fact->type};
    switch (node->kind) {
    case SEQ_NODE_NAME:
        return emit_name(e, id);
    case SEQ_NODE_VECTOR:
        return emit_vector(e, node, fact->type);
    case SEQ_NODE_LIST:
        return emit_list(e, node, fact->type);
    case SEQ_NODE_NEGATE:
    case SEQ_NODE_NOT:
        return emit_unary(e, node);
    case SEQ_NODE_BINARY:
        return emit_binary(e, node);
    case SEQ_NODE_CHOICE:
        return emit_choice(e, node, fact->type);
    case SEQ_NODE_MEMBER:
        return emit_member(e, node, fact);
    case SEQ_NODE_INDEX:
        return emit_index(e, node, fact->type);
    case SEQ_NODE_APPLY:
        return seq_emit_apply(e, node);
    default:
        return SEQ_NO_TERM;
    }
}

seq_term seq_emit_value(seq_emitter *e, seq_node_id id)
{
    return e->nodes[id].kind == SEQ_NODE_CALL ? seq_emit_call(e, &e->nodes[id])
                                              : seq_emit_term(e, id);
}
