/* The records of channels: a name, a clock, a random stream, and the queue that tasks/ works on. */
#ifndef SEQ_VM_WORLD_CHANNELS_H
#define SEQ_VM_WORLD_CHANNELS_H

#include "vm/time/schedule.h"
#include "vm/world/strings.h"

enum { SEQ_MAX_CHANNELS = 1 << 16 };

typedef enum seq_channel_life {
    SEQ_CHANNEL_ALIVE,
    SEQ_CHANNEL_CLOSING, /* the host has destroyed it, and its jobs are ending */
    SEQ_CHANNEL_FREE
} seq_channel_life;

/* Channel 0 is `main`. */
typedef struct seq_channel_record {
    uint32_t generation, clock;
    uint32_t first_task_clock; /* a ring of the clocks that its tasks have of their own */
    /* Its jobs, in two rings of tasks, and the host's tweens that need no task. */
    uint32_t first_running, first_queued, tween_count;
    uint32_t holder;        /* the running job that the queue waits for, or 0 */
    uint32_t first_blocked; /* a ring of the cleanups of the tasks that wait for it to fall idle */
    bool paused;
    bool start_pending; /* a SEQ_DO_NEXT_JOB is on its way */
    bool declared;
    bool was_declared; /* by the program that it was saved with */
    bool lost_event;   /* there was no memory to hold an event for it */
    bool is_leaper;    /* it is in the heap of those that may have to leap */
    double scale;
    uint64_t random;

    /* It is being finished while it has skipped jobs. */
    uint32_t skipped_job_count;
    uint64_t finish_serial; /* of the `finish` that began that */
    uint64_t leap_instant;  /* the instant that its latest leap made */

    seq_buffer held;           /* the work items that came up while it was paused */
    uint32_t held_event_count; /* how many of those deliver an event */
    uint64_t held_delivery;    /* the serial of the latest delivery that it held */

    seq_label label;
    seq_channel_life life;
    uint32_t next_free;
} seq_channel_record;

/* A channel that may have to leap. The one that was finished first does so first. */
typedef struct seq_leaper {
    uint64_t finish_serial;
    uint32_t channel;
} seq_leaper;

SEQ_INLINE seq_channel seq_channel_id(const seq_vm *vm, uint32_t channel)
{
    return (seq_channel){
        seq_id_make(vm, SEQ_ID_CHANNEL, channel, vm->channels.at[channel].generation)};
}

SEQ_INLINE bool seq_channel_is_idle(const seq_channel_record *channel)
{
    return !(channel->first_running | channel->first_queued | channel->tween_count);
}

/* Walks the clocks of a channel. It starts from the channel's own, and gives SEQ_NO_INDEX after the
 * last. */
SEQ_INLINE uint32_t seq_channel_next_clock(const seq_vm *vm, uint32_t channel, uint32_t clock)
{
    const seq_channel_record *record = &vm->channels.at[channel];
    uint32_t next = clock == record->clock
                        ? record->first_task_clock
                        : seq_ring_after(vm->schedules.at, record->first_task_clock, clock, next);
    return next ? next : SEQ_NO_INDEX;
}

/* Whether it is being finished, and has a timer to leap to. */
bool seq_channel_can_leap(const seq_vm *vm, uint32_t channel);

/* Zero is `main`. */
SEQ_INLINE seq_status seq_channel_resolve(seq_vm *vm, uint64_t id, uint32_t *channel)
{
    *channel = id ? seq_id_index(id, SEQ_ID_CHANNEL) : 0;
    if (!id ||
        (*channel < vm->channels.count && vm->channels.at[*channel].life == SEQ_CHANNEL_ALIVE &&
         vm->channels.at[*channel].generation == seq_id_generation(vm, id)))
        return SEQ_OK;
    seq_refuse(vm, SEQ_ERR_STALE, "the channel was destroyed");
    return SEQ_ERR_STALE;
}

seq_status seq_channel_make(seq_vm *vm, seq_label label, uint32_t *made);
/* For a closing channel that has fallen idle. */
void seq_channel_free(seq_vm *vm, uint32_t channel);

#endif
