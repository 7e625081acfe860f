/* The life of an object, and the host's fields that follow it. */
#include "vm/vm.h"

uint32_t seq_object_recall(const seq_vm *vm, uint64_t id)
{
    uint32_t object = seq_id_index(id, SEQ_ID_OBJECT);
    return object < vm->motion.object_count && seq_object_id(vm, object).id == id ? object : 0;
}

seq_status seq_object_refuse_gone(seq_vm *vm, uint64_t id)
{
    char name[128];
    seq_value_text(vm, seq_object_value((seq_object){id}), name, sizeof name);
    return seq_refuse(vm, SEQ_ERR_STALE, id ? "'%s' was destroyed" : "'%s' is never alive", name);
}

seq_status seq_objects_make_room(seq_vm *vm, uint32_t more)
{
    if (more > vm->limits.objects - vm->live_objects)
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
    if (object)
        vm->free_object = vm->objects.at[object].bound;
    else
        object = vm->objects.count++;
    vm->objects.at[object] = (seq_identity){.label = label};
    vm->live_objects++;
    seq_object_revive(&vm->motion, object);
    return object;
}

static bool halt_reserve(seq_vm *vm, uint32_t object, const uint32_t **actions, uint32_t *count)
{
    return seq_object_actions(&vm->motion, object, actions, count) &&
           seq_worklist_reserve(vm, &vm->agenda, 2 * (size_t)*count);
}

static void halt_actions(seq_vm *vm, const uint32_t *actions, uint32_t count, seq_outcome outcome)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t task = *seq_action_waiter(&vm->motion, actions[i]);
        seq_timer_cancel(vm, task);
        seq_act_end(vm, task, outcome);
        if (!seq_task_has_code(seq_task_at(vm, task))) {
            seq_task_discard(vm, task, SEQ_WAIT_CANCELLED);
            continue;
        }
        if (outcome == SEQ_DROPPED)
            seq_task_note_drop(vm, task);
        seq_task_resume_later(vm, task);
    }
}

seq_status seq_object_halt(seq_vm *vm, uint32_t object, seq_outcome outcome)
{
    const uint32_t *actions;
    uint32_t count;
    if (!halt_reserve(vm, object, &actions, &count))
        return SEQ_ERR_MEMORY;
    halt_actions(vm, actions, count, outcome);
    return SEQ_OK;
}

/* A declared object keeps its place, so that its name stays good. */
static void object_recycle(seq_vm *vm, uint32_t object)
{
    if (vm->objects.at[object].origin != SEQ_FROM_HOST)
        return;
    vm->objects.at[object].bound = vm->free_object;
    vm->free_object = object;
}

void seq_object_forget(seq_vm *vm, uint32_t object)
{
    const seq_identity *identity = &vm->objects.at[object];
    if (identity->label.string && !identity->label.member && identity->origin == SEQ_FROM_HOST)
        seq_map_set(&vm->names, (seq_key){identity->label.string, SEQ_NS_OBJECT}, 0);
    if (!identity->bound)
        object_recycle(vm, object);
}

seq_status seq_object_end(seq_vm *vm, uint32_t object, uint32_t task)
{
    const uint32_t *actions;
    uint32_t count;
    if (!halt_reserve(vm, object, &actions, &count))
        return SEQ_ERR_MEMORY;
    if (seq_is_traced(vm)) {
        char name[128];
        seq_object id = seq_object_id(vm, object);
        seq_value_text(vm, seq_object_value(id), name, sizeof name);
        seq_trace_mark(vm, task,
                       (seq_activity){.what = SEQ_WHAT_DESTROY, .text = name, .object = id});
    }
    seq_cell last = seq_motion_read(&vm->motion, object, SEQ_POSITION);
    halt_actions(vm, actions, count, SEQ_DROPPED);
    seq_object_bury(&vm->motion, object, last);
    vm->own.changed_is_known = false;
    vm->live_objects--;
    seq_object_forget(vm, object);
    return SEQ_OK;
}

void seq_object_end_bound(seq_vm *vm, uint32_t object)
{
    uint32_t cleanup = vm->objects.at[object].bound;
    if (!cleanup) {
        object_recycle(vm, object);
        return;
    }
    seq_ring_remove(vm->cleanups.at, vm->objects.at[object].bound, cleanup, older, newer);
    vm->cleanups.at[cleanup].index = 0;
    seq_worklist_push(&vm->unwinding, (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = object});
    seq_task_close(vm, vm->cleanups.at[cleanup].task,
                   vm->cleanups.at[cleanup].kind == SEQ_CLEANUP_BOUND ? SEQ_WAIT_DONE
                                                                      : SEQ_WAIT_CANCELLED,
                   SEQ_TELLS_LATER);
}
