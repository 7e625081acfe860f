/* Setting the timers of actions whose ends have moved. */
#include "vm/step/retime.h"

#include "vm/tasks/actions.h"

/* The action was accepted earlier, so the limit on memory does not hold it up. */
static bool retime_reserve(seq_vm *vm, uint32_t clock)
{
    seq_memory unlimited = seq_memory_unlimited(SEQ_MEMORY(vm));
    bool room = seq_timers_reserve(&unlimited, &vm->timer_memory, &vm->schedules.at[clock].timers);
    seq_memory_settle(SEQ_MEMORY(vm), &unlimited);
    return room;
}

seq_status seq_actions_retime(seq_vm *vm)
{
    seq_motion *m = &vm->motion;
    for (uint32_t action; (action = seq_motion_take_retimed(m));) {
        uint32_t clock = seq_action_clock(m, action);
        seq_timer_cancel(vm, clock, seq_action_timer(m, action));
        if (!retime_reserve(vm, clock)) {
            seq_action_retime(m, action);
            return SEQ_ERR_MEMORY;
        }
        seq_wait_for wait = seq_action_wait(m, action);
        uint32_t skipper = wait.is_background ? 0 : seq_waiter_task(*seq_action_waiter(m, action));
        seq_action_set_timer(vm, action, skipper, clock,
                             seq_time_add(seq_reading(m, clock), wait.left));
    }
    return SEQ_OK;
}

seq_work_item seq_action_time_is_up(seq_vm *vm, uint32_t action)
{
    if (!seq_action_outlasts_timer(&vm->motion, action))
        return seq_action_land(vm, action);
    *seq_action_timer(&vm->motion, action) = SEQ_NO_TICKET;
    return (seq_work_item){.kind = SEQ_DO_NOTHING};
}
