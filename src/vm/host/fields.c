/* Which objects have changed, and the host's fields that follow them. */
#include "vm/vm.h"

#include "motion/rotation.h"

bool seq_changed_find(seq_vm *vm)
{
    seq_own *own = &vm->own;
    uint32_t words = vm->motion.object_count / 64 + 1, count = 0;
    if (own->changed_is_known)
        return true;
    own->changed.count = 0;
    if (!seq_array_reserve(SEQ_MEMORY(vm), own->bits, words) ||
        !seq_array_reserve(SEQ_MEMORY(vm), own->changed, vm->motion.object_count))
        return false;
    memset(own->bits.at, 0, words * sizeof *own->bits.at);
    seq_motion_mark_changed(&vm->motion, own->bits.at);
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = own->bits.at[word]; bits; bits &= bits - 1) {
            uint32_t object = word * 64 + seq_lowest_bit(bits);
            uint32_t generation = seq_object_row(&vm->motion, object)[SEQ_OBJECT_GENERATION];
            own->changed.at[count].id = seq_id_make(vm, SEQ_ID_OBJECT, object, generation);
            count += generation % 2;
        }
    }
    own->changed.count = count;
    own->changed_is_known = true;
    return true;
}

SEQ_INLINE void field_write(float *field, const seq_cell *cell, size_t parts)
{
    if (field)
        memcpy(field, cell, parts * sizeof *field);
}

bool seq_fields_update(seq_vm *vm)
{
    const seq_motion *m = &vm->motion;
    if (!seq_changed_find(vm))
        return false;
    for (uint32_t i = 0; i < vm->own.changed.count; i++) {
        uint32_t object = seq_id_index(vm->own.changed.at[i].id, SEQ_ID_OBJECT);
        if (!vm->objects.at[object].fields)
            continue;
        const seq_fields *fields = &vm->fields.at[vm->objects.at[object].fields].fields;
        field_write(fields->position, seq_cell_of(m, object, SEQ_POSITION), 3);
        field_write(fields->position2, seq_cell_of(m, object, SEQ_POSITION), 2);
        field_write(fields->quaternion, seq_cell_of(m, object, SEQ_ROTATION), 4);
        field_write(fields->scale, seq_cell_of(m, object, SEQ_SCALE), 3);
        field_write(fields->scale2, seq_cell_of(m, object, SEQ_SCALE), 2);
        field_write(fields->color, seq_cell_of(m, object, SEQ_COLOR), 3);
        field_write(fields->opacity, seq_cell_of(m, object, SEQ_OPACITY), 1);
        if (fields->angle)
            *fields->angle = seq_rotation_angle(*seq_cell_of(m, object, SEQ_ROTATION));
    }
    return true;
}

void seq_fields_unbind(seq_vm *vm, uint32_t object)
{
    if (vm->objects.at[object].fields)
        seq_slab_give(vm->fields, vm->objects.at[object].fields);
    vm->objects.at[object].fields = 0;
}
