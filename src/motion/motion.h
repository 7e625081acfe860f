/* Objects, their properties, and the actions that move them. This layer knows no script and sets
 * no timer: its user says when an action is reached, when it begins and when it ends.
 *
 * A property is in one of three conditions. At rest, its cell is the truth. With one plain action,
 * a lane of the kernel holds its start and goal. Otherwise a site holds a base value and a layer
 * for each action. In the last two the cell is only an output. */
#ifndef SEQ_MOTION_MOTION_H
#define SEQ_MOTION_MOTION_H

#include "base/map.h"
#include "base/slab.h"
#include "base/store.h"
#include "motion/clock.h"
#include "motion/kernel.h"

enum {
    SEQ_MAX_PLACE = (1 << 24) - 1, /* of an action, a lane, a layer or an order */
    SEQ_MAX_COLUMNS = 1 << 14,
    SEQ_MAX_CLOCKS = 1 << 16,
    SEQ_XYZ = 7 /* parts are bits; a rotation counts as all three */
};

typedef struct seq_column_info {
    seq_cell initial;
    seq_blend to, by; /* where there is no `by`, it equals `to` */
    uint32_t parts;   /* 0 if it holds no numbers */
} seq_column_info;

/* A curve ready to read. */
typedef struct seq_easing {
    seq_table table;
    uint32_t steps; /* if not 0, there is no table */
} seq_easing;

typedef struct seq_custom_curve {
    seq_easing easing;
    seq_curve_kind kind;
    uint32_t values, count; /* its arguments, as doubles in the heap */
} seq_custom_curve;

/* What an action is to do, as it stands when its statement is reached. */
typedef struct seq_order {
    seq_cell goal, from; /* with parts left out at any value */
    seq_time delay, duration;
    double speed, rate; /* with a speed, the duration is found when it begins */
    uint64_t reached;
    seq_easing easing;
    uint32_t object, property, clock, bend;
    uint32_t next;
    seq_blend blend;
    uint8_t parts, from_parts;
    uint8_t lost; /* the parts that were taken over in its delay */
    bool yoyo;
    bool straight; /* its bend has done its work */
} seq_order;

typedef enum seq_bend_kind {
    SEQ_BEND_PLAIN, /* only an arc, or homing */
    SEQ_BEND_VIA,
    SEQ_BEND_AROUND,
    SEQ_BEND_SHAKE,
    SEQ_BEND_PUNCH,
    SEQ_BEND_FACE,
    SEQ_BEND_FACE_FLAT
} seq_bend_kind;

/* What takes an action off the straight line. */
typedef struct seq_bend {
    seq_cell arc;
    seq_cell point; /* the pivot, what is faced, or where a lost target last was */
    seq_cell start; /* the value when it began; for facing, the position */
    double swings;  /* of a shake or punch, in all */
    uint64_t seed;
    seq_bend_kind kind;
    bool follows;    /* it aims at `target`, or at `point` once that is 0 */
    uint32_t target; /* an object */
    uint32_t self;   /* the object that it moves */
    uint32_t given;  /* the parts that the goal has; an arc may add others */
    uint32_t path, via_count, segments;
    uint32_t sample;     /* where the path was last read */
    float length;        /* of the path; its table has it too, but a cache miss away */
    uint32_t prev, next; /* among those with the same target */
} seq_bend;

typedef enum seq_stage {
    SEQ_STAGE_DELAYED, /* `place` is an order */
    SEQ_STAGE_LANE,
    SEQ_STAGE_LAYER,
    SEQ_STAGE_SPENT /* replaced on every part; `place` is a layer that lies on no site */
} seq_stage;

typedef struct seq_whereabouts {
    unsigned place : 24, shelf : 4, stage : 2, yoyo : 1, lost : 1;
} seq_whereabouts;

/* An action from when it is reached until it ends. Its number is chosen by the user. */
typedef union seq_action {
    struct {
        uint32_t prev, next; /* on its object */
        uint32_t object;
        uint32_t began; /* the instant */
        uint16_t clock, property;
        seq_whereabouts at;
    };
    seq_time spare; /* the user's, while the number has no action */
} seq_action;

typedef struct seq_layer {
    seq_cell
        goal; /* neutral in the parts that it does not have; a finished spin's is a quaternion */
    seq_time start, duration;
    seq_easing easing;
    uint32_t action; /* 0: it has finished, and its goal applies in full */
    uint32_t clock, bend;
    uint32_t prev, next;
    seq_blend blend;
    uint8_t parts;
    bool yoyo;
} seq_layer;

