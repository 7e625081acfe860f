/* Lanes: where the kernel finds the actions that have a property to themselves.
 *
 * An action that ends leaves a hole, which the next one to begin fills, so a busy instant moves
 * nothing. The holes that are left are closed before the kernel runs. */
#include "motion/parts.h"
#include "motion/rotation.h"

/* In a hole's action row, with the hole before it. */
#define LANE_HOLE 0x80000000U

SEQ_INLINE seq_blend shelf_blend(uint32_t shelf)
{
    return (seq_blend)(shelf >= SEQ_BLEND_COUNT ? shelf - SEQ_BLEND_COUNT : shelf);
}

SEQ_INLINE uint32_t shelf_rows(uint32_t shelf)
{
#define ROWS(stepped)                                                                              \
    SEQ_BLOCK_ROWS(0, stepped), SEQ_BLOCK_ROWS(1, stepped), SEQ_BLOCK_ROWS(2, stepped),            \
        SEQ_BLOCK_ROWS(3, stepped), SEQ_BLOCK_ROWS(4, stepped), SEQ_BLOCK_ROWS(5, stepped)
    static const uint8_t rows[SEQ_SHELVES] = {ROWS(0), ROWS(1)};
#undef ROWS
    return rows[shelf];
}

static seq_row *lane_block(const seq_shelf *shelf, uint32_t rows, uint32_t lane)
{
    return shelf->rows.at + (size_t)(lane / SEQ_BLOCK_LANES) * rows;
}

static uint32_t *lane_word(const seq_shelf *shelf, uint32_t rows, uint32_t lane, uint32_t row)
{
    return &lane_block(shelf, rows, lane)[row].word[lane % SEQ_BLOCK_LANES];
}

SEQ_INLINE seq_cell lane_cell(const seq_row *rows, uint32_t i, bool four)
{
    return seq_cell_make(rows[0].real[i], rows[1].real[i], rows[2].real[i],
                         four ? rows[3].real[i] : 0);
}

/* A lane holds no -0, on which the kernel and seq_blend_cell would disagree. */
SEQ_INLINE void lane_set_cell(seq_row *rows, uint32_t i, bool four, const seq_cell *cell)
{
    rows[0].real[i] = cell->parts[0] + 0.0F;
    rows[1].real[i] = cell->parts[1] + 0.0F;
    rows[2].real[i] = cell->parts[2] + 0.0F;
    if (four)
        rows[3].real[i] = cell->parts[3];
}

SEQ_HOT bool seq_lane_reserve(seq_motion *m, uint32_t clock, uint32_t number)
{
    seq_shelf *shelf = &m->tracks.at[clock].shelves[number];
    return shelf->hole || shelf->lanes % SEQ_BLOCK_LANES ||
           seq_array_reserve(&m->memory, shelf->rows, shelf_rows(number));
}

/* The kernel runs whole blocks, so unused lanes must be harmless. */
SEQ_APART static void shelf_add_block(seq_shelf *shelf, uint32_t rows)
{
    seq_row *block = shelf->rows.at + shelf->rows.count;
    memset(block, 0, rows * sizeof *block);
    for (uint32_t i = 0; i < SEQ_BLOCK_LANES; i++) {
        block[SEQ_ROW_DURATION].real[i] = 1;
        block[SEQ_ROW_TABLE].word[i] = 1;
    }
    shelf->rows.count += rows;
}

SEQ_INLINE uint32_t lane_take(seq_shelf *shelf, uint32_t rows)
{
    if (shelf->hole) {
        uint32_t lane = shelf->hole - 1;
        shelf->hole = *lane_word(shelf, rows, lane, SEQ_ROW_ACTION) & ~LANE_HOLE;
        return lane;
    }
    if (shelf->lanes % SEQ_BLOCK_LANES == 0)
        shelf_add_block(shelf, rows);
    return shelf->lanes++;
}

/* Whether all parts of both lie below 2^49, from which no curve can carry a lane's value to
 * infinity. Adding to the exponents sets the sign bits of those that do not. */
SEQ_INLINE bool cells_are_moderate(const seq_cell *a, const seq_cell *b)
{
    const uint64_t size = UINT64_C(0x7FFFFFFF7FFFFFFF), lift = UINT64_C(0x2800000028000000);
    uint64_t x[2], y[2];
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    return !((((x[0] & size) + lift) | ((x[1] & size) + lift) | ((y[0] & size) + lift) |
              ((y[1] & size) + lift)) &
             ~size);
}

