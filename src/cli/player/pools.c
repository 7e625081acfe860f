/* Follows weights and requests. A request has no id, so it is known again by what it asks for. */
#include "cli/player/pools.h"

#include <stdlib.h>

#define WEIGHT_TOLERANCE 0.002F

/* Requests that are alike in all else are told apart by their rank among their like. */
typedef struct request_key {
    pool_state of;
    name_id source;
    double priority;
    uint32_t expires, rank;
} request_key;

typedef struct request_sighting {
    uint64_t look; /* the last that saw it, from 1; 0 while it is not in force */
    size_t request;
    uint32_t alike; /* in the first of its like: how many that look saw */
    open_meter meter;
} request_sighting;

static void see_weight(pool_log *log, pool_state of, track_key sample)
{
    name_id number = names_add_key(&log->weight_keys, &of, sizeof of);
    if (number == log->weights.count) {
        array_push(log->weights, (pool_weight){of, {.tolerance = WEIGHT_TOLERANCE}});
        track_add(&log->weights.at[number].track, (track_key){0, {sample.value[0]}});
    }
    log->is_fading |= track_add(&log->weights.at[number].track, sample) > 0;
}

static name_id sighting_number(pool_log *log, const request_key *key)
{
    name_id number = names_add_key(&log->request_keys, key, sizeof *key);
    if (number == log->sightings.count)
        array_push(log->sightings, (request_sighting){0});
    return number;
}

static request_sighting *see_request(pool_log *log, request_key key, seq_time now)
{
    name_id number = sighting_number(log, &key);
    request_sighting *seen = &log->sightings.at[number];
    if (seen->look == log->looks) {
        key.rank = seen->alike++;
        number = sighting_number(log, &key);
        seen = &log->sightings.at[number];
    } else {
        seen->alike = 1;
    }
    if (seen->look == 0) {
        seen->request = log->requests.count;
        array_push(log->requests,
                   (pool_request){key.of, key.source, key.priority, now, SEQ_NEVER, 0});
        array_push(log->standing, number);
    }
    seen->look = log->looks;
    return seen;
}

/* Ends the requests that the latest look did not see. */
static void end_unseen(pool_log *log, meter_log *meters, seq_time now)
{
    size_t kept = 0;
    for (size_t i = 0; i < log->standing.count; i++) {
        request_sighting *seen = &log->sightings.at[log->standing.at[i]];
        if (seen->look == log->looks) {
            log->standing.at[kept++] = log->standing.at[i];
            continue;
        }
        log->requests.at[seen->request].end = now;
        log->requests.at[seen->request].meter = seen->meter.number;
        meter_close(meters, &seen->meter);
        seen->look = 0;
    }
    log->standing.count = kept;
}

void pools_look(pool_log *log, meter_log *meters, const cli_run *run,
                const activity_array *activities)
{
    seq_time now = seq_now(run->vm);
    log->looks++;
    log->is_fading = false;
    for (size_t i = 0; i < activities->count; i++) {
        const seq_activity *seen = &activities->at[i];
        if (seen->what != SEQ_WHAT_WEIGHT && seen->what != SEQ_WHAT_REQUEST)
            continue;
        pool_state of = {.object = run_object_number(run, seen->object)};
        of.pool = names_add(&log->names, seen->name);
        of.state = names_add(&log->names, seen->state);
        if (seen->what == SEQ_WHAT_WEIGHT) {
            see_weight(log, of, (track_key){now, {(float)seen->number}});
            continue;
        }
        request_key key = {of, names_add(&log->names, seen->text), seen->number,
                           seen->duration != SEQ_NEVER, 0};
        request_sighting *request = see_request(log, key, now);
        if (key.expires)
            meter_read(meters, &request->meter,
                       (meter_reading){.time = now, .elapsed = -seen->duration});
    }
    end_unseen(log, meters, now);
}

void pools_finish(pool_log *log, meter_log *meters)
{
    log->looks++;
    end_unseen(log, meters, SEQ_NEVER);
    for (size_t i = 0; i < log->weights.count; i++)
        track_finish(&log->weights.at[i].track, 1);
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
}
