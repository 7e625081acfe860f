/* What the files of clips ask of each other, and what the rest of this layer tells them. */
#ifndef SEQ_MOTION_CLIPS_INTERNAL_H
#define SEQ_MOTION_CLIPS_INTERNAL_H

#include "motion/clips/clips.h"
#include "motion/internal.h"

SEQ_INLINE seq_track *seq_track_at(const seq_motion *m, uint32_t track)
{
    return seq_store_at(m->store, seq_track, track);
}

SEQ_INLINE seq_take *seq_recording_takes(const seq_motion *m, const seq_recording *recording)
{
    return seq_store_at(m->store, seq_take, recording->takes);
}

SEQ_INLINE seq_layer *seq_recording_layers(const seq_motion *m, const seq_recording *recording)
{
    return seq_store_at(m->store, seq_layer,
                        recording->takes + recording->take_count * SEQ_WORDS(sizeof(seq_take)));
}

SEQ_INLINE double seq_share_clamp(double number)
{
    return number > 0 ? (number < 1 ? number : 1) : 0;
}

SEQ_INLINE seq_cell seq_progress_clamp(seq_cell progress)
{
    return seq_cell_from_number(seq_share_clamp(seq_cell_number(progress)));
}

/* Whether the layer has the linear easing, and lies on a progress. */
SEQ_INLINE bool seq_layer_is_progress_line(const seq_layer *layer)
{
    return SEQ_UNLIKELY(layer->is_progress) && layer->easing.table == seq_ease_tables[SEQ_LINEAR];
}

/* What a stack makes of the value above one of its layers. */
SEQ_INLINE seq_cell seq_layer_bound(const seq_layer *layer, seq_cell value)
{
    return SEQ_UNLIKELY(layer->is_progress) ? seq_progress_clamp(value) : value;
}

/* ---- studio.c ---- */

/* Notes that the order assigns `from_parts` from its `from`, and then begins to move `parts`. */
void seq_studio_note_order(seq_motion *m, const seq_order *order, uint32_t from_parts,
                           uint32_t parts);
void seq_studio_free(seq_motion *m);

/* ---- recordings.c ---- */

/* Makes a recording with the model's progress, length, version and counts, in place of any older
 * one. The caller fills in its tracks, takes and layers. It gives 0 if there is no memory. */
uint32_t seq_recording_make(seq_motion *m, const seq_recording *model);
seq_track seq_track_make(const seq_motion *m, uint32_t recording, uint32_t object,
                         uint32_t property, uint32_t parts, uint32_t first_take,
                         uint32_t take_count);
/* Frees the shapes of recorded layers. Several may have the same. */
void seq_recorded_shapes_free(seq_motion *m, const seq_layer *layers, uint32_t count);
/* For an object without actions that is about to end, and for a column that is about to. */
void seq_recordings_lose_object(seq_motion *m, uint32_t object);
void seq_recordings_lose_column(seq_motion *m, uint32_t property);
/* Saves the curves of all recordings from the next sweep. */
void seq_recordings_keep_curves(seq_motion *m);
/* Gives NULL, or the rule that a layer of a stack breaks by which a track moves its property. */
const char *seq_track_layer_fault(const seq_motion *m, const seq_stack *stack, uint32_t layer);

/* ---- takes.c ---- */

/* Makes the take that holds at that time of the clip the track's shown one. */
void seq_track_find_take(const seq_motion *m, seq_track *track, seq_time time);
seq_cell seq_track_apply_layers(seq_motion *m, const seq_track *track, seq_time time);

/* Gives what seq_table_read does, without a call for the tables that ease.h calls plain values. */
SEQ_INLINE float seq_take_eased(const float *entries, seq_table table, float progress)
{
    const seq_table forms = (1U << SEQ_TABLE_START_SHIFT) - (1U << SEQ_TABLE_ROOT_SHIFT);
    if (SEQ_UNLIKELY(table & forms || !(progress <= 1)))
        return seq_table_read(entries, table, progress);
    float place = progress * (float)(int32_t)(table & SEQ_TABLE_SEGMENTS);
    int32_t whole = (int32_t)place;
    const float *entry =
        entries + (size_t)(table >> SEQ_TABLE_START_SHIFT) * SEQ_TABLE_ALIGN + whole;
    return entry[0] + (entry[1] - entry[0]) * (place - (float)whole);
}

/* The value that the track's property had at that time of the clip. */
SEQ_INLINE seq_cell seq_track_value(seq_motion *m, seq_track *track, seq_time time)
{
    const seq_shown_take *shown = &track->shown;
    if (SEQ_UNLIKELY(time < shown->since || time >= shown->until))
        seq_track_find_take(m, track, time);
    if (shown->form == SEQ_TAKE_STILL)
        return shown->from;
    if (SEQ_UNLIKELY(shown->form == SEQ_TAKE_LAYERS))
        return seq_track_apply_layers(m, track, time);
    float eased = seq_take_eased(seq_entries(m), shown->table,
                                 (float)(time - shown->start) / shown->duration);
    if (shown->form == SEQ_TAKE_SLERP)
        return seq_blend_slerp(&(seq_arc){shown->from, shown->way, shown->quarters}, eased);
    seq_cell value = seq_cell_plus(shown->from, seq_cell_times(shown->way, eased));
    /* Between its ends, a clamped value is within 0 and 1 by itself. */
    return SEQ_UNLIKELY(shown->form == SEQ_TAKE_CLAMPED && !(eased >= 0 && eased < 0.999F))
               ? seq_cell_clamp(value)
               : value;
}

/* ---- playing.c ---- */

/* The value above a track's layer now. */
seq_cell seq_track_layer_apply(seq_motion *m, const seq_layer *layer, seq_cell below);
/* The value above a plain layer with the linear easing on a progress. It is computed in doubles, so
 * that a clip which plays at its own pace meets each of its instants to the flick. */
seq_cell seq_progress_line_at(const seq_layer *layer, seq_cell below, seq_time elapsed);
/* Has one of a recording's tracks move those parts, which nothing beneath the stack's wobbles and
 * `by` actions is moving. The stack is open, and is settled afterwards. */
void seq_track_lay(seq_motion *m, uint32_t stack, uint32_t recording, uint32_t index,
                   uint32_t parts);
/* Makes sure that the recording plays if an action runs on its progress, and says whether it does.
 */
bool seq_recording_play_if_moved(seq_motion *m, uint32_t recording);
/* Ends the track's layer, which leaves the value that it shows. */
void seq_track_let_go(seq_motion *m, seq_track *track);
void seq_recording_stop(seq_motion *m, uint32_t recording);
/* Follows a change in the stack of a progress, which has been settled. */
void seq_progress_changed(seq_motion *m, uint32_t stack_index);
/* Whether a playing recording writes the stack's cell, so that the stack need not be listed. */
bool seq_recording_can_write(const seq_motion *m, const seq_stack *stack);
/* Writes the cells of the playing recordings' progresses, and of the tracks that write theirs. */
void seq_recordings_evaluate(seq_motion *m);
bool seq_recordings_are_moving(const seq_motion *m);

#endif
