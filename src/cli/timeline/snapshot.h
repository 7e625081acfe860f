/* What a VM is doing at one time, in rows that are folded like a chart's. */
#ifndef CLI_TIMELINE_SNAPSHOT_H
#define CLI_TIMELINE_SNAPSHOT_H

#include "cli/run/run.h"
#include "cli/timeline/screen.h"

typedef struct time_range {
    seq_time least, most;
} time_range;

typedef struct snapshot_row {
    const seq_activity *first;
    size_t count;
    char *channel, *subject; /* safe text, as in a chart's row */
    time_range elapsed, duration, delay_left, time_left;
    double least_number, most_number;
    bool texts_differ; /* or the channels that they wait for or hold do */
} snapshot_row;

/* It lasts until the VM is stepped. */
typedef struct cli_snapshot {
    activity_array activities;
    ARRAY(snapshot_row) rows; /* channel by channel, and then job by job */
    size_t rows_left_out;
} cli_snapshot;

/* Follows --all and --only. `wants` picks among the activities; NULL takes all. */
void snapshot_make(cli_snapshot *snapshot, const cli_run *run, bool (*wants)(const seq_activity *));
void snapshot_free(cli_snapshot *snapshot);

/* For a run that ended waiting: a line for each who waits, with what for and where. */
void waiting_write(cli_screen *screen, const cli_run *run);

#endif
