/* The beginning and the end of a task's ending. */
#include "vm/tasks/ending.h"

#include "vm/tasks/actions.h"
#include "vm/tasks/cleanups.h"
#include "vm/tasks/jobs.h"

void seq_task_join(seq_vm *vm, uint32_t task)
{
    if (seq_task_at(vm, task)->wait == SEQ_WAIT_BRANCHES && !seq_task_has_branches(vm, task))
        seq_task_resume_now(vm, task);
}

bool seq_race_end(seq_vm *vm, uint32_t task)
{
    const seq_task *tasks = vm->tasks.at;
    uint32_t first = tasks[task].first_child, before = vm->unwinding.count;
    const uint32_t *count = seq_task_child_count(vm, task, SEQ_TASK_BRANCH);
    uint32_t left = count ? *count : UINT32_MAX;
    seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_JOIN, task));
    for (uint32_t child = seq_ring_last(tasks, first, prev);
         left-- && (child = seq_task_branch_from(vm, task, child));
         child = seq_ring_before(tasks, first, child, prev)) {
        if (!seq_worklist_reserve(vm, &vm->unwinding, 1)) {
            vm->unwinding.count = before;
            return false;
        }
        seq_worklist_push(&vm->unwinding, seq_close_item(vm, child, SEQ_WAIT_CANCELLED));
    }
    return true;
}

/* A child of that kind and with those flags has ended. */
static void tell_parent(seq_vm *vm, uint32_t index, seq_task_kind kind, uint32_t flags)
{
    seq_task *parent = seq_task_at(vm, index);
    if (kind == SEQ_TASK_BRANCH && flags & SEQ_RACER) {
        /* A parent that does not wait yet has branches that are never to start. */
        parent->flags |= parent->wait == SEQ_WAIT_BRANCHES ? 0 : SEQ_RACE_WON;
        seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_END_RACE, index));
    } else if (kind == SEQ_TASK_BRANCH) {
        seq_task_join(vm, index);
    } else if (kind == SEQ_TASK_ASYNC) {
        if ((parent->wait == SEQ_WAIT_ASYNCS || parent->wait == SEQ_WAIT_LAST_ASYNCS) &&
            !seq_task_has_asyncs(vm, index))
            seq_task_resume_now(vm, index);
    } else if (kind == SEQ_TASK_CALL && parent->wait == SEQ_WAIT_CALL) {
        if (flags & SEQ_TELLS_NOW)
            seq_task_resume_now(vm, index);
        else
            seq_task_resume_later(vm, index);
    }
}

/* Frees a task that has ended, and those above it that were kept only for its sake. */
static void free_ended(seq_vm *vm, uint32_t index)
{
    for (seq_task *task;
         index && (task = seq_task_at(vm, index))->wait == SEQ_WAIT_ENDED && !task->first_child;) {
        uint32_t parent = task->parent;
        if (parent)
            seq_ring_remove(vm->tasks.at, seq_task_at(vm, parent)->first_child, index, prev, next);
        seq_task_free(vm, index);
        index = parent;
    }
}

void seq_task_complete(seq_vm *vm, uint32_t task)
{
    seq_task *record = seq_task_at(vm, task);
    uint32_t parent = record->parent, flags = record->flags;
    seq_task_kind kind = record->kind;
    SEQ_ASSERT(seq_task_is_ending(record) && !(flags & SEQ_LISTS_ACTIONS));
    if (SEQ_UNLIKELY(flags & SEQ_HAS_SPAN))
        seq_trace_end(vm, seq_span_id(SEQ_SPAN_TASK, task), seq_task_channel(vm, task),
                      record->wait == SEQ_WAIT_DONE ? SEQ_DONE : SEQ_CANCELLED);
    if (seq_task_is_job(record))
        seq_job_remove(vm, task);
    record->wait = SEQ_WAIT_ENDED;
    uint32_t *count = parent ? seq_task_child_count(vm, parent, kind) : NULL;
    if (count)
        --*count;
    bool tells = flags & (SEQ_TELLS_NOW | SEQ_TELLS_LATER) && parent &&
                 !seq_task_is_ending(seq_task_at(vm, parent));
    free_ended(vm, task);
    if (tells)
        tell_parent(vm, parent, kind, flags);
}

/* A wait for an event or for the host is given up when its cleanup is undone, which comes first in
 * the unwinding. Listed actions stand for branches, so they are cancelled after the children. */
static void give_up_wait(seq_vm *vm, uint32_t index)
{
    seq_task *task = seq_task_at(vm, index);
    seq_timer_cancel(vm, task->clock, &task->timer);
    if (task->wait == SEQ_WAIT_ACTION)
        seq_task_cancel_actions(vm, index);
    else if (task->wait == SEQ_WAIT_CHANNEL)
        seq_cleanup_undo(vm, index);
    seq_wait_ends(vm, index, SEQ_CANCELLED);
}

void seq_task_close(seq_vm *vm, uint32_t task, seq_wait how, seq_task_flags tells)
{
    seq_task *record = seq_task_at(vm, task);
    if (seq_task_is_ending(record))
        return;
    if (record->wait != SEQ_WAIT_NONE || record->flags & (SEQ_WAIT_HAS_SPAN | SEQ_OVERLAPS))
        give_up_wait(vm, task);
    /* A tween that has landed in this instant can no longer be cancelled. */
    record->wait = (uint8_t)(record->flags & SEQ_LANDED ? SEQ_WAIT_DONE : how);
    record->flags |= (uint32_t)tells;
    if (record->first_child || record->last_cleanup ||
        record->flags & (SEQ_RESTARTS | SEQ_LISTS_ACTIONS))
        seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_UNWIND, task));
    else
        seq_task_complete(vm, task);
}

void seq_task_discard(seq_vm *vm, uint32_t task, seq_wait how)
{
    seq_task *record = seq_task_at(vm, task);
    SEQ_ASSERT(!record->first_child);
    if (record->wait != SEQ_WAIT_NONE)
        give_up_wait(vm, task);
    if (record->flags & SEQ_LISTS_ACTIONS)
        seq_task_cancel_actions(vm, task);
    record->wait = (uint8_t)(record->flags & SEQ_LANDED ? SEQ_WAIT_DONE : how);
    while (record->last_cleanup)
        seq_cleanup_undo(vm, task);
    seq_task_complete(vm, task);
}

void seq_job_cancel(seq_vm *vm, uint32_t job)
{
    seq_task *task = seq_task_at(vm, job);
    if (seq_task_is_ending(task) || task->flags & SEQ_DOOMED)
        return;
    if (seq_task_has_code(task) &&
        (task->wait != SEQ_WAIT_FRESH || seq_task_frame(vm, job)->machine)) {
        task->flags |= SEQ_DOOMED;
        seq_worklist_push(&vm->asked, seq_close_item(vm, job, SEQ_WAIT_CANCELLED));
    } else {
        seq_task_discard(vm, job, SEQ_WAIT_CANCELLED);
    }
}
