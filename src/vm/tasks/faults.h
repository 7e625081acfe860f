/* Run-time errors and limits: what is said, and who is cancelled. */
#ifndef SEQ_VM_TASKS_FAULTS_H
#define SEQ_VM_TASKS_FAULTS_H

#include "vm/tasks/tasks.h"

/* Sends a message from the place of the task. An error comes with its chain of calls. */
void seq_say(seq_vm *vm, uint32_t task, seq_severity severity, const char *text);
/* Reports own.cause as an error at the place of the task, and notes it for the step's status. */
void seq_task_report(seq_vm *vm, uint32_t task, seq_status status);
/* Reports it, and cancels what an error or a limit cancels. */
void seq_task_fail(seq_vm *vm, uint32_t task, seq_status status);
/* Likewise for a task that has met the limit on work of that budget. */
void seq_task_run_away(seq_vm *vm, uint32_t task, uint32_t budget);
/* For a task that was refused with that status. If that is because another kind of job holds most
 * of all tasks, those jobs are stopped in its place, `retry` is done after that, and this is true.
 */
bool seq_blame_hog(seq_vm *vm, uint32_t task, seq_status status, seq_work_item retry);
/* Does a SEQ_DO_STOP_KIND. */
void seq_kind_stop_next(seq_vm *vm, seq_work_item item);

#endif
