/* The statements that start tasks and jobs: branches, `async`, `defer`, `queue`, `spawn`, `call`.
 */
#include "compiler/check/warnings.h"

seq_check_context seq_context_enter(seq_checker *c, seq_body_kind kind, const seq_node *task)
{
    seq_check_context outer = c->context;
    bool leaves_brain = kind == SEQ_BODY_JOB || kind == SEQ_BODY_DEFER;
    c->context = (seq_check_context){
        .kind = kind,
        .task = kind == SEQ_BODY_DEFER ? outer.task : task,
        .timed = outer.timed,
        .symbol = outer.symbol,
        .frame = seq_body_shares_frame(kind) ? outer.frame : ++c->frames,
        .brain = leaves_brain ? SEQ_NO_INDEX : outer.brain,
        .is_in_outer_loop = outer.is_in_outer_loop || outer.is_in_loop,
        .is_in_job = outer.is_in_job || kind == SEQ_BODY_JOB,
        .is_in_handler = outer.is_in_handler || kind == SEQ_BODY_HANDLER,
        .is_conditional = outer.is_conditional || leaves_brain || kind == SEQ_BODY_PASS,
        .endless_async = SEQ_NO_INDEX};
    return outer;
}

seq_check_context seq_context_leave(seq_checker *c, const seq_check_context *outer)
{
    seq_check_context inner = c->context;
    c->context = *outer;
    return inner;
}

seq_check_context seq_check_body(seq_checker *c, seq_body_kind kind, const seq_node *block)
{
    seq_check_context outer = seq_context_enter(c, kind, block);
    if (kind == SEQ_BODY_JOB)
        seq_check_timed_block(c, block);
    else
        seq_check_block(c, block);
    return seq_context_leave(c, &outer);
}

/* The statement that stands for a task's block, if it has no braces. */
static const seq_node *lone_statement(const seq_checker *c, const seq_node *block)
{
    return &c->nodes[block->block.first_node ? 0 : block->block.statements];
}

static bool needs_company(const seq_node *node)
{
    return node->kind == SEQ_NODE_LET || node->kind == SEQ_NODE_VAR || seq_leaves_cleanup(node);
}

static void check_lone_statement(seq_checker *c, const seq_node *block)
{
    const seq_node *lone = lone_statement(c, block);
    if (needs_company(lone))
        seq_complain(c->unit, seq_first_word(c, lone), "a '%.*s' cannot be a task by itself",
                     SEQ_QUOTE(c->unit, seq_first_word(c, lone)));
}

void seq_check_async(seq_checker *c, const seq_node *node)
{
    const seq_node *block = &c->nodes[node->task.block];
    uint32_t waits = c->waits;
    seq_forbid_in_defer(c, node, "start tasks");
    check_lone_statement(c, block);
    if (node->task.time)
        seq_check_cue(c, node, node->task.time);
    if (seq_check_body(c, SEQ_BODY_ASYNC, block).loops_for_ever)
        c->context.endless_async = node->at.start;
    /* A branch is over only when what it started is. */
    if (c->context.is_in_loop)
        c->waits = waits;
}

void seq_await_async(seq_checker *c, const seq_node *node, seq_offset async, bool has_sequel)
{
    if (async == SEQ_NO_INDEX)
        return;
    if (has_sequel)
        seq_warn_of_endless_async(c, async, node->at.start);
    c->context.endless_async = has_sequel ? SEQ_NO_INDEX : async;
}

static void require_branch(seq_checker *c, const seq_node *branch)
{
    bool is_bare_block = branch->kind == SEQ_NODE_COMMAND && !branch->command.subject;
    if (!needs_company(branch) && branch->kind != SEQ_NODE_ASYNC && !is_bare_block)
        return;
    seq_extent word = seq_first_word(c, branch);
    bool is_cue = branch->kind == SEQ_NODE_ASYNC && branch->task.time;
    seq_complain(c->unit, word, "'%.*s'%s cannot be a branch", SEQ_QUOTE(c->unit, word),
                 is_cue ? " with a block" : "");
    seq_explain(
        c->unit, SEQ_NO_INDEX, "%s",
        branch->kind == SEQ_NODE_ASYNC
            ? "branches run side by side already"
            : "move it out, or group it with the statements that need it in 'sequence { }'");
    if (branch->kind == SEQ_NODE_LET || branch->kind == SEQ_NODE_VAR)
        c->nodes[branch->binding.name].word->excused = true;
}

/* A `sequence { }` needs no second task to be a branch. */
static seq_check_context check_branch(seq_checker *c, const seq_node *branch, bool is_race,
                                      bool has_sequel)
{
    seq_check_context outer = seq_context_enter(c, SEQ_BODY_BRANCH, branch);
    uint32_t scope = seq_scope_open(c);
    c->has_sequel = c->context.goes_on = has_sequel && !is_race;
    c->context.is_conditional |= is_race;
    c->is_followed = false;
    if (branch->kind == SEQ_NODE_INNER)
        seq_check_timed_block(c, &c->nodes[branch->task.block]);
    else
        seq_check_statement(c, branch);
    seq_scope_close(c, scope, branch->at.end);
    return seq_context_leave(c, &outer);
}

