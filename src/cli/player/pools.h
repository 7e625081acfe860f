/* The weights and requests of pools over time, from one list of a VM's activities to the next. */
#ifndef CLI_PLAYER_POOLS_H
#define CLI_PLAYER_POOLS_H

#include "cli/export/track.h"
#include "cli/player/meters.h"
#include "cli/run/run.h"

typedef struct pool_state {
    uint32_t object;
    name_id pool, state;
} pool_state;

typedef struct pool_weight {
    pool_state of;
    value_track track;
} pool_weight;

typedef struct pool_request {
    pool_state of;
    name_id source;
    double priority;
    seq_time start, end; /* the first looks that saw it and did not; `end` may be SEQ_NEVER */
    uint32_t meter;      /* of its time left; 0 if it stands until it is released */
} pool_request;

/* Empty when all zero. */
typedef struct pool_log {
    name_table names;
    ARRAY(pool_weight) weights;
    ARRAY(pool_request) requests;
    bool is_fading; /* a weight changed between the last two looks */

    /* For pools.c alone. */
    name_table weight_keys, request_keys;
    ARRAY(struct request_sighting) sightings; /* by request key */
    number_array standing;                    /* the keys of the requests that are in force */
    uint64_t looks;
} pool_log;

void pools_look(pool_log *log, meter_log *meters, const cli_run *run,
                const activity_array *activities);
void pools_finish(pool_log *log, meter_log *meters);
void pools_free(pool_log *log);

#endif
