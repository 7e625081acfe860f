/* The order of work within one instant. Nothing here recurses on a script's behalf: running,
 * ending and cancelling all go through lists of work items. */
#include "vm/vm.h"

enum { ITEM_WORDS = SEQ_WORDS(sizeof(seq_work_item)) };

/* The memory limit is for what scripts and the host add. Carrying on must never meet it. */
static seq_memory *without_limit(seq_vm *vm, size_t *limit)
{
    *limit = SEQ_MEMORY(vm)->limit;
    SEQ_MEMORY(vm)->limit = SIZE_MAX;
    return SEQ_MEMORY(vm);
}

bool seq_worklist_grow(seq_vm *vm, seq_worklist *items, size_t more)
{
    if (items == &vm->agenda && vm->agenda_first > items->count / 2) {
        items->count -= vm->agenda_first;
        memmove(items->at, items->at + vm->agenda_first, items->count * sizeof *items->at);
        vm->agenda_first = 0;
    }
    size_t limit;
    seq_memory *memory = without_limit(vm, &limit);
    bool grown = seq_array_reserve(memory, *items, more);
    memory->limit = limit;
    return grown;
}

bool seq_timers_open_anyway(seq_vm *vm, seq_timers *timers)
{
    size_t limit;
    bool opened = seq_timers_open(without_limit(vm, &limit), &vm->timer_memory, timers);
    SEQ_MEMORY(vm)->limit = limit;
    return opened;
}

void seq_worklist_reverse(seq_worklist *items, uint32_t count)
{
    for (uint32_t low = count, high = items->count; low + 1 < high; low++, high--) {
        seq_work_item item = items->at[low];
        items->at[low] = items->at[high - 1];
        items->at[high - 1] = item;
    }
}

SEQ_INLINE bool item_is_live(const seq_vm *vm, seq_work_item item)
{
    switch ((seq_work_kind)item.kind) {
    case SEQ_DO_TIMER:
        return seq_task_at(vm, item.index)->ticket == item.generation;
    case SEQ_DO_RESUME:
        return seq_resume_is_live(vm, item);
    case SEQ_DO_START:
        return seq_task_at(vm, item.index)->generation == item.generation &&
               seq_task_at(vm, item.index)->wait == SEQ_WAIT_FRESH;
    case SEQ_DO_CLOSE:
    case SEQ_DO_END_RACE:
    case SEQ_DO_JOIN:
        return seq_task_at(vm, item.index)->generation == item.generation;
    case SEQ_DO_NEXT_JOB:
        return vm->channels.at[item.channel].generation == item.generation;
    case SEQ_DO_DECIDE:
    case SEQ_DO_ENTER:
        return vm->machines.at[item.index].generation == item.generation;
    default:
        return true;
    }
}

bool seq_hold_reserve(seq_vm *vm, uint32_t channel)
{
    seq_buffer *held = &vm->channels.at[channel].held;
    if (held->count < held->capacity)
        return true;
    /* A long pause must not collect the work items of tasks that were cancelled meanwhile. */
    seq_work_item *items = seq_store_at(vm->store, seq_work_item, held->block);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < held->count; i++)
        if (item_is_live(vm, items[i]))
            items[kept++] = items[i];
    held->count = kept;
    size_t limit;
    bool room = seq_buffer_reserve(without_limit(vm, &limit), &vm->store, held, ITEM_WORDS,
                                   kept + kept / 2 + 1);
    SEQ_MEMORY(vm)->limit = limit;
    return room;
}

void seq_hold(seq_vm *vm, seq_work_item item)
{
    seq_buffer *held = &vm->channels.at[item.channel].held;
    seq_store_at(vm->store, seq_work_item, held->block)[held->count++] = item;
}

bool seq_held_release(seq_vm *vm, uint32_t channel)
{
    seq_buffer *held = &vm->channels.at[channel].held;
    if (!seq_worklist_reserve(vm, &vm->agenda, held->count))
        return false;
    for (uint32_t i = 0; i < held->count; i++)
        seq_worklist_push(&vm->agenda, seq_store_at(vm->store, seq_work_item, held->block)[i]);
    seq_buffer_free(&vm->store, held, ITEM_WORDS);
    return true;
}

SEQ_INLINE void task_go_on(seq_vm *vm, uint32_t task)
{
    seq_wait_ends(vm, task, SEQ_DONE);
    if (seq_task_has_code(seq_task_at(vm, task)))
        seq_task_run(vm, task);
    else
        seq_task_discard(vm, task, SEQ_WAIT_DONE);
}

/* Says whether the task goes on. */
SEQ_INLINE bool timer_take_turn(seq_vm *vm, uint32_t index)
{
    seq_task *task = seq_task_at(vm, index);
    task->ticket = 0;
    if (task->wait == SEQ_WAIT_ACTION_DELAY) {
        seq_status status = seq_act_after_delay(vm, index);
        if (status != SEQ_OK)
            seq_task_fail(vm, index, status);
        return status == SEQ_OK && seq_task_at(vm, index)->wait == SEQ_WAIT_NONE;
    }
    if (task->wait == SEQ_WAIT_HOST)
        seq_hosted_end(vm, index, NULL);
    if (task->kind != SEQ_TASK_EXPIRY)
        return true;
    seq_pool_withdraw(vm, task->pc);
    return false;
}

