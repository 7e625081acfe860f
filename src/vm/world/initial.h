/* What the program gave its variables, objects and groups to start with. A save leaves out what
 * still has that value, which is how an edited initial value comes to be applied. */
#ifndef SEQ_VM_WORLD_INITIAL_H
#define SEQ_VM_WORLD_INITIAL_H

#include "vm/ids.h"

/* A property of a declared object that starts with another value than its column does. These are in
 * the order of their properties, and then of their objects. */
typedef struct seq_initial_cell {
    uint32_t property, object;
    seq_cell value;
} seq_initial_cell;

/* It stands for `parent`, which has no column. The value is the parent's id. */
#define SEQ_INITIAL_PARENT UINT32_MAX

SEQ_INLINE bool seq_initial_cell_is_before(const seq_initial_cell *cell, uint32_t property,
                                           uint32_t object)
{
    return cell->property != property ? cell->property < property : cell->object < object;
}

/* The two slots that a `var` started with, or the fingerprint that a group or an array did. */
SEQ_INLINE seq_slot *seq_initial_value(const seq_vm *vm, uint32_t symbol)
{
    return vm->initial_values.at + 2 * (size_t)symbol;
}

/* A hash of the group's members in their order. */
uint64_t seq_group_fingerprint(const seq_vm *vm, uint32_t group);
/* Notes the present values as the initial ones. It is false if there is no memory. */
bool seq_initial_values_note(seq_vm *vm);

#endif
