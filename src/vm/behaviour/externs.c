/* Host functions and host actions, and the stand-ins that answer for unbound ones. */
#include "vm/interpret/run.h"

static const seq_binding *binding_of(const seq_vm *vm, uint32_t symbol)
{
    return &vm->bindings.at[vm->links.at[symbol]];
}

static seq_status check_stand_in(seq_vm *vm, uint32_t symbol)
{
    const seq_symbol *callee = seq_symbol_at(vm, symbol);
    if (!vm->stand_ins)
        return seq_refuse(vm, SEQ_ERR_NAME, "the host has not bound the extern '%s'",
                          seq_symbol_name(vm, symbol));
    if (callee->body == SEQ_NO_INDEX && callee->type >= SEQ_TYPE_GROUP)
        return seq_refuse(vm, SEQ_ERR_NAME, "the extern '%s' needs a stand-in, after '='",
                          seq_symbol_name(vm, symbol));
    return SEQ_OK;
}

static seq_call call_on(const seq_vm *vm, uint32_t channel)
{
    return (seq_call){.channel = seq_channel_id(vm, channel),
                      .skipping = vm->channels.at[channel].skipping != 0};
}

/* An object that has ended since the host chose it is no fault: the script sees it as gone. */
seq_status seq_result_import(seq_vm *vm, seq_value value, seq_type type, seq_slot *slots)
{
    if (type == SEQ_TYPE_OBJECT && value.type == type && !seq_alive(vm, value.as.object))
        value.as.object.id = 0;
    return seq_value_import(vm, value, type, slots);
}

static const char *call_text(seq_run *r, const seq_instruction *in)
{
    seq_text *text = seq_text_begin(r->vm);
    seq_text_add(text, seq_symbol_name(r->vm, in->b));
    seq_args_write(r->vm, text, in->b, seq_run_args(r, in));
    return seq_text_string(text);
}

SEQ_HOT SEQ_OP(FUNCTION)
{
    seq_vm *vm = r->vm;
    const seq_binding *binding = binding_of(vm, in->b);
    seq_type type = binding->result;
    if (!binding->function)
        SEQ_TRY(check_stand_in(vm, in->b));
    seq_run_charge(r, SEQ_COST_MARK);
    if (seq_is_traced(vm))
        seq_trace_mark(vm, r->task,
                       (seq_activity){.what = SEQ_WHAT_FUNCTION,
                                      .name = seq_symbol_name(vm, in->b),
                                      .text = call_text(r, in)});
    if (!binding->function)
        return seq_run_formula(r, in, seq_type_slots(type));
    if (!seq_args_export(vm, seq_symbol_at(vm, in->b), seq_run_args(r, in)))
        return SEQ_ERR_MEMORY;

    seq_slot result[2] = {{0}};
    seq_call call = call_on(vm, seq_task_channel(vm, r->task));
    call.args = vm->own.values.at;
    call.arg_count = vm->own.values.count;
    if (type != SEQ_TYPE_NONE)
        call.result = seq_value_export(vm, type, result);
    SEQ_CALL_HOST(&vm->own.float_mode, binding->function(binding->user, vm, &call));
    if (type != SEQ_TYPE_NONE) {
        seq_status status = seq_result_import(vm, call.result, type, result);
        if (status != SEQ_OK)
            return seq_refuse(vm, status, "the host's answer to '%s' is no valid %s",
                              seq_symbol_name(vm, in->b), seq_type_name(type));
        memcpy(seq_task_operand(vm, r->task, in->a), result, seq_type_slots(type) * sizeof *result);
    }
    seq_run_heed_host(r);
    return SEQ_OK;
}

/* ---- Host actions ---- */

SEQ_OP(STAND_IN)
{
    if (binding_of(r->vm, in->b)->action.begin)
        return SEQ_OK;
    SEQ_TRY(check_stand_in(r->vm, in->b));
    return seq_run_formula(r, in, SEQ_HOSTED_SLOTS);
}

static seq_call hosted_call(const seq_vm *vm, uint32_t cleanup)
{
    const seq_cleanup *at = &vm->cleanups.at[cleanup];
    seq_call call = call_on(vm, at->hosted.channel);
    seq_time elapsed = seq_reading(&vm->motion, at->hosted.channel) - at->hosted.start;
    call.token.id = seq_id_make(vm, SEQ_ID_TOKEN, cleanup, at->generation);
    call.timescale = at->hosted.rate;
    call.elapsed = (double)elapsed / (double)SEQ_SECOND * at->hosted.rate;
    return call;
}

void seq_hosted_end(seq_vm *vm, uint32_t task, seq_worklist *tell)
{
    uint32_t cleanup = seq_cleanup_loosen(vm, task);
    seq_ring_remove(vm->cleanups.at, vm->hosted, cleanup, older, newer);
    const seq_hosted *hosted = &vm->cleanups.at[cleanup].hosted;
    vm->updated_hosted -= hosted->updated;
    if (tell && hosted->by_host)
        seq_worklist_push(tell, (seq_work_item){.kind = SEQ_DO_CANCEL_HOSTED, .index = cleanup});
    else
        seq_cleanup_free(vm, cleanup);
}

