/* A host action from its beginning to its end. */
#include "vm/behaviour/host_actions.h"

#include "vm/tasks/faults.h"
#include "vm/tasks/skipping.h"
#include "vm/tasks/tickets.h"
#include "vm/tasks/trace.h"
#include "vm/world/link.h"
#include "vm/world/values.h"

uint32_t seq_hosted_begin(seq_vm *vm, uint32_t task, uint32_t symbol, double rate)
{
    const seq_host_action *action = &vm->bindings.at[vm->links.at[symbol]].action;
    uint32_t cleanup = seq_cleanup_add(vm, task, SEQ_CLEANUP_HOSTED);
    seq_cleanup_at(vm, cleanup)->hosted =
        (seq_hosted){.start = seq_unleapt_reading(vm, seq_task_at(vm, task)->clock),
                     .rate = rate,
                     .binding = vm->links.at[symbol],
                     .by_host = action->begin != NULL,
                     .updated = action->update != NULL};
    vm->updated_host_action_count += action->update != NULL;
    seq_ring_add(vm->cleanups.at, vm->first_host_action, cleanup, older, newer);
    seq_wait_begins(vm, task, SEQ_WAIT_HOST);
    return cleanup;
}

seq_time seq_stand_in_due(const seq_vm *vm, uint32_t task)
{
    const seq_task *record = seq_task_at(vm, task);
    return seq_time_add(seq_cleanup_at(vm, record->last_cleanup)->hosted.start +
                            vm->schedules.at[record->clock].leapt,
                        record->awaited.duration);
}

void seq_stand_in_start(seq_vm *vm, uint32_t task, seq_time duration)
{
    seq_task *record = seq_task_at(vm, task);
    record->awaited.duration = duration;
    record->awaited.due = seq_stand_in_due(vm, task);
    record->timer = seq_timer_set(vm, record->clock, record->awaited.due, SEQ_OWNER_TASK, task);
}

static seq_hosted_moment hosted_moment(const seq_vm *vm, const seq_cleanup *cleanup)
{
    uint32_t channel = seq_task_channel(vm, cleanup->task);
    return (seq_hosted_moment){
        .elapsed =
            seq_unleapt_reading(vm, seq_task_at(vm, cleanup->task)->clock) - cleanup->hosted.start,
        .channel = (uint16_t)channel,
        .skipping = seq_skipping(vm, cleanup->task, &vm->channels.at[channel])};
}

seq_call seq_hosted_call_of(const seq_vm *vm, uint32_t cleanup)
{
    const seq_cleanup *record = seq_cleanup_at(vm, cleanup);
    seq_hosted_moment moment =
        record->kind == SEQ_CLEANUP_HOSTED ? hosted_moment(vm, record) : record->hosted.last;
    return (seq_call){.channel = seq_channel_id(vm, moment.channel),
                      .skipping = moment.skipping,
                      .token.id = seq_id_make(vm, SEQ_ID_TOKEN, cleanup, record->generation),
                      .timescale = record->hosted.rate,
                      .elapsed = (double)moment.elapsed / (double)SEQ_SECOND * record->hosted.rate};
}

bool seq_hosted_is_cut_short(const seq_vm *vm, uint32_t cleanup)
{
    const seq_cleanup *record = seq_cleanup_at(vm, cleanup);
    return seq_task_is_skipping(vm, seq_task_at(vm, record->task)) &&
           vm->bindings.at[record->hosted.binding].result == SEQ_TYPE_NONE;
}

void seq_hosted_end(seq_vm *vm, uint32_t task, seq_worklist *tell)
{
    uint32_t cleanup = seq_cleanup_loosen(vm, task);
    seq_cleanup *record = seq_cleanup_at(vm, cleanup);
    seq_ring_remove(vm->cleanups.at, vm->first_host_action, cleanup, older, newer);
    vm->updated_host_action_count -= record->hosted.updated;
    if (tell && record->hosted.by_host && !record->hosted.begins_again) {
        record->hosted.last = hosted_moment(vm, record);
        seq_worklist_push(tell, (seq_work_item){.kind = SEQ_DO_CANCEL_HOSTED, .index = cleanup});
    } else {
        seq_cleanup_free(vm, cleanup);
    }
}

void seq_hosted_complete(seq_vm *vm, uint32_t cleanup, seq_worklist *tell)
{
    uint32_t task = seq_cleanup_at(vm, cleanup)->task;
    seq_timer_cancel(vm, seq_task_at(vm, task)->clock, &seq_task_at(vm, task)->timer);
    seq_hosted_end(vm, task, tell);
    seq_wait_ends(vm, task, SEQ_DONE);
    if (vm->own.beginning_task != task)
        seq_task_resume_later(vm, task);
}

