/* The rows of objects, from making one to reusing its row. */
#include "vm/world/objects.h"

uint32_t seq_object_recall(const seq_vm *vm, uint64_t id)
{
    uint32_t object = seq_id_index(id, SEQ_ID_OBJECT);
    return object < vm->objects.count && seq_object_id(vm, object).id == id ? object : 0;
}

seq_status seq_objects_make_room(seq_vm *vm, uint32_t more)
{
    if (more > vm->limits.objects - vm->live_object_count)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "there are too many objects; the limit is %u",
                          vm->limits.objects);
    if (more == 1 && vm->free_object)
        return SEQ_OK;
    if (!seq_objects_reserve(&vm->motion, more) ||
        !seq_array_reserve(SEQ_MEMORY(vm), vm->objects, more))
        return SEQ_ERR_MEMORY;
    return SEQ_OK;
}

uint32_t seq_object_make(seq_vm *vm, seq_label label)
{
    uint32_t object = vm->free_object;
    if (object) {
        vm->free_object = vm->objects.at[object].next_free;
    } else {
        object = vm->objects.count;
        seq_array_append(vm->objects, (seq_object_record){0});
    }
    SEQ_ASSERT(!vm->objects.at[object].first_bound);
    vm->objects.at[object].label = label;
    vm->objects.at[object].copy_number = 0;
    vm->live_object_count++;
    seq_object_revive(&vm->motion, object);
    return object;
}

void seq_object_remove(seq_vm *vm, uint32_t object, seq_cell last)
{
    vm->recently_destroyed[vm->destroyed_count++ % SEQ_RECENTLY_DESTROYED] =
        seq_object_id(vm, object).id;
    seq_object_bury(&vm->motion, object, last);
    vm->live_object_count--;
    vm->own.changed_is_known = false;
    seq_object_forget(vm, object);
}

void seq_object_recycle(seq_vm *vm, uint32_t object)
{
    if (vm->objects.at[object].origin != SEQ_FROM_HOST)
        return;
    vm->objects.at[object].next_free = vm->free_object;
    vm->free_object = object;
}

void seq_object_unname(seq_vm *vm, uint32_t object)
{
    const seq_object_record *record = &vm->objects.at[object];
    if (record->label.string && !record->label.member && !record->copy_number &&
        record->origin == SEQ_FROM_HOST)
        seq_map_set(&vm->names, (seq_key){record->label.string, SEQ_NS_OBJECT}, 0);
}

void seq_object_forget(seq_vm *vm, uint32_t object)
{
    seq_object_unname(vm, object);
    if (!vm->objects.at[object].first_bound)
        seq_object_recycle(vm, object);
}
