/* Timers in order of their time, with ties in the order they were set, at constant cost each.
 *
 * The nearest stand in a sorted list. Beyond its horizon they wait in a 64-way radix wheel, whose
 * buckets are opened only when their time has come. A few timers need no wheel. */
#ifndef SEQ_VM_TIMERS_H
#define SEQ_VM_TIMERS_H

#include "base/slab.h"
#include "base/store.h"

/* The tag is the owner's index, and above it a serial number. */
enum { SEQ_TIMER_OWNER_BITS = 24 };

typedef struct seq_timer {
    seq_time due;
    uint64_t tag;
} seq_timer;

SEQ_INLINE uint32_t seq_timer_owner(seq_timer timer)
{
    return (uint32_t)timer.tag & ((1U << SEQ_TIMER_OWNER_BITS) - 1);
}

SEQ_INLINE uint32_t seq_timer_ticket(seq_timer timer)
{
    return (uint32_t)(timer.tag >> SEQ_TIMER_OWNER_BITS);
}

enum { SEQ_CHUNK_TIMERS = 15, SEQ_TIMER_WORDS = 2, SEQ_NEAR_MOST = 160 };

typedef struct seq_chunk {
    uint32_t next, count;
    seq_timer timers[SEQ_CHUNK_TIMERS];
} seq_chunk;

/* What all the queues of a VM draw on. */
typedef struct seq_timer_memory {
    seq_store store;
    SEQ_SLAB(seq_chunk) chunks;
} seq_timer_memory;

/* Empty when all zero. */
typedef struct seq_timers {
    seq_buffer near;
    uint32_t first; /* in `near`; those before it are gone */
    uint32_t wheel;
    uint32_t levels; /* a bit for each level of the wheel that holds any */
    uint32_t count, dead;
    seq_time horizon; /* counts only while the wheel holds any */
    seq_time cursor;
} seq_timers;

bool seq_timers_grow(seq_memory *memory, seq_timer_memory *store, seq_timers *timers);

/* After this succeeds, one timer can be added. */
SEQ_INLINE bool seq_timers_reserve(seq_memory *memory, seq_timer_memory *store, seq_timers *timers)
{
    return (timers->near.count < timers->near.capacity &&
            store->chunks.capacity - store->chunks.live > 1) ||
           seq_timers_grow(memory, store, timers);
}

void seq_timers_add(seq_memory *memory, seq_timer_memory *store, seq_timers *timers,
                    seq_timer timer);
/* No timer is due before this; SEQ_NEVER if there is none. */
seq_time seq_timers_bound(const seq_timer_memory *store, const seq_timers *timers);
/* With no near timers left, opens the earliest bucket, which may or may not give some. */
bool seq_timers_open(seq_memory *memory, seq_timer_memory *store, seq_timers *timers);
/* Drops those that `is_live` refuses. */
void seq_timers_sweep(seq_timer_memory *store, seq_timers *timers,
                      bool (*is_live)(const seq_vm *vm, seq_timer timer), const seq_vm *vm);
void seq_timers_visit(const seq_timer_memory *store, const seq_timers *timers,
                      void (*visit)(seq_vm *vm, seq_timer timer), seq_vm *vm);

SEQ_INLINE uint32_t seq_timers_near_count(const seq_timers *timers)
{
    return timers->near.count - timers->first;
}

SEQ_INLINE const seq_timer *seq_timers_near(const seq_timer_memory *store, const seq_timers *timers)
{
    return seq_store_at(store->store, seq_timer, timers->near.block) + timers->first;
}

SEQ_INLINE void seq_timers_drop_first(seq_timers *timers)
{
    timers->count--;
    if (++timers->first == timers->near.count)
        timers->first = timers->near.count = 0;
}

#endif
