/* The timer queue. */
#include "vm/time/timers.h"

enum {
    WHEEL_BITS = 6,
    WHEEL_SLOTS = 1 << WHEEL_BITS,
    WHEEL_LEVELS = 11,
    NEAR_ENOUGH = 80,
    SMALL_BUCKET = 3, /* in chunks */
};

typedef struct wheel_bucket {
    uint32_t head, tail;
    seq_time least;
} wheel_bucket;

/* A timer lies at the level of the highest digit in which its time differs from the cursor. */
typedef struct timer_wheel {
    uint64_t occupied[WHEEL_LEVELS];
    wheel_bucket buckets[WHEEL_LEVELS][WHEEL_SLOTS];
} timer_wheel;

static timer_wheel *wheel_of(const seq_timer_memory *store, const seq_timers *timers)
{
    return seq_store_at(store->store, timer_wheel, timers->wheel);
}

static seq_timer *near_of(const seq_timer_memory *store, const seq_timers *timers)
{
    return seq_store_at(store->store, seq_timer, timers->near.block);
}

SEQ_APART static seq_chunk *bucket_extend(seq_timer_memory *store, seq_timers *timers,
                                          timer_wheel *wheel, uint32_t level, uint32_t slot)
{
    wheel_bucket *bucket = &wheel->buckets[level][slot];
    uint32_t fresh = seq_slab_take(store->chunks);
    if (bucket->tail) {
        store->chunks.at[bucket->tail].next = fresh;
    } else {
        *bucket = (wheel_bucket){.head = fresh, .least = SEQ_NEVER};
        wheel->occupied[level] |= UINT64_C(1) << slot;
        timers->levels |= 1U << level;
    }
    bucket->tail = fresh;
    store->chunks.at[fresh].next = store->chunks.at[fresh].count = 0;
    return &store->chunks.at[fresh];
}

SEQ_INLINE void wheel_add(seq_timer_memory *store, seq_timers *timers, timer_wheel *wheel,
                          seq_time cursor, seq_timer timer)
{
    /* Rounding between clocks can leave the cursor a little ahead. */
    uint64_t time = (uint64_t)(timer.due > cursor ? timer.due : cursor);
    uint32_t level = seq_highest_bit((time ^ (uint64_t)cursor) | 1) / WHEEL_BITS;
    uint32_t slot = (uint32_t)(time >> level * WHEEL_BITS) % WHEEL_SLOTS;
    wheel_bucket *bucket = &wheel->buckets[level][slot];
    seq_chunk *chunk = &store->chunks.at[bucket->tail];
    if (!bucket->tail || chunk->count == SEQ_CHUNK_TIMERS)
        chunk = bucket_extend(store, timers, wheel, level, slot);
    chunk->timers[chunk->count++] = timer;
    bucket->least = timer.due < bucket->least ? timer.due : bucket->least;
}

static uint32_t wheel_detach(seq_timers *timers, timer_wheel *wheel, uint32_t level, uint32_t slot)
{
    uint32_t head = wheel->buckets[level][slot].head;
    wheel->buckets[level][slot].tail = 0;
    wheel->occupied[level] &= ~(UINT64_C(1) << slot);
    if (!wheel->occupied[level])
        timers->levels &= ~(1U << level);
    return head;
}

SEQ_INLINE void near_insert(const seq_timer *first, seq_timer *end, seq_timer timer)
{
    for (; end > first && end[-1].due > timer.due; end--)
        *end = end[-1];
    *end = timer;
}

/* Moves the near timers out to the wheel. Without the memory for that, they are only slower. */
SEQ_COLD static void near_spill(seq_memory *memory, seq_timer_memory *store, seq_timers *timers)
{
    if (!timers->wheel) {
        timers->wheel = seq_store_alloc(memory, &store->store, SEQ_WORDS(sizeof(timer_wheel)));
        if (!timers->wheel)
            return;
        memset(wheel_of(store, timers), 0, sizeof(timer_wheel));
    }
    uint32_t count = seq_timers_near_count(timers), buckets = WHEEL_LEVELS * WHEEL_SLOTS;
    if (!seq_slab_reserve(memory, store->chunks,
                          count < buckets ? count : buckets + count / SEQ_CHUNK_TIMERS))
        return;
    for (uint32_t i = timers->first; i < timers->near.count; i++)
        wheel_add(store, timers, wheel_of(store, timers), timers->cursor,
                  near_of(store, timers)[i]);
    timers->first = timers->near.count = 0;
    timers->horizon = INT64_MIN;
}

