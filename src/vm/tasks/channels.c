/* Channels: the queue of jobs, and pausing, scaling and finishing the clock. */
#include "vm/vm.h"

#define MAX_CHANNEL_SCALE 1e6

static bool channel_add(seq_vm *vm)
{
    seq_memory *memory = SEQ_MEMORY(vm);
    uint32_t channel = vm->channels.count;
    if (!seq_array_reserve(memory, vm->channels, 1U) ||
        !seq_array_reserve(memory, vm->due_channels, 1U) ||
        !seq_slab_reserve(memory, vm->contexts, 1U) || !seq_clock_add(&vm->motion, &channel))
        return false;
    uint32_t context = seq_context_make(vm, channel, 1, 0);
    vm->contexts.at[context].users = 1;
    vm->channels.at[vm->channels.count++] = (seq_channel_record){
        .next_due = SEQ_NEVER, .when = SEQ_NEVER, .heap_at = channel, .context = context};
    vm->due_channels.at[vm->due_channels.count++] = channel;
    return true;
}

static uint64_t channel_seed(const seq_vm *vm, seq_label label)
{
    const char *name = seq_string_text(vm, label.string);
    char index[16];
    seq_text text = {.at = index, .capacity = sizeof index};
    if (label.member)
        seq_text_format(&text, "[%u]", label.member - 1);
    return vm->seed ^ seq_hash(seq_hash(SEQ_HASH_START, name, strlen(name)), index, text.size);
}

seq_status seq_channel_make(seq_vm *vm, seq_label label, uint32_t *made)
{
    uint32_t channel = vm->free_channel;
    if (channel)
        vm->free_channel = vm->channels.at[channel].next;
    else if ((channel = vm->channels.count) >= vm->limits.channels)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "there are too many channels; the limit is %u",
                          vm->limits.channels);
    else if (!channel_add(vm))
        return SEQ_ERR_MEMORY;
    seq_channel_record *queue = &vm->channels.at[channel];
    queue->label = label;
    queue->random = channel ? channel_seed(vm, label) : vm->seed;
    queue->scale = 1;
    queue->leapt = queue->fading_until = 0;
    queue->timers.cursor = queue->unskippable.cursor = 0;
    queue->dead = queue->free = false;
    seq_clock_free(&vm->motion, channel);
    seq_clock_add(&vm->motion, &channel);
    *made = channel;
    return SEQ_OK;
}

void seq_channel_stop_skipping(seq_vm *vm, uint32_t channel)
{
    uint32_t skip = vm->channels.at[channel].skipping;
    if (!skip)
        return;
    seq_ring_remove(vm->skips.at, vm->skipping, skip, prev, next);
    seq_slab_give(vm->skips, skip);
    vm->channels.at[channel].skipping = 0;
}

static void channel_fall_idle(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    seq_channel_stop_skipping(vm, channel);
    while (queue->blocked) {
        uint32_t task = vm->cleanups.at[queue->blocked].task;
        seq_cleanup_undo(vm, task);
        seq_task_resume_later(vm, task);
    }
    if (queue->dead && !queue->free) {
        queue->free = true;
        queue->start_pending = false;
        queue->generation++;
        queue->next = vm->free_channel;
        vm->free_channel = channel;
    }
}

void seq_channel_update(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    if (queue->queued && !queue->holder && !queue->start_pending) {
        queue->start_pending = true;
        seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_NEXT_JOB,
                                                       .channel = (uint16_t)channel,
                                                       .generation = queue->generation});
    }
    if (seq_channel_is_idle(queue))
        channel_fall_idle(vm, channel);
}

/* ---- Jobs ---- */

seq_status seq_job_reserve(seq_vm *vm, bool queued)
{
    if (queued && vm->queued_jobs >= vm->limits.queued_jobs)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "too many jobs are queued; the limit is %u",
                          vm->limits.queued_jobs);
    return seq_worklist_reserve(vm, &vm->agenda, 1) ? seq_task_reserve(vm) : SEQ_ERR_MEMORY;
}

SEQ_HOT void seq_job_admit(seq_vm *vm, uint32_t job, uint32_t channel)
{
    seq_ring_add(vm->tasks.at, vm->channels.at[channel].running, job, prev, next);
    vm->jobs++;
}

void seq_job_schedule(seq_vm *vm, uint32_t job)
{
    seq_work_item item = seq_task_item(vm, SEQ_DO_START, job);
    item.channel = (uint16_t)seq_task_channel(vm, job);
    seq_worklist_push(&vm->agenda, item);
}

void seq_job_submit(seq_vm *vm, uint32_t job, seq_turn turn)
{
    uint32_t channel = seq_task_channel(vm, job);
    seq_task *task = seq_task_at(vm, job);
    task->wait = SEQ_WAIT_FRESH;
    if (turn == SEQ_AT_ONCE) {
        seq_job_admit(vm, job, channel);
        seq_job_schedule(vm, job);
        return;
    }
    task->flags |= turn == SEQ_IN_TURN ? SEQ_IS_QUEUED : SEQ_IS_QUEUED | SEQ_HOLDS_NOTHING;
    seq_ring_add(vm->tasks.at, vm->channels.at[channel].queued, job, prev, next);
    vm->jobs++;
    vm->queued_jobs++;
    seq_channel_update(vm, channel);
}

