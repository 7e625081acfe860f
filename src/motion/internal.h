/* What the files of this layer ask of each other. */
#ifndef SEQ_MOTION_INTERNAL_H
#define SEQ_MOTION_INTERNAL_H

#include "motion/plain.h"

/* Keeps a value finite, whatever overflowed on the way, and drops the sign of a zero. */
static inline float seq_part_tidy(float part)
{
    if (SEQ_UNLIKELY(!(fabsf(part) <= FLT_MAX)))
        return part < 0 ? -FLT_MAX : FLT_MAX;
    return part + 0.0F;
}

static inline bool seq_object_is_followed(const seq_motion *m, uint32_t object)
{
    return seq_map_get(&m->followers, (seq_key){.wide = object}) != 0;
}

/* The layer stack of a property, or 0 if it has none. */
SEQ_INLINE uint32_t seq_stack_of(const seq_motion *m, uint32_t object, uint32_t property)
{
    uint32_t mover = *seq_mover(m, object, property);
    return mover & SEQ_MOVER_STACK ? mover & ~SEQ_MOVER_STACK : 0;
}

/* Whether the layer lies on top of others, as a `by` or a yoyo does, and takes nothing over. */
SEQ_INLINE bool seq_layer_stacks(const seq_layer *layer)
{
    return layer->yoyo || seq_blend_is_relative(layer->blend);
}

SEQ_INLINE bool seq_action_was_reached_now(const seq_motion *m, uint32_t action)
{
    return m->actions.at[action].serial - m->instant_serial < m->serial - m->instant_serial;
}

/* ---- curves.c ---- */

SEQ_INLINE const float *seq_entries(const seq_motion *m)
{
    return m->entries.count ? m->entries.at : seq_ease_entries;
}

/* How many of the steps have been taken. Past the duration, a yoyo takes them back. */
float seq_steps_taken(uint32_t steps, seq_time elapsed, seq_time duration);
float seq_easing_at(const seq_motion *m, seq_easing easing, seq_time elapsed, seq_time duration);

/* ---- clocks.c ---- */

/* Counts one more lane or group that needs the clock's reading at each evaluation. */
void seq_clock_use(seq_motion *m, uint32_t clock);
/* Notes the reading of each clock that has users, and whether it has moved. */
void seq_clocks_evaluate(seq_motion *m);

/* ---- lanes.c ---- */

/* Adds a set of groups for one clock. The first set is the shared one. */
bool seq_groups_add_set(seq_motion *m, uint32_t clock);
/* Moves a running layer that lies on `below` into a lane; false if it does not fit one. */
bool seq_lane_add(seq_motion *m, const seq_layer *layer, seq_cell below);
/* The reverse, though the lane stays. The values are right only once the slerps are flushed. */
seq_layer seq_lane_read(const seq_motion *m, uint32_t action_index, seq_cell *below);
void seq_lane_remove(seq_motion *m, const seq_action *action);
/* Runs the kernel on every group whose clock has moved. */
void seq_lanes_evaluate(seq_motion *m);
/* Follows a change of object_capacity. */
void seq_lanes_relocate(seq_motion *m, uint32_t old_capacity);

/* Call this before reading the values in an action's lane, or removing it. */
SEQ_INLINE void seq_lane_complete(seq_motion *m, uint32_t action)
{
    if (m->actions.at[action].is_queued)
        seq_slerps_flush(m);
}

/* ---- layers.c ---- */

/* The value after an action that has run its course. */
seq_cell seq_blend_land(seq_blend blend, uint32_t parts, seq_cell below, seq_cell goal);
/* The value above a layer now. */
seq_cell seq_layer_apply(seq_motion *m, const seq_layer *layer, seq_cell below);
/* The value that a layer leaves when it ends, by landing or by being cut short. */
seq_cell seq_layer_leave(seq_motion *m, const seq_layer *layer, seq_cell below, bool lands);
float seq_layer_eased(const seq_motion *m, const seq_layer *layer);
seq_cell seq_stack_value(seq_motion *m, uint32_t root);
/* Whether one object's position now depends on another's. */
bool seq_position_follows(seq_motion *m, uint32_t object, uint32_t leader);

/* ---- stacks.c ---- */

/* Who takes parts over, and so what gives way. */
typedef struct seq_takeover {
    const seq_cell *value; /* The parts' new base; without one they stay where they are. */
    uint64_t reached;
    uint32_t parts;
    bool ends_wobbles;
} seq_takeover;

/* Sets aside the memory for one change to one property, which the next three need. */
bool seq_stacks_reserve(seq_motion *m);
/* Gives the property's stack, and makes it if need be. */
uint32_t seq_stack_find(seq_motion *m, uint32_t object, uint32_t property);
/* The same, but also turns its lane into a layer. Settle the stack when done. */
uint32_t seq_stack_open(seq_motion *m, uint32_t object, uint32_t property);
uint32_t seq_stack_add(seq_motion *m, uint32_t stack_index, const seq_layer *layer);
void seq_stack_take_over(seq_motion *m, uint32_t stack_index, seq_takeover takeover);
void seq_stack_end_layer(seq_motion *m, uint32_t stack_index, uint32_t layer_index, bool lands);
/* Forgets the values that depend on the stack. */
void seq_stack_changed(seq_motion *m, const seq_stack *stack);
/* Gives the stack up, if it is no longer needed. */
void seq_stack_release(seq_motion *m, uint32_t stack_index);
/* Puts the property into the simplest condition that will do. */
void seq_stack_settle(seq_motion *m, uint32_t stack_index);

/* ---- assignments.c ---- */

/* Takes parts over with a value. The stacks' memory is reserved. */
void seq_assign_reserved(seq_motion *m, uint32_t object, uint32_t property, seq_takeover takeover);

/* ---- delays.c ---- */

/* Forgets a delayed action's order, but for its shape. */
void seq_delay_leave(seq_motion *m, const seq_action *action);

/* ---- bends.c ---- */

bool seq_order_wobbles(const seq_motion *m, const seq_order *order);
/* Settles what depends on where things are now: the goal, the path, the direction. */
void seq_bend_aim(seq_motion *m, seq_order *order, seq_cell start);
/* Whether, once aimed, the bend has done its work. */
bool seq_bend_is_straight(const seq_motion *m, uint32_t bend_index);
/* For a homing layer that has just been added. */
void seq_bend_break_circle(seq_motion *m, uint32_t bend_index);
seq_cell seq_bend_apply(seq_motion *m, const seq_layer *layer, seq_cell below, bool lands);
/* Those that follow the object head for where it is now. */
void seq_bends_lose(seq_motion *m, uint32_t object);

/* ---- path.c ---- */

uint32_t seq_path_words(uint32_t via_count);
void seq_path_build(seq_motion *m, seq_bend *bend, seq_cell end);
/* The point at that share of the length. Beyond the ends the path goes straight on. */
seq_cell seq_path_point(const seq_motion *m, seq_bend *bend, float share);

#endif
