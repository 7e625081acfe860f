/* The values of a script's top-level variables over time. Assigning one leaves no trace, so they
 * are looked at. */
#ifndef CLI_PLAYER_VARIABLES_H
#define CLI_PLAYER_VARIABLES_H

#include "cli/export/track.h"
#include "cli/run/run.h"

typedef ARRAY(track_key) variable_keys;

/* Empty when all zero. */
typedef struct variable_log {
    ARRAY(variable_keys) keys; /* by the variable's number; the values are those of value_key */
    name_table texts;
    seq_time looked_at;
} variable_log;

/* Gives how many values it read, the members of lists included. */
size_t variables_look(variable_log *log, const cli_run *run);
void variables_free(variable_log *log);

#endif
