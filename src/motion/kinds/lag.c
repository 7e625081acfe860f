/* Following for ever, as a critically damped spring.
 *
 * At each tick the spring's goal becomes where the target is. Until the next, its offset d from
 * that goal and its velocity v follow the closed form d(t) = (d + (v + d) t) e^-t, with the time in
 * units of half the lag. A facing does the same with its Euler angles. */
#include "motion/kinds/kinds.h"

/* ---- The closed form ---- */

/* The factors for one stretch of time, which the springs of a tick mostly share. */
typedef struct lag_factors {
    seq_time flicks;
    float rate;
    float decay, pull; /* They are e^-t and t e^-t. */
} lag_factors;

/* The decay is within 1e-7 for t up to 0.5, and falls evenly to 0 beyond. */
static lag_factors lag_factors_make(seq_time flicks, float rate)
{
    float t = (float)flicks * rate, x = t * 0.25F;
    if (x > 10)
        return (lag_factors){flicks, rate, 0, 0};
    float grown = 1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)))));
    float root = 1 / (grown * grown);
    return (lag_factors){flicks, rate, root * root, t * (root * root)};
}

/* Gives the offset at `reading`, which is after the last tick, and the pull that is part of it. */
SEQ_INLINE seq_cell lag_offset(const seq_lag *lag, seq_time reading, lag_factors *factors,
                               seq_cell *pull)
{
    if (SEQ_UNLIKELY(reading - lag->since != factors->flicks || lag->rate != factors->rate))
        *factors = lag_factors_make(reading - lag->since, lag->rate);
    *pull = seq_cell_times(seq_cell_plus(lag->velocity, lag->offset), factors->pull);
    return seq_cell_plus(seq_cell_times(lag->offset, factors->decay), *pull);
}

SEQ_INLINE seq_cell lag_value(const seq_lag *lag, seq_time reading, lag_factors *factors)
{
    seq_cell pull;
    return reading <= lag->since
               ? lag->value
               : seq_cell_plus(lag->goal, lag_offset(lag, reading, factors, &pull));
}

seq_cell seq_lag_at(const seq_shape_record *shape, seq_time reading)
{
    seq_cell value = lag_value(&shape->lag, reading, &(lag_factors){0});
    return shape->kind == SEQ_SHAPE_LAG ? value : seq_rotation_of_angles(value);
}

static void lag_faces_write(seq_motion *m, seq_aim_queue *queue)
{
    m->kernel(&(seq_batch){.job = SEQ_JOB_ROTATIONS, .aims = queue});
    for (uint32_t i = 0; i < queue->count; i++)
        seq_cell_update(m, m->shapes.at[queue->shapes[i]].self, SEQ_ROTATION, queue->angles[i]);
    queue->count = 0;
}

void seq_lags_evaluate(seq_motion *m, const seq_ticker *ticker, seq_time reading)
{
    const seq_shape_record *shapes = m->shapes.at;
    lag_factors factors = {0};
    seq_aim_queue queue;
    queue.count = 0;
    for (uint32_t first = ticker->awake, s = first; s;
         s = seq_ring_after(shapes, first, s, tick_next)) {
        const seq_shape_record *shape = &shapes[s];
        if (!shape->writes_cell)
            continue;
        seq_cell value = lag_value(&shape->lag, reading, &factors);
        if (shape->kind == SEQ_SHAPE_LAG) {
            seq_cell_update(m, shape->self, SEQ_POSITION, value);
            continue;
        }
        queue.shapes[queue.count] = s;
        queue.angles[queue.count++] = value;
        if (queue.count == SEQ_AIM_QUEUE)
            lag_faces_write(m, &queue);
    }
    if (queue.count)
        lag_faces_write(m, &queue);
}

/* ---- Ticks ---- */

SEQ_INLINE float cell_size(seq_cell cell)
{
    return fabsf(cell.parts[0]) + fabsf(cell.parts[1]) + fabsf(cell.parts[2]);
}