void seq_hosted_call(seq_vm *vm, seq_work_item item)
{
    const seq_cleanup *cleanup = seq_cleanup_at(vm, item.index);
    bool cancels = item.kind == SEQ_DO_CANCEL_HOSTED;
    if (!cancels && (cleanup->generation != item.version || cleanup->kind != SEQ_CLEANUP_HOSTED))
        return;
    seq_extern_binding binding = vm->bindings.at[cleanup->hosted.binding];
    seq_callback *callback = cancels ? binding.action.cancel : binding.action.update;
    seq_call call = seq_hosted_call_of(vm, item.index);
    if (cancels)
        seq_cleanup_free(vm, item.index);
    if (callback)
        SEQ_CALL_HOST(&vm->own.float_mode, callback(binding.user, vm, &call));
}

static uint32_t hosted_after(const seq_vm *vm, uint32_t cleanup)
{
    return seq_ring_after(vm->cleanups.at, vm->first_host_action, cleanup, newer);
}

bool seq_hosted_schedule_updates(seq_vm *vm)
{
    if (!seq_worklist_reserve(vm, &vm->agenda, vm->updated_host_action_count))
        return false;
    for (uint32_t c = vm->first_host_action; c; c = hosted_after(vm, c)) {
        const seq_cleanup *cleanup = seq_cleanup_at(vm, c);
        if (cleanup->hosted.updated && !vm->channels.at[seq_task_channel(vm, cleanup->task)].paused)
            seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_UPDATE_HOSTED,
                                                           .index = c,
                                                           .version = cleanup->generation});
    }
    return true;
}

bool seq_hosted_schedule_beginnings(seq_vm *vm)
{
    if (!seq_worklist_reserve(vm, &vm->asked, vm->cleanups.live))
        return false;
    for (uint32_t c = vm->first_host_action; c; c = hosted_after(vm, c))
        if (seq_cleanup_at(vm, c)->hosted.begins_again)
            seq_worklist_push(&vm->asked,
                              (seq_work_item){.kind = SEQ_DO_BEGIN_HOSTED,
                                              .index = c,
                                              .version = seq_cleanup_at(vm, c)->generation});
    vm->host_actions_begin_again = false;
    return true;
}

bool seq_hosted_begin_again(seq_vm *vm, seq_work_item item)
{
    seq_cleanup *cleanup = seq_cleanup_at(vm, item.index);
    if (cleanup->generation != item.version || cleanup->kind != SEQ_CLEANUP_HOSTED)
        return true;
    const seq_instruction *in = seq_task_instruction(vm, seq_task_at(vm, cleanup->task));
    const seq_symbol *callee = seq_symbol_at(vm, in->b);
    seq_extern_binding binding = vm->bindings.at[cleanup->hosted.binding];
    if (!binding.action.begin) {
        /* Its stand-in's time is not known any more, so it is over at once. */
        if (vm->stand_ins)
            seq_hosted_complete(vm, item.index, NULL);
        else
            seq_task_fail(vm, cleanup->task,
                          seq_refuse(vm, SEQ_ERR_NAME, "the host has not bound the extern '%s'",
                                     seq_symbol_name(vm, in->b)));
        return true;
    }
    if (!seq_args_export(vm, callee,
                         callee->count ? seq_task_operand(vm, cleanup->task, in->c) : NULL))
        return false;
    cleanup->hosted.begins_again = false;
    vm->updated_host_action_count += cleanup->hosted.updated = binding.action.update != NULL;
    seq_call call = seq_hosted_call_of(vm, item.index);
    call.args = vm->own.values.at;
    call.arg_count = vm->own.values.count;
    call.resumed = true;
    SEQ_CALL_HOST(&vm->own.float_mode, binding.action.begin(binding.user, vm, &call));
    return true;
}

seq_status seq_channel_skip(seq_vm *vm, uint32_t channel, uint64_t *work)
{
    /* Each host action has a cleanup, and puts two items on the agenda when it is cut short. */
    if (vm->first_host_action &&
        !seq_worklist_reserve(vm, &vm->agenda, 2 * (size_t)vm->cleanups.live))
        return SEQ_ERR_MEMORY;
    if (!seq_channel_skip_jobs(vm, channel, work))
        return SEQ_OK;
    for (uint32_t c = vm->first_host_action, next; c; c = next, ++*work) {
        next = hosted_after(vm, c);
        if (seq_task_at(vm, seq_cleanup_at(vm, c)->task)->wait == SEQ_WAIT_HOST &&
            seq_hosted_is_cut_short(vm, c))
            seq_hosted_complete(vm, c, &vm->agenda);
    }
    return SEQ_OK;
}
