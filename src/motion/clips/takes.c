/* The value of a track at any time of its clip. */
#include "motion/clips/internal.h"

/* Prepares a take that is one plain action, with the bits that its lane would give. */
static seq_take_form show_plain_layer(seq_shown_take *shown, const seq_layer *layer)
{
    seq_cell from = shown->from, goal = layer->goal;
    shown->start = layer->start;
    shown->duration = (float)layer->duration;
    shown->table = layer->easing.table;
    if (layer->blend == SEQ_BLEND_SLERP) {
        seq_arc arc = seq_rotation_arc(from, goal);
        shown->from = arc.from;
        shown->way = arc.across;
        shown->quarters = arc.quarters;
        return SEQ_TAKE_SLERP;
    }
    if (layer->blend == SEQ_BLEND_MULTIPLY)
        goal = seq_blend_land(layer->blend, SEQ_XYZ, from, goal);
    if (!seq_cells_are_moderate(from, goal))
        return SEQ_TAKE_LAYERS;
    /* With no -0 here, there is none in any value. */
    shown->from = seq_cell_unsign_zeros(from);
    seq_cell way = layer->blend == SEQ_BLEND_ADD ? goal : seq_cell_minus(goal, from);
    shown->way = seq_cell_pick(layer->parts, way, (seq_cell){0});
    return layer->blend == SEQ_BLEND_CLAMPED ? SEQ_TAKE_CLAMPED : SEQ_TAKE_LINE;
}

static seq_take_form show_take(seq_shown_take *shown, const seq_take *take, const seq_layer *layers)
{
    shown->from = take->base;
    if (!take->layer_count)
        return SEQ_TAKE_STILL;
    const seq_layer *layer = &layers[take->first_layer];
    if (take->layer_count > 1 || !layer->action || layer->shape || layer->easing.steps ||
        seq_blend_is_precise(layer->blend) || layer->blend == SEQ_BLEND_SPIN)
        return SEQ_TAKE_LAYERS;
    return show_plain_layer(shown, layer);
}

void seq_track_find_take(const seq_motion *m, seq_track *track, seq_time time)
{
    const seq_recording *recording = &m->recordings.at[track->recording];
    const seq_take *takes = seq_recording_takes(m, recording);
    uint32_t found = track->first_take + 1, end = track->first_take + track->take_count;
    for (uint32_t count = end - found; count > 1; count -= count / 2)
        found += takes[found + count / 2].time <= time ? count / 2 : 0;
    seq_shown_take *shown = &track->shown;
    shown->since = takes[found].time;
    shown->until = found + 1 < end ? takes[found + 1].time : SEQ_NEVER;
    shown->take = found & SEQ_MAX_INDEX;
    shown->form = show_take(shown, &takes[found], seq_recording_layers(m, recording)) & UINT8_MAX;
}

seq_cell seq_track_apply_layers(seq_motion *m, const seq_track *track, seq_time time)
{
    const seq_recording *recording = &m->recordings.at[track->recording];
    const seq_take *take = &seq_recording_takes(m, recording)[track->shown.take];
    const seq_layer *layer = seq_recording_layers(m, recording) + take->first_layer;
    seq_cell value = take->base;
    for (uint32_t left = take->layer_count; left--; layer++)
        value = seq_layer_at(m, layer, value, time - layer->start, (seq_cell){0});
    m->work += take->layer_count;
    return value;
}
