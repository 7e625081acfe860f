/* The instructions that start, wait for and end tasks and jobs, and that steer channels. */
#include "vm/interpret/run.h"

static seq_status run_waits(seq_run *r, seq_wait wait)
{
    seq_run_task(r)->wait = (uint8_t)wait;
    r->task = 0;
    return SEQ_OK;
}

SEQ_INLINE seq_status run_ends(seq_run *r, uint32_t task)
{
    seq_task_close(r->vm, task, SEQ_WAIT_DONE, SEQ_TELLS_NOW);
    r->task = 0;
    return SEQ_OK;
}

static const seq_body *run_body(const seq_run *r, uint32_t body)
{
    return &r->vm->program->bodies.at[body];
}

static seq_frame *run_frame(const seq_run *r)
{
    return seq_frame_at(r->vm, seq_run_task(r)->frame);
}

/* Makes the task for a body that stands here, copies its captures in, and steps over it. */
SEQ_INLINE seq_status start_inline(seq_run *r, const seq_instruction *in, seq_task_kind kind,
                                   uint32_t context, uint32_t *made)
{
    const seq_body *body = run_body(r, in->a);
    SEQ_TRY(seq_task_start(r->vm, kind, kind == SEQ_TASK_JOB ? 0 : r->task, context, in->a, made));
    if (body->capture_count) {
        seq_run_find_spaces(r);
        seq_slot *slots = seq_frame_slots(r->vm, seq_task_at(r->vm, *made)->frame);
        const seq_capture *captures = r->vm->program->captures.at + body->first_capture;
        for (uint32_t i = 0; i < body->capture_count; i++)
            slots[captures[i].to] = *seq_run_slot(r, captures[i].from);
    }
    seq_run_charge(r, SEQ_COST_TASK + body->capture_count + body->slots / 4);
    seq_run_task(r)->pc = body->end;
    return SEQ_OK;
}

