/* The code of calls: of built-in and declared functions in expressions, and of `call`. */
#include "compiler/emit/emitter.h"

#include "base/text.h"

static seq_term default_term(const seq_emitter *e, uint32_t parameter)
{
    const seq_typed *typed = &e->facts->entities.at[parameter].typed;
    if (typed->is_known)
        return (seq_term){.value = typed->value, .type = typed->type};
    return seq_term_at(typed->type, SEQ_FIXED, e->program->symbols.at[parameter].value);
}

seq_operand seq_emit_arguments(seq_emitter *e, uint32_t symbol, seq_node_id first, bool must_last,
                               seq_offset place)
{
    seq_term_row row = seq_row_begin(e);
    for (uint32_t i = 1; i <= e->program->symbols.at[symbol].count; i++) {
        seq_row_add(e, &row, first ? seq_emit_term(e, first) : default_term(e, symbol + i));
        first = e->nodes[first].next;
    }
    return seq_row_finish(e, &row, must_last, place);
}

seq_term seq_emit_state_name(seq_emitter *e, seq_node_id id)
{
    return seq_emit_term(e, e->nodes[id].kind == SEQ_NODE_INDEX ? e->nodes[id].index.position : id);
}

SEQ_APART static seq_term emit_pool_query(seq_emitter *e, const seq_node *node,
                                          const seq_builtin *row)
{
    seq_node_id first = node->call.arguments;
    uint32_t mark = e->body.top;
    bool is_weight = row->code == SEQ_OP_WEIGHT;
    seq_term terms[2];
    if (is_weight)
        terms[1] = seq_emit_state_name(e, first);
    terms[0] = seq_emit_term(e, e->nodes[first].next);
    seq_instruction query = {
        .op = row->code,
        .b = seq_declaration_of(e, is_weight ? seq_pool_name(&e->nodes[first]) : first),
        .place = node->at.start};
    return seq_code_compute(e, query, row->result, mark, terms, 1U + is_weight);
}

SEQ_APART static seq_term emit_builtin(seq_emitter *e, const seq_node *node, const seq_builtin *row)
{
    seq_term terms[SEQ_MOST_BUILTIN_ARGUMENTS] = {
        [1] = {.type = SEQ_TYPE_VEC3}, [2] = seq_number_term(seq_absent_argument(row->code))};
    uint32_t mark = e->body.top, count = 0;
    for (seq_node_id id = node->call.arguments; id; id = e->nodes[id].next)
        terms[count++] = seq_emit_term(e, id);
    seq_instruction instruction =
        seq_builtin_instruction(row, terms[0].type, terms[count > 1].type);
    instruction.place = node->at.start;
    count += count < SEQ_MOST_BUILTIN_ARGUMENTS && row->parameters[count];
    return seq_code_compute(e, instruction, seq_fact_of(e, node)->type, mark, terms, count);
}

SEQ_APART static seq_term emit_declared_call(seq_emitter *e, const seq_node *node, uint32_t symbol)
{
    const seq_symbol *callee = &e->program->symbols.at[symbol];
    uint32_t mark = e->body.top;
    seq_instruction call = {
        .op = callee->kind == SEQ_KIND_FORMULA ? SEQ_OP_APPLY : SEQ_OP_FUNCTION,
        .b = symbol,
        .c = seq_emit_arguments(e, symbol, node->call.arguments, false, node->at.start),
        .place = node->at.start};
    return seq_code_compute(e, call, callee->type, mark, NULL, 0);
}

seq_term seq_emit_apply(seq_emitter *e, const seq_node *node)
{
    const seq_fact *callee = &e->facts->of_nodes.at[node->call.callee];
    if (callee->meaning != SEQ_MEANS_BUILTIN)
        return emit_declared_call(e, node, callee->declaration);
    const seq_builtin *row = &seq_builtins[callee->declaration];
    return row->form == SEQ_BUILTIN_POOL ? emit_pool_query(e, node, row)
                                         : emit_builtin(e, node, row);
}

static void keep_arguments_alive(seq_emitter *e, uint32_t symbol, seq_operand argument)
{
    for (uint32_t i = symbol + 1; i <= symbol + e->program->symbols.at[symbol].count; i++) {
        char bytes[64];
        seq_text name = {.at = bytes, .capacity = sizeof bytes};
        seq_type type = e->program->symbols.at[i].type;
        seq_text_format(&name, "(argument %u)", (unsigned)(i - symbol));
        seq_keep_alive(e, seq_text_string(&name), type, argument);
        argument = seq_operand_after(argument, seq_type_slots(type));
    }
}

/* Computes the clauses and waits for the delay. Gives the time scale. */
SEQ_APART static seq_operand emit_call_clauses(seq_emitter *e, const seq_node *node,
                                               bool is_instant)
{
    seq_clause_terms clauses;
    seq_emit_clauses(e, &clauses, node->call.clauses);
    seq_term timescale = seq_clause_or(&clauses, SEQ_CLAUSE_TIMESCALE, SEQ_NO_TERM);
    if (clauses.given & SEQ_WITH(DELAY))
        timescale = seq_code_snapshot(e, timescale, node->at.start);
    seq_operand scale = seq_code_operand(e, &timescale);
    if (clauses.given & SEQ_WITH(DELAY)) {
        seq_keep_alive(e, "(timescale)", SEQ_TYPE_NUMBER, scale);
        SEQ_CODE(e, DELAY, node->at.start,
                 .a = seq_code_operand(e, &clauses.terms[SEQ_CLAUSE_DELAY]), .b = scale,
                 .mode = SEQ_DELAY_CALL);
    } else if (is_instant) {
        SEQ_CODE(e, CHECK_SCALE, node->at.start, .a = scale);
    }
    return scale;
}

seq_term seq_emit_call(seq_emitter *e, const seq_node *node)
{
    uint32_t symbol = seq_declaration_of(e, node->call.callee);
    seq_frame_mark mark = seq_frame_now(e);
    seq_type type = e->program->symbols.at[symbol].type;
    bool is_function = e->program->symbols.at[symbol].kind == SEQ_KIND_FUNCTION;
    bool is_hosted = e->program->symbols.at[symbol].kind == SEQ_KIND_ACTION;
    /* A host action that is loaded from a save begins again, with its arguments. */
    bool arguments_last = seq_has_clause(e, node->call.clauses, SEQ_CLAUSE_DELAY) || is_hosted;
    seq_instruction call = {.b = symbol, .place = node->at.start};
    seq_code_uninterrupted(e, call.place);
    if (is_hosted)
        call.a = seq_code_claim(e, SEQ_HOSTED_SLOTS);
    call.c = seq_emit_arguments(e, symbol, node->call.arguments, arguments_last, call.place);
    if (arguments_last)
        keep_arguments_alive(e, symbol, call.c);
    seq_operand timescale =
        node->call.clauses ? emit_call_clauses(e, node, is_function) : SEQ_NO_OPERAND;
    e->body.top = mark.top;
    if (type)
        call.a = seq_code_claim(e, seq_type_slots(type));
    if (is_hosted) {
        call.op = SEQ_OP_STAND_IN;
        seq_code_add(e, call);
        if (type)
            seq_keep_alive(e, "(answer)", type, call.a);
    } else {
        e->body.live = mark.live;
    }
    call.op = is_function ? SEQ_OP_FUNCTION : is_hosted ? SEQ_OP_HOSTED : SEQ_OP_CALL;
    call.d = is_function ? 0 : timescale;
    seq_code_add(e, call);
    e->body.live = mark.live;
    return type ? seq_term_at(type, SEQ_TEMPORARY, call.a) : SEQ_NO_TERM;
}
