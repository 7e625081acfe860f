/* The fast way to begin and to land a plain action: one that has its property to itself, an easing
 * with a table, and no delay, `from`, speed, yoyo or shape. The results are those of the general
 * way in motion.h, and an action that began by one way may end by the other. */
#ifndef SEQ_MOTION_PLAIN_H
#define SEQ_MOTION_PLAIN_H

#include "motion/lanes.h"

/* Leaves a slerp to be set up together with others, before anything reads its lane. */
SEQ_INLINE void seq_slerp_enqueue(seq_motion *m, uint32_t action, seq_cell from, seq_cell degrees)
{
    seq_slerp_queue *queue = &m->slerps;
    uint32_t at = queue->count++;
    SEQ_ASSERT(at < SEQ_SLERP_QUEUE);
    queue->actions[at] = action;
    queue->from[0][at] = from.parts[0];
    queue->from[1][at] = from.parts[1];
    queue->from[2][at] = from.parts[2];
    queue->from[3][at] = from.parts[3];
    queue->degrees[0][at] = degrees.parts[0];
    queue->degrees[1][at] = degrees.parts[1];
    queue->degrees[2][at] = degrees.parts[2];
    if (queue->count == SEQ_SLERP_QUEUE)
        seq_slerps_flush(m);
}

/* Makes an action that begins now, when its clock shows `reading`. The goal is as it was written:
 * in Euler degrees, not clamped, and not known to be finite. Gives 0, and changes nothing, if the
 * general way is needed, as it is for every fault. */
SEQ_INLINE uint32_t seq_action_begin_plain(seq_motion *m, uint32_t object, uint32_t property,
                                           uint32_t clock, seq_time reading, seq_blend blend,
                                           uint32_t parts, seq_cell goal, seq_time duration,
                                           seq_table table)
{
    uint32_t *mover = seq_mover(m, object, property);
    uint32_t cell = seq_cell_index(m, object, property), index;
    seq_cell below = m->cells.at[cell];
    seq_lane lane;
    if (SEQ_UNLIKELY(*mover || !table || (uint64_t)duration - 1 >= SEQ_LANE_MAX_DURATION - 1 ||
                     !seq_lane_values_fit(blend, below, goal)))
        return 0;
    /* Which way an action takes shows in a tween's id, so it must not depend on the slab's room. */
    if (SEQ_UNLIKELY(!m->actions.free) &&
        (m->actions.count > SEQ_MAX_INDEX || !seq_slab_reserve(&m->memory, m->actions, 1U)))
        return 0;
    uint32_t group = seq_group_choose(m, clock, blend);
    if (SEQ_UNLIKELY(!seq_lane_take(m, group, &index, &lane)))
        return 0;

    uint32_t action = seq_slab_take(m->actions);
    m->actions.at[action] = (seq_action){.serial = m->serial++,
                                         .object = object,
                                         .property = (uint16_t)property,
                                         .group = (uint16_t)group,
                                         .index = index & SEQ_MAX_INDEX,
                                         .stage = SEQ_STAGE_LANE,
                                         .is_queued = blend == SEQ_BLEND_SLERP};
    *mover = action;
    m->clocks.at[clock].evaluated = -1;
    m->evaluated_epoch = 0;
    seq_lane_set_timing(lane, reading, duration, table);
    *seq_lane_word(lane, SEQ_ROW_CELL) = cell;
    *seq_lane_word(lane, SEQ_ROW_OWNER) = action | parts << SEQ_OWNER_PARTS_SHIFT;
    if (blend == SEQ_BLEND_SLERP)
        seq_slerp_enqueue(m, action, below, goal);
    else
        seq_lane_set_values(lane, blend, parts, below,
                            blend == SEQ_BLEND_CLAMPED ? seq_cell_clamp(goal) : goal);
    if (SEQ_UNLIKELY(seq_group_is_shared(group)))
        seq_lane_join_clock(m, &m->groups.at[group], lane, clock);
    return action;
}

/* The value on which an action in a lane lands. */
seq_cell seq_lane_landing(const seq_motion *m, uint32_t action);
/* The clock of a lane in a shared group. */
uint32_t seq_lane_clock(const seq_lane_group *group, seq_lane lane);

/* Lands a running action that has had its property to itself, and frees it. Gives false, and
 * changes nothing, if seq_action_end is needed. */
SEQ_INLINE bool seq_action_land_plain(seq_motion *m, uint32_t action)
{
    seq_action *record = &m->actions.at[action];
    uint32_t object = record->object, *mover = seq_mover(m, object, record->property);
    if (SEQ_UNLIKELY(*mover != action || record->lost || record->is_queued))
        return false;
    seq_lane_group *group = &m->groups.at[record->group];
    seq_lane lane = seq_lane_at(group, record->index);
    seq_cell *cell = &m->cells.at[*seq_lane_word(lane, SEQ_ROW_CELL)];
    if (record->yoyo || seq_blend_is_relative((seq_blend)group->blend))
        *cell = seq_lane_landing(m, action);
    else if (group->blend == SEQ_BLEND_SLERP)
        *cell = seq_lane_cell(lane, seq_goal_row(SEQ_BLEND_SLERP), true);
    else
        *cell = seq_lane_cell(lane, seq_goal_row(SEQ_BLEND_TO), false);
    if (SEQ_UNLIKELY(seq_group_is_shared(record->group)))
        m->clocks.at[seq_lane_clock(group, lane)].users--;
    *mover = 0;
    seq_lane_give(group, record->index, lane);
    record->stage = SEQ_STAGE_FREE;
    seq_slab_give(m->actions, action);
    seq_touch(m, object);
    return true;
}

/* Starts to fetch an action's record. Any number below seq_action_limit will do. */
SEQ_INLINE void seq_action_prefetch_record(const seq_motion *m, uint32_t action)
{
    SEQ_PREFETCH(&m->actions.at[action]);
    SEQ_PREFETCH((const char *)&m->actions.at[action + 1] - 1);
}

/* Likewise for the record that the next action will get. */
SEQ_INLINE void seq_action_prefetch_free(const seq_motion *m)
{
    SEQ_PREFETCH(&m->actions.at[m->actions.free].next);
}

/* Starts to fetch what an action's end, and the next action on its property, will need. It reads
 * the record, so fetch that some time before. */
SEQ_INLINE void seq_action_prefetch(const seq_motion *m, uint32_t action)
{
    const seq_action *record = &m->actions.at[action];
    if (record->stage == SEQ_STAGE_DELAYED) {
        SEQ_PREFETCH(&m->delayed.at[record->index]);
        SEQ_PREFETCH(&m->delayed.at[record->index].action);
    }
    if (record->stage != SEQ_STAGE_LANE)
        return;
    SEQ_PREFETCH(seq_object_row(m, record->object));
    SEQ_PREFETCH(seq_cell_of(m, record->object, record->property));
    const seq_lane_group *group = &m->groups.at[record->group];
    const seq_row *block = seq_lane_at(group, record->index).block;
    SEQ_UNROLLED
    for (uint32_t row = 0; row <= SEQ_BLOCK_ROWS(SEQ_BLEND_TO); row += 2)
        SEQ_PREFETCH((const char *)(block + row) - (row != 0));
}

#endif
