/* The long way through an action's life: its delay, its beginning and its end. */
#include "vm/tasks/actions.h"

#include "vm/tasks/clips.h"
#include "vm/tasks/jobs.h"
#include "vm/tasks/overlap.h"

/* ---- Ending ---- */

/* Its timer is no longer armed. */
static seq_waiter action_end(seq_vm *vm, uint32_t action, seq_outcome outcome)
{
    seq_waiter waiter = *seq_action_waiter(&vm->motion, action);
    uint32_t clock = seq_action_clock(&vm->motion, action);
    *seq_action_timer(&vm->motion, action) = SEQ_NO_TICKET;
    if (!(outcome == SEQ_DONE && seq_action_land_plain(&vm->motion, action)) &&
        seq_action_end(&vm->motion, action, outcome == SEQ_DONE) && outcome == SEQ_DONE)
        outcome = SEQ_REPLACED;
    seq_task *task = seq_waiter_task(waiter) ? seq_task_at(vm, seq_waiter_task(waiter)) : NULL;
    if (task && task->kind == SEQ_TASK_TWEEN && outcome == SEQ_REPLACED)
        task->flags |= SEQ_LOST_A_PART;
    if (outcome == SEQ_REPLACED)
        seq_task_note_interruption(vm, seq_waiter_task(waiter));
    /* An overlap that is due in this instant keeps its turn. */
    if (task && task->flags & SEQ_OVERLAPS && seq_ticket_is_armed(task->timer))
        seq_timer_cancel(vm, task->clock, &task->timer);
    if (waiter & SEQ_WAITER_HAS_SPAN)
        seq_trace_end(vm, seq_span_id(SEQ_SPAN_ACTION, action), vm->schedules.at[clock].channel,
                      outcome);
    return waiter;
}

seq_waiter seq_action_close(seq_vm *vm, uint32_t action, seq_outcome outcome)
{
    seq_timer_cancel(vm, seq_action_clock(&vm->motion, action),
                     seq_action_timer(&vm->motion, action));
    return action_end(vm, action, outcome);
}

seq_work_item seq_waiter_release(seq_vm *vm, seq_waiter waiter)
{
    uint32_t task = seq_waiter_task(waiter);
    bool lists = waiter & SEQ_WAITER_LISTS;
    seq_work_item item = seq_task_item(vm, lists ? SEQ_DO_ACTION_OVER : SEQ_DO_RESUME, task);
    item.channel = (uint16_t)seq_task_channel(vm, task);
    if (!lists)
        seq_task_at(vm, task)->wait = SEQ_WAIT_NONE;
    return item;
}

seq_work_item seq_action_land(seq_vm *vm, uint32_t action)
{
    uint32_t channel = vm->schedules.at[seq_action_clock(&vm->motion, action)].channel;
    seq_waiter waiter = action_end(vm, action, SEQ_DONE);
    if (!seq_waiter_task(waiter))
        return (seq_work_item){.kind = SEQ_DO_TWEEN_OVER, .channel = (uint16_t)channel};
    seq_task *task = seq_task_at(vm, seq_waiter_task(waiter));
    if (task->kind == SEQ_TASK_TWEEN)
        task->flags |= SEQ_LANDED;
    return seq_waiter_release(vm, waiter);
}

void seq_task_cancel_actions(seq_vm *vm, uint32_t task)
{
    for (uint32_t cursor = 0, action; (action = seq_task_next_action(vm, task, &cursor));)
        seq_action_close(vm, action, SEQ_CANCELLED);
    if (seq_task_at(vm, task)->flags & SEQ_LISTS_ACTIONS)
        seq_action_list_free(vm, seq_task_at(vm, task));
}

/* ---- Starting ---- */

/* `recording` gets that of the clip which the order is about to move, if there is one. */
static seq_status act_reserve(seq_vm *vm, uint32_t task, const seq_order *order,
                              uint32_t *recording)
{
    if (SEQ_UNLIKELY(seq_column_is_progress(&vm->motion, order->property)))
        SEQ_TRY(seq_clip_prepare_order(vm, task, order, recording));
    bool overlaps = seq_task_at(vm, task)->flags & SEQ_OVERLAPS;
    return seq_action_reserve(&vm->motion, order) &&
                   (overlaps ? seq_overlap_reserve(vm, task) : seq_timer_reserve(vm, order->clock))
               ? SEQ_OK
               : SEQ_ERR_MEMORY;
}

