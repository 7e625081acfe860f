/* The host's tweens: the rules that the compiler checks for a script's, checked at run
 * time. */
#include "vm/host/tweens.h"

#include "program/verify.h"
#include "vm/host/lookup.h"
#include "vm/world/orders.h"

SEQ_INLINE seq_cell point_cell(seq_vec3 point, uint32_t parts)
{
    return seq_cell_make(parts & SEQ_X ? point.x : 0, parts & SEQ_Y ? point.y : 0,
                         parts & SEQ_Z ? point.z : 0, 0);
}

static bool shape_arcs(const seq_shape *shape)
{
    return shape->arc.x != 0 || shape->arc.y != 0 || shape->arc.z != 0;
}

static bool shape_makes_sense(const seq_vm *vm, const seq_clauses *clauses, const seq_shape *shape)
{
    const seq_column_info *column = &vm->motion.columns.at[clauses->property];
    bool travels = column->by == SEQ_BLEND_ADD && column->parts != SEQ_X;
    bool arcs = shape_arcs(shape);
    bool wobbles = shape->shake != 0 || shape->punch != 0, aims = shape->target.id || shape->toward;
    int ways = (shape->via_count != 0) + (shape->around != NULL) + aims + (shape->shake != 0) +
               (shape->punch != 0);
    if (ways > 1 || (arcs && (!travels || wobbles || shape->around)))
        return false;
    if (shape->via_count)
        return travels && !clauses->by && shape->via && shape->via_count <= SEQ_MAX_VIA_POINTS;
    if (shape->around)
        return travels && clauses->by;
    if (wobbles)
        return clauses->by && !clauses->speed && !clauses->yoyo;
    return !aims || (!clauses->by && (clauses->property == SEQ_ROTATION ||
                                      (clauses->property == SEQ_POSITION && !shape->toward)));
}

static seq_curl shape_curl(const seq_tween *tween, seq_clauses *clauses)
{
    const seq_shape *shape = tween->shape;
    seq_curl curl = {.arc = point_cell(shape->arc, SEQ_XYZ),
                     .target = shape->target.id,
                     .follows = shape->target.id != 0,
                     .count = shape->shake + shape->punch,
                     .via_count = (uint32_t)shape->via_count};
    if (shape->via_count) {
        curl.kind = SEQ_BEND_VIA;
    } else if (shape->around) {
        curl.kind = SEQ_BEND_AROUND;
        curl.point = point_cell(*shape->around, SEQ_XYZ);
        clauses->goal = point_cell(tween->to, SEQ_XYZ);
    } else if (shape->shake != 0 || shape->punch != 0) {
        curl.kind = shape->shake != 0 ? SEQ_BEND_SHAKE : SEQ_BEND_PUNCH;
    } else if (clauses->property == SEQ_ROTATION && (shape->toward || curl.follows)) {
        curl.kind = tween->parts == SEQ_XY ? SEQ_BEND_FACE_FLAT : SEQ_BEND_FACE;
        curl.point = point_cell(tween->to, SEQ_XYZ);
    }
    return curl;
}

SEQ_APART static seq_status shaped_order(seq_vm *vm, const seq_tween *tween, seq_clauses given,
                                         seq_order *order)
{
    seq_clauses *clauses = &given;
    const seq_shape *shape = tween->shape;
    if (!shape_makes_sense(vm, clauses, shape))
        return SEQ_ERR_RANGE;
    if (shape->target.id && !seq_alive(vm, shape->target))
        return SEQ_ERR_STALE;
    seq_curl curl = shape_curl(tween, clauses);
    SEQ_TRY(seq_order_make(vm, clauses, order));
    if (curl.kind == SEQ_BEND_PLAIN && !curl.follows && !shape_arcs(shape))
        return SEQ_OK;
    SEQ_TRY(seq_order_bend(vm, clauses, &curl, order));
    for (uint32_t i = 0; i < curl.via_count; i++)
        seq_bend_points(&vm->motion, order->shape)[i] = point_cell(shape->via[i], SEQ_XYZ);
    return seq_order_check_via(vm, order);
}

seq_status seq_tween_order(seq_vm *vm, seq_object object, seq_property property, uint32_t channel,
                           const seq_tween *tween, seq_order *order)
{
    seq_clauses clauses;
    SEQ_TRY(seq_cell_resolve(vm, object, property, &clauses.object, &clauses.property));
    const seq_column_info *column = &vm->motion.columns.at[clauses.property];
    uint32_t parts = tween->parts ? (uint32_t)tween->parts : column->parts;
    if (!column->parts)
        return SEQ_ERR_TYPE;
    bool faces =
        tween->shape && (tween->shape->toward || tween->shape->target.id) && parts == SEQ_XY;
    if (property == SEQ_ROTATION && faces)
        parts = SEQ_XYZ;
    if (parts & ~column->parts || (property == SEQ_ROTATION && parts != SEQ_XYZ) ||
        (tween->speed != 0 && tween->seconds != 0) ||
        (tween->relative &&
         (column->by == column->to || (column->by == SEQ_BLEND_MULTIPLY && tween->speed != 0))))
        return SEQ_ERR_RANGE;
    clauses.channel = channel;
    clauses.clock = vm->channels.at[channel].clock;
    clauses.parts = parts;
    clauses.goal = point_cell(tween->to, parts);
    clauses.from_parts = tween->from ? parts : 0;
    if (tween->from)
        clauses.from = point_cell(*tween->from, parts);
    if (seq_column_is_precise(&vm->motion, clauses.property)) {
        clauses.goal = seq_cell_from_number(tween->to.x);
        clauses.from = seq_cell_from_number(tween->from ? tween->from->x : 0);
    }
    clauses.speed = tween->speed != 0;
    clauses.time = clauses.speed ? tween->speed : tween->seconds;
    clauses.delay = tween->delay;
    clauses.rate = 1;
    clauses.timescale = tween->timescale != 0 ? tween->timescale : 1;
    clauses.ease = (uint64_t)tween->ease;
    clauses.by = tween->relative;
    clauses.yoyo = tween->yoyo;
    return tween->shape ? shaped_order(vm, tween, clauses, order)
                        : seq_order_make(vm, &clauses, order);
}