void seq_check_branches(seq_checker *c, const seq_node *node)
{
    bool has_sequel = c->has_sequel, is_race = node->is_race;
    uint32_t exits = c->exits;
    seq_offset endless_async = SEQ_NO_INDEX;
    seq_forbid_in_defer(c, node, "start tasks");
    if (node->kind == SEQ_NODE_INNER) {
        endless_async = check_branch(c, node, false, has_sequel).endless_async;
    } else {
        uint32_t scope = seq_scope_open(c);
        seq_check_shared_clauses(c, &c->nodes[node->task.block]);
        SEQ_EACH_NODE (c->nodes, branch, c->nodes[node->task.block].block.statements) {
            require_branch(c, branch);
            seq_check_context inner = check_branch(c, branch, is_race, has_sequel);
            seq_warn_of_indented_delay(c, branch);
            c->context.loops_for_ever |= inner.loops_for_ever && !is_race && c->exits == exits;
            if (inner.endless_async != SEQ_NO_INDEX && !is_race && branch->kind != SEQ_NODE_ASYNC)
                endless_async = inner.endless_async;
        }
        seq_warn_of_branches(c, node);
        seq_scope_close(c, scope, node->at.end);
    }
    if (c->exits == exits)
        seq_await_async(c, node, endless_async, has_sequel);
}

void seq_check_cleanup(seq_checker *c, const seq_node *node)
{
    bool is_defer = node->kind == SEQ_NODE_DEFER;
    seq_forbid_in_defer(c, node, is_defer ? "hold a 'defer'" : "'hold' anything");
    if (!c->context.is_in_loop)
        return;
    seq_complain(c->unit, seq_first_word(c, node),
                 "a '%s' cannot stand inside a loop of the same task", is_defer ? "defer" : "hold");
    seq_explain(c->unit, SEQ_NO_INDEX, "to %s each pass, put both in 'sequence { }'",
                is_defer ? "run it after" : "end it with");
}

void seq_check_defer(seq_checker *c, const seq_node *node)
{
    seq_check_cleanup(c, node);
    seq_check_body(c, SEQ_BODY_DEFER, &c->nodes[node->task.block]);
}

void seq_check_job(seq_checker *c, const seq_node *node)
{
    const seq_node *block = &c->nodes[node->task.block], *lone = lone_statement(c, block);
    uint32_t waits = c->waits, exits = c->exits;
    if (node->task.channel)
        seq_check_as(c, node->task.channel, SEQ_A_CHANNEL);
    check_lone_statement(c, block);
    if (node->is_queued && lone->kind == SEQ_NODE_ASYNC)
        seq_complain(c->unit, seq_first_word(c, lone),
                     "an %s cannot be queued; for a job that holds up no other, use 'spawn'",
                     lone->task.time ? "'at' with a block" : "'async'");
    seq_check_body(c, SEQ_BODY_JOB, block);
    c->waits = waits;
    c->exits = exits;
}

static uint32_t find_callee(seq_checker *c, const seq_node *node, bool needs_result)
{
    const seq_node *name = &c->nodes[node->call.callee];
    uint32_t kinds = 1U << SEQ_KIND_FUNCTION | 1U << SEQ_KIND_ACTION | 1U << SEQ_KIND_SEQUENCE |
                     1U << SEQ_KIND_BRAIN | 1U << SEQ_KIND_POOL;
    uint32_t symbol =
        seq_scope_find(c, name, SEQ_CALLABLES, kinds, &c->nodes[node->call.arguments]);
    if (symbol == SEQ_NO_INDEX)
        return symbol;
    seq_entity *callee = &c->facts->entities.at[symbol];
    if (needs_result && !c->nodes[callee->node->routine.signature].signature.result) {
        seq_complain(c->unit, name->at, "'%s' has no result; only an extern can have one",
                     name->word->text);
        seq_explain(c->unit, c->program->symbols.at[symbol].place, "it is declared here");
    }
    if (c->has_sequel && callee->awaited_at == SEQ_NO_INDEX)
        callee->awaited_at = node->at.start;
    if (symbol == c->context.symbol && callee->node->form == SEQ_KIND_SEQUENCE &&
        !c->context.is_conditional && !c->has_returned)
        seq_warn(c->unit, name->at,
                 "'%s' always calls itself, so it will pass the limit on depth; to repeat it, use "
                 "'loop { ... }' or 'spawn call %s'",
                 name->word->text, name->word->text);
    return symbol;
}

seq_typed seq_check_call(seq_checker *c, const seq_node *node, bool needs_result)
{
    uint32_t symbol = find_callee(c, node, needs_result);
    seq_symbol callee = {.kind = SEQ_KIND_FUNCTION};
    seq_clause_set clauses;
    if (symbol != SEQ_NO_INDEX)
        callee = c->program->symbols.at[symbol];
    seq_check_arguments(c, symbol, &c->nodes[node->call.callee], node->call.arguments);
    seq_check_clauses(c, &clauses, node->call.clauses, SEQ_OF_CALL);
    if (clauses.given & SEQ_WITH(DELAY) || callee.kind != SEQ_KIND_FUNCTION) {
        seq_forbid_in_defer(c, node, "wait for a call");
        c->waits++;
    }
    return seq_note_typed(c, node, seq_typed_as(callee.type));
}
