/* Keeps a key on each side of each change. */
#include "cli/player/variables.h"

#include "cli/export/bake.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void add_change(variable_keys *keys, track_key seen, seq_time last_look)
{
    if (keys->count > 0) {
        track_key last = keys->at[keys->count - 1];
        if (keys_equal(&last, &seen))
            return;
        if (last.time < last_look) {
            last.time = last_look;
            array_push(*keys, last);
        }
    }
    array_push(*keys, seen);
}

size_t variables_look(variable_log *log, const cli_run *run)
{
    seq_time now = seq_now(run->vm);
    size_t values = run->variables.count;
    for (size_t i = 0; i < run->variables.count; i++) {
        if (i == log->keys.count)
            array_push(log->keys, (variable_keys){0});
        seq_value value = seq_variable_get(run->vm, run->variables.at[i].id);
        values += value.type == SEQ_TYPE_LIST ? value.as.list.count : 0;
        track_key seen = value_key(run, &log->texts, value, now);
        for (int part = 0; part < KEY_PARTS; part++)
            seen.value[part] = fmaxf(fminf(seen.value[part], FLT_MAX), -FLT_MAX);
        add_change(&log->keys.at[i], seen, log->looked_at);
    }
    log->looked_at = now;
    return values;
}

void variables_free(variable_log *log)
{
    for (size_t i = 0; i < log->keys.count; i++)
        free(log->keys.at[i].at);
    free(log->keys.at);
    names_free(&log->texts);
}