bool seq_timers_grow(seq_memory *memory, seq_timer_memory *store, seq_timers *timers)
{
    uint32_t count = seq_timers_near_count(timers);
    if (timers->first > count / 2) {
        memmove(near_of(store, timers), seq_timers_near(store, timers), count * sizeof(seq_timer));
        timers->first = 0;
        timers->near.count = count;
    }
    return seq_slab_reserve(memory, store->chunks, 1U) &&
           seq_buffer_reserve(memory, &store->store, &timers->near, SEQ_TIMER_WORDS,
                              timers->near.count + 1);
}

SEQ_HOT void seq_timers_add(seq_memory *memory, seq_timer_memory *store, seq_timers *timers,
                            seq_timer timer)
{
    timers->count++;
    if (timers->levels && timer.due >= timers->horizon) {
        wheel_add(store, timers, wheel_of(store, timers), timers->cursor, timer);
        return;
    }
    near_insert(seq_timers_near(store, timers), near_of(store, timers) + timers->near.count++,
                timer);
    if (seq_timers_near_count(timers) > SEQ_NEAR_MOST)
        near_spill(memory, store, timers);
}

SEQ_HOT seq_time seq_timers_bound(const seq_timer_memory *store, const seq_timers *timers)
{
    if (seq_timers_near_count(timers))
        return seq_timers_near(store, timers)->due;
    if (!timers->levels)
        return SEQ_NEVER;
    const timer_wheel *wheel = wheel_of(store, timers);
    uint32_t level = seq_lowest_bit(timers->levels);
    return wheel->buckets[level][seq_lowest_bit(wheel->occupied[level])].least;
}

SEQ_INLINE bool bucket_is_small(const seq_timer_memory *store, const wheel_bucket *bucket)
{
    uint32_t chunk = bucket->head;
    for (uint32_t i = 1; i < SMALL_BUCKET && chunk != bucket->tail; i++)
        chunk = store->chunks.at[chunk].next;
    return chunk == bucket->tail;
}

/* Asks the same for every level that a run of hours meets, and a little extra, so that the same
 * number of timers needs no more memory as time goes on. */
static bool chunks_reserve(seq_memory *memory, seq_timer_memory *store, const seq_timers *timers,
                           uint32_t level)
{
    enum { USUAL_LEVELS = 7 };
    uint32_t buckets = (level > USUAL_LEVELS ? level : USUAL_LEVELS) * WHEEL_SLOTS;
    uint32_t most = (timers->count < buckets ? timers->count : buckets) + 1;
    return store->chunks.capacity - store->chunks.live > most ||
           seq_slab_reserve(memory, store->chunks, most + most / 4);
}

/* Shares a bucket out among the levels below. */
static bool bucket_scatter(seq_memory *memory, seq_timer_memory *store, seq_timers *timers,
                           uint32_t level, uint32_t slot)
{
    if (!chunks_reserve(memory, store, timers, level))
        return false;
    timer_wheel *wheel = wheel_of(store, timers);
    seq_time cursor = timers->cursor;
    timers->horizon = INT64_MIN;
    for (uint32_t c = wheel_detach(timers, wheel, level, slot), next; c; c = next) {
        const seq_chunk *chunk = &store->chunks.at[c];
        next = chunk->next;
        for (uint32_t line = 0; line < sizeof *chunk; line += 64)
            SEQ_PREFETCH((const char *)&store->chunks.at[next] + line);
        for (const seq_timer *timer = chunk->timers, *end = timer + chunk->count; timer < end;
             timer++)
            wheel_add(store, timers, wheel, cursor, *timer);
        seq_slab_give(store->chunks, c);
    }
    return true;
}

/* Brings a bucket near, and the small ones after it until that is worth the while. */
static bool buckets_gather(seq_memory *memory, seq_timer_memory *store, seq_timers *timers,
                           uint32_t level, uint32_t slot)
{
    uint32_t most = NEAR_ENOUGH + SMALL_BUCKET * SEQ_CHUNK_TIMERS, count = 0;
    for (uint32_t c = wheel_of(store, timers)->buckets[level][slot].head; c;
         c = store->chunks.at[c].next)
        most += SEQ_CHUNK_TIMERS;
    if (!seq_buffer_reserve(memory, &store->store, &timers->near, SEQ_TIMER_WORDS, most))
        return false;
    timer_wheel *wheel = wheel_of(store, timers);
    seq_timer *near = near_of(store, timers);
    do {
        seq_time least = wheel->buckets[level][slot].least;
        seq_time last = (least > timers->cursor ? least : timers->cursor) |
                        ((INT64_C(1) << level * WHEEL_BITS) - 1);
        timers->horizon = last == SEQ_NEVER ? last : last + 1;
        for (uint32_t c = wheel_detach(timers, wheel, level, slot), next; c; c = next) {
            const seq_chunk *chunk = &store->chunks.at[c];
            next = chunk->next;
            for (const seq_timer *timer = chunk->timers, *end = timer + chunk->count; timer < end;
                 timer++)
                near_insert(near, near + count++, *timer);
            seq_slab_give(store->chunks, c);
        }
    } while (count < NEAR_ENOUGH && wheel->occupied[level] &&
             bucket_is_small(
                 store, &wheel->buckets[level][slot = seq_lowest_bit(wheel->occupied[level])]));
    timers->near.count = count;
    return true;
}

