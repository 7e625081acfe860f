/* Samples a run. What an action is moving is read from its column once a frame. Knots are read
 * from inside the step, by a timer that fires one flick before each and one after: a step for
 * every knot would evaluate every tween, and cost the square of the number of objects. */
#include "cli/export/bake.h"

#include "cli/base/progress.h"
#include "cli/base/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_BAKE (SEQ_SECOND * 24 * 60 * 60)
#define FRAME (SEQ_SECOND / 240)
/* Frames shrink until no quaternion's part changes by more than this in one: about 60 degrees. */
#define MOST_TURN 0.5F
#define SHORTEST_FRAME (FRAME / 32)
/* Past so many seconds of actions in all, the tolerance grows with them, so that a crowd's file
 * still opens. */
#define FINE_SECONDS 2000
#define MOST_COARSENESS 20
#define LONGEST_TEXT 2000 /* bytes */

typedef struct target_reader {
    size_t column_index;
    int actions; /* how many are running */
    bool listed; /* in `awake` */
    float spin;  /* of a rotation: its change a flick, between the last two samples */
} target_reader;

typedef struct motion_sampler {
    motion_bake *bake;
    seq_time frame;
    target_reader *readers;   /* by target */
    const seq_vec4 **columns; /* by property number */
    ARRAY(uint32_t) awake;    /* targets that may have an action running */
    seq_channel channel;      /* of the timer */
    bool timer_set;
    size_t before, after; /* the first knots that are yet to be read so */
    size_t key_count;
    float fastest_spin;
} motion_sampler;

track_key value_key(const cli_run *run, name_table *texts, seq_value value, seq_time time)
{
    if (value.type == SEQ_TYPE_NUMBER) {
        float rounded = (float)fmax(fmin(value.as.number, FLT_MAX), -FLT_MAX);
        bool has_rest = fabs(value.as.number) < FLT_MAX;
        return (track_key){time, {rounded, has_rest ? (float)(value.as.number - rounded) : 0}};
    }
    if (value.type == SEQ_TYPE_OBJECT)
        return (track_key){time, {(float)(run_object_number(run, value.as.object) + 1)}};
    if (holds_numbers(value.type))
        return (track_key){time, {value.as.vector.x, value.as.vector.y, value.as.vector.z}};
    if (value.type == SEQ_TYPE_LIST && value.as.list.count > LONGEST_TEXT)
        value.as.list.count = LONGEST_TEXT;
    char text[LONGEST_TEXT + sizeof "..."];
    if (seq_value_text(run->vm, value, text, sizeof text) >= sizeof text)
        memcpy(text + LONGEST_TEXT, "...", sizeof "...");
    return (track_key){time, {(float)names_add(texts, text)}};
}

static track_key read_value(motion_bake *bake, motion_target target, seq_time time)
{
    seq_vm *vm = bake->run.vm;
    seq_object object = bake->run.objects.at[target.object].id;
    const run_property *property = &bake->run.properties.at[target.property];
    if (property->id == SEQ_ROTATION) {
        seq_vec4 turn = seq_quaternion(vm, object);
        return (track_key){time, {turn.x, turn.y, turn.z, turn.w}};
    }
    return value_key(&bake->run, &bake->texts, seq_get(vm, object, property->id), time);
}

/* A fast turn in one whole frame alone may be a jump, so it takes two to count. */
static void note_spin(motion_sampler *sampler, target_reader *reader, float turn, seq_time taken)
{
    if (taken < GLANCE / 2)
        return;
    float spin = turn / (float)taken;
    float sure = taken <= GLANCE || spin < reader->spin ? spin : reader->spin;
    if (sure > sampler->fastest_spin)
        sampler->fastest_spin = sure;
    reader->spin = spin;
}

static void add_sample(motion_sampler *sampler, uint32_t target, track_key sample, bool pinned)
{
    value_track *track = &sampler->bake->tracks[target];
    size_t keys = track->keys.count;
    seq_time taken = sample.time - track->latest.time;
    float moved = track_add(track, sample);
    if (pinned)
        track_pin(track);
    if (track->is_rotation)
        note_spin(sampler, &sampler->readers[target], moved, taken);
    sampler->key_count += track->keys.count - keys;
}

static void pin_value(motion_sampler *sampler, uint32_t number, seq_time time)
{
    motion_bake *bake = sampler->bake;
    motion_target target = bake->survey->targets.at[number];
    if (target.object < bake->run.objects.count &&
        bake->run.objects.at[target.object].destroyed == SEQ_NEVER)
        add_sample(sampler, number, read_value(bake, target, time), true);
}

/* ---- Knots -------------------------------------------------------------------------------- */

static void count_actions(motion_sampler *sampler, const motion_knot *knot)
{
    target_reader *reader = &sampler->readers[knot->target];
    reader->actions += knot->actions;
    if (reader->actions > 0 && !reader->listed) {
        array_push(sampler->awake, knot->target);
        reader->listed = true;
    }
}

