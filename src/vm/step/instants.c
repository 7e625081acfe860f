/* From one instant to the next: the tasks' timers, the order of the channels, and leaps.
 *
 * Each channel keeps its timers in its own time, so a pause or a time scale touches none. */
#include "vm/vm.h"

#include "motion/plain.h"

/* ---- The channels, as a heap by when they next need attention ---- */

SEQ_APART static void channel_sift(seq_vm *vm, uint32_t channel, seq_time when)
{
    seq_channel_record *channels = vm->channels.at;
    uint32_t *heap = vm->due_channels.at, count = vm->due_channels.count;
    uint32_t at = channels[channel].heap_at;
    for (uint32_t to;; at = to) {
        to = 2 * at + 1;
        to += to + 1 < count && channels[heap[to + 1]].when < channels[heap[to]].when;
        if (at && channels[heap[(at - 1) / 2]].when > when)
            to = (at - 1) / 2;
        else if (to >= count || channels[heap[to]].when >= when)
            break;
        heap[at] = heap[to];
        channels[heap[at]].heap_at = at;
    }
    heap[at] = channel;
    channels[channel].heap_at = at;
}

SEQ_INLINE void channel_move_to(seq_vm *vm, uint32_t channel, seq_time when)
{
    vm->channels.at[channel].when = when;
    if (vm->due_channels.count > 1)
        channel_sift(vm, channel, when);
}

SEQ_INLINE seq_time unskippable_bound(const seq_vm *vm, const seq_channel_record *queue)
{
    if (!SEQ_UNLIKELY(queue->unskippable.count))
        return SEQ_NEVER;
    return seq_time_add(seq_timers_bound(&vm->timer_memory, &queue->unskippable), queue->leapt);
}

SEQ_INLINE void channel_expect(seq_vm *vm, uint32_t channel, seq_time due)
{
    vm->channels.at[channel].next_due = due;
    channel_move_to(vm, channel, seq_clock_due(&vm->motion, channel, due));
}

/* So that a channel whose timers were all cancelled has nothing due. */
SEQ_INLINE void sweep_if_all_dead(seq_vm *vm, seq_timers *timers)
{
    if (SEQ_UNLIKELY(timers->dead && timers->dead == timers->count))
        seq_timers_sweep(&vm->timer_memory, timers, seq_timer_is_live, vm);
}

SEQ_HOT void seq_channel_reschedule(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    sweep_if_all_dead(vm, &queue->timers);
    sweep_if_all_dead(vm, &queue->unskippable);
    seq_time due = seq_timers_bound(&vm->timer_memory, &queue->timers);
    seq_time other = unskippable_bound(vm, queue);
    channel_expect(vm, channel, other < due ? other : due);
}

/* ---- A task's timer ---- */

void seq_timer_set(seq_vm *vm, uint32_t task_index, uint32_t channel, seq_time duration,
                   seq_timer_class class)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    seq_task *task = seq_task_at(vm, task_index);
    seq_time due = seq_time_add(seq_reading(&vm->motion, channel), duration);
    vm->timer_serial += (uint32_t)vm->timer_serial == UINT32_MAX ? 2 : 1;
    seq_timer timer = {due, vm->timer_serial << SEQ_TIMER_OWNER_BITS | task_index};
    task->ticket = seq_timer_ticket(timer);
    task->flags |= (uint16_t)(SEQ_ARMED | class);
    queue->foreground += class == SEQ_TIMER_FOREGROUND;
    if (SEQ_UNLIKELY(class == SEQ_TIMER_UNSKIPPABLE))
        timer.due -= queue->leapt;
    seq_timers_add(SEQ_MEMORY(vm), &vm->timer_memory,
                   class == SEQ_TIMER_UNSKIPPABLE ? &queue->unskippable : &queue->timers, timer);
    if (due < queue->next_due)
        channel_expect(vm, channel, due);
}

SEQ_HOT bool seq_timer_is_live(const seq_vm *vm, seq_timer timer)
{
    return seq_task_at(vm, seq_timer_owner(timer))->ticket == seq_timer_ticket(timer);
}

SEQ_INLINE void timer_disarm(seq_channel_record *queue, seq_task *task)
{
    queue->foreground -= (task->flags & SEQ_FOREGROUND) != 0;
    task->flags &= (uint16_t) ~(SEQ_ARMED | SEQ_FOREGROUND | SEQ_UNSKIPPABLE);
}

void seq_timer_cancel(seq_vm *vm, uint32_t task_index)
{
    enum { FEW = 32 };
    seq_task *task = seq_task_at(vm, task_index);
    task->ticket = 0;
    if (!(task->flags & SEQ_ARMED))
        return;
    uint32_t channel = seq_task_channel(vm, task_index);
    seq_channel_record *queue = &vm->channels.at[channel];
    seq_timers *timers = task->flags & SEQ_UNSKIPPABLE ? &queue->unskippable : &queue->timers;
    timer_disarm(queue, task);
    if (++timers->dead > timers->count / 2 &&
        (timers->dead > FEW || timers->dead == timers->count)) {
        seq_timers_sweep(&vm->timer_memory, timers, seq_timer_is_live, vm);
        seq_channel_reschedule(vm, channel);
    }
}

