/* The code of blocks, the choice among statements, and those that are one instruction. */
#include "compiler/emit/emitter.h"
#include "compiler/emit/expects.h"

/* The instruction for a command whose subject has this type. */
static seq_instruction command_instruction(seq_command_word word, seq_type subject)
{
    static const seq_instruction instructions[] = {
        [SEQ_COMMAND_DELAY] = {.op = SEQ_OP_DELAY, .b = SEQ_NO_OPERAND, .mode = SEQ_DELAY_PLAIN},
        [SEQ_COMMAND_BLOCK] = {.op = SEQ_OP_DELAY, .b = SEQ_NO_OPERAND, .mode = SEQ_DELAY_BLOCK},
        [SEQ_COMMAND_STOP] = {.op = SEQ_OP_STOP_OBJECT},
        [SEQ_COMMAND_DESTROY] = {.op = SEQ_OP_DESTROY},
        [SEQ_COMMAND_PAUSE] = {.op = SEQ_OP_PAUSE, .mode = 1},
        [SEQ_COMMAND_RESUME] = {.op = SEQ_OP_PAUSE},
        [SEQ_COMMAND_FINISH] = {.op = SEQ_OP_FINISH},
        [SEQ_COMMAND_TIMESCALE] = {.op = SEQ_OP_TIMESCALE},
        [SEQ_COMMAND_HOLD] = {.op = SEQ_OP_HOLD, .b = SEQ_NO_OPERAND}};
    if (word == SEQ_COMMAND_BLOCK && subject != SEQ_TYPE_NUMBER)
        return (seq_instruction){.op = subject ? SEQ_OP_BLOCK_CHANNEL : SEQ_OP_BLOCK};
    if (word == SEQ_COMMAND_STOP && subject == SEQ_TYPE_CHANNEL)
        return (seq_instruction){.op = SEQ_OP_STOP_CHANNEL};
    return instructions[word];
}

void seq_emit_cue(seq_emitter *e, const seq_node *node, seq_node_id time)
{
    uint32_t mark = e->body.top;
    seq_term term = seq_emit_term(e, time);
    SEQ_CODE(e, AT, node->at.start, .a = seq_code_operand(e, &term),
             .b = seq_local_term(e, seq_fact_of(e, node)->declaration).operand);
    e->body.top = mark;
}

SEQ_APART static void stop_members(seq_emitter *e, const seq_node *node)
{
    seq_member_loop loop;
    seq_frame_mark mark = seq_frame_now(e);
    seq_members_hold(e, &loop, seq_emit_term(e, node->command.subject), mark, node->at.start);
    loop.step.mode = 1;
    seq_members_begin(e, &loop, 0);
    SEQ_CODE(e, STOP_OBJECT, node->at.start, .a = loop.member.operand);
    seq_members_end(e, &loop);
}

SEQ_APART static void emit_command(seq_emitter *e, const seq_node *node)
{
    bool is_many = seq_type_in(e->facts->of_nodes.at[node->command.subject].type, SEQ_MANY_OBJECTS);
    if (node->form == SEQ_COMMAND_AT) {
        seq_emit_cue(e, node, node->command.subject);
        return;
    }
    if (node->form == SEQ_COMMAND_EXPECT) {
        seq_emit_expect(e, node);
        return;
    }
    if (node->form == SEQ_COMMAND_STOP && is_many) {
        stop_members(e, node);
        return;
    }
    if (node->form == SEQ_COMMAND_BLOCK)
        seq_code_uninterrupted(e, node->at.start);
    seq_term term = seq_emit_term(e, node->command.subject);
    seq_instruction instruction = command_instruction(node->form, term.type);
    instruction.place = node->at.start;
    instruction.type = is_many || node->form == SEQ_COMMAND_HOLD ? term.type : SEQ_TYPE_NONE;
    if (term.type)
        instruction.a = seq_code_operand(e, &term);
    if (node->command.amount) {
        term = seq_emit_term(e, node->command.amount);
        instruction.b = seq_code_operand(e, &term);
    }
    seq_code_add(e, instruction);
}

SEQ_APART static void emit_print(seq_emitter *e, const seq_node *node)
{
    uint32_t first = e->program->items.count;
    for (seq_node_id id = node->items; id; id = e->nodes[id].next) {
        seq_term term = seq_emit_term(e, id);
        seq_unit_record(e->unit, items, (seq_item){term.type, seq_code_operand(e, &term)});
    }
    SEQ_CODE(e, PRINT, node->at.start, .a = first, .b = e->program->items.count - first);
}

