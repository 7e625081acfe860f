/* Giving an object a parent, and copying one with its children, as scripts and the host do. The
 * motion layer keeps the tree itself. */
#ifndef SEQ_VM_WORLD_LINEAGE_H
#define SEQ_VM_WORLD_LINEAGE_H

#include "motion/family.h"
#include "vm/world/objects.h"

SEQ_INLINE seq_object seq_parent_id(const seq_vm *vm, uint32_t object)
{
    return seq_object_id(vm, seq_parent_of(&vm->motion, object));
}

/* Assigns `parent`. It refuses a destroyed parent, a circle, and too long a chain. */
seq_status seq_parent_set(seq_vm *vm, uint32_t child, uint64_t parent_id);
/* Gives a point of the object's own space in the world or, with `inward`, the reverse. */
seq_status seq_point_convert(seq_vm *vm, uint64_t id, bool inward, seq_vec3 *point);
/* Copies the object and all its descendants, and gives the object's copy. seq_family_next visits
 * the copies and their originals in the same order. */
seq_status seq_object_duplicate(seq_vm *vm, uint32_t original, uint32_t *copy);

#endif
