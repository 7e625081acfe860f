/* Cleanups: what a task holds or listens to, and has to undo when it ends. */
#include "vm/vm.h"

uint32_t seq_cleanup_add(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t index)
{
    uint32_t made = seq_slab_take(vm->cleanups);
    seq_cleanup *cleanup = &vm->cleanups.at[made];
    *cleanup = (seq_cleanup){.generation = cleanup->generation,
                             .kind = kind,
                             .task = task,
                             .next = seq_task_at(vm, task)->cleanups,
                             .index = index};
    return seq_task_at(vm, task)->cleanups = made;
}

void seq_cleanup_bind(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t object)
{
    uint32_t cleanup = seq_cleanup_add(vm, task, kind, object);
    seq_ring_add(vm->cleanups.at, vm->objects.at[object].bound, cleanup, older, newer);
}

uint32_t seq_cleanup_loosen(seq_vm *vm, uint32_t task)
{
    uint32_t cleanup = seq_task_at(vm, task)->cleanups;
    seq_task_at(vm, task)->cleanups = vm->cleanups.at[cleanup].next;
    vm->cleanups.at[cleanup].kind = SEQ_CLEANUP_LOOSE;
    return cleanup;
}

void seq_cleanup_free(seq_vm *vm, uint32_t cleanup)
{
    vm->cleanups.at[cleanup].generation++;
    seq_slab_give(vm->cleanups, cleanup);
}

static void schedule_report(seq_vm *vm, uint32_t job, uint32_t cleanup)
{
    seq_wait how = seq_task_at(vm, job)->wait;
    seq_work_item item = seq_task_item(vm, SEQ_DO_REPORT_END, job);
    item.index = cleanup;
    item.extra = how == SEQ_WAIT_DONE     ? SEQ_DONE
                 : how == SEQ_WAIT_FAILED ? SEQ_FAILED
                                          : SEQ_CANCELLED;
    seq_worklist_push(&vm->agenda, item);
}

void seq_cleanup_undo(seq_vm *vm, uint32_t task)
{
    seq_cleanup_kind kind = vm->cleanups.at[seq_task_at(vm, task)->cleanups].kind;
    uint32_t cleanup = seq_cleanup_loosen(vm, task), index = vm->cleanups.at[cleanup].index;
    switch (kind) {
    case SEQ_CLEANUP_ON_END:
        schedule_report(vm, task, cleanup);
        return;
    case SEQ_CLEANUP_OWNER:
    case SEQ_CLEANUP_BOUND:
        if (index)
            seq_ring_remove(vm->cleanups.at, vm->objects.at[index].bound, cleanup, older, newer);
        break;
    case SEQ_CLEANUP_MACHINE:
        seq_machine_free(vm, index);
        break;
    case SEQ_CLEANUP_ORDER:
        seq_order_discard(&vm->motion, &seq_store_at(vm->store, seq_queued_order, index)->order);
        seq_store_free(&vm->store, index, SEQ_WORDS(sizeof(seq_queued_order)));
        break;
    case SEQ_CLEANUP_WALK:
        seq_members_release(vm, index);
        break;
    case SEQ_CLEANUP_LISTENER:
        seq_listener_remove(vm, cleanup);
        break;
    case SEQ_CLEANUP_BLOCKED:
        seq_ring_remove(vm->cleanups.at, vm->channels.at[index].blocked, cleanup, older, newer);
        vm->blocked_tasks--;
        break;
    case SEQ_CLEANUP_DEFER:
    case SEQ_CLEANUP_HOSTED:
    case SEQ_CLEANUP_LOOSE:
        break;
    }
    seq_cleanup_free(vm, cleanup);
}
