/* The fields of the host's that follow where an object is in the world. */
#ifndef SEQ_VM_HOST_WORLD_FIELDS_H
#define SEQ_VM_HOST_WORLD_FIELDS_H

#include "vm/host/host_state.h"

/* After this succeeds, the object's fields can be bound, and updating them needs no memory until
 * there are more objects. */
bool seq_world_fields_reserve(seq_vm *vm, uint32_t object);
/* Binds all of these but the colour, which no parent changes. */
void seq_world_fields_bind(seq_vm *vm, uint32_t object, const seq_fields *fields);
/* Unbinds the object's fields for the properties from `first` up to `end`. */
void seq_world_fields_unbind(seq_vm *vm, uint32_t object, uint32_t first, uint32_t end);
/* These are as in fields.h. The first is for a VM that has such fields. */
bool seq_world_fields_update(seq_vm *vm);
void seq_world_fields_prune(seq_vm *vm);

#endif
