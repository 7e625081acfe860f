/* Holding the time of channels, objects and jobs. */
#ifndef SEQ_VM_BEHAVIOUR_HOLDING_H
#define SEQ_VM_BEHAVIOUR_HOLDING_H

#include "vm/tasks/holds.h"

/* Makes the task hold a living channel or an object. It adds what it cost to `work`. */
seq_status seq_hold_begin(seq_vm *vm, uint32_t task, uint64_t subject, double factor,
                          uint64_t *work);
/* Undoes the task's latest cleanup, which is a hold. */
void seq_hold_end(seq_vm *vm, uint32_t task);
seq_activity seq_describe_hold(const seq_vm *vm, uint32_t cleanup);

/* The host's time scales. */
seq_status seq_object_set_scale(seq_vm *vm, uint32_t object, double scale);
seq_status seq_job_set_scale(seq_vm *vm, uint32_t job, double scale);

bool seq_task_join_holds(seq_vm *vm, uint32_t task);

/* For a brain, a pool or a job with an owner that is about to begin: brings it under the holds that
 * there are. It is false if there is no memory. */
SEQ_INLINE bool seq_task_follow_holds(seq_vm *vm, uint32_t task)
{
    return (!vm->hold_count && !vm->schedules.at[seq_task_at(vm, task)->clock].task) ||
           seq_task_join_holds(vm, task);
}

#endif
