/* Brains and pools. */
#include "compiler/check/warnings.h"

static void check_handlers(seq_checker *c, seq_node_id block)
{
    SEQ_EACH_NODE (c->nodes, item, c->nodes[block].block.statements)
        if (item->kind == SEQ_NODE_HANDLER && !c->unit->halted)
            seq_check_handler(c, item);
}

static void check_machine_variables(seq_checker *c, const seq_node *machine)
{
    bool is_brain = machine->form == SEQ_KIND_BRAIN, follows_outsider = false;
    SEQ_EACH_NODE (c->nodes, item, c->nodes[machine->routine.body].block.statements) {
        bool declares = item->kind == SEQ_NODE_LET || item->kind == SEQ_NODE_VAR;
        bool belongs = declares || item->kind == SEQ_NODE_STATE || item->kind == SEQ_NODE_BROKEN ||
                       (is_brain && item->kind == SEQ_NODE_HANDLER);
        if (declares)
            seq_check_statement(c, item);
        if (!belongs && !follows_outsider)
            seq_complain(c->unit, seq_first_word(c, item),
                         "the top of a %s 'let', 'var' and 'state'",
                         is_brain ? "brain holds only 'on'," : "pool holds only");
        follows_outsider = !belongs;
    }
}

static void check_pool_top(seq_checker *c, uint32_t pool, const seq_node *node)
{
    const seq_symbol *symbol = &c->program->symbols.at[pool];
    uint32_t first = seq_program_first_state(c->program, pool), count = symbol->state_count;
    seq_clause_set clauses;
    if (!symbol->count || (symbol[1].type && symbol[1].type != SEQ_TYPE_OBJECT))
        seq_complain(c->unit, c->nodes[node->routine.signature].at,
                     "a pool's first parameter is its object, as in 'pool %s(self: object)'",
                     c->facts->entities.at[pool].word->text);
    seq_check_clauses(c, &clauses, node->routine.clauses, SEQ_OF_POOL);
    check_machine_variables(c, node);
    for (uint32_t i = first; i < first + count; i++)
        seq_check_clauses(c, &clauses, c->facts->entities.at[i].node->state.clauses, SEQ_OF_STATE);
}

static void check_state(seq_checker *c, uint32_t state)
{
    const seq_node *node = c->facts->entities.at[state].node;
    bool is_in_brain = c->context.brain != SEQ_NO_INDEX;
    uint32_t first_goto = c->gotos.count;
    if (is_in_brain && node->state.clauses)
        seq_complain(c->unit, c->nodes[node->state.clauses].at,
                     "only the states of a pool have clauses");
    else if (is_in_brain && !node->state.block)
        seq_complain(c->unit, node->at, "a brain's state needs a block, even if it is empty");
    seq_check_context outer = seq_context_enter(c, SEQ_BODY_STATE, &c->nodes[node->state.block]);
    if (is_in_brain)
        check_handlers(c, node->state.block);
    seq_check_timed_block(c, &c->nodes[node->state.block]);
    seq_context_leave(c, &outer);
    c->facts->entities.at[state].first_goto = first_goto;
    c->facts->entities.at[state].goto_count = c->gotos.count - first_goto;
}

void seq_check_machine(seq_checker *c, uint32_t symbol)
{
    const seq_node *node = c->facts->entities.at[symbol].node;
    uint32_t errors = c->unit->errors, first_goto = c->gotos.count, scope = seq_scope_open(c);
    uint32_t first = seq_program_first_state(c->program, symbol);
    uint32_t count = c->program->symbols.at[symbol].state_count;
    bool is_brain = node->form == SEQ_KIND_BRAIN;
    if (!count && !c->unit->quiet)
        seq_complain(c->unit, c->nodes[node->routine.signature].at, "%s needs at least one 'state'",
                     seq_kind_phrase(node->form));
    if (is_brain) {
        c->context.brain = symbol;
        check_machine_variables(c, node);
        check_handlers(c, node->routine.body);
    } else {
        check_pool_top(c, symbol, node);
    }
    for (uint32_t i = first; i < first + count && !c->unit->halted; i++)
        check_state(c, i);
    seq_fact_for(c, node)->is_background = !is_brain || !c->has_returned;
    if (is_brain && c->unit->errors == errors && !c->unit->quiet && !c->unit->halted)
        seq_warn_of_unreached_states(c, symbol, first_goto);
    seq_scope_close(c, scope, node->at.end);
}

void seq_check_goto(seq_checker *c, const seq_node *node)
{
    c->exits++;
    if (c->context.brain == SEQ_NO_INDEX) {
        seq_complain(c->unit, seq_first_word(c, node),
                     "'goto' must stand in a brain, and outside any 'queue', 'spawn' or 'defer'");
        return;
    }
    uint32_t state = seq_scope_find_state(c, c->context.brain, &c->nodes[node->next_state]);
    if (state != SEQ_NO_INDEX)
        seq_unit_push(c->unit, c->gotos, state);
}