void seq_hosted_complete(seq_vm *vm, uint32_t cleanup, seq_worklist *tell)
{
    uint32_t task = vm->cleanups.at[cleanup].task;
    seq_timer_cancel(vm, task);
    seq_hosted_end(vm, task, tell);
    seq_wait_ends(vm, task, SEQ_DONE);
    if (vm->own.beginning != task)
        seq_task_resume_later(vm, task);
}

static seq_status hosted_reserve(seq_run *r, const seq_instruction *in, bool by_host,
                                 seq_timers *timers)
{
    seq_vm *vm = r->vm;
    bool room = seq_cleanups_reserve(vm, 1) && seq_worklist_reserve(vm, &vm->asked, 1) &&
                (by_host ? seq_args_export(vm, seq_symbol_at(vm, in->b), seq_run_args(r, in))
                         : seq_timers_reserve(SEQ_MEMORY(vm), &vm->timer_memory, timers));
    return room ? SEQ_OK : SEQ_ERR_MEMORY;
}

SEQ_OP(HOSTED)
{
    seq_vm *vm = r->vm;
    seq_binding binding = *binding_of(vm, in->b);
    uint32_t task = r->task, channel = seq_task_channel(vm, task);
    seq_channel_record *queue = &vm->channels.at[channel];
    bool by_host = binding.action.begin, answers = binding.result != SEQ_TYPE_NONE;
    double scale = seq_run_number(r, in->d, 1), rate = seq_task_context(vm, task)->rate * scale;
    seq_time duration = 0;
    SEQ_TRY(seq_scale_check(vm, scale));
    if (!by_host)
        SEQ_TRY(seq_duration_check(vm, seq_run_slot(r, in->a)[2].number, rate, &duration));
    SEQ_TRY(hosted_reserve(r, in, by_host, answers ? &queue->unskippable : &queue->timers));

    uint32_t cleanup = seq_cleanup_add(vm, task, SEQ_CLEANUP_HOSTED, 0);
    vm->cleanups.at[cleanup].hosted = (seq_hosted){.start = seq_reading(&vm->motion, channel),
                                                   .rate = rate,
                                                   .binding = vm->links.at[in->b],
                                                   .channel = (uint16_t)channel,
                                                   .by_host = by_host,
                                                   .updated = binding.action.update != NULL};
    vm->updated_hosted += binding.action.update != NULL;
    seq_ring_add(vm->cleanups.at, vm->hosted, cleanup, older, newer);
    seq_run_charge(r, SEQ_COST_MARK + SEQ_COST_TIMER);
    if (seq_is_traced(vm))
        call_text(r, in);
    seq_wait_begins(vm, task, SEQ_WAIT_HOST);

    /* What ends in the instant it begins does not wait. */
    vm->own.beginning = task;
    if (by_host) {
        seq_call call = hosted_call(vm, cleanup);
        call.args = vm->own.values.at;
        call.arg_count = vm->own.values.count;
        SEQ_CALL_HOST(&vm->own.float_mode, binding.action.begin(binding.user, vm, &call));
    }
    if (seq_task_at(vm, task)->wait == SEQ_WAIT_HOST) {
        if ((vm->channels.at[channel].skipping && !answers) || (!by_host && !duration))
            seq_hosted_complete(vm, cleanup, &vm->asked);
        else if (!by_host)
            seq_timer_set(vm, task, channel, duration,
                          answers ? SEQ_TIMER_UNSKIPPABLE : seq_task_timer_class(vm, task));
    }
    vm->own.beginning = 0;
    if (seq_task_at(vm, task)->wait == SEQ_WAIT_HOST)
        r->task = 0;
    seq_run_heed_host(r);
    return SEQ_OK;
}

void seq_hosted_call(seq_vm *vm, seq_work_item item)
{
    const seq_cleanup *cleanup = &vm->cleanups.at[item.index];
    bool cancels = item.kind == SEQ_DO_CANCEL_HOSTED;
    if (!cancels && (cleanup->generation != item.generation || cleanup->kind != SEQ_CLEANUP_HOSTED))
        return;
    seq_binding binding = vm->bindings.at[cleanup->hosted.binding];
    seq_callback *callback = cancels ? binding.action.cancel : binding.action.update;
    seq_call call = hosted_call(vm, item.index);
    if (cancels)
        seq_cleanup_free(vm, item.index);
    if (callback)
        SEQ_CALL_HOST(&vm->own.float_mode, callback(binding.user, vm, &call));
}

bool seq_hosted_schedule_updates(seq_vm *vm)
{
    if (!seq_worklist_reserve(vm, &vm->agenda, vm->updated_hosted))
        return false;
    for (uint32_t t = vm->hosted; t; t = seq_ring_after(vm->cleanups.at, vm->hosted, t, newer)) {
        const seq_cleanup *cleanup = &vm->cleanups.at[t];
        if (cleanup->hosted.updated && !vm->channels.at[cleanup->hosted.channel].paused)
            seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_UPDATE_HOSTED,
                                                           .index = t,
                                                           .generation = cleanup->generation});
    }
    return true;
}
