/* Stopping and destroying an object, as far as that touches tasks. */
#ifndef SEQ_VM_TASKS_DESTROY_H
#define SEQ_VM_TASKS_DESTROY_H

#include "vm/tasks/tasks.h"

/* Cancels the object's actions and the host's queued tweens on it, and lets their tasks go on. It
 * adds what it cost to `work`. */
seq_status seq_object_halt(seq_vm *vm, uint32_t object, uint64_t *work);
/* Destroys it. If tasks are bound to it, the caller follows with a SEQ_DO_END_BOUND. `task` is 0
 * for the host. */
seq_status seq_object_end(seq_vm *vm, uint32_t object, uint32_t task);
/* Likewise for the host, with all that has to follow. */
seq_status seq_object_end_for_host(seq_vm *vm, uint32_t object);
/* Does a SEQ_DO_END_BOUND. */
void seq_object_end_bound(seq_vm *vm, uint32_t object);
/* Does a SEQ_DO_DESTROY_MEMBERS. It is false if it needs memory to go on. */
bool seq_members_destroy(seq_vm *vm, seq_work_item item);

#endif
