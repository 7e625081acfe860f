/* Pausing and scaling a channel, and the work that a paused one holds back. */
#ifndef SEQ_VM_TASKS_PACE_H
#define SEQ_VM_TASKS_PACE_H

#include "vm/tasks/tasks.h"

enum { SEQ_ITEM_WORDS = SEQ_WORDS(sizeof(seq_work_item)) };

SEQ_INLINE seq_work_item *seq_held_items(const seq_vm *vm, uint32_t channel)
{
    return seq_store_at(vm->store, seq_work_item, vm->channels.at[channel].held.block);
}

/* Puts an item aside until its channel is resumed, with room from that memory. */
bool seq_put_aside(seq_vm *vm, seq_memory *memory, seq_work_item item);
/* Counts off a SEQ_DO_DELIVER_HERE that the caller takes out of what its channel holds. */
void seq_held_event_gone(seq_vm *vm, seq_work_item item);
/* It adds what it cost to `work`. */
seq_status seq_channel_set_pace(seq_vm *vm, uint32_t channel, double scale, bool paused,
                                uint64_t *work);
/* Gives the channel's clocks the pace that its pause, scale and holds come to, and counts them. */
uint32_t seq_channel_retune(seq_vm *vm, uint32_t channel);
void seq_task_clock_set_rate(seq_vm *vm, uint32_t clock, double rate);

#endif
