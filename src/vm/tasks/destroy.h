/* Stopping and destroying an object, as far as that touches tasks. */
#ifndef SEQ_VM_TASKS_DESTROY_H
#define SEQ_VM_TASKS_DESTROY_H

#include "motion/family.h"
#include "vm/tasks/tasks.h"
#include "vm/world/objects.h"

/* Cuts an action short, and lets its task go on. Two items are reserved on the agenda. */
void seq_action_halt(seq_vm *vm, uint32_t action, seq_outcome outcome);
/* Cancels the object's actions and the host's queued tweens on it, and lets their tasks go on. It
 * adds what it cost to `work`. */
seq_status seq_object_halt(seq_vm *vm, uint32_t object, uint64_t *work);

/* Whether destroying it ends no child and no task, so that seq_object_end_alone will do. */
SEQ_INLINE bool seq_object_is_alone(const seq_vm *vm, uint32_t object)
{
    return !vm->objects.at[object].first_bound && !seq_first_child(&vm->motion, object);
}

/* In these two, `task` is the one that says `destroy`, or 0. */
seq_status seq_object_end_alone(seq_vm *vm, uint32_t object, uint32_t task);
/* The work item that destroys any object: its children first, each with all that ends with it. */
seq_work_item seq_destroy_item(const seq_vm *vm, uint32_t object, uint32_t task);
/* Does such an item. It is false if it needs memory to go on. */
bool seq_family_destroy(seq_vm *vm, seq_work_item item);
/* Destroys the object and its descendants at once. The tasks that are bound to them end later, in
 * the same order. */
seq_status seq_object_end_for_host(seq_vm *vm, uint32_t root);
/* Does a SEQ_DO_END_BOUND. */
void seq_object_end_bound(seq_vm *vm, uint32_t object);
/* Does a SEQ_DO_DESTROY_MEMBERS. It is false if it needs memory to go on. */
bool seq_members_destroy(seq_vm *vm, seq_work_item item);

#endif