/* The child runs until it has to wait; then its parent goes on. */
SEQ_INLINE seq_status run_child(seq_run *r, const seq_instruction *in, seq_task_kind kind)
{
    uint32_t child = 0;
    if (!seq_worklist_reserve(r->vm, &r->vm->ready, 1))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(start_inline(r, in, kind, seq_run_task(r)->context, &child));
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

SEQ_HOT SEQ_OP(BRANCH)
{
    if (!(seq_run_task(r)->flags & SEQ_RACE_WON))
        return run_child(r, in, SEQ_TASK_BRANCH);
    seq_run_task(r)->pc = run_body(r, in->a)->end;
    return SEQ_OK;
}

SEQ_HOT SEQ_OP(JOIN)
{
    (void)in;
    seq_run_task(r)->flags &= (uint16_t)~SEQ_RACE_WON;
    return seq_task_has_branches(r->vm, r->task) ? run_waits(r, SEQ_WAIT_BRANCHES) : SEQ_OK;
}

SEQ_OP(CALL)
{
    seq_vm *vm = r->vm;
    const seq_symbol *callee = seq_symbol_at(vm, in->b);
    uint32_t context = seq_run_task(r)->context, child = 0;
    double scale = seq_run_number(r, in->d, 1);
    SEQ_TRY(seq_scale_check(vm, scale));
    SEQ_TRY(seq_routine_check(vm, in->b, seq_run_args(r, in)));
    if (scale != 1 && !(context = seq_context_make(vm, vm->contexts.at[context].channel,
                                                   vm->contexts.at[context].rate * scale, r->root)))
        return SEQ_ERR_MEMORY;
    seq_status status = seq_task_start(vm, SEQ_TASK_CALL, r->task, context, callee->body, &child);
    if (status != SEQ_OK) {
        seq_context_release(vm, context);
        return status;
    }
    seq_run_find_spaces(r);
    memcpy(seq_frame_slots(vm, seq_task_at(vm, child)->frame), seq_run_args(r, in),
           callee->param_slots * sizeof(seq_slot));
    seq_task_at(vm, child)->flags |= in->background ? SEQ_BACKGROUND : 0;
    seq_run_charge(r, SEQ_COST_TASK * 2 + run_body(r, callee->body)->slots / 4);
    seq_run_task(r)->wait = SEQ_WAIT_CALL;
    r->task = seq_routine_begin(vm, child, in->b) ? child : 0;
    return SEQ_OK;
}

SEQ_OP(DEFER)
{
    if (!seq_cleanups_reserve(r->vm, 1))
        return SEQ_ERR_MEMORY;
    seq_cleanup_add(r->vm, r->task, SEQ_CLEANUP_DEFER, run_body(r, in->a)->start);
    seq_run_task(r)->pc = run_body(r, in->a)->end;
    return SEQ_OK;
}

SEQ_OP(DONE)
{
    (void)in;
    return run_ends(r, r->task);
}

SEQ_HOT SEQ_OP(END)
{
    (void)in;
    if (!seq_run_task(r)->children || !seq_task_has_asyncs(r->vm, r->task))
        return run_ends(r, r->task);
    seq_run_task(r)->pc--;
    return run_waits(r, SEQ_WAIT_LAST_ASYNCS);
}

SEQ_OP(RETURN)
{
    (void)in;
    return run_ends(r, run_frame(r)->routine);
}

SEQ_OP(REST)
{
    (void)in;
    return run_waits(r, SEQ_WAIT_REST);
}

/* ---- Waiting ---- */

SEQ_OP(CHECK_SCALE)
{
    return seq_scale_check(r->vm, seq_run_slot(r, in->a)->number);
}

/* Begins a wait that has a span, and is over at once unless the task `has_to` wait. */
SEQ_INLINE seq_status run_waits_if(seq_run *r, bool has_to, seq_wait wait)
{
    seq_wait_begins(r->vm, r->task, wait);
    if (has_to)
        r->task = 0;
    else
        seq_wait_ends(r->vm, r->task, SEQ_DONE);
    return SEQ_OK;
}

SEQ_HOT SEQ_OP(DELAY)
{
    seq_vm *vm = r->vm;
    double scale = seq_run_number(r, in->b, 1);
    seq_time duration = 0;
    SEQ_TRY(seq_scale_check(vm, scale));
    SEQ_TRY(seq_duration_check(vm, seq_run_slot(r, in->a)->number,
                               seq_task_context(vm, r->task)->rate * scale, &duration));
    if (!seq_timer_reserve(vm, seq_task_channel(vm, r->task)))
        return SEQ_ERR_MEMORY;
    seq_run_charge(r, SEQ_COST_TIMER);
    seq_sleep(vm, r->task, duration);
    return run_waits_if(r, duration, SEQ_WAIT_SLEEP);
}

SEQ_OP(BLOCK)
{
    (void)in;
    seq_run_charge(r, SEQ_COST_TIMER);
    return run_waits_if(r, seq_task_has_asyncs(r->vm, r->task), SEQ_WAIT_ASYNCS);
}

SEQ_OP(BLOCK_CHANNEL)
{
    seq_vm *vm = r->vm;
    uint32_t channel = 0;
    SEQ_TRY(seq_channel_resolve(vm, seq_run_slot(r, in->a)->bits, &channel));
    if (channel == seq_task_channel(vm, r->task)) {
        char name[96];
        seq_value_text(vm, (seq_value){SEQ_TYPE_CHANNEL, {.channel = seq_channel_id(vm, channel)}},
                       name, sizeof name);
        return seq_refuse(vm, SEQ_ERR_RANGE, "a task on channel '%s' cannot wait for that channel",
                          name);
    }
    bool busy = !seq_channel_is_idle(&vm->channels.at[channel]);
    if (busy) {
        if (!seq_cleanups_reserve(vm, 1) || !seq_worklist_reserve(vm, &vm->agenda, 1))
            return SEQ_ERR_MEMORY;
        uint32_t cleanup = seq_cleanup_add(vm, r->task, SEQ_CLEANUP_BLOCKED, channel);
        seq_ring_add(vm->cleanups.at, vm->channels.at[channel].blocked, cleanup, older, newer);
        vm->blocked_tasks++;
    }
    seq_run_charge(r, SEQ_COST_TIMER);
    return run_waits_if(r, busy, SEQ_WAIT_CHANNEL);
}

static uint64_t listened_object(const seq_run *r, seq_operand operand)
{
    uint64_t object = seq_run_bits(r, operand);
    return object || operand == SEQ_NO_OPERAND ? object : SEQ_ON_NOBODY;
}

SEQ_OP(WAIT)
{
    SEQ_TRY(seq_listen(r->vm, r->task, in->b, listened_object(r, in->a), 0));
    seq_run_charge(r, SEQ_COST_TIMER);
    return run_waits_if(r, true, SEQ_WAIT_EVENT);
}

/* ---- Brains and pools ---- */

SEQ_OP(LISTEN)
{
    SEQ_TRY(seq_listen(r->vm, r->task, in->b, listened_object(r, in->c), in->a));
    seq_run_charge(r, SEQ_COST_TIMER);
    seq_run_task(r)->pc = run_body(r, in->a)->end;
    return SEQ_OK;
}

SEQ_OP(POOL)
{
    seq_run_charge(r, SEQ_COST_TASK + seq_symbol_at(r->vm, in->b)->state_count);
    return seq_pool_open(r->vm, r->task, in->c, in->mode);
}

SEQ_OP(GOTO)
{
    seq_run_charge(r, SEQ_COST_JOB);
    seq_machine_go(r->vm, run_frame(r)->machine, in->a, r->task);
    return run_waits(r, SEQ_WAIT_REST);
}

/* ---- Channels ---- */

SEQ_OP(JOB)
{
    seq_vm *vm = r->vm;
    uint32_t context = seq_run_task(r)->context, own = vm->contexts.at[context].channel;
    uint32_t channel = own, job = 0;
    if (in->b != SEQ_NO_OPERAND)
        SEQ_TRY(seq_channel_resolve(vm, seq_run_slot(r, in->b)->bits, &channel));
    SEQ_TRY(seq_job_reserve(vm, in->mode));
    /* A loop does not reach into other channels, nor a call's time scale into its jobs. */
    bool background = channel == own && seq_task_in_background(vm, seq_run_task(r));
    if ((channel != own || vm->contexts.at[context].rate != 1) &&
        !(context = seq_context_make(vm, channel, 1, r->root)))
        return SEQ_ERR_MEMORY;
    seq_status status = start_inline(r, in, SEQ_TASK_JOB, context, &job);
    if (status != SEQ_OK) {
        seq_context_release(vm, context);
        return status;
    }
    seq_task_at(vm, job)->flags |= background ? SEQ_BACKGROUND : 0;
    seq_run_charge(r, SEQ_COST_JOB);
    seq_job_submit(vm, job, in->mode ? SEQ_IN_TURN : SEQ_AT_ONCE);
    return SEQ_OK;
}

static seq_status channel_operand(seq_run *r, const seq_instruction *in, uint32_t *channel)
{
    seq_run_charge(r, SEQ_COST_TIMER);
    return seq_channel_resolve(r->vm, seq_run_slot(r, in->a)->bits, channel);
}

SEQ_OP(TIMESCALE)
{
    uint32_t channel = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    return seq_channel_set_pace(r->vm, channel, seq_run_slot(r, in->b)->number,
                                r->vm->channels.at[channel].paused);
}

SEQ_OP(PAUSE)
{
    uint32_t channel = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    const seq_channel_record *queue = &r->vm->channels.at[channel];
    seq_run_charge(r, in->mode ? 0 : 4 * (uint64_t)queue->held.count);
    return seq_channel_set_pace(r->vm, channel, queue->scale, in->mode);
}

SEQ_OP(FINISH)
{
    uint32_t channel = 0;
    uint64_t work = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    SEQ_TRY(seq_channel_skip(r->vm, channel, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(STOP_CHANNEL)
{
    seq_worklist *unwinding = &r->vm->unwinding;
    uint32_t channel = 0, before = unwinding->count;
    SEQ_TRY(channel_operand(r, in, &channel));
    seq_worklist_push(unwinding, seq_run_continuation(r));
    if (!seq_channel_list_jobs(r->vm, channel, unwinding)) {
        unwinding->count = before;
        return SEQ_ERR_MEMORY;
    }
    seq_worklist_reverse(unwinding, before + 1);
    seq_run_charge(r, unwinding->count - before);
    r->task = 0;
    return SEQ_OK;
}
