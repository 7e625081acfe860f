/* Timers as their owners see them: setting one for a task, cancelling it, and telling the live from
 * the dead. */
#ifndef SEQ_VM_TASKS_TICKETS_H
#define SEQ_VM_TASKS_TICKETS_H

#include "vm/tasks/tasks.h"

/* Where the timer's owner keeps its ticket. */
SEQ_INLINE seq_ticket *seq_timer_ticket_at(const seq_vm *vm, seq_timer timer)
{
    uint32_t owner = seq_timer_owner(timer);
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        return seq_action_timer(&vm->motion, owner);
    return seq_timer_owner_kind(timer) == SEQ_OWNER_TASK ? &seq_task_at(vm, owner)->timer
                                                         : &vm->request_timers.at[owner];
}

SEQ_INLINE bool seq_timer_is_live(const seq_vm *vm, seq_timer timer)
{
    return seq_ticket_matches(*seq_timer_ticket_at(vm, timer), timer);
}

/* Makes sure that the channel is among those that may have to leap. */
void seq_channel_may_leap(seq_vm *vm, uint32_t channel);
/* Takes the first channel off the heap of those. */
void seq_leapers_pop(seq_vm *vm);
/* From now on, a channel that is being finished leaps to this timer, if it is armed. */
void seq_ticket_cause_leap(seq_vm *vm, uint32_t clock, seq_ticket *ticket);
/* Leaves the timer in its queue, dead. The ticket may be in any state. */
void seq_ticket_revoke(seq_vm *vm, uint32_t clock, seq_ticket *ticket);
/* Sweeps the clock's queue if it is mostly dead, so that cancelled timers do not pile up. */
void seq_timers_tidy(seq_vm *vm, uint32_t clock);

SEQ_INLINE void seq_timer_cancel(seq_vm *vm, uint32_t clock, seq_ticket *ticket)
{
    if (seq_ticket_is_armed(*ticket)) {
        seq_ticket_revoke(vm, clock, ticket);
        seq_timers_tidy(vm, clock);
    }
    *ticket = SEQ_NO_TICKET;
}

/* Starts a `delay` or the like, whose timer's room is reserved. */
SEQ_INLINE void seq_sleep(seq_vm *vm, uint32_t task, seq_time duration)
{
    seq_task *record = seq_task_at(vm, task);
    record->awaited.duration = duration;
    if (!duration)
        return;
    record->awaited.due = seq_time_add(seq_task_reading(vm, task), duration);
    record->timer = seq_timer_set(vm, record->clock, record->awaited.due, SEQ_OWNER_TASK, task);
    if (seq_task_is_skipping(vm, record))
        seq_ticket_cause_leap(vm, record->clock, &record->timer);
}

#endif
