/* Pausing and scaling a channel. */
#include "vm/tasks/pace.h"

#include "vm/tasks/holds.h"
#include "vm/tasks/tickets.h"

bool seq_put_aside(seq_vm *vm, seq_memory *memory, seq_work_item item)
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

static void clock_set_pace(seq_vm *vm, uint32_t clock, double pace)
{
    const seq_schedule *schedule = &vm->schedules.at[clock];
    if (schedule->leap_timer_count)
        seq_channel_may_leap(vm, schedule->channel);
    /* Anchoring a clock rounds, so a host that sets the same pace each frame must not cause it. */
    if (seq_clock_pace(&vm->motion, clock) != pace) {
        seq_clock_set_pace(&vm->motion, clock, pace);
        seq_schedule_update(vm, clock);
    }
}

void seq_task_clock_set_rate(seq_vm *vm, uint32_t clock, double rate)
{
    seq_schedule *schedule = &vm->schedules.at[clock];
    schedule->rate = rate < SEQ_MOST_TIME_SCALE ? rate : SEQ_MOST_TIME_SCALE;
    clock_set_pace(vm, clock,
                   schedule->rate *
                       seq_clock_pace(&vm->motion, vm->channels.at[schedule->channel].clock));
}

uint32_t seq_channel_retune(seq_vm *vm, uint32_t channel)
{
    const seq_channel_record *record = &vm->channels.at[channel];
    double pace =
        seq_holds_apply(vm, seq_channel_id(vm, channel).id, record->paused ? 0 : record->scale);
    pace = pace < SEQ_MOST_TIME_SCALE ? pace : SEQ_MOST_TIME_SCALE;
    uint32_t count = 0;
    for (uint32_t c = record->clock; c != SEQ_NO_INDEX;
         c = seq_channel_next_clock(vm, channel, c), count++)
        clock_set_pace(vm, c, vm->schedules.at[c].rate * pace);
    return count;
}

seq_status seq_channel_set_pace(seq_vm *vm, uint32_t channel, double scale, bool paused,
                                uint64_t *work)
{
    SEQ_TRY(seq_pace_check(vm, scale));
    if (!paused && !held_release(vm, channel))
        return SEQ_ERR_MEMORY;
    vm->channels.at[channel].scale = scale;
    vm->channels.at[channel].paused = paused;
    *work += 8 * (uint64_t)seq_channel_retune(vm, channel);
    return SEQ_OK;
}
