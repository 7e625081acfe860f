/* Checks the clauses of an action, from a script or the host, and makes its order for the motion
 * layer. */
#include "vm/world/orders.h"

#include "motion/rotation.h"
#include "vm/world/channels.h"
#include "vm/world/values.h"

/* More swings than this cannot be told apart. */
#define MOST_SWINGS 1e15

seq_status seq_order_make(seq_vm *vm, const seq_clauses *clauses, seq_order *order)
{
    const seq_motion *m = &vm->motion;
    const seq_column_info *column = &m->columns.at[clauses->property];
    uint32_t ease = seq_ease_number(vm, clauses->ease);
    if (ease == SEQ_NO_INDEX)
        return seq_refuse(vm, SEQ_ERR_STALE, "the easing is unknown");
    order->goal = clauses->goal;
    order->delay = order->duration = 0;
    order->speed = clauses->speed ? clauses->time : 0;
    order->rate = clauses->rate * clauses->timescale;
    order->easing = seq_easing_of(m, ease);
    order->object = clauses->object;
    order->property = clauses->property;
    order->clock = clauses->clock;
    order->shape = 0;
    order->blend = clauses->by ? column->by : column->to;
    order->parts = (uint8_t)clauses->parts;
    order->from_parts = (uint8_t)clauses->from_parts;
    order->lost = 0;
    order->yoyo = clauses->yoyo;

    SEQ_TRY(seq_scale_check(vm, clauses->timescale));
    if (clauses->speed && !(clauses->time > 0 && clauses->time <= DBL_MAX))
        return seq_refuse(vm, SEQ_ERR_RANGE, "a speed must be finite and above 0");
    if ((clauses->delay != 0 && !seq_duration_make(clauses->delay, order->rate, &order->delay)) ||
        (!clauses->speed && !seq_duration_make(clauses->time, order->rate, &order->duration)))
        return seq_refuse_duration(vm);
    SEQ_TRY(seq_cell_check(vm, clauses->property, &clauses->goal));
    if (order->blend == SEQ_BLEND_CLAMPED || order->blend == SEQ_BLEND_SLERP)
        order->goal = seq_motion_absolute(m, clauses->property, clauses->goal);
    if (clauses->from_parts) {
        SEQ_TRY(seq_cell_check(vm, clauses->property, &clauses->from));
        order->from = seq_motion_absolute(m, clauses->property, clauses->from);
    }
    if (order->blend != SEQ_BLEND_SLERP || !clauses->from_parts)
        return SEQ_OK;
    int differences = 0;
    for (int i = 0; i < 3; i++)
        differences += clauses->from.parts[i] != clauses->goal.parts[i];
    seq_bend angles = {.kind = SEQ_BEND_ANGLES, .point = clauses->from, .arc = clauses->goal};
    if (differences == 1 && !(order->shape = seq_bend_create(&vm->motion, &angles)))
        return SEQ_ERR_MEMORY;
    return SEQ_OK;
}

seq_status seq_order_bend(seq_vm *vm, const seq_clauses *clauses, const seq_curl *curl,
                          seq_order *order)
{
    seq_bend bend = {.arc = curl->arc,
                     .point = curl->point,
                     .swings = curl->count,
                     .kind = curl->kind,
                     .follows = curl->follows,
                     .target = seq_object_resolve(vm, curl->target),
                     .self = order->object,
                     .given = order->parts,
                     .via_count = curl->via_count};
    seq_order_discard(&vm->motion, order);
    SEQ_TRY(seq_cell_check(vm, order->property, &curl->arc));
    SEQ_TRY(seq_cell_check(vm, order->property, &curl->point));
    if (curl->follows && !bend.target) {
        uint32_t remembered = seq_object_recall(vm, curl->target);
        if (!remembered)
            return seq_object_refuse_gone(vm, curl->target);
        bend.point = *seq_cell_of(&vm->motion, remembered, SEQ_POSITION);
    }
    if (curl->kind == SEQ_BEND_SHAKE || curl->kind == SEQ_BEND_PUNCH) {
        bend.swings *= curl->kind == SEQ_BEND_SHAKE ? fabs(clauses->time) : 1;
        if (!(curl->count > 0 && bend.swings < MOST_SWINGS))
            return seq_refuse(vm, SEQ_ERR_RANGE, "the number after '%s' must be finite and above 0",
                              curl->kind == SEQ_BEND_SHAKE ? "shake" : "punch");
    }
    if (!(order->shape = seq_bend_create(&vm->motion, &bend)))
        return SEQ_ERR_MEMORY;
    if (curl->kind == SEQ_BEND_SHAKE)
        vm->motion.bends.at[order->shape].seed =
            seq_random_next(&vm->channels.at[clauses->channel].random);
    for (uint32_t i = 0; i < 3; i++)
        if (curl->arc.parts[i] != 0)
            order->parts |= (uint8_t)(1U << i);
    order->parts &= (uint8_t)vm->motion.columns.at[order->property].parts;
    return SEQ_OK;
}

seq_status seq_order_check_via(seq_vm *vm, seq_order *order)
{
    for (uint32_t i = 0; i < vm->motion.bends.at[order->shape].via_count; i++) {
        if (seq_cell_check(vm, order->property, seq_bend_points(&vm->motion, order->shape) + i)) {
            seq_bend_free(&vm->motion, order->shape);
            return SEQ_ERR_RANGE;
        }
    }
    return SEQ_OK;
}
