/* Host actions: what the host does for a script, and that takes time. */
#ifndef SEQ_VM_BEHAVIOUR_HOST_ACTIONS_H
#define SEQ_VM_BEHAVIOUR_HOST_ACTIONS_H

#include "vm/tasks/cleanups.h"

/* The reading of a clock without its leaps, which is the time that host actions follow. */
SEQ_INLINE seq_time seq_unleapt_reading(const seq_vm *vm, uint32_t clock)
{
    return seq_reading(&vm->motion, clock) - vm->schedules.at[clock].leapt;
}

/* Makes the task wait for the host action of that symbol, and gives its cleanup, which is reserved.
 * A stand-in also needs seq_stand_in_start. */
uint32_t seq_hosted_begin(seq_vm *vm, uint32_t task, uint32_t symbol, double rate);
/* Sets the timer of a stand-in, whose room is reserved. */
void seq_stand_in_start(seq_vm *vm, uint32_t task, seq_time duration);
/* When that timer is really due on its clock, which each leap puts off. */
seq_time seq_stand_in_due(const seq_vm *vm, uint32_t task);
/* What the host's callbacks are given. */
seq_call seq_hosted_call_of(const seq_vm *vm, uint32_t cleanup);
/* Whether `finish` ends it at once. */
bool seq_hosted_is_cut_short(const seq_vm *vm, uint32_t cleanup);
/* Ends the host action that the task waits for. The host hears of it from `tell`, if not NULL. */
void seq_hosted_end(seq_vm *vm, uint32_t task, seq_worklist *tell);
/* Likewise, as done, and lets the task go on. */
void seq_hosted_complete(seq_vm *vm, uint32_t cleanup, seq_worklist *tell);
/* Does a SEQ_DO_UPDATE_HOSTED or a SEQ_DO_CANCEL_HOSTED. */
void seq_hosted_call(seq_vm *vm, seq_work_item item);
bool seq_hosted_schedule_updates(seq_vm *vm);
/* Has the actions that were loaded begin again, after what the host has asked to end. */
bool seq_hosted_schedule_beginnings(seq_vm *vm);
/* Does a SEQ_DO_BEGIN_HOSTED. It is false if it needs memory, and has done nothing. */
bool seq_hosted_begin_again(seq_vm *vm, seq_work_item item);

/* All of `finish`: skips the channel's jobs, and ends their host actions. */
seq_status seq_channel_skip(seq_vm *vm, uint32_t channel, uint64_t *work);

#endif