SEQ_INLINE bool lane_fits(const seq_layer *layer, const seq_cell *below)
{
    if (layer->easing.steps && (layer->easing.steps > SEQ_STEPPED_MAX_STEPS ||
                                layer->duration >= SEQ_STEPPED_MAX_DURATION))
        return false;
    return !layer->bend && layer->duration > 0 && layer->duration < SEQ_LANE_MAX_DURATION &&
           cells_are_moderate(below, &layer->goal);
}

SEQ_HOT bool seq_lane_add(seq_motion *m, const seq_layer *layer, seq_cell below)
{
    seq_blend blend = layer->blend;
    uint32_t number = seq_shelf_number(blend, layer->easing), rows = shelf_rows(number);
    if (!lane_fits(layer, &below) || !seq_lane_reserve(m, layer->clock, number))
        return false;
    seq_track *track = &m->tracks.at[layer->clock];
    uint32_t lane = lane_take(&track->shelves[number], rows), i = lane % SEQ_BLOCK_LANES;
    seq_row *block = lane_block(&track->shelves[number], rows, lane);
    seq_action *action = &m->actions.at[layer->action];

    block[SEQ_ROW_START_HIGH].word[i] = (uint32_t)(layer->start >> SEQ_TIME_SPLIT);
    block[SEQ_ROW_START_LOW].word[i] = (uint32_t)(layer->start & SEQ_TIME_LOW);
    block[SEQ_ROW_DURATION].real[i] = (float)layer->duration;
    block[SEQ_ROW_TABLE].word[i] = layer->easing.steps ? layer->easing.steps : layer->easing.table;
    block[SEQ_ROW_CELL].word[i] = seq_cell_index(m, action->object, action->property);
    block[SEQ_ROW_ACTION].word[i] = layer->action | (uint32_t)layer->parts << 24;
    if (layer->easing.steps)
        block[rows - 1].word[i] = (uint32_t)layer->duration;
    if (blend == SEQ_BLEND_SLERP) {
        seq_arc arc = seq_rotation_arc(below, layer->goal);
        lane_set_cell(block + SEQ_ROW_ACROSS, i, true, &arc.across);
        block[SEQ_ROW_ANGLE].real[i] = arc.quarters;
        below = arc.from;
    }
    lane_set_cell(block + SEQ_ROW_FROM, i, blend >= SEQ_BLEND_SLERP, &below);
    seq_row *goal = block + seq_goal_row(blend);
    lane_set_cell(goal, i, blend == SEQ_BLEND_SLERP, &layer->goal);
    for (uint32_t part = 0; layer->parts != SEQ_XYZ && part < 3; part++)
        if (!(layer->parts >> part & 1))
            goal[part].real[i] = seq_part_neutral(blend, below.parts[part]);

    action->at = (seq_whereabouts){lane & SEQ_MAX_PLACE, number & 15, SEQ_STAGE_LANE, layer->yoyo,
                                   action->at.lost};
    track->used |= 1U << number;
    track->evaluated = -1;
    if (!track->listed) {
        track->listed = true;
        m->busy_tracks.at[m->busy_tracks.count++] = layer->clock;
    }
    return true;
}

SEQ_INLINE const seq_row *action_block(const seq_motion *m, const seq_action *action)
{
    return lane_block(&m->tracks.at[action->clock].shelves[action->at.shelf],
                      shelf_rows(action->at.shelf), action->at.place);
}

SEQ_HOT void seq_action_prefetch(const seq_motion *m, uint32_t action_index)
{
    const seq_action *action = &m->actions.at[action_index];
    SEQ_PREFETCH(seq_object_row(m, action->object));
    SEQ_PREFETCH(seq_top(m, action->object, SEQ_SCALE));
    /* What moves one part of a transform often moves the others next. */
    for (uint32_t property = SEQ_POSITION; property <= SEQ_SCALE; property++)
        SEQ_PREFETCH(seq_cell_of(m, action->object, property));
    if (action->at.stage == SEQ_STAGE_DELAYED) {
        SEQ_PREFETCH(&m->orders.at[action->at.place]);
        SEQ_PREFETCH(&m->orders.at[action->at.place].reached);
        SEQ_PREFETCH(&m->orders.at[action->at.place].straight);
    }
    if (action->at.stage != SEQ_STAGE_LANE)
        return;
    const char *block = (const char *)action_block(m, action);
    for (const char *line = block; line <= block + 384; line += 128) {
        SEQ_PREFETCH(line);
        SEQ_PREFETCH(line + 64);
    }
}

