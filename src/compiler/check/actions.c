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

/* The top-level `var` that the name stands for, which is tweened from now on; or SEQ_NO_INDEX. */
static uint32_t tweened_variable(seq_checker *c, const seq_node *name)
{
    const seq_fact *fact = seq_fact_for(c, name);
    if (name->kind != SEQ_NODE_NAME || fact->type == SEQ_TYPE_OBJECT ||
        seq_type_in(fact->type, SEQ_MANY_OBJECTS)) {
        seq_complain(c->unit, name->at,
                     "'tween' moves an object's property, such as 'hero.position.y', or a "
                     "top-level 'var'");
        return SEQ_NO_INDEX;
    }
    if (fact->meaning != SEQ_MEANS_SYMBOL ||
        c->program->symbols.at[fact->declaration].kind != SEQ_KIND_VAR) {
        seq_complain(c->unit, name->at, "'%s' cannot be tweened, since it is no top-level 'var'",
                     name->word->text);
        return SEQ_NO_INDEX;
    }
    c->program->symbols.at[fact->declaration].count = 1;
    return fact->declaration;
}

/* After an error it has no property. */
static seq_target check_moved(seq_checker *c, const seq_node *node)
{
    const seq_node *written = &c->nodes[node->action.target];
    seq_target target = {.holder = node->action.target, .property = SEQ_NO_INDEX};
    if (lacks_its_object(c, written))
        return target;
    if (node->form != SEQ_WHAT_TWEEN) {
        seq_typed typed = seq_check_expression(c, written);
        if (!seq_require(c, written, typed, SEQ_AN_OBJECT | SEQ_MANY_OBJECTS).type &&
            written->kind == SEQ_NODE_MEMBER && seq_type_in(typed.type, SEQ_A_QUANTITY))
            seq_explain(c->unit, SEQ_NO_INDEX, "a property or a part is moved with 'tween'");
        else
            target.property = node->form; /* The verbs stand in the order of the properties. */
        return target;
    }
    if (!seq_check_changed(c, written).type)
        return target;
    target = seq_target_of(c, written);
    if (target.property == SEQ_NO_INDEX)
        target.property = tweened_variable(c, &c->nodes[target.holder]);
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
                            .is_many = action->target.index,
                            .name = c->facts->entities.at[property].word->text};
    /* Anywhere else, an object is just a value of the wrong type. */
    bool may_aim = goals == SEQ_WITH(TOWARD) ||
                   (goals == SEQ_WITH(TO) && property == SEQ_POSITION && !form.part);
    seq_type goal = may_aim ? clauses->values[seq_lowest_bit(goals)].type : SEQ_TYPE_NUMBER;
    if (goal == SEQ_TYPE_OBJECT || !goal)
        form.goal = clauses->faces_ahead ? SEQ_GOAL_AHEAD : SEQ_GOAL_OBJECT;
    return form;
}

static uint32_t shared_local(seq_checker *c, const seq_word *name)
{
    return c->unit->halted || name->local == SEQ_NO_INDEX ? 0 : name->local;
}

/* Gives the action the shared clauses that it lacks and can take. */
static void take_shared_clauses(seq_checker *c, checked_action *action)
{
    seq_action_form *form = &action->form;
    seq_form_fault fault;
    uint32_t pace = shared_local(c, c->shared_pace), ease = shared_local(c, c->shared_ease);
    if (pace && !(form->clauses & SEQ_PACE_CLAUSES)) {
        uint32_t own = form->clauses;
        bool is_speed = c->facts->locals.at[pace].role == SEQ_LOCAL_SPEED;
        form->clauses |= is_speed ? SEQ_WITH(SPEED) : SEQ_WITH(OVER);
        if (is_speed && seq_action_form_fault(form, &fault))
            form->clauses = own;
        else
            action->target.pace = pace;
    }
    uint32_t unserved = SEQ_WITH(EASE) | SEQ_WITH(SHAKE) | SEQ_WITH(PUNCH) | SEQ_WITH(LAG);
    uint32_t pursuit = SEQ_WITH(TO) | SEQ_WITH(SPEED);
    bool pursues =
        form->goal == SEQ_GOAL_OBJECT &&
        (form->clauses & (pursuit | SEQ_WITH(ARC) | SEQ_WITH(YOYO) | SEQ_WITH(OVERLAP))) == pursuit;
    if (!(form->clauses & unserved) && !pursues)
        action->target.ease = ease;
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
    else if (fault.clause < SEQ_CLAUSE_COUNT && clauses->given >> fault.clause & 1)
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
    seq_clause goal = clauses->given & SEQ_GOAL_CLAUSES
                          ? seq_lowest_bit(clauses->given & SEQ_GOAL_CLAUSES)
                          : SEQ_CLAUSE_TO;
    seq_type goal_type = require_clause(c, action, goal, seq_action_goal_types(&action->form));
    require_clause(c, action, SEQ_CLAUSE_FROM, types);
    require_clause(c, action, SEQ_CLAUSE_ARC, SEQ_A_NUMBER | types);
    require_clause(c, action, SEQ_CLAUSE_AROUND, types);
    require_positive_clauses(c, action);
    if (clauses->given & SEQ_WITH(VIA) && goal_type == SEQ_TYPE_VEC2 &&
        clauses->values[SEQ_CLAUSE_VIA].type == seq_list_of(SEQ_TYPE_VEC3))
        seq_complain(c->unit, clauses->nodes[SEQ_CLAUSE_VIA]->at,
                     "'via' cannot pass a vec3 on its way to a vec2, which moves only x and y");
    if (clauses->given & SEQ_WITH(OVERLAP) && !c->is_followed)
        seq_warn(c->unit, clauses->nodes[SEQ_CLAUSE_OVERLAP]->at,
                 "no statement follows in this task, so 'overlap' changes nothing");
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
    uint32_t scope = seq_scope_open(c);
    seq_declare_index(c, node, &action.target);
    seq_check_clauses(c, &action.clauses, node->action.clauses, SEQ_OF_ACTION);
    seq_scope_close(c, scope, node->at.end);
    if (action.target.property == SEQ_NO_INDEX)
        return;
    action.form = describe_action(c, &action);
    action.target.goal = (uint8_t)action.form.goal;
    take_shared_clauses(c, &action);
    /* A clip has a pace of its own, but that does not say how long a shake or a punch lasts. */
    if (seq_symbol_is_progress(c->program, action.target.property) &&
        !(action.form.clauses & (SEQ_PACE_CLAUSES | SEQ_WITH(SHAKE) | SEQ_WITH(PUNCH))))
        action.form.clauses |= SEQ_WITH(SPEED);
    seq_note_target(c, node, action.target);
    if (clauses_agree(c, &action))
        check_action_values(c, &action);
}
