/* Keeping recordings, and freeing them with their objects and columns. */
#include "motion/clips/internal.h"

static uint32_t track_words(const seq_recording *recording)
{
    return recording->track_count * SEQ_WORDS(sizeof(seq_track));
}

static uint32_t take_words(const seq_recording *recording)
{
    return recording->take_count * SEQ_WORDS(sizeof(seq_take)) +
           recording->layer_count * SEQ_WORDS(sizeof(seq_layer));
}

_Static_assert(sizeof(seq_track) % 8 == 0 && sizeof(seq_take) % 8 == 0 &&
                   sizeof(seq_layer) % 8 == 0,
               "these lie side by side in blocks of the store");

static seq_key recording_key(const seq_recording *recording)
{
    return (seq_key){recording->object, recording->property};
}

void seq_recorded_shapes_free(seq_motion *m, const seq_layer *layers, uint32_t count)
{
    for (const seq_layer *layer = layers; count--; layer++) {
        if (!layer->shape || !m->shapes.at[layer->shape].is_recorded)
            continue;
        m->shapes.at[layer->shape].is_recorded = false;
        seq_shape_free(m, layer->shape);
    }
}

/* `recording` may be 0. */
static void recording_free(seq_motion *m, uint32_t recording)
{
    if (!recording)
        return;
    seq_recording *record = &m->recordings.at[recording];
    seq_recording_stop(m, recording);
    if (record->track_count) {
        seq_recorded_shapes_free(m, seq_recording_layers(m, record), record->layer_count);
        seq_store_free(&m->store, record->tracks, track_words(record));
        seq_store_free(&m->store, record->takes, take_words(record));
    }
    seq_map_set(&m->recording_index, recording_key(record), 0);
    *record = (seq_recording){0};
    seq_slab_give(m->recordings, recording);
}

static bool recording_allocate(seq_motion *m, seq_recording *recording)
{
    if (!(recording->tracks = seq_store_alloc(&m->memory, &m->store, track_words(recording))))
        return false;
    if (!(recording->takes = seq_store_alloc(&m->memory, &m->store, take_words(recording))))
        seq_store_free(&m->store, recording->tracks, track_words(recording));
    return recording->takes;
}

uint32_t seq_recording_make(seq_motion *m, const seq_recording *model)
{
    seq_recording made = *model;
    if (!seq_slab_reserve(&m->memory, m->recordings, 1U) ||
        !seq_map_reserve(&m->memory, &m->recording_index, 1) ||
        (made.track_count && !recording_allocate(m, &made)))
        return 0;
    recording_free(m, seq_recording_find(m, made.object, made.property));
    uint32_t recording = seq_slab_take(m->recordings);
    m->recordings.at[recording] = made;
    seq_map_set(&m->recording_index, recording_key(&made), recording);
    return recording;
}

seq_track seq_track_make(const seq_motion *m, uint32_t recording, uint32_t object,
                         uint32_t property, uint32_t parts, uint32_t first_take,
                         uint32_t take_count)
{
    return (seq_track){.object = object,
                       .generation = seq_object_generation(m, object),
                       .property = (uint16_t)property,
                       .parts = (uint8_t)parts,
                       .is_whole = parts == seq_column_parts(m, property),
                       .recording = recording,
                       .first_take = first_take,
                       .take_count = take_count};
}

void seq_recordings_lose_object(seq_motion *m, uint32_t object)
{
    for (uint32_t property = 0; property < m->columns.count; property++) {
        if (seq_column_is_progress(m, property))
            recording_free(m, seq_recording_find(m, object, property));
        /* The object has no actions, so a track's layer lies lowest if any is left. */
        for (uint32_t stack;
             (stack = seq_stack_of(m, object, property)) && m->stacks.at[stack].layers;)
            seq_track_let_go(m, seq_track_at(m, m->layers.at[m->stacks.at[stack].layers].track));
    }
}

void seq_recordings_lose_column(seq_motion *m, uint32_t property)
{
    for (uint32_t r = 1; r < m->recordings.count; r++) {
        const seq_recording *recording = &m->recordings.at[r];
        if (recording->object && recording->property == property)
            recording_free(m, r);
        for (uint32_t i = 0; i < recording->track_count; i++) {
            seq_track *track = &seq_recording_tracks(m, recording)[i];
            if (track->property != property)
                continue;
            seq_track_let_go(m, track);
            track->parts = 0;
        }
    }
}

void seq_recordings_keep_curves(seq_motion *m)
{
    for (uint32_t r = 1; r < m->recordings.count; r++) {
        const seq_recording *recording = &m->recordings.at[r];
        for (uint32_t i = 0; i < recording->layer_count; i++) {
            seq_easing easing = seq_recording_layers(m, recording)[i].easing;
            if (easing.steps || seq_easing_is_custom(easing))
                seq_curve_keep(m, seq_curve_find(m, easing));
        }
    }
}

const char *seq_track_layer_fault(const seq_motion *m, const seq_stack *stack, uint32_t layer)
{
    const seq_track *track = seq_track_at(m, m->layers.at[layer].track);
    if (track->layer != layer || track->object != stack->object ||
        track->property != stack->property || !seq_track_is_live(m, track))
        return "a layer belongs to another track";
    const seq_recording *recording = &m->recordings.at[track->recording];
    uint32_t progress = seq_stack_of(m, recording->object, recording->property);
    return recording->is_playing && progress && m->stacks.at[progress].layers
               ? NULL
               : "a track has a layer, though its progress is at rest";
}
