/* Following or facing an object that has another parent than the follower. Such a target is remote.
 *
 * Where it lies in the follower's space depends on the position, rotation and scale of the objects
 * between the two. The stacks of those properties are the shape's inputs. While the shape runs it
 * pins the ancestors of both ends, which gives each of those properties a stack even at rest. So
 * every change to an input goes the general way, which forgets the values that depend on it. */
#ifndef SEQ_MOTION_REMOTE_H
#define SEQ_MOTION_REMOTE_H

#include "motion/family.h"

SEQ_INLINE bool seq_shape_is_remote(const seq_motion *m, const seq_shape_record *shape)
{
    return SEQ_UNLIKELY(m->kin.count) && shape->target &&
           seq_parent_of(m, shape->self) != seq_parent_of(m, shape->target);
}

/* Where a remote target lies in the space of the follower's parent. */
seq_cell seq_remote_point(seq_motion *m, const seq_shape_record *shape, seq_cell_reader *read,
                          void *user);

/* These are for a shape with a remote target, as its action begins and as it loses the target. */
bool seq_remote_reserve(seq_motion *m, const seq_shape_record *shape);
void seq_remote_pin(seq_motion *m, const seq_shape_record *shape);
void seq_remote_unpin(seq_motion *m, const seq_shape_record *shape);

/* An input of a running shape whose value has yet to be found from its layers, or 0. */
uint32_t seq_unknown_input(seq_motion *m, const seq_shape_record *shape);
/* Whether a running shape's value depends on itself, by way of any inputs. */
bool seq_shape_closes_circle(seq_motion *m, const seq_shape_record *shape);

/* Whether nothing is moving the inputs of a shape. */
bool seq_inputs_rest(seq_motion *m, const seq_shape_record *shape);
/* Has each input wake the shape when it changes. */
void seq_inputs_note_sleeper(seq_motion *m, const seq_shape_record *shape);
/* Wakes the shapes that may have an input in this pinned object. */
void seq_remote_wake(seq_motion *m, uint32_t object);

/* Does seq_family_link for any object, with all that follows for the shapes around it. One that
 * then depends on itself goes on to where its target was. */
bool seq_remote_relink(seq_motion *m, uint32_t child, uint32_t parent);

#endif