static void report_end(seq_vm *vm, seq_work_item item)
{
    seq_cleanup cleanup = vm->cleanups.at[item.index];
    seq_cleanup_free(vm, item.index);
    seq_job job = {seq_id_make(vm, SEQ_ID_JOB, cleanup.task, item.generation)};
    SEQ_CALL_HOST(&vm->own.float_mode,
                  cleanup.on_end.function(cleanup.on_end.user, vm, job, (seq_outcome)item.extra));
}

/* False if it needs memory that is not there, and has done nothing. */
SEQ_APART static bool item_do(seq_vm *vm, seq_work_item item)
{
    switch ((seq_work_kind)item.kind) {
    case SEQ_DO_NOTHING:
    case SEQ_DO_TIMER: /* seq_settle's own */
        break;
    case SEQ_DO_RESUME:
        task_go_on(vm, item.index);
        break;
    case SEQ_DO_START:
        seq_job_begin(vm, item.index);
        break;
    case SEQ_DO_NEXT_JOB:
        seq_channel_start_next(vm, item.channel);
        break;
    case SEQ_DO_DECIDE:
        seq_pool_decide(vm, item.index);
        break;
    case SEQ_DO_DELIVER_HERE:
    case SEQ_DO_DELIVER:
        return seq_event_deliver(vm, item);
    case SEQ_DO_HEAR:
        seq_event_hear(vm, item);
        break;
    case SEQ_DO_TELL_HOST:
        return seq_event_tell_host(vm, item.index);
    case SEQ_DO_REPORT_END:
        report_end(vm, item);
        break;
    case SEQ_DO_UPDATE_HOSTED:
    case SEQ_DO_CANCEL_HOSTED:
        seq_hosted_call(vm, item);
        break;
    case SEQ_DO_RESUME_DEFER:
        seq_task_run(vm, item.index);
        break;
    case SEQ_DO_CLOSE:
        seq_task_close(vm, item.index, (seq_wait)item.extra, 0);
        break;
    case SEQ_DO_UNWIND:
        seq_task_unwind(vm, item.index);
        break;
    case SEQ_DO_END_RACE:
        return seq_race_end(vm, item.index);
    case SEQ_DO_JOIN:
        seq_task_join(vm, item.index);
        break;
    case SEQ_DO_END_BOUND:
        seq_object_end_bound(vm, item.index);
        break;
    case SEQ_DO_ENTER:
        seq_machine_enter(vm, item);
        break;
    }
    return true;
}

SEQ_APART static bool make_headroom(seq_vm *vm)
{
    if (!seq_worklist_reserve(vm, &vm->unwinding, vm->asked.count) ||
        !seq_worklist_reserve(vm, &vm->ready, 0) || !seq_worklist_reserve(vm, &vm->agenda, 0))
        return false;
    while (vm->asked.count)
        seq_worklist_push(&vm->unwinding, vm->asked.at[--vm->asked.count]);
    return true;
}

/* Takes the first work item off the agenda; one that a pause holds comes as SEQ_DO_NOTHING. */
SEQ_INLINE bool agenda_take(seq_vm *vm, seq_work_item *item)
{
    *item = vm->agenda.at[vm->agenda_first];
    if (SEQ_UNLIKELY(vm->channels.at[item->channel].paused) && item->kind < SEQ_DO_DELIVER) {
        if (!seq_hold_reserve(vm, item->channel))
            return false;
        seq_hold(vm, *item);
        item->kind = SEQ_DO_NOTHING;
    }
    if (++vm->agenda_first == vm->agenda.count)
        vm->agenda_first = vm->agenda.count = 0;
    return true;
}

SEQ_HOT seq_status seq_settle(seq_vm *vm, bool only_ending)
{
    for (;;) {
        bool ending = vm->asked.count || vm->unwinding.count;
        if (!ending && (only_ending || (!vm->ready.count && !vm->agenda.count))) {
            if (only_ending || !vm->skipping)
                return SEQ_OK;
            SEQ_TRY(seq_leap(vm));
            if (!vm->agenda.count)
                return SEQ_OK;
        }
        if (SEQ_UNLIKELY(vm->asked.count || !seq_has_headroom(vm)) && !make_headroom(vm))
            return SEQ_ERR_MEMORY;
        seq_worklist *stack = ending ? &vm->unwinding : &vm->ready;
        seq_work_item item;
        if (stack->count)
            item = stack->at[--stack->count];
        else if (!agenda_take(vm, &item))
            return SEQ_ERR_MEMORY;
        vm->last_active = vm->motion.now;
        if (item.kind == SEQ_DO_TIMER) {
            if (item_is_live(vm, item) && timer_take_turn(vm, item.index))
                task_go_on(vm, item.index);
        } else if (item_is_live(vm, item) && !item_do(vm, item)) {
            seq_worklist_push(stack, item);
            return SEQ_ERR_MEMORY;
        }
    }
}
