/* Warnings about statements that cannot do what was meant. */
#include "compiler/check/warnings.h"

/* A branch is compared with only so many before it, which keeps the cost linear. */
enum { COMPARED_BRANCHES = 16 };

/* An action that takes a property over at once. */
typedef struct plain_move {
    const seq_node *action, *object, *goal;
    uint32_t property, parts; /* seq_parts */
} plain_move;

/* The value of the action's `to`, if it has none of the `excluded` clauses; otherwise NULL. */
static const seq_node *plain_goal(const seq_checker *c, const seq_node *action, uint32_t excluded)
{
    const seq_node *goal = NULL;
    if (action->kind != SEQ_NODE_ACTION || seq_fact_for(c, action)->meaning != SEQ_MEANS_TARGET)
        return NULL;
    SEQ_EACH_NODE (c->nodes, clause, action->action.clauses) {
        uint32_t which = clause->word->clause - 1U;
        if (which >= SEQ_CLAUSE_COUNT || excluded >> which & 1)
            return NULL;
        if (which == SEQ_CLAUSE_TO)
            goal = &c->nodes[clause->value];
    }
    return goal;
}

static const seq_target *action_target(const seq_checker *c, const seq_node *action)
{
    return &c->facts->targets.at[seq_fact_for(c, action)->declaration];
}

static bool read_plain_move(const seq_checker *c, const seq_node *node, plain_move *move)
{
    if (node->kind == SEQ_NODE_INNER)
        node = &c->nodes[c->nodes[node->task.block].block.statements];
    const seq_node *goal =
        plain_goal(c, node, SEQ_WITH(DELAY) | SEQ_WITH(STAGGER) | SEQ_WITH(YOYO));
    if (!goal)
        return false;
    const seq_target *target = action_target(c, node);
    *move = (plain_move){node, &c->nodes[target->holder], goal, target->property, SEQ_XY | SEQ_Z};
    if (target->part)
        move->parts = 1U << target->part >> 1;
    else if (seq_fact_for(c, goal)->type == SEQ_TYPE_VEC2)
        move->parts = SEQ_XY;
    return true;
}

static bool are_written_alike(const seq_checker *c, const seq_node *first, const seq_node *second)
{
    uint32_t size = first->at.end - first->at.start;
    return size == second->at.end - second->at.start &&
           !memcmp(seq_unit_text(c->unit, first->at.start),
                   seq_unit_text(c->unit, second->at.start), size);
}

static bool moves_clash(const seq_checker *c, const plain_move *first, const plain_move *second)
{
    seq_extent at = first->object->at;
    /* An object that a function picks may be another each time. */
    return first->property == second->property && first->parts & second->parts &&
           are_written_alike(c, first->object, second->object) &&
           !memchr(seq_unit_text(c->unit, at.start), '(', at.end - at.start) &&
           !are_written_alike(c, first->goal, second->goal);
}

void seq_warn_of_branches(seq_checker *c, const seq_node *node)
{
    seq_node_id first = c->nodes[node->task.block].block.statements;
    if (first && !c->nodes[first].next) {
        const char *word = node->is_race ? "race" : "parallel";
        seq_warn(c->unit, (seq_extent){node->at.start, node->at.start + (uint32_t)strlen(word)},
                 "this '%s' has only one branch, so nothing runs side by side", word);
        if (c->nodes[first].kind == SEQ_NODE_FOR && !c->nodes[first].is_parallel && !node->is_race)
            seq_explain(c->unit, SEQ_NO_INDEX, "to run all passes at once, write 'parallel for'");
    }
    plain_move recent[COMPARED_BRANCHES], move;
    uint32_t count = 0;
    SEQ_EACH_NODE (c->nodes, branch, first) {
        if (!read_plain_move(c, branch, &move))
            continue;
        for (uint32_t i = 0; i < count && i < COMPARED_BRANCHES; i++) {
            if (!moves_clash(c, &recent[i], &move))
                continue;
            seq_warn(c->unit, move.action->at,
                     "two branches move the same part of '%.*s' to different places; this one "
                     "replaces the other at once",
                     SEQ_QUOTE(c->unit, move.object->at));
            seq_explain(c->unit, recent[i].action->at.start,
                        "to add the two up, use 'by' in one; to take turns, use 'sequence'");
            break;
        }
        recent[count++ % COMPARED_BRANCHES] = move;
    }
}

