/* How a recording moves properties.
 *
 * While its progress is at rest, a recording takes its parts over with their values, and is done.
 * While an action runs on the progress, the recording plays: each track lies as a layer at the
 * bottom of its property's stack, where the rules of overlap treat it as a `to`. */
#include "motion/clips/internal.h"

enum { TRACK_WORDS = SEQ_WORDS(sizeof(seq_track)) };

SEQ_INLINE seq_time time_of_progress(const seq_recording *recording, double progress)
{
    return progress < 1 ? seq_nearest(progress * (double)recording->length) : recording->length;
}

SEQ_INLINE seq_time recording_time(seq_motion *m, const seq_recording *recording)
{
    seq_cell progress = seq_motion_compute(m, recording->object, recording->property);
    return time_of_progress(recording, seq_share_clamp(seq_cell_number(progress)));
}

seq_cell seq_track_layer_apply(seq_motion *m, const seq_layer *layer, seq_cell below)
{
    seq_track *track = seq_track_at(m, layer->track);
    seq_time time = recording_time(m, &m->recordings.at[track->recording]);
    return seq_blend_land(layer->blend, layer->parts, below, seq_track_value(m, track, time));
}

SEQ_INLINE double line_at(const seq_layer *layer, double from, seq_time elapsed)
{
    if (elapsed > layer->duration)
        elapsed = layer->yoyo ? layer->duration - (elapsed - layer->duration) : layer->duration;
    if (elapsed <= 0)
        return from;
    double goal = seq_cell_number(layer->goal);
    double way = layer->blend == SEQ_BLEND_PRECISE_ADD ? goal : goal - from;
    return from + way * ((double)elapsed / (double)layer->duration);
}

seq_cell seq_progress_line_at(const seq_layer *layer, seq_cell below, seq_time elapsed)
{
    return seq_cell_from_number(line_at(layer, seq_cell_number(below), elapsed));
}

static void recording_find_line(const seq_motion *m, seq_recording *recording)
{
    const seq_stack *stack = &m->stacks.at[seq_stack_of(m, recording->object, recording->property)];
    const seq_layer *layer = &m->layers.at[stack->layers];
    bool is_line =
        layer->next == stack->layers && !layer->shape && seq_layer_is_progress_line(layer);
    recording->line = is_line ? stack->layers : 0;
    recording->line_base = seq_cell_number(stack->base);
}

/* ---- Taking over ---- */

bool seq_recording_reserve(seq_motion *m, uint32_t recording)
{
    /* A track may turn a lane into a layer, and adds its own. The progress needs a few more. */
    uint32_t stacks = m->recordings.at[recording].track_count + 4, layers = 2 * stacks;
    return m->stacks.live + stacks < SEQ_MAX_INDEX && m->layers.live + layers < SEQ_MAX_INDEX &&
           seq_slab_reserve(&m->memory, m->stacks, stacks) &&
           seq_slab_reserve(&m->memory, m->layers, layers);
}

/* Gives the track's parts the values that they have at that time, and lets them be. */
SEQ_INLINE void track_assign(seq_motion *m, seq_track *track, seq_time time, uint64_t reached)
{
    seq_cell value = seq_track_value(m, track, time);
    if (track->is_whole && !*seq_mover(m, track->object, track->property)) {
        *seq_cell_of(m, track->object, track->property) = value;
        seq_touch(m, track->object);
        return;
    }
    seq_cell kept = value;
    seq_assign_reserved(m, track->object, track->property,
                        (seq_takeover){&kept, reached, track->parts, false});
}

SEQ_INLINE void tracks_assign(seq_motion *m, const seq_recording *recording, seq_time time,
                              uint64_t reached)
{
    seq_track *track = seq_recording_tracks(m, recording);
    for (const seq_track *end = track + recording->track_count; track < end; track++)
        if (seq_track_is_live(m, track))
            track_assign(m, track, time, reached);
    m->work += recording->track_count;
}

void seq_track_lay(seq_motion *m, uint32_t stack, uint32_t recording, uint32_t index,
                   uint32_t parts)
{
    seq_layer layer = {.track = m->recordings.at[recording].tracks + index * TRACK_WORDS,
                       .blend = m->columns.at[m->stacks.at[stack].property].to,
                       .parts = (uint8_t)parts};
    seq_track_at(m, layer.track)->layer = seq_stack_add(m, stack, &layer);
    seq_stack_changed(m, stack);
    seq_stack_settle(m, stack);
}

static bool progress_is_moved(const seq_motion *m, const seq_recording *recording)
{
    uint32_t stack = seq_stack_of(m, recording->object, recording->property);
    return stack && m->stacks.at[stack].layers;
}

bool seq_recording_play_if_moved(seq_motion *m, uint32_t recording)
{
    seq_recording *record = &m->recordings.at[recording];
    if (!record->is_playing && progress_is_moved(m, record)) {
        seq_ring_add(m->recordings.at, m->playing, recording, prev, next);
        record->is_playing = true;
        recording_find_line(m, record);
    }
    return record->is_playing;
}

