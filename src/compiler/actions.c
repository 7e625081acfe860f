/* Actions, and which of their clauses make sense together. */
#include "compiler/statements.h"

#include "compiler/clauses.h"
#include "compiler/warnings.h"

typedef struct action_draft {
    const seq_node *node;
    seq_target target;
    seq_clause_set clauses;
    seq_action_form form;
} action_draft;

static bool lacks_its_object(seq_coder *c, const seq_node *target)
{
    const seq_node *name = &c->nodes[target->kind == SEQ_NODE_APPLY ? target->a : 0];
    if (name->kind != SEQ_NODE_NAME || !name->word->clause ||
        name->word->symbol[SEQ_CALLABLES] != SEQ_NO_INDEX)
        return false;
    seq_complain(c->unit, name->at, "expected the object to move before '%s'", name->word->text);
    return true;
}

static seq_target action_target(seq_coder *c, const seq_node *node)
{
    const seq_node *written = &c->nodes[node->a];
    seq_target target = {SEQ_NO_TERM, SEQ_NO_INDEX, 0};
    uint32_t errors = c->unit->errors;
    if (lacks_its_object(c, written))
        return target;
    if (node->form != SEQ_WHAT_TWEEN) {
        /* The verbs stand in the order of the built-in properties. */
        target.object = seq_compile_term(c, written);
        target.property = node->form;
        if (seq_require(c, written, target.object, SEQ_AN_OBJECT).type == SEQ_TYPE_NONE &&
            written->kind == SEQ_NODE_MEMBER && seq_type_in(target.object.type, SEQ_A_QUANTITY)) {
            seq_explain(c->unit, SEQ_NO_INDEX, "a property or a part is moved with 'tween'");
            target.property = SEQ_NO_INDEX;
        }
        return target;
    }
    if (written->kind == SEQ_NODE_MEMBER)
        target = seq_compile_target(c, written, true);
    else
        target.object = seq_compile_term(c, written);
    if (target.property == SEQ_NO_INDEX && target.object.type && c->unit->errors == errors)
        seq_complain(c->unit, written->at,
                     "'tween' moves an object's property, such as 'hero.position.y'");
    return target;
}

static bool clauses_agree(seq_coder *c, action_draft *draft)
{
    const seq_clause_set *clauses = &draft->clauses;
    uint32_t goals = clauses->given & SEQ_GOAL_CLAUSES;
    seq_action_form *form = &draft->form;
    bool may_aim = goals & SEQ_WITH(TOWARD) ||
                   (goals == SEQ_WITH(TO) && form->property == SEQ_POSITION && !form->part);
    if (may_aim && clauses->terms[seq_lowest_bit(goals)].type == SEQ_TYPE_OBJECT)
        form->goal = SEQ_GOAL_OBJECT;
    if (clauses->faces_ahead)
        form->goal = SEQ_GOAL_AHEAD;
    seq_form_fault fault;
    const char *cause = seq_action_form_fault(form, &fault);
    if (cause && !clauses->has_stranger)
        seq_complain(c->unit,
                     fault.clause < SEQ_CLAUSE_COUNT ? clauses->nodes[fault.clause]->at
                                                     : seq_first_word(c, draft->node),
                     "%s", cause);
    return !cause && !clauses->has_stranger;
}

/* The type of the clause's value, which must be one of these; none if it is left out. */
static uint8_t clause_type(seq_coder *c, const action_draft *draft, seq_clause clause,
                           uint32_t types)
{
    if (!(draft->clauses.given >> clause & 1))
        return SEQ_TYPE_NONE;
    const seq_node *value = &c->nodes[draft->clauses.nodes[clause]->a];
    return seq_require(c, value, draft->clauses.terms[clause], types).type;
}

