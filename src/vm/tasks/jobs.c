/* The running and the queued jobs of a channel. */
#include "vm/tasks/jobs.h"

#include "vm/tasks/cleanups.h"
#include "vm/world/objects.h"

uint32_t seq_job_resolve(const seq_vm *vm, seq_job job)
{
    uint32_t index = seq_id_index(job.id, SEQ_ID_JOB);
    if (!index || index >= vm->tasks.count || seq_job_id(vm, index).id != job.id)
        return 0;
    const seq_task *task = seq_task_at(vm, index);
    return seq_task_is_job(task) && !seq_task_is_ending(task) && !(task->flags & SEQ_DOOMED) ? index
                                                                                             : 0;
}

/* ---- The queue ---- */

static void channel_fall_idle(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *record = &vm->channels.at[channel];
    while (record->first_blocked) {
        uint32_t task = seq_cleanup_at(vm, record->first_blocked)->task;
        seq_cleanup_undo(vm, task);
        seq_task_resume_later(vm, task);
    }
    if (record->life == SEQ_CHANNEL_CLOSING)
        seq_channel_free(vm, channel);
}

void seq_channel_update(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *record = &vm->channels.at[channel];
    if (record->first_queued && !record->holder && !record->start_pending) {
        record->start_pending = true;
        seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_NEXT_JOB,
                                                       .channel = (uint16_t)channel,
                                                       .version = record->generation});
    }
    if (seq_channel_is_idle(record))
        channel_fall_idle(vm, channel);
}

seq_status seq_job_reserve(seq_vm *vm, bool queued)
{
    if (queued && vm->queued_job_count >= vm->limits.queued_jobs)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "too many jobs are queued; the limit is %u",
                          vm->limits.queued_jobs);
    return seq_worklist_reserve(vm, &vm->agenda, 1) ? seq_task_reserve(vm) : SEQ_ERR_MEMORY;
}

static void job_link(seq_vm *vm, seq_channel_record *channel, uint32_t job, bool queued)
{
    seq_task *task = seq_task_at(vm, job);
    uint32_t *ring = queued ? &channel->first_queued : &channel->first_running;
    seq_ring_add(vm->tasks.at, *ring, job, prev, next);
    if (queued)
        task->flags |= SEQ_IS_QUEUED;
    else if (channel->leap_instant == seq_motion_instant(&vm->motion))
        task->flags |= SEQ_NEWCOMER;
    vm->job_count++;
    vm->queued_job_count += queued;
    channel->skipped_job_count += (task->flags & SEQ_SKIPPED) != 0;
}

static void job_unlink(seq_vm *vm, seq_channel_record *channel, uint32_t job)
{
    seq_task *task = seq_task_at(vm, job);
    bool queued = task->flags & SEQ_IS_QUEUED;
    uint32_t *ring = queued ? &channel->first_queued : &channel->first_running;
    seq_ring_remove(vm->tasks.at, *ring, job, prev, next);
    task->flags &= ~(uint32_t)SEQ_IS_QUEUED;
    vm->job_count--;
    vm->queued_job_count -= queued;
    channel->skipped_job_count -= (task->flags & SEQ_SKIPPED) != 0;
}

void seq_job_attach(seq_vm *vm, uint32_t job, seq_on_end on_end, seq_object owner)
{
    if (on_end.function || on_end.tag)
        seq_cleanup_at(vm, seq_cleanup_add(vm, job, SEQ_CLEANUP_ON_END))->on_end = on_end;
    if (owner.id)
        seq_cleanup_bind(vm, job, SEQ_CLEANUP_OWNER, seq_object_resolve(vm, owner.id));
}

void seq_job_link(seq_vm *vm, uint32_t job, bool queued)
{
    job_link(vm, &vm->channels.at[seq_task_channel(vm, job)], job, queued);
}

void seq_job_admit(seq_vm *vm, uint32_t job)
{
    seq_job_link(vm, job, false);
}

void seq_job_submit(seq_vm *vm, uint32_t job, seq_turn turn)
{
    uint32_t channel = seq_task_channel(vm, job);
    seq_task_at(vm, job)->wait = SEQ_WAIT_FRESH;
    seq_task_at(vm, job)->flags |= turn == SEQ_IN_TURN_ASYNC ? SEQ_HOLDS_NOTHING : 0;
    job_link(vm, &vm->channels.at[channel], job, turn != SEQ_AT_ONCE);
    if (turn == SEQ_AT_ONCE)
        seq_task_post(vm, SEQ_DO_START, job);
    else
        seq_channel_update(vm, channel);
}

void seq_job_remove(seq_vm *vm, uint32_t job)
{
    uint32_t channel = seq_task_channel(vm, job);
    seq_channel_record *record = &vm->channels.at[channel];
    job_unlink(vm, record, job);
    if (record->holder == job)
        record->holder = 0;
    seq_channel_update(vm, channel);
}

uint32_t seq_channel_take_next(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *record = &vm->channels.at[channel];
    uint32_t job = record->first_queued;
    record->start_pending = false;
    if (!job)
        return 0;
    job_unlink(vm, record, job);
    job_link(vm, record, job, false);
    if (seq_task_at(vm, job)->flags & SEQ_HOLDS_NOTHING)
        seq_channel_update(vm, channel);
    else
        record->holder = job;
    return job;
}

uint32_t seq_channel_next_job(const seq_vm *vm, uint32_t channel, uint32_t job)
{
    const seq_channel_record *record = &vm->channels.at[channel];
    if (job && !(seq_task_at(vm, job)->flags & SEQ_IS_QUEUED))
        return seq_ring_after(vm->tasks.at, record->first_running, job, next);
    job =
        job ? seq_ring_after(vm->tasks.at, record->first_queued, job, next) : record->first_queued;
    return job ? job : record->first_running;
}

bool seq_channel_list_jobs(seq_vm *vm, uint32_t channel, seq_worklist *items)
{
    uint32_t before = items->count;
    for (uint32_t job = 0; (job = seq_channel_next_job(vm, channel, job));) {
        if (!seq_worklist_reserve(vm, items, 1)) {
            items->count = before;
            return false;
        }
        seq_worklist_push(items, seq_close_item(vm, job, SEQ_WAIT_CANCELLED));
    }
    return true;
}
