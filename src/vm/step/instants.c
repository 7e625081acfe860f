/* From one instant to the next. Most instants have a single timer, which is dealt with directly.
 * firing.c puts those with several on the agenda. */
#include "vm/step/step.h"

#include "vm/interpret/interpret.h"
#include "vm/step/firing.h"
#include "vm/step/prefetch.h"
#include "vm/step/retime.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/jobs.h"

/* Moves the time on, and says whether it got there. The motion layer stops short where an action
 * has to be looked at first. */
SEQ_INLINE bool move_time(seq_vm *vm, seq_time to)
{
    return seq_motion_advance(&vm->motion, to);
}

/* Lands an action whose waiter is not 0, and lets its task go on. */
SEQ_INLINE void action_fire_alone(seq_vm *vm, uint32_t clock, uint32_t action)
{
    seq_waiter waiter = *seq_action_waiter(&vm->motion, action);
    uint32_t task = seq_waiter_task(waiter);
    bool is_usual = !(waiter & SEQ_WAITER_HAS_SPAN) &&
                    (!task || seq_task_has_code(seq_task_at(vm, task))) &&
                    seq_action_land_plain(&vm->motion, action);
    if (SEQ_UNLIKELY(!is_usual)) {
        seq_dispatch(vm, seq_action_is_delayed(&vm->motion, action)
                             ? (seq_work_item){.kind = SEQ_DO_ACTION_DUE, .index = action}
                             : seq_action_time_is_up(vm, action));
        return;
    }
    *seq_action_timer(&vm->motion, action) = SEQ_NO_TICKET;
    if (!task) {
        seq_tween_over(vm, vm->schedules.at[clock].channel);
    } else if (!(waiter & SEQ_WAITER_LISTS) || seq_listed_action_over(vm, task)) {
        seq_task_at(vm, task)->wait = SEQ_WAIT_NONE;
        seq_task_run(vm, task);
    }
}

/* The instant of a timer that is the only one due. Every list of work items is empty, and so has
 * its headroom. */
SEQ_INLINE void fire_alone(seq_vm *vm, uint32_t clock, seq_timer timer)
{
    uint32_t owner = seq_timer_owner(timer);
    seq_timer_fire(vm, clock, timer);
    seq_clock_pin(&vm->motion, clock, timer.due);
    seq_motion_begin_instant(&vm->motion);
    vm->last_active = seq_vm_now(vm);
    vm->turn++;
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION) {
        action_fire_alone(vm, clock, owner);
    } else if (seq_timer_owner_kind(timer) == SEQ_OWNER_REQUEST) {
        seq_dispatch(vm, (seq_work_item){.kind = SEQ_DO_EXPIRE, .index = owner});
    } else {
        seq_dispatch(vm, (seq_work_item){.kind = SEQ_DO_WAKE, .index = owner});
    }
}

/* Takes the first timer out of the queue if it is live and the only one of its time. */
SEQ_INLINE bool take_lone_timer(seq_vm *vm, seq_timers *timers, const seq_timer *first)
{
    seq_timer_memory *shared = &vm->timer_memory;
    if (!first || !seq_timer_is_live(vm, *first) ||
        !seq_timers_first_is_alone(shared, timers, first))
        return false;
    /* A stand-in may have to be put off. */
    if (seq_timer_owner_kind(*first) == SEQ_OWNER_TASK &&
        seq_task_at(vm, seq_timer_owner(*first))->wait == SEQ_WAIT_HOST)
        return false;
    seq_timers_take(shared, timers, first);
    seq_prefetch_ahead(vm, timers);
    return true;
}

SEQ_APART static seq_status fire_through_agenda(seq_vm *vm, uint32_t clock, seq_time due)
{
    const seq_timer *front = NULL;
    SEQ_TRY(seq_timers_front(vm, clock, due, &front));
    if (!front)
        return SEQ_OK;
    SEQ_TRY(seq_timers_fire_all(vm, clock, due));
    seq_clock_pin(&vm->motion, clock, due);
    seq_instant_begin(vm);
    return SEQ_OK;
}

/* Runs the instants of a clock up to a time before which no other clock is due. It returns early if
 * that may have changed. The clock's place in the heap is left too early meanwhile. */
static seq_status run_clock(seq_vm *vm, uint32_t clock, seq_time last)
{
    for (vm->clocks_changed = false; !vm->clocks_changed && !vm->leapers.count;) {
        seq_timers *timers = seq_timers_of(vm, clock);
        const seq_timer *first = seq_timers_first(&vm->timer_memory, timers);
        seq_timer timer =
            first ? *first : (seq_timer){seq_timers_bound(&vm->timer_memory, timers), 0};
        seq_time when = seq_clock_due(&vm->motion, clock, timer.due);
        if (when > last || !move_time(vm, when))
            break;
        if (take_lone_timer(vm, timers, first))
            fire_alone(vm, clock, timer);
        else
            SEQ_TRY(fire_through_agenda(vm, clock, timer.due));
        if (seq_has_work(vm))
            SEQ_TRY(seq_settle(vm, false));
    }
    return SEQ_OK;
}

/* When the next clock but one is due. */
static seq_time second_due(const seq_vm *vm)
{
    seq_time when = SEQ_NEVER;
    for (uint32_t i = 1; i < 3 && i < vm->due_clocks.count; i++)
        when = vm->due_clocks.at[i].when < when ? vm->due_clocks.at[i].when : when;
    return when;
}

static seq_status run_due(seq_vm *vm, seq_time until)
{
    seq_time second = second_due(vm);
    if (second <= seq_vm_now(vm))
        return seq_clocks_fire_together(vm);
    uint32_t clock = vm->due_clocks.at[0].clock;
    seq_status status = run_clock(vm, clock, second <= until ? second - 1 : until);
    if (seq_schedule_is_live(vm, clock))
        seq_schedule_update(vm, clock);
    return status;
}

seq_status seq_advance(seq_vm *vm, seq_time until)
{
    for (;;) {
        if (seq_has_work(vm))
            SEQ_TRY(seq_settle(vm, false));
        if (SEQ_UNLIKELY(seq_motion_has_retimed(&vm->motion)))
            SEQ_TRY(seq_actions_retime(vm));
        if (SEQ_UNLIKELY(vm->leapers.count)) {
            SEQ_TRY(seq_leap(vm));
            continue;
        }
        seq_time when = vm->due_clocks.at[0].when;
        if (!move_time(vm, when < until ? when : until))
            continue;
        if (when > until)
            return SEQ_OK;
        SEQ_TRY(run_due(vm, until));
    }
}
