/* The instructions of `at` and of `interrupted()`. */
#include "vm/interpret/bodies.h"
#include "vm/tasks/tickets.h"

SEQ_OP(READING)
{
    seq_run_slot(r, in->a)->bits = (uint64_t)seq_task_reading(r->vm, r->task);
    return SEQ_OK;
}

SEQ_OP(AT)
{
    seq_vm *vm = r->vm;
    double seconds = seq_run_slot(r, in->a)->number;
    uint64_t start = seq_run_slot(r, in->b)->bits,
             reading = (uint64_t)seq_task_reading(vm, r->task);
    seq_time cue = 0, passed = start < reading ? (seq_time)(reading - start) : 0;
    SEQ_TRY(seq_duration_check(vm, seconds < 0 ? 0 : seconds, seq_run_frame(r)->rate, &cue));
    if (!seq_timer_reserve(vm, seq_run_task(r)->clock))
        return SEQ_ERR_MEMORY;
    seq_run_charge(r, SEQ_COST_TIMER);
    seq_sleep(vm, r->task, cue > passed ? cue - passed : 0);
    return seq_run_waits_if(r, cue > passed, SEQ_WAIT_SLEEP);
}

SEQ_OP(INTERRUPTED)
{
    seq_run_slot(r, in->a)->bits = (seq_run_task(r)->flags & SEQ_INTERRUPTED) != 0;
    return SEQ_OK;
}

SEQ_OP(UNINTERRUPTED)
{
    (void)in;
    seq_run_task(r)->flags &= ~(uint32_t)SEQ_INTERRUPTED;
    return SEQ_OK;
}
