/* Making and freeing channels. */
#include "vm/world/channels.h"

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
    uint32_t channel = vm->free_channel ? vm->free_channel : vm->channels.count, clock = 0;
    if (channel >= vm->limits.channels)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "there are too many channels; the limit is %u",
                          vm->limits.channels);
    if (!seq_array_reserve(SEQ_MEMORY(vm), vm->channels, 1U) ||
        !seq_array_reserve(SEQ_MEMORY(vm), vm->leapers,
                           vm->channels.count + 1 - vm->leapers.count) ||
        !seq_schedule_add(vm, channel, &clock))
        return SEQ_ERR_MEMORY;
    if (channel == vm->channels.count)
        seq_array_append(vm->channels, (seq_channel_record){0});
    seq_channel_record *record = &vm->channels.at[channel];
    vm->free_channel = record->next_free;
    *record = (seq_channel_record){.generation = record->generation,
                                   .clock = clock,
                                   .is_leaper = record->is_leaper,
                                   .scale = 1,
                                   .random = channel ? channel_seed(vm, label) : vm->seed,
                                   .label = label};
    *made = channel;
    return SEQ_OK;
}

bool seq_channel_can_leap(const seq_vm *vm, uint32_t channel)
{
    const seq_channel_record *record = &vm->channels.at[channel];
    if (record->life == SEQ_CHANNEL_FREE || record->paused)
        return false;
    for (uint32_t c = record->clock; c != SEQ_NO_INDEX; c = seq_channel_next_clock(vm, channel, c))
        if (vm->schedules.at[c].leap_timer_count && vm->schedules.at[c].rate != 0)
            return true;
    return false;
}

void seq_channel_free(seq_vm *vm, uint32_t channel)
{
    seq_channel_record *record = &vm->channels.at[channel];
    SEQ_ASSERT(record->life == SEQ_CHANNEL_CLOSING && seq_channel_is_idle(record));
    seq_schedule_free(vm, record->clock);
    record->life = SEQ_CHANNEL_FREE;
    record->generation++;
    record->next_free = vm->free_channel;
    vm->free_channel = channel;
}
