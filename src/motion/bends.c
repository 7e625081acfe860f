/* Actions that leave the straight line: arcs, paths, orbits, homing, facing, shakes and punches. */
#include "motion/internal.h"
#include "motion/rotation.h"

/* Adds the bend to those that follow its target, or takes it out. */
static void bend_follow(seq_motion *m, uint32_t index, bool follows)
{
    seq_key key = {.wide = m->bends.at[index].target};
    uint32_t first = seq_map_get(&m->followers, key);
    if (follows)
        seq_ring_add(m->bends.at, first, index, prev, next);
    else
        seq_ring_remove(m->bends.at, first, index, prev, next);
    seq_map_set(&m->followers, key, first);
}

uint32_t seq_bend_create(seq_motion *m, const seq_bend *bend)
{
    if (!seq_slab_reserve(&m->memory, m->bends, 1U) ||
        (bend->target && !seq_map_reserve(&m->memory, &m->followers, 1)))
        return 0;
    uint32_t path = 0;
    if (bend->kind == SEQ_BEND_VIA) {
        path = seq_store_alloc(&m->memory, &m->store, seq_path_words(bend->via_count));
        if (!path)
            return 0;
    }
    uint32_t index = seq_slab_take(m->bends);
    m->bends.at[index] = *bend;
    m->bends.at[index].path = path;
    if (bend->target)
        bend_follow(m, index, true);
    return index;
}

seq_cell *seq_bend_points(const seq_motion *m, uint32_t bend)
{
    return seq_store_at(m->store, seq_cell, m->bends.at[bend].path);
}

void seq_bend_free(seq_motion *m, uint32_t bend_index)
{
    if (!bend_index)
        return;
    const seq_bend *bend = &m->bends.at[bend_index];
    if (bend->target)
        bend_follow(m, bend_index, false);
    if (bend->path)
        seq_store_free(&m->store, bend->path, seq_path_words(bend->via_count));
    seq_slab_give(m->bends, bend_index);
}

void seq_bends_lose(seq_motion *m, uint32_t object)
{
    for (uint32_t index; (index = seq_map_get(&m->followers, (seq_key){.wide = object}));) {
        bend_follow(m, index, false);
        m->bends.at[index].point = *seq_cell_of(m, object, SEQ_POSITION);
        m->bends.at[index].target = 0;
        m->epoch++;
    }
}

static seq_cell bend_point(seq_motion *m, const seq_bend *bend)
{
    return bend->target ? seq_motion_read(m, bend->target, SEQ_POSITION) : bend->point;
}

static bool bend_faces(const seq_bend *bend)
{
    return bend->kind == SEQ_BEND_FACE || bend->kind == SEQ_BEND_FACE_FLAT;
}

SEQ_INLINE seq_cell cell_minus(seq_cell a, seq_cell b)
{
    return seq_blend_cell(SEQ_BLEND_ADD, SEQ_XYZ, a, b, -1);
}

SEQ_INLINE float cell_size(seq_cell cell)
{
    return fabsf(cell.parts[0]) + fabsf(cell.parts[1]) + fabsf(cell.parts[2]);
}

/* Once the object has reached the point, or only rounding parts them, it faces the way it came. */
static seq_cell bend_facing(seq_motion *m, const seq_bend *bend, seq_cell otherwise)
{
    seq_cell point = bend_point(m, bend), self = seq_motion_read(m, bend->self, SEQ_POSITION);
    seq_cell way = cell_minus(point, self);
    float apart = bend->kind == SEQ_BEND_FACE_FLAT ? fabsf(way.parts[0]) + fabsf(way.parts[1])
                                                   : cell_size(way);
    if (SEQ_UNLIKELY(apart <= (cell_size(self) + cell_size(bend->start)) * 0x1p-20F))
        way = cell_minus(point, bend->start);
    seq_rotation_facing(way, bend->kind == SEQ_BEND_FACE_FLAT, &otherwise);
    return otherwise;
}

void seq_bend_aim(seq_motion *m, seq_order *order, seq_cell start)
{
    seq_bend *bend = &m->bends.at[order->shape];
    bend->start = bend_faces(bend) ? seq_motion_read(m, bend->self, SEQ_POSITION) : start;
    if (bend_faces(bend))
        order->goal = bend_facing(m, bend, start);
    else if (bend->follows)
        order->goal = bend->point = bend_point(m, bend);
    if (order->blend == SEQ_BLEND_TO)
        order->goal = seq_blend_land(SEQ_BLEND_TO, bend->given, start, order->goal);
    if (bend->kind == SEQ_BEND_VIA)
        seq_path_build(m, bend, order->goal);
}

bool seq_bend_is_straight(const seq_motion *m, uint32_t bend_index)
{
    return bend_faces(&m->bends.at[bend_index]) && !m->bends.at[bend_index].follows;
}

bool seq_order_wobbles(const seq_motion *m, const seq_order *order)
{
    seq_bend_kind kind = order->shape ? m->bends.at[order->shape].kind : SEQ_BEND_PLAIN;
    return order->yoyo || kind == SEQ_BEND_SHAKE || kind == SEQ_BEND_PUNCH;
}

void seq_bend_break_circle(seq_motion *m, uint32_t bend_index)
{
    seq_bend *bend = &m->bends.at[bend_index];
    uint32_t target = bend->target;
    if (!target || bend_faces(bend))
        return;
    bend_follow(m, bend_index, false);
    bend->target = 0;
    if (!seq_position_follows(m, target, bend->self)) {
        bend->target = target;
        bend_follow(m, bend_index, true);
    }
}

