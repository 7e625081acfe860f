/* Watches a run's actions and assignments, and notes their times. */
#include "cli/export/survey.h"

#include <stdlib.h>

typedef struct begun_action {
    seq_time start;
    uint32_t target;
    bool runs, yoyo;
    uint32_t last_driven; /* 1 + an index into the survey's `driven`, or 0 */
} begun_action;

/* A target that a clip moves while an action runs on its progress. */
typedef struct driven_target {
    uint32_t target;
    uint32_t previous; /* of the same action, like `last_driven` */
} driven_target;

static void add_knot(motion_survey *survey, motion_knot knot)
{
    if (survey->knots.count < MOST_KEYS)
        array_push(survey->knots, knot);
}

static uint32_t target_number(motion_survey *survey, const cli_run *run,
                              const seq_activity *activity)
{
    motion_target target = {run_object_number(run, activity->object),
                            run_property_number(run, activity->property)};
    size_t index = target_index(survey, target);
    while (survey->numbers.count <= index)
        array_push(survey->numbers, 0);
    uint32_t *number = &survey->numbers.at[index];
    if (!*number) {
        array_push(survey->targets, target);
        *number = (uint32_t)survey->targets.count;
    }
    return *number - 1;
}

static begun_action *action_at(motion_survey *survey, uint32_t id)
{
    while (survey->begun.count <= id)
        array_push(survey->begun, (begun_action){0});
    return &survey->begun.at[id];
}

/* Gives the number of its target. */
static uint32_t begin_moving(motion_survey *survey, const cli_run *run,
                             const seq_activity *activity)
{
    uint32_t target = target_number(survey, run, activity);
    add_knot(survey, (motion_knot){seq_now(run->vm), target, 1});
    if (activity->property == SEQ_ROTATION)
        add_knot(survey, (motion_knot){seq_now(run->vm) + GLANCE, target, 0});
    return target;
}

static void begin_action(motion_survey *survey, const cli_run *run, const seq_activity *activity)
{
    begun_action *begun = action_at(survey, activity->id);
    *begun = (begun_action){seq_now(run->vm), begin_moving(survey, run, activity), true,
                            activity->yoyo, begun->last_driven};
}

static void begin_driving(motion_survey *survey, const cli_run *run, const seq_activity *activity)
{
    if (survey->knots.count >= MOST_KEYS)
        return;
    begun_action *driver = action_at(survey, activity->id);
    array_push(survey->driven,
               (driven_target){begin_moving(survey, run, activity), driver->last_driven});
    driver->last_driven = (uint32_t)survey->driven.count;
}

static void end_action(motion_survey *survey, begun_action *ended, seq_time now)
{
    for (; ended->last_driven;
         ended->last_driven = survey->driven.at[ended->last_driven - 1].previous)
        add_knot(survey, (motion_knot){now, survey->driven.at[ended->last_driven - 1].target, -1});
    if (!ended->runs)
        return;
    ended->runs = false;
    add_knot(survey, (motion_knot){now, ended->target, -1});
    if (ended->yoyo)
        add_knot(survey, (motion_knot){ended->start + (now - ended->start) / 2, ended->target, 0});
}

static void watch(void *user, const cli_run *run, seq_moment moment, const seq_activity *activity)
{
    motion_survey *survey = user;
    seq_time now = seq_now(run->vm);
    if (moment == SEQ_ENDED) {
        if (activity->id < survey->begun.count)
            end_action(survey, &survey->begun.at[activity->id], now);
        return;
    }
    uint32_t object = run_object_number(run, activity->object);
    if (object == NO_OBJECT)
        return;
    if (moment == SEQ_BEGAN && is_action(activity->what))
        begin_action(survey, run, activity);
    else if (activity->what == SEQ_WHAT_CLIP && activity->id)
        begin_driving(survey, run, activity);
    else if (is_setting(activity->what))
        add_knot(survey, (motion_knot){now, target_number(survey, run, activity), 0});
}

static int compare_knots(const void *a, const void *b)
{
    seq_time first = ((const motion_knot *)a)->time;
    seq_time second = ((const motion_knot *)b)->time;
    return (first > second) - (first < second);
}

exit_status survey_make(motion_survey *survey, const cli_script *script, bool quiet, bool *made)
{
    *survey = (struct motion_survey){0};
    cli_run run;
    exit_status status =
        run_start(&run, script, (run_setup){.quiet = quiet, .watcher = watch, .user = survey});
    *made = status == STATUS_OK;
    if (!*made)
        return status;
    survey->property_count = run.properties.count;
    run_tell_of_loaded(&run);
    run_play(&run, run_goal(&run));
    survey->start = run.start;
    survey->end = run.end;
    survey->reason = run.reason;
    if (survey->knots.count > 0)
        qsort(survey->knots.at, survey->knots.count, sizeof(motion_knot), compare_knots);
    return run_stop(&run);
}

void survey_free(motion_survey *survey)
{
    free(survey->targets.at);
    free(survey->numbers.at);
    free(survey->knots.at);
    free(survey->begun.at);
    free(survey->driven.at);
}