SEQ_INLINE void job_unlink(seq_vm *vm, seq_channel_record *queue, uint32_t job)
{
    seq_task *task = seq_task_at(vm, job);
    uint32_t *ring = task->flags & SEQ_IS_QUEUED ? &queue->queued : &queue->running;
    seq_ring_remove(vm->tasks.at, *ring, job, prev, next);
    vm->jobs--;
    vm->queued_jobs -= ring == &queue->queued;
    task->flags &= (uint16_t)~SEQ_IS_QUEUED;
}

SEQ_HOT void seq_job_remove(seq_vm *vm, uint32_t job)
{
    uint32_t channel = seq_task_channel(vm, job);
    seq_channel_record *queue = &vm->channels.at[channel];
    job_unlink(vm, queue, job);
    if (queue->holder == job)
        queue->holder = 0;
    seq_channel_update(vm, channel);
}

void seq_job_begin(seq_vm *vm, uint32_t job)
{
    seq_task *task = seq_task_at(vm, job);
    task->wait = SEQ_WAIT_NONE;
    if (!seq_task_has_code(task)) {
        seq_job_start_plain(vm, job);
        return;
    }
    uint32_t symbol = seq_job_symbol(vm, job);
    seq_status status =
        symbol ? seq_routine_check(vm, symbol, seq_frame_slots(vm, task->frame)) : SEQ_OK;
    if (status != SEQ_OK) {
        task->wait = SEQ_WAIT_FRESH;
        seq_task_fail(vm, job, status);
    } else if (!symbol || seq_routine_begin(vm, job, symbol)) {
        seq_task_run(vm, job);
    }
}

void seq_channel_start_next(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    uint32_t job = queue->queued;
    queue->start_pending = false;
    if (!job)
        return;
    job_unlink(vm, queue, job);
    seq_job_admit(vm, job, channel);
    if (seq_task_at(vm, job)->flags & SEQ_HOLDS_NOTHING)
        seq_channel_update(vm, channel);
    else
        queue->holder = job;
    seq_job_begin(vm, job);
}

bool seq_channel_list_jobs(seq_vm *vm, uint32_t channel, seq_worklist *items)
{
    uint32_t rings[] = {vm->channels.at[channel].queued, vm->channels.at[channel].running};
    uint32_t before = items->count;
    for (size_t i = 0; i < SEQ_COUNT(rings); i++) {
        for (uint32_t job = rings[i]; job;
             job = seq_ring_after(vm->tasks.at, rings[i], job, next)) {
            if (!seq_worklist_reserve(vm, items, 1)) {
                items->count = before;
                return false;
            }
            seq_worklist_push(items, seq_close_item(vm, job, SEQ_WAIT_CANCELLED));
        }
    }
    return true;
}

/* ---- The clock ---- */

seq_status seq_channel_set_pace(seq_vm *vm, uint32_t channel, double scale, bool paused)
{
    if (!(scale >= 0 && scale <= MAX_CHANNEL_SCALE))
        return seq_refuse(vm, SEQ_ERR_RANGE, "a channel's time scale must be from 0 to 1e6");
    if (!paused && !seq_held_release(vm, channel))
        return SEQ_ERR_MEMORY;
    seq_channel_record *queue = &vm->channels.at[channel];
    queue->scale = scale;
    queue->paused = paused;
    /* Anchoring rounds, so a host that sets the same pace each frame must not cause it. */
    if (seq_clock_pace(&vm->motion, channel) != (paused ? 0 : scale)) {
        seq_clock_set_pace(&vm->motion, channel, paused ? 0 : scale);
        seq_channel_reschedule(vm, channel);
    }
    return SEQ_OK;
}

static bool is_cut_short(const seq_vm *vm, const seq_cleanup *cleanup, uint32_t channel)
{
    return cleanup->hosted.channel == channel &&
           vm->bindings.at[cleanup->hosted.binding].result == SEQ_TYPE_NONE;
}

seq_status seq_channel_skip(seq_vm *vm, uint32_t channel, uint64_t *work)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    if (queue->skipping || seq_channel_is_idle(queue))
        return SEQ_OK;
    size_t count = 0;
    for (uint32_t t = vm->hosted; t; t = seq_ring_after(vm->cleanups.at, vm->hosted, t, newer))
        count++;
    if (!seq_worklist_reserve(vm, &vm->agenda, 2 * count) ||
        !(queue->skipping = seq_slab_new(SEQ_MEMORY(vm), vm->skips)))
        return SEQ_ERR_MEMORY;
    vm->skips.at[queue->skipping].channel = channel;
    seq_ring_add(vm->skips.at, vm->skipping, queue->skipping, prev, next);
    *work += count;
    for (uint32_t t = vm->hosted, next; t; t = next) {
        next = seq_ring_after(vm->cleanups.at, vm->hosted, t, newer);
        if (is_cut_short(vm, &vm->cleanups.at[t], channel))
            seq_hosted_complete(vm, t, &vm->agenda);
    }
    return SEQ_OK;
}
