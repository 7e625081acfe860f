/* Each sample narrows the fan of lines that may leave the last key, and when one falls outside the
 * fan, the one before it becomes a key. That is done finely while a move goes on, and again on its
 * keys once it is known how far it went. */
#include "cli/export/track.h"

#include <float.h>
#include <math.h>

/* No move counts as shorter than this, so that a slow start does not cost a key a sample. */
#define LEAST_REACH 0.1F
/* Keeps the turn between a rotation's keys small, so that any interpolation takes the same way. */
#define ROTATION_REACH 0.5F
/* The share of the tolerance that the first thinning uses. */
#define FIRST_SHARE 0.125F
#define ROUNDING (4 * FLT_EPSILON)

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

static float distance(const float *a, const float *b)
{
    float most = 0;
    for (int i = 0; i < KEY_PARTS; i++)
        most = larger(most, fabsf(a[i] - b[i]));
    return most;
}

bool keys_equal(const track_key *a, const track_key *b)
{
    return distance(a->value, b->value) == 0;
}

static track_key *last_key(const value_track *track)
{
    return &track->keys.at[track->keys.count - 1];
}

static void open_fan(slope_fan *fan)
{
    for (int i = 0; i < KEY_PARTS; i++) {
        fan->least[i] = -INFINITY;
        fan->most[i] = INFINITY;
    }
}

/* False, and the fan is spoilt, if the sample lies outside it. */
static bool narrow_fan(slope_fan *restrict fan, const track_key *restrict from,
                       const track_key *restrict sample, float slack)
{
    float pace = 1 / (float)(sample->time - from->time);
    int outside = 0;
    for (int i = 0; i < KEY_PARTS; i++) {
        float slope = (sample->value[i] - from->value[i]) * pace;
        float room = (slack + fabsf(sample->value[i]) * ROUNDING) * pace;
        outside |= (slope < fan->least[i]) | (slope > fan->most[i]);
        fan->least[i] = larger(fan->least[i], slope - room);
        fan->most[i] = smaller(fan->most[i], slope + room);
    }
    return !outside;
}

static void keep_latest(value_track *track)
{
    if (track->keys.count == 0 || track->anchor.time < track->latest.time)
        array_push(track->keys, track->latest);
    track->anchor = track->latest;
    open_fan(&track->fan);
}

static void take_sample(value_track *track, const track_key *sample, float share)
{
    float reach = track->is_rotation ? ROTATION_REACH : larger(track->reach, LEAST_REACH);
    float slack = share * track->tolerance * reach;
    if (!narrow_fan(&track->fan, &track->anchor, sample, slack)) {
        keep_latest(track);
        narrow_fan(&track->fan, &track->anchor, sample, slack);
    }
    track->latest = *sample;
}

void track_pin(value_track *track)
{
    keep_latest(track);
    size_t count = track->keys.count;
    if (count > track->origin_index + 2) {
        track->keys.count = track->origin_index + 1;
        track->anchor = track->origin;
        for (size_t i = track->origin_index + 1; i < count; i++)
            take_sample(track, &track->keys.at[i], 1 - FIRST_SHARE);
        keep_latest(track);
    }
    track->origin = track->latest;
    track->origin_index = track->keys.count - 1;
    track->reach = 0;
}

/* A quaternion and its negation are one rotation; this takes the one nearer the last. */
static void keep_turning(const value_track *track, track_key *sample)
{
    float dot = 0;
    for (int i = 0; i < KEY_PARTS; i++)
        dot += track->latest.value[i] * sample->value[i];
    for (int i = 0; dot < 0 && i < KEY_PARTS; i++)
        sample->value[i] = -sample->value[i];
}

static void replace_latest(value_track *track, track_key sample, float moved)
{
    track_pin(track);
    sample.time = track->latest.time;
    float size = 1 + distance(sample.value, (const float[KEY_PARTS]){0});
    bool has_jumped = track->keys.count > 1 && last_key(track)[-1].time == sample.time;
    if (moved > size * ROUNDING && !has_jumped && sample.time > 0)
        array_push(track->keys, sample);
    else
        *last_key(track) = sample;
    track->latest = track->anchor = sample;
    track_pin(track);
}

float track_add(value_track *track, track_key sample)
{
    for (int i = 0; i < KEY_PARTS; i++)
        sample.value[i] = smaller(larger(sample.value[i], -FLT_MAX), FLT_MAX);
    if (track->keys.count == 0) {
        track->latest = sample;
        track_pin(track);
        return 0;
    }
    if (track->is_rotation)
        keep_turning(track, &sample);
    float moved = distance(sample.value, track->latest.value);
    if (sample.time <= track->latest.time) {
        replace_latest(track, sample, moved);
        return moved;
    }
    track->reach = larger(track->reach, distance(sample.value, track->origin.value));
    take_sample(track, &sample, FIRST_SHARE);
    return moved;
}

void track_finish(value_track *track, seq_time frame)
{
    track_pin(track);
    track_key *keys = track->keys.at;
    size_t count = track->keys.count;
    for (size_t i = 1; i + 1 < count; i++) {
        bool rested = keys[i - 1].time < keys[i].time && keys_equal(&keys[i - 1], &keys[i]);
        bool rests = i + 2 == count || (keys[i + 1].time < keys[i + 2].time &&
                                        keys_equal(&keys[i + 1], &keys[i + 2]));
        if (rested && rests && keys[i + 1].time - keys[i].time <= frame &&
            !keys_equal(&keys[i], &keys[i + 1]))
            keys[i].time = keys[i + 1].time;
    }
}
