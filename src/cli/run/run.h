/* One simulation of a script, as the options ask for it. Every run of a script is the same, so a
 * command that must know the end, or what changes, plays one run first and then a quiet one. */
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "cli/run/answers.h"
#include "cli/run/messages.h"
#include "cli/run/script.h"

/* Without --until, a run is cut after this long. */
#define DEFAULT_CUT (60 * SEQ_SECOND)
#define NO_OBJECT UINT32_MAX

typedef enum end_reason { END_FINISHED, END_WAITING, END_UNTIL } end_reason;

typedef struct run_object {
    seq_object id;
    const char *name;   /* hero, cards[3], spark#12 */
    const char *family; /* hero, cards, spark; members of an array and copies share the pointer */
    seq_time created, destroyed; /* the latter is SEQ_NEVER while it lives */
} run_object;

typedef struct run_property {
    seq_property id;
    const char *name;
    seq_type type;
    ARRAY(bool) changed; /* by object number, up to the last on which it has changed */
} run_property;

typedef struct run_variable {
    seq_name id;
    const char *name;
    seq_type type;
    bool is_tweened; /* an action has begun on it so far */
} run_variable;

typedef ARRAY(seq_activity) activity_array;

typedef struct cli_run cli_run;
typedef void run_watcher(void *user, const cli_run *run, seq_moment moment,
                         const seq_activity *activity);

typedef struct run_setup {
    bool idle;            /* only computes the initial values */
    bool quiet;           /* says nothing of errors */
    bool prints;          /* shows what the script prints, on standard error */
    run_watcher *watcher; /* may be NULL */
    void *user;
} run_setup;

/* It must stay at one address. */
struct cli_run {
    const cli_script *script;
    run_setup setup;
    seq_vm *vm;
    ARRAY(run_object) objects;      /* as declared, then as made; an object's index is its number */
    ARRAY(run_property) properties; /* the built-in ones by their ids, then the script's */
    ARRAY(run_variable) variables;  /* the top-level ones */
    size_t declared_objects;
    uint32_t parent_property; /* its number; NO_NAME if the script has a `parent` of its own */
    seq_time start;           /* 0, or the time of --load */
    seq_time end;             /* set by run_play, like the next */
    end_reason reason;
    bool failed; /* it has had a run-time error or a failed expect */

    /* For run.c alone. */
    message_log log;
    ARRAY(char *) name_blocks;
    number_array object_numbers; /* by seq_object_index */
    bool is_loading;
    name_table former_ids; /* of the destroyed objects whose index a later one has */
    number_array former_numbers;
    name_table property_numbers; /* keyed by id */
    name_table variable_numbers, clips;
    answer_table answers;
    size_t next_timed;
    uint64_t traces;
    seq_time goal; /* of run_play, while it plays */
};

/* Makes the VM, applies --set and starts the entry; nothing has run yet. Says what is wrong, if
 * anything, and then there is nothing to stop. */
exit_status run_start(cli_run *run, const cli_script *script, run_setup setup);
/* Tells the watcher that all which runs in a loaded save begins. Call it before the first step. */
void run_tell_of_loaded(cli_run *run);
/* Runs all that happens up to and at `time`, with the timed inputs, in the frames of --fps if
 * given. */
void run_advance(cli_run *run, seq_time time);
/* Nothing happens before this time, by the script or by an input; SEQ_NEVER if nothing will. */
seq_time run_next_instant(const cli_run *run);
/* Runs to `until`, and sets the end and its reason. For SEQ_NEVER it runs for DEFAULT_CUT, with a
 * note if more was to come. Shows progress. */
void run_play(cli_run *run, seq_time until);
/* Frees the run. STATUS_FAILED if it had a run-time error or a failed expect. */
exit_status run_stop(cli_run *run);

/* NO_OBJECT for `nobody`. A destroyed object keeps its number. */
uint32_t run_object_number(const cli_run *run, seq_object object);
/* Its name, or "" for NO_OBJECT. */
const char *run_object_name(const cli_run *run, uint32_t object);
/* Its index in `properties`, or NO_NAME if it is not there. */
uint32_t run_property_number(const cli_run *run, seq_property id);
/* What an action or assignment changes: the name of a property or a `var`. */
const char *run_changed_name(const cli_run *run, const seq_activity *activity);
/* Whether a property or `var` of this name is the progress of a clip. */
bool run_is_clip(const cli_run *run, const char *name);
/* Replaces the list's items with what the VM is doing now. They last until it is stepped. */
void run_list_activities(const cli_run *run, activity_array *list);
/* Whether an action or an assignment has touched it so far. */
static inline bool run_changed(const run_property *property, size_t object)
{
    return object < property->changed.count && property->changed.at[object];
}

/* Translate, rotate, scale, tint, fade or tween. */
static inline bool is_action(seq_what what)
{
    return what <= SEQ_WHAT_TWEEN;
}

/* An assignment, or a clip that takes a property over. */
static inline bool is_setting(seq_what what)
{
    return what == SEQ_WHAT_ASSIGN || what == SEQ_WHAT_CLIP;
}

/* A letter for each part of a value: "xy", "xyz", "rgb" or "". */
static inline const char *type_parts(seq_type type)
{
    if (type == SEQ_TYPE_COLOR)
        return "rgb";
    return type == SEQ_TYPE_VEC3 ? "xyz" : type == SEQ_TYPE_VEC2 ? "xy" : "";
}

static inline bool holds_numbers(seq_type type)
{
    return type == SEQ_TYPE_NUMBER || *type_parts(type);
}

/* Where a run stops at the latest. */
static inline seq_time run_goal(const cli_run *run)
{
    seq_time until = run->script->options->until;
    return until == SEQ_NEVER ? run->start + DEFAULT_CUT : until;
}

static inline seq_time earlier(seq_time a, seq_time b)
{
    return a < b ? a : b;
}

/* When frame number `frame` begins; at 60 a second if --fps was not given. */
seq_time frame_time(const cli_options *options, uint64_t frame);
/* When the first frame after `now` begins. */
seq_time next_frame(const cli_options *options, seq_time now);

#endif
