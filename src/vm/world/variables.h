/* Top-level values. One that a `tween` names is kept as a property of an object that no script or
 * host can name, its carrier, so that it moves by the rules of any property. */
#ifndef SEQ_VM_WORLD_VARIABLES_H
#define SEQ_VM_WORLD_VARIABLES_H

#include "vm/world/objects.h"

/* A carrier's label has the name of its `var`, and this in place of a member's number. */
#define SEQ_CARRIER_MEMBER UINT32_MAX

SEQ_INLINE bool seq_object_is_carrier(const seq_vm *vm, uint32_t object)
{
    return vm->objects.at[object].label.member == SEQ_CARRIER_MEMBER;
}

/* Finds or makes the carrier of a tweened `var`, which its global then holds, and the property,
 * which becomes its link. All such variables of one type share a property. */
seq_status seq_carrier_link(seq_vm *vm, uint32_t symbol);

/* `value` has room for two slots. */
void seq_variable_read(seq_vm *vm, uint32_t symbol, seq_slot *value);
/* As `=` does. */
seq_status seq_variable_assign(seq_vm *vm, uint32_t symbol, const seq_slot *value);

#endif
