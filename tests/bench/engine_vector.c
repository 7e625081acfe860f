/* The limit to approach: arrays of floats and loops that the compiler vectorises for this very
 * processor. It knows only the steady and the churn work, and only the easing out_quad. */
#include "engine.h"
#include "measure.h"

/* One tween of each object. One that is over stays at its goal. */
typedef struct tweens {
    float *start, *inverse_seconds;
    float *from[3], *change[3], *value[3];
} tweens;

typedef enum phase { RESTING, MOVING, TURNING } phase;

static size_t object_count;
static const plan *object_plans;
static tweens moves, sizes, turns;
static float *sines, *cosines, *rough_ends;
static double *ends, *rolls;
static phase *phases;
static bool is_churning;
static double time_now;

static float *floats(float value)
{
    float *made = allocate(object_count, sizeof *made);
    for (size_t i = 0; i < object_count; i++)
        made[i] = value;
    return made;
}

static tweens make_tweens(int parts, float value)
{
    tweens made = {.start = floats(0), .inverse_seconds = floats(0)};
    for (int part = 0; part < parts; part++) {
        made.from[part] = floats(value);
        made.change[part] = floats(0);
        made.value[part] = floats(value);
    }
    return made;
}

void engine_create(const plan *plans, size_t count)
{
    object_count = count;
    object_plans = plans;
    moves = make_tweens(3, 0);
    sizes = make_tweens(1, 1);
    turns = make_tweens(1, 0);
    sines = floats(0);
    cosines = floats(1);
    rough_ends = floats(0);
    ends = allocate(count, sizeof *ends);
    rolls = allocate(count, sizeof *rolls);
    phases = allocate(count, sizeof *phases);
}

static void begin_tween(const tweens *all, size_t i, int parts, const float *to, double start,
                        double seconds)
{
    all->start[i] = (float)start;
    all->inverse_seconds[i] = 1 / (float)seconds;
    for (int part = 0; part < parts; part++) {
        all->from[part][i] += all->change[part][i];
        all->change[part][i] = to[part] - all->from[part][i];
    }
}

void engine_move(float side)
{
    for (size_t i = 0; i < object_count; i++) {
        const plan *move = &object_plans[i];
        const float to[] = {side * move->to[0], side * move->to[1], side * move->to[2]};
        begin_tween(&moves, i, 3, to, time_now, move->seconds);
    }
}

void engine_churn(void)
{
    is_churning = true;
    for (size_t i = 0; i < object_count; i++)
        rough_ends[i] = (float)(ends[i] = time_now + object_plans[i].seconds);
}

void engine_patrol(void)
{
    require(false, "this engine cannot patrol");
}

void engine_wait(void)
{
    require(false, "this engine cannot wait");
}

static void begin_next_phase(size_t i)
{
    double r = phases[i] == RESTING ? rolls[i] = host_roll(i) : rolls[i];
    double seconds = 0.02 + 0.08 * r;
    if (phases[i] == RESTING) {
        const float to[] = {(float)(20 * r - 10), (float)(5 * r), (float)(1 - r)};
        begin_tween(&moves, i, 3, to, ends[i], seconds = 0.1 + 0.4 * r);
    } else if (phases[i] == MOVING) {
        const float size = (float)(0.5 + r), degrees = (float)(160 * r - 80);
        begin_tween(&sizes, i, 1, &size, ends[i], seconds = 0.3 - 0.2 * r);
        begin_tween(&turns, i, 1, &degrees, ends[i], seconds);
    }
    phases[i] = phases[i] == RESTING ? MOVING : phases[i] == MOVING ? TURNING : RESTING;
    rough_ends[i] = (float)(ends[i] += seconds);
}

/* The objects that are due are listed without a branch, a block at a time. */
static void run_sequences(void)
{
    enum { BLOCK = 256 };
    const float now = (float)time_now;
    for (size_t first = 0; first < object_count; first += BLOCK) {
        static size_t due[BLOCK + 1];
        size_t count = 0;
        for (size_t i = first; i < first + BLOCK && i < object_count; i++) {
            due[count] = i;
            count += rough_ends[i] <= now;
        }
        for (size_t k = 0; k < count; k++)
            while (ends[due[k]] <= time_now)
                begin_next_phase(due[k]);
    }
}

static void evaluate_part(const tweens *all, int part)
{
    const float now = (float)time_now;
    const float *restrict start = all->start, *restrict inverse = all->inverse_seconds;
    const float *restrict from = all->from[part], *restrict change = all->change[part];
    float *restrict value = all->value[part];
    for (size_t i = 0; i < object_count; i++) {
        float t = (now - start[i]) * inverse[i];
        t = t < 1 ? t : 1;
        value[i] = from[i] + change[i] * (t * (2 - t));
    }
}

/* Half of each angle is below 40 degrees, where these series are good to 1e-5. */
static void make_quaternions(float *restrict sine, float *restrict cosine,
                             const float *restrict degrees)
{
    for (size_t i = 0; i < object_count; i++) {
        float x = degrees[i] * (3.14159265F / 360), square = x * x;
        sine[i] = x * (1 + square * (-1.0F / 6 + square * (1.0F / 120)));
        cosine[i] = 1 + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720)));
    }
}

void engine_step(double seconds)
{
    time_now += seconds;
    if (is_churning) {
        run_sequences();
        evaluate_part(&sizes, 0);
        evaluate_part(&turns, 0);
        make_quaternions(sines, cosines, turns.value[0]);
    }
    for (int part = 0; part < 3; part++)
        evaluate_part(&moves, part);
}

double engine_value(size_t index)
{
    return moves.value[0][index] + moves.value[1][index] + moves.value[2][index] +
           3.0 * sizes.value[0][index] + sines[index] + cosines[index];
}