static void act_wait(seq_vm *vm, uint32_t action, uint32_t clock, seq_moment moment, seq_time span)
{
    if (seq_is_traced(vm))
        seq_trace_action(vm, action, moment);
    if (span == SEQ_NEVER)
        *seq_action_timer(&vm->motion, action) = SEQ_NO_TICKET;
    else if (span)
        seq_action_set_timer(vm, action, seq_waiter_task(*seq_action_waiter(&vm->motion, action)),
                             clock, seq_time_add(seq_reading(&vm->motion, clock), span));
}

/* `action` is 0 unless it was delayed. It is 0 afterwards if the action took no time. */
static seq_status act_begin(seq_vm *vm, seq_waiter waiter, seq_order *order, uint32_t recording,
                            uint32_t *action)
{
    if (!seq_action_measure(&vm->motion, order))
        return seq_refuse_duration(vm);
    if (seq_action_assign_from(&vm->motion, order) && seq_is_traced(vm))
        seq_trace_assignment(vm, seq_waiter_task(waiter), order->object, order->property);
    seq_time span = seq_order_span(order);
    double rate = order->rate;
    uint32_t clock = order->clock, delayed = *action;
    *action = seq_action_begin(&vm->motion, delayed, order);
    if (!delayed)
        seq_action_await(vm, waiter, *action);
    act_wait(vm, *action, clock, SEQ_BEGAN, span);
    if (SEQ_UNLIKELY(recording))
        seq_clip_show(vm, seq_waiter_task(waiter), recording, order->reached, *action);
    if (!span) {
        action_end(vm, *action, SEQ_DONE);
        *action = 0;
    } else if (seq_task_at(vm, seq_waiter_task(waiter))->flags & SEQ_OVERLAPS) {
        seq_overlap_begin(vm, seq_waiter_task(waiter), rate, span);
    }
    return SEQ_OK;
}

static void act_delay(seq_vm *vm, seq_waiter waiter, seq_order *order, uint32_t recording)
{
    if (seq_action_assign_early(&vm->motion, order) && seq_is_traced(vm))
        seq_trace_assignment(vm, seq_waiter_task(waiter), order->object, order->property);
    if (SEQ_UNLIKELY(recording))
        seq_clip_show(vm, seq_waiter_task(waiter), recording, order->reached, 0);
    uint32_t action = seq_action_delay(&vm->motion, order);
    seq_action_await(vm, waiter, action);
    act_wait(vm, action, order->clock, SEQ_REACHED, order->delay);
}

static seq_status act_start(seq_vm *vm, seq_waiter waiter, seq_order *order)
{
    uint32_t task = seq_waiter_task(waiter), action = 0, recording = 0;
    order->reached = seq_motion_instant(&vm->motion);
    SEQ_TRY(act_reserve(vm, task, order, &recording));
    if (order->delay) {
        act_delay(vm, waiter, order, recording);
        return SEQ_OK;
    }
    SEQ_TRY(act_begin(vm, waiter, order, recording, &action));
    if (!action && waiter & SEQ_WAITER_LISTS) {
        seq_task_action_list(vm, seq_task_at(vm, task))->count--;
        seq_listed_action_over(vm, task);
    } else if (!action) {
        seq_task_at(vm, task)->wait = SEQ_WAIT_NONE;
    }
    return SEQ_OK;
}

seq_status seq_act(seq_vm *vm, seq_waiter waiter, seq_order *order)
{
    seq_status status = act_start(vm, waiter, order);
    if (status != SEQ_OK)
        seq_order_discard(&vm->motion, order);
    return status;
}

void seq_orders_discard(seq_vm *vm, const seq_order *orders, uint32_t count)
{
    while (count--)
        seq_order_discard(&vm->motion, &orders[count]);
}

