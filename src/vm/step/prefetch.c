/* An event or a request reaches its brain or pool along a chain of records, each of which names the
 * next. The chain of each coming timer is fetched one link further whenever a timer fires. */
#include "vm/step/prefetch.h"

#include "vm/behaviour/pools.h"
#include "vm/world/objects.h"

/* The links, in their order. The first is fetched this many timers ahead. */
enum { LINK_SUBJECT = 5, LINK_RECORD = 4, LINK_TASK = 3, LINK_RELATIVES = 2, LINK_FRAMES = 1 };

SEQ_INLINE void prefetch_record(const void *record, size_t size)
{
    SEQ_PREFETCH(record);
    SEQ_PREFETCH((const char *)record + size - 1);
}

SEQ_INLINE void prefetch_from_task(const seq_vm *vm, uint32_t index, uint32_t link)
{
    const seq_task *task = seq_task_at(vm, index);
    if (link == LINK_TASK) {
        seq_task_prefetch(vm, index);
    } else if (link == LINK_RELATIVES) {
        seq_prefetch_frame(vm, task);
        seq_task_prefetch(vm, task->parent);
        seq_task_prefetch(vm, task->first_child);
    } else if (task->frame && task->kind != SEQ_TASK_FREE) {
        prefetch_record(&vm->machines.at[seq_frame_at(vm, task->frame)->machine],
                        sizeof(seq_machine));
        SEQ_PREFETCH(seq_frame_at(vm, seq_task_at(vm, task->parent)->frame));
        SEQ_PREFETCH(seq_frame_at(vm, seq_task_at(vm, task->first_child)->frame));
    }
}

SEQ_INLINE void prefetch_from_pool(const seq_vm *vm, uint32_t machine, uint32_t link)
{
    const seq_machine *pool = &vm->machines.at[machine];
    if (link == LINK_RECORD) {
        prefetch_record(pool, sizeof *pool);
        return;
    }
    prefetch_record(vm->store.words.at + pool->states, sizeof(seq_pool_state));
    SEQ_PREFETCH(vm->store.words.at + pool->requests.block);
    prefetch_from_task(vm, pool->task, link);
    prefetch_from_task(vm, pool->state_task, link);
}

SEQ_INLINE void prefetch_from_object(const seq_vm *vm, uint32_t object, uint32_t link)
{
    const seq_object_record *record = &vm->objects.at[object];
    if (link == LINK_SUBJECT) {
        prefetch_record(record, sizeof *record);
        SEQ_PREFETCH(seq_object_row(&vm->motion, object));
        return;
    }
    if (record->newest_pool)
        prefetch_from_pool(vm, record->newest_pool, link);
    const uint32_t cleanups[] = {record->first_audience,
                                 record->newest_pool || !vm->hold_count ? 0 : record->first_bound};
    for (size_t i = 0; i < SEQ_COUNT(cleanups); i++) {
        if (cleanups[i] && link == LINK_RECORD)
            prefetch_record(seq_cleanup_at(vm, cleanups[i]), sizeof(seq_cleanup));
        else if (cleanups[i])
            prefetch_from_task(vm, seq_cleanup_at(vm, cleanups[i])->task, link);
    }
}

void seq_prefetch_behaviour(const seq_vm *vm, const seq_timer *run)
{
    SEQ_KEEP_CALLS();
    for (uint32_t link = LINK_FRAMES; link <= LINK_SUBJECT; link++) {
        uint32_t owner = seq_timer_owner(run[link]);
        if (seq_timer_owner_kind(run[link]) != SEQ_OWNER_REQUEST) {
            seq_next_moves next;
            uint32_t object =
                seq_next_object(vm, seq_task_at(vm, seq_timer_task(vm, run[link])), &next);
            if (object && next.addresses)
                prefetch_from_object(vm, object, link);
        } else if (link == LINK_SUBJECT) {
            prefetch_record(&vm->requests.at[owner], sizeof(seq_request_record));
            SEQ_PREFETCH(&vm->request_timers.at[owner]);
        } else {
            prefetch_from_pool(vm, vm->requests.at[owner].machine, link);
        }
    }
}