/* Rounds parts below 1e-27 to 0, since arithmetic on the very smallest floats is slow. */
SEQ_INLINE seq_cell cell_flush(seq_cell cell)
{
    seq_cell small = seq_cell_make(1e-20F, 1e-20F, 1e-20F, 1e-20F);
    return seq_cell_minus(seq_cell_plus(cell, small), small);
}

/* Brings the state forward to a tick. The value there keeps its bits whatever happens next, so the
 * order in which followers tick makes no difference. */
SEQ_INLINE void lag_advance(seq_lag *lag, seq_time reading, lag_factors *factors)
{
    if (SEQ_UNLIKELY(reading <= lag->since))
        return;
    seq_cell pull, offset = lag_offset(lag, reading, factors, &pull);
    lag->value = seq_cell_plus(lag->goal, offset);
    lag->offset = cell_flush(offset);
    lag->velocity = cell_flush(seq_cell_minus(seq_cell_times(lag->velocity, factors->decay), pull));
    lag->since = reading;
}

SEQ_INLINE void lag_set_goal(seq_lag *lag, seq_cell goal)
{
    lag->offset = seq_cell_plus(lag->offset, seq_cell_minus(lag->goal, goal));
    lag->goal = goal;
    lag->reach = 0;
    /* A way that long could overflow, so the follower goes there at once. */
    if (SEQ_UNLIKELY(!seq_cells_are_moderate(lag->offset, lag->offset)))
        lag->offset = lag->velocity = (seq_cell){0};
}

/* Stops a spring that has all but arrived, and says whether it stands on its goal. */
static bool lag_settle(seq_lag *lag)
{
    float left = cell_size(lag->offset) + cell_size(lag->velocity);
    lag->reach = left > lag->reach ? left : lag->reach;
    if (left > lag->reach * 0x1p-22F)
        return false;
    lag->offset = lag->velocity = (seq_cell){0};
    return seq_cells_equal(lag->value, lag->goal);
}

static void lag_sleep(seq_motion *m, uint32_t index, seq_time reading)
{
    const seq_shape_record *shape = &m->shapes.at[index];
    if (shape->writes_cell)
        seq_cell_update(m, shape->self, m->stacks.at[shape->stack].property,
                        seq_lag_at(shape, reading));
    seq_shape_sleep(m, index);
}

void seq_lags_tick(seq_motion *m, const seq_ticker *ticker, seq_time reading)
{
    seq_shape_record *shapes = m->shapes.at;
    seq_sighting sighting = {.target = 0};
    lag_factors factors = {0};
    for (uint32_t s = ticker->awake, after; s; s = after) {
        seq_shape_record *shape = &shapes[s];
        seq_sight(m, shape, &sighting);
        lag_advance(&shape->lag, reading, &factors);
        bool stays = seq_cells_equal(sighting.point, shape->lag.goal);
        if (!stays)
            lag_set_goal(&shape->lag, sighting.point);
        if (SEQ_UNLIKELY(!stays && shape->is_settled)) {
            /* Those that it wakes may join this very ring. */
            seq_stack_wake_followers(m, shape->stack);
            sighting.target = sighting.seen = 0;
        }
        shape->is_settled = stays && lag_settle(&shape->lag);
        after = seq_ring_after(shapes, ticker->awake, s, tick_next);
        if (SEQ_UNLIKELY(shape->is_settled && sighting.rests))
            lag_sleep(m, s, reading);
    }
}

/* ---- Facing ---- */

/* Finds the two points between which the shape looks. For `ahead`, those are where its object was
 * last seen and where it is. */
SEQ_INLINE void lag_face_look(seq_motion *m, seq_shape_record *shape, seq_sighting *sighting,
                              seq_cell *target, seq_cell *self)
{
    if (shape->follows) {
        seq_sight(m, shape, sighting);
        *target = sighting->point;
        *self = seq_own_position(m, shape);
        return;
    }
    *target = seq_motion_read_steady(m, shape->self, SEQ_POSITION);
    *self = shape->point;
    /* The steps of a very slow object add up until they give a direction. */
    if (cell_size(seq_cell_minus(*target, *self)) > 1e-5F * cell_size(*target))
        shape->point = *target;
}

