/* Beginning a job whose turn has come. */
#include "vm/step/step.h"

#include "vm/behaviour/holding.h"
#include "vm/behaviour/machines.h"
#include "vm/interpret/interpret.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/ending.h"
#include "vm/tasks/faults.h"
#include "vm/tasks/jobs.h"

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
    seq_order *queued = seq_store_at(
        vm->store, seq_order, seq_cleanup_at(vm, seq_task_at(vm, job)->last_cleanup)->bound.order);
    seq_order order = *queued;
    /* The action takes the shape over from the cleanup. */
    queued->shape = 0;
    seq_cleanup_undo(vm, job);
    order.clock = seq_task_at(vm, job)->clock;
    return seq_act(vm, job, &order);
}

static seq_status begin_code(seq_vm *vm, uint32_t job)
{
    uint32_t symbol = seq_job_symbol(vm, job);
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
    if (kind != SEQ_TASK_JOB)
        seq_task_at(vm, job)->wait = SEQ_WAIT_NONE;
    seq_status status = !seq_task_follow_holds(vm, job) ? SEQ_ERR_MEMORY
                        : kind == SEQ_TASK_JOB          ? begin_code(vm, job)
                        : kind == SEQ_TASK_DELAY        ? begin_delay(vm, job)
                                                        : begin_tween(vm, job);
    if (status != SEQ_OK)
        seq_task_fail(vm, job, status);
    else if (kind != SEQ_TASK_JOB && seq_task_at(vm, job)->wait == SEQ_WAIT_NONE)
        seq_task_discard(vm, job, SEQ_WAIT_DONE);
}
