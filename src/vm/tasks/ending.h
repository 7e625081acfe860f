/* Ending tasks, in the order that the language fixes: a task stops waiting, its children are
 * cancelled from the oldest on, its cleanups are undone from the latest on, and then whoever waits
 * for it is told. step/unwind.c takes a task through the middle two. */
#ifndef SEQ_VM_TASKS_ENDING_H
#define SEQ_VM_TASKS_ENDING_H

#include "vm/tasks/tasks.h"

/* Begins to end a task. `how` is SEQ_WAIT_DONE, CANCELLED or FAILED. If there is more to it than
 * that, a SEQ_DO_UNWIND goes on the unwinding stack. */
void seq_task_close(seq_vm *vm, uint32_t task, seq_wait how, seq_task_flags tells);
/* Ends at once a job that has run no code. */
void seq_task_discard(seq_vm *vm, uint32_t task, seq_wait how);
/* The last step, for a task that is ending and has nothing left to undo. */
void seq_task_complete(seq_vm *vm, uint32_t task);
/* Lets the task go on, if it waits for branches and they have all ended. */
void seq_task_join(seq_vm *vm, uint32_t task);
/* Cancels the losers of the task's race, and then joins. It is false if there is no memory. */
bool seq_race_end(seq_vm *vm, uint32_t task);
/* Stops a job for the host: at once if it has run no code, and otherwise before anything else runs.
 * One work item is reserved in `asked`. */
void seq_job_cancel(seq_vm *vm, uint32_t job);

#endif
