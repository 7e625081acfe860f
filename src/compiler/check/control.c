/* `if` and the loops. */
#include "compiler/check/warnings.h"

void seq_check_if(seq_checker *c, const seq_node *node)
{
    seq_check_context outer = c->context;
    c->context.goes_on = c->has_sequel;
    c->context.task_goes_on = c->is_followed;
    c->context.is_conditional = true;
    SEQ_EACH_NODE (c->nodes, arm, node->arms) {
        if (arm->guarded.condition)
            seq_check_as(c, arm->guarded.condition, SEQ_A_BOOL);
        seq_check_block(c, &c->nodes[arm->guarded.block]);
    }
    c->context.loops_for_ever = outer.loops_for_ever;
    c->context.goes_on = outer.goes_on;
    c->context.task_goes_on = outer.task_goes_on;
    c->context.is_conditional = outer.is_conditional;
}

/* Gives whether a `break` leaves the loop. */
static bool check_passes(seq_checker *c, seq_node_id block)
{
    seq_check_context outer = c->context;
    c->context.is_in_loop = c->context.goes_on = c->context.is_conditional = true;
    c->context.task_goes_on = true;
    c->context.breaks = 0;
    seq_check_block(c, &c->nodes[block]);
    outer.endless_async = c->context.endless_async;
    return seq_context_leave(c, &outer).breaks > 0;
}

void seq_check_loop(seq_checker *c, const seq_node *node)
{
    uint32_t waits = c->waits, exits = c->exits, errors = c->unit->errors;
    seq_typed condition = node->guarded.condition
                              ? seq_check_as(c, node->guarded.condition, SEQ_A_BOOL)
                              : seq_known_bits(SEQ_TYPE_BOOL, true);
    bool breaks = check_passes(c, node->guarded.block);
    if (!condition.is_known || !condition.value.slots[0].bits || breaks || c->exits != exits)
        return;
    c->context.loops_for_ever = true;
    seq_fact_for(c, node)->is_background = !node->guarded.condition;
    if (c->unit->errors != errors)
        return;
    if (c->waits == waits)
        seq_warn(c->unit, seq_first_word(c, node),
                 "this loop never takes time and has no way out, so it will be stopped; give it a "
                 "'delay', a 'wait' or an action to wait for");
    else
        seq_warn_of_still_loop(c, &c->nodes[node->guarded.block]);
}

void seq_check_repeat(seq_checker *c, const seq_node *node)
{
    seq_typed count = seq_check_as(c, node->repeat.count, SEQ_A_NUMBER);
    check_passes(c, node->repeat.block);
    if (!count.is_known || count.value.slots[0].number >= 2)
        seq_warn_of_still_loop(c, &c->nodes[node->repeat.block]);
}

static void declare_loop_names(seq_checker *c, const seq_node *node)
{
    const seq_node *name = &c->nodes[node->each.names], *second = &c->nodes[name->next];
    seq_type first_type = SEQ_TYPE_NUMBER, second_type = SEQ_TYPE_NUMBER;
    if (node->each.limit) {
        seq_check_as(c, node->each.source, SEQ_A_NUMBER);
        seq_check_as(c, node->each.limit, SEQ_A_NUMBER);
        second_type = SEQ_TYPE_NONE;
        if (second->kind)
            seq_complain(c->unit, second->at, "a loop over numbers has one variable");
    } else {
        const seq_node *source = &c->nodes[node->each.source];
        first_type = seq_require_members(c, source, seq_check_expression(c, source));
    }
    const seq_node *block = &c->nodes[node->each.block];
    if (block->block.clauses && !node->is_parallel)
        seq_complain(c->unit, c->nodes[block->block.clauses].at,
                     "a plain 'for' takes no clauses; put it inside 'sequence over 1s { ... }'");
    seq_check_shared_clauses(c, block);
    seq_scope_declare(c, name, SEQ_LOCAL_COUNTER, seq_typed_as(first_type));
    if (second->kind)
        seq_scope_declare(c, second, SEQ_LOCAL_COUNTER, seq_typed_as(second_type));
}

void seq_check_for(seq_checker *c, const seq_node *node)
{
    if (node->is_parallel)
        seq_forbid_in_defer(c, node, "start tasks");
    uint32_t outer = seq_scope_open(c);
    declare_loop_names(c, node);
    if (node->is_parallel)
        seq_check_body(c, SEQ_BODY_PASS, &c->nodes[node->each.block]);
    else
        check_passes(c, node->each.block);
    seq_scope_close(c, outer, node->at.end);
}

void seq_check_break(seq_checker *c, const seq_node *node)
{
    bool is_break = node->kind == SEQ_NODE_BREAK;
    const char *word = is_break ? "break" : "continue";
    if (c->context.is_in_loop)
        c->context.breaks += is_break;
    else if (c->context.kind == SEQ_BODY_PASS)
        seq_complain(c->unit, node->at,
                     "'%s' does not work in 'parallel for', whose passes are tasks", word);
    else if (c->context.is_in_outer_loop)
        seq_complain(c->unit, node->at, "'%s' cannot leave its task to reach the loop around it",
                     word);
    else
        seq_complain(c->unit, node->at, "'%s' must stand inside a loop", word);
}
