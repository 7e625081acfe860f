/* The overlap rules: how actions on one property stack, take over and leave their mark. */
#include "motion/parts.h"
#include "motion/rotation.h"

SEQ_HOT bool seq_sites_reserve(seq_motion *m)
{
    return m->layers.live < SEQ_MAX_PLACE - 2 && seq_slab_reserve(&m->memory, m->sites, 1U) &&
           seq_slab_reserve(&m->memory, m->layers, 3U);
}

uint32_t seq_site_find(seq_motion *m, uint32_t object, uint32_t property)
{
    uint32_t *top = seq_top(m, object, property);
    if (*top & SEQ_TOP_SITE)
        return *top & ~SEQ_TOP_SITE;
    uint32_t index = seq_slab_take(m->sites);
    m->sites.at[index] = (seq_site){.object = object, .property = property, .lone = *top};
    *top = SEQ_TOP_SITE | index;
    return index;
}

static void site_forget(seq_motion *m, uint32_t top)
{
    if (top & SEQ_TOP_SITE)
        m->sites.at[top & ~SEQ_TOP_SITE].epoch = 0;
}

/* Keeping what is known of other objects lets a chain of chasers begin and end in linear time. */
void seq_site_changed(seq_motion *m, const seq_site *site)
{
    m->evaluated_epoch = 0;
    site_forget(m, *seq_top(m, site->object, site->property));
    if (site->property != SEQ_POSITION)
        return;
    /* Its own facing depends on it too. */
    site_forget(m, *seq_top(m, site->object, SEQ_ROTATION));
    m->epoch += seq_object_is_followed(m, site->object);
}

static bool layer_stacks(const seq_layer *layer)
{
    return layer->yoyo || seq_blend_is_relative(layer->blend);
}

uint32_t seq_site_add(seq_motion *m, uint32_t site_index, const seq_layer *layer)
{
    seq_site *site = &m->sites.at[site_index];
    uint32_t l = seq_slab_take(m->layers);
    m->layers.at[l] = *layer;
    seq_ring_add(m->layers.at, site->layers, l, prev, next);
    if (!layer_stacks(layer))
        site->layers = l;
    if (layer->action) {
        m->actions.at[layer->action].at.stage = SEQ_STAGE_LAYER;
        m->actions.at[layer->action].at.place = l & SEQ_MAX_PLACE;
    }
    return l;
}

uint32_t seq_site_open(seq_motion *m, uint32_t object, uint32_t property)
{
    uint32_t index = seq_site_find(m, object, property);
    seq_site *site = &m->sites.at[index];
    if (site->lone) {
        seq_layer layer = seq_lane_read(m, site->lone, &site->base);
        seq_lane_remove(m, site->lone);
        site->lone = 0;
        seq_site_add(m, index, &layer);
        /* The lane was the only record that the last step moved it. */
        seq_touch(m, object);
    } else if (!site->layers) {
        site->base = *seq_cell_of(m, object, property);
    }
    return index;
}

/* A layer whose action goes on is kept, to show what that was doing. */
static void site_unlink(seq_motion *m, seq_site *site, uint32_t l, bool keep)
{
    seq_ring_remove(m->layers.at, site->layers, l, prev, next);
    seq_bend_free(m, m->layers.at[l].bend);
    m->layers.at[l].bend = 0;
    if (!keep)
        seq_slab_give(m->layers, l);
}

/* Finished neighbours become one, so that a long action collects no history above it. */
static void site_merge_down(seq_motion *m, seq_site *site, uint32_t l)
{
    uint32_t below = l ? seq_ring_before(m->layers.at, site->layers, l, prev) : 0;
    seq_layer *lower = &m->layers.at[below], *upper = &m->layers.at[l];
    if (!below || lower->action || upper->action)
        return;
    lower->goal = seq_layer_apply(m, upper, lower->goal);
    lower->parts |= upper->parts;
    site_unlink(m, site, l, false);
    seq_site_changed(m, site);
}

static bool layer_is_spared(const seq_motion *m, const seq_layer *layer)
{
    return layer->action && layer_stacks(layer) &&
           m->actions.at[layer->action].began == (uint32_t)m->instant &&
           layer->start == seq_reading(m, layer->clock);
}