/* From -1 to 1 for each swing and part, and 0 at the start. */
SEQ_INLINE double shake_corner(uint64_t seed, uint64_t swing, uint32_t part)
{
    uint64_t state = seed + (swing * 3 + part) * UINT64_C(0xD1B54A32D192ED03);
    return swing ? 2 * seq_random_unit(&state) - 1 : 0;
}

SEQ_INLINE double bend_swing(const seq_bend *bend, double swings, uint32_t part)
{
    int64_t whole = (int64_t)swings;
    double past = swings - (double)whole;
    if (bend->kind == SEQ_BEND_PUNCH)
        return seq_sin_cos_degrees(360 * past).sin;
    double from = shake_corner(bend->seed, (uint64_t)whole, part);
    double to = shake_corner(bend->seed, (uint64_t)whole + 1, part);
    return from + (to - from) * (past * past * (3 - 2 * past));
}

static seq_cell bend_wobble(const seq_layer *layer, const seq_bend *bend, seq_cell below,
                            double progress, float eased)
{
    double left = eased < 0 ? 1 : eased > 1 ? 0 : 1 - (double)eased;
    double swings = progress * bend->swings, x = bend_swing(bend, swings, 0), y = x, z = x;
    if (bend->kind == SEQ_BEND_SHAKE) {
        y = bend_swing(bend, swings, 1);
        z = bend_swing(bend, swings, 2);
    }
    if (seq_blend_is_precise(layer->blend))
        return seq_blend_precise(layer->blend, below, layer->goal, (float)(x * left), 1);
    float neutral = seq_blend_neutral(layer->blend, below).parts[0];
    seq_cell amount =
        seq_cell_make(neutral + (layer->goal.parts[0] - neutral) * (float)(x * left),
                      neutral + (layer->goal.parts[1] - neutral) * (float)(y * left),
                      neutral + (layer->goal.parts[2] - neutral) * (float)(z * left), 0);
    return layer->blend == SEQ_BLEND_SPIN
               ? seq_blend_spin(below, amount, 1)
               : seq_blend_cell(layer->blend, layer->parts, below, amount, 1);
}

static seq_cell bend_orbit(const seq_layer *layer, const seq_bend *bend, seq_cell below,
                           float eased)
{
    seq_cell degrees = seq_blend_cell(SEQ_BLEND_ADD, SEQ_XYZ, (seq_cell){0}, layer->goal, eased);
    seq_cell arm = cell_minus(bend->start, bend->point);
    seq_cell turned = seq_rotation_apply(degrees, arm);
    return seq_blend_cell(SEQ_BLEND_ADD, layer->parts, below, cell_minus(turned, arm), 1);
}

/* Along the path or the straight way, plus the arc. A yoyo's path follows what moves beneath it. */
static seq_cell bend_travel(seq_motion *m, const seq_layer *layer, seq_cell goal, seq_cell below,
                            float eased)
{
    seq_bend *bend = &m->bends.at[layer->shape];
    seq_cell value = bend->segments
                         ? seq_blend_cell(SEQ_BLEND_ADD, SEQ_XYZ, seq_path_point(m, bend, eased),
                                          cell_minus(below, bend->start), 1 - eased)
                         : seq_blend_cell(layer->blend, SEQ_XYZ, below, goal, eased);
    if (bend->given != layer->parts)
        value = seq_cell_pick(bend->given, value, below);
    value = seq_blend_cell(SEQ_BLEND_ADD, SEQ_XYZ, value, bend->arc, 4 * eased * (1 - eased));
    return seq_cell_pick(layer->parts, value, below);
}

seq_cell seq_bend_apply(seq_motion *m, const seq_layer *layer, seq_cell below, bool lands)
{
    const seq_bend *bend = &m->bends.at[layer->shape];
    seq_time elapsed = seq_reading(m, layer->clock) - layer->start;
    lands |= !layer->yoyo && elapsed >= layer->duration;
    float eased = lands ? 1 : seq_layer_eased(m, layer);
    if (bend->kind == SEQ_BEND_SHAKE || bend->kind == SEQ_BEND_PUNCH)
        return lands || elapsed <= 0
                   ? below
                   : bend_wobble(layer, bend, below, (double)elapsed / (double)layer->duration,
                                 eased);
    if (bend->kind == SEQ_BEND_ANGLES) {
        seq_cell turned = lands ? layer->goal
                                : seq_rotation_from_euler(seq_blend_cell(
                                      SEQ_BLEND_TO, SEQ_XYZ, bend->point, bend->arc, eased));
        if (!layer->yoyo)
            return turned;
        seq_cell back = seq_cell_times(seq_rotation_from_euler(bend->point), -1);
        back.parts[3] = -back.parts[3];
        return seq_rotation_times(seq_rotation_times(below, back), turned);
    }
    if (bend->kind == SEQ_BEND_AROUND)
        return bend_orbit(layer, bend, below, eased);
    if (bend_faces(bend)) {
        seq_cell goal = bend_facing(m, bend, layer->goal);
        if (lands)
            return goal;
        seq_arc arc = seq_rotation_arc_near(below, goal, layer->goal);
        return seq_blend_slerp(&arc, eased);
    }
    seq_cell goal = bend->follows ? bend_point(m, bend) : layer->goal;
    return lands ? seq_blend_land(layer->blend, layer->parts & bend->given, below, goal)
                 : bend_travel(m, layer, goal, below, eased);
}