/* Heads for those angles by the shorter way. */
SEQ_INLINE void lag_face_set_goal(seq_lag *lag, seq_cell goal)
{
    if (SEQ_UNLIKELY(cell_size(lag->value) > 720)) {
        /* Taking whole turns off keeps the angles precise, and two leave the quaternion's sign. */
        for (uint32_t i = 1; i < 3; i++) {
            float turns = lag->value.parts[i] > 720 ? 720 : lag->value.parts[i] < -720 ? -720 : 0;
            lag->value.parts[i] -= turns;
            lag->goal.parts[i] -= turns;
        }
    }
    bool is_far = cell_size(seq_cell_minus(goal, lag->value)) > 180;
    lag_set_goal(lag, is_far ? seq_angles_near(goal, lag->value) : goal);
}

void seq_lag_faces_tick(seq_motion *m, const seq_ticker *ticker, seq_time reading)
{
    seq_sighting sighting = {.target = 0};
    lag_factors factors = {0};
    seq_aim_queue queue;
    for (uint32_t s = ticker->awake; s;) {
        for (uint32_t i = queue.count = 0; s && i < SEQ_AIM_QUEUE; queue.count = ++i) {
            seq_shape_record *shape = &m->shapes.at[s];
            lag_face_look(m, shape, &sighting, &queue.target[i], &queue.self[i]);
            queue.origin[i] = queue.self[i];
            queue.angles[i] = shape->lag.goal;
            queue.axes[i] = shape->axes;
            queue.shapes[i] = s;
            s = seq_ring_after(m->shapes.at, ticker->awake, s, tick_next);
        }
        m->kernel(&(seq_batch){.job = SEQ_JOB_AIMS, .aims = &queue});
        for (uint32_t i = 0; i < queue.count; i++) {
            seq_shape_record *shape = &m->shapes.at[queue.shapes[i]];
            bool stays = seq_cells_equal(queue.angles[i], shape->lag.goal);
            lag_advance(&shape->lag, reading, &factors);
            if (!stays)
                lag_face_set_goal(&shape->lag, queue.angles[i]);
            if (SEQ_UNLIKELY(!stays && shape->is_settled))
                seq_stack_wake_followers(m, shape->stack);
            shape->is_settled = stays && lag_settle(&shape->lag);
            if (SEQ_UNLIKELY(shape->is_settled) && seq_both_rest(m, shape))
                lag_sleep(m, queue.shapes[i], reading);
        }
    }
}

/* ---- Beginning ---- */

/* Its beginning is its first tick. */
void seq_lag_aim(seq_motion *m, seq_shape_record *shape, const seq_order *order, seq_cell start)
{
    seq_lag *lag = &shape->lag;
    seq_drift drift = seq_order_drift(m, order);
    seq_cell target = seq_target_point(m, shape);
    bool faces = shape->kind == SEQ_SHAPE_LAG_FACE;
    if (faces) {
        bool turns = !seq_cells_equal(drift.before, drift.after);
        start = seq_cell_unsign_zeros(seq_angles_of(start));
        drift.before = turns ? seq_angles_of(drift.before) : start;
        drift.after = turns ? seq_angles_near(seq_angles_of(drift.after), drift.before) : start;
    }
    lag->since = seq_reading(m, order->clock);
    lag->goal = lag->value = start;
    lag->offset = (seq_cell){0};
    lag->velocity = seq_cell_times(seq_cell_minus(drift.after, drift.before),
                                   1 / (lag->rate * (float)SEQ_VELOCITY_SPAN));
    if (!seq_cells_are_moderate(lag->velocity, lag->velocity))
        lag->velocity = (seq_cell){0};
    if (!faces) {
        lag_set_goal(lag, target);
    } else if (shape->follows) {
        seq_cell self = seq_motion_compute(m, shape->self, SEQ_POSITION);
        lag_face_set_goal(lag, seq_aim((seq_axes)shape->axes, target, self, self, start));
    } else {
        shape->point = seq_motion_read_steady(m, shape->self, SEQ_POSITION);
    }
}
