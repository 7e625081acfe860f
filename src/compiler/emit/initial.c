/* The code of INIT: initial values, and the defaults of parameters. */
#include "compiler/emit/emitter.h"

static void emit_property_default(seq_emitter *e, uint32_t symbol, const seq_node *node)
{
    seq_term term = seq_emit_term(e, node->binding.value);
    SEQ_CODE(e, DEFAULT, node->at.start, .type = term.type, .a = seq_code_operand(e, &term),
             .b = symbol);
}

static void emit_top_level_value(seq_emitter *e, uint32_t index, const seq_node *node)
{
    const seq_symbol *symbol = &e->program->symbols.at[index];
    seq_term term = seq_emit_term(e, node->binding.value);
    if (seq_symbol_is_tweened(symbol))
        SEQ_CODE(e, SET, node->at.start, .type = (uint8_t)symbol->type,
                 .a = seq_code_operand(e, &term), .b = index, .c = symbol->value);
    else
        seq_code_store(e, symbol->value, term, node->at.start);
}

static void emit_group_members(seq_emitter *e, seq_operand group, const seq_node *node)
{
    for (seq_node_id id = node->binding.value; id; id = e->nodes[id].next) {
        seq_term member = seq_emit_term(e, id);
        SEQ_CODE(e, GROUP_ADD, e->nodes[id].at.start, .a = group,
                 .b = seq_code_operand(e, &member));
        e->body.top = 0;
    }
}

static void emit_settings(seq_emitter *e, seq_node_id first, seq_operand object)
{
    uint32_t mark = e->body.top;
    SEQ_EACH_NODE (e->nodes, setting, first) {
        seq_term value = seq_emit_term(e, setting->value);
        seq_instruction set = SEQ_INSTRUCTION(
            SET, setting->at.start, .type = value.type, .a = seq_code_operand(e, &value),
            .b = seq_fact_of(e, setting)->declaration, .c = object);
        seq_code_add(e, seq_fit_assignment(set));
        e->body.top = mark;
    }
}

static void emit_array_settings(seq_emitter *e, uint32_t symbol, const seq_node *node)
{
    seq_offset place = node->at.start;
    double range[] = {0, e->program->symbols.at[symbol].count, 0};
    for (uint32_t i = 0; i < SEQ_COUNT(range); i++)
        seq_code_temporary(e, seq_number_term(range[i]), i, place);
    seq_operand counter = seq_claim_local(e, e->facts->entities.at[symbol].first_local);
    seq_operand object = seq_code_claim(e, 1);
    uint32_t again = e->program->code.count, done = SEQ_NO_INDEX;
    seq_code_jump(e, &done, SEQ_INSTRUCTION(RANGE, place, .c = counter));
    SEQ_CODE(e, MEMBER, place, .a = object, .b = e->program->symbols.at[symbol].value,
             .c = counter);
    emit_settings(e, node->object.settings, object);
    SEQ_CODE(e, JUMP, place, .a = again);
    seq_code_land(e, done);
}

static void emit_defaults(seq_emitter *e, uint32_t routine)
{
    for (uint32_t i = routine + 1; i <= routine + e->program->symbols.at[routine].count; i++) {
        seq_node_id value = e->facts->entities.at[i].node->parameter.fallback;
        seq_symbol *parameter = &e->program->symbols.at[i];
        if (!value)
            continue;
        e->body.top = 0;
        seq_term term = seq_emit_term(e, value);
        if (term.form == SEQ_KNOWN)
            parameter->value = seq_code_operand(e, &term);
        else
            seq_code_store(e, parameter->value, term, e->nodes[value].at.start);
    }
}

static void emit_initial_value(seq_emitter *e, uint32_t symbol, const seq_node *node)
{
    seq_operand global = e->program->symbols.at[symbol].value;
    e->body.top = 0;
    if (node->kind == SEQ_NODE_LET || node->kind == SEQ_NODE_VAR)
        emit_top_level_value(e, symbol, node);
    else if (node->kind == SEQ_NODE_PROPERTY)
        emit_property_default(e, symbol, node);
    else if (node->kind == SEQ_NODE_GROUP)
        emit_group_members(e, global, node);
    else if (node->kind == SEQ_NODE_OBJECT && node->object.size && node->object.settings)
        emit_array_settings(e, symbol, node);
    else if (node->kind == SEQ_NODE_OBJECT)
        emit_settings(e, node->object.settings, global);
    else if (node->kind == SEQ_NODE_ROUTINE && node->form == SEQ_KIND_FORMULA)
        emit_defaults(e, symbol);
}

void seq_emit_initial_values(seq_emitter *e)
{
    const seq_entity *entities = e->facts->entities.at;
    uint32_t count = e->program->symbols.count;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        if (entities[symbol].node && e->program->symbols.at[symbol].kind != SEQ_KIND_COMMAND)
            emit_initial_value(e, symbol, entities[symbol].node);
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        const seq_node *node = entities[symbol].node;
        if (node && node->kind == SEQ_NODE_ROUTINE && node->form != SEQ_KIND_FORMULA)
            emit_defaults(e, symbol);
    }
    SEQ_CODE(e, DONE, SEQ_NO_INDEX, .a = 0);
}
