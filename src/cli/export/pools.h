/* The weights and requests of pools over time. They leave no trace, so they are looked at. */
#ifndef CLI_EXPORT_POOLS_H
#define CLI_EXPORT_POOLS_H

#include "cli/export/track.h"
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
    seq_time due;        /* `start` plus the time that it then had left, or SEQ_NEVER */
} pool_request;

/* Empty when all zero. */
typedef struct pool_log {
    name_table names;
    ARRAY(pool_weight) weights;
    ARRAY(pool_request) requests;

    /* For pools.c alone. */
    name_table weight_keys, request_keys;
    ARRAY(struct request_sighting) sightings; /* by request key */
    activity_array activities;
    ARRAY(size_t) standing; /* the requests that the last look saw */
    uint64_t looks;
} pool_log;

/* Gives the number of activities that it had to go through. */
size_t pools_look(pool_log *log, const cli_run *run);
void pools_finish(pool_log *log, seq_time frame);
void pools_free(pool_log *log);

#endif
