/* What the files that save the motion layer ask of each other. */
#ifndef SEQ_MOTION_SAVING_PARTS_H
#define SEQ_MOTION_SAVING_PARTS_H

#include "motion/kinds/kinds.h"
#include "motion/saving.h"

/* ---- values.c ---- */

/* Three floats, which must be finite. */
void seq_out_vector(seq_out *out, seq_cell cell);
seq_cell seq_in_vector(seq_in *in);
/* Four floats, of which the first `unit_parts` must make a vector of length 1. */
void seq_out_four(seq_out *out, seq_cell cell);
seq_cell seq_in_four(seq_in *in, uint32_t unit_parts);
/* A goal for that blend: a double, a quaternion or a vector. */
void seq_out_goal(seq_out *out, seq_blend blend, seq_cell cell);
seq_cell seq_in_goal(seq_in *in, seq_blend blend);
/* An easing is written as its curve's number. */
seq_easing seq_in_easing(const seq_motion *m, seq_in *in);
/* A duration below 2^62, or SEQ_NEVER. */
void seq_out_duration(seq_out *out, seq_time duration);
seq_time seq_in_duration(seq_in *in);
/* A float or a double from `least` to `most`. */
float seq_in_float_within(seq_in *in, float least, float most);
double seq_in_double_within(seq_in *in, double least, double most);

/* ---- actions.c ---- */

/* A set of parts that the property has. */
uint8_t seq_parts_read(const seq_motion *m, seq_in *in, uint32_t property);
void seq_layer_course_write(const seq_motion *m, seq_out *out, const seq_layer *layer);
/* The order has its object and property. */
void seq_course_read(const seq_motion *m, seq_in *in, seq_order *order);
/* The parts and the amount of a layer that has finished. */
void seq_finished_write(seq_out *out, const seq_layer *layer);
bool seq_finished_read(const seq_motion *m, seq_in *in, uint32_t property, seq_layer *layer);

/* ---- recordings.c ---- */

void seq_recordings_write(const seq_motion *m, seq_out *out);
/* They are read before the actions, and those that play are resumed after them. */
bool seq_recordings_read(seq_motion *m, seq_in *in);
bool seq_recordings_resume(seq_motion *m, seq_in *in);

/* ---- shapes.c ---- */

/* A shape that `has_begun` has more to say. */
void seq_shape_write(const seq_motion *m, seq_out *out, uint32_t shape_index, seq_blend blend,
                     bool has_begun);
/* Gives the order, whose other fields are read, the shape that follows in the stream. */
bool seq_shape_read(seq_motion *m, seq_in *in, seq_order *order, bool has_begun);
/* When a running shape next ticks. Reading also links it to its layer, which lies on `stack`. */
void seq_shape_write_ticks(const seq_motion *m, seq_out *out, const seq_layer *layer);
bool seq_shape_read_ticks(seq_motion *m, seq_in *in, uint32_t stack, uint32_t layer_index);

#endif
