/* Actions: what they move, and whether their clauses suit that. */
#include "compiler/check/warnings.h"

typedef struct checked_action {
    const seq_node *node;
    seq_target target;
    seq_clause_set clauses;
    seq_action_form form;
} checked_action;

static bool lacks_its_object(seq_checker *c, const seq_node *target)
{
    const seq_node *name = &c->nodes[target->kind == SEQ_NODE_APPLY ? target->call.callee : 0];
    if (name->kind != SEQ_NODE_NAME || !name->word->clause ||
        name->word->symbol[SEQ_CALLABLES] != SEQ_NO_INDEX)
        return false;
    seq_complain(c->unit, name->at, "expected the object to move before '%s'", name->word->text);
    return true;
}

/* After an error it has no property. */
static seq_target check_moved(seq_checker *c, const seq_node *node)
{
    const seq_node *written = &c->nodes[node->action.target];
    seq_target target = {.holder = node->action.target, .property = SEQ_NO_INDEX};
    if (lacks_its_object(c, written))
        return target;
    seq_typed typed = seq_check_expression(c, written);
    if (node->form != SEQ_WHAT_TWEEN) {
        if (!seq_require(c, written, typed, SEQ_AN_OBJECT).type &&
            written->kind == SEQ_NODE_MEMBER && seq_type_in(typed.type, SEQ_A_QUANTITY))
            seq_explain(c->unit, SEQ_NO_INDEX, "a property or a part is moved with 'tween'");
        else
            target.property = node->form; /* The verbs stand in the order of the properties. */
        return target;
    }
    if (!typed.type)
        return target;
    target = seq_target_of(c, written);
    if (target.property == SEQ_NO_INDEX)
        seq_complain(c->unit, written->at,
                     "'tween' moves an object's property, such as 'hero.position.y'");
    return target;
}

static seq_action_form describe_action(const seq_checker *c, const checked_action *action)
{
    const seq_clause_set *clauses = &action->clauses;
    uint32_t goals = clauses->given & SEQ_GOAL_CLAUSES, property = action->target.property;
    seq_action_form form = {.clauses = clauses->given,
                            .property = property,
                            .type = c->program->symbols.at[property].type,
                            .part = action->target.part,
                            .name = c->facts->entities.at[property].word->text};
    /* Anywhere else, an object is just a value of the wrong type. */
    bool may_aim = goals == SEQ_WITH(TOWARD) ||
                   (goals == SEQ_WITH(TO) && property == SEQ_POSITION && !form.part);
    seq_type goal = may_aim ? clauses->values[seq_lowest_bit(goals)].type : SEQ_TYPE_NUMBER;
    if (goal == SEQ_TYPE_OBJECT || !goal)
        form.goal = clauses->faces_ahead ? SEQ_GOAL_AHEAD : SEQ_GOAL_OBJECT;
    return form;
}

static bool clauses_agree(seq_checker *c, const checked_action *action)
{
    const seq_node *written = &c->nodes[action->node->action.target];
    const seq_action_form *form = &action->form;
    const seq_clause_set *clauses = &action->clauses;
    seq_form_fault fault;
    const char *cause = seq_action_form_fault(form, &fault);
    if (!cause || !form->type || clauses->has_stranger)
        return !cause && !clauses->has_stranger;
    uint32_t goals = form->clauses & SEQ_GOAL_CLAUSES;
    if (form->goal == SEQ_GOAL_OBJECT && !clauses->values[seq_lowest_bit(goals)].type)
        return false;
    if (!seq_type_in(form->type, SEQ_A_QUANTITY))
        seq_complain(c->unit, written->at, "%s; this holds %s", cause, seq_type_phrase(form->type));
    else if (form->property == SEQ_ROTATION && form->part && goals != SEQ_WITH(TOWARD))
        seq_complain_of_rotation_part(c, written);
    else if (fault.clause < SEQ_CLAUSE_COUNT)
        seq_complain(c->unit, clauses->nodes[fault.clause]->at, "%s", cause);
    else
        seq_complain(c->unit, seq_first_word(c, action->node), "%s", cause);
    return false;
}

/* The clause's value, or node 0 if it is left out. */
static const seq_node *clause_value(const seq_checker *c, const checked_action *action,
                                    seq_clause clause)
{
    return &c->nodes[action->clauses.given >> clause & 1 ? action->clauses.nodes[clause]->value
                                                         : 0];
}

/* The type of the clause's value, which must be one of these; none if it is left out. */
static seq_type require_clause(seq_checker *c, const checked_action *action, seq_clause clause,
                               uint32_t types)
{
    const seq_node *value = clause_value(c, action, clause);
    return value->kind ? seq_require(c, value, action->clauses.values[clause], types).type
                       : SEQ_TYPE_NONE;
}

static void require_positive_clauses(seq_checker *c, const checked_action *action)
{
    uint32_t positive = SEQ_WITH(SHAKE) | SEQ_WITH(PUNCH) | SEQ_WITH(LAG);
    for (uint32_t left = action->clauses.given & positive; left; left &= left - 1) {
        seq_clause clause = seq_lowest_bit(left);
        seq_typed typed = action->clauses.values[clause];
        double number = typed.value.slots[0].number;
        /* A negative duration has been reported. */
        if (typed.is_known && !(number > 0) && !(clause == SEQ_CLAUSE_LAG && number < 0))
            seq_complain(c->unit, clause_value(c, action, clause)->at,
                         "'%s' needs a number above 0", seq_clause_rows[clause].word);
    }
}

static void check_action_values(seq_checker *c, const checked_action *action)
{
    const seq_clause_set *clauses = &action->clauses;
    uint32_t property = action->target.property;
    uint32_t types = seq_property_types(c, property, action->target.part);
    seq_clause goal = seq_lowest_bit(clauses->given & SEQ_GOAL_CLAUSES);
    seq_type goal_type = require_clause(c, action, goal, seq_action_goal_types(&action->form));
    require_clause(c, action, SEQ_CLAUSE_FROM, types);
    require_clause(c, action, SEQ_CLAUSE_ARC, SEQ_A_NUMBER | types);
    require_clause(c, action, SEQ_CLAUSE_AROUND, types);
    require_positive_clauses(c, action);
    if (clauses->given & SEQ_WITH(VIA) && goal_type == SEQ_TYPE_VEC2 &&
        clauses->values[SEQ_CLAUSE_VIA].type == SEQ_TYPE_VEC3)
        seq_complain(c->unit, clauses->nodes[SEQ_CLAUSE_VIA]->at,
                     "'via' cannot pass a vec3 on its way to a vec2, which moves only x and y");
    if (property == SEQ_ROTATION)
        seq_warn_of_long_turn(c, clauses);
    seq_warn_of_clamping(c, property, clause_value(c, action, SEQ_CLAUSE_TO));
    seq_warn_of_clamping(c, property, clause_value(c, action, SEQ_CLAUSE_FROM));
}

void seq_check_action(seq_checker *c, const seq_node *node)
{
    checked_action action;
    seq_forbid_in_defer(c, node, "wait for an action");
    c->waits++;
    action.node = node;
    action.target = check_moved(c, node);
    seq_check_clauses(c, &action.clauses, node->action.clauses, SEQ_OF_ACTION);
    if (action.target.property == SEQ_NO_INDEX)
        return;
    action.form = describe_action(c, &action);
    action.target.goal = (uint8_t)action.form.goal;
    seq_note_target(c, node, action.target);
    if (clauses_agree(c, &action))
        check_action_values(c, &action);
}
