/* `if` and the loops. */
#include "compiler/statements.h"

/* RANGE, LOOP and AGAIN each keep their state in so many slots. */
enum { LOOP_STATE_SLOTS = 3 };

static void jump_unless_true(seq_coder *c, uint32_t *list, seq_node_id condition, seq_offset place)
{
    uint32_t mark = c->site.top;
    seq_code_jump_unless(c, list, seq_compile_as(c, condition, SEQ_A_BOOL), place);
    c->site.top = mark;
}

void seq_compile_if(seq_coder *c, const seq_node *node)
{
    uint32_t end = SEQ_NO_INDEX;
    bool loops_for_ever = c->site.loops_for_ever, goes_on = c->site.goes_on;
    c->site.goes_on = c->has_sequel;
    SEQ_EACH_NODE (c, arm, node->a) {
        uint32_t otherwise = SEQ_NO_INDEX;
        if (arm->a)
            jump_unless_true(c, &otherwise, arm->a, arm->at.start);
        seq_compile_block(c, &c->nodes[arm->b]);
        if (arm->next)
            seq_code_jump(c, &end, SEQ_INSTRUCTION(JUMP, arm->at.start, .a = 0));
        seq_code_land(c, otherwise);
    }
    seq_code_land(c, end);
    c->site.loops_for_ever = loops_for_ever;
    c->site.goes_on = goes_on;
}

/* The body, and `again`, which goes back. Gives the list of its `break`s. */
static uint32_t compile_passes(seq_coder *c, seq_node_id block, seq_instruction again)
{
    seq_open_loop loop = {SEQ_NO_INDEX, SEQ_NO_INDEX};
    seq_code_site outer = c->site;
    c->site.loop = &loop;
    c->site.goes_on = true;
    seq_compile_block(c, &c->nodes[block]);
    c->site.loop = outer.loop;
    c->site.goes_on = outer.goes_on;
    c->site.loops_for_ever = outer.loops_for_ever;
    seq_code_land(c, loop.continues);
    seq_code_add(c, again);
    return loop.breaks;
}

/* Marks this task's instructions from `first` on. */
static void mark_background(seq_coder *c, uint32_t first)
{
    for (uint32_t at = first; at < c->code.count && !c->unit->halted;) {
        seq_instruction *instruction = &c->code.at[at++];
        instruction->background = 1;
        if (seq_first_operand_kind(instruction->op) == SEQ_ARG_BODY)
            at = c->program->bodies.at[instruction->a].end;
    }
}

void seq_compile_loop(seq_coder *c, const seq_node *node)
{
    uint32_t first = c->code.count, waits = c->waits, exits = c->exits, errors = c->unit->errors;
    uint32_t done = SEQ_NO_INDEX;
    seq_instruction again = SEQ_INSTRUCTION(JUMP, node->at.start, .a = first);
    if (node->a) {
        jump_unless_true(c, &done, node->a, node->at.start);
    } else {
        again = SEQ_INSTRUCTION(AGAIN, node->at.start, .a = first + 1,
                                .b = seq_code_claim(c, LOOP_STATE_SLOTS));
        SEQ_CODE(c, LOOP, node->at.start, .b = again.b);
    }
    uint32_t breaks = compile_passes(c, node->b, again);
    if (done == SEQ_NO_INDEX && breaks == SEQ_NO_INDEX && c->exits == exits) {
        c->site.loops_for_ever = true;
        if (!node->a && !c->unit->halted) {
            mark_background(c, first);
            c->code.at[c->code.count - 1].mode = 1;
        }
        if (c->waits == waits && c->unit->errors == errors)
            seq_warn(c->unit, seq_first_word(c, node),
                     "this loop never takes time and has no way out, so it will be stopped; give "
                     "it a 'delay', a 'wait' or an action to wait for");
    }
    seq_code_land(c, done);
    seq_code_land(c, breaks);
}

/* `step` leaves the loop or starts a pass. */
static void compile_counted(seq_coder *c, const seq_node *node, seq_node_id block,
                            seq_instruction step)
{
    uint32_t done = SEQ_NO_INDEX, breaks = SEQ_NO_INDEX;
    seq_instruction again = SEQ_INSTRUCTION(JUMP, step.place, .a = c->code.count);
    seq_code_jump(c, &done, step);
    if (node->is_parallel) {
        seq_compile_own_frame(c, SEQ_INSTRUCTION(BRANCH, step.place, .a = 0), SEQ_BODY_PASS,
                              &c->nodes[block]);
        seq_code_add(c, again);
    } else {
        breaks = compile_passes(c, block, again);
    }
    seq_code_land(c, done);
    seq_code_land(c, breaks);
}

