/* The custom curves of one VM, each baked once, and reading any easing at one time. */
#include "motion/motion.h"

#include "base/curve.h"

enum { MAX_CUSTOM_CURVES = 1 << 16 };

static bool curve_equals(const seq_curve *a, const seq_curve *b)
{
    return a->kind == b->kind && a->count == b->count &&
           (!b->values || memcmp(a->values, b->values, a->count * sizeof *a->values) == 0);
}

seq_curve seq_curve_of(const seq_motion *m, uint32_t number)
{
    const seq_custom_curve *curve = &m->curves.at[number - SEQ_EASE_COUNT];
    return (seq_curve){.kind = curve->kind,
                       .values =
                           curve->count ? seq_store_at(m->store, double, curve->values) : NULL,
                       .count = curve->count};
}

/* Bakes into the room after the last table, which is not yet counted as used. */
static seq_status curve_bake(seq_motion *m, const seq_curve *curve, seq_table *table)
{
    uint32_t start = m->entries.count ? m->entries.count : seq_ease_entry_count;
    uint32_t end = start + SEQ_TABLE_SEGMENTS + 2 + SEQ_TABLE_ALIGN;
    if (end > SEQ_MAX_TABLE_ENTRIES)
        return SEQ_ERR_LIMIT;
    if (!seq_array_reserve(&m->memory, m->entries, end - m->entries.count))
        return SEQ_ERR_MEMORY;
    if (!m->entries.count)
        memcpy(m->entries.at, seq_ease_entries, start * sizeof *seq_ease_entries);
    m->entries.count = start;
    seq_table baked = seq_curve_bake(curve, m->entries.at + start);
    *table = baked | start / SEQ_TABLE_ALIGN << SEQ_TABLE_START_SHIFT;
    return baked ? SEQ_OK : SEQ_ERR_RANGE;
}

static const float *table_entries(const seq_motion *m, seq_table table)
{
    return m->entries.at + (size_t)(table >> SEQ_TABLE_START_SHIFT) * SEQ_TABLE_ALIGN;
}

static size_t table_bytes(seq_table table)
{
    return ((table & SEQ_TABLE_SEGMENTS) + 2) * sizeof(float);
}

/* A host's function is known by its table, and other curves by their arguments. */
static uint32_t curve_twin(const seq_motion *m, const seq_curve *curve, seq_table table,
                           seq_key *key)
{
    bool sampled = curve->kind == SEQ_SAMPLED;
    *key = (seq_key){
        .wide = sampled ? seq_hash(SEQ_HASH_START, table_entries(m, table), table_bytes(table))
                        : seq_hash(SEQ_HASH_START + curve->kind, curve->values,
                                   curve->count * sizeof *curve->values)};
    for (uint32_t number; (number = seq_map_get(&m->curve_index, *key)); key->narrow++) {
        seq_curve known = seq_curve_of(m, number);
        seq_table other = seq_easing_of(m, number).table;
        if (sampled
                ? known.kind == SEQ_SAMPLED && table_bytes(other) == table_bytes(table) &&
                      !memcmp(table_entries(m, other), table_entries(m, table), table_bytes(table))
                : curve_equals(curve, &known))
            return number;
    }
    return 0;
}

seq_status seq_curve_add(seq_motion *m, const seq_curve *curve, uint32_t *number)
{
    if (seq_curve_fault(curve))
        return SEQ_ERR_RANGE;
    bool sampled = curve->kind == SEQ_SAMPLED;
    seq_custom_curve made = {.kind = curve->kind, .count = sampled ? 0 : (uint32_t)curve->count};
    seq_status status = sampled ? curve_bake(m, curve, &made.easing.table) : SEQ_OK;
    seq_key key = {0};
    if (status != SEQ_OK || (*number = curve_twin(m, curve, made.easing.table, &key)))
        return status;
    if (m->curves.count == MAX_CUSTOM_CURVES)
        return SEQ_ERR_LIMIT;
    if (curve->kind == SEQ_STEPS)
        made.easing.steps = (uint32_t)curve->values[0];
    else if (!sampled && (status = curve_bake(m, curve, &made.easing.table)) != SEQ_OK)
        return status;
    if (!seq_array_reserve(&m->memory, m->curves, 1U) ||
        !seq_map_reserve(&m->memory, &m->curve_index, 2) ||
        (made.count && !(made.values = seq_store_alloc(&m->memory, &m->store, made.count))))
        return SEQ_ERR_MEMORY;

    if (made.count)
        memcpy(m->store.words.at + made.values, curve->values, made.count * sizeof *curve->values);
    if (!made.easing.steps)
        m->entries.count += ((made.easing.table & SEQ_TABLE_SEGMENTS) + 1 + SEQ_TABLE_ALIGN) /
                            SEQ_TABLE_ALIGN * SEQ_TABLE_ALIGN;
    *number = SEQ_EASE_COUNT + m->curves.count;
    m->curves.at[m->curves.count++] = made;
    seq_map_set(&m->curve_index, key, *number);
    seq_map_set(&m->curve_index, (seq_key){made.easing.table, ~made.easing.steps}, *number);
    return SEQ_OK;
}

uint32_t seq_curve_find(const seq_motion *m, seq_easing easing)
{
    for (uint32_t number = 0; !easing.steps && number < SEQ_EASE_COUNT; number++)
        if (seq_ease_tables[number] == easing.table)
            return number;
    return seq_map_get(&m->curve_index, (seq_key){easing.table, ~easing.steps});
}

/* The whole steps in elapsed / duration. The products wrap, but they differ by less than 2^63. */
static uint64_t steps_taken(uint32_t steps, seq_time elapsed, seq_time duration)
{
    uint64_t nearest = (uint64_t)seq_nearest((double)elapsed / (double)duration * steps);
    return nearest - (((uint64_t)elapsed * steps - nearest * (uint64_t)duration) >> 63);
}

SEQ_HOT float seq_easing_at(const seq_motion *m, seq_easing easing, seq_time elapsed,
                            seq_time duration)
{
    if (duration <= 0)
        return 0;
    if (!easing.steps)
        return seq_table_read(seq_entries(m), easing.table, (float)elapsed / (float)duration);
    if (elapsed > duration)
        elapsed = duration - (elapsed - duration);
    return elapsed > 0 ? (float)steps_taken(easing.steps, elapsed, duration) / (float)easing.steps
                       : 0;
}
