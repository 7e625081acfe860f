/* A VM's state: plain arrays of records that name each other by index. Any allocation or callback
 * may move an array, so no pointer into one is held across either. */
#ifndef SEQ_VM_STATE_H
#define SEQ_VM_STATE_H

#include "base/float_mode.h"
#include "base/text.h"
#include "motion/motion.h"
#include "program/report.h"
#include "vm/time/timers.h"

/* ---- Tasks ---- */

typedef enum seq_task_kind {
    SEQ_TASK_FREE,
    /* Jobs, whose prev and next are among the running or queued ones of their channel. */
    SEQ_TASK_JOB,
    SEQ_TASK_TWEEN, /* the host's: one action, and no code */
    SEQ_TASK_DELAY, /* likewise, one delay */
    /* Children. */
    SEQ_TASK_CALL,
    SEQ_TASK_ASYNC,
    SEQ_TASK_BRANCH,
    SEQ_TASK_STATE,
    SEQ_TASK_HANDLER,
    /* Neither. */
    SEQ_TASK_COMMAND, /* or the initial values */
    SEQ_TASK_EXPIRY,  /* only the timer of the request that its pc names */
} seq_task_kind;

typedef enum seq_wait {
    SEQ_WAIT_NONE,  /* it runs, or something is about to run it */
    SEQ_WAIT_FRESH, /* a job that has yet to start */
    SEQ_WAIT_ACTION_DELAY,
    SEQ_WAIT_ACTION,
    SEQ_WAIT_SLEEP,
    SEQ_WAIT_ASYNCS,
    SEQ_WAIT_LAST_ASYNCS, /* at its END, which it then runs again */
    SEQ_WAIT_BRANCHES,
    SEQ_WAIT_CALL,
    SEQ_WAIT_REST,
    /* For these, its latest cleanup says what for. */
    SEQ_WAIT_EVENT,
    SEQ_WAIT_CHANNEL,
    SEQ_WAIT_HOST,
    /* It is ending, and runs only its defers. */
    SEQ_WAIT_DONE,
    SEQ_WAIT_CANCELLED,
    SEQ_WAIT_FAILED,
    SEQ_WAIT_ENDED, /* but a defer below it still runs, and needs its frame */
} seq_wait;

typedef enum seq_task_flags {
    SEQ_OWNS_FRAME = 1 << 0,
    SEQ_BACKGROUND = 1 << 1,
    SEQ_RACER = 1 << 2,
    SEQ_RACE_WON = 1 << 3,    /* one of its branches has */
    SEQ_TELLS_NOW = 1 << 4,   /* whoever waits for its end goes on at once */
    SEQ_TELLS_LATER = 1 << 5, /* or from the agenda */
    SEQ_HAS_SPAN = 1 << 6,    /* it is traced as a call or a state */
    SEQ_WAIT_HAS_SPAN = 1 << 7,
    SEQ_ARMED = 1 << 8,      /* its timer is in a queue */
    SEQ_FOREGROUND = 1 << 9, /* and calls for a leap */
    SEQ_UNSKIPPABLE = 1 << 10,
    SEQ_COUNTS_DROPS = 1 << 11,  /* a `loop` has read `drops` since the last drop */
    SEQ_DOOMED = 1 << 12,        /* the host has stopped it */
    SEQ_HOLDS_NOTHING = 1 << 13, /* a queued job that lets the next one start */
    SEQ_RESTARTS = 1 << 14,      /* it ends only as far as a reload needs */
    SEQ_IS_QUEUED = 1 << 15,
} seq_task_flags;

typedef struct seq_task {
    uint32_t generation;
    uint32_t ticket; /* of its timer, or 0 */
    uint32_t parent, prev, next, children;
    uint32_t pc, frame, context;
    uint32_t cleanups; /* the latest */
    uint16_t flags;
    uint8_t kind, wait;
    uint32_t action;
    seq_time sleep; /* how long its delay is */
    uint16_t depth, drops;
} seq_task;