static void layer_lose(seq_motion *m, seq_site *site, uint32_t l, uint32_t parts)
{
    seq_layer *layer = &m->layers.at[l];
    layer->parts &= (uint8_t)~parts;
    if (layer->action) {
        m->actions.at[layer->action].at.lost = 1;
        if (!layer->parts)
            m->actions.at[layer->action].at.stage = SEQ_STAGE_SPENT;
    } else {
        for (uint32_t i = 0; i < 3; i++)
            if (parts >> i & 1)
                layer->goal.parts[i] = seq_part_neutral(layer->blend, 0);
    }
    if (!layer->parts)
        site_unlink(m, site, l, layer->action != 0);
}

void seq_site_take_over(seq_motion *m, uint32_t site_index, uint32_t parts, const seq_cell *value,
                        uint64_t reached)
{
    seq_site *site = &m->sites.at[site_index];
    seq_cell present = value ? *value : site->base;
    for (uint32_t l = site->layers, above; l; l = above) {
        const seq_layer *layer = &m->layers.at[l];
        above = seq_ring_after(m->layers.at, site->layers, l, next);
        m->work++;
        if (!(layer->parts & parts) || layer_is_spared(m, layer))
            continue;
        if (!value)
            present = seq_layer_leave(m, layer, present, false);
        layer_lose(m, site, l, parts);
    }
    for (uint32_t l = site->layers, above; l; l = above) {
        above = seq_ring_after(m->layers.at, site->layers, l, next);
        site_merge_down(m, site, l);
    }
    site->base = seq_blend_land(m->columns.at[site->property].to, parts, site->base, present);
    for (uint32_t i = 0; i < 3; i++)
        if (parts >> i & 1)
            site->taken[i] = reached;
    seq_site_changed(m, site);
}

static seq_cell neutral_cell(seq_blend blend)
{
    float part = seq_part_neutral(blend, 0);
    return blend == SEQ_BLEND_SPIN ? SEQ_NO_TURN : seq_cell_make(part, part, part, 0);
}

void seq_site_end_layer(seq_motion *m, uint32_t site_index, uint32_t l, bool lands)
{
    seq_site *site = &m->sites.at[site_index];
    seq_layer *layer = &m->layers.at[l];
    uint32_t above = seq_ring_after(m->layers.at, site->layers, l, next);
    bool traceless = seq_layer_is_traceless(m, layer);
    /* A chaser leaves just the value it had, so those that follow it need not be found anew. */
    bool same_value = !traceless && !layer_stacks(layer) && layer->bend &&
                      layer->blend == SEQ_BLEND_TO && m->bends.at[layer->bend].follows;
    if (traceless) {
        site_unlink(m, site, l, false);
    } else if (!layer_stacks(layer) || l == site->layers) {
        site->base = seq_layer_leave(m, layer, site->base, lands);
        site_unlink(m, site, l, false);
    } else {
        layer->goal = seq_layer_leave(m, layer, neutral_cell(layer->blend), lands);
        seq_bend_free(m, layer->bend);
        layer->action = layer->bend = 0;
        site_merge_down(m, site, l);
    }
    site_merge_down(m, site, above);
    if (!same_value)
        seq_site_changed(m, site);
}

void seq_site_release(seq_motion *m, uint32_t site_index)
{
    const seq_site *site = &m->sites.at[site_index];
    if (site->layers || site->delayed)
        return;
    *seq_top(m, site->object, site->property) = site->lone;
    seq_slab_give(m->sites, site_index);
}

void seq_site_settle(seq_motion *m, uint32_t site_index)
{
    seq_site *site = &m->sites.at[site_index];
    while (site->layers && !m->layers.at[site->layers].action) {
        site->base = seq_layer_apply(m, &m->layers.at[site->layers], site->base);
        site_unlink(m, site, site->layers, false);
    }
    const seq_layer *first = &m->layers.at[site->layers];
    if (site->layers && first->next == site->layers && seq_lane_add(m, first, site->base)) {
        site->lone = first->action;
        site_unlink(m, site, site->layers, false);
    }
    if (!site->layers && !site->lone)
        *seq_cell_of(m, site->object, site->property) = site->base;
    if (site->layers && !site->listed)
        seq_ring_add(m->sites.at, m->layered, site_index, prev, next);
    else if (!site->layers && site->listed)
        seq_ring_remove(m->sites.at, m->layered, site_index, prev, next);
    site->listed = site->layers != 0;
    seq_site_release(m, site_index);
}
