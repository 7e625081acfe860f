/* Bodies, the locals in their frames, and the table of which locals are alive where. */
#include "compiler/emit/emitter.h"

#include "compiler/messages.h"
#include "program/verify.h"

seq_open_body seq_body_open(seq_emitter *e, seq_body_kind kind, seq_node_id task)
{
    seq_open_body outer = e->body;
    bool shares = seq_body_shares_frame(kind);
    bool is_background = outer.is_in_background_machine && kind != SEQ_BODY_JOB;
    uint32_t top = shares ? outer.top : 0;
    /* INIT is body 0, though its code comes last. */
    uint32_t index = kind == SEQ_BODY_INIT ? 0 : e->program->bodies.count;
    e->body = (seq_open_body){
        .kind = kind,
        .index = index,
        .symbol = outer.symbol,
        .frame = shares ? outer.frame : index,
        .top = top,
        .floor = top,
        .high = top,
        .live = shares ? outer.live : SEQ_NO_INDEX,
        .copies = e->hidden.count,
        .asks_interrupted = kind == SEQ_BODY_DEFER ? outer.asks_interrupted
                                                   : e->facts->of_nodes.at[task].asks_interrupted,
        .is_background = is_background,
        .is_in_background_machine = is_background};
    seq_body body = {.kind = kind,
                     .start = e->program->code.count,
                     .parent = kind >= SEQ_BODY_STATE ? outer.index : SEQ_NO_INDEX,
                     .symbol = outer.symbol,
                     .statement = e->statement,
                     .local = e->body.live};
    if (index)
        seq_unit_record(e->unit, bodies, body);
    else
        e->program->bodies.at[0] = body;
    return outer;
}

void seq_body_begin(seq_emitter *e)
{
    if (!e->unit->halted)
        e->program->bodies.at[e->body.index].local = e->body.live;
}

seq_open_body seq_body_close(seq_emitter *e, const seq_open_body *outer, seq_extent at)
{
    seq_open_body inner = e->body;
    bool shares = seq_body_shares_frame(inner.kind);
    while (e->hidden.count > inner.copies) {
        const seq_hidden_binding *hidden = &e->hidden.at[--e->hidden.count];
        e->bindings.at[hidden->local] = hidden->binding;
    }
    e->body = *outer;
    if (shares)
        seq_code_claim(e, inner.high - outer->top);
    else if (inner.high > SEQ_MAX_SLOTS)
        seq_complain(e->unit, at, "this holds more than %d values at once", SEQ_MAX_SLOTS);
    if (!e->unit->halted) {
        seq_body *body = &e->program->bodies.at[inner.index];
        body->end = e->program->code.count;
        body->slots = shares ? 0 : inner.high;
    }
    return inner;
}

void seq_code_uninterrupted(seq_emitter *e, seq_offset place)
{
    if (e->body.asks_interrupted)
        SEQ_CODE(e, UNINTERRUPTED, place, .a = 0);
}

static void add_live_local(seq_emitter *e, seq_word *name, seq_type type, seq_operand operand)
{
    bool can_wait = e->body.kind != SEQ_BODY_FORMULA && e->body.kind != SEQ_BODY_INIT;
    if (!name || !can_wait || seq_operand_space(operand) != SEQ_SPACE_FRAME)
        return;
    seq_live_local local = {.name = seq_unit_string(e->unit, name),
                            .type = type,
                            .slot = seq_operand_slot(operand),
                            .statement = e->statement,
                            .outer = e->body.live,
                            .last_use = SEQ_NO_INDEX};
    if (seq_unit_record(e->unit, live_locals, local))
        e->body.live = e->program->live_locals.count - 1;
}

void seq_keep_alive(seq_emitter *e, const char *name, seq_type type, seq_operand operand)
{
    add_live_local(e, seq_unit_name(e->unit, name), type, operand);
}

