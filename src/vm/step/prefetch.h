/* With many tasks, most of the time goes on waiting for memory. The sorted run of a queue tells
 * what is needed next, so each timer's records are fetched in stages while the timers before it
 * fire. */
#ifndef SEQ_VM_STEP_PREFETCH_H
#define SEQ_VM_STEP_PREFETCH_H

#include "program/shortcuts.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/budget.h"

/* How many timers ahead each stage is, and the size of a queue whose records outgrow the cache. */
enum {
    SEQ_FETCH_OWNER = 16,
    SEQ_FETCH_TASK = 11,
    SEQ_FETCH_FRAME = 7,
    SEQ_FETCH_NEXT_MOVES = 3,
    SEQ_FETCH_FROM = 1500
};

/* The task that the timer will let go on, or 0. */
SEQ_INLINE uint32_t seq_timer_task(const seq_vm *vm, seq_timer timer)
{
    uint32_t owner = seq_timer_owner(timer);
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        return seq_waiter_task(*seq_action_waiter(&vm->motion, owner));
    return seq_timer_owner_kind(timer) == SEQ_OWNER_TASK ? owner : 0;
}

SEQ_INLINE void seq_prefetch_frame(const seq_vm *vm, const seq_task *task)
{
    const char *frame = (const char *)seq_frame_at(vm, task->frame);
    SEQ_PREFETCH(frame);
    SEQ_PREFETCH(frame + 64);
    SEQ_PREFETCH(frame + 128);
    SEQ_PREFETCH(&vm->budgets.at[task->budget]);
    if (task->flags & SEQ_LISTS_ACTIONS)
        SEQ_PREFETCH(seq_task_action_list(vm, task));
}

/* The object that the task is likely to deal with next, or 0. Its timer may be dead, and the task
 * free or at any instruction. */
SEQ_INLINE uint32_t seq_next_object(const seq_vm *vm, const seq_task *task, seq_next_moves *next)
{
    if (!task->pc || task->wait < SEQ_WAIT_ACTION || task->wait > SEQ_WAIT_SLEEP)
        return 0;
    *next = vm->program->shortcuts.at[task->pc - 1].next;
    if (!next->object)
        return 0;
    uint32_t object =
        seq_id_index(seq_frame_slots(vm, task->frame)[next->object - 1].bits, SEQ_ID_OBJECT);
    return object < vm->objects.count ? object : 0;
}

/* Fetches the brains and pools that the next few timers will reach. */
void seq_prefetch_behaviour(const seq_vm *vm, const seq_timer *run);

SEQ_INLINE void seq_prefetch_next_moves(const seq_vm *vm, const seq_task *task)
{
    seq_next_moves next;
    uint32_t object = seq_next_object(vm, task, &next);
    if (!object || next.addresses)
        return;
    SEQ_PREFETCH(seq_object_row(&vm->motion, object));
    SEQ_PREFETCH(seq_cell_of(&vm->motion, object, vm->links.at[next.properties[0]]));
    SEQ_PREFETCH(seq_cell_of(&vm->motion, object, vm->links.at[next.properties[1]]));
}

/* `run` is the rest of the queue's run, which has more than SEQ_FETCH_OWNER timers. */
SEQ_INLINE void seq_prefetch_ahead(const seq_vm *vm, const seq_timer *run)
{
    seq_timer timer = run[SEQ_FETCH_OWNER];
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        seq_action_prefetch_record(&vm->motion, seq_timer_owner(timer));

    timer = run[SEQ_FETCH_TASK];
    if (seq_timer_owner_kind(timer) == SEQ_OWNER_ACTION)
        seq_action_prefetch(&vm->motion, seq_timer_owner(timer));
    if (!vm->tasks.live)
        return;
    seq_task_prefetch(vm, seq_timer_task(vm, timer));
    seq_prefetch_frame(vm, seq_task_at(vm, seq_timer_task(vm, run[SEQ_FETCH_FRAME])));
    seq_prefetch_next_moves(vm, seq_task_at(vm, seq_timer_task(vm, run[SEQ_FETCH_NEXT_MOVES])));
    if (SEQ_UNLIKELY(vm->machines.live >= SEQ_FETCH_FROM))
        seq_prefetch_behaviour(vm, run);
}

#endif
