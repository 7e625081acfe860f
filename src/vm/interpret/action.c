/* Reading the clauses of an action into its order. */
#include "vm/interpret/run.h"
#include "vm/world/orders.h"

static seq_cell vector_cell(const seq_slot *slots)
{
    seq_vec3 vector = seq_slot_vector(slots);
    return seq_cell_make(vector.x, vector.y, vector.z, 0);
}

static bool spec_has_shape(const seq_action_spec *spec)
{
    const uint32_t plain = SEQ_ACTION_BY | SEQ_ACTION_SPEED | SEQ_ACTION_YOYO;
    return spec->flags & ~plain || spec->arc != SEQ_NO_OPERAND ||
           spec->goal_type == SEQ_TYPE_OBJECT;
}

static void read_facing(const seq_run *r, const seq_action_spec *spec, seq_shape_spec *shape)
{
    shape->kind = spec->flags & SEQ_ACTION_LAG ? SEQ_SHAPE_LAG_FACE : SEQ_SHAPE_FACE;
    if (spec->part)
        shape->axes = spec->part == 2 ? SEQ_AXES_Y : SEQ_AXES_Z;
    else
        shape->axes = spec->goal_type == SEQ_TYPE_VEC2 ? SEQ_AXES_FLAT : SEQ_AXES_LEVEL;
    if (!shape->follows && !(spec->flags & SEQ_ACTION_AHEAD))
        shape->point = vector_cell(seq_run_slot(r, spec->goal));
}

/* The kind of a move to an object. */
static seq_shape_kind following_kind(const seq_action_spec *spec)
{
    if (spec->flags & SEQ_ACTION_LAG)
        return SEQ_SHAPE_LAG;
    bool pursues = (spec->flags & (SEQ_ACTION_SPEED | SEQ_ACTION_YOYO)) == SEQ_ACTION_SPEED &&
                   spec->ease == SEQ_NO_OPERAND && spec->arc == SEQ_NO_OPERAND;
    return pursues ? SEQ_SHAPE_PURSUIT : SEQ_SHAPE_ARC;
}

/* Also reads the goal, where that is no value of the property. */
static void read_shape(const seq_run *r, const seq_action_spec *spec, seq_clauses *clauses,
                       seq_shape_clauses *given)
{
    seq_shape_spec *shape = &given->spec;
    shape->kind = SEQ_SHAPE_ARC;
    shape->follows = spec->goal_type == SEQ_TYPE_OBJECT;
    if (shape->follows)
        given->target = seq_run_slot(r, spec->goal)->bits;
    if (spec->arc_type == SEQ_TYPE_NUMBER)
        shape->hop = seq_cell_make(0, (float)seq_run_slot(r, spec->arc)->number, 0, 0);
    else if (spec->arc != SEQ_NO_OPERAND)
        shape->hop = vector_cell(seq_run_slot(r, spec->arc));

    if (spec->flags & SEQ_ACTION_TOWARD) {
        read_facing(r, spec, shape);
    } else if (shape->follows) {
        shape->kind = following_kind(spec);
    } else if (spec->flags & SEQ_ACTION_VIA) {
        shape->kind = SEQ_SHAPE_PATH;
        shape->via_count = spec->via_count;
    } else if (spec->flags & SEQ_ACTION_AROUND) {
        shape->kind = SEQ_SHAPE_ORBIT;
        shape->point = vector_cell(seq_run_slot(r, spec->extra));
        seq_spread(r->vm, SEQ_ROTATION, 0, spec->goal_type, seq_run_slot(r, spec->goal),
                   &clauses->goal);
        clauses->parts = spec->goal_type == SEQ_TYPE_NUMBER ? SEQ_XY : SEQ_XYZ;
    } else if (spec->flags & (SEQ_ACTION_SHAKE | SEQ_ACTION_PUNCH)) {
        shape->kind = spec->flags & SEQ_ACTION_SHAKE ? SEQ_SHAPE_SHAKE : SEQ_SHAPE_PUNCH;
        given->count = seq_run_slot(r, spec->extra)->number;
    }
}

static seq_status read_shaped_order(const seq_run *r, const seq_action_spec *spec,
                                    seq_clauses *clauses, uint32_t channel, seq_order *order)
{
    seq_shape_clauses shape = {.channel = channel};
    read_shape(r, spec, clauses, &shape);
    SEQ_TRY(seq_order_make_shaped(r->vm, clauses, &shape, order));
    for (uint32_t i = 0; i < shape.spec.via_count; i++)
        seq_order_points(&r->vm->motion, order)[i] =
            vector_cell(seq_run_slot(r, spec->extra) + (size_t)2 * i);
    return seq_order_check_path(r->vm, order, shape.spec.via_count);
}

seq_status seq_run_read_order(const seq_run *r, const seq_action_spec *spec, uint32_t object,
                              uint32_t clock, uint32_t channel, double rate, seq_order *order)
{
    seq_vm *vm = r->vm;
    bool faces = spec->flags & SEQ_ACTION_TOWARD;
    /* The fields are set one by one, because clearing the whole is slow. */
    seq_clauses clauses;
    clauses.object = object;
    clauses.property = vm->links.at[spec->property];
    clauses.clock = clock;
    clauses.parts = SEQ_XYZ;
    clauses.from_parts = 0;
    clauses.goal = clauses.from = seq_cell_make(0, 0, 0, 0);
    clauses.time = seq_run_slot(r, spec->time)->number;
    clauses.delay = seq_run_number(r, spec->delay, 0);
    clauses.rate = rate;
    clauses.timescale = seq_run_number(r, spec->timescale, 1);
    clauses.ease = seq_run_bits(r, spec->ease);
    clauses.by = spec->flags & SEQ_ACTION_BY;
    clauses.speed = spec->flags & SEQ_ACTION_SPEED;
    clauses.yoyo = spec->flags & SEQ_ACTION_YOYO;
    clauses.lacks_goal = spec->goal == SEQ_NO_OPERAND && !faces;
    if (spec->from != SEQ_NO_OPERAND)
        clauses.from_parts =
            seq_spread(vm, clauses.property, faces ? 0 : spec->part, spec->from_type,
                       seq_run_slot(r, spec->from), &clauses.from);
    if (clauses.lacks_goal)
        clauses.parts = clauses.from_parts;
    else if (spec->goal_type != SEQ_TYPE_OBJECT && !faces)
        clauses.parts = seq_spread(vm, clauses.property, spec->part, spec->goal_type,
                                   seq_run_slot(r, spec->goal), &clauses.goal);
    return spec_has_shape(spec) ? read_shaped_order(r, spec, &clauses, channel, order)
                                : seq_order_make(vm, &clauses, order);
}
