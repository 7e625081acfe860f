/* Marking the jobs that `finish` skips. */
#include "vm/tasks/skipping.h"

#include "vm/tasks/actions.h"
#include "vm/tasks/jobs.h"

/* Says whether the task waits for the host. */
static bool task_skip(seq_vm *vm, uint32_t index)
{
    seq_task *task = seq_task_at(vm, index);
    task->flags |= SEQ_SKIPPED;
    if (task->wait == SEQ_WAIT_NONE || task->wait == SEQ_WAIT_FRESH || seq_task_is_ending(task) ||
        seq_task_in_background(vm, task))
        return false;
    if (task->wait == SEQ_WAIT_SLEEP || task->flags & SEQ_OVERLAPS)
        seq_ticket_cause_leap(vm, task->clock, &task->timer);
    return task->wait == SEQ_WAIT_HOST;
}

static void actions_skip(seq_vm *vm, uint32_t task, uint64_t *work)
{
    for (uint32_t cursor = 0, action; (action = seq_task_next_action(vm, task, &cursor)); ++*work)
        if (seq_task_is_skipping(vm, seq_task_at(vm, task)))
            seq_ticket_cause_leap(vm, seq_action_clock(&vm->motion, action),
                                  seq_action_timer(&vm->motion, action));
}

static void skip_if_tween(seq_vm *vm, seq_timer timer)
{
    if (seq_timer_is_of_tween(vm, timer))
        seq_ticket_cause_leap(vm, seq_action_clock(&vm->motion, seq_timer_owner(timer)),
                              seq_timer_ticket_at(vm, timer));
}

bool seq_channel_skip_jobs(seq_vm *vm, uint32_t channel, uint64_t *work)
{
    seq_channel_record *record = &vm->channels.at[channel];
    const seq_schedule *schedule = &vm->schedules.at[record->clock];
    bool any_waits_for_host = false;
    /* A skipped tween without a task shows only in its timer. */
    if (!record->skipped_job_count && !schedule->leap_timer_count)
        record->finish_serial = ++vm->serial;
    for (uint32_t job = 0; (job = seq_channel_next_job(vm, channel, job)); ++*work) {
        if (seq_task_at(vm, job)->flags & SEQ_SKIPPED)
            continue;
        record->skipped_job_count++;
        for (uint32_t task = job; task; task = seq_task_walk(vm, job, task, false), ++*work) {
            any_waits_for_host |= task_skip(vm, task);
            actions_skip(vm, task, work);
        }
    }
    if (record->tween_count) {
        *work += schedule->timers.count;
        seq_timers_visit(&vm->timer_memory, &schedule->timers, skip_if_tween, vm);
    }
    return any_waits_for_host;
}

void seq_channel_note_leap(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *record = &vm->channels.at[channel];
    record->leap_instant = seq_motion_instant(&vm->motion);
    /* The newcomers of the leap before stand at the end of the ring. */
    for (uint32_t job = seq_ring_last(vm->tasks.at, record->first_running, prev);
         job && seq_task_at(vm, job)->flags & SEQ_NEWCOMER; job = seq_task_at(vm, job)->prev)
        seq_task_at(vm, job)->flags &= ~(uint32_t)SEQ_NEWCOMER;
}

bool seq_carried_by_leap(const seq_vm *vm, uint32_t task)
{
    uint32_t flags = seq_task_at(vm, seq_task_root(vm, task))->flags;
    return flags & SEQ_SKIPPED || !(flags & SEQ_NEWCOMER);
}
