/* The instructions that start tasks, wait for them or for time to pass, and end them. */
#include "vm/behaviour/machines.h"
#include "vm/interpret/bodies.h"
#include "vm/tasks/ending.h"
#include "vm/tasks/tickets.h"

/* ---- Starting ---- */

/* The child runs until it has to wait; then its parent goes on. */
static seq_status run_child(seq_run *r, const seq_instruction *in, seq_task_kind kind)
{
    uint32_t child = 0;
    if (!seq_worklist_reserve(r->vm, &r->vm->ready, 1))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_task_start_child(r->vm, kind, r->task, in->a, &child));
    seq_run_pass_body(r, in->a, child);
    seq_task_at(r->vm, child)->flags |=
        (in->background ? SEQ_BACKGROUND : 0) | (in->mode ? SEQ_RACER : 0);
    seq_task_resume_now(r->vm, r->task);
    r->task = child;
    return SEQ_OK;
}

SEQ_OP(ASYNC)
{
    return run_child(r, in, SEQ_TASK_ASYNC);
}

SEQ_OP(BRANCH)
{
    if (!(seq_run_task(r)->flags & SEQ_RACE_WON))
        return run_child(r, in, SEQ_TASK_BRANCH);
    seq_run_task(r)->pc = seq_run_body(r, in->a)->end;
    return SEQ_OK;
}

SEQ_OP(CALL)
{
    seq_vm *vm = r->vm;
    const seq_symbol *callee = seq_symbol_at(vm, in->b);
    uint32_t child = 0;
    double scale = seq_run_number(r, in->d, 1);
    SEQ_TRY(seq_scale_check(vm, scale));
    SEQ_TRY(seq_routine_check(vm, in->b, seq_run_args(r, in)));
    SEQ_TRY(seq_task_start_child(vm, SEQ_TASK_CALL, r->task, callee->body, &child));
    seq_run_find_spaces(r);
    memcpy(seq_frame_slots(vm, seq_task_at(vm, child)->frame), seq_run_args(r, in),
           callee->param_slots * sizeof(seq_slot));
    seq_task_frame(vm, child)->rate *= scale;
    seq_task_at(vm, child)->flags |= in->background ? SEQ_BACKGROUND : 0;
    seq_run_charge(r, SEQ_COST_TASK + seq_run_body(r, callee->body)->slots / 4);
    seq_run_task(r)->wait = SEQ_WAIT_CALL;
    r->task = seq_routine_begin(vm, child, in->b) ? child : 0;
    return SEQ_OK;
}

SEQ_OP(DEFER)
{
    if (!seq_cleanups_reserve(r->vm, 1))
        return SEQ_ERR_MEMORY;
    seq_cleanup_at(r->vm, seq_cleanup_add(r->vm, r->task, SEQ_CLEANUP_DEFER))->defer_pc =
        seq_run_body(r, in->a)->start;
    seq_run_task(r)->pc = seq_run_body(r, in->a)->end;
    return SEQ_OK;
}

/* ---- Waiting ---- */

SEQ_OP(JOIN)
{
    (void)in;
    seq_task *task = seq_run_task(r);
    if (task->flags & SEQ_LISTS_ACTIONS) {
        if (task->awaited.list.left)
            return seq_run_waits(r, SEQ_WAIT_LISTED_ACTIONS);
        seq_action_list_free(r->vm, task);
    }
    task->flags &= ~(uint32_t)SEQ_RACE_WON;
    return seq_task_has_branches(r->vm, r->task) ? seq_run_waits(r, SEQ_WAIT_BRANCHES) : SEQ_OK;
}

SEQ_OP(CHECK_SCALE)
{
    return seq_scale_check(r->vm, seq_run_slot(r, in->a)->number);
}

SEQ_OP(DELAY)
{
    seq_vm *vm = r->vm;
    double rate = seq_run_frame(r)->rate;
    seq_time duration = 0;
    if (in->b != SEQ_NO_OPERAND) {
        SEQ_TRY(seq_scale_check(vm, seq_run_slot(r, in->b)->number));
        rate *= seq_run_slot(r, in->b)->number;
    }
    SEQ_TRY(seq_duration_check(vm, seq_run_slot(r, in->a)->number, rate, &duration));
    if (!seq_timer_reserve(vm, seq_run_task(r)->clock))
        return SEQ_ERR_MEMORY;
    seq_run_charge(r, SEQ_COST_TIMER);
    seq_sleep(vm, r->task, duration);
    return seq_run_waits_if(r, duration, SEQ_WAIT_SLEEP);
}

SEQ_OP(BLOCK)
{
    (void)in;
    seq_run_charge(r, SEQ_COST_PROPERTY);
    return seq_run_waits_if(r, seq_task_has_asyncs(r->vm, r->task), SEQ_WAIT_ASYNCS);
}

SEQ_OP(REST)
{
    (void)in;
    return seq_run_waits(r, SEQ_WAIT_REST);
}

/* ---- Ending ---- */

static seq_status run_ends(seq_run *r, uint32_t task)
{
    seq_task_close(r->vm, task, SEQ_WAIT_DONE, SEQ_TELLS_NOW);
    r->task = 0;
    return SEQ_OK;
}

SEQ_OP(DONE)
{
    (void)in;
    return run_ends(r, r->task);
}

SEQ_OP(END)
{
    (void)in;
    if (!seq_run_task(r)->first_child || !seq_task_has_asyncs(r->vm, r->task))
        return run_ends(r, r->task);
    seq_run_task(r)->pc--;
    return seq_run_waits(r, SEQ_WAIT_LAST_ASYNCS);
}

SEQ_OP(RETURN)
{
    (void)in;
    return run_ends(r, seq_run_frame(r)->routine);
}
