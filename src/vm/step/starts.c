/* Starting the host's jobs, and beginning a job whose turn has come. */
#include "vm/step/step.h"

#include "vm/behaviour/holding.h"
#include "vm/behaviour/machines.h"
#include "vm/interpret/interpret.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/budget.h"
#include "vm/tasks/ending.h"
#include "vm/tasks/faults.h"
#include "vm/tasks/jobs.h"
#include "vm/world/objects.h"
#include "vm/world/values.h"

/* Fills in the arguments, and sets aside a budget and, for a pool that starts at once on a living
 * object, its states. */
static seq_status routine_prepare(seq_vm *vm, uint32_t symbol, const seq_job_options *options,
                                  uint32_t frame, uint32_t *states)
{
    SEQ_TRY(
        seq_args_import(vm, symbol, options->args, options->arg_count, frame + SEQ_FRAME_WORDS));
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->budgets, 1U))
        return SEQ_ERR_MEMORY;
    return options->turn == SEQ_AT_ONCE && seq_symbol_at(vm, symbol)->kind == SEQ_KIND_POOL &&
                   seq_object_resolve(vm, seq_frame_slots(vm, frame)->bits)
               ? seq_pool_start_reserve(vm, symbol, states)
               : SEQ_OK;
}

seq_status seq_routine_start(seq_vm *vm, uint32_t symbol, uint32_t channel,
                             const seq_job_options *options, seq_job *id)
{
    uint32_t body = seq_symbol_at(vm, symbol)->body, frame = seq_frame_make(vm, body), states = 0;
    seq_status status =
        frame ? routine_prepare(vm, symbol, options, frame, &states) : SEQ_ERR_MEMORY;
    if (status != SEQ_OK) {
        if (frame)
            seq_frame_free(vm, frame);
        return status;
    }
    uint32_t job =
        seq_task_make(vm, SEQ_TASK_JOB, vm->channels.at[channel].clock, seq_budget_make(vm));
    seq_task *task = seq_task_at(vm, job);
    task->frame = frame;
    task->pc = vm->program->bodies.at[body].start;
    task->flags = SEQ_OWNS_FRAME;
    seq_frame_at(vm, frame)->routine = job & SEQ_MAX_TASK;
    seq_job_attach(vm, job, (seq_on_end){options->on_end, options->user, options->tag},
                   options->owner);
    if (states)
        seq_pool_start_early(vm, job, symbol, states);
    seq_job_submit(vm, job, options->turn);
    *id = seq_job_id(vm, job);
    return SEQ_OK;
}

/* ---- Beginning ---- */

static seq_status begin_delay(seq_vm *vm, uint32_t job)
{
    seq_time duration = seq_task_at(vm, job)->awaited.duration;
    if (!seq_timer_reserve(vm, seq_task_at(vm, job)->clock))
        return SEQ_ERR_MEMORY;
    seq_sleep(vm, job, duration);
    seq_wait_begins(vm, job, SEQ_WAIT_SLEEP);
    if (!duration)
        seq_wait_ends(vm, job, SEQ_DONE);
    return SEQ_OK;
}

static seq_status begin_tween(seq_vm *vm, uint32_t job)
{
    seq_order orders[SEQ_MOST_ORDERS];
    uint32_t count = 0;
    for (const seq_cleanup *last; (last = seq_last_cleanup(vm, job, SEQ_CLEANUP_QUEUED_TWEEN));) {
        seq_order *queued = seq_store_at(vm->store, seq_order, last->bound.order);
        SEQ_ASSERT(count < SEQ_MOST_ORDERS);
        orders[count] = *queued;
        orders[count++].clock = seq_task_at(vm, job)->clock;
        /* The action takes the shape over from the cleanup. */
        queued->shape = 0;
        seq_cleanup_undo(vm, job);
    }
    return seq_act_together(vm, job, orders, count);
}

static seq_status begin_code(seq_vm *vm, uint32_t job)
{
    uint32_t symbol = seq_task_at(vm, job)->kind == SEQ_TASK_STATE ? 0 : seq_task_symbol(vm, job);
    if (symbol)
        SEQ_TRY(seq_routine_check(vm, symbol, seq_frame_slots(vm, seq_task_at(vm, job)->frame)));
    seq_task_at(vm, job)->wait = SEQ_WAIT_NONE;
    if (!symbol || seq_routine_begin(vm, job, symbol))
        seq_task_run(vm, job);
    return SEQ_OK;
}

void seq_job_begin(seq_vm *vm, uint32_t job)
{
    seq_task_kind kind = seq_task_at(vm, job)->kind;
    bool has_code = seq_task_has_code(seq_task_at(vm, job));
    if (!has_code)
        seq_task_at(vm, job)->wait = SEQ_WAIT_NONE;
    seq_status status = !seq_task_at(vm, job)->parent && !seq_task_follow_holds(vm, job)
                            ? SEQ_ERR_MEMORY
                        : has_code               ? begin_code(vm, job)
                        : kind == SEQ_TASK_DELAY ? begin_delay(vm, job)
                                                 : begin_tween(vm, job);
    if (status != SEQ_OK)
        seq_task_fail(vm, job, status);
    else if (!has_code && seq_task_at(vm, job)->wait == SEQ_WAIT_NONE)
        seq_task_discard(vm, job, SEQ_WAIT_DONE);
}
