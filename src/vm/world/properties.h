/* Reading and assigning the properties of objects, as scripts and the host see them. */
#ifndef SEQ_VM_PROPERTIES_H
#define SEQ_VM_PROPERTIES_H

#include "vm/world/objects.h"

typedef struct seq_property_record {
    uint32_t name;
    seq_type type;
    bool made_by_host; /* Then it stays, whatever a reloaded script declares. */
} seq_property_record;

SEQ_INLINE seq_status seq_cell_resolve(const seq_vm *vm, seq_object id, seq_property which,
                                       uint32_t *object, uint32_t *property)
{
    *object = seq_object_resolve(vm, id.id);
    *property = seq_property_number(vm, which);
    return *object && *property != SEQ_NO_INDEX ? SEQ_OK : SEQ_ERR_STALE;
}

seq_status seq_refuse_not_finite(seq_vm *vm, uint32_t property);

/* Refuses a value for the property that is not finite. */
SEQ_INLINE seq_status seq_cell_check(seq_vm *vm, uint32_t property, const seq_cell *cell)
{
    return (seq_column_is_precise(&vm->motion, property)
                ? isfinite(seq_cell_number(*cell))
                : isfinite(cell->parts[0]) && isfinite(cell->parts[1]) && isfinite(cell->parts[2]))
               ? SEQ_OK
               : seq_refuse_not_finite(vm, property);
}

/* A number or vector as a value for a property, or for one part (1 to 3); gives the parts. */
SEQ_INLINE uint32_t seq_spread(const seq_vm *vm, uint32_t property, uint32_t part, seq_type type,
                               const seq_slot *value, seq_cell *cell)
{
    uint32_t parts = seq_column_parts(&vm->motion, property);
    if (type != SEQ_TYPE_NUMBER) {
        seq_vec3 vector = seq_slot_vector(value);
        parts &= type == SEQ_TYPE_VEC2 ? SEQ_XY : SEQ_XYZ;
        *cell = seq_cell_make(vector.x, vector.y, parts & SEQ_Z ? vector.z : 0, 0);
        return parts;
    }
    if (seq_column_is_precise(&vm->motion, property)) {
        *cell = seq_cell_from_number(value->number);
        return parts;
    }
    float number = (float)value->number;
    uint32_t set = part ? 1U << (part - 1) : property == SEQ_ROTATION ? SEQ_Z : parts;
    *cell = seq_cell_make(set & SEQ_X ? number : 0, set & SEQ_Y ? number : 0,
                          set & SEQ_Z ? number : 0, 0);
    return part ? set : parts;
}

seq_status seq_property_assign(seq_vm *vm, uint32_t object, uint32_t property, uint32_t part,
                               seq_type type, const seq_slot *value);
void seq_property_read(seq_vm *vm, uint32_t object, uint32_t property, seq_slot *value);

#endif
