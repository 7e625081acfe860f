/* Checks the clauses of an action, from a script or the host, and makes its order for the motion
 * layer. */
#include "vm/world/orders.h"

#include "motion/family.h"
#include "vm/world/channels.h"
#include "vm/world/values.h"

static seq_status order_time(seq_vm *vm, const seq_clauses *clauses, seq_order *order)
{
    SEQ_TRY(seq_scale_check(vm, clauses->timescale));
    if (clauses->speed && !(clauses->time > 0 && clauses->time <= DBL_MAX))
        return seq_refuse(vm, SEQ_ERR_RANGE, "a speed must be finite and above 0");
    order->delay = order->duration = 0;
    order->speed = clauses->speed ? clauses->time : 0;
    order->rate = clauses->rate * clauses->timescale;
    if ((clauses->delay != 0 && !seq_duration_make(clauses->delay, order->rate, &order->delay)) ||
        (!clauses->speed && !seq_duration_make(clauses->time, order->rate, &order->duration)))
        return seq_refuse_duration(vm);
    return SEQ_OK;
}

/* Fills in all but the order's shape. */
static seq_status order_fill(seq_vm *vm, const seq_clauses *clauses, seq_order *order)
{
    seq_motion *m = &vm->motion;
    uint32_t ease = seq_ease_number(vm, clauses->ease);
    if (ease == SEQ_NO_INDEX)
        return seq_refuse(vm, SEQ_ERR_STALE, "the easing is unknown");
    order->easing = seq_easing_of(m, ease);
    order->object = clauses->object;
    order->property = clauses->property;
    order->clock = clauses->clock;
    order->shape = 0;
    order->blend = seq_column_blend(m, clauses->property, clauses->by);
    order->parts = (uint8_t)clauses->parts;
    order->from_parts = (uint8_t)clauses->from_parts;
    order->lost = 0;
    order->yoyo = clauses->yoyo;
    SEQ_TRY(order_time(vm, clauses, order));
    SEQ_TRY(seq_cell_check(vm, clauses->property, &clauses->goal));
    order->goal = order->from = clauses->goal;
    if (clauses->lacks_goal)
        order->goal = seq_motion_present_goal(m, clauses->object, clauses->property);
    else if (!clauses->by)
        order->goal = seq_motion_absolute(m, clauses->property, clauses->goal);
    if (clauses->from_parts) {
        SEQ_TRY(seq_cell_check(vm, clauses->property, &clauses->from));
        order->from = seq_motion_absolute(m, clauses->property, clauses->from);
    }
    return SEQ_OK;
}

static bool differ_in_one_angle(seq_cell a, seq_cell b)
{
    return (a.parts[0] != b.parts[0]) + (a.parts[1] != b.parts[1]) + (a.parts[2] != b.parts[2]) ==
           1;
}

seq_status seq_order_make(seq_vm *vm, const seq_clauses *clauses, seq_order *order)
{
    SEQ_TRY(order_fill(vm, clauses, order));
    if (order->blend != SEQ_BLEND_SLERP || !clauses->from_parts || clauses->lacks_goal ||
        !differ_in_one_angle(clauses->from, clauses->goal))
        return SEQ_OK;
    seq_shape_spec sweep = {.kind = SEQ_SHAPE_SWEEP, .point = clauses->from, .last = clauses->goal};
    return seq_order_shape(&vm->motion, order, &sweep) ? SEQ_OK : SEQ_ERR_MEMORY;
}

/* A destroyed target counts as standing where it last was, for as long as that is known. */
static seq_status shape_find_target(seq_vm *vm, uint32_t follower, uint64_t id,
                                    seq_shape_spec *spec)
{
    if ((spec->target = seq_object_resolve(vm, id)))
        return SEQ_OK;
    uint32_t remembered = seq_object_recall(vm, id);
    if (!remembered)
        return seq_object_refuse_gone(vm, id);
    spec->point = seq_point_across(&vm->motion, 0, seq_parent_of(&vm->motion, follower),
                                   *seq_cell_of(&vm->motion, remembered, SEQ_POSITION));
    return SEQ_OK;
}

static seq_status shape_count_swings(seq_vm *vm, double count, double seconds, seq_shape_spec *spec)
{
    bool shakes = spec->kind == SEQ_SHAPE_SHAKE;
    spec->swings = shakes ? count * fabs(seconds) : count;
    if (count > 0 && spec->swings < SEQ_MOST_SWINGS)
        return SEQ_OK;
    return seq_refuse(vm, SEQ_ERR_RANGE, "the number after '%s' must be finite and above 0",
                      shakes ? "shake" : "punch");
}

seq_status seq_order_make_shaped(seq_vm *vm, const seq_clauses *clauses,
                                 const seq_shape_clauses *shape, seq_order *order)
{
    seq_shape_spec spec = shape->spec;
    if ((spec.kind == SEQ_SHAPE_LAG || spec.kind == SEQ_SHAPE_LAG_FACE) && !(clauses->time > 0))
        return seq_refuse(vm, SEQ_ERR_RANGE, "the time after 'lag' must be finite and above 0");
    SEQ_TRY(order_fill(vm, clauses, order));
    SEQ_TRY(seq_cell_check(vm, order->property, &spec.hop));
    SEQ_TRY(seq_cell_check(vm, order->property, &spec.point));
    if (spec.follows)
        SEQ_TRY(shape_find_target(vm, order->object, shape->target, &spec));
    if (spec.kind == SEQ_SHAPE_SHAKE || spec.kind == SEQ_SHAPE_PUNCH)
        SEQ_TRY(shape_count_swings(vm, shape->count, clauses->time, &spec));
    /* The stream moves on only once nothing can fail. */
    uint64_t random = vm->channels.at[shape->channel].random;
    if (spec.kind == SEQ_SHAPE_SHAKE)
        spec.seed = (uint32_t)(seq_random_next(&random) >> 32);
    if (!seq_order_shape(&vm->motion, order, &spec))
        return SEQ_ERR_MEMORY;
    vm->channels.at[shape->channel].random = random;
    return SEQ_OK;
}

seq_status seq_order_check_path(seq_vm *vm, const seq_order *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (seq_cell_check(vm, order->property, seq_order_points(&vm->motion, order) + i)) {
            seq_order_discard(&vm->motion, order);
            return SEQ_ERR_RANGE;
        }
    }
    return SEQ_OK;
}
