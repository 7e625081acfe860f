/* Cleanups: what a task holds or listens to, and has to undo when it ends, latest first. */
#ifndef SEQ_VM_TASKS_CLEANUPS_H
#define SEQ_VM_TASKS_CLEANUPS_H

#include "vm/tasks/tasks.h"

typedef enum seq_cleanup_kind {
    /* seq_cleanup_undo undoes these. The first three are in their object's ring. */
    SEQ_CLEANUP_OWNER,        /* the host's job is cancelled with an object */
    SEQ_CLEANUP_BOUND,        /* a brain or pool ends with its object */
    SEQ_CLEANUP_QUEUED_TWEEN, /* the host's tween waits its turn */
    SEQ_CLEANUP_ON_END,
    SEQ_CLEANUP_WALK,    /* a `for` holds the members that it visits */
    SEQ_CLEANUP_BLOCKED, /* it waits for a channel to fall idle, and is in that channel's ring */
    /* These need a floor above this one, so step/unwind.c undoes them. */
    SEQ_CLEANUP_DEFER,
    SEQ_CLEANUP_MACHINE,
    SEQ_CLEANUP_HOLD,     /* in the ring of the holds on its subject */
    SEQ_CLEANUP_LISTENER, /* in the ring of its audience */
    SEQ_CLEANUP_HOSTED,   /* in the VM's ring of host actions */
    /* It is off its task, and lasts only until the host has been told. */
    SEQ_CLEANUP_LOOSE,
} seq_cleanup_kind;

typedef struct seq_on_end {
    seq_end_callback *function; /* NULL after a load */
    void *user;
    uint64_t tag;
} seq_on_end;

typedef struct seq_binding_to_object {
    uint32_t object; /* 0 once the object has been destroyed */
    uint32_t order;  /* of a queued tween: the block of the store that holds its seq_order */
} seq_binding_to_object;

/* Listening on `nobody` is not listening plainly: nothing is ever sent there. */
#define SEQ_ON_NOBODY UINT64_MAX

typedef struct seq_listener {
    uint64_t object; /* 0 for an event that is sent plainly */
    uint32_t event;
    uint32_t body;   /* a handler's, or 0 for a `wait` */
    uint32_t serial; /* it wraps */
    /* Only in the first listener of an audience. */
    uint32_t audience_size, next_audience;
    bool audience_is_remote;
} seq_listener;

/* What a host action's callbacks are told of its task. */
typedef struct seq_hosted_moment {
    seq_time elapsed;
    uint16_t channel;
    bool skipping;
} seq_hosted_moment;

/* One run of a host action. */
typedef struct seq_hosted {
    double rate;
    uint32_t binding;
    bool by_host;      /* the host plays it, and no stand-in */
    bool updated;      /* the host's `update` is to be called */
    bool begins_again; /* it has been loaded, and the host has yet to hear of it */
    union {
        seq_time start;         /* while it runs: the clock's reading then, without its leaps */
        seq_hosted_moment last; /* once it is loose */
    };
} seq_hosted;

/* A `hold`, or the time scale that the host has given to an object. That one has no task. */
typedef struct seq_hold {
    uint64_t subject; /* the id of an object or a channel */
    double factor;
    uint32_t pc; /* what its task's was then, or 0 if an edit has removed the statement */
    bool has_span;
} seq_hold;

typedef struct seq_cleanup {
    uint32_t generation;
    seq_cleanup_kind kind;
    uint32_t task;
    uint32_t next;         /* the task's cleanup before this one */
    uint32_t older, newer; /* in the ring that its kind names */
    union {
        seq_binding_to_object bound;
        seq_on_end on_end;
        uint32_t member_list, channel, defer_pc, machine;
        seq_listener listener;
        seq_hosted hosted;
        seq_hold hold;
    };
} seq_cleanup;

SEQ_INLINE seq_cleanup *seq_cleanup_at(const seq_vm *vm, uint32_t cleanup)
{
    SEQ_ASSERT(cleanup && cleanup < vm->cleanups.count);
    return &vm->cleanups.at[cleanup];
}

/* The task's latest cleanup if it is of that kind, or else NULL. */
SEQ_INLINE seq_cleanup *seq_last_cleanup(const seq_vm *vm, uint32_t task, seq_cleanup_kind kind)
{
    uint32_t last = seq_task_at(vm, task)->last_cleanup;
    return last && vm->cleanups.at[last].kind == kind ? &vm->cleanups.at[last] : NULL;
}

SEQ_INLINE bool seq_cleanups_reserve(seq_vm *vm, uint32_t more)
{
    return seq_slab_reserve(SEQ_MEMORY(vm), vm->cleanups, more);
}

/* The caller has reserved it, and fills in the member for its kind. */
SEQ_INLINE uint32_t seq_cleanup_add(seq_vm *vm, uint32_t task, seq_cleanup_kind kind)
{
    uint32_t made = seq_slab_take(vm->cleanups);
    seq_cleanup *cleanup = &vm->cleanups.at[made];
    cleanup->kind = kind;
    cleanup->task = task;
    cleanup->next = seq_task_at(vm, task)->last_cleanup;
    return seq_task_at(vm, task)->last_cleanup = made;
}

/* Takes the latest cleanup off its task. The caller frees it, or has a work item do so. */
SEQ_INLINE uint32_t seq_cleanup_loosen(seq_vm *vm, uint32_t task)
{
    uint32_t cleanup = seq_task_at(vm, task)->last_cleanup;
    seq_task_at(vm, task)->last_cleanup = seq_cleanup_at(vm, cleanup)->next;
    seq_cleanup_at(vm, cleanup)->kind = SEQ_CLEANUP_LOOSE;
    return cleanup;
}

SEQ_INLINE void seq_cleanup_free(seq_vm *vm, uint32_t cleanup)
{
    SEQ_ASSERT(seq_cleanup_at(vm, cleanup)->kind == SEQ_CLEANUP_LOOSE);
    seq_cleanup_at(vm, cleanup)->generation++;
    seq_slab_give(vm->cleanups, cleanup);
}

/* Adds a cleanup by which the task ends with the object. */
uint32_t seq_cleanup_bind(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t object);
/* Takes such a cleanup out of its object's ring, and leaves it on its task. */
void seq_cleanup_unbind(seq_vm *vm, uint32_t cleanup);
/* Undoes the task's latest cleanup, which is of a kind that belongs to this floor. */
void seq_cleanup_undo(seq_vm *vm, uint32_t task);

#endif