typedef struct seq_site {
    seq_cell base, value;
    uint64_t epoch; /* at which `value` was found, or 0 */
    uint64_t
        taken[3]; /* by part, the latest instant at which something that took over was reached */
    uint32_t object, property;
    uint32_t layers, lone; /* either a ring of layers or one action in a lane, or neither */
    uint32_t delayed;      /* how many actions are in their delay */
    uint32_t prev, next;   /* among the sites that have layers */
    uint32_t caller, cursor;
    bool listed;
} seq_site;

typedef struct seq_shelf {
    SEQ_ARRAY(seq_row) rows;
    uint32_t lanes; /* in use, holes included */
    uint32_t hole;  /* the latest, plus 1 */
} seq_shelf;

enum { SEQ_SHELVES = 2 * SEQ_BLEND_COUNT };

/* A clock, and the lanes that run on it. */
typedef struct seq_track {
    seq_clock clock;
    seq_time evaluated; /* the reading that the cells show, or -1 */
    uint32_t used;      /* a bit for each shelf that has lanes */
    bool listed, moved;
    seq_shelf shelves[SEQ_SHELVES];
} seq_track;

/* An object's row is these words, and then for each property its top: 0 at rest, an action in a
 * lane, or SEQ_TOP_SITE plus a site. The generation is odd while the object lives. */
enum { SEQ_OBJECT_GENERATION, SEQ_OBJECT_ACTIONS, SEQ_OBJECT_TOUCHED, SEQ_OBJECT_TOPS };
#define SEQ_TOP_SITE 0x80000000U

typedef SEQ_ARRAY(uint32_t) seq_indexes;

typedef struct seq_motion {
    seq_memory memory;
    seq_kernel *kernel;
    seq_time now;
    uint64_t instant;
    uint64_t epoch;           /* changing it forgets every value that was found */
    uint64_t evaluated_epoch; /* at which all cells were right, or 0 */
    uint64_t work;            /* layers walked, for the user to take and reset */
    /* Object 0 is nobody; its cells take what empty lanes write. */
    uint32_t object_count, object_capacity, row_words, step;
    bool all_touched, all_were_touched;
    uint32_t layered; /* a ring of sites */
    SEQ_ARRAY(seq_column_info) columns;
    SEQ_ARRAY(seq_cell) cells; /* a column of object_capacity for each property */
    seq_indexes rows;
    seq_indexes touched, was_touched; /* objects changed, other than by a lane, by step */
    SEQ_ARRAY(seq_track) tracks;
    seq_indexes busy_tracks;
    SEQ_ARRAY(seq_action) actions;
    SEQ_SLAB(seq_order) orders;
    SEQ_SLAB(seq_site) sites;
    SEQ_SLAB(seq_layer) layers;
    SEQ_SLAB(seq_bend) bends;
    SEQ_ARRAY(seq_custom_curve) curves;
    SEQ_ARRAY(float) entries; /* once a curve is baked: the built-in tables, then the baked ones */
    seq_map followers, curve_index;
    seq_store store;
} seq_motion;

SEQ_INLINE uint32_t *seq_object_row(const seq_motion *m, uint32_t object)
{
    return m->rows.at + (size_t)object * m->row_words;
}

SEQ_INLINE uint32_t *seq_top(const seq_motion *m, uint32_t object, uint32_t property)
{
    return seq_object_row(m, object) + SEQ_OBJECT_TOPS + property;
}

SEQ_INLINE uint32_t seq_cell_index(const seq_motion *m, uint32_t object, uint32_t property)
{
    return property * m->object_capacity + object;
}

SEQ_INLINE seq_cell *seq_cell_of(const seq_motion *m, uint32_t object, uint32_t property)
{
    return &m->cells.at[seq_cell_index(m, object, property)];
}

SEQ_INLINE seq_time seq_reading(const seq_motion *m, uint32_t clock)
{
    return seq_clock_read(&m->tracks.at[clock].clock, m->now);
}

/* Notes a change that no lane shows. */
SEQ_INLINE void seq_touch(seq_motion *m, uint32_t object)
{
    uint32_t *touched = seq_object_row(m, object) + SEQ_OBJECT_TOUCHED;
    if (*touched != m->step) {
        *touched = m->step;
        m->touched.at[m->touched.count++] = object;
    }
}

/* Call it after moving the time or a clock. */
SEQ_INLINE void seq_motion_begin_instant(seq_motion *m)
{
    m->instant++;
    m->epoch++;
}

/* Whatever gives a bool below gives false if there is no memory, and then changes nothing. */

/* ---- columns.c ---- */