/* In the heap, with the slots after it. */
typedef struct seq_frame {
    unsigned routine : 24;   /* the task that `return` ends */
    unsigned size_class : 8; /* of its block */
    uint32_t machine;        /* the brain or pool around it */
} seq_frame;

enum { SEQ_FRAME_WORDS = 1 };

/* What tasks inherit. The one that a host's job starts with is the root of all that come of it,
 * and keeps their budget. */
typedef struct seq_context {
    double rate;
    uint32_t channel, root;
    uint32_t users; /* tasks; for a root, all below it too */
    union {
        uint32_t launch;
        uint32_t next;
    };
    int64_t debt;
    seq_time settled;
    uint32_t instant;
    uint8_t runaways, shortages; /* of late */
} seq_context;

/* What the host started, kept while anything of it runs, for a reload to start again. */
typedef struct seq_launch {
    seq_job job;
    seq_object owner;
    uint32_t symbol, root, prev, next;
    uint32_t frame; /* its job's, which starts with the arguments */
    unsigned arg_count : 30, stopped : 1, kept : 1;
} seq_launch;

/* A tween of the host's that waits its turn. */
typedef struct seq_queued_order {
    seq_order order;
    seq_object object;
} seq_queued_order;

typedef enum seq_cleanup_kind {
    SEQ_CLEANUP_ON_END,
    SEQ_CLEANUP_OWNER, /* in its object's ring, like the next */
    SEQ_CLEANUP_BOUND,
    SEQ_CLEANUP_MACHINE,
    SEQ_CLEANUP_ORDER,
    SEQ_CLEANUP_DEFER,
    SEQ_CLEANUP_WALK,
    SEQ_CLEANUP_LISTENER,
    SEQ_CLEANUP_BLOCKED,
    SEQ_CLEANUP_HOSTED,
    SEQ_CLEANUP_LOOSE, /* off its task, until the host has been told */
} seq_cleanup_kind;

typedef struct seq_on_end {
    seq_end_callback *function;
    void *user;
} seq_on_end;

/* Listening on `nobody` is not listening plainly: nothing is ever sent there. */
#define SEQ_ON_NOBODY UINT64_MAX

typedef struct seq_listener {
    uint64_t object;
    uint32_t event;
    uint32_t body;  /* a handler's, or 0 for a `wait` */
    uint32_t count; /* of the ring, kept in its first */
} seq_listener;

typedef struct seq_hosted {
    seq_time start;
    double rate;
    uint32_t binding;
    uint16_t channel;
    bool by_host, updated;
} seq_hosted;

/* Something that a task has to undo when it ends, latest first. */
typedef struct seq_cleanup {
    uint32_t generation;
    seq_cleanup_kind kind;
    uint32_t task, next;   /* the cleanup before it */
    uint32_t older, newer; /* in a ring */
    union {
        uint32_t index; /* an object, machine, order's block, pc, member_list or channel */
        seq_on_end on_end;
        seq_listener listener;
        seq_hosted hosted;
    };
} seq_cleanup;

/* ---- The order of work ---- */

typedef enum seq_work_kind {
    /* A paused channel holds these when they come up on the agenda. */
    SEQ_DO_RESUME,
    SEQ_DO_TIMER, /* `generation` is the ticket */
    SEQ_DO_START,
    SEQ_DO_NEXT_JOB,
    SEQ_DO_DECIDE,
    SEQ_DO_DELIVER_HERE,
    /* And not these. */
    SEQ_DO_DELIVER,
    SEQ_DO_NOTHING,
    SEQ_DO_HEAR,      /* `extra` is the message */
    SEQ_DO_TELL_HOST, /* of a message */
    SEQ_DO_REPORT_END,
    SEQ_DO_UPDATE_HOSTED,
    SEQ_DO_CANCEL_HOSTED,
    SEQ_DO_RESUME_DEFER,
    SEQ_DO_CLOSE, /* `extra` is how it ends */
    SEQ_DO_UNWIND,
    SEQ_DO_END_RACE,
    SEQ_DO_JOIN,
    SEQ_DO_END_BOUND,
    SEQ_DO_ENTER, /* `extra` is the state */
} seq_work_kind;

