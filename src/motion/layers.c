/* The value of a property at the present instant, layer by layer. */
#include "motion/internal.h"
#include "motion/rotation.h"

enum { BENT_LAYER_WORK = 8 };

seq_cell seq_blend_land(seq_blend blend, uint32_t parts, seq_cell below, seq_cell goal)
{
    if (blend == SEQ_BLEND_SLERP)
        return goal;
    if (blend == SEQ_BLEND_SPIN)
        return seq_rotation_turn(below, goal);
    if (seq_blend_is_precise(blend))
        return seq_blend_precise(SEQ_BLEND_PRECISE_ADD,
                                 blend == SEQ_BLEND_PRECISE_ADD ? below : (seq_cell){0}, goal, 1,
                                 1);
    if (blend == SEQ_BLEND_ADD)
        return seq_blend_cell(SEQ_BLEND_ADD, parts, below, goal, 1);
    if (blend == SEQ_BLEND_MULTIPLY)
        goal = seq_cell_make(goal.parts[0] * below.parts[0], goal.parts[1] * below.parts[1],
                             goal.parts[2] * below.parts[2], 0);
    /* Adding it to nothing keeps it finite. */
    return seq_cell_pick(parts, seq_blend_cell(SEQ_BLEND_ADD, SEQ_XYZ, (seq_cell){0}, goal, 1),
                         below);
}

float seq_layer_eased(const seq_motion *m, const seq_layer *layer)
{
    return seq_easing_at(m, layer->easing, seq_reading(m, layer->clock) - layer->start,
                         layer->duration);
}

static seq_cell layer_apply_steps(const seq_motion *m, const seq_layer *layer, seq_cell below)
{
    float count = (float)layer->easing.steps;
    float taken = seq_steps_taken(layer->easing.steps, seq_reading(m, layer->clock) - layer->start,
                                  layer->duration);
    return seq_blend_is_precise(layer->blend)
               ? seq_blend_precise(layer->blend, below, layer->goal, taken, count)
               : seq_blend_steps(layer->blend, layer->parts, below, layer->goal, taken, count);
}

seq_cell seq_layer_apply(seq_motion *m, const seq_layer *layer, seq_cell below)
{
    if (!layer->action && layer->blend == SEQ_BLEND_SPIN)
        return seq_rotation_times(below, layer->goal);
    if (!layer->action)
        return seq_blend_land(layer->blend, layer->parts, below, layer->goal);
    if (layer->shape)
        return seq_bend_apply(m, layer, below, false);
    if (layer->easing.steps && !seq_blend_rotates(layer->blend))
        return layer_apply_steps(m, layer, below);
    float eased = seq_layer_eased(m, layer);
    if (seq_blend_is_precise(layer->blend))
        return seq_blend_precise(layer->blend, below, layer->goal, eased, 1);
    if (layer->blend == SEQ_BLEND_SPIN)
        return seq_blend_spin(below, layer->goal, eased);
    if (layer->blend == SEQ_BLEND_SLERP) {
        seq_arc arc = seq_rotation_arc(below, layer->goal);
        return seq_blend_slerp(&arc, eased);
    }
    return seq_blend_cell(layer->blend, layer->parts, below, layer->goal, eased);
}

seq_cell seq_layer_leave(seq_motion *m, const seq_layer *layer, seq_cell below, bool lands)
{
    if (lands)
        return layer->shape ? seq_bend_apply(m, layer, below, true)
                            : seq_blend_land(layer->blend, layer->parts, below, layer->goal);
    seq_cell value = seq_layer_apply(m, layer, below);
    /* Rotations that are cut short again and again must not lose their length. */
    return seq_blend_rotates(layer->blend) ? seq_rotation_times(value, SEQ_NO_TURN) : value;
}

/* The stack of an object's position, if its value has yet to be found. */
static uint32_t unknown_position(const seq_motion *m, uint32_t object)
{
    uint32_t mover = *seq_mover(m, object, SEQ_POSITION), stack = mover & ~SEQ_MOVER_STACK;
    if (!(mover & SEQ_MOVER_STACK) || !m->stacks.at[stack].layers)
        return 0;
    return m->stacks.at[stack].epoch == m->epoch ? 0 : stack;
}

static void stack_enter(seq_motion *m, uint32_t index, uint32_t caller)
{
    seq_stack *stack = &m->stacks.at[index];
    stack->caller = caller;
    stack->cursor = stack->layers;
    stack->value = stack->base;
}

/* A chain of chasers may be of any length, so each stack is a frame of the walk along it, and a
 * target's value is always known before a layer asks for it. Chains never close. */
seq_cell seq_stack_value(seq_motion *m, uint32_t root)
{
    if (m->stacks.at[root].epoch == m->epoch)
        return m->stacks.at[root].value;
    stack_enter(m, root, 0);
    for (uint32_t index = root; index;) {
        seq_stack *stack = &m->stacks.at[index];
        if (!stack->cursor) {
            stack->epoch = m->epoch;
            index = stack->caller;
            continue;
        }
        const seq_layer *layer = &m->layers.at[stack->cursor];
        uint32_t first = layer->shape ? unknown_position(m, m->bends.at[layer->shape].target) : 0;
        if (first) {
            stack_enter(m, first, index);
            index = first;
            continue;
        }
        stack->value = seq_layer_apply(m, layer, stack->value);
        stack->cursor = seq_ring_after(m->layers.at, stack->layers, stack->cursor, next);
        m->work += layer->shape ? BENT_LAYER_WORK : 1;
    }
    return m->stacks.at[root].value;
}

seq_cell seq_motion_compute(seq_motion *m, uint32_t object, uint32_t property)
{
    uint32_t mover = *seq_mover(m, object, property);
    if (mover & SEQ_MOVER_STACK) {
        const seq_stack *stack = &m->stacks.at[mover & ~SEQ_MOVER_STACK];
        if (stack->layers)
            return seq_stack_value(m, mover & ~SEQ_MOVER_STACK);
        mover = stack->lone;
    }
    uint32_t clock = mover ? seq_action_clock(m, mover) : 0;
    if (!mover || m->clocks.at[clock].evaluated == seq_reading(m, clock))
        return *seq_cell_of(m, object, property);
    seq_cell below;
    seq_lane_complete(m, mover);
    seq_layer layer = seq_lane_read(m, mover, &below);
    return seq_layer_apply(m, &layer, below);
}

seq_cell seq_motion_read_steady(seq_motion *m, uint32_t object, uint32_t property)
{
    uint32_t index = seq_stack_of(m, object, property);
    uint32_t lone = index ? m->stacks.at[index].lone : *seq_mover(m, object, property);
    if (lone && m->actions.at[lone].yoyo)
        return seq_lane_landing(m, lone);
    if (!index || !m->stacks.at[index].layers)
        return seq_motion_read(m, object, property);
    seq_cell value = m->stacks.at[index].base;
    uint32_t first = m->stacks.at[index].layers;
    for (uint32_t l = first; l; l = seq_ring_after(m->layers.at, first, l, next), m->work++)
        if (!m->layers.at[l].wobbles)
            value = seq_layer_apply(m, &m->layers.at[l], value);
    return value;
}

bool seq_position_follows(seq_motion *m, uint32_t object, uint32_t leader)
{
    if (object == leader)
        return true;
    if (!seq_object_is_followed(m, leader))
        return false;
    m->epoch++;
    uint32_t start = unknown_position(m, object), end = unknown_position(m, leader);
    if (!start || !end)
        return false;
    seq_stack_value(m, start);
    return m->stacks.at[end].epoch == m->epoch;
}