/* `m` is all zeros but for its memory and kernel. */
bool seq_motion_init(seq_motion *m);
bool seq_column_add(seq_motion *m, uint32_t parts, bool clamped);
/* Sets a property for every object, present and future; nothing may be moving it. */
void seq_column_fill(seq_motion *m, uint32_t property, seq_cell value);
bool seq_objects_reserve(seq_motion *m, uint32_t more);
/* Gives life to a dead object, or to number object_count, for which there is room. */
void seq_object_revive(seq_motion *m, uint32_t object);
/* The object has no actions left. `last` is its position from before they were dropped, which
 * undoes yoyos and shakes. */
void seq_object_bury(seq_motion *m, uint32_t object, seq_cell last);
bool seq_track_add(seq_motion *m);
/* Puts every value in place, and starts a new list of touched objects. */
void seq_motion_evaluate(seq_motion *m);
bool seq_motion_is_moving(const seq_motion *m);
/* Sets the bit of each object that has changed since the step before the last evaluation. */
void seq_motion_mark_changed(const seq_motion *m, uint64_t *bits);

/* Gets `blocks` rows of SEQ_BLOCK_LANES cell indexes, `stride` words apart. */
typedef void seq_cell_visitor(void *user, const uint32_t *cells, size_t stride, uint32_t blocks);
/* Visits the cells that lanes moved in the last evaluation, and some of object 0's. */
void seq_motion_visit_moved(const seq_motion *m, seq_cell_visitor *visit, void *user);

/* ---- actions.c ---- */

seq_cell seq_motion_read(seq_motion *m, uint32_t object, uint32_t property);
/* Clamps a `to` value, or turns Euler degrees into a quaternion. */
seq_cell seq_motion_absolute(const seq_motion *m, uint32_t property, seq_cell value);
/* Takes over those parts. The value is absolute. */
bool seq_motion_assign(seq_motion *m, uint32_t object, uint32_t property, uint32_t parts,
                       seq_cell value);
/* SEQ_ERR_RANGE if the result would not be finite. */
seq_status seq_motion_nudge(seq_motion *m, uint32_t object, uint32_t property, uint32_t parts,
                            seq_cell amount);
/* Sets aside what preparing an order, and then delaying or beginning it, will need. */
bool seq_action_reserve(seq_motion *m, const seq_order *order);
/* Assigns the order's `from`, if it has one. */
void seq_action_prepare(seq_motion *m, const seq_order *order);
void seq_action_delay(seq_motion *m, uint32_t action, const seq_order *order);
/* At the end of a delay: the order, with the parts that it has lost meanwhile. */
seq_order *seq_action_wake(seq_motion *m, uint32_t action_index);
/* Comes before beginning an order with a speed or a bend; false if that gives no duration. */
bool seq_action_measure(seq_motion *m, seq_order *order);
/* The action now owns the order's bend. */
void seq_action_begin(seq_motion *m, uint32_t action_index, const seq_order *order,
                      bool was_delayed);
/* Lands it or cuts it short; says whether it was replaced. It needs no memory. */
bool seq_action_end(seq_motion *m, uint32_t action, bool lands);
/* An action that has begun as a layer, for a listing. Its duration may be rounded. */
seq_layer seq_action_layer(const seq_motion *m, uint32_t action_index);

/* Starts to fetch what ending it will need. */
void seq_action_prefetch(const seq_motion *m, uint32_t action_index);

/* Such an action must land after the others of its instant, to find its target where that lands. */
SEQ_INLINE bool seq_action_is_bent(const seq_motion *m, uint32_t action)
{
    seq_whereabouts at = m->actions.at[action].at;
    return at.stage == SEQ_STAGE_LAYER && m->layers.at[at.place].bend;
}

/* ---- bends.c ---- */

/* Gives 0 if there is no memory. */
uint32_t seq_bend_create(seq_motion *m, const seq_bend *bend);
/* Where the caller is to put the via points. */
seq_cell *seq_bend_points(const seq_motion *m, uint32_t bend);
void seq_bend_free(seq_motion *m, uint32_t bend_index);

/* ---- curves.c ---- */

/* Gives the curve's number, counting on from SEQ_EASE_COUNT. */
seq_status seq_curve_add(seq_motion *m, const seq_curve *curve, uint32_t *number);
seq_curve seq_curve_of(const seq_motion *m, uint32_t number);
/* The number of the curve that reads this way. */
uint32_t seq_curve_find(const seq_motion *m, seq_easing easing);
float seq_easing_at(const seq_motion *m, seq_easing easing, seq_time elapsed, seq_time duration);

SEQ_INLINE seq_easing seq_easing_of(const seq_motion *m, uint32_t number)
{
    return number < SEQ_EASE_COUNT ? (seq_easing){.table = seq_ease_tables[number]}
                                   : m->curves.at[number - SEQ_EASE_COUNT].easing;
}

SEQ_INLINE const float *seq_entries(const seq_motion *m)
{
    return m->entries.count ? m->entries.at : seq_ease_entries;
}

#endif
