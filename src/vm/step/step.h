/* Moving a VM through time. This is the one floor that knows every kind of work item, and has the
 * floors below it do them. */
#ifndef SEQ_VM_STEP_STEP_H
#define SEQ_VM_STEP_STEP_H

#include "vm/time/agenda.h"

/* ---- setup.c ---- */

/* A VM with no state at all, for a copy to fill; NULL if there is no memory. */
seq_vm *seq_vm_make_empty(const seq_vm_options *options);
/* Gives an empty VM its program, and computes the initial values. */
seq_status seq_vm_set_up(seq_vm *vm, const seq_program *program);
/* Has a body that does not wait run before anything else, on `main`. */
seq_status seq_command_start(seq_vm *vm, uint32_t body);

/* ---- instants.c ---- */

/* Runs all that is due up to that time, instant by instant. Without the memory for the next work
 * item it stops there, and can go on later. */
seq_status seq_advance(seq_vm *vm, seq_time until);

/* ---- dispatch.c ---- */

/* Does all the work items that there are, or only those that end things. */
seq_status seq_settle(seq_vm *vm, bool only_ending);
/* Does one that is live. It is false if it needs memory that is not there, and has done nothing. */
bool seq_dispatch(seq_vm *vm, seq_work_item item);

/* ---- unwind.c ---- */

/* Takes a task that is ending one step further. */
void seq_task_unwind(seq_vm *vm, uint32_t task);

/* ---- starts.c ---- */

/* Begins a job whose turn has come. */
void seq_job_begin(seq_vm *vm, uint32_t job);

#endif