static void check_shape(seq_coder *c, const action_draft *draft, seq_type goal_type)
{
    const seq_clause_set *clauses = &draft->clauses;
    if (clauses->given & SEQ_WITH(VIA)) {
        seq_extent at = clauses->nodes[SEQ_CLAUSE_VIA]->at;
        if (goal_type == SEQ_TYPE_VEC2 && clauses->terms[SEQ_CLAUSE_VIA].type == SEQ_TYPE_VEC3)
            seq_complain(c->unit, at,
                         "'via' cannot pass a vec3 on its way to a vec2, which moves only x and y");
    }
    uint32_t swings = clauses->given & (SEQ_WITH(SHAKE) | SEQ_WITH(PUNCH));
    if (swings) {
        seq_term count = clauses->terms[seq_lowest_bit(swings)];
        if (seq_term_is(count, SEQ_TYPE_NUMBER) && !(count.value[0].number > 0))
            seq_complain(c->unit, c->nodes[clauses->nodes[seq_lowest_bit(swings)]->a].at,
                         "'%s' needs a number above 0",
                         seq_clause_rows[seq_lowest_bit(swings)].word);
    }
}

static void check_action_types(seq_coder *c, const action_draft *draft, seq_action_spec *spec)
{
    uint32_t types = seq_property_types(c, draft->target.property, draft->target.part);
    seq_clause goal = seq_lowest_bit(draft->clauses.given & SEQ_GOAL_CLAUSES);
    spec->goal_type = clause_type(c, draft, goal, seq_action_goal_types(&draft->form));
    spec->from_type = clause_type(c, draft, SEQ_CLAUSE_FROM, types);
    spec->arc_type = clause_type(c, draft, SEQ_CLAUSE_ARC, SEQ_A_NUMBER | types);
    clause_type(c, draft, SEQ_CLAUSE_AROUND, types);
    check_shape(c, draft, spec->goal_type);
    if (goal == SEQ_CLAUSE_TO && draft->target.property == SEQ_ROTATION)
        seq_check_turn(c, draft->clauses.nodes[goal], draft->clauses.terms[goal]);
}

static seq_action_spec action_operands(seq_coder *c, const action_draft *draft)
{
    seq_action_spec spec;
    memset(&spec, 0xFF, sizeof spec);
    spec.verb = draft->node->form;
    spec.flags = draft->clauses.faces_ahead ? SEQ_ACTION_AHEAD : 0;
    spec.unused = 0;
    spec.part = draft->target.part;
    spec.via_count = draft->clauses.point_count;
    spec.property = draft->target.property;
    spec.object = seq_code_operand(c, &draft->target.object);
    for (uint32_t left = draft->clauses.given; left; left &= left - 1) {
        const seq_clause_row *row = &seq_clause_rows[seq_lowest_bit(left)];
        seq_operand operand = seq_code_operand(c, &draft->clauses.terms[seq_lowest_bit(left)]);
        spec.flags |= row->flag;
        seq_operand *fields[SEQ_CLAUSE_COUNT] = {
            &spec.goal, &spec.goal,  &spec.goal,  &spec.from, &spec.time,      &spec.time,
            &spec.time, &spec.ease,  &spec.delay, NULL,       &spec.timescale, &spec.extra,
            &spec.arc,  &spec.extra, &spec.extra, &spec.extra};
        if (row->takes)
            *fields[seq_lowest_bit(left)] = operand;
    }
    return spec;
}

void seq_compile_action(seq_coder *c, const seq_node *node)
{
    action_draft draft;
    seq_forbid_in_defer(c, node, "wait for an action");
    c->waits++;
    draft.node = node;
    draft.target = action_target(c, node);
    uint32_t guard = seq_code_guard(c, &draft.target.object, true, node->at.start);
    seq_compile_clauses(c, &draft.clauses, node->b, SEQ_OF_ACTION);
    if (draft.target.property == SEQ_NO_INDEX)
        return;
    draft.form = (seq_action_form){.clauses = draft.clauses.given,
                                   .property = draft.target.property,
                                   .type = c->program->symbols.at[draft.target.property].type,
                                   .part = draft.target.part,
                                   .name = c->entities.at[draft.target.property].word->text};
    if (!seq_type_in(draft.form.type, SEQ_A_QUANTITY)) {
        if (draft.form.type)
            seq_complain(c->unit, c->nodes[node->a].at,
                         "only a property that holds numbers can be tweened; this holds %s",
                         seq_type_phrase(draft.form.type));
        return;
    }
    if (!clauses_agree(c, &draft))
        return;
    seq_action_spec spec = action_operands(c, &draft);
    check_action_types(c, &draft, &spec);
    seq_code_guarded(c, guard,
                     SEQ_INSTRUCTION(ACT, node->at.start, .a = c->program->actions.count));
    seq_code_push(c, actions, spec);
}
