/* Running a task's instructions. */
#ifndef SEQ_VM_INTERPRET_INTERPRET_H
#define SEQ_VM_INTERPRET_INTERPRET_H

#include "vm/state.h"

/* Runs the task until it waits, and the tasks that it starts or hands back to meanwhile. Each list
 * of work items has its headroom. */
void seq_task_run(seq_vm *vm, uint32_t task);

#endif