seq_status seq_act_together(seq_vm *vm, uint32_t job, seq_order *orders, uint32_t count)
{
    if (count == 1)
        return seq_act(vm, job, orders);
    seq_status status = SEQ_OK;
    uint32_t taken = 0;
    while (status == SEQ_OK && taken < count &&
           (status = seq_action_list_reserve(vm, job)) == SEQ_OK)
        status = seq_act(vm, job | SEQ_WAITER_LISTS, &orders[taken++]);
    seq_orders_discard(vm, orders + taken, count - taken);
    seq_task *task = seq_task_at(vm, job);
    if (status == SEQ_OK && task->awaited.list.left)
        task->wait = SEQ_WAIT_LISTED_ACTIONS;
    else
        seq_task_cancel_actions(vm, job);
    return status;
}

seq_status seq_act_after_delay(seq_vm *vm, uint32_t action, seq_work_item *over)
{
    seq_waiter waiter = *seq_action_waiter(&vm->motion, action);
    seq_order order = seq_action_wake(&vm->motion, action);
    uint32_t recording = 0;
    SEQ_TRY(act_reserve(vm, seq_waiter_task(waiter), &order, &recording));
    SEQ_TRY(act_begin(vm, waiter, &order, recording, &action));
    *over = action ? (seq_work_item){.kind = SEQ_DO_NOTHING} : seq_waiter_release(vm, waiter);
    return SEQ_OK;
}

/* ---- Tweens without a task ---- */

static bool action_is_tween(const seq_vm *vm, uint32_t action)
{
    return seq_ticket_is_armed(*seq_action_timer(&vm->motion, action)) &&
           !seq_waiter_task(*seq_action_waiter(&vm->motion, action));
}

uint32_t seq_tween_action(const seq_vm *vm, seq_job job)
{
    uint32_t action = seq_id_index(job.id, SEQ_ID_TWEEN);
    return action < seq_action_limit(&vm->motion) &&
                   seq_ticket_is_armed(*seq_action_timer(&vm->motion, action)) &&
                   seq_tween_id(vm, action).id == job.id
               ? action
               : 0;
}

seq_status seq_tween_give_task(seq_vm *vm, uint32_t action, uint32_t *job)
{
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->tasks, 1U))
        return SEQ_ERR_MEMORY;
    *job =
        seq_task_make(vm, SEQ_TASK_TWEEN, seq_action_clock(&vm->motion, action), vm->host_budget);
    if (seq_ticket_state_of(*seq_action_timer(&vm->motion, action)) == SEQ_TICKET_LEAPS)
        seq_task_at(vm, *job)->flags |= SEQ_SKIPPED;
    seq_job_admit(vm, *job);
    seq_action_await(vm, *job | *seq_action_waiter(&vm->motion, action), action);
    seq_tween_over(vm, seq_task_channel(vm, *job));
    return SEQ_OK;
}

bool seq_timer_is_of_tween(const seq_vm *vm, seq_timer timer)
{
    return seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION && seq_timer_is_live(vm, timer) &&
           action_is_tween(vm, seq_timer_owner(timer));
}

void seq_tween_cancel(seq_vm *vm, uint32_t action, seq_outcome outcome)
{
    uint32_t channel = vm->schedules.at[seq_action_clock(&vm->motion, action)].channel;
    seq_action_close(vm, action, outcome);
    seq_tween_over(vm, channel);
}

/* The queue is being walked, so it must be neither swept nor freed. */
static void cancel_if_tween(seq_vm *vm, seq_timer timer)
{
    if (!seq_timer_is_of_tween(vm, timer))
        return;
    uint32_t action = seq_timer_owner(timer), clock = seq_action_clock(&vm->motion, action);
    seq_ticket_revoke(vm, clock, seq_action_timer(&vm->motion, action));
    action_end(vm, action, SEQ_CANCELLED);
    seq_tween_over(vm, vm->schedules.at[clock].channel);
}

void seq_channel_cancel_tweens(seq_vm *vm, uint32_t channel, uint64_t *work)
{
    seq_channel_record *record = &vm->channels.at[channel];
    if (!record->tween_count)
        return;
    const seq_timers *timers = &vm->schedules.at[record->clock].timers;
    *work += timers->count;
    /* One more keeps the channel from falling idle in the middle. */
    record->tween_count++;
    seq_timers_visit(&vm->timer_memory, timers, cancel_if_tween, vm);
    seq_timers_tidy(vm, record->clock);
    record->tween_count--;
    seq_channel_update(vm, channel);
}
