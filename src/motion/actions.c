/* The life of an action, from reached to ended, and assignments. */
#include "motion/parts.h"
#include "motion/rotation.h"

SEQ_HOT seq_cell seq_motion_absolute(const seq_motion *m, uint32_t property, seq_cell value)
{
    seq_blend blend = m->columns.at[property].to;
    if (blend == SEQ_BLEND_SLERP)
        return seq_rotation_from_euler(value);
    for (uint32_t i = 0; blend == SEQ_BLEND_CLAMPED && i < 3; i++)
        value.parts[i] = value.parts[i] > 0 ? (value.parts[i] < 1 ? value.parts[i] : 1) : 0;
    return value;
}

static void assign_reserved(seq_motion *m, uint32_t object, uint32_t property, uint32_t parts,
                            seq_cell value, uint64_t reached)
{
    const seq_column_info *column = &m->columns.at[property];
    if (!*seq_top(m, object, property)) {
        seq_cell *cell = seq_cell_of(m, object, property);
        *cell = column->parts ? seq_blend_land(column->to, parts, *cell, value) : value;
        m->epoch++;
    } else {
        uint32_t site = seq_site_open(m, object, property);
        seq_site_take_over(m, site, parts, &value, reached);
        seq_site_settle(m, site);
    }
    seq_touch(m, object);
}

bool seq_motion_assign(seq_motion *m, uint32_t object, uint32_t property, uint32_t parts,
                       seq_cell value)
{
    if (*seq_top(m, object, property) && !seq_sites_reserve(m))
        return false;
    assign_reserved(m, object, property, parts, value, m->instant);
    return true;
}

/* On a deep stack, finding the present value costs too much; there the result saturates. */
static bool nudge_overflows(seq_motion *m, uint32_t object, const seq_layer *nudge,
                            uint32_t property)
{
    enum { DEEP = 16 };
    uint32_t top = *seq_top(m, object, property), depth = 0;
    uint32_t first = top & SEQ_TOP_SITE ? m->sites.at[top & ~SEQ_TOP_SITE].layers : 0;
    for (uint32_t l = first; l && depth < DEEP; l = seq_ring_after(m->layers.at, first, l, next))
        depth++;
    if (depth == DEEP || nudge->blend == SEQ_BLEND_SPIN)
        return false;
    seq_cell value = seq_motion_read(m, object, property);
    for (uint32_t i = 0; i < 3; i++) {
        float below = value.parts[i], amount = nudge->goal.parts[i];
        float result = nudge->blend == SEQ_BLEND_ADD ? below + amount : below * amount;
        if (nudge->parts >> i & 1 && !(fabsf(result) <= FLT_MAX))
            return true;
    }
    return false;
}

seq_status seq_motion_nudge(seq_motion *m, uint32_t object, uint32_t property, uint32_t parts,
                            seq_cell amount)
{
    seq_layer nudge = {
        .goal = amount, .blend = m->columns.at[property].by, .parts = (uint8_t)parts};
    if (!seq_blend_is_relative(nudge.blend) || nudge_overflows(m, object, &nudge, property))
        return SEQ_ERR_RANGE;
    if (!*seq_top(m, object, property)) {
        seq_cell *cell = seq_cell_of(m, object, property);
        *cell = seq_blend_land(nudge.blend, parts, *cell, amount);
        m->epoch++;
    } else if (seq_sites_reserve(m)) {
        uint32_t site = seq_site_open(m, object, property);
        seq_site_end_layer(m, site, seq_site_add(m, site, &nudge), true);
        seq_site_settle(m, site);
    } else {
        return SEQ_ERR_MEMORY;
    }
    seq_touch(m, object);
    return SEQ_OK;
}

SEQ_HOT bool seq_action_reserve(seq_motion *m, const seq_order *order)
{
    return seq_sites_reserve(m) && (!order->delay || seq_slab_reserve(&m->memory, m->orders, 1U));
}

