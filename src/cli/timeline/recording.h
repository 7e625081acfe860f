/* All that a run did, as spans of time and marks in time. */
#ifndef CLI_TIMELINE_RECORDING_H
#define CLI_TIMELINE_RECORDING_H

#include "cli/run/run.h"

/* What the spans or marks of one statement have in common. Names that do not apply are 0, "". */
typedef struct cli_origin {
    seq_what what;
    name_id name; /* the callee, event or extern; a state's brain or pool; the channel of a block or
                     hold */
    name_id state;    /* patrol */
    name_id property; /* of an action, like the next three */
    seq_ease ease;
    seq_manner manner;
    uint32_t yoyo;
    name_id file;
    uint32_t line, column; /* 0 for what the command line asked for */
} cli_origin;

typedef struct cli_span {
    seq_time reached;    /* when its delay began; `start` if it had none */
    seq_time start, end; /* one that still runs ends with the run */
    uint32_t origin;
    uint32_t object; /* its number in the run, or NO_OBJECT */
    name_id channel;
    name_id text;        /* a call with its arguments, or the time scale of a hold */
    seq_outcome outcome; /* running, done, replaced, cancelled or dropped */
    bool is_charted;
    bool never_began; /* it ended in its delay, so `start` is its end */
} cli_span;

typedef struct cli_mark {
    seq_time time;
    uint32_t origin;
    uint32_t object;
    name_id channel;
    union {
        name_id text;    /* play_sound("flip") */
        uint32_t driver; /* of a clip: 1 + the span of the action on its progress, or 0 */
    };
    uint32_t spans_before; /* how many spans had begun */
    bool is_charted;
} cli_mark;

/* A recording that has a follower is a full one, for the player. It also keeps, uncharted, what
 * --only leaves out, assignments, requests, and actions that never began. */
typedef struct recording_follower {
    void (*on_span)(void *user, uint32_t activity, uint32_t span); /* it has been added */
    void (*on_end)(void *user, uint32_t activity);
    void *user;
} recording_follower;

/* It must stay at one address. */
typedef struct cli_recording {
    cli_run run;      /* played to its end */
    name_table names; /* users' text as it is: escape it for your format */
    ARRAY(cli_origin) origins;
    ARRAY(cli_span) spans; /* in the order they began */
    ARRAY(cli_mark) marks; /* in the order they happened */
    seq_time full_at;      /* when it reached its size limit and took no more; else SEQ_NEVER */
    seq_time assignments_until; /* likewise for assignments, which have a limit of their own */

    /* For recording.c alone. */
    const recording_follower *follower;
    size_t assignment_count;
    name_table origin_keys;
    number_array open_spans; /* by activity id, like the next */
    ARRAY(struct open_delay) delays;
    name_table channel_ids;
    ARRAY(name_id) channel_names; /* as channel_ids numbers them */
} cli_recording;

/* Starts a run, of which it will keep what --only picks. `follower` may be NULL. If that fails it
 * says why, and there is nothing to free. */
exit_status recording_start(cli_recording *recording, const cli_script *script,
                            const recording_follower *follower);
/* Plays the rest of the run. Run-time errors are printed and recorded, and are no failure here. */
void recording_finish(cli_recording *recording);
/* STATUS_FAILED if the run had errors, or if the recording was full, which it then says. */
exit_status recording_free(cli_recording *recording);

static inline const char *recording_text(const cli_recording *recording, name_id name)
{
    return names_text(&recording->names, name);
}

/* translate, tween glow, call hop, guard.patrol. The caller frees it. */
char *origin_title(const cli_recording *recording, const cli_origin *origin);
/* Likewise, but a call has its arguments, and a hold its time scale. */
char *span_title(const cli_recording *recording, const cli_span *span);

/* The words of the JSON timeline: "translate", "call"; "done", "replaced"; "finished". */
const char *what_word(seq_what what);
/* For people, a tween of `name` is a "clip" if that is a clip's progress. */
const char *verb_word(const cli_run *run, seq_what what, const char *name);
const char *manner_word(seq_manner manner); /* "" for a plain action */
const char *outcome_word(seq_outcome outcome);
const char *reason_word(end_reason reason);

#endif
