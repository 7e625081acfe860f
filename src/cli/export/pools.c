/* Follows weights and requests from one list of a VM's activities to the next. */
#include "cli/export/pools.h"

#include <stdlib.h>

#define WEIGHT_TOLERANCE 0.002F
/* A request on a paused or scaled clock is logged anew once its time left is this far out. */
#define MOST_DRIFT (SEQ_SECOND / 20)

/* Requests that are alike in all else are told apart by their rank among their like. */
typedef struct request_key {
    pool_state of;
    name_id source;
    double priority;
    uint64_t rank;
} request_key;

typedef struct request_sighting {
    uint64_t look; /* the last that saw it, from 1 */
    size_t request;
    uint64_t alike; /* in the first of its like: how many that look saw */
} request_sighting;

static void see_weight(pool_log *log, pool_state of, track_key sample)
{
    name_id number = names_add_key(&log->weight_keys, &of, sizeof of);
    if (number == log->weights.count) {
        array_push(log->weights, (pool_weight){of, {.tolerance = WEIGHT_TOLERANCE}});
        track_add(&log->weights.at[number].track, (track_key){0, {sample.value[0]}});
    }
    track_add(&log->weights.at[number].track, sample);
}

static request_sighting *sighting_of(pool_log *log, const request_key *key)
{
    name_id number = names_add_key(&log->request_keys, key, sizeof *key);
    if (number == log->sightings.count)
        array_push(log->sightings, (request_sighting){0});
    return &log->sightings.at[number];
}

static void see_request(pool_log *log, request_key key, seq_time now, seq_time time_left)
{
    request_sighting *seen = sighting_of(log, &key);
    if (seen->look == log->looks) {
        key.rank = seen->alike++;
        seen = sighting_of(log, &key);
    } else {
        seen->alike = 1;
    }
    seq_time due = time_left == SEQ_NEVER ? SEQ_NEVER : now + time_left;
    if (seen->look == 0 || seen->look + 1 < log->looks ||
        llabs(due - log->requests.at[seen->request].due) > MOST_DRIFT) {
        seen->request = log->requests.count;
        array_push(log->requests, (pool_request){key.of, key.source, key.priority, now, now, due});
    }
    seen->look = log->looks;
    log->requests.at[seen->request].end = SEQ_NEVER;
    array_push(log->standing, seen->request);
}

size_t pools_look(pool_log *log, const cli_run *run)
{
    run_list_activities(run, &log->activities);
    seq_time now = seq_now(run->vm);
    log->looks++;
    while (log->standing.count > 0)
        log->requests.at[log->standing.at[--log->standing.count]].end = now;
    for (size_t i = 0; i < log->activities.count; i++) {
        const seq_activity *seen = &log->activities.at[i];
        if (seen->what != SEQ_WHAT_WEIGHT && seen->what != SEQ_WHAT_REQUEST)
            continue;
        pool_state of = {.object = run_object_number(run, seen->object)};
        of.pool = names_add(&log->names, seen->name);
        of.state = names_add(&log->names, seen->state);
        if (seen->what == SEQ_WHAT_WEIGHT) {
            see_weight(log, of, (track_key){now, {(float)seen->number}});
        } else {
            request_key key = {of, names_add(&log->names, seen->text), seen->number, 0};
            see_request(log, key, now, seen->duration);
        }
    }
    return log->activities.count;
}

void pools_finish(pool_log *log, seq_time frame)
{
    for (size_t i = 0; i < log->weights.count; i++)
        track_finish(&log->weights.at[i].track, frame);
}

void pools_free(pool_log *log)
{
    for (size_t i = 0; i < log->weights.count; i++)
        free(log->weights.at[i].track.keys.at);
    names_free(&log->names);
    names_free(&log->weight_keys);
    names_free(&log->request_keys);
    free(log->weights.at);
    free(log->requests.at);
    free(log->sightings.at);
    free(log->standing.at);
    free(log->activities.at);
}
