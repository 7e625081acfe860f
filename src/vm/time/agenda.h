/* The work that is left to do in the present instant. Nothing recurses on a script's behalf:
 * running, ending and cancelling all go through these lists. A floor that needs something done by
 * a floor above it posts a work item, and step/dispatch.c does it. */
#ifndef SEQ_VM_TIME_AGENDA_H
#define SEQ_VM_TIME_AGENDA_H

#include "vm/state.h"

/* Each row is a kind of work, and whether a paused channel holds it back when it comes up on the
 * agenda. The comments say what the item's `index` and `extra` are. */
#define SEQ_WORK_KINDS(X)                                                                          \
    X(NOTHING, false)                                                                              \
    X(RESUME, true)         /* a task */                                                           \
    X(RESUME_DEFER, false)  /* a task that is in one of its `defer` blocks */                      \
    X(WAKE, true)           /* a task whose own timer has fired */                                 \
    X(ACTION_DUE, true)     /* an action whose timer has fired */                                  \
    X(ACTION_OVER, true)    /* a task, one of whose listed actions has ended */                    \
    X(TWEEN_OVER, false)    /* a tween without a task has ended on the item's channel */           \
    X(EXPIRE, true)         /* a request whose timer has fired */                                  \
    X(START, true)          /* a job */                                                            \
    X(NEXT_JOB, true)       /* the item's channel starts the head of its queue */                  \
    X(DECIDE, true)         /* a pool */                                                           \
    X(DELIVER, false)       /* a pending event */                                                  \
    X(DELIVER_HERE, true)   /* a pending event that a channel held, and its bytes */               \
    X(HEAR, false)          /* a listener, and the pending event */                                \
    X(TELL_HOST, false)     /* a pending event */                                                  \
    X(DROP_HELD, false)     /* paused channels hold more events than the limits allow */           \
    X(REPORT_END, false)    /* the cleanup with a job's callback, and its seq_outcome */           \
    X(BEGIN_HOSTED, false)  /* a host action that has been loaded */                               \
    X(UPDATE_HOSTED, false) /* a host action */                                                    \
    X(CANCEL_HOSTED, false) /* a host action */                                                    \
    X(CLOSE, false)         /* a task, and the seq_wait that says how it ends */                   \
    X(UNWIND, false)        /* a task that is ending */                                            \
    X(END_RACE, false)      /* a task, one of whose branches has won */                            \
    X(JOIN, false)          /* a task whose branches may all have ended */                         \
    X(DESTROY, false)       /* an object, after its children, and the place of the statement */    \
    X(END_BOUND, false)     /* a destroyed object, whose brains, pools and jobs end one by one */  \
    X(DESTROY_MEMBERS, false) /* a task, and the member list of what it has yet to destroy */      \
    X(STOP_KIND, false)       /* a budget whose jobs end one by one, and the task to go on from */ \
    X(ENTER, false)           /* a brain or pool, and the state */

typedef enum seq_work_kind {
#define SEQ_WORK_ENUM(name, held) SEQ_DO_##name,
    SEQ_WORK_KINDS(SEQ_WORK_ENUM)
#undef SEQ_WORK_ENUM
} seq_work_kind;

/* One thing to do. It is passed over if its record has ended meanwhile. */
typedef struct seq_work_item {
    uint16_t kind;    /* seq_work_kind */
    uint16_t channel; /* whose pause holds it back */
    uint32_t index;
    uint32_t version; /* the record's generation or, for a timer, its ticket */
    uint32_t extra;
} seq_work_item;

SEQ_INLINE bool seq_work_is_held_by_pause(seq_work_kind kind)
{
#define SEQ_WORK_BIT(name, held) | (uint32_t)(held) << SEQ_DO_##name
    return (0 SEQ_WORK_KINDS(SEQ_WORK_BIT)) >> kind & 1;
#undef SEQ_WORK_BIT
}

/* Each list has this much room before any work item or call, so that ending needs no memory. */
enum { SEQ_HEADROOM = 8 };

bool seq_worklist_grow(seq_vm *vm, seq_worklist *items, size_t more);

SEQ_INLINE bool seq_worklist_reserve(seq_vm *vm, seq_worklist *items, size_t more)
{
    /* The agenda also has room for all who wait for a channel to fall idle. */
    more += SEQ_HEADROOM + (items == &vm->agenda ? vm->blocked_task_count : 0);
    return items->capacity - items->count >= more || seq_worklist_grow(vm, items, more);
}

SEQ_INLINE bool seq_has_headroom(const seq_vm *vm)
{
    return vm->unwinding.capacity - vm->unwinding.count >= SEQ_HEADROOM &&
           vm->ready.capacity - vm->ready.count >= SEQ_HEADROOM &&
           vm->agenda.capacity - vm->agenda.count >= SEQ_HEADROOM + vm->blocked_task_count;
}

SEQ_INLINE void seq_worklist_push(seq_worklist *items, seq_work_item item)
{
    seq_array_append(*items, item);
}

/* Turns round what was pushed since there were `count`, so that a stack gives it in that order. */
void seq_worklist_reverse(seq_worklist *items, uint32_t count);

SEQ_INLINE bool seq_has_work(const seq_vm *vm)
{
    return vm->asked.count | vm->unwinding.count | vm->ready.count | vm->agenda.count;
}

#endif
