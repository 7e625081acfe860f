/* Which clauses an action may have, and why not. */
#include "program/clauses.h"

#include "base/text.h"

#define CLAUSE_ROW(NAME, word, owners, takes, flag, reach, needs, excludes, why)                   \
    {word, owners, SEQ_TAKES_##takes, flag, SEQ_ON_##reach, needs, excludes, why},
const seq_clause_row seq_clause_rows[SEQ_CLAUSE_COUNT] = {SEQ_CLAUSES(CLAUSE_ROW)};

uint32_t seq_property_takes(uint32_t property, seq_type type, uint32_t part)
{
    if (part)
        return SEQ_A_NUMBER;
    if (property == SEQ_ROTATION)
        return SEQ_A_NUMBER | SEQ_A_VEC3;
    if (property == SEQ_SCALE)
        return SEQ_A_NUMBER | SEQ_A_VECTOR;
    return type == SEQ_TYPE_VEC3 ? SEQ_A_VECTOR : 1U << type;
}

bool seq_property_has_by(uint32_t property, seq_type type)
{
    return seq_type_in(type, SEQ_A_NUMBER | SEQ_A_VECTOR) && property != SEQ_OPACITY;
}

uint32_t seq_action_goal_types(const seq_action_form *form)
{
    if (form->goal == SEQ_GOAL_OBJECT)
        return SEQ_AN_OBJECT;
    if (form->clauses & SEQ_WITH(TOWARD))
        return SEQ_A_VECTOR;
    if (form->clauses & SEQ_WITH(AROUND))
        return SEQ_A_NUMBER | SEQ_A_VEC3;
    return seq_property_takes(form->property, form->type, form->part);
}

static const char *beyond_reach(const seq_action_form *form, seq_clause_reach reach)
{
    uint32_t property = form->property;
    if (reach == SEQ_ON_UNBOUNDED && !seq_property_has_by(property, form->type))
        return "colours and opacity stay within 0 to 1, so use 'to'";
    if (reach == SEQ_ON_POINTS && (!seq_type_in(form->type, SEQ_A_VECTOR) || form->part ||
                                   property == SEQ_ROTATION || property == SEQ_SCALE))
        return "only a whole position, or another property that holds a point, has a path";
    if (reach == SEQ_ON_ROTATION && property != SEQ_ROTATION)
        return "only 'rotate' turns to face something";
    return NULL;
}

static const char *first_clause_word(uint32_t clauses)
{
    return seq_clause_rows[seq_lowest_bit(clauses)].word;
}

SEQ_COLD static const char *word_clause_fault(const seq_action_form *form, seq_form_fault *fault)
{
    const seq_clause_row *row = &seq_clause_rows[fault->clause];
    seq_text text = {.at = fault->text, .capacity = sizeof fault->text};
    const char *why = beyond_reach(form, row->reach), *part = form->part ? "a part of " : "";
    if (why && form->name)
        seq_text_format(&text, "'%s' does not work on %s'%.64s': %s", row->word, part, form->name,
                        why);
    else if (why)
        seq_text_format(&text, "'%s' does not work on %sthis property: %s", row->word, part, why);
    else if (row->excludes & form->clauses)
        seq_text_format(&text, "'%s' cannot go with '%s': %s", row->word,
                        first_clause_word(row->excludes & form->clauses), row->why);
    else
        seq_text_format(&text, "'%s' needs '%s': %s", row->word, first_clause_word(row->needs),
                        row->why);
    return seq_text_string(&text);
}

static const char *blame_clause(seq_form_fault *fault, seq_clause clause, const char *cause)
{
    fault->clause = clause;
    return cause;
}

static const char *moved_value_fault(const seq_action_form *form)
{
    if (!seq_type_in(form->type, SEQ_A_QUANTITY))
        return "only a property that holds numbers can be tweened";
    if (form->part > strlen(seq_type_parts(form->type)))
        return "the property has no such part";
    if (form->property != SEQ_ROTATION || !form->part)
        return NULL;
    if (!(form->clauses & SEQ_WITH(TOWARD)) || form->clauses & SEQ_WITH(FROM))
        return "the parts of a rotation cannot be set one by one";
    return form->part == 1 ? "only 'rotation.y' and 'rotation.z' can turn 'toward' something"
                           : NULL;
}

static const char *goal_fault(const seq_action_form *form, seq_form_fault *fault)
{
    uint32_t given = form->clauses;
    seq_clause goal = (seq_clause)seq_lowest_bit(given & (SEQ_GOAL_CLAUSES | SEQ_WITH(FROM)));
    bool homes = goal == SEQ_CLAUSE_TO && form->property == SEQ_POSITION && !form->part;
    if (form->goal == SEQ_GOAL_OBJECT && goal != SEQ_CLAUSE_TOWARD && !homes)
        return blame_clause(fault, goal,
                            "only 'translate to' and 'rotate toward' can aim at an object");
    if (form->goal == SEQ_GOAL_OBJECT && given & SEQ_WITH(VIA))
        return blame_clause(fault, SEQ_CLAUSE_VIA,
                            "'via' cannot lead to an object: its path is fixed when it begins, so "
                            "go 'to' the object's position");
    if (form->goal == SEQ_GOAL_AHEAD && (goal != SEQ_CLAUSE_TOWARD || !(given & SEQ_WITH(LAG))))
        return blame_clause(fault, goal,
                            "'toward ahead' needs 'lag', since it follows the way that the object "
                            "moves");
    if (form->goal == SEQ_GOAL_VALUE && given & SEQ_WITH(LAG))
        return blame_clause(fault, SEQ_CLAUSE_LAG,
                            "'lag' follows an object, as in 'translate camera to hero lag 0.3s' or "
                            "'rotate gun toward hero lag 0.3s'");
    return NULL;
}

const char *seq_action_form_fault(const seq_action_form *form, seq_form_fault *fault)
{
    uint32_t given = form->clauses;
    const char *cause = blame_clause(fault, SEQ_CLAUSE_COUNT, moved_value_fault(form));
    if (cause)
        return cause;
    for (uint32_t left = given; left; left &= left - 1) {
        const seq_clause_row *row = &seq_clause_rows[seq_lowest_bit(left)];
        if (row->excludes & given || (row->needs && !(row->needs & given)) ||
            (row->reach && beyond_reach(form, row->reach))) {
            fault->clause = (seq_clause)seq_lowest_bit(left);
            return word_clause_fault(form, fault);
        }
    }
    if (given & SEQ_WITH(STAGGER) && !form->is_many)
        return blame_clause(fault, SEQ_CLAUSE_STAGGER,
                            "'stagger' needs a group or a list of objects; for one, use 'delay'");
    if (!(given & (SEQ_GOAL_CLAUSES | SEQ_WITH(FROM))))
        return "this action needs 'to', 'by' or 'from'";
    if (!(given & SEQ_PACE_CLAUSES))
        return "this action needs a duration, such as 'over 0.5s', or a 'speed'";
    if (form->property == SEQ_SCALE && given & SEQ_WITH(BY) && given & SEQ_WITH(SPEED))
        return blame_clause(
            fault, SEQ_CLAUSE_SPEED,
            "'scale by' multiplies, so it has no distance and no 'speed'; use 'over'");
    return goal_fault(form, fault);
}
