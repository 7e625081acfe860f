/* Finding an object's actions, and describing one. */
#include "motion/internal.h"

static bool note_action(seq_motion *m, uint32_t action)
{
    return !action || seq_array_push(&m->memory, m->listed_actions, action);
}

static bool list_layers(seq_motion *m, uint32_t first)
{
    for (uint32_t l = first; l; l = seq_ring_after(m->layers.at, first, l, next))
        if (!note_action(m, m->layers.at[l].action))
            return false;
    return true;
}

static bool list_stack(seq_motion *m, const seq_stack *stack)
{
    uint32_t first = stack->waiting ? m->waitings.at[stack->waiting].first : 0;
    for (uint32_t d = first; d; d = seq_ring_after(m->delayed.at, first, d, next))
        if (!note_action(m, m->delayed.at[d].action))
            return false;
    return note_action(m, stack->lone) && list_layers(m, stack->layers) &&
           list_layers(m, stack->spent);
}

/* Serials wrap, so actions are compared by how many have been reached since. */
static uint32_t action_age(const seq_motion *m, uint32_t action)
{
    return m->serial - m->actions.at[action].serial;
}

/* A Shell sort, because qsort may allocate. */
void seq_actions_sort(const seq_motion *m, uint32_t *actions, uint32_t count, bool oldest_first)
{
    uint32_t flip = oldest_first ? UINT32_MAX : 0;
    for (uint32_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : (uint32_t)((gap * UINT64_C(5) - 1) / 11);
        for (uint32_t i = gap; i < count; i++) {
            uint32_t action = actions[i], key = action_age(m, action) ^ flip, at = i;
            for (; at >= gap && (action_age(m, actions[at - gap]) ^ flip) > key; at -= gap)
                actions[at] = actions[at - gap];
            actions[at] = action;
        }
    }
}

bool seq_object_actions(seq_motion *m, uint32_t object, const uint32_t **actions, uint32_t *count)
{
    m->listed_actions.count = 0;
    for (uint32_t property = 0; property < m->columns.count; property++) {
        uint32_t stack = seq_stack_of(m, object, property);
        if (!(stack ? list_stack(m, &m->stacks.at[stack])
                    : note_action(m, *seq_mover(m, object, property))))
            return false;
    }
    seq_actions_sort(m, m->listed_actions.at, m->listed_actions.count, true);
    *actions = m->listed_actions.at;
    *count = m->listed_actions.count;
    return true;
}

uint32_t seq_action_clock(const seq_motion *m, uint32_t action)
{
    const seq_action *record = &m->actions.at[action];
    if (record->stage == SEQ_STAGE_DELAYED)
        return m->delayed.at[record->index].order.clock;
    if (record->stage != SEQ_STAGE_LANE)
        return m->layers.at[record->index].clock;
    const seq_lane_group *group = &m->groups.at[record->group];
    return seq_group_is_shared(record->group)
               ? seq_lane_clock(group, seq_lane_at(group, record->index))
               : group->clock;
}

seq_time seq_action_rough_due(const seq_motion *m, uint32_t action)
{
    const seq_action *record = &m->actions.at[action];
    if (record->stage == SEQ_STAGE_DELAYED)
        return seq_time_add(m->delayed.at[record->index].start,
                            m->delayed.at[record->index].order.delay);
    seq_cell below;
    seq_layer layer = record->stage == SEQ_STAGE_LANE ? seq_lane_read(m, action, &below)
                                                      : m->layers.at[record->index];
    if (layer.shape && m->shapes.at[layer.shape].kind == SEQ_SHAPE_PURSUIT)
        return m->shapes.at[layer.shape].pursuit.due;
    return seq_time_add(layer.start, record->yoyo ? 2 * layer.duration : layer.duration);
}

seq_action_view seq_order_describe(const seq_motion *m, const seq_order *order)
{
    return (seq_action_view){.object = order->object,
                             .property = order->property,
                             .clock = order->clock,
                             .curve = seq_curve_find(m, order->easing),
                             .span = order->speed != 0 ? SEQ_NEVER : seq_order_span(order),
                             .yoyo = order->yoyo,
                             .is_delayed = true};
}

seq_action_view seq_action_describe(const seq_motion *m, uint32_t action)
{
    const seq_action *record = &m->actions.at[action];
    if (record->stage == SEQ_STAGE_DELAYED)
        return seq_order_describe(m, &m->delayed.at[record->index].order);
    seq_cell below;
    seq_layer layer = record->stage == SEQ_STAGE_LANE ? seq_lane_read(m, action, &below)
                                                      : m->layers.at[record->index];
    bool pursues = layer.shape && m->shapes.at[layer.shape].kind == SEQ_SHAPE_PURSUIT;
    return (seq_action_view){.object = record->object,
                             .property = record->property,
                             .clock = layer.clock,
                             .curve = seq_curve_find(m, layer.easing),
                             .start =
                                 pursues ? m->shapes.at[layer.shape].pursuit.began : layer.start,
                             .span = pursues || layer.duration == SEQ_NEVER ? SEQ_NEVER : 0,
                             .yoyo = record->yoyo,
                             .was_replaced = record->lost};
}
