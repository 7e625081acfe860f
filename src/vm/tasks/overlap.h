/* An action with `overlap` runs in a branch of its own. Some time before the action ends, that
 * branch becomes an `async` body, so that its parent goes on. Until then it has a timer of its own
 * beside that of its action. */
#ifndef SEQ_VM_TASKS_OVERLAP_H
#define SEQ_VM_TASKS_OVERLAP_H

#include "vm/tasks/tasks.h"

/* Checks the overlap of the action that the task is at, and gives it in flicks. */
seq_status seq_overlap_check(seq_vm *vm, uint32_t task, double rate, seq_time *overlap);
/* Sets aside the room for both timers. */
bool seq_overlap_reserve(seq_vm *vm, uint32_t task);
/* The task's action has begun, and lasts for `span`. */
void seq_overlap_begin(seq_vm *vm, uint32_t task, double rate, seq_time span);
/* The task no longer holds its parent up. */
void seq_overlap_let_go(seq_vm *vm, uint32_t task);

#endif