void seq_action_prepare(seq_motion *m, const seq_order *order)
{
    uint32_t parts = order->from_parts & ~(uint32_t)order->lost;
    if (parts)
        assign_reserved(m, order->object, order->property, parts, order->from, order->reached);
}

SEQ_INLINE void action_link(seq_motion *m, uint32_t number, const seq_order *order)
{
    seq_action *action = &m->actions.at[number];
    action->object = order->object;
    action->clock = (uint16_t)order->clock;
    action->property = (uint16_t)order->property;
    seq_ring_add(m->actions.at, seq_object_row(m, order->object)[SEQ_OBJECT_ACTIONS], number, prev,
                 next);
}

void seq_action_delay(seq_motion *m, uint32_t action, const seq_order *order)
{
    action_link(m, action, order);
    uint32_t kept = seq_slab_take(m->orders);
    m->orders.at[kept] = *order;
    m->actions.at[action].at =
        (seq_whereabouts){.place = kept & SEQ_MAX_PLACE, .stage = SEQ_STAGE_DELAYED};
    m->sites.at[seq_site_find(m, order->object, order->property)].delayed++;
}

static void action_leave_delay(seq_motion *m, const seq_action *action)
{
    uint32_t site = *seq_top(m, action->object, action->property) & ~SEQ_TOP_SITE;
    m->sites.at[site].delayed--;
    seq_site_release(m, site);
    seq_slab_give(m->orders, action->at.place);
}

seq_order *seq_action_wake(seq_motion *m, uint32_t action_index)
{
    const seq_action *action = &m->actions.at[action_index];
    seq_order *order = &m->orders.at[action->at.place];
    const seq_site *site = &m->sites.at[seq_site_find(m, action->object, action->property)];
    for (uint32_t i = 0; i < 3; i++)
        if (site->taken[i] > order->reached)
            order->lost |= (uint8_t)((order->parts | order->from_parts) & 1U << i);
    return order;
}

static double order_distance(const seq_motion *m, const seq_order *order, seq_cell start)
{
    const seq_bend *bend = order->bend ? &m->bends.at[order->bend] : NULL;
    if (bend && bend->kind == SEQ_BEND_VIA)
        return bend->length;
    if (order->blend == SEQ_BLEND_SLERP)
        return seq_rotation_degrees_between(start, order->goal);
    uint32_t parts = bend && bend->kind == SEQ_BEND_AROUND ? SEQ_XYZ : order->parts;
    double sum = 0;
    for (uint32_t i = 0; i < 3; i++) {
        double way = order->goal.parts[i];
        if (!seq_blend_is_relative(order->blend))
            way -= start.parts[i];
        if (parts >> i & 1)
            sum += way * way;
    }
    return sqrt(sum);
}

bool seq_action_measure(seq_motion *m, seq_order *order)
{
    seq_cell start = {0};
    if (!seq_blend_is_relative(order->blend) ||
        (order->bend && m->bends.at[order->bend].kind == SEQ_BEND_AROUND))
        start = seq_motion_read(m, order->object, order->property);
    if (order->from_parts)
        start = seq_blend_land(m->columns.at[order->property].to, order->from_parts, start,
                               order->from);
    if (order->bend)
        seq_bend_aim(m, order, start);
    return order->speed == 0 || seq_duration_make(order_distance(m, order, start) / order->speed,
                                                  order->rate, &order->duration);
}

SEQ_INLINE seq_layer order_layer(const seq_motion *m, uint32_t number, const seq_order *order)
{
    return (seq_layer){.goal = order->goal,
                       .start = seq_reading(m, order->clock),
                       .duration = order->duration,
                       .easing = order->easing,
                       .action = number,
                       .clock = order->clock,
                       .bend = order->straight ? 0 : order->bend,
                       .blend = order->blend,
                       .parts = order->parts & (uint8_t)~order->lost,
                       .yoyo = order->yoyo};
}

