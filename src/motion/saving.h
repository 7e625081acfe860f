/* Writing the true state of the motion layer as logical records, and reading it back so that it
 * goes on to the bit. Each file in saving/ describes its records.
 *
 * A reader checks all that the layer relies on, and says whether the stream is still good. After a
 * failure, the motion may only be freed. Read in the order given here, and then evaluate. */
#ifndef SEQ_MOTION_SAVING_H
#define SEQ_MOTION_SAVING_H

#include "base/stream.h"
#include "motion/motion.h"

/* The custom curves, with their numbers. They are read into a motion that has none. */
void seq_curves_write(const seq_motion *m, seq_out *out);
bool seq_curves_read(seq_motion *m, seq_in *in);

/* The time, and the counts of instants and actions. */
void seq_time_write(const seq_motion *m, seq_out *out);
bool seq_time_read(seq_motion *m, seq_in *in);

/* One clock, which the caller has added and on which nothing runs yet. */
void seq_clock_write(const seq_motion *m, seq_out *out, uint32_t clock);
bool seq_clock_restore(seq_motion *m, seq_in *in, uint32_t clock);

/* Whether the actions' records cover the property's value. The caller saves all other cells, with
 * the columns and the objects, and restores them before the actions. */
bool seq_property_has_mover(const seq_motion *m, uint32_t object, uint32_t property);

/* All actions, with their numbers. `clock_numbers` gives each clock's number in the save, and
 * `clocks` the reverse. The words that belong to the user are left 0. */
void seq_actions_write(const seq_motion *m, seq_out *out, const uint32_t *clock_numbers);
bool seq_actions_read(seq_motion *m, seq_in *in, const uint32_t *clocks, uint32_t clock_count);

/* An order that has yet to be reached, with its shape. Its object may be dead. */
void seq_order_write(const seq_motion *m, seq_out *out, const seq_order *order);
bool seq_order_read(seq_motion *m, seq_in *in, uint32_t clock, seq_order *order);

#endif
