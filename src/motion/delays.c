/* Actions in their delay: what they lose meanwhile, and where their `from` is assigned early. */
#include "motion/clips/internal.h"

uint32_t seq_delay_lost_parts(const seq_motion *m, const seq_waiting *waiting,
                              const seq_order *order)
{
    const uint64_t *taken = seq_order_wobbles(m, order) ? waiting->assigned : waiting->taken;
    uint32_t lost = order->lost;
    for (uint32_t i = 0; i < 3; i++)
        lost |= (uint32_t)(taken[i] > order->reached) << i;
    return lost & (order->parts | order->from_parts);
}

/* Of the `wanted` parts, those that some action other than a wobble is waiting to move. */
static uint32_t awaited_parts(seq_motion *m, const seq_waiting *waiting, uint32_t wanted)
{
    uint32_t awaited = 0;
    for (uint32_t d = seq_ring_last(m->delayed.at, waiting->first, prev); d && wanted;
         d = seq_ring_before(m->delayed.at, waiting->first, d, prev)) {
        const seq_order *order = &m->delayed.at[d].order;
        m->work++;
        if (seq_order_wobbles(m, order))
            continue;
        /* If the latest has lost a part, so have all the earlier ones. */
        uint32_t parts = (order->parts | order->from_parts) & wanted;
        awaited |= parts & ~seq_delay_lost_parts(m, waiting, order);
        wanted &= ~parts;
    }
    return awaited;
}

/* Of the `wanted` parts, those that no action but a wobble is moving or waiting to move. */
static uint32_t idle_parts(seq_motion *m, uint32_t object, uint32_t property, uint32_t wanted)
{
    uint32_t index = seq_stack_of(m, object, property);
    const seq_stack *stack = index ? &m->stacks.at[index] : NULL;
    uint32_t lone = seq_lone_of(m, object, property);
    seq_cell below;
    if (lone && !m->actions.at[lone].yoyo)
        wanted &= ~(uint32_t)seq_lane_read(m, lone, &below).parts;
    if (!stack)
        return wanted;
    for (uint32_t l = stack->layers; l && wanted;
         l = seq_ring_after(m->layers.at, stack->layers, l, next), m->work++)
        if (!seq_layer_has_finished(&m->layers.at[l]) && !m->layers.at[l].wobbles)
            wanted &= ~(uint32_t)m->layers.at[l].parts;
    return stack->waiting ? wanted & ~awaited_parts(m, &m->waitings.at[stack->waiting], wanted)
                          : wanted;
}

uint32_t seq_order_early_parts(seq_motion *m, const seq_order *order)
{
    return order->from_parts ? idle_parts(m, order->object, order->property, order->from_parts) : 0;
}

bool seq_action_assign_early(seq_motion *m, const seq_order *order)
{
    uint32_t parts = seq_order_early_parts(m, order);
    if (SEQ_UNLIKELY(m->is_recording) && parts)
        seq_studio_note_order(m, order, parts, 0);
    if (parts)
        seq_assign_reserved(m, order->object, order->property,
                            (seq_takeover){&order->from, order->reached, parts, false});
    return parts;
}

/* For each part, the goal of the latest action that has been offered, and that action's age. */
typedef struct latest_goal {
    seq_cell goal;
    uint32_t ages[3];
} latest_goal;

static void goal_offer(seq_motion *m, latest_goal *latest, uint32_t action, uint32_t shape_index,
                       uint32_t parts, seq_cell goal)
{
    const seq_shape_record *shape = shape_index ? &m->shapes.at[shape_index] : NULL;
    const seq_action *record = &m->actions.at[action];
    uint32_t age = m->serial - record->serial;
    m->work++;
    if (shape && (shape->kind == SEQ_SHAPE_FACE || shape->kind == SEQ_SHAPE_LAG_FACE))
        return;
    if (shape && shape->follows)
        goal = seq_target_point(m, shape);
    for (uint32_t i = 0; i < 3; i++) {
        if ((shape ? parts & shape->given : parts) >> i & 1 && age < latest->ages[i])
            latest->ages[i] = age;
        else
            parts &= ~(1U << i);
    }
    if (parts)
        latest->goal =
            seq_blend_land(m->columns.at[record->property].to, parts, latest->goal, goal);
}

