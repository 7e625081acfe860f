/* The code that sends and hears events, and that requests and releases a pool's states. */
#include "compiler/emit/emitter.h"

void seq_emit_sending(seq_emitter *e, const seq_node *node)
{
    seq_offset place = node->at.start;
    seq_event_use use = seq_read_event(e->nodes, node);
    uint32_t event = seq_fact_of(e, use.name)->declaration;
    seq_term object = seq_emit_term(e, use.object);
    uint32_t guard = use.object ? seq_code_guard(e, &object, false, place) : SEQ_NO_INDEX;
    seq_operand values = seq_emit_arguments(e, event, use.values, false, place);
    seq_code_guarded(
        e, guard,
        SEQ_INSTRUCTION(EMIT, place, .a = seq_code_operand(e, &object), .b = event, .c = values));
}

static void claim_heard(seq_emitter *e, seq_node_id names)
{
    for (; names; names = e->nodes[names].next)
        seq_claim_local(e, seq_declaration_of(e, names));
}

void seq_emit_wait(seq_emitter *e, const seq_node *node)
{
    uint32_t mark = e->body.top;
    seq_event_use use = seq_read_event(e->nodes, node);
    seq_term object = seq_emit_term(e, use.object);
    e->body.top = mark;
    SEQ_CODE(e, WAIT, node->at.start, .a = seq_code_operand(e, &object),
             .b = seq_fact_of(e, use.name)->declaration,
             .c = use.values ? seq_frame_slot(mark) : SEQ_NO_OPERAND);
    claim_heard(e, use.values);
}

void seq_emit_handler(seq_emitter *e, const seq_node *node)
{
    uint32_t mark = e->body.top;
    seq_event_use use = seq_read_event(e->nodes, node);
    uint32_t event = seq_fact_of(e, use.name)->declaration;
    seq_outline_open(e, node);
    seq_term object = seq_emit_term(e, use.object);
    SEQ_CODE(e, LISTEN, node->at.start, .a = e->program->bodies.count, .b = event,
             .c = seq_code_operand(e, &object));
    e->body.top = mark;
    seq_open_body outer = seq_body_open(e, SEQ_BODY_HANDLER, node->signal.block);
    /* The values arrive even if they have no names, and their slots may then be used again. */
    e->body.high = e->program->symbols.at[event].param_slots;
    claim_heard(e, use.values);
    seq_body_begin(e);
    seq_emit_timed_block(e, node->signal.block);
    SEQ_CODE(e, END, node->at.start, .a = 0);
    seq_body_close(e, &outer, node->at);
    seq_outline_close(e);
}

void seq_emit_request(seq_emitter *e, const seq_node *node)
{
    seq_offset place = node->at.start;
    uint32_t pool = seq_declaration_of(e, seq_pool_name(&e->nodes[node->request.subject]));
    seq_term state = seq_emit_state_name(e, node->request.subject);
    seq_term object = seq_emit_term(e, node->request.object), zero = seq_number_term(0);
    uint32_t guard = seq_code_guard(e, &object, false, place);
    seq_clause_terms clauses;
    seq_emit_clauses(e, &clauses, node->request.clauses);
    seq_term_row row = seq_row_begin(e);
    seq_row_add(e, &row, seq_clause_or(&clauses, SEQ_CLAUSE_FOR, zero));
    seq_row_add(e, &row, seq_clause_or(&clauses, SEQ_CLAUSE_PRIORITY, zero));
    seq_row_add(e, &row, seq_clause_or(&clauses, SEQ_CLAUSE_SOURCE, zero));
    seq_instruction request =
        SEQ_INSTRUCTION(REQUEST, place, .b = pool, .d = seq_row_finish(e, &row, false, place),
                        .type = seq_clause_or(&clauses, SEQ_CLAUSE_SOURCE, SEQ_NO_TERM).type);
    request.a = seq_code_operand(e, &object);
    request.c = seq_code_operand(e, &state);
    request.mode = (clauses.given & SEQ_WITH(FOR) ? SEQ_REQUEST_FOR : 0) |
                   (clauses.given & SEQ_WITH(PRIORITY) ? SEQ_REQUEST_PRIORITY : 0) |
                   (clauses.given & SEQ_WITH(RESTART) ? SEQ_REQUEST_RESTART : 0);
    seq_code_guarded(e, guard, request);
}

void seq_emit_release(seq_emitter *e, const seq_node *node)
{
    seq_node_id subject = node->request.subject;
    const seq_fact *pool = &e->facts->of_nodes.at[seq_pool_name(&e->nodes[subject])];
    seq_instruction release = {.place = node->at.start};
    if (pool->meaning == SEQ_MEANS_SYMBOL &&
        e->program->symbols.at[pool->declaration].kind == SEQ_KIND_POOL) {
        seq_term state = seq_emit_state_name(e, subject);
        release.op = SEQ_OP_RELEASE;
        release.b = pool->declaration;
        release.c = seq_code_operand(e, &state);
    } else {
        seq_term source = seq_emit_term(e, subject);
        release.op = SEQ_OP_RELEASE_SOURCE;
        release.type = source.type;
        release.b = seq_code_operand(e, &source);
    }
    seq_term object = seq_emit_term(e, node->request.object);
    release.a = seq_code_operand(e, &object);
    seq_code_add(e, release);
}