/* One thing to do. It is passed over if its record has ended meanwhile. */
typedef struct seq_work_item {
    uint8_t kind;
    uint8_t serial_high; /* the bits of a timer's serial above its ticket */
    uint16_t channel;
    uint32_t index, generation, extra;
} seq_work_item;

typedef SEQ_ARRAY(seq_work_item) seq_worklist;

/* ---- Channels, objects and values ---- */

/* `cards[3]` is string "cards" with member 4; a plain name has member 0. */
typedef struct seq_label {
    uint32_t string, member;
} seq_label;

/* Its clock is the track of the same index. Channel 0 is `main`. */
typedef struct seq_channel_record {
    seq_time next_due; /* on its clock; no timer is earlier */
    seq_time when;     /* the same in the VM's time */
    seq_timers timers;
    uint32_t foreground; /* timers that call for a leap */
    uint32_t heap_at;
    uint32_t running, queued, holder;
    uint32_t blocked; /* a ring of cleanups */
    uint32_t context; /* for the host's tweens and delays */
    uint32_t generation;
    uint32_t next;     /* among the free ones, or those that ring together */
    uint32_t skipping; /* its record, from `finish` until it is idle */
    bool paused, start_pending, declared, dead, free;
    double scale;
    uint64_t random;
    uint64_t delivery;     /* the last that it held */
    seq_time fading_until; /* when its pools' weights come to rest */
    seq_buffer held;
    seq_label label;
    /* The timers that no leap shortens, in a time that leaves the leaps out. */
    seq_timers unskippable;
    seq_time leapt;
} seq_channel_record;

typedef struct seq_skip {
    uint32_t channel, prev, next;
} seq_skip;

typedef enum seq_origin {
    SEQ_FROM_HOST,
    SEQ_DECLARED,
    SEQ_NEWLY_DECLARED, /* by the present program, and not the one before */
    SEQ_ONCE_DECLARED,  /* the reverse, during a reload */
} seq_origin;

/* The rest of an object is in the motion layer. */
typedef struct seq_identity {
    seq_label label;
    uint32_t bound; /* a ring of cleanups; for a free object, the next */
    seq_origin origin;
} seq_identity;

/* A list of ids, which groups and the loops over them share until one changes it. */
typedef struct seq_member_list {
    seq_buffer ids;
    uint32_t first, users, next;
} seq_member_list;

typedef struct seq_group_record {
    uint32_t generation, member_list, name, next; /* it is free without a member_list */
    bool is_new;                                  /* to the present program */
} seq_group_record;

typedef struct seq_interned {
    char *text; /* NULL if it is free */
    uint32_t size;
    uint32_t next; /* with the same hash */
    uint64_t hash;
    bool pinned, marked;
} seq_interned;

typedef struct seq_property_record {
    uint32_t name;
    seq_type type;
    bool made_by_host; /* Then it stays, whatever a reloaded script declares. */
} seq_property_record;

typedef struct seq_binding {
    seq_callback *function;
    seq_host_action action;
    void *user;
    uint64_t signature;
    seq_type result;
    uint32_t next;
} seq_binding;

/* ---- Events, brains and pools ---- */

typedef struct seq_pending_event {
    uint64_t object;
    uint32_t event, args, users, next;
    bool from_script;
} seq_pending_event;

typedef struct seq_machine {
    uint32_t generation, next;
    uint32_t task, frame, symbol;
    uint32_t state; /* its symbol, or 0 before the first */
    uint32_t state_task, state_generation;
    uint32_t asyncs, branches; /* the state's, which may be few among many handlers */
    seq_object object;
    uint64_t delivery; /* the last for which it chose a handler */
    uint32_t handler;
    /* A pool's. */
    uint32_t states;     /* a block of seq_pool_state */
    seq_buffer requests; /* a heap, with the winner first */
    uint64_t decided;    /* the serial of the last request that it has decided on */
    seq_time fade_start, fade_duration;
    bool longest, pending;
} seq_machine;

