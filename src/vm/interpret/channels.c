/* The instructions that start jobs, and that steer channels and wait for them. */
#include "vm/behaviour/holding.h"
#include "vm/behaviour/host_actions.h"
#include "vm/interpret/bodies.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/jobs.h"
#include "vm/tasks/pace.h"
#include "vm/world/values.h"

SEQ_OP(JOB)
{
    seq_vm *vm = r->vm;
    uint32_t own = seq_task_channel(vm, r->task), channel = own, job = 0;
    if (in->b != SEQ_NO_OPERAND)
        SEQ_TRY(seq_channel_resolve(vm, seq_run_slot(r, in->b)->bits, &channel));
    uint32_t budget = seq_statement_budget(vm, in->a);
    if (!budget)
        return SEQ_ERR_MEMORY;
    if (seq_vm_now(vm) < vm->budgets.at[budget].barred_until) {
        seq_run_task(r)->pc = seq_run_body(r, in->a)->end;
        return SEQ_OK;
    }
    SEQ_TRY(seq_job_reserve(vm, in->mode));
    SEQ_TRY(
        seq_task_start_root(vm, SEQ_TASK_JOB, vm->channels.at[channel].clock, budget, in->a, &job));
    /* Neither a background part nor `finish` reaches into other channels. */
    if (channel == own)
        seq_task_at(vm, job)->flags |= (seq_run_task(r)->flags & (SEQ_BACKGROUND | SEQ_SKIPPED)) |
                                       (in->background ? SEQ_BACKGROUND : 0);
    seq_run_pass_body(r, in->a, job);
    seq_run_charge(r, SEQ_COST_JOB);
    seq_job_submit(vm, job, in->mode ? SEQ_IN_TURN : SEQ_AT_ONCE);
    return SEQ_OK;
}

static seq_status channel_operand(seq_run *r, const seq_instruction *in, uint32_t *channel)
{
    seq_run_charge(r, SEQ_COST_TIMER);
    return seq_channel_resolve(r->vm, seq_run_slot(r, in->a)->bits, channel);
}

SEQ_OP(BLOCK_CHANNEL)
{
    seq_vm *vm = r->vm;
    uint32_t channel = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    if (channel == seq_task_channel(vm, r->task))
        return seq_refuse(
            vm, SEQ_ERR_RANGE, "a task on channel '%s' cannot wait for that channel",
            seq_name_for_message(vm, SEQ_TYPE_CHANNEL, seq_channel_id(vm, channel).id).text);
    bool busy = !seq_channel_is_idle(&vm->channels.at[channel]);
    if (busy) {
        if (!seq_cleanups_reserve(vm, 1) || !seq_worklist_reserve(vm, &vm->agenda, 1))
            return SEQ_ERR_MEMORY;
        uint32_t cleanup = seq_cleanup_add(vm, r->task, SEQ_CLEANUP_BLOCKED);
        seq_cleanup_at(vm, cleanup)->channel = channel;
        seq_ring_add(vm->cleanups.at, vm->channels.at[channel].first_blocked, cleanup, older,
                     newer);
        vm->blocked_task_count++;
    }
    return seq_run_waits_if(r, busy, SEQ_WAIT_CHANNEL);
}

static seq_status set_pace(seq_run *r, uint32_t channel, double scale, bool paused)
{
    uint64_t work = paused ? 0 : 4 * (uint64_t)r->vm->channels.at[channel].held.count;
    SEQ_TRY(seq_channel_set_pace(r->vm, channel, scale, paused, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(TIMESCALE)
{
    uint32_t channel = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    return set_pace(r, channel, seq_run_slot(r, in->b)->number, r->vm->channels.at[channel].paused);
}

SEQ_OP(PAUSE)
{
    uint32_t channel = 0;
    SEQ_TRY(channel_operand(r, in, &channel));
    return set_pace(r, channel, r->vm->channels.at[channel].scale, in->mode);
}

SEQ_OP(HOLD)
{
    uint64_t subject = seq_run_slot(r, in->a)->bits, work = SEQ_COST_JOB;
    uint32_t channel = 0;
    if (in->type == SEQ_TYPE_CHANNEL) {
        SEQ_TRY(channel_operand(r, in, &channel));
        subject = seq_channel_id(r->vm, channel).id;
    }
    SEQ_TRY(seq_hold_begin(r->vm, r->task, subject, seq_run_number(r, in->b, 0), &work));
    seq_run_charge(r, work);
    return SEQ_OK;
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
    uint64_t work = unwinding->count - before;
    seq_channel_cancel_tweens(r->vm, channel, &work);
    seq_run_charge(r, work);
    r->task = 0;
    return SEQ_OK;
}
