/* Warnings about constants that cannot be what was meant. */
#include "compiler/check/warnings.h"

#include <math.h>

enum { LEAST_BARE_MILLISECONDS = 100, HALF_TURN = 180, WHOLE_TURN = 360 };

void seq_warn_of_bare_duration(seq_checker *c, const seq_node *value)
{
    if (value->kind != SEQ_NODE_NUMBER || value->has_unit ||
        value->number < LEAST_BARE_MILLISECONDS)
        return;
    seq_warn(c->unit, value->at, "%.*s has no unit, so it means seconds; write %.*sms or %.*ss",
             SEQ_QUOTE(c->unit, value->at), SEQ_QUOTE(c->unit, value->at),
             SEQ_QUOTE(c->unit, value->at));
}

static seq_vec3 known_angles(seq_typed rotation)
{
    if (rotation.type == SEQ_TYPE_NUMBER)
        return (seq_vec3){0, 0,
                          (float)fmin(fmax(rotation.value.slots[0].number, -FLT_MAX), FLT_MAX)};
    return seq_slot_vector(rotation.value.slots);
}

/* Whether the turn may run through its angles as written, since they differ in one at most. */
static bool may_turn_as_written(seq_typed from, seq_typed to)
{
    seq_vec3 a = known_angles(from), b = known_angles(to);
    return !from.is_known || (a.x != b.x) + (a.y != b.y) + (a.z != b.z) <= 1;
}

void seq_warn_of_long_turn(seq_checker *c, const seq_clause_set *clauses)
{
    seq_clause which = clauses->given & SEQ_GOAL_CLAUSES ? SEQ_CLAUSE_TO : SEQ_CLAUSE_FROM;
    if (!(clauses->given >> which & 1))
        return;
    seq_typed goal = clauses->values[which];
    if (!goal.is_known || !seq_type_in(goal.type, SEQ_A_NUMBER | SEQ_A_VEC3) ||
        (which == SEQ_CLAUSE_TO && clauses->given & SEQ_WITH(FROM) &&
         may_turn_as_written(clauses->values[SEQ_CLAUSE_FROM], goal)))
        return;
    seq_vec3 angles = known_angles(goal);
    float widest = fmaxf(fabsf(angles.x), fmaxf(fabsf(angles.y), fabsf(angles.z)));
    const seq_node *clause = clauses->nodes[which];
    if (widest > HALF_TURN)
        seq_warn(c->unit, (seq_extent){clause->at.start, c->nodes[clause->value].at.end},
                 "'rotate %s' takes the shortest way, and so %s; to spin, use 'by', or give both "
                 "'from' and 'to'",
                 clause->word->text,
                 widest >= WHOLE_TURN
                     ? "makes no whole turn"
                     : "turns the other way round between 0 and an angle beyond 180");
}

static bool is_known_outside_unit(const seq_checker *c, const seq_node *value)
{
    seq_typed typed = seq_typed_of(c, value);
    double number = typed.value.slots[0].number;
    return seq_is_known_as(typed, SEQ_TYPE_NUMBER) && (number < 0 || number > 1);
}

void seq_warn_of_clamping(seq_checker *c, uint32_t property, const seq_node *value)
{
    bool is_color = c->program->symbols.at[property].type == SEQ_TYPE_COLOR;
    if ((property == SEQ_OPACITY || is_color) && is_known_outside_unit(c, value))
        seq_warn(c->unit, value->at, "%s runs from 0 to 1, so '%.*s' is clamped",
                 is_color ? "a part of a colour" : "opacity", SEQ_QUOTE(c->unit, value->at));
}

void seq_warn_of_bright_color(seq_checker *c, const seq_node *call)
{
    SEQ_EACH_NODE (c->nodes, part, call->call.arguments) {
        if (!is_known_outside_unit(c, part))
            continue;
        seq_warn(c->unit, part->at, "the parts of 'rgb' run from 0 to 1, so '%.*s' is clamped",
                 SEQ_QUOTE(c->unit, part->at));
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "divide bytes by 255, or write the colour in hexadecimal, as in #ff8000");
        return;
    }
}