SEQ_APART static void emit_group_method(seq_emitter *e, const seq_node *call)
{
    seq_instruction instruction = {.op = (uint8_t)seq_declaration_of(e, call->call.callee),
                                   .place = call->at.start};
    seq_term term = seq_emit_term(e, e->nodes[call->call.callee].owner);
    instruction.a = seq_code_operand(e, &term);
    for (seq_node_id id = call->call.arguments; id; id = e->nodes[id].next) {
        term = seq_emit_term(e, id);
        *(id == call->call.arguments ? &instruction.b : &instruction.c) =
            seq_code_operand(e, &term);
    }
    seq_code_add(e, instruction);
}

SEQ_APART static void emit_exit(seq_emitter *e, const seq_node *node)
{
    if (node->kind == SEQ_NODE_RETURN)
        SEQ_CODE(e, RETURN, node->at.start, .a = 0);
    else
        SEQ_CODE(e, GOTO, node->at.start, .a = seq_declaration_of(e, node->next_state));
}

static void emit_by_kind(seq_emitter *e, const seq_node *node)
{
    /* clang-format off */
    switch (node->kind) {
    case SEQ_NODE_BARE:     emit_group_method(e, &e->nodes[node->operand]); break;
    case SEQ_NODE_LET:
    case SEQ_NODE_VAR:      seq_emit_local(e, seq_declaration_of(e, node->binding.name), node->binding.value,
                                           node->at.start); break;
    case SEQ_NODE_ASSIGN:   seq_emit_assignment(e, node); break;
    case SEQ_NODE_ACTION:   seq_emit_action(e, node); break;
    case SEQ_NODE_CALL:     seq_emit_call(e, node); break;
    case SEQ_NODE_COMMAND:  emit_command(e, node); break;
    case SEQ_NODE_PRINT:    emit_print(e, node); break;
    case SEQ_NODE_IF:       seq_emit_if(e, node); break;
    case SEQ_NODE_LOOP:     seq_emit_loop(e, node); break;
    case SEQ_NODE_REPEAT:   seq_emit_repeat(e, node); break;
    case SEQ_NODE_FOR:      seq_emit_for(e, node); break;
    case SEQ_NODE_BREAK:
    case SEQ_NODE_CONTINUE: seq_emit_break(e, node); break;
    case SEQ_NODE_RETURN:
    case SEQ_NODE_GOTO:     emit_exit(e, node); break;
    case SEQ_NODE_ASYNC:    seq_emit_async(e, node); break;
    case SEQ_NODE_PARALLEL:
    case SEQ_NODE_INNER:    seq_emit_branches(e, node); break;
    case SEQ_NODE_DEFER:    seq_emit_defer(e, node); break;
    case SEQ_NODE_JOB:      seq_emit_job(e, node); break;
    case SEQ_NODE_EMIT:     seq_emit_sending(e, node); break;
    case SEQ_NODE_WAIT:     seq_emit_wait(e, node); break;
    case SEQ_NODE_REQUEST:  seq_emit_request(e, node); break;
    case SEQ_NODE_RELEASE:  seq_emit_release(e, node); break;
    default:                break;
    }
    /* clang-format on */
}

void seq_emit_bare_statement(seq_emitter *e, const seq_node *node)
{
    seq_frame_mark mark = seq_frame_now(e);
    emit_by_kind(e, node);
    if (node->kind != SEQ_NODE_LET && node->kind != SEQ_NODE_VAR && node->kind != SEQ_NODE_WAIT)
        seq_frame_release(e, mark);
}

void seq_emit_statement(seq_emitter *e, const seq_node *node)
{
    seq_outline_open(e, node);
    seq_emit_bare_statement(e, node);
    seq_outline_close(e);
}

void seq_emit_block(seq_emitter *e, seq_node_id block)
{
    seq_frame_mark mark = seq_frame_now(e);
    SEQ_EACH_NODE (e->nodes, each, e->nodes[block].block.statements)
        if (each->kind != SEQ_NODE_HANDLER)
            seq_emit_statement(e, each);
    seq_frame_release(e, mark);
}

void seq_emit_timed_block(seq_emitter *e, seq_node_id block)
{
    seq_frame_mark mark = seq_frame_now(e);
    seq_emit_shared_clauses(e, block);
    if (e->facts->of_nodes.at[block].meaning == SEQ_MEANS_LOCAL)
        SEQ_CODE(e, READING, e->nodes[block].at.start,
                 .a = seq_claim_local(e, seq_declaration_of(e, block)));
    seq_emit_block(e, block);
    seq_frame_release(e, mark);
}
