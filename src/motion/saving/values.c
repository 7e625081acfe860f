/* The small values of a save, and its time, clocks and curves.
 *
 * The time is: now; the number of the present instant; the serial of the next action; and how many
 * actions were reached in this instant.
 *
 * A clock is: the time and reading of its anchor; its pace; whether it is pinned now; and if so, to
 * which reading.
 *
 * The curves are the rows of their slab, and then for each: its row; how often the host holds it;
 * its seq_curve_kind; and its arguments, after their count. A host's function has its table in
 * place of arguments: the number of segments, the form (0 for plain values, 1 to 3 for signed
 * squares, 4 for warped; see ease.h), and a float for each end of a segment. */
#include "motion/saving/parts.h"

#include "base/curve.h"

/* ---- Small values ---- */

float seq_in_float_within(seq_in *in, float least, float most)
{
    float number = seq_in_float(in);
    return seq_in_require(in, number >= least && number <= most, "a number is out of range")
               ? number
               : 0;
}

double seq_in_double_within(seq_in *in, double least, double most)
{
    double number = seq_in_double(in);
    return seq_in_require(in, number >= least && number <= most, "a number is out of range")
               ? number
               : 0;
}

void seq_out_vector(seq_out *out, seq_cell cell)
{
    for (uint32_t i = 0; i < 3; i++)
        seq_out_float(out, cell.parts[i]);
}

seq_cell seq_in_vector(seq_in *in)
{
    float parts[3];
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = seq_in_float_within(in, -FLT_MAX, FLT_MAX);
    return seq_cell_make(parts[0], parts[1], parts[2], 0);
}

void seq_out_four(seq_out *out, seq_cell cell)
{
    seq_out_vector(out, cell);
    seq_out_float(out, cell.parts[3]);
}

seq_cell seq_in_four(seq_in *in, uint32_t unit_parts)
{
    seq_cell cell = seq_in_vector(in);
    cell.parts[3] = seq_in_float_within(in, -FLT_MAX, FLT_MAX);
    double square = 0;
    for (uint32_t i = 0; i < unit_parts; i++)
        square += (double)cell.parts[i] * cell.parts[i];
    seq_in_require(in, !unit_parts || fabs(square - 1) < 0.01, "a rotation's length is not 1");
    return cell;
}

void seq_out_goal(seq_out *out, seq_blend blend, seq_cell cell)
{
    if (seq_blend_is_precise(blend))
        seq_out_double(out, seq_cell_number(cell));
    else if (blend == SEQ_BLEND_SLERP)
        seq_out_four(out, cell);
    else
        seq_out_vector(out, cell);
}

seq_cell seq_in_goal(seq_in *in, seq_blend blend)
{
    if (seq_blend_is_precise(blend))
        return seq_cell_from_number(seq_in_double_within(in, -DBL_MAX, DBL_MAX));
    return blend == SEQ_BLEND_SLERP ? seq_in_four(in, 4) : seq_in_vector(in);
}

seq_easing seq_in_easing(const seq_motion *m, seq_in *in)
{
    uint32_t number = seq_in_uint32(in);
    bool exists = seq_in_require(in, seq_curve_is_live(m, number), "an easing does not exist");
    return seq_easing_of(m, exists ? number : SEQ_LINEAR);
}

void seq_out_duration(seq_out *out, seq_time duration)
{
    seq_out_uint(out, duration == SEQ_NEVER ? 0 : (uint64_t)duration + 1);
}

seq_time seq_in_duration(seq_in *in)
{
    seq_time written = seq_in_time(in);
    return written ? written - 1 : SEQ_NEVER;
}

/* ---- The time and the clocks ---- */

#define MOST_PACE 1e12

void seq_time_write(const seq_motion *m, seq_out *out)
{
    seq_out_uint(out, (uint64_t)m->now);
    seq_out_uint(out, m->instant);
    seq_out_uint(out, m->serial);
    seq_out_uint(out, m->serial - m->instant_serial);
}

bool seq_time_read(seq_motion *m, seq_in *in)
{
    m->now = seq_in_time(in);
    m->instant = (uint64_t)seq_in_time(in);
    m->serial = seq_in_uint32(in);
    m->instant_serial = m->serial - seq_in_uint32(in);
    m->epoch++;
    return seq_in_require(in, m->instant && m->now < SEQ_END_OF_TIME, "the time is out of range");
}

void seq_clock_write(const seq_motion *m, seq_out *out, uint32_t clock)
{
    const seq_clock *time = &m->clocks.at[clock].time;
    seq_out_uint(out, (uint64_t)time->anchor_now);
    seq_out_uint(out, (uint64_t)time->anchor_reading);
    seq_out_double(out, time->pace);
    seq_out_uint(out, time->pinned_now == m->now);
    if (time->pinned_now == m->now)
        seq_out_uint(out, (uint64_t)time->pinned_reading);
}

