/* The instruction that starts an action. */
#include "vm/interpret/run.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/overlap.h"
#include "vm/world/properties.h"

static seq_status prepare_overlap(const seq_run *r, seq_order *order)
{
    seq_time overlap = 0;
    seq_status status = seq_overlap_check(r->vm, r->task, order->rate, &overlap);
    if (status == SEQ_OK)
        seq_run_task(r)->flags |= SEQ_OVERLAPS;
    else
        seq_order_discard(&r->vm->motion, order);
    return status;
}

SEQ_APART static seq_status act_in_full(seq_run *r, const seq_action_spec *spec, uint32_t object,
                                        seq_waiter waiter)
{
    seq_vm *vm = r->vm;
    seq_order order;
    SEQ_TRY(seq_run_read_order(r, spec, object, seq_run_task(r)->clock,
                               seq_task_channel(vm, r->task), seq_run_frame(r)->rate, &order));
    if (spec->overlap != SEQ_NO_OPERAND)
        SEQ_TRY(prepare_overlap(r, &order));
    SEQ_TRY(seq_act(vm, waiter, &order));
    seq_run_charge_motion(r, SEQ_COST_ACTION);
    if (seq_run_task(r)->wait != SEQ_WAIT_NONE)
        r->task = 0;
    return SEQ_OK;
}

SEQ_INLINE bool spec_is_plain(const seq_action_spec *spec)
{
    return !(spec->flags & ~(uint32_t)SEQ_ACTION_BY) && spec->goal_type != SEQ_TYPE_OBJECT &&
           (spec->from & spec->delay & spec->timescale & spec->arc & spec->overlap) ==
               SEQ_NO_OPERAND;
}

SEQ_INLINE bool act_plainly(const seq_run *r, const seq_action_spec *spec, uint32_t object,
                            seq_waiter waiter)
{
    seq_vm *vm = r->vm;
    seq_plain_action plain;
    uint32_t ease = seq_ease_number(vm, seq_run_bits(r, spec->ease));
    if (ease == SEQ_NO_INDEX || !seq_duration_make(seq_run_slot(r, spec->time)->number,
                                                   seq_run_frame(r)->rate, &plain.duration))
        return false;
    plain.object = object;
    plain.property = vm->links.at[spec->property];
    plain.clock = seq_run_task(r)->clock;
    plain.parts = seq_spread(vm, plain.property, spec->part, spec->goal_type,
                             seq_run_slot(r, spec->goal), &plain.goal);
    plain.blend = seq_column_blend(&vm->motion, plain.property, spec->flags & SEQ_ACTION_BY);
    plain.table = seq_easing_of(&vm->motion, ease).table;
    return seq_act_plain(vm, waiter, &plain);
}

/* The task goes on, and waits for this action and others at a JOIN. */
SEQ_APART static seq_status act_listed(seq_run *r, const seq_action_spec *spec, uint32_t object)
{
    seq_waiter waiter = r->task | SEQ_WAITER_LISTS;
    SEQ_TRY(seq_action_list_reserve(r->vm, r->task));
    seq_run_find_spaces(r);
    if (!spec_is_plain(spec) || !act_plainly(r, spec, object, waiter))
        return act_in_full(r, spec, object, waiter);
    seq_run_charge(r, SEQ_COST_ACTION);
    return SEQ_OK;
}

SEQ_OP(ACT)
{
    seq_vm *vm = r->vm;
    const seq_action_spec *spec = &vm->program->actions.at[in->a];
    uint32_t object = seq_object_resolve(vm, seq_run_slot(r, spec->object)->bits);
    if (SEQ_UNLIKELY(!object)) {
        seq_task_note_drop(vm, r->task);
        return SEQ_OK;
    }
    if (in->mode)
        return act_listed(r, spec, object);
    if (!spec_is_plain(spec) || !act_plainly(r, spec, object, r->task))
        return act_in_full(r, spec, object, r->task);
    seq_run_charge(r, SEQ_COST_ACTION);
    r->task = 0;
    return SEQ_OK;
}
