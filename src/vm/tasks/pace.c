/* Pausing and scaling a channel. */
#include "vm/tasks/pace.h"

#include "vm/tasks/tickets.h"

#define MAX_CHANNEL_SCALE 1e6

bool seq_hold(seq_vm *vm, seq_memory *memory, seq_work_item item)
{
    seq_channel_record *channel = &vm->channels.at[item.channel];
    if (!seq_buffer_reserve(memory, &vm->store, &channel->held, SEQ_ITEM_WORDS,
                            channel->held.count + 1))
        return false;
    seq_held_items(vm, item.channel)[channel->held.count++] = item;
    if (item.kind == SEQ_DO_DELIVER_HERE) {
        vm->held_event_count++;
        vm->held_bytes += item.extra;
        if (++channel->held_event_count > vm->most_held)
            vm->most_held = channel->held_event_count;
    }
    return true;
}

void seq_held_event_gone(seq_vm *vm, seq_work_item item)
{
    vm->channels.at[item.channel].held_event_count--;
    vm->held_event_count--;
    vm->held_bytes -= item.extra;
}

static bool held_release(seq_vm *vm, uint32_t channel)
{
    seq_buffer *held = &vm->channels.at[channel].held;
    if (!seq_worklist_reserve(vm, &vm->agenda, held->count))
        return false;
    for (uint32_t i = 0; i < held->count; i++) {
        seq_work_item item = seq_held_items(vm, channel)[i];
        if (item.kind == SEQ_DO_DELIVER_HERE)
            seq_held_event_gone(vm, item);
        seq_worklist_push(&vm->agenda, item);
    }
    seq_buffer_free(&vm->store, held, SEQ_ITEM_WORDS);
    return true;
}

seq_status seq_channel_set_pace(seq_vm *vm, uint32_t channel, double scale, bool paused)
{
    if (!(scale >= 0 && scale <= MAX_CHANNEL_SCALE))
        return seq_refuse(vm, SEQ_ERR_RANGE, "a channel's time scale must be from 0 to 1e6");
    if (!paused && !held_release(vm, channel))
        return SEQ_ERR_MEMORY;
    seq_channel_record *record = &vm->channels.at[channel];
    record->scale = scale;
    record->paused = paused;
    if (!paused && vm->schedules.at[record->clock].leap_timer_count)
        seq_channel_may_leap(vm, channel);
    /* Anchoring a clock rounds, so a host that sets the same pace each frame must not cause it. */
    if (seq_clock_pace(&vm->motion, record->clock) != (paused ? 0 : scale)) {
        seq_clock_set_pace(&vm->motion, record->clock, paused ? 0 : scale);
        seq_schedule_update(vm, record->clock);
    }
    return SEQ_OK;
}
