/* What `stop` and `destroy` do to the tasks of an object. */
#include "vm/tasks/destroy.h"

#include "vm/tasks/actions.h"
#include "vm/tasks/cleanups.h"
#include "vm/tasks/ending.h"
#include "vm/tasks/holds.h"
#include "vm/world/groups.h"
#include "vm/world/objects.h"
#include "vm/world/values.h"
#include "vm/world/variables.h"

/* The actions of an object, in the order in which they were reached. */
typedef struct object_actions {
    const uint32_t *at;
    uint32_t count;
} object_actions;

/* Also makes room on the agenda for all that ending them, and `more` jobs, puts there. */
static bool actions_find(seq_vm *vm, uint32_t object, object_actions *actions, size_t more)
{
    return seq_object_actions(&vm->motion, object, &actions->at, &actions->count) &&
           seq_worklist_reserve(vm, &vm->agenda, 2 * (actions->count + more));
}

void seq_action_halt(seq_vm *vm, uint32_t action, seq_outcome outcome)
{
    uint32_t task = seq_waiter_task(*seq_action_waiter(&vm->motion, action));
    if (!task) {
        seq_tween_cancel(vm, action, outcome);
        return;
    }
    seq_work_item item = seq_waiter_release(vm, seq_action_close(vm, action, outcome));
    if (!seq_task_has_code(seq_task_at(vm, task))) {
        seq_task_discard(vm, task, SEQ_WAIT_CANCELLED);
        return;
    }
    if (outcome == SEQ_DROPPED)
        seq_task_note_drop(vm, task);
    else
        seq_task_note_interruption(vm, task);
    seq_worklist_push(&vm->agenda, item);
}

seq_status seq_object_halt(seq_vm *vm, uint32_t object, uint64_t *work)
{
    const uint32_t *first = &vm->objects.at[object].first_bound;
    uint32_t bound = 0;
    for (uint32_t c = *first; c; c = seq_ring_after(vm->cleanups.at, *first, c, newer))
        bound++;
    object_actions actions;
    if (!actions_find(vm, object, &actions, bound))
        return SEQ_ERR_MEMORY;
    *work += bound + actions.count;
    for (uint32_t i = 0; i < actions.count; i++)
        seq_action_halt(vm, actions.at[i], SEQ_CANCELLED);
    for (uint32_t c = *first, next; c; c = next) {
        next = seq_ring_after(vm->cleanups.at, *first, c, newer);
        if (seq_cleanup_at(vm, c)->kind == SEQ_CLEANUP_QUEUED_TWEEN)
            seq_task_discard(vm, seq_cleanup_at(vm, c)->task, SEQ_WAIT_CANCELLED);
    }
    return SEQ_OK;
}

/* ---- Destroying ---- */

SEQ_APART static void tell_of_end(seq_vm *vm, seq_work_item order)
{
    const seq_vm_options *options = &vm->own.options;
    seq_object id = seq_object_id(vm, order.index);
    if (seq_is_traced(vm)) {
        seq_short_name name = seq_name_for_message(vm, SEQ_TYPE_OBJECT, id.id);
        seq_activity activity = seq_activity_blank(vm, SEQ_WHAT_DESTROY, 0);
        activity.id = 0;
        activity.outcome = SEQ_DONE;
        activity.text = name.text;
        activity.object = id;
        activity.channel = seq_channel_id(vm, order.channel);
        activity.place = seq_place_of(vm, order.extra);
        seq_trace_send(vm, SEQ_HAPPENED, &activity);
    }
    if (!options->on_destroy)
        return;
    seq_phase phase = vm->own.phase;
    vm->own.phase = SEQ_PHASE_WATCHED;
    SEQ_CALL_HOST(&vm->own.float_mode, options->on_destroy(options->user, vm, id));
    vm->own.phase = phase;
}

seq_work_item seq_destroy_item(const seq_vm *vm, uint32_t object, uint32_t task)
{
    return (seq_work_item){.kind = SEQ_DO_DESTROY,
                           .channel = (uint16_t)(task ? seq_task_channel(vm, task) : 0),
                           .index = object,
                           .version = seq_object_generation(&vm->motion, object),
                           .extra = seq_task_offset(vm, task)};
}