bool seq_clock_restore(seq_motion *m, seq_in *in, uint32_t clock)
{
    seq_clock time = {.pinned_now = -1};
    time.anchor_now = seq_in_time(in);
    time.anchor_reading = seq_in_time(in);
    time.pace = seq_in_double_within(in, 0, MOST_PACE);
    if (seq_in_bool(in)) {
        time.pinned_now = m->now;
        time.pinned_reading = seq_in_time(in);
    }
    if (!seq_in_require(in, time.anchor_now <= m->now, "a clock is anchored in the future"))
        return false;
    m->clocks.at[clock].time = time;
    return true;
}

/* ---- Curves ---- */

enum { TABLE_FORMS = 5 };

static void table_write(const seq_motion *m, seq_out *out, seq_table table)
{
    const float *entries =
        seq_entries(m) + (size_t)(table >> SEQ_TABLE_START_SHIFT) * SEQ_TABLE_ALIGN;
    seq_out_uint(out, table & SEQ_TABLE_SEGMENTS);
    seq_out_uint(out, table >> SEQ_TABLE_ROOT_SHIFT & 7);
    for (uint32_t i = 0; i <= (table & SEQ_TABLE_SEGMENTS); i++)
        seq_out_float(out, entries[i]);
}

void seq_curves_write(const seq_motion *m, seq_out *out)
{
    seq_out_rows(out, m->curves, seq_custom_curve);
    for (uint32_t number = SEQ_EASE_COUNT; number < seq_curve_limit(m); number++) {
        if (!seq_curve_is_live(m, number))
            continue;
        seq_curve curve = seq_curve_of(m, number);
        seq_out_uint(out, number - SEQ_EASE_COUNT + 1);
        seq_out_uint(out, seq_custom_curve_at(m, number)->holds);
        seq_out_uint(out, curve.kind);
        if (curve.kind == SEQ_SAMPLED) {
            table_write(m, out, seq_easing_of(m, number).table);
            continue;
        }
        seq_out_uint(out, curve.count);
        for (size_t i = 0; i < curve.count; i++)
            seq_out_double(out, curve.values[i]);
    }
}

static seq_table table_read(seq_motion *m, seq_in *in)
{
    uint32_t segments = seq_in_below(in, SEQ_TABLE_SEGMENTS + 1);
    uint32_t form = seq_in_below(in, TABLE_FORMS);
    float *entries = seq_table_room(m), reach = 1.1F * (float)SEQ_MAX_CURVE_REACH;
    if (!seq_in_got_memory(in, entries) || !seq_in_require(in, segments, "a table is empty"))
        return 0;
    reach *= form & 3 ? reach : 1;
    for (uint32_t i = 0; i <= segments; i++)
        entries[i + 1] = entries[i] = seq_in_float_within(in, -reach, reach);
    return segments | form << SEQ_TABLE_ROOT_SHIFT;
}

static bool curve_read(seq_motion *m, seq_in *in, double *values)
{
    uint32_t number = SEQ_EASE_COUNT - 1 + seq_in_claim(in, m->curves, seq_custom_curve);
    uint32_t holds = seq_in_uint32(in), added = number;
    seq_curve curve = {.kind = (seq_curve_kind)seq_in_below(in, SEQ_CURVE_IN_OUT_ELASTIC + 1),
                       .values = values};
    seq_table table = curve.kind == SEQ_SAMPLED ? table_read(m, in) : 0;
    curve.count = curve.kind == SEQ_SAMPLED ? 0 : seq_in_below(in, SEQ_MAX_CURVE_VALUES + 1);
    for (size_t i = 0; i < curve.count; i++)
        values[i] = seq_in_double(in);
    if (!seq_in_require(in, table || !seq_curve_fault(&curve), "a curve has wrong arguments") ||
        !seq_in_try(in, seq_curve_enter(m, &curve, table, &added)) ||
        !seq_in_require(in, added == number, "a curve is saved twice"))
        return false;
    seq_custom_curve_at(m, number)->holds = holds;
    return true;
}

bool seq_curves_read(seq_motion *m, seq_in *in)
{
    const size_t size = SEQ_MAX_CURVE_VALUES * sizeof(double);
    if (!seq_in_rows(in, &m->memory, m->curves, seq_custom_curve) || !m->curves.live)
        return seq_in_is_good(in);
    double *values = seq_alloc(&m->memory, size);
    uint32_t left = seq_in_got_memory(in, values) ? m->curves.live : 0;
    while (left && curve_read(m, in, values))
        left--;
    seq_free(&m->memory, values, size);
    return seq_in_is_good(in);
}