static void push_number(seq_coder *c, seq_term number, uint32_t mark, seq_offset place)
{
    number.type = SEQ_TYPE_NUMBER;
    seq_code_temporary(c, number, mark, place);
}

void seq_compile_repeat(seq_coder *c, const seq_node *node)
{
    seq_offset place = node->at.start;
    uint32_t mark = c->site.top;
    push_number(c, seq_known_number(0), mark, place);
    seq_term count = seq_compile_as(c, node->a, SEQ_A_NUMBER);
    count = seq_code_compute(c, SEQ_INSTRUCTION(FLOOR, place, .a = 0), SEQ_TYPE_NUMBER, mark + 1,
                             &count, 1);
    push_number(c, count, mark + 1, place);
    push_number(c, seq_known_number(0), mark + 2, place);
    compile_counted(c, node, node->b,
                    SEQ_INSTRUCTION(RANGE, place, .b = seq_operand_make(SEQ_SPACE_FRAME, mark),
                                    .c = seq_code_claim(c, 1)));
}

static void compile_range(seq_coder *c, const seq_node *node, const seq_node *name)
{
    seq_offset place = node->at.start;
    uint32_t mark = c->site.top;
    push_number(c, seq_compile_as(c, node->b, SEQ_A_NUMBER), mark, place);
    push_number(c, seq_compile_as(c, node->c, SEQ_A_NUMBER), mark + 1, place);
    push_number(c, seq_known_number(0), mark + 2, place);
    seq_operand counter = seq_scope_claim(c, name, SEQ_LOCAL_COUNTER, SEQ_TYPE_NUMBER);
    if (name->next) {
        seq_complain(c->unit, c->nodes[name->next].at, "a loop over numbers has one variable");
        seq_scope_declare(c, &c->nodes[name->next], SEQ_LOCAL_COUNTER, SEQ_NO_TERM);
    }
    compile_counted(
        c, node, node->d,
        SEQ_INSTRUCTION(RANGE, place, .b = seq_operand_make(SEQ_SPACE_FRAME, mark), .c = counter));
}

static void compile_walk(seq_coder *c, const seq_node *node, const seq_node *name)
{
    seq_offset place = node->at.start;
    uint32_t mark = c->site.top;
    seq_term group = seq_compile_as(c, node->b, SEQ_A_GROUP);
    SEQ_CODE(c, WALK, place, .a = seq_code_operand(c, &group));
    push_number(c, seq_known_number(-1), mark, place);
    seq_operand index = seq_operand_make(SEQ_SPACE_FRAME, mark);
    seq_operand member =
        seq_scope_claim(c, name, SEQ_LOCAL_COUNTER, group.type ? SEQ_TYPE_OBJECT : SEQ_TYPE_NONE);
    if (name->next)
        seq_scope_declare(c, &c->nodes[name->next], SEQ_LOCAL_COUNTER,
                          seq_term_at(SEQ_TYPE_NUMBER, SEQ_FIXED, index));
    compile_counted(c, node, node->d, SEQ_INSTRUCTION(WALK_NEXT, place, .b = index, .c = member));
    SEQ_CODE(c, WALK_END, place, .a = 0);
}

void seq_compile_for(seq_coder *c, const seq_node *node)
{
    if (node->is_parallel)
        seq_forbid_in_defer(c, node, "start tasks");
    seq_outer_scope outer = seq_scope_open(c);
    if (node->c)
        compile_range(c, node, &c->nodes[node->a]);
    else
        compile_walk(c, node, &c->nodes[node->a]);
    if (node->is_parallel)
        SEQ_CODE(c, JOIN, node->at.start, .a = 0);
    seq_scope_close(c, outer);
}

void seq_compile_break(seq_coder *c, const seq_node *node)
{
    seq_open_loop *loop = c->site.loop;
    bool is_break = node->kind == SEQ_NODE_BREAK;
    const char *word = is_break ? "break" : "continue";
    if (loop)
        seq_code_jump(c, is_break ? &loop->breaks : &loop->continues,
                      SEQ_INSTRUCTION(JUMP, node->at.start, .a = 0));
    else if (c->site.kind == SEQ_BODY_PASS)
        seq_complain(c->unit, node->at,
                     "'%s' does not work in 'parallel for', whose passes are tasks", word);
    else if (c->site.is_in_outer_loop)
        seq_complain(c->unit, node->at, "'%s' cannot leave its task to reach the loop around it",
                     word);
    else
        seq_complain(c->unit, node->at, "'%s' must stand inside a loop", word);
}