/* Destroys an object that has no children, and leaves the tasks that are bound to it. */
static seq_status end_one(seq_vm *vm, seq_work_item order)
{
    uint32_t object = order.index;
    object_actions actions;
    if (!actions_find(vm, object, &actions, 0))
        return SEQ_ERR_MEMORY;
    if ((seq_is_traced(vm) || vm->own.options.on_destroy) && !seq_object_is_carrier(vm, object))
        tell_of_end(vm, order);
    seq_cell last = seq_motion_read(&vm->motion, object, SEQ_POSITION);
    for (uint32_t i = 0; i < actions.count; i++)
        seq_action_halt(vm, actions.at[i], SEQ_DROPPED);
    if (vm->hold_count)
        seq_host_hold_drop(vm, seq_object_id(vm, object).id);
    seq_object_remove(vm, object, last);
    return SEQ_OK;
}

seq_status seq_object_end_alone(seq_vm *vm, uint32_t object, uint32_t task)
{
    SEQ_ASSERT(seq_object_is_alone(vm, object));
    return end_one(vm, seq_destroy_item(vm, object, task));
}

bool seq_family_destroy(seq_vm *vm, seq_work_item item)
{
    if (seq_object_generation(&vm->motion, item.index) != item.version)
        return true;
    uint32_t child = seq_first_child(&vm->motion, item.index);
    if (child) {
        seq_worklist_push(&vm->unwinding, item);
        item.index = child;
        item.version = seq_object_generation(&vm->motion, child);
        seq_worklist_push(&vm->unwinding, item);
        return true;
    }
    bool ends_tasks = vm->objects.at[item.index].first_bound;
    if (end_one(vm, item) != SEQ_OK)
        return false;
    if (ends_tasks)
        seq_worklist_push(&vm->unwinding,
                          (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = item.index});
    return true;
}

/* Sets aside all that destroying the object and its descendants at once needs. */
static bool family_end_reserve(seq_vm *vm, uint32_t root)
{
    size_t action_count = 0, bound_count = 0;
    bool has_children = seq_first_child(&vm->motion, root);
    for (uint32_t o = root; o; o = seq_family_next(&vm->motion, root, o)) {
        object_actions actions = {0};
        if (has_children && !actions_find(vm, o, &actions, action_count))
            return false;
        action_count += actions.count;
        bound_count += vm->objects.at[o].first_bound != 0;
    }
    return !bound_count || seq_worklist_reserve(vm, &vm->asked, bound_count);
}

seq_status seq_object_end_for_host(seq_vm *vm, uint32_t root)
{
    if (!family_end_reserve(vm, root))
        return SEQ_ERR_MEMORY;
    for (uint32_t object = root;;) {
        while (seq_first_child(&vm->motion, object))
            object = seq_first_child(&vm->motion, object);
        uint32_t parent = seq_parent_of(&vm->motion, object);
        bool ends_tasks = vm->objects.at[object].first_bound;
        SEQ_TRY(end_one(vm, seq_destroy_item(vm, object, 0)));
        if (ends_tasks)
            seq_worklist_push(&vm->asked,
                              (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = object});
        if (object == root)
            return SEQ_OK;
        object = parent;
    }
}

void seq_object_end_bound(seq_vm *vm, uint32_t object)
{
    uint32_t index = vm->objects.at[object].first_bound;
    if (!index) {
        seq_object_recycle(vm, object);
        return;
    }
    const seq_cleanup *cleanup = seq_cleanup_at(vm, index);
    seq_cleanup_unbind(vm, index);
    seq_worklist_push(&vm->unwinding, (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = object});
    seq_task_close(vm, cleanup->task,
                   cleanup->kind == SEQ_CLEANUP_BOUND ? SEQ_WAIT_DONE : SEQ_WAIT_CANCELLED,
                   SEQ_TELLS_LATER);
}

bool seq_members_destroy(seq_vm *vm, seq_work_item item)
{
    uint32_t task = seq_task_at(vm, item.index)->generation == item.version ? item.index : 0;
    while (seq_members_count(vm, item.extra)) {
        uint32_t object = seq_object_resolve(vm, *seq_members_ids(vm, item.extra));
        bool takes_more = object && !seq_object_is_alone(vm, object);
        if (object && !takes_more && seq_object_end_alone(vm, object, task) != SEQ_OK)
            return false;
        vm->member_lists.at[item.extra].first++;
        if (takes_more) {
            seq_worklist_push(&vm->unwinding, item);
            seq_worklist_push(&vm->unwinding, seq_destroy_item(vm, object, task));
            return true;
        }
    }
    seq_members_release(vm, item.extra);
    return true;
}
