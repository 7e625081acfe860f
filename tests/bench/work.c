/* Runs one kind of work at one size on the engine that it is linked with, and prints one line:
 * nanoseconds for each object, the checksum, bytes for each object, and worst frame over median. */
#include "engine.h"
#include "measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every engine runs the checked frames. It then goes on for as long as the budget lasts. */
enum { CHECKED_FRAMES = 10, MOST_STEADY_FRAMES = 1100, MOST_FRAMES = 100000 };
#define BUDGET_SECONDS 0.3

typedef struct result {
    double nanoseconds, checksum, bytes, worst;
} result;

static size_t object_count;
static bool has_one_easing;
static uint32_t *streams;
static double *weights;

double host_roll(size_t index)
{
    return lehmer_next(&streams[index], 16807);
}

static void create(double least_seconds, double most_seconds)
{
    static plan *plans;
    plans = allocate(object_count, sizeof *plans);
    streams = allocate(object_count, sizeof *streams);
    weights = allocate(object_count, sizeof *weights);
    uint32_t state = 12345;
    for (size_t i = 0; i < object_count; i++) {
        for (int part = 0; part < 3; part++) {
            plans[i].to[part] = (float)(20 * lehmer_next(&state, 48271) - 10);
            plans[i].easings[part] = (unsigned char)(EASING_COUNT * lehmer_next(&state, 48271));
            if (has_one_easing)
                plans[i].easings[part] = OUT_QUAD;
        }
        plans[i].seconds =
            least_seconds + (most_seconds - least_seconds) * lehmer_next(&state, 48271);
        weights[i] = 2 * lehmer_next(&state, 48271) - 1;
        streams[i] = state;
    }
    engine_create(plans, object_count);
    engine_step(0);
}

/* With weights of both signs, two checksums differ by about as much as a typical object does. */
static double checksum(void)
{
    double sum = 0;
    for (size_t i = 0; i < object_count; i++)
        sum += weights[i] * engine_value(i);
    return sum / sqrt((double)object_count);
}

static double time_frames(size_t frames)
{
    double before = cpu_seconds();
    for (size_t frame = 0; frame < frames; frame++)
        engine_step(FRAME_SECONDS);
    return cpu_seconds() - before;
}

/* Gives the number of frames run. Reading the clock costs more than a quick frame, so laps grow. */
static size_t time_laps(result *out, size_t most_frames)
{
    size_t frames = CHECKED_FRAMES;
    double seconds = time_frames(frames);
    out->checksum = checksum();
    while (seconds < BUDGET_SECONDS / 2 && 2 * frames <= most_frames) {
        seconds += time_frames(frames);
        frames *= 2;
    }
    out->nanoseconds = seconds * 1e9 / (double)frames / (double)object_count;
    return frames;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_each_frame(result *out)
{
    static double times[MOST_FRAMES];
    double seconds = 0;
    size_t frames = 0;
    while (frames < CHECKED_FRAMES || (seconds < BUDGET_SECONDS && frames < MOST_FRAMES)) {
        times[frames] = time_frames(1);
        seconds += times[frames];
        if (++frames == CHECKED_FRAMES)
            out->checksum = checksum();
    }
    qsort(times, frames, sizeof *times, by_size);
    out->nanoseconds = seconds * 1e9 / (double)frames / (double)object_count;
    out->worst = times[frames - 1] / times[frames / 2];
}

static void steady(result *out)
{
    create(100, 300);
    double before = heap_bytes();
    engine_move(1);
    engine_step(80);
    out->bytes = (heap_bytes() - before) / (double)object_count;
    time_frames(2);
    time_laps(out, MOST_STEADY_FRAMES);
}

static void time_busy_objects(result *out, void (*begin)(void))
{
    create(0, 0.6);
    begin();
    for (int step = 0; step < 6; step++)
        engine_step(0.2);
    time_frames(2);
    if (object_count < 10000)
        time_laps(out, MOST_FRAMES);
    else
        time_each_frame(out);
}

static void churn(result *out)
{
    time_busy_objects(out, engine_churn);
}

static void patrol(result *out)
{
    time_busy_objects(out, engine_patrol);
}

static void idle(result *out)
{
    create(10000, 20000);
    double before = heap_bytes();
    engine_wait();
    engine_step(1);
    out->bytes = (heap_bytes() - before) / (double)object_count;
    size_t frames = time_laps(out, MOST_FRAMES);
    engine_step(15000 - (double)frames * FRAME_SECONDS);
    out->checksum = checksum();
}

/* The first round warms the engine up, and is not counted. */
static void time_tweens(result *out, bool to_the_end)
{
    create(1, 2);
    double began = cpu_seconds();
    double seconds = 0;
    int rounds = 0;
    for (; rounds < 3 || cpu_seconds() - began < BUDGET_SECONDS; rounds++) {
        double before = cpu_seconds();
        engine_move(rounds % 2 ? -1 : 1);
        seconds += rounds && !to_the_end ? cpu_seconds() - before : 0;
        if (rounds == 1) {
            engine_step(0.8);
            out->checksum = checksum();
        }
        engine_step(2.5);
        seconds += rounds > 1 && to_the_end ? cpu_seconds() - before : 0;
    }
    out->nanoseconds = seconds * 1e9 / (rounds - 1 - to_the_end) / (double)object_count;
}

static void start(result *out)
{
    time_tweens(out, false);
}

static void life(result *out)
{
    time_tweens(out, true);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(result *out);
        bool has_one_easing;
    } works[] = {{"steady", steady, false},     {"churn", churn, false},
                 {"idle", idle, false},         {"start", start, false},
                 {"life", life, false},         {"patrol", patrol, false},
                 {"steady-quad", steady, true}, {"churn-quad", churn, true}};

    for (size_t i = 0; argc == 3 && i < COUNT_OF(works); i++) {
        if (strcmp(argv[1], works[i].name) != 0)
            continue;
        object_count = parse_count(argv[2]);
        has_one_easing = works[i].has_one_easing;
        result out = {NAN, NAN, NAN, NAN};
        works[i].run(&out);
        printf("%g %.6f %g %g\n", out.nanoseconds, out.checksum, out.bytes, out.worst);
        return EXIT_SUCCESS;
    }
    (void)fprintf(stderr, "usage: %s WORK COUNT\n", argv[0]);
    return 2;
}
