/* The jobs of a channel: those that run, and those that wait in its queue. */
#ifndef SEQ_VM_TASKS_JOBS_H
#define SEQ_VM_TASKS_JOBS_H

#include "vm/tasks/cleanups.h"

SEQ_INLINE seq_job seq_job_id(const seq_vm *vm, uint32_t job)
{
    return (seq_job){seq_id_make(vm, SEQ_ID_JOB, job, seq_task_at(vm, job)->generation)};
}

/* The task of a job that the host has not stopped and that has not ended, or 0. */
uint32_t seq_job_resolve(const seq_vm *vm, seq_job job);

/* Checks that a job can be added, and sets the room aside. */
seq_status seq_job_reserve(seq_vm *vm, bool queued);
/* Gives a job its callback and its owner, if it has them. Their cleanups are reserved. */
void seq_job_attach(seq_vm *vm, uint32_t job, seq_on_end on_end, seq_object owner);
/* Puts it behind the running or the queued jobs of its channel, and does no more. */
void seq_job_link(seq_vm *vm, uint32_t job, bool queued);
/* Counts it as running, for a job that the caller starts itself. */
void seq_job_admit(seq_vm *vm, uint32_t job);
/* Adds a fresh job to its channel, and sees to its start. */
void seq_job_submit(seq_vm *vm, uint32_t job, seq_turn turn);
/* Takes a job that has ended off its channel. */
void seq_job_remove(seq_vm *vm, uint32_t job);
/* Moves the head of the queue to the running jobs, and gives it; 0 if the queue is empty. */
uint32_t seq_channel_take_next(seq_vm *vm, uint32_t channel);
/* Follows a change in the channel's jobs: the next may start, or the channel may have fallen idle.
 */
void seq_channel_update(seq_vm *vm, uint32_t channel);
/* Walks a channel's jobs, the queued ones first. It starts from 0, and gives 0 after the last. */
uint32_t seq_channel_next_job(const seq_vm *vm, uint32_t channel, uint32_t job);
/* Adds a SEQ_DO_CLOSE for each job, in that order. */
bool seq_channel_list_jobs(seq_vm *vm, uint32_t channel, seq_worklist *items);

/* Counts a tween that has no task among the channel's running jobs. */
SEQ_INLINE void seq_tween_admit(seq_vm *vm, uint32_t channel)
{
    vm->job_count++;
    vm->taskless_count++;
    vm->channels.at[channel].tween_count++;
}

/* The job of such a tween is over. */
SEQ_INLINE void seq_tween_over(seq_vm *vm, uint32_t channel)
{
    SEQ_ASSERT(vm->channels.at[channel].tween_count);
    vm->job_count--;
    vm->taskless_count--;
    if (!--vm->channels.at[channel].tween_count)
        seq_channel_update(vm, channel);
}

#endif
