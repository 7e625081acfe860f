/* `finish`: which jobs are skipped, and who can tell. step/leaps.c makes the clock leap. */
#ifndef SEQ_VM_TASKS_SKIPPING_H
#define SEQ_VM_TASKS_SKIPPING_H

#include "vm/tasks/tasks.h"

/* Skips the jobs that are running or queued on the channel, so that their timers cause leaps. It
 * adds what it cost to `work`, and says whether any of their tasks waits for the host. */
bool seq_channel_skip_jobs(seq_vm *vm, uint32_t channel, uint64_t *work);
/* Notes that the present instant is one that the channel's leap has made. */
void seq_channel_note_leap(seq_vm *vm, uint32_t channel);
bool seq_carried_by_leap(const seq_vm *vm, uint32_t task);

/* What skipping() is in that task. */
SEQ_INLINE bool seq_skipping(const seq_vm *vm, uint32_t task, const seq_channel_record *channel)
{
    return seq_task_is_skipping(vm, seq_task_at(vm, task)) ||
           (SEQ_UNLIKELY(channel->leap_instant == seq_motion_instant(&vm->motion)) &&
            seq_carried_by_leap(vm, task));
}

#endif
