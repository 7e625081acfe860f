/* A first run of a script, which finds what changes, and the times at which it may jump or bend. */
#ifndef CLI_EXPORT_SURVEY_H
#define CLI_EXPORT_SURVEY_H

#include "cli/run/run.h"

/* The most keys, and so also knots, that a bake may hold. */
#define MOST_KEYS 30000000
/* A rotation gets a knot this soon after it begins, which shows how fast it spins. */
#define GLANCE (SEQ_SECOND / 16000)

/* A property of an object, by their numbers in the run. */
typedef struct motion_target {
    uint32_t object, property;
} motion_target;

/* A time at which a target must be read, just before and just after. */
typedef struct motion_knot {
    seq_time time;
    uint32_t target;
    int32_t actions; /* 1 where an action begins, -1 where it ends, else 0 */
} motion_knot;

typedef struct motion_survey {
    seq_time start, end;
    end_reason reason;
    size_t property_count;
    ARRAY(motion_target) targets; /* all that change */
    number_array numbers;         /* by object, then property: 1 + its index in `targets`, or 0 */
    ARRAY(motion_knot) knots;     /* by time; it stops growing at MOST_KEYS */
    ARRAY(struct begun_action) begun; /* by activity id */
    ARRAY(struct driven_target) driven;
} motion_survey;

/* Runs to --until or the default cut. STATUS_FAILED for a run-time error, after which the survey
 * still holds. False in `*made`, and nothing to free, if the script could not start. */
exit_status survey_make(motion_survey *survey, const cli_script *script, bool quiet, bool *made);
void survey_free(motion_survey *survey);

/* Its index in `numbers`, and in any other table of all properties of all objects. */
static inline size_t target_index(const motion_survey *survey, motion_target target)
{
    return target.object * survey->property_count + target.property;
}

#define NO_TARGET UINT32_MAX

/* Its index in `targets`, or NO_TARGET if it never changes. */
static inline uint32_t survey_number(const motion_survey *survey, motion_target target)
{
    size_t index = target_index(survey, target);
    return index < survey->numbers.count ? survey->numbers.at[index] - 1 : NO_TARGET;
}

#endif
