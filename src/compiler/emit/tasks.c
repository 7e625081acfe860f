/* The code of the statements that start tasks and jobs. */
#include "compiler/emit/emitter.h"

static seq_open_body open_inner_body(seq_emitter *e, seq_instruction start, seq_body_kind kind,
                                     seq_node_id task)
{
    start.a = e->program->bodies.count;
    seq_code_add(e, start);
    return seq_body_open(e, kind, task);
}

void seq_emit_own_frame(seq_emitter *e, seq_instruction start, seq_body_kind kind,
                        const seq_node *node)
{
    seq_node_id block = kind == SEQ_BODY_PASS ? node->each.block : node->task.block;
    seq_node_id time = kind == SEQ_BODY_ASYNC ? node->task.time : 0;
    seq_open_body outer = open_inner_body(e, start, kind, block);
    seq_body_capture(e, time ? node : &e->nodes[block]);
    if (time)
        seq_emit_cue(e, node, time);
    if (kind == SEQ_BODY_JOB)
        seq_emit_timed_block(e, block);
    else
        seq_emit_block(e, block);
    SEQ_CODE(e, END, start.place, .a = 0);
    seq_body_close(e, &outer, e->nodes[block].at);
}

void seq_emit_async(seq_emitter *e, const seq_node *node)
{
    seq_emit_own_frame(e, SEQ_INSTRUCTION(ASYNC, node->at.start, .a = 0), SEQ_BODY_ASYNC, node);
}

/* A `sequence { }` needs no second task to be a branch. */
static void emit_branch(seq_emitter *e, const seq_node *branch, bool is_race)
{
    seq_offset place = branch->at.start;
    seq_open_body outer = open_inner_body(e, SEQ_INSTRUCTION(BRANCH, place, .mode = is_race),
                                          SEQ_BODY_BRANCH, seq_id_of(e, branch));
    if (branch->kind == SEQ_NODE_INNER)
        seq_emit_timed_block(e, branch->task.block);
    else
        seq_emit_bare_statement(e, branch);
    SEQ_CODE(e, END, place, .a = 0);
    seq_body_close(e, &outer, branch->at);
}

void seq_emit_branches(seq_emitter *e, const seq_node *node)
{
    seq_code_uninterrupted(e, node->at.start);
    if (node->kind == SEQ_NODE_INNER) {
        emit_branch(e, node, false);
    } else {
        seq_emit_shared_clauses(e, node->task.block);
        SEQ_EACH_NODE (e->nodes, branch, e->nodes[node->task.block].block.statements) {
            seq_outline_open(e, branch);
            emit_branch(e, branch, node->is_race);
            seq_outline_close(e);
        }
    }
    SEQ_CODE(e, JOIN, node->at.start, .mode = node->is_race);
}

void seq_emit_defer(seq_emitter *e, const seq_node *node)
{
    seq_open_body outer =
        open_inner_body(e, SEQ_INSTRUCTION(DEFER, node->at.start, .a = 0), SEQ_BODY_DEFER, 0);
    seq_emit_block(e, node->task.block);
    SEQ_CODE(e, DONE, node->at.start, .a = 0);
    seq_body_close(e, &outer, node->at);
    e->body.floor = e->body.top;
}

void seq_emit_job(seq_emitter *e, const seq_node *node)
{
    seq_term channel = seq_emit_term(e, node->task.channel);
    seq_instruction start = SEQ_INSTRUCTION(JOB, node->at.start, .b = seq_code_operand(e, &channel),
                                            .mode = node->is_queued);
    seq_emit_own_frame(e, start, SEQ_BODY_JOB, node);
}