void seq_recording_take_over(seq_motion *m, uint32_t recording, uint64_t reached)
{
    const seq_recording *record = &m->recordings.at[recording];
    if (!seq_recording_play_if_moved(m, recording)) {
        tracks_assign(m, record, recording_time(m, record), reached);
        return;
    }
    for (uint32_t i = 0; i < record->track_count; i++) {
        const seq_track *track = &seq_recording_tracks(m, record)[i];
        if (!seq_track_is_live(m, track))
            continue;
        uint32_t stack = seq_stack_open(m, track->object, track->property);
        seq_stack_take_over(m, stack, (seq_takeover){NULL, reached, track->parts, false});
        seq_track_lay(m, stack, recording, i, track->parts);
    }
    m->work += 8 * (uint64_t)record->track_count;
}

void seq_recording_seek(seq_motion *m, uint32_t recording, double number, bool adds)
{
    const seq_recording *record = &m->recordings.at[recording];
    uint32_t object = record->object, property = record->property;
    if (!*seq_mover(m, object, property)) {
        seq_cell *cell = seq_cell_of(m, object, property);
        double progress = seq_share_clamp(adds ? seq_cell_number(*cell) + number : number);
        *cell = seq_cell_from_number(progress);
        seq_touch(m, object);
        tracks_assign(m, record, time_of_progress(record, progress), m->instant);
        return;
    }
    seq_cell value = seq_cell_from_number(number);
    bool done = adds ? seq_motion_nudge(m, object, property, SEQ_X, value) == SEQ_OK
                     : seq_motion_assign(m, object, property, SEQ_X, seq_progress_clamp(value));
    SEQ_ASSERT(done);
    seq_recording_take_over(m, recording, m->instant);
}

/* ---- Letting go ---- */

void seq_track_let_go(seq_motion *m, seq_track *track)
{
    if (!track->layer)
        return;
    uint32_t stack = seq_stack_of(m, track->object, track->property);
    seq_stack_end_layer(m, stack, track->layer, true);
    seq_stack_settle(m, stack);
    seq_touch(m, track->object);
}

void seq_recording_stop(seq_motion *m, uint32_t recording)
{
    seq_recording *record = &m->recordings.at[recording];
    if (!record->is_playing)
        return;
    for (uint32_t i = 0; i < record->track_count; i++)
        seq_track_let_go(m, &seq_recording_tracks(m, record)[i]);
    if (progress_is_moved(m, record))
        seq_stack_unplan(m, seq_stack_of(m, record->object, record->property));
    seq_ring_remove(m->recordings.at, m->playing, recording, prev, next);
    record->is_playing = false;
}

void seq_progress_changed(seq_motion *m, uint32_t stack_index)
{
    const seq_stack *stack = &m->stacks.at[stack_index];
    uint32_t recording = seq_recording_find(m, stack->object, stack->property);
    if (!recording || !m->recordings.at[recording].is_playing)
        return;
    seq_recording *record = &m->recordings.at[recording];
    seq_stack_changed(m, stack_index);
    m->work += record->track_count;
    if (!stack->layers) {
        seq_recording_stop(m, recording);
        return;
    }
    recording_find_line(m, record);
    const seq_track *track = seq_recording_tracks(m, record);
    for (uint32_t left = record->track_count; left--; track++)
        if (track->layer)
            seq_stack_changed(m, seq_stack_of(m, track->object, track->property));
}

/* ---- Evaluating ---- */

bool seq_recording_can_write(const seq_motion *m, const seq_stack *stack)
{
    const seq_layer *layer = &m->layers.at[stack->layers];
    if (layer->track)
        return layer->next == stack->layers;
    uint32_t recording =
        layer->is_progress ? seq_recording_find(m, stack->object, stack->property) : 0;
    return recording && m->recordings.at[recording].is_playing;
}

SEQ_INLINE void track_write(seq_motion *m, seq_track *track, seq_time time)
{
    seq_cell value = seq_track_value(m, track, time);
    if (!track->is_whole || track->written_parts != track->parts)
        value = seq_cell_pick(track->written_parts, value,
                              *seq_cell_of(m, track->object, track->property));
    seq_cell_update(m, track->object, track->property, value);
}

void seq_recordings_evaluate(seq_motion *m)
{
    for (uint32_t r = m->playing; r; r = seq_ring_after(m->recordings.at, m->playing, r, next)) {
        const seq_recording *recording = &m->recordings.at[r];
        const seq_layer *line = &m->layers.at[recording->line];
        double progress =
            recording->line
                ? seq_share_clamp(line_at(line, recording->line_base, seq_layer_elapsed(m, line)))
                : seq_share_clamp(seq_cell_number(
                      seq_motion_compute(m, recording->object, recording->property)));
        seq_cell_update(m, recording->object, recording->property, seq_cell_from_number(progress));
        seq_time time = time_of_progress(recording, progress);
        seq_track *track = seq_recording_tracks(m, recording);
        for (const seq_track *end = track + recording->track_count; track < end; track++)
            if (track->written_parts)
                track_write(m, track, time);
    }
}

bool seq_recordings_are_moving(const seq_motion *m)
{
    for (uint32_t r = m->playing; r; r = seq_ring_after(m->recordings.at, m->playing, r, next)) {
        const seq_recording *recording = &m->recordings.at[r];
        if (seq_stack_is_moving(m, seq_stack_of(m, recording->object, recording->property)))
            return true;
    }
    return false;
}