seq_layer seq_lane_read(const seq_motion *m, uint32_t action_index, seq_cell *below)
{
    const seq_action *action = &m->actions.at[action_index];
    const seq_row *block = action_block(m, action);
    uint32_t i = action->at.place % SEQ_BLOCK_LANES;
    seq_blend blend = shelf_blend(action->at.shelf);
    /* The lane has the start's low 56 bits, and the clock is not far from it. */
    seq_time now_high = seq_reading(m, action->clock) >> SEQ_TIME_SPLIT;
    seq_time high = now_high - (int32_t)((uint32_t)now_high - block[SEQ_ROW_START_HIGH].word[i]);
    seq_layer layer = {
        .goal = lane_cell(block + seq_goal_row(blend), i, blend == SEQ_BLEND_SLERP),
        .start = high * (1 << SEQ_TIME_SPLIT) + block[SEQ_ROW_START_LOW].word[i],
        .duration = (seq_time)block[SEQ_ROW_DURATION].real[i],
        .easing.table = block[SEQ_ROW_TABLE].word[i],
        .action = action_index,
        .clock = action->clock,
        .blend = blend,
        .parts = (uint8_t)(block[SEQ_ROW_ACTION].word[i] >> 24),
        .yoyo = action->at.yoyo,
    };
    if (action->at.shelf >= SEQ_BLEND_COUNT) {
        uint32_t low = block[shelf_rows(action->at.shelf) - 1].word[i];
        layer.duration += (int32_t)(low - (uint32_t)layer.duration);
        layer.easing = (seq_easing){.steps = layer.easing.table};
    }
    *below = lane_cell(block + SEQ_ROW_FROM, i, blend >= SEQ_BLEND_SLERP);
    return layer;
}

SEQ_HOT seq_cell seq_lane_landing(const seq_motion *m, uint32_t action_index)
{
    const seq_action *action = &m->actions.at[action_index];
    const seq_row *block = action_block(m, action);
    uint32_t i = action->at.place % SEQ_BLOCK_LANES;
    seq_blend blend = shelf_blend(action->at.shelf);
    if (!action->at.yoyo && !seq_blend_is_relative(blend))
        return lane_cell(block + seq_goal_row(blend), i, blend == SEQ_BLEND_SLERP);
    seq_cell from = lane_cell(block + SEQ_ROW_FROM, i, blend >= SEQ_BLEND_SLERP);
    if (action->at.yoyo)
        return from;
    return seq_blend_land(blend, SEQ_XYZ, from, lane_cell(block + seq_goal_row(blend), i, false));
}

SEQ_HOT void seq_lane_remove(seq_motion *m, uint32_t action_index)
{
    const seq_action *action = &m->actions.at[action_index];
    seq_shelf *shelf = &m->tracks.at[action->clock].shelves[action->at.shelf];
    *lane_word(shelf, shelf_rows(action->at.shelf), action->at.place, SEQ_ROW_ACTION) =
        LANE_HOLE | shelf->hole;
    shelf->hole = action->at.place + 1U;
}

static void shelf_drop_last(seq_shelf *shelf, uint32_t rows)
{
    *lane_word(shelf, rows, --shelf->lanes, SEQ_ROW_CELL) = 0;
}

static void shelf_close_holes(seq_motion *m, seq_shelf *shelf, uint32_t rows)
{
    while (shelf->hole) {
        uint32_t hole = lane_take(shelf, rows);
        while (shelf->lanes &&
               *lane_word(shelf, rows, shelf->lanes - 1, SEQ_ROW_ACTION) & LANE_HOLE)
            shelf_drop_last(shelf, rows);
        if (hole >= shelf->lanes)
            continue;
        for (uint32_t row = 0; row < rows; row++)
            *lane_word(shelf, rows, hole, row) = *lane_word(shelf, rows, shelf->lanes - 1, row);
        m->actions.at[*lane_word(shelf, rows, hole, SEQ_ROW_ACTION) & SEQ_MAX_PLACE].at.place =
            hole & SEQ_MAX_PLACE;
        shelf_drop_last(shelf, rows);
    }
    shelf->rows.count = (shelf->lanes + SEQ_BLOCK_LANES - 1) / SEQ_BLOCK_LANES * rows;
}

