/* Quaternions, as cells of x, y, z and w: what is worked out once for an action, in doubles. */
#ifndef SEQ_MOTION_ROTATION_H
#define SEQ_MOTION_ROTATION_H

#include "motion/kernel/kernel.h"

#define SEQ_NO_TURN ((seq_cell){.parts = {0, 0, 0, 1}})

/* x is in [-90, 90], and y and z in (-180, 180]. */
seq_vec3 seq_rotation_to_euler(seq_cell cell);
/* Both results have length 1. */
seq_cell seq_rotation_times(seq_cell q, seq_cell then);
seq_cell seq_rotation_turn(seq_cell q, seq_cell degrees);
/* Turns a point about the origin. */
seq_cell seq_rotation_apply(seq_cell degrees, seq_cell point);
double seq_rotation_degrees_between(seq_cell from, seq_cell to);
/* The turn about its own axes that takes one rotation to another. */
seq_cell seq_rotation_between(seq_cell from, seq_cell to);

#endif
