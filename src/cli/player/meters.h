/* How far spans and requests have come, as `seqrun inspect` would say at any time. A span's start
 * and end do not tell that, because clocks are paused and scaled, and actions are cut short. */
#ifndef CLI_PLAYER_METERS_H
#define CLI_PLAYER_METERS_H

#include "cli/base/array.h"
#include "seq.h"

typedef struct meter_reading {
    seq_time time;
    seq_time elapsed;  /* on its own clock; below 0 while it waits for its start or its expiry */
    seq_time duration; /* SEQ_NEVER if it is not known */
    uint32_t meter;
    bool is_replaced; /* the action has lost a part to another */
} meter_reading;

/* One thing that is being read. It is closed when all zero. */
typedef struct open_meter {
    uint32_t number; /* counted from 1 */
    uint32_t taken;  /* how many readings */
    meter_reading kept, latest;
} open_meter;

/* Only the readings are kept that straight lines need. Empty when all zero; free `readings.at` when
 * done. */
typedef struct meter_log {
    ARRAY(meter_reading) readings;
    uint32_t count;
} meter_log;

/* Opens the meter if it is closed. */
void meter_read(meter_log *log, open_meter *meter, meter_reading reading);
void meter_close(meter_log *log, open_meter *meter);
/* Once all are closed, puts the readings in order of meter and then of time. */
void meters_sort(meter_log *log);
/* After that, gives the readings of one meter, which may be none. */
const meter_reading *meter_readings(const meter_log *log, uint32_t number, size_t *count);

#endif