static void track_evaluate(seq_motion *m, seq_track *track)
{
    seq_batch batch = {.reading = seq_clock_read(&track->clock, m->now),
                       .entries = seq_entries(m),
                       .cells = m->cells.at};
    track->moved = batch.reading != track->evaluated;
    track->evaluated = batch.reading;
    for (uint32_t left = track->used; left; left &= left - 1) {
        uint32_t number = seq_lowest_bit(left);
        seq_shelf *shelf = &track->shelves[number];
        if (shelf->hole)
            shelf_close_holes(m, shelf, shelf_rows(number));
        if (!shelf->lanes) {
            track->used &= ~(1U << number);
        } else if (track->moved) {
            batch.rows = shelf->rows.at;
            batch.blocks = (shelf->lanes + SEQ_BLOCK_LANES - 1) / SEQ_BLOCK_LANES;
            batch.blend = shelf_blend(number);
            batch.stepped = number >= SEQ_BLEND_COUNT;
            m->kernel(&batch);
        }
    }
}

void seq_lanes_evaluate(seq_motion *m)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < m->busy_tracks.count; i++) {
        seq_track *track = &m->tracks.at[m->busy_tracks.at[i]];
        track_evaluate(m, track);
        track->listed = track->used != 0;
        if (track->listed)
            m->busy_tracks.at[kept++] = m->busy_tracks.at[i];
    }
    m->busy_tracks.count = kept;
}

void seq_lanes_mark(const seq_motion *m, uint64_t *bits)
{
    for (uint32_t i = 0; i < m->busy_tracks.count; i++) {
        const seq_track *track = &m->tracks.at[m->busy_tracks.at[i]];
        for (uint32_t left = track->moved ? track->used : 0; left; left &= left - 1) {
            const seq_shelf *shelf = &track->shelves[seq_lowest_bit(left)];
            uint32_t rows = shelf_rows(seq_lowest_bit(left));
            for (uint32_t lane = 0; lane < shelf->lanes; lane++) {
                uint32_t object = *lane_word(shelf, rows, lane, SEQ_ROW_CELL);
                if (object >= m->object_capacity)
                    object %= m->object_capacity;
                bits[object / 64] |= UINT64_C(1) << object % 64;
            }
        }
    }
}

void seq_lanes_relocate(seq_motion *m)
{
    for (uint32_t i = 0; i < m->busy_tracks.count; i++) {
        seq_track *track = &m->tracks.at[m->busy_tracks.at[i]];
        for (uint32_t number = 0; number < SEQ_SHELVES; number++) {
            seq_shelf *shelf = &track->shelves[number];
            uint32_t rows = shelf_rows(number);
            shelf_close_holes(m, shelf, rows);
            for (uint32_t lane = 0; lane < shelf->lanes; lane++) {
                uint32_t owner = *lane_word(shelf, rows, lane, SEQ_ROW_ACTION) & SEQ_MAX_PLACE;
                const seq_action *action = &m->actions.at[owner];
                *lane_word(shelf, rows, lane, SEQ_ROW_CELL) =
                    seq_cell_index(m, action->object, action->property);
            }
        }
    }
}

void seq_motion_visit_moved(const seq_motion *m, seq_cell_visitor *visit, void *user)
{
    for (uint32_t i = 0; i < m->busy_tracks.count; i++) {
        const seq_track *track = &m->tracks.at[m->busy_tracks.at[i]];
        for (uint32_t left = track->moved ? track->used : 0; left; left &= left - 1) {
            const seq_shelf *shelf = &track->shelves[seq_lowest_bit(left)];
            uint32_t rows = shelf_rows(seq_lowest_bit(left));
            visit(user, lane_word(shelf, rows, 0, SEQ_ROW_CELL), (size_t)rows * SEQ_BLOCK_LANES,
                  (shelf->lanes + SEQ_BLOCK_LANES - 1) / SEQ_BLOCK_LANES);
        }
    }
}
