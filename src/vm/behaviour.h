/* Events, brains, pools and host actions, and the trace of all that tasks do. */
#ifndef SEQ_VM_BEHAVIOUR_H
#define SEQ_VM_BEHAVIOUR_H

#include "vm/things.h"

/* ---- events.c ---- */

/* Takes the block of arguments, even if it fails. `task` is 0 for the host. */
seq_status seq_event_send(seq_vm *vm, uint32_t event, uint64_t object, uint32_t args,
                          uint32_t task);
seq_status seq_listen(seq_vm *vm, uint32_t task, uint32_t event, uint64_t object, uint32_t body);
void seq_listener_remove(seq_vm *vm, uint32_t cleanup);
uint32_t seq_listener_count(const seq_vm *vm, uint32_t event, uint64_t object);
bool seq_event_deliver(seq_vm *vm, seq_work_item item);
void seq_event_hear(seq_vm *vm, seq_work_item item);
bool seq_event_tell_host(seq_vm *vm, uint32_t pending);
void seq_pending_event_release(seq_vm *vm, uint32_t pending_index);

/* ---- machines.c ---- */

SEQ_INLINE uint32_t seq_first_state(const seq_vm *vm, uint32_t symbol)
{
    return seq_program_first_state(vm->program, symbol);
}

/* The first argument, if the symbol is a brain or pool and that is an object. */
bool seq_routine_owner(const seq_vm *vm, uint32_t symbol, const seq_slot *args, seq_object *owner);
/* Also sets aside what beginning it needs. */
seq_status seq_routine_check(seq_vm *vm, uint32_t symbol, const seq_slot *args);
/* For a task whose frame holds the arguments. False if it has ended at once. */
bool seq_routine_begin(seq_vm *vm, uint32_t task, uint32_t symbol);
/* `task`, if not 0, said `goto`. */
void seq_machine_go(seq_vm *vm, uint32_t machine_index, uint32_t state, uint32_t task);
void seq_machine_enter(seq_vm *vm, seq_work_item item);
void seq_machine_free(seq_vm *vm, uint32_t machine);

/* ---- pools.c ---- */

typedef struct seq_demand {
    uint32_t machine, state;
    bool timed, ranked, restart, background;
    double seconds, priority;
    seq_type source_type;
    uint64_t source;
} seq_demand;

seq_pool_state *seq_pool_state_at(const seq_vm *vm, uint32_t machine, uint32_t state);
uint32_t seq_pool_current(const seq_vm *vm, uint32_t machine);
/* The brain or pool that a cleanup in an object's ring stands for, or 0. */
uint32_t seq_bound_machine(const seq_vm *vm, uint32_t cleanup);
seq_status seq_refuse_pool(seq_vm *vm, uint32_t symbol, uint64_t object, const char *how);
uint32_t seq_pool_on(const seq_vm *vm, uint32_t symbol, uint64_t object);
/* With a `name` that is not NULL, also the state of that name. */
seq_status seq_pool_find(seq_vm *vm, uint32_t symbol, uint64_t object, const uint64_t *name,
                         uint32_t *machine, uint32_t *state);
/* The table has a priority and a crossfade for each state. */
seq_status seq_pool_open(seq_vm *vm, uint32_t task, seq_operand table, bool longest);
void seq_pool_close(seq_vm *vm, uint32_t machine);
seq_status seq_pool_request(seq_vm *vm, const seq_demand *demand);
void seq_pool_withdraw(seq_vm *vm, uint32_t request);
seq_status seq_pool_release_state(seq_vm *vm, uint32_t machine, uint32_t state);
seq_status seq_pool_release_source(seq_vm *vm, uint32_t object, seq_type type, uint64_t source,
                                   uint64_t *work);
void seq_pool_decide(seq_vm *vm, uint32_t machine);
/* Before the present state changes. */
void seq_pool_fade_to(seq_vm *vm, uint32_t machine, uint32_t state);
double seq_pool_weight(const seq_vm *vm, uint32_t machine, uint32_t state);

/* ---- externs.c ---- */

/* Ends the host action that the task waits for. The host hears of it from `tell`, if not NULL. */
void seq_hosted_end(seq_vm *vm, uint32_t task, seq_worklist *tell);
/* Likewise, as done, and lets the task go on. */
void seq_hosted_complete(seq_vm *vm, uint32_t cleanup, seq_worklist *tell);
seq_status seq_result_import(seq_vm *vm, seq_value value, seq_type type, seq_slot *slots);
void seq_hosted_call(seq_vm *vm, seq_work_item item);
bool seq_hosted_schedule_updates(seq_vm *vm);

/* ---- trace.c ---- */

/* A task has two ids: one for itself, and one for what it waits for. */
void seq_trace_task(seq_vm *vm, uint32_t task, uint32_t symbol);
void seq_trace_wait(seq_vm *vm, uint32_t task_index, seq_moment moment);
void seq_trace_end(seq_vm *vm, uint32_t task, seq_task_flags which, seq_outcome outcome);
/* Fills in the channel and place; `task` is 0 for the host. */
void seq_trace_mark(seq_vm *vm, uint32_t task, seq_activity given);
void seq_trace_assignment(seq_vm *vm, uint32_t task, uint32_t object, uint32_t property);
void seq_describe_order(const seq_vm *vm, uint32_t task, const seq_order *order,
                        seq_activity *activity);
void seq_describe_listener(const seq_vm *vm, uint32_t cleanup, seq_activity *activity);
seq_activity seq_describe_task(const seq_vm *vm, uint32_t task_index, uint32_t symbol);
/* False if there is nothing to show. */
bool seq_describe_wait(const seq_vm *vm, uint32_t task, seq_activity *activity);
seq_offset seq_task_offset(const seq_vm *vm, uint32_t task_index);
seq_place seq_place_of(const seq_vm *vm, seq_offset offset);
seq_activity seq_activity_blank(const seq_vm *vm, seq_what what, uint32_t task);

SEQ_INLINE bool seq_is_traced(const seq_vm *vm)
{
    return SEQ_UNLIKELY(vm->own.options.on_trace) && !vm->initializing;
}

SEQ_INLINE void seq_wait_begins(seq_vm *vm, uint32_t task, seq_wait wait)
{
    vm->tasks.at[task].wait = (uint8_t)wait;
    if (seq_is_traced(vm))
        seq_trace_wait(vm, task, SEQ_BEGAN);
}

SEQ_INLINE void seq_wait_ends(seq_vm *vm, uint32_t task, seq_outcome outcome)
{
    vm->tasks.at[task].wait = SEQ_WAIT_NONE;
    if (SEQ_UNLIKELY(vm->tasks.at[task].flags & SEQ_WAIT_HAS_SPAN))
        seq_trace_end(vm, task, SEQ_WAIT_HAS_SPAN, outcome);
}

#endif
