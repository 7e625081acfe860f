/* The centripetal Catmull-Rom curve through an action's `via` points, walked at an even pace.
 *
 * Its block holds the points as given, then a cubic for each segment, then the length so far at
 * PATH_SAMPLES places in each. */
#include "motion/internal.h"

enum { PATH_SAMPLES = 64 };

typedef struct path_cubic {
    double terms[3][4]; /* by part, from the constant up */
} path_cubic;

static uint32_t path_cubics_at(uint32_t via_count)
{
    return SEQ_WORDS((via_count + 2) * sizeof(seq_cell));
}

static uint32_t path_lengths_at(uint32_t via_count)
{
    return path_cubics_at(via_count) + SEQ_WORDS((via_count + 1) * sizeof(path_cubic));
}

uint32_t seq_path_words(uint32_t via_count)
{
    return path_lengths_at(via_count) +
           SEQ_WORDS(((size_t)(via_count + 1) * PATH_SAMPLES + 1) * sizeof(float));
}

static path_cubic *path_cubics(const seq_motion *m, const seq_bend *bend)
{
    return seq_store_at(m->store, path_cubic, bend->path + path_cubics_at(bend->via_count));
}

static float *path_lengths(const seq_motion *m, const seq_bend *bend)
{
    return seq_store_at(m->store, float, bend->path + path_lengths_at(bend->via_count));
}

static double path_gap(const seq_cell *a, const seq_cell *b)
{
    double x = (double)b->parts[0] - a->parts[0], y = (double)b->parts[1] - a->parts[1];
    double z = (double)b->parts[2] - a->parts[2];
    return sqrt(x * x + y * y + z * z);
}

/* How fast a part changes at `here`, over knots that lie the root of their distance apart. At an
 * end of the path, `before` or `after` is `here`, and the curve leaves along the chord. */
static double path_slope(const seq_cell *before, const seq_cell *here, const seq_cell *after,
                         uint32_t part)
{
    double in = sqrt(path_gap(before, here)), out = sqrt(path_gap(here, after));
    double came = (double)here->parts[part] - before->parts[part];
    double goes = (double)after->parts[part] - here->parts[part];
    if (in == 0 || out == 0)
        return (came + goes) / (in + out);
    return came / in - (came + goes) / (in + out) + goes / out;
}

static path_cubic path_segment(const seq_cell *points, uint32_t i, uint32_t segments)
{
    const seq_cell *a = &points[i], *b = a + 1;
    double knots = sqrt(path_gap(a, b));
    path_cubic cubic;
    for (uint32_t part = 0; part < 3; part++) {
        double leaves = knots * path_slope(i ? a - 1 : a, a, b, part);
        double arrives = knots * path_slope(a, b, i + 1 < segments ? b + 1 : b, part);
        double way = (double)b->parts[part] - a->parts[part], *terms = cubic.terms[part];
        terms[0] = a->parts[part];
        terms[1] = leaves;
        terms[2] = 3 * way - 2 * leaves - arrives;
        terms[3] = leaves + arrives - 2 * way;
    }
    return cubic;
}

SEQ_INLINE float cubic_part(const path_cubic *cubic, uint32_t part, double t, double more)
{
    const double *terms = cubic->terms[part];
    return seq_part_tidy((float)(terms[0] + t * (terms[1] + t * (terms[2] + t * terms[3])) + more));
}

SEQ_INLINE double cubic_speed(const path_cubic *cubic, double t, double velocity[3])
{
    double sum = 0;
    for (uint32_t part = 0; part < 3; part++) {
        const double *terms = cubic->terms[part];
        velocity[part] = terms[1] + t * (2 * terms[2] + t * 3 * terms[3]);
        sum += velocity[part] * velocity[part];
    }
    return sqrt(sum);
}

/* Puts the start before the points and the end after them, and drops repeats. */
static uint32_t path_gather(seq_cell *points, const seq_bend *bend, seq_cell end)
{
    memmove(points + 1, points, bend->via_count * sizeof *points);
    points[0] = bend->start;
    points[bend->via_count + 1] = end;
    uint32_t last = 0;
    for (uint32_t i = 1; i < bend->via_count + 2; i++) {
        seq_cell point = seq_blend_land(SEQ_BLEND_TO, bend->given, bend->start, points[i]);
        if (path_gap(&points[last], &point) != 0)
            points[++last] = point;
    }
    return last;
}

void seq_path_build(seq_motion *m, seq_bend *bend, seq_cell end)
{
    seq_cell *points = seq_store_at(m->store, seq_cell, bend->path);
    bend->segments = path_gather(points, bend, end);
    float *lengths = path_lengths(m, bend);
    double length = 0, velocity[3];
    *lengths++ = 0;
    for (uint32_t i = 0; i < bend->segments; i++) {
        path_cubic *cubic = &path_cubics(m, bend)[i];
        *cubic = path_segment(points, i, bend->segments);
        for (uint32_t sample = 0; sample < PATH_SAMPLES; sample++) {
            length += cubic_speed(cubic, (sample + 0.5) / PATH_SAMPLES, velocity) / PATH_SAMPLES;
            *lengths++ = (float)(length < FLT_MAX ? length : FLT_MAX);
        }
    }
    bend->length = lengths[-1];
    m->work += (uint64_t)bend->segments * PATH_SAMPLES;
}

/* The last sample at or before that length. Those around the one found before are tried first,
 * since a search of them all waits on memory at each step. */
static uint32_t path_seek(const float *lengths, seq_bend *bend, double length)
{
    enum { NEAR = 16 };
    uint32_t count = bend->segments * PATH_SAMPLES, low = 0;
    uint32_t near = bend->sample < NEAR / 2 ? 0 : bend->sample - NEAR / 2;
    near = near < count - NEAR ? near : count - NEAR;
    if (lengths[near] <= length && length < lengths[near + NEAR]) {
        low = near;
        count = NEAR;
    }
    for (; count > 1; count -= count / 2)
        low += lengths[low + count / 2] <= length ? count / 2 : 0;
    return bend->sample = low;
}

seq_cell seq_path_point(const seq_motion *m, seq_bend *bend, float share)
{
    const float *lengths = path_lengths(m, bend);
    double total = bend->length, wanted = share * total;
    double within = wanted < 0 ? 0 : wanted > total ? total : wanted;
    uint32_t low = path_seek(lengths, bend, within);
    double step = (double)lengths[low + 1] - lengths[low];
    double t =
        (low % PATH_SAMPLES + (step > 0 ? (within - lengths[low]) / step : 0)) / PATH_SAMPLES;

    const path_cubic *cubic = &path_cubics(m, bend)[low / PATH_SAMPLES];
    double velocity[3] = {0}, beyond = 0;
    if (wanted != within)
        beyond = (wanted - within) / cubic_speed(cubic, t, velocity);
    return seq_cell_make(cubic_part(cubic, 0, t, beyond * velocity[0]),
                         cubic_part(cubic, 1, t, beyond * velocity[1]),
                         cubic_part(cubic, 2, t, beyond * velocity[2]), 0);
}
