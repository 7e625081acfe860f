/* Actions and assignments as tasks see them: checking the clauses, and setting the timers. */
#include "vm/vm.h"

SEQ_HOT seq_status seq_act_reserve(seq_vm *vm, const seq_order *order)
{
    return seq_action_reserve(&vm->motion, order) && seq_timer_reserve(vm, order->clock)
               ? SEQ_OK
               : SEQ_ERR_MEMORY;
}

SEQ_APART void seq_act_end(seq_vm *vm, uint32_t task, seq_outcome outcome)
{
    bool replaced = seq_action_end(&vm->motion, seq_task_at(vm, task)->action, outcome == SEQ_DONE);
    seq_wait_ends(vm, task, replaced && outcome == SEQ_DONE ? SEQ_REPLACED : outcome);
}

SEQ_INLINE void act_attach(seq_vm *vm, uint32_t task, uint32_t action)
{
    seq_task_at(vm, task)->action = action;
    *seq_action_waiter(&vm->motion, action) = task;
}

static seq_status act_begin(seq_vm *vm, uint32_t task, seq_order *order, bool was_delayed)
{
    if (!seq_action_measure(&vm->motion, order))
        return seq_refuse_duration(vm);
    if (seq_action_assign_from(&vm->motion, order) && seq_is_traced(vm))
        seq_trace_assignment(vm, task, order->object, order->property);
    seq_time duration = seq_order_span(order);
    uint32_t channel = order->clock;
    act_attach(
        vm, task,
        seq_action_begin(&vm->motion, was_delayed ? seq_task_at(vm, task)->action : 0, order));
    seq_wait_begins(vm, task, SEQ_WAIT_ACTION);
    if (duration)
        seq_timer_set(vm, task, channel, duration, seq_task_timer_class(vm, task));
    else
        seq_act_end(vm, task, SEQ_DONE);
    return SEQ_OK;
}

SEQ_APART seq_status seq_act(seq_vm *vm, uint32_t task, seq_order *order)
{
    seq_status status = seq_act_reserve(vm, order);
    if (status == SEQ_OK) {
        order->reached = vm->motion.instant;
        if (!order->delay) {
            status = act_begin(vm, task, order, false);
        } else {
            if (seq_action_assign_early(&vm->motion, order) && seq_is_traced(vm))
                seq_trace_assignment(vm, task, order->object, order->property);
            act_attach(vm, task, seq_action_delay(&vm->motion, order));
            seq_task_at(vm, task)->wait = SEQ_WAIT_ACTION_DELAY;
            seq_timer_set(vm, task, order->clock, order->delay, seq_task_timer_class(vm, task));
            if (seq_is_traced(vm))
                seq_trace_wait(vm, task, SEQ_REACHED);
        }
    }
    if (status != SEQ_OK)
        seq_order_discard(&vm->motion, order);
    return status;
}

seq_status seq_act_after_delay(seq_vm *vm, uint32_t task)
{
    seq_order order = seq_action_wake(&vm->motion, seq_task_at(vm, task)->action);
    SEQ_TRY(seq_act_reserve(vm, &order));
    return act_begin(vm, task, &order, true);
}

SEQ_HOT void seq_sleep(seq_vm *vm, uint32_t task, seq_time duration)
{
    uint32_t channel = seq_task_channel(vm, task);
    seq_task_at(vm, task)->sleep = duration;
    if (duration)
        seq_timer_set(vm, task, channel, duration, seq_task_timer_class(vm, task));
}
