/* Starting a sequence, brain or pool as a job of the host's. */
#ifndef SEQ_VM_STEP_LAUNCHES_H
#define SEQ_VM_STEP_LAUNCHES_H

#include "vm/tasks/jobs.h"

/* For each of these, the room for the job and two cleanups is reserved. */

seq_status seq_launch_start(seq_vm *vm, uint32_t symbol, uint32_t channel,
                            const seq_job_options *options, seq_job *id);
/* Starts a launch again from a fresh frame, in `job` if that is not 0. */
seq_status seq_launch_restart(seq_vm *vm, uint32_t launch, uint32_t job);

/* A fresh frame for the symbol, with the arguments in it. */
seq_status seq_launch_frame(seq_vm *vm, uint32_t symbol, const seq_value *args, size_t count,
                            uint32_t *frame);

#endif
