/* Undoing the cleanups that belong to this floor. */
#include "vm/tasks/cleanups.h"

#include "vm/world/groups.h"
#include "vm/world/objects.h"

uint32_t seq_cleanup_bind(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t object)
{
    uint32_t cleanup = seq_cleanup_add(vm, task, kind);
    seq_cleanup_at(vm, cleanup)->bound = (seq_binding_to_object){.object = object};
    seq_ring_add(vm->cleanups.at, vm->objects.at[object].first_bound, cleanup, older, newer);
    return cleanup;
}

void seq_cleanup_unbind(seq_vm *vm, uint32_t cleanup)
{
    uint32_t *object = &seq_cleanup_at(vm, cleanup)->bound.object;
    if (*object)
        seq_ring_remove(vm->cleanups.at, vm->objects.at[*object].first_bound, cleanup, older,
                        newer);
    *object = 0;
}

static seq_outcome job_outcome(const seq_task *job)
{
    if (job->wait == SEQ_WAIT_DONE)
        return job->flags & SEQ_LOST_A_PART ? SEQ_REPLACED : SEQ_DONE;
    return job->wait == SEQ_WAIT_FAILED ? SEQ_FAILED : SEQ_CANCELLED;
}

static void post_report(seq_vm *vm, uint32_t job, uint32_t cleanup)
{
    seq_work_item item = seq_task_item(vm, SEQ_DO_REPORT_END, job);
    item.index = cleanup;
    item.extra = job_outcome(seq_task_at(vm, job));
    seq_worklist_push(&vm->agenda, item);
}

static void order_free(seq_vm *vm, uint32_t block)
{
    if (!block)
        return;
    seq_order_discard(&vm->motion, seq_store_at(vm->store, seq_order, block));
    seq_store_free(&vm->store, block, SEQ_WORDS(sizeof(seq_order)));
}

void seq_cleanup_undo(seq_vm *vm, uint32_t task)
{
    seq_cleanup_kind kind = seq_cleanup_at(vm, seq_task_at(vm, task)->last_cleanup)->kind;
    uint32_t index = seq_cleanup_loosen(vm, task);
    const seq_cleanup *cleanup = seq_cleanup_at(vm, index);
    switch (kind) {
    case SEQ_CLEANUP_ON_END:
        post_report(vm, task, index);
        return;
    case SEQ_CLEANUP_OWNER:
    case SEQ_CLEANUP_BOUND:
    case SEQ_CLEANUP_QUEUED_TWEEN:
        seq_cleanup_unbind(vm, index);
        order_free(vm, cleanup->bound.order);
        break;
    case SEQ_CLEANUP_WALK:
        seq_members_release(vm, cleanup->member_list);
        break;
    case SEQ_CLEANUP_BLOCKED:
        seq_ring_remove(vm->cleanups.at, vm->channels.at[cleanup->channel].first_blocked, index,
                        older, newer);
        vm->blocked_task_count--;
        break;
    case SEQ_CLEANUP_DEFER:
    case SEQ_CLEANUP_MACHINE:
    case SEQ_CLEANUP_HOLD:
    case SEQ_CLEANUP_LISTENER:
    case SEQ_CLEANUP_HOSTED:
    case SEQ_CLEANUP_LOOSE:
        SEQ_ASSERT(false);
        break;
    }
    seq_cleanup_free(vm, index);
}