SEQ_APART static void action_overlap(seq_motion *m, seq_layer given, uint64_t reached)
{
    const seq_layer *layer = &given;
    const seq_action *action = &m->actions.at[layer->action];
    if (!layer->parts) {
        uint32_t l = seq_slab_take(m->layers);
        m->layers.at[l] = *layer;
        seq_bend_free(m, layer->bend);
        m->actions.at[layer->action].at.stage = SEQ_STAGE_SPENT;
        m->actions.at[layer->action].at.place = l & SEQ_MAX_PLACE;
        return;
    }
    uint32_t site = seq_site_open(m, action->object, action->property);
    if (!layer->yoyo && !seq_blend_is_relative(layer->blend))
        seq_site_take_over(m, site, layer->parts, NULL, reached);
    seq_site_add(m, site, layer);
    if (layer->bend)
        seq_bend_break_circle(m, layer->bend);
    seq_site_changed(m, &m->sites.at[site]);
    seq_site_settle(m, site);
}

SEQ_HOT void seq_action_begin(seq_motion *m, uint32_t action_index, const seq_order *order,
                              bool was_delayed)
{
    seq_action *action = &m->actions.at[action_index];
    if (was_delayed)
        action_leave_delay(m, action);
    else
        action_link(m, action_index, order);
    action->began = (uint32_t)m->instant;
    action->at = (seq_whereabouts){.yoyo = order->yoyo, .lost = order->lost != 0};
    if (order->straight)
        seq_bend_free(m, order->bend);
    seq_layer layer = order_layer(m, action_index, order);
    uint32_t *top = seq_top(m, order->object, order->property);
    if (!*top && layer.parts &&
        seq_lane_add(m, &layer, *seq_cell_of(m, order->object, order->property))) {
        *top = action_index;
        m->epoch++;
    } else {
        action_overlap(m, order_layer(m, action_index, order), order->reached);
    }
}

SEQ_INLINE void action_end_lane(seq_motion *m, uint32_t number, bool lands)
{
    const seq_action *action = &m->actions.at[number];
    seq_cell *cell = seq_cell_of(m, action->object, action->property);
    if (lands || action->at.yoyo) {
        *cell = seq_lane_landing(m, number);
    } else {
        seq_cell below;
        seq_layer layer = seq_lane_read(m, number, &below);
        *cell = seq_layer_leave(m, &layer, below, false);
    }
    seq_lane_remove(m, number);
    uint32_t *top = seq_top(m, action->object, action->property);
    if (*top & SEQ_TOP_SITE)
        m->sites.at[*top & ~SEQ_TOP_SITE].lone = 0;
    else
        *top = 0;
    m->epoch++;
}

SEQ_HOT bool seq_action_end(seq_motion *m, uint32_t number, bool lands)
{
    const seq_action *action = &m->actions.at[number];
    if (action->at.stage == SEQ_STAGE_LANE) {
        action_end_lane(m, number, lands);
        seq_touch(m, action->object);
    } else if (action->at.stage == SEQ_STAGE_LAYER) {
        uint32_t site = *seq_top(m, action->object, action->property) & ~SEQ_TOP_SITE;
        seq_site_end_layer(m, site, action->at.place, lands);
        seq_site_settle(m, site);
        seq_touch(m, action->object);
    } else if (action->at.stage == SEQ_STAGE_DELAYED) {
        seq_bend_free(m, m->orders.at[action->at.place].bend);
        action_leave_delay(m, action);
    } else {
        seq_slab_give(m->layers, action->at.place);
    }
    seq_ring_remove(m->actions.at, seq_object_row(m, action->object)[SEQ_OBJECT_ACTIONS], number,
                    prev, next);
    return action->at.lost;
}

seq_layer seq_action_layer(const seq_motion *m, uint32_t action_index)
{
    seq_cell below;
    const seq_action *action = &m->actions.at[action_index];
    return action->at.stage == SEQ_STAGE_LANE ? seq_lane_read(m, action_index, &below)
                                              : m->layers.at[action->at.place];
}