void seq_bind_local(seq_emitter *e, uint32_t local, seq_term term)
{
    e->bindings.at[local] = (seq_binding){.operand = term.operand,
                                          .frame = e->body.frame,
                                          .type = term.type,
                                          .form = term.form,
                                          .is_shared = e->body.kind == SEQ_BODY_MACHINE};
    /* A block's start is a count of flicks, and no number. */
    const seq_local *declared = &e->facts->locals.at[local];
    uint32_t outer = e->body.live;
    add_live_local(e, declared->word, declared->role == SEQ_LOCAL_START ? SEQ_TYPE_NONE : term.type,
                   term.operand);
    e->bindings.at[local].live = e->body.live == outer ? 0 : e->body.live + 1;
}

seq_operand seq_claim_local(seq_emitter *e, uint32_t local)
{
    seq_type type = e->facts->locals.at[local].typed.type;
    seq_operand operand = seq_code_claim(e, seq_type_slots(type));
    seq_bind_local(e, local, seq_term_at(type, SEQ_FIXED, operand));
    return operand;
}

seq_term seq_local_term(const seq_emitter *e, uint32_t local)
{
    const seq_typed *typed = &e->facts->locals.at[local].typed;
    if (typed->is_known)
        return (seq_term){.value = typed->value, .type = typed->type};
    const seq_binding *binding = &e->bindings.at[local];
    seq_operand operand = binding->operand;
    if (binding->live)
        e->program->live_locals.at[binding->live - 1].last_use = e->program->code.count;
    if (binding->is_shared && e->body.kind != SEQ_BODY_MACHINE &&
        seq_operand_space(operand) == SEQ_SPACE_FRAME)
        operand = seq_operand_make(SEQ_SPACE_SHARED, seq_operand_slot(operand));
    return seq_term_at(binding->type, binding->form, operand);
}

static void capture_local(seq_emitter *e, uint32_t local)
{
    seq_hidden_binding hidden = {local, e->bindings.at[local]};
    seq_term term = seq_local_term(e, local);
    seq_space space = seq_operand_space(term.operand);
    bool is_within_reach =
        space != SEQ_SPACE_FRAME && (space != SEQ_SPACE_SHARED || e->body.kind != SEQ_BODY_JOB);
    if (!hidden.binding.type || is_within_reach || hidden.binding.frame == e->body.frame ||
        !seq_unit_push(e->unit, e->hidden, hidden))
        return;
    uint32_t copy = seq_operand_slot(seq_claim_local(e, local));
    for (uint32_t i = 0; i < seq_type_slots(term.type); i++)
        seq_unit_record(e->unit, captures,
                        (seq_capture){seq_operand_after(term.operand, i), copy + i});
}

/* The present body's captures are the last ones, from `first` on. */
static void note_captures(seq_emitter *e, uint32_t first)
{
    seq_body_begin(e);
    if (e->unit->halted || e->program->captures.count == first)
        return;
    seq_body *body = &e->program->bodies.at[e->body.index];
    if (!body->capture_count)
        body->first_capture = first;
    body->capture_count += e->program->captures.count - first;
}

seq_term seq_body_capture_term(seq_emitter *e, seq_term term)
{
    if (!term.type || term.form == SEQ_KNOWN || seq_operand_space(term.operand) != SEQ_SPACE_FRAME)
        return term;
    uint32_t first = e->program->captures.count;
    seq_operand copy = seq_code_claim(e, 1);
    seq_unit_record(e->unit, captures, (seq_capture){term.operand, seq_operand_slot(copy)});
    note_captures(e, first);
    return seq_term_at(term.type, SEQ_FIXED, copy);
}

void seq_body_capture(seq_emitter *e, const seq_node *last)
{
    uint32_t first = e->program->captures.count;
    for (const seq_node *node = last; node > e->nodes && node->at.start >= last->at.start; node--) {
        const seq_fact *fact = seq_fact_of(e, node);
        if (fact->meaning == SEQ_MEANS_LOCAL) {
            capture_local(e, fact->declaration);
        } else if (fact->meaning == SEQ_MEANS_TARGET) {
            capture_local(e, e->facts->targets.at[fact->declaration].pace);
            capture_local(e, e->facts->targets.at[fact->declaration].ease);
        }
    }
    note_captures(e, first);
}
