/* With many tasks, most of the time goes on waiting for memory. The sorted run of a queue tells
 * what is needed next, so each timer's records are fetched in stages while the timers before it
 * fire. */
#ifndef SEQ_VM_STEP_PREFETCH_H
#define SEQ_VM_STEP_PREFETCH_H

#include "vm/tasks/actions.h"
#include "vm/tasks/budget.h"

/* How many timers ahead each stage is, and the size of a queue whose records outgrow the cache. */
enum { SEQ_FETCH_OWNER = 12, SEQ_FETCH_TASK = 7, SEQ_FETCH_FRAME = 3, SEQ_FETCH_FROM = 1500 };

/* The task that the timer will let go on, or 0. */
SEQ_INLINE uint32_t seq_timer_task(const seq_vm *vm, seq_timer timer)
{
    uint32_t owner = seq_timer_owner(timer);
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        return seq_waiter_task(*seq_action_waiter(&vm->motion, owner));
    return seq_timer_owner_kind(timer) == SEQ_OWNER_TASK ? owner : 0;
}

SEQ_INLINE void seq_prefetch_ahead(const seq_vm *vm, const seq_timers *timers)
{
    if (timers->count < SEQ_FETCH_FROM || seq_timers_run_count(timers) <= SEQ_FETCH_OWNER)
        return;
    const seq_timer *run = seq_timers_run(&vm->timer_memory, timers);
    seq_timer timer = run[SEQ_FETCH_OWNER];
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        seq_action_prefetch_record(&vm->motion, seq_timer_owner(timer));

    timer = run[SEQ_FETCH_TASK];
    uint32_t task = seq_timer_task(vm, timer);
    if (task)
        seq_task_prefetch(vm, task);
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        seq_action_prefetch(&vm->motion, seq_timer_owner(timer));

    if ((task = seq_timer_task(vm, run[SEQ_FETCH_FRAME]))) {
        const seq_task *record = seq_task_at(vm, task);
        const char *frame = (const char *)seq_frame_at(vm, record->frame);
        SEQ_PREFETCH(frame);
        SEQ_PREFETCH(frame + 64);
        SEQ_PREFETCH(frame + 128);
        SEQ_PREFETCH(&vm->budgets.at[record->budget]);
    }
}

#endif
