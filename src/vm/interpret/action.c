/* Reading the clauses of an action into its order. */
#include "vm/interpret/run.h"
#include "vm/world/orders.h"

static seq_cell vector_cell(const seq_slot *slots)
{
    seq_vec3 vector = seq_slot_vector(slots);
    return seq_cell_make(vector.x, vector.y, vector.z, 0);
}

SEQ_INLINE bool spec_bends(const seq_action_spec *spec)
{
    return spec->flags >= SEQ_ACTION_TOWARD || spec->arc != SEQ_NO_OPERAND ||
           spec->goal_type == SEQ_TYPE_OBJECT;
}

/* Also reads the goal, where that is no plain value. */
static seq_curl read_curl(const seq_run *r, const seq_action_spec *spec, seq_clauses *clauses)
{
    const seq_slot *goal = seq_run_slot(r, spec->goal);
    seq_curl curl = {.follows = spec->goal_type == SEQ_TYPE_OBJECT};
    if (curl.follows)
        curl.target = goal->bits;
    if (spec->arc_type == SEQ_TYPE_NUMBER)
        curl.arc.parts[1] = (float)seq_run_slot(r, spec->arc)->number;
    else if (spec->arc != SEQ_NO_OPERAND)
        curl.arc = vector_cell(seq_run_slot(r, spec->arc));

    if (spec->flags & SEQ_ACTION_TOWARD) {
        curl.kind = spec->goal_type == SEQ_TYPE_VEC2 ? SEQ_BEND_FACE_FLAT : SEQ_BEND_FACE;
        if (!curl.follows)
            curl.point = vector_cell(goal);
    } else if (spec->flags & SEQ_ACTION_VIA) {
        curl.kind = SEQ_BEND_VIA;
        curl.via_count = spec->via_count;
    } else if (spec->flags & SEQ_ACTION_AROUND) {
        curl.kind = SEQ_BEND_AROUND;
        curl.point = vector_cell(seq_run_slot(r, spec->extra));
        seq_spread(r->vm, SEQ_ROTATION, 0, spec->goal_type, goal, &clauses->goal);
        clauses->parts = spec->goal_type == SEQ_TYPE_NUMBER ? SEQ_XY : SEQ_XYZ;
    } else if (spec->flags & (SEQ_ACTION_SHAKE | SEQ_ACTION_PUNCH)) {
        curl.kind = spec->flags & SEQ_ACTION_SHAKE ? SEQ_BEND_SHAKE : SEQ_BEND_PUNCH;
        curl.count = seq_run_slot(r, spec->extra)->number;
    }
    return curl;
}

SEQ_APART static seq_status make_bent_order(const seq_run *r, const seq_action_spec *spec,
                                            seq_clauses clauses, seq_order *order)
{
    seq_vm *vm = r->vm;
    seq_curl curl = read_curl(r, spec, &clauses);
    SEQ_TRY(seq_order_make(vm, &clauses, order));
    SEQ_TRY(seq_order_bend(vm, &clauses, &curl, order));
    for (uint32_t i = 0; i < curl.via_count; i++)
        seq_bend_points(&vm->motion, order->shape)[i] =
            vector_cell(seq_run_slot(r, spec->extra) + (size_t)2 * i);
    return seq_order_check_via(vm, order);
}

seq_status seq_run_read_order(const seq_run *r, const seq_action_spec *spec, uint32_t object,
                              uint32_t clock, uint32_t channel, double rate, seq_order *order)
{
    seq_vm *vm = r->vm;
    /* Field by field, because clearing the whole is slow. */
    seq_clauses clauses;
    clauses.object = object;
    clauses.property = vm->links.at[spec->property];
    clauses.clock = clock;
    clauses.channel = channel;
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
    if (spec->goal_type != SEQ_TYPE_OBJECT && !(spec->flags & SEQ_ACTION_TOWARD))
        clauses.parts = seq_spread(vm, clauses.property, spec->part, spec->goal_type,
                                   seq_run_slot(r, spec->goal), &clauses.goal);
    if (spec->from != SEQ_NO_OPERAND)
        clauses.from_parts = seq_spread(vm, clauses.property, spec->part, spec->from_type,
                                        seq_run_slot(r, spec->from), &clauses.from);
    return spec_bends(spec) ? make_bent_order(r, spec, clauses, order)
                            : seq_order_make(vm, &clauses, order);
}
