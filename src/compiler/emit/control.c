/* The code of `if` and of the loops. */
#include "compiler/emit/emitter.h"

static void jump_unless_true(seq_emitter *e, uint32_t *list, seq_node_id condition,
                             seq_offset place)
{
    uint32_t mark = e->body.top;
    seq_code_jump_unless(e, list, seq_emit_term(e, condition), place);
    e->body.top = mark;
}

void seq_emit_if(seq_emitter *e, const seq_node *node)
{
    uint32_t end = SEQ_NO_INDEX;
    SEQ_EACH_NODE (e->nodes, arm, node->arms) {
        uint32_t otherwise = SEQ_NO_INDEX;
        seq_outline_open(e, arm);
        if (arm->guarded.condition)
            jump_unless_true(e, &otherwise, arm->guarded.condition, arm->at.start);
        seq_emit_block(e, arm->guarded.block);
        if (arm->next)
            seq_code_jump(e, &end, SEQ_INSTRUCTION(JUMP, arm->at.start, .a = 0));
        seq_code_land(e, otherwise);
        seq_outline_close(e);
    }
    seq_code_land(e, end);
}

/* The body, and `again`, which goes back. Gives the list of its `break`s. */
static uint32_t emit_passes(seq_emitter *e, seq_node_id block, const seq_instruction *again)
{
    seq_open_loop loop = {SEQ_NO_INDEX, SEQ_NO_INDEX}, *outer = e->body.loop;
    e->body.loop = &loop;
    seq_emit_block(e, block);
    e->body.loop = outer;
    seq_code_land(e, loop.continues);
    seq_code_add(e, *again);
    return loop.breaks;
}

static seq_operand claim_pass_state(seq_emitter *e)
{
    static const char *const names[] = {"(pass time)", "(pass clock)", "(pass drops)"};
    seq_operand first = seq_code_claim(e, SEQ_COUNT(names));
    for (uint32_t i = 0; i < SEQ_COUNT(names); i++)
        seq_keep_alive(e, names[i], SEQ_TYPE_NONE, seq_operand_after(first, i));
    return first;
}

void seq_emit_loop(seq_emitter *e, const seq_node *node)
{
    uint32_t first = e->program->code.count, done = SEQ_NO_INDEX;
    bool was_background = e->body.is_background, is_endless = seq_fact_of(e, node)->is_background;
    seq_instruction again = SEQ_INSTRUCTION(JUMP, node->at.start, .a = first);
    e->body.is_background |= is_endless;
    if (node->guarded.condition) {
        jump_unless_true(e, &done, node->guarded.condition, node->at.start);
    } else {
        again = SEQ_INSTRUCTION(AGAIN, node->at.start, .a = first + 1, .b = claim_pass_state(e),
                                .mode = is_endless);
        SEQ_CODE(e, LOOP, node->at.start, .b = again.b);
    }
    uint32_t breaks = emit_passes(e, node->guarded.block, &again);
    e->body.is_background = was_background;
    seq_code_land(e, done);
    seq_code_land(e, breaks);
}

/* `step` leaves the loop or starts a pass. */
static void emit_counted(seq_emitter *e, const seq_node *node, seq_node_id block,
                         seq_instruction step)
{
    uint32_t done = SEQ_NO_INDEX, breaks = SEQ_NO_INDEX;
    seq_instruction again = SEQ_INSTRUCTION(JUMP, step.place, .a = e->program->code.count);
    seq_code_jump(e, &done, step);
    if (node->is_parallel) {
        seq_emit_own_frame(e, SEQ_INSTRUCTION(BRANCH, step.place, .a = 0), SEQ_BODY_PASS, node);
        seq_code_add(e, again);
    } else {
        breaks = emit_passes(e, block, &again);
    }
    seq_code_land(e, done);
    seq_code_land(e, breaks);
}

static void keep_number(seq_emitter *e, const char *name, seq_term number, uint32_t slot,
                        seq_offset place)
{
    seq_keep_alive(e, name, SEQ_TYPE_NUMBER, seq_code_temporary(e, number, slot, place).operand);
}

/* Lays out what RANGE counts with, and gives that instruction without its counter. */
SEQ_APART static seq_instruction begin_range(seq_emitter *e, seq_node_id first, seq_node_id limit,
                                             seq_offset place)
{
    uint32_t mark = e->body.top;
    keep_number(e, "(first)", first ? seq_emit_term(e, first) : seq_number_term(0), mark, place);
    seq_term end = seq_emit_term(e, limit);
    if (!first)
        end = seq_code_compute(e, SEQ_INSTRUCTION(FLOOR, place, .a = 0), SEQ_TYPE_NUMBER, mark + 1,
                               &end, 1);
    keep_number(e, "(limit)", end, mark + 1, place);
    keep_number(e, "(passes)", seq_number_term(0), mark + 2, place);
    return SEQ_INSTRUCTION(RANGE, place, .b = seq_frame_slot(mark));
}

void seq_emit_repeat(seq_emitter *e, const seq_node *node)
{
    seq_instruction step = begin_range(e, 0, node->repeat.count, node->at.start);
    step.c = seq_code_claim(e, 1);
    emit_counted(e, node, node->repeat.block, step);
}

SEQ_APART static void emit_member_loop(seq_emitter *e, const seq_node *node)
{
    seq_node_id name = node->each.names, second = e->nodes[name].next;
    seq_frame_mark mark = seq_frame_now(e);
    seq_member_loop loop;
    seq_members_hold(e, &loop, seq_emit_term(e, node->each.source), mark, node->at.start);
    seq_emit_shared_clauses(e, node->each.block);
    seq_bind_local(e, seq_declaration_of(e, name), loop.member);
    if (second)
        seq_bind_local(e, seq_declaration_of(e, second), loop.index);
    emit_counted(e, node, node->each.block, loop.step);
    seq_members_let_go(e, &loop);
}

void seq_emit_for(seq_emitter *e, const seq_node *node)
{
    uint32_t live = e->body.live;
    if (node->is_parallel)
        seq_code_uninterrupted(e, node->at.start);
    if (node->each.limit) {
        seq_instruction step = begin_range(e, node->each.source, node->each.limit, node->at.start);
        seq_emit_shared_clauses(e, node->each.block);
        step.c = seq_claim_local(e, seq_declaration_of(e, node->each.names));
        emit_counted(e, node, node->each.block, step);
    } else {
        emit_member_loop(e, node);
    }
    e->body.live = live;
    if (node->is_parallel)
        SEQ_CODE(e, JOIN, node->at.start, .a = 0);
}

void seq_emit_break(seq_emitter *e, const seq_node *node)
{
    seq_open_loop *loop = e->body.loop;
    seq_code_jump(e, node->kind == SEQ_NODE_BREAK ? &loop->breaks : &loop->continues,
                  SEQ_INSTRUCTION(JUMP, node->at.start, .a = 0));
}