/* ---- Ringing ---- */

/* With many tasks, most of the time goes on waiting for memory. So a task is fetched when its
 * timer comes near, and what it names when only a few timers are before it. */
enum { PREFETCH_AHEAD = 2, PREFETCH_FROM_TASKS = 1024 };

SEQ_INLINE void prefetch_work(const seq_vm *vm, uint32_t index)
{
    const seq_task *task = seq_task_at(vm, index);
    if (task->wait == SEQ_WAIT_ACTION || task->wait == SEQ_WAIT_ACTION_DELAY)
        seq_action_prefetch(&vm->motion, task->action);
    if (task->cleanups)
        SEQ_PREFETCH(&vm->cleanups.at[task->cleanups]);
    SEQ_PREFETCH(seq_frame_at(vm, task->frame));
    SEQ_PREFETCH((const char *)seq_frame_at(vm, task->frame) + 64);
    SEQ_PREFETCH((const char *)seq_frame_at(vm, task->frame) + 128);
    SEQ_PREFETCH(&vm->contexts.at[task->context]);
    SEQ_PREFETCH(&vm->contexts.at[task->context].instant);
    seq_task_prefetch(vm, task->parent ? task->parent : task->next);
}

SEQ_APART static seq_status timers_bring_near(seq_vm *vm, seq_timers *timers)
{
    if (!seq_timers_open_anyway(vm, timers))
        return SEQ_ERR_MEMORY;
    const seq_timer *near = seq_timers_near(&vm->timer_memory, timers);
    for (uint32_t i = 0; i < seq_timers_near_count(timers) && i < SEQ_NEAR_MOST; i++)
        seq_task_prefetch(vm, seq_timer_owner(near[i]));
    return SEQ_OK;
}

/* Drops the first timer if it is dead, or opens a bucket; says whether there was no need. */
SEQ_INLINE bool timers_are_ready(seq_vm *vm, seq_timers *timers, seq_status *status)
{
    if (!seq_timers_near_count(timers)) {
        *status = timers_bring_near(vm, timers);
        return false;
    }
    if (seq_timer_is_live(vm, *seq_timers_near(&vm->timer_memory, timers)))
        return true;
    seq_timers_drop_first(timers);
    timers->dead--;
    return false;
}

/* Whether next_due is the time of a live timer, with all others of that time near. */
SEQ_INLINE bool channel_is_ready(seq_vm *vm, seq_channel_record *queue, seq_status *status)
{
    seq_time due = seq_timers_bound(&vm->timer_memory, &queue->timers);
    seq_time other = unskippable_bound(vm, queue);
    return (other < due ? other : due) == queue->next_due &&
           (due > other || timers_are_ready(vm, &queue->timers, status)) &&
           (other > due || timers_are_ready(vm, &queue->unskippable, status));
}

static void timers_ring(seq_vm *vm, uint32_t channel, seq_timers *timers, seq_time due)
{
    while (seq_timers_near_count(timers)) {
        const seq_timer *near = seq_timers_near(&vm->timer_memory, timers);
        seq_timer timer = *near;
        if (timer.due != due)
            break;
        if (vm->tasks.live > PREFETCH_FROM_TASKS && seq_timers_near_count(timers) > PREFETCH_AHEAD)
            prefetch_work(vm, seq_timer_owner(near[PREFETCH_AHEAD]));
        seq_timers_drop_first(timers);
        if (!seq_timer_is_live(vm, timer)) {
            timers->dead--;
            continue;
        }
        timer_disarm(&vm->channels.at[channel], seq_task_at(vm, seq_timer_owner(timer)));
        seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_TIMER,
                                                       .serial_high = (uint8_t)(timer.tag >> 56),
                                                       .channel = (uint16_t)channel,
                                                       .index = seq_timer_owner(timer),
                                                       .generation = seq_timer_ticket(timer)});
    }
}

/* The serials wrap at 40 bits, which no two live timers are apart. */
static bool was_set_before(seq_work_item a, seq_work_item b)
{
    uint64_t first = (uint64_t)a.serial_high << 32 | a.generation;
    uint64_t second = (uint64_t)b.serial_high << 32 | b.generation;
    return (first - second) >> 39 & 1;
}

static void item_sink(seq_work_item *items, uint32_t at, uint32_t count)
{
    seq_work_item item = items[at];
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && was_set_before(items[child], items[child + 1]);
        if (!was_set_before(item, items[child]))
            break;
        items[at] = items[child];
    }
    items[at] = item;
}

/* A heapsort, because qsort may allocate. */
static void sort_rung(seq_work_item *items, uint32_t count)
{
    for (uint32_t at = count / 2; at--;)
        item_sink(items, at, count);
    while (count-- > 1) {
        seq_work_item last = items[0];
        items[0] = items[count];
        items[count] = last;
        item_sink(items, 0, count);
    }
}

