/* The instruction that starts an action. */
#include "vm/interpret/act.h"

#include "motion/clips/clips.h"
#include "vm/tasks/overlap.h"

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

SEQ_APART seq_status seq_run_act(seq_run *r, const seq_action_spec *spec, uint32_t object,
                                 seq_waiter waiter)
{
    seq_vm *vm = r->vm;
    seq_order order;
    SEQ_TRY(seq_run_read_order(r, spec, object, seq_run_task(r)->clock,
                               seq_task_channel(vm, r->task), seq_run_frame(r)->rate, &order));
    if (spec->flags & SEQ_ACTION_OWN_PACE)
        order.speed = SEQ_OWN_PACE;
    if (spec->overlap != SEQ_NO_OPERAND)
        SEQ_TRY(prepare_overlap(r, &order));
    SEQ_TRY(seq_act(vm, waiter, &order));
    seq_run_charge_motion(r, SEQ_COST_ACTION);
    if (seq_run_task(r)->wait != SEQ_WAIT_NONE)
        r->task = 0;
    return SEQ_OK;
}

SEQ_INLINE bool act_plainly(const seq_run *r, const seq_action_spec *spec, uint32_t object,
                            seq_waiter waiter)
{
    seq_plain_action plain;
    plain.object = object;
    return seq_run_read_plain(r, spec, &plain) && seq_act_plain(r->vm, waiter, &plain);
}

/* Finds the object, or gives 0 if the action is dropped. A task that lists its actions goes on, and
 * waits for them at a JOIN. */
SEQ_INLINE seq_status act_prepare(seq_run *r, const seq_instruction *in, uint32_t *object,
                                  seq_waiter *waiter)
{
    seq_vm *vm = r->vm;
    *object = seq_object_resolve(vm, seq_run_slot(r, vm->program->actions.at[in->a].object)->bits);
    *waiter = r->task;
    if (SEQ_UNLIKELY(!*object)) {
        seq_task_note_drop(vm, r->task);
        return SEQ_OK;
    }
    if (in->mode) {
        SEQ_TRY(seq_action_list_reserve(vm, r->task));
        seq_run_find_spaces(r);
    }
    if (seq_run_task(r)->flags & SEQ_LISTS_ACTIONS)
        *waiter |= SEQ_WAITER_LISTS;
    return SEQ_OK;
}

/* The long way, for the object and for any members that follow it. */
static seq_status act_on_all(seq_run *r, const seq_instruction *in, uint32_t object,
                             seq_waiter waiter)
{
    SEQ_TRY(seq_run_act(r, &r->vm->program->actions.at[in->a], object, waiter));
    return in->mode ? seq_run_crowd(r, in) : SEQ_OK;
}

SEQ_OP(ACT)
{
    uint32_t object = 0;
    seq_waiter waiter = 0;
    SEQ_TRY(act_prepare(r, in, &object, &waiter));
    return object ? act_on_all(r, in, object, waiter) : SEQ_OK;
}

SEQ_OP(PLAIN_ACT)
{
    const seq_action_spec *spec = &r->vm->program->actions.at[in->a];
    uint32_t object = 0;
    seq_waiter waiter = 0;
    SEQ_TRY(act_prepare(r, in, &object, &waiter));
    if (SEQ_UNLIKELY(!object))
        return SEQ_OK;
    if (SEQ_UNLIKELY(!act_plainly(r, spec, object, waiter)))
        return act_on_all(r, in, object, waiter);
    seq_run_charge(r, SEQ_COST_ACTION);
    r->task = waiter & SEQ_WAITER_LISTS ? r->task : 0;
    return SEQ_UNLIKELY(in->mode) ? seq_run_crowd(r, in) : SEQ_OK;
}
