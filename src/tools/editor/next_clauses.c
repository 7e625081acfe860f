/* Which clauses a statement can still take, by the rules that the compiler holds it to. */
#include "tools/editor/project.h"

/* A seq_clause_owner, or 0. */
static uint32_t owner_of_clauses(const seq_node *node)
{
    switch (node->kind) {
    case SEQ_NODE_ACTION:
        return SEQ_OF_ACTION;
    case SEQ_NODE_CALL:
        return SEQ_OF_CALL;
    case SEQ_NODE_REQUEST:
        return SEQ_OF_REQUEST;
    case SEQ_NODE_STATE:
        return SEQ_OF_STATE;
    case SEQ_NODE_BLOCK:
        return SEQ_OF_BLOCK;
    case SEQ_NODE_ROUTINE:
        return node->form == SEQ_KIND_POOL ? SEQ_OF_POOL : SEQ_OF_EXTERN;
    default:
        return 0;
    }
}

/* Whether the action would be right with at most one more goal and one more pace. */
static bool can_be_finished(seq_action_form form, bool has_goal)
{
    uint32_t given = form.clauses;
    seq_goal_kind first = has_goal ? form.goal : SEQ_GOAL_VALUE;
    seq_goal_kind last = has_goal ? form.goal : SEQ_GOAL_AHEAD;
    seq_form_fault fault;
    for (uint32_t goals = SEQ_GOAL_CLAUSES; goals; goals &= goals - 1) {
        for (uint32_t paces = SEQ_PACE_CLAUSES; paces; paces &= paces - 1) {
            form.clauses = given | 1U << seq_lowest_bit(goals) | 1U << seq_lowest_bit(paces);
            for (form.goal = first; form.goal <= last; form.goal++)
                if (!seq_action_form_fault(&form, &fault))
                    return true;
        }
    }
    return false;
}

/* Of the candidates, those that suit what the action moves and where it goes. An action that is
 * wrong already keeps them all. */
static uint32_t suited_to_action(const seq_project *project, seq_node_id action, uint32_t given,
                                 uint32_t candidates)
{
    const seq_facts *facts = &project->analysis.facts;
    if (facts->of_nodes.at[action].meaning != SEQ_MEANS_TARGET)
        return candidates;
    const seq_target *target = &facts->targets.at[facts->of_nodes.at[action].declaration];
    if (target->property == SEQ_NO_INDEX)
        return candidates;
    seq_action_form form = {.property = target->property,
                            .type =
                                project->analysis.unit.program->symbols.at[target->property].type,
                            .part = target->part,
                            .is_many = target->index != 0,
                            .goal = target->goal};
    bool has_goal = given & SEQ_GOAL_CLAUSES;
    uint32_t suited = 0;
    for (uint32_t left = candidates; left; left &= left - 1) {
        uint32_t clause = 1U << seq_lowest_bit(left);
        form.clauses = given | clause;
        suited |= can_be_finished(form, has_goal) ? clause : 0;
    }
    form.clauses = given;
    return can_be_finished(form, has_goal) ? suited : candidates;
}

uint32_t seq_clauses_possible(const seq_project *project, seq_node_id clause)
{
    const seq_unit *unit = &project->analysis.unit;
    seq_node_id parent = seq_parent_of(unit, clause);
    uint32_t owner = owner_of_clauses(&unit->nodes.at[parent]);
    uint32_t given = 0, excluded = 0, candidates = 0;
    SEQ_EACH_NODE (unit->nodes.at, each, seq_chain_holding(unit, parent, clause)) {
        if (each->word->clause) {
            given |= 1U << (each->word->clause - 1);
            excluded |= seq_clause_rows[each->word->clause - 1].excludes;
        }
    }
    for (seq_clause each = 0; each < SEQ_CLAUSE_COUNT; each++)
        if (seq_clause_rows[each].owners & owner && !(seq_clause_rows[each].excludes & given))
            candidates |= 1U << each;
    candidates &= ~given & ~excluded;
    return owner == SEQ_OF_ACTION ? suited_to_action(project, parent, given, candidates)
                                  : candidates;
}