/* Begins an instant whose timers are on the agenda: every action whose time is up lands. */
SEQ_INLINE void land_rung(seq_vm *vm)
{
    bool any_bent = false;
    seq_motion_begin_instant(&vm->motion);
    for (uint32_t i = 0; i < vm->agenda.count; i++) {
        uint32_t task = vm->agenda.at[i].index;
        if (seq_task_at(vm, task)->wait != SEQ_WAIT_ACTION)
            continue;
        if (SEQ_UNLIKELY(seq_action_lands_last(&vm->motion, seq_task_at(vm, task)->action)))
            any_bent = true;
        else
            seq_act_end(vm, task, SEQ_DONE);
    }
    for (uint32_t i = 0; any_bent && i < vm->agenda.count; i++)
        if (seq_task_at(vm, vm->agenda.at[i].index)->wait == SEQ_WAIT_ACTION)
            seq_act_end(vm, vm->agenda.at[i].index, SEQ_DONE);
}

SEQ_INLINE void channel_ring(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *queue = &vm->channels.at[channel];
    seq_clock_pin(&vm->motion, channel, queue->next_due);
    timers_ring(vm, channel, &queue->timers, queue->next_due);
    if (SEQ_UNLIKELY(queue->unskippable.count))
        timers_ring(vm, channel, &queue->unskippable, queue->next_due - queue->leapt);
}

/* Puts the earliest timers of each channel that is due now on the empty agenda. A fast clock's
 * later times on this flick are later instants. */
SEQ_APART static seq_status ring_together(seq_vm *vm)
{
    seq_status status = SEQ_OK;
    uint32_t rung = 0, sources = 0;
    size_t most = 0;
    for (uint32_t channel;
         vm->channels.at[channel = vm->due_channels.at[0]].when <= vm->motion.now &&
         status == SEQ_OK;) {
        seq_channel_record *queue = &vm->channels.at[channel];
        if (!channel_is_ready(vm, queue, &status)) {
            seq_channel_reschedule(vm, channel);
            continue;
        }
        most += seq_timers_near_count(&queue->timers) + seq_timers_near_count(&queue->unskippable);
        sources += queue->unskippable.count ? 2 : 1;
        queue->next = rung;
        rung = channel + 1;
        channel_move_to(vm, channel, vm->motion.now + 1);
    }
    if (!seq_worklist_reserve(vm, &vm->agenda, most))
        status = SEQ_ERR_MEMORY;
    for (; rung; rung = vm->channels.at[rung - 1].next) {
        if (status == SEQ_OK)
            channel_ring(vm, rung - 1);
        seq_channel_reschedule(vm, rung - 1);
    }
    if (sources > 1)
        sort_rung(vm->agenda.at, vm->agenda.count);
    if (vm->agenda.count)
        land_rung(vm);
    return status;
}

SEQ_INLINE seq_status ring_due(seq_vm *vm)
{
    const uint32_t *heap = vm->due_channels.at;
    uint32_t channel = heap[0];
    seq_channel_record *queue = &vm->channels.at[channel];
    bool alone = !queue->unskippable.count;
    for (uint32_t i = 1; i < 3 && i < vm->due_channels.count; i++)
        alone &= vm->channels.at[heap[i]].when > vm->motion.now;
    if (!alone)
        return ring_together(vm);
    seq_status status = SEQ_OK;
    if (channel_is_ready(vm, queue, &status)) {
        if (!seq_worklist_reserve(vm, &vm->agenda, seq_timers_near_count(&queue->timers)))
            return SEQ_ERR_MEMORY;
        channel_ring(vm, channel);
        land_rung(vm);
    }
    seq_channel_reschedule(vm, channel);
    return status;
}

seq_status seq_leap(seq_vm *vm)
{
    for (uint32_t s = vm->skipping; s; s = seq_ring_after(vm->skips.at, vm->skipping, s, next)) {
        uint32_t channel = vm->skips.at[s].channel;
        seq_channel_record *queue = &vm->channels.at[channel];
        if (queue->paused || !queue->foreground)
            continue;
        seq_status status = SEQ_OK;
        while (!timers_are_ready(vm, &queue->timers, &status))
            SEQ_TRY(status);
        if (!seq_worklist_reserve(vm, &vm->agenda, seq_timers_near_count(&queue->timers)))
            return SEQ_ERR_MEMORY;
        seq_time due = seq_timers_bound(&vm->timer_memory, &queue->timers);
        seq_time reading = seq_reading(&vm->motion, channel);
        if (due > SEQ_END_OF_TIME)
            continue;
        if (due > reading) {
            queue->leapt += due - reading;
            reading = due;
        }
        seq_clock_leap(&vm->motion, channel, reading);
        timers_ring(vm, channel, &queue->timers, due);
        seq_channel_reschedule(vm, channel);
        land_rung(vm);
        break;
    }
    return SEQ_OK;
}

seq_status seq_advance(seq_vm *vm, seq_time until)
{
    for (;;) {
        SEQ_TRY(seq_settle(vm, false));
        seq_time when = vm->channels.at[vm->due_channels.at[0]].when;
        if (when > until)
            break;
        seq_motion_advance(&vm->motion, when);
        SEQ_TRY(ring_due(vm));
    }
    seq_motion_advance(&vm->motion, until);
    return SEQ_OK;
}