static seq_time knot_time(const motion_sampler *sampler, size_t index, seq_time offset)
{
    const motion_survey *survey = sampler->bake->survey;
    return index < survey->knots.count ? survey->knots.at[index].time + offset : SEQ_NEVER;
}

static seq_time next_reading(const motion_sampler *sampler)
{
    seq_time before = knot_time(sampler, sampler->before, -1);
    seq_time after = knot_time(sampler, sampler->after, 1);
    return before < after ? before : after;
}

static seq_end_callback on_timer;

static void read_knots(motion_sampler *sampler)
{
    seq_vm *vm = sampler->bake->run.vm;
    seq_time now = seq_now(vm);
    while (next_reading(sampler) <= now) {
        bool is_after = knot_time(sampler, sampler->after, 1) == next_reading(sampler);
        size_t index = is_after ? sampler->after++ : sampler->before++;
        const motion_knot *knot = &sampler->bake->survey->knots.at[index];
        if (!is_after)
            count_actions(sampler, knot);
        if (knot->time > sampler->bake->run.start && knot->time <= sampler->bake->survey->end)
            pin_value(sampler, knot->target, knot->time);
    }
    if (sampler->timer_set || next_reading(sampler) == SEQ_NEVER)
        return;
    seq_job_options timer = {.channel = sampler->channel, .on_end = on_timer, .user = sampler};
    sampler->timer_set = seq_delay(vm, seconds_of(next_reading(sampler) - now), &timer).id != 0;
}

static void on_timer(void *user, seq_vm *vm, seq_job job, seq_outcome outcome)
{
    (void)vm;
    (void)job;
    motion_sampler *sampler = user;
    sampler->timer_set = false;
    if (outcome == SEQ_DONE)
        read_knots(sampler);
}

/* ---- Frames ------------------------------------------------------------------------------- */

static track_key column_value(const motion_sampler *sampler, uint32_t number, seq_time now)
{
    motion_target target = sampler->bake->survey->targets.at[number];
    seq_vec4 cell = sampler->columns[target.property][sampler->readers[number].column_index];
    if (target.property == SEQ_ROTATION)
        return (track_key){now, {cell.x, cell.y, cell.z, cell.w}};
    if (sampler->bake->run.properties.at[target.property].type == SEQ_TYPE_NUMBER)
        return (track_key){now, {cell.x}};
    return (track_key){now, {cell.x, cell.y, cell.z}};
}

static void read_frame(motion_sampler *sampler, seq_time now)
{
    const cli_run *run = &sampler->bake->run;
    size_t count;
    for (size_t i = 0; i < run->properties.count; i++)
        if (holds_numbers(run->properties.at[i].type))
            sampler->columns[i] = seq_column(run->vm, run->properties.at[i].id, &count);
    size_t kept = 0;
    for (size_t i = 0; i < sampler->awake.count; i++) {
        uint32_t number = sampler->awake.at[i];
        target_reader *reader = &sampler->readers[number];
        reader->listed = reader->actions > 0;
        if (!reader->listed)
            continue;
        sampler->awake.at[kept++] = number;
        const value_track *track = &sampler->bake->tracks[number];
        if (track->keys.count > 0 && track->latest.time < now &&
            run->objects.at[sampler->bake->survey->targets.at[number].object].destroyed ==
                SEQ_NEVER)
            add_sample(sampler, number, column_value(sampler, number, now), false);
    }
    sampler->awake.count = kept;
}

static bool spins_too_fast(const motion_sampler *sampler)
{
    return sampler->fastest_spin * (float)sampler->frame > MOST_TURN &&
           sampler->frame > SHORTEST_FRAME;
}

/* Stops early if there are too many keys, or if the frames prove too long. */
static void read_frames(motion_sampler *sampler)
{
    motion_bake *bake = sampler->bake;
    seq_time end = bake->survey->end;
    for (seq_time now = bake->run.start;
         sampler->key_count < MOST_KEYS && !spins_too_fast(sampler);) {
        read_knots(sampler);
        read_frame(sampler, now);
        if (now == end)
            break;
        progress_show("sampling", (double)now / (double)end);
        seq_time due = sampler->awake.count > 0 ? now + 1 : earlier(next_reading(sampler), end);
        due = (due + sampler->frame - 1) / sampler->frame * sampler->frame;
        now = due < end ? due : end;
        run_advance(&bake->run, now);
    }
}

/* ---- The whole run ------------------------------------------------------------------------ */

/* For an object that was destroyed before the save that the run starts from. */
static track_key blank_key(motion_bake *bake, motion_target target)
{
    seq_value blank = {.type = bake->run.properties.at[target.property].type};
    return target.property == SEQ_ROTATION ? (track_key){0, {0, 0, 0, 1}}
                                           : value_key(&bake->run, &bake->texts, blank, 0);
}