seq_cell seq_motion_present_goal(seq_motion *m, uint32_t object, uint32_t property)
{
    latest_goal latest = {seq_motion_read_steady(m, object, property),
                          {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    uint32_t lone = seq_lone_of(m, object, property), index = seq_stack_of(m, object, property);
    if (lone) {
        seq_cell below;
        seq_layer layer = seq_lone_layer(m, lone, &below);
        if (!seq_layer_stacks(&layer))
            goal_offer(m, &latest, lone, 0, layer.parts, layer.goal);
    }
    if (!index)
        return latest.goal;
    const seq_stack *stack = &m->stacks.at[index];
    for (uint32_t l = stack->layers; l; l = seq_ring_after(m->layers.at, stack->layers, l, next)) {
        const seq_layer *layer = &m->layers.at[l];
        if (layer->action && !seq_layer_stacks(layer))
            goal_offer(m, &latest, layer->action, layer->shape, layer->parts, layer->goal);
    }
    const seq_waiting *waiting = stack->waiting ? &m->waitings.at[stack->waiting] : NULL;
    for (uint32_t d = waiting ? waiting->first : 0; d;
         d = seq_ring_after(m->delayed.at, waiting->first, d, next)) {
        const seq_order *order = &m->delayed.at[d].order;
        if (!order->yoyo && !seq_blend_is_relative(order->blend))
            goal_offer(m, &latest, m->delayed.at[d].action, order->shape,
                       order->parts & ~seq_delay_lost_parts(m, waiting, order), order->goal);
    }
    return latest.goal;
}

void seq_delay_enter(seq_motion *m, uint32_t action, const seq_order *order, seq_time start)
{
    uint32_t kept = seq_slab_take(m->delayed);
    m->actions.at[action].index = kept & SEQ_MAX_INDEX;
    m->actions.at[action].stage = SEQ_STAGE_DELAYED;
    m->actions.at[action].yoyo = order->yoyo;
    m->delayed.at[kept] = (seq_delayed){.order = *order, .start = start, .action = action};
    seq_stack *stack = &m->stacks.at[seq_stack_find(m, order->object, order->property)];
    if (!stack->waiting) {
        stack->waiting = seq_slab_take(m->waitings);
        m->waitings.at[stack->waiting] = (seq_waiting){0};
    }
    seq_ring_add(m->delayed.at, m->waitings.at[stack->waiting].first, kept, prev, next);
}

uint32_t seq_action_delay(seq_motion *m, const seq_order *order)
{
    uint32_t action = seq_slab_take(m->actions);
    m->actions.at[action] = (seq_action){
        .serial = m->serial++, .object = order->object, .property = (uint16_t)order->property};
    seq_delay_enter(m, action, order, seq_reading(m, order->clock));
    return action;
}

seq_order seq_action_wake(seq_motion *m, uint32_t action)
{
    seq_order order = m->delayed.at[m->actions.at[action].index].order;
    const seq_stack *stack = &m->stacks.at[seq_stack_of(m, order.object, order.property)];
    order.lost = (uint8_t)seq_delay_lost_parts(m, &m->waitings.at[stack->waiting], &order);
    order.delay = 0;
    return order;
}

void seq_delay_leave(seq_motion *m, const seq_action *action)
{
    uint32_t index = seq_stack_of(m, action->object, action->property);
    seq_stack *stack = &m->stacks.at[index];
    seq_waiting *waiting = &m->waitings.at[stack->waiting];
    seq_ring_remove(m->delayed.at, waiting->first, action->index, prev, next);
    seq_slab_give(m->delayed, action->index);
    if (waiting->first)
        return;
    seq_slab_give(m->waitings, stack->waiting);
    stack->waiting = 0;
    seq_stack_release(m, index);
}