typedef struct seq_pool_state {
    double priority, faded_from;
    seq_time crossfade;
    uint32_t requests;
} seq_pool_state;

typedef struct seq_request_record {
    double priority;
    seq_time ends;
    uint64_t serial, source;
    seq_type source_type;
    uint32_t machine, state, heap_at, expiry;
    uint32_t prev, next;   /* for the same state */
    uint32_t older, newer; /* from the same source */
    bool restart;
} seq_request_record;

/* ---- The whole ---- */

/* Where a formula returns to. */
typedef struct seq_return {
    uint32_t pc, frame, slots;
    seq_operand result;
} seq_return;

typedef enum seq_phase {
    SEQ_PHASE_IDLE,
    SEQ_PHASE_STEPPING,
    SEQ_PHASE_WATCHED, /* inside a callback that may only read */
} seq_phase;

/* What belongs to one VM, and is no part of a copy. */
typedef struct seq_own {
    seq_vm_options options;
    struct seq_host_state *host;
    seq_float_mode float_mode;
    seq_phase phase;
    seq_status error;
    seq_status fault;   /* what went wrong for a script in this step, or in the initial values */
    uint32_t beginning; /* the task whose host action is beginning */
    bool changed_is_known;
    SEQ_ARRAY(seq_slot) scratch;
    SEQ_ARRAY(seq_return) returns;
    SEQ_ARRAY(seq_value) values;
    SEQ_ARRAY(seq_time) dues;
    seq_text text;
    char cause[256];
} seq_own;

struct seq_vm {
    seq_motion motion; /* with the memory and the time */
    const seq_program *program;
    seq_limits limits;
    uint64_t seed;
    uint32_t salt; /* tells this VM's ids from another's */
    bool stand_ins, initializing;
    double carry; /* the part of a flick that the steps so far have left over */
    seq_time last_active;
    uint64_t timer_serial, serial;
    uint32_t jobs, queued_jobs, live_objects, blocked_tasks, updated_hosted;
    uint32_t free_object, free_channel;
    uint32_t launched, hosted; /* rings */
    uint32_t
        main_root; /* the context of the latest `main`, which a reload starts even if it is over */
    uint32_t host_context; /* the budget of what callbacks start */
    size_t string_bytes, string_bytes_allowed;

    /* In order of precedence: what the host asked to end, what must finish before any task goes
     * on, what runs at once, and the agenda. The middle two are stacks. */
    seq_worklist asked, unwinding, ready, agenda;
    uint32_t agenda_first;
    seq_indexes due_channels; /* a heap by `when` */
    uint32_t skipping;        /* a ring of skips, in the order of their `finish` */

    seq_store store;
    seq_timer_memory timer_memory;
    seq_map names, subjects;
    SEQ_ARRAY(seq_slot) globals;
    seq_indexes links; /* by symbol: its column, its binding, or else its name */
    seq_indexes commands;
    SEQ_ARRAY(seq_channel_record) channels;
    SEQ_ARRAY(seq_identity) objects;
    SEQ_ARRAY(seq_property_record) properties;
    SEQ_SLAB(seq_task) tasks;
    SEQ_SLAB(seq_context) contexts;
    SEQ_SLAB(seq_launch) launches;
    SEQ_SLAB(seq_skip) skips;
    SEQ_SLAB(seq_cleanup) cleanups;
    SEQ_SLAB(seq_member_list) member_lists;
    SEQ_SLAB(seq_group_record) groups;
    SEQ_SLAB(seq_binding) bindings;
    SEQ_SLAB(seq_pending_event) pending_events;
    SEQ_SLAB(seq_machine) machines;
    SEQ_SLAB(seq_request_record) requests;
    SEQ_SLAB(seq_interned) strings;

    seq_own own;
};

#endif
