/* The code of clauses, and of actions. */
#include "compiler/emit/emitter.h"

static seq_term emit_points(seq_emitter *e, seq_clause_terms *clauses, const seq_node *list)
{
    seq_term_row row = seq_row_begin(e);
    for (seq_node_id id = list->items; id; id = e->nodes[id].next, clauses->point_count++)
        seq_row_add(e, &row, seq_emit_term(e, id));
    return seq_term_at(SEQ_TYPE_VEC3, SEQ_FIXED, seq_row_finish(e, &row, false, list->at.start));
}

void seq_emit_clauses(seq_emitter *e, seq_clause_terms *clauses, seq_node_id first)
{
    clauses->given = 0;
    clauses->point_count = 0;
    SEQ_EACH_NODE (e->nodes, node, first) {
        uint32_t clause = node->word->clause - 1U;
        clauses->given |= 1U << clause;
        if (clause == SEQ_CLAUSE_VIA)
            clauses->terms[clause] = emit_points(e, clauses, &e->nodes[node->value]);
        else if (e->facts->of_nodes.at[node->value].type)
            clauses->terms[clause] = seq_emit_term(e, node->value);
        else
            clauses->terms[clause] = SEQ_NO_TERM; /* It takes no value, or has `ahead`. */
    }
}

static void place_clause(seq_emitter *e, seq_action_spec *spec, seq_clause clause,
                         const seq_term *term)
{
    seq_operand operand = seq_code_operand(e, term);
    spec->flags |= seq_clause_rows[clause].flag;
    /* clang-format off */
    switch (clause) {
    case SEQ_CLAUSE_TO:
    case SEQ_CLAUSE_BY:
    case SEQ_CLAUSE_TOWARD:    spec->goal = operand; spec->goal_type = term->type; break;
    case SEQ_CLAUSE_FROM:      spec->from = operand; spec->from_type = term->type; break;
    case SEQ_CLAUSE_ARC:       spec->arc = operand; spec->arc_type = term->type; break;
    case SEQ_CLAUSE_OVER:
    case SEQ_CLAUSE_SPEED:
    case SEQ_CLAUSE_LAG:       spec->time = operand; break;
    case SEQ_CLAUSE_EASE:      spec->ease = operand; break;
    case SEQ_CLAUSE_DELAY:     spec->delay = operand; break;
    case SEQ_CLAUSE_TIMESCALE: spec->timescale = operand; break;
    case SEQ_CLAUSE_VIA:
    case SEQ_CLAUSE_AROUND:
    case SEQ_CLAUSE_SHAKE:
    case SEQ_CLAUSE_PUNCH:     spec->extra = operand; break;
    default:                   break;
    }
    /* clang-format on */
}

static seq_action_spec action_spec(seq_emitter *e, const seq_node *node, const seq_term *object,
                                   const seq_clause_terms *clauses)
{
    const seq_target *target = &e->facts->targets.at[seq_fact_of(e, node)->declaration];
    seq_action_spec spec = {.flags = target->goal == SEQ_GOAL_AHEAD ? SEQ_ACTION_AHEAD : 0,
                            .verb = node->form,
                            .part = target->part,
                            .via_count = clauses->point_count,
                            .property = target->property,
                            .object = seq_code_operand(e, object)};
    spec.goal = spec.from = spec.ease = spec.delay = SEQ_NO_OPERAND;
    spec.timescale = spec.arc = spec.extra = SEQ_NO_OPERAND;
    for (uint32_t left = clauses->given; left; left &= left - 1)
        place_clause(e, &spec, seq_lowest_bit(left), &clauses->terms[seq_lowest_bit(left)]);
    return spec;
}

void seq_emit_action(seq_emitter *e, const seq_node *node)
{
    const seq_target *target = &e->facts->targets.at[seq_fact_of(e, node)->declaration];
    seq_term object = seq_emit_term(e, target->holder);
    uint32_t guard = seq_code_guard(e, &object, true, node->at.start);
    seq_clause_terms clauses;
    seq_emit_clauses(e, &clauses, node->action.clauses);
    seq_action_spec spec = action_spec(e, node, &object, &clauses);
    seq_code_guarded(e, guard,
                     SEQ_INSTRUCTION(ACT, node->at.start, .a = e->program->actions.count));
    seq_unit_record(e->unit, actions, spec);
}
