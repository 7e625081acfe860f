/* Who listens to what. An audience is the ring of the listeners to one event on one object, in the
 * order in which they began to listen. */
#ifndef SEQ_VM_BEHAVIOUR_LISTENERS_H
#define SEQ_VM_BEHAVIOUR_LISTENERS_H

#include "vm/tasks/cleanups.h"

/* `object` is 0 for an event that is sent plainly, and `body` is 0 for a `wait`. */
seq_status seq_listen(seq_vm *vm, uint32_t task, uint32_t event, uint64_t object, uint32_t body);
/* Adds a listener that has only its object, event and body to its audience. It is false if there is
 * no memory. */
bool seq_listener_join(seq_vm *vm, uint32_t cleanup);
/* Undoes the task's latest cleanup, which is a listener. */
void seq_unlisten(seq_vm *vm, uint32_t task);
/* The first listener of the audience, or 0. */
uint32_t seq_audience_find(const seq_vm *vm, uint32_t event, uint64_t object);

SEQ_INLINE uint32_t seq_audience_size(const seq_vm *vm, uint32_t first)
{
    return first ? seq_cleanup_at(vm, first)->listener.audience_size : 0;
}

#endif