SEQ_APART bool seq_timers_open(seq_memory *memory, seq_timer_memory *store, seq_timers *timers)
{
    uint32_t level = seq_lowest_bit(timers->levels);
    uint32_t slot = seq_lowest_bit(wheel_of(store, timers)->occupied[level]);
    const wheel_bucket *bucket = &wheel_of(store, timers)->buckets[level][slot];
    seq_time cursor = timers->cursor;
    if (bucket->least > cursor)
        timers->cursor = bucket->least;
    bool opened = !level || bucket_is_small(store, bucket)
                      ? buckets_gather(memory, store, timers, level, slot)
                      : bucket_scatter(memory, store, timers, level, slot);
    if (!opened)
        timers->cursor = cursor;
    return opened;
}

/* Packs the live timers into the bucket's first chunks, and says how many there are. */
static uint32_t bucket_sweep(seq_timer_memory *store, wheel_bucket *bucket,
                             bool (*is_live)(const seq_vm *vm, seq_timer timer), const seq_vm *vm)
{
    seq_chunk *chunks = store->chunks.at;
    uint32_t kept = 0, filled = 0;
    bucket->tail = bucket->head;
    bucket->least = SEQ_NEVER;
    for (uint32_t c = bucket->head; c; c = chunks[c].next) {
        for (uint32_t i = 0; i < chunks[c].count; i++) {
            seq_timer timer = chunks[c].timers[i];
            if (!is_live(vm, timer))
                continue;
            if (filled == SEQ_CHUNK_TIMERS) {
                bucket->tail = chunks[bucket->tail].next;
                filled = 0;
            }
            chunks[bucket->tail].timers[filled++] = timer;
            bucket->least = timer.due < bucket->least ? timer.due : bucket->least;
            kept++;
        }
    }
    uint32_t spare = kept ? chunks[bucket->tail].next : bucket->head;
    if (kept) {
        chunks[bucket->tail].count = filled;
        chunks[bucket->tail].next = 0;
    }
    for (uint32_t next; spare; spare = next) {
        next = chunks[spare].next;
        seq_slab_give(store->chunks, spare);
    }
    return kept;
}

void seq_timers_sweep(seq_timer_memory *store, seq_timers *timers,
                      bool (*is_live)(const seq_vm *vm, seq_timer timer), const seq_vm *vm)
{
    seq_timer *near = near_of(store, timers);
    uint32_t kept = 0;
    for (uint32_t i = timers->first; i < timers->near.count; i++)
        if (is_live(vm, near[i]))
            near[kept++] = near[i];
    timers->count = timers->near.count = kept;
    timers->first = timers->dead = 0;
    for (uint32_t levels = timers->levels; levels; levels &= levels - 1) {
        timer_wheel *wheel = wheel_of(store, timers);
        uint32_t level = seq_lowest_bit(levels);
        for (uint64_t slots = wheel->occupied[level]; slots; slots &= slots - 1) {
            kept = bucket_sweep(store, &wheel->buckets[level][seq_lowest_bit(slots)], is_live, vm);
            timers->count += kept;
            if (!kept)
                wheel_detach(timers, wheel, level, seq_lowest_bit(slots));
        }
    }
}

void seq_timers_visit(const seq_timer_memory *store, const seq_timers *timers,
                      void (*visit)(seq_vm *vm, seq_timer timer), seq_vm *vm)
{
    for (uint32_t i = 0; i < seq_timers_near_count(timers); i++)
        visit(vm, seq_timers_near(store, timers)[i]);
    for (uint32_t i = 0; timers->levels && i < WHEEL_LEVELS * WHEEL_SLOTS; i++) {
        const wheel_bucket *bucket =
            &wheel_of(store, timers)->buckets[i / WHEEL_SLOTS][i % WHEEL_SLOTS];
        for (uint32_t c = bucket->tail ? bucket->head : 0; c; c = store->chunks.at[c].next)
            for (uint32_t k = 0; k < store->chunks.at[c].count; k++)
                visit(vm, store->chunks.at[c].timers[k]);
    }
}