void seq_warn_of_endless_async(seq_checker *c, seq_offset async, seq_offset waiter)
{
    seq_warn(c->unit, (seq_extent){async, async + (uint32_t)strlen("async")},
             "this 'async' loop never ends, so neither does the task that starts it; to leave it "
             "running, use 'spawn'");
    seq_explain(c->unit, waiter, "this waits for that task, and what follows never runs");
}

void seq_warn_of_unreached_states(seq_checker *c, uint32_t brain, uint32_t first_goto)
{
    const seq_symbol *symbol = &c->program->symbols.at[brain];
    uint32_t first = seq_program_first_state(c->program, brain), next = c->gotos.count;
    seq_entity *entities = c->facts->entities.at;
    /* The end of the list of gotos serves as the queue of states to visit. */
    seq_unit_push(c->unit, c->gotos, first);
    for (uint32_t i = first_goto; i < entities[first].first_goto; i++)
        seq_unit_push(c->unit, c->gotos, c->gotos.at[i]);
    for (; next < c->gotos.count; next++) {
        seq_entity *state = &entities[c->gotos.at[next]];
        for (uint32_t i = 0; i < state->goto_count && !state->is_reached; i++)
            seq_unit_push(c->unit, c->gotos, c->gotos.at[state->first_goto + i]);
        state->is_reached = true;
    }
    for (uint32_t i = first; i < first + symbol->state_count; i++)
        if (!entities[i].is_reached)
            seq_warn(c->unit, c->nodes[entities[i].node->state.name].at,
                     "no 'goto' reaches the state '%s', so it never runs", entities[i].word->text);
    c->gotos.count = first_goto;
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t';
}

/* How far the node is indented, or SEQ_NO_INDEX if something else stands before it on its line. */
static uint32_t indent_of_node(const seq_checker *c, const seq_node *node)
{
    const char *text = seq_unit_text(c->unit, 0);
    seq_offset at = node->at.start;
    while (at && is_space(text[at - 1]))
        at--;
    return at && text[at - 1] != '\n' && text[at - 1] != '\r' ? SEQ_NO_INDEX : node->at.start - at;
}

void seq_warn_of_indented_delay(seq_checker *c, const seq_node *statement)
{
    const seq_node *next = &c->nodes[statement->next], *last = statement;
    if (next->kind != SEQ_NODE_COMMAND || next->form != SEQ_COMMAND_DELAY)
        return;
    while ((last->kind == SEQ_NODE_ASYNC || last->kind == SEQ_NODE_JOB) &&
           !c->nodes[last->task.block].block.first_node)
        last = &c->nodes[c->nodes[last->task.block].block.statements];
    if (last->kind != SEQ_NODE_ACTION && last->kind != SEQ_NODE_CALL)
        return;
    uint32_t indent = indent_of_node(c, next);
    if (indent == SEQ_NO_INDEX || indent <= indent_of_node(c, statement))
        return;
    seq_warn(c->unit, seq_first_word(c, next),
             "this 'delay' is a statement of its own, not a clause of the line above");
    seq_explain(c->unit, SEQ_NO_INDEX,
                "to make it a clause, end that line with '\\'; otherwise indent the two alike");
}

void seq_warn_of_still_loop(seq_checker *c, const seq_node *block)
{
    const seq_node *action = NULL;
    SEQ_EACH_NODE (c->nodes, each, block->block.statements) {
        if (each->kind == SEQ_NODE_COMMAND && each->form == SEQ_COMMAND_DELAY)
            continue;
        if (action)
            return;
        action = each;
    }
    uint32_t moves_anyway = SEQ_WITH(FROM) | SEQ_WITH(YOYO) | SEQ_WITH(VIA) | SEQ_WITH(ARC);
    const seq_node *goal = action ? plain_goal(c, action, moves_anyway) : NULL;
    if (!goal || !seq_fact_for(c, goal)->is_known ||
        seq_fact_for(c, goal)->type == SEQ_TYPE_OBJECT ||
        c->nodes[action_target(c, action)->holder].kind != SEQ_NODE_NAME)
        return;
    seq_warn(c->unit, seq_first_word(c, action),
             "this action is at its goal after the first pass, so the others move nothing");
    seq_explain(c->unit, SEQ_NO_INDEX,
                "to repeat the motion, give it 'from' or 'yoyo', or use 'by'");
}