/* An object that is made on the way has its first values from time 0 on. */
static void read_new_object(motion_sampler *sampler, uint32_t object)
{
    motion_bake *bake = sampler->bake;
    for (motion_target target = {object, 0}; target.property < bake->run.properties.count;
         target.property++) {
        track_key first = bake->run.objects.at[object].destroyed == SEQ_NEVER
                              ? read_value(bake, target, 0)
                              : blank_key(bake, target);
        array_push(bake->initial, first);
        uint32_t number = survey_number(bake->survey, target);
        if (number == NO_TARGET)
            continue;
        sampler->readers[number].column_index = seq_object_index(bake->run.objects.at[object].id);
        bake->tracks[number].tolerance = bake->tolerance;
        bake->tracks[number].is_rotation = target.property == SEQ_ROTATION;
        add_sample(sampler, number, first, true);
        first.time = seq_now(bake->run.vm);
        add_sample(sampler, number, first, true);
    }
}

static void watch_copies(void *user, const cli_run *run, seq_moment moment,
                         const seq_activity *activity)
{
    if (moment == SEQ_HAPPENED && activity->what == SEQ_WHAT_COPY)
        read_new_object(user, run_object_number(run, activity->object));
}

static void sample_run(motion_sampler *sampler)
{
    motion_bake *bake = sampler->bake;
    size_t targets = bake->survey->targets.count;
    bake->tracks = allocate(targets, sizeof(value_track));
    sampler->readers = allocate(targets, sizeof(target_reader));
    sampler->columns = allocate(bake->run.properties.count, sizeof(const seq_vec4 *));
    sampler->channel = seq_channel_create(bake->run.vm, "(sampler)");
    for (uint32_t object = 0; object < bake->run.objects.count; object++)
        read_new_object(sampler, object);
    run_advance(&bake->run, bake->run.start);
    for (uint32_t i = 0; i < targets; i++)
        pin_value(sampler, i, bake->run.start);
    read_frames(sampler);
    for (uint32_t i = 0; i < targets; i++) {
        pin_value(sampler, i, seq_now(bake->run.vm));
        if (bake->tracks[i].keys.count > 0)
            track_finish(&bake->tracks[i], sampler->frame);
    }
    seq_channel_destroy(bake->run.vm, sampler->channel);
    free(sampler->readers);
    free(sampler->columns);
    free(sampler->awake.at);
}

static float coarseness(const motion_survey *survey)
{
    double seconds = 0;
    for (size_t i = 0; i < survey->knots.count; i++)
        seconds += survey->knots.at[i].actions * seconds_of(survey->end - survey->knots.at[i].time);
    return (float)fmin(fmax(seconds / FINE_SECONDS, 1), MOST_COARSENESS);
}

static exit_status refuse_keys(void)
{
    return fail(STATUS_FAILED, "the motion needs more than %s keys; shorten it with --until",
                count_text(MOST_KEYS).text);
}

exit_status bake_make(motion_bake *bake, const cli_script *script, const motion_survey *survey,
                      float tolerance)
{
    if (survey->end - survey->start > LONGEST_BAKE)
        return fail(STATUS_USAGE, "cannot sample more than 24 hours; shorten it with --until");
    if (survey->knots.count >= MOST_KEYS)
        return refuse_keys();
    tolerance *= coarseness(survey);
    for (seq_time frame = FRAME;; frame /= 2) {
        *bake = (struct motion_bake){.survey = survey, .tolerance = tolerance};
        motion_sampler sampler = {.bake = bake, .frame = frame};
        exit_status status =
            run_start(&bake->run, script,
                      (run_setup){.quiet = true, .watcher = watch_copies, .user = &sampler});
        if (status != STATUS_OK)
            return status;
        sample_run(&sampler);
        bake->run.setup.watcher = NULL;
        if (sampler.key_count < MOST_KEYS && !spins_too_fast(&sampler))
            return STATUS_OK;
        bake_free(bake);
        if (sampler.key_count >= MOST_KEYS)
            return refuse_keys();
    }
}

void bake_free(motion_bake *bake)
{
    run_stop(&bake->run);
    for (size_t i = 0; i < bake->survey->targets.count; i++)
        free(bake->tracks[i].keys.at);
    free(bake->tracks);
    free(bake->initial.at);
    names_free(&bake->texts);
}

key_array bake_keys(const motion_bake *bake, motion_target target)
{
    uint32_t number = survey_number(bake->survey, target);
    if (number == NO_TARGET)
        return (key_array){&bake->initial.at[target_index(bake->survey, target)], 1};
    const value_track *track = &bake->tracks[number];
    return (key_array){track->keys.at, track->keys.count};
}
