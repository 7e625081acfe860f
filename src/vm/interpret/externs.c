/* The instructions that call the host, and the stand-ins that answer for unbound externs. */
#include "vm/behaviour/host_actions.h"
#include "vm/interpret/run.h"
#include "vm/tasks/skipping.h"
#include "vm/tasks/trace.h"
#include "vm/world/link.h"
#include "vm/world/values.h"

SEQ_INLINE const seq_extern_binding *binding_of(const seq_vm *vm, uint32_t symbol)
{
    return &vm->bindings.at[vm->links.at[symbol]];
}

static seq_status check_stand_in(seq_vm *vm, uint32_t symbol)
{
    const seq_symbol *callee = seq_symbol_at(vm, symbol);
    if (!vm->stand_ins)
        return seq_refuse(vm, SEQ_ERR_NAME, "the host has not bound the extern '%s'",
                          seq_symbol_name(vm, symbol));
    if (callee->body == SEQ_NO_INDEX &&
        (callee->type == SEQ_TYPE_GROUP || callee->type == SEQ_TYPE_CHANNEL))
        return seq_refuse(vm, SEQ_ERR_NAME, "the extern '%s' needs a stand-in, after '='",
                          seq_symbol_name(vm, symbol));
    return SEQ_OK;
}

/* Leaves the call as it reads in own.text. */
static const char *call_text(seq_run *r, const seq_instruction *in)
{
    seq_text *text = seq_text_begin(r->vm);
    seq_text_add(text, seq_symbol_name(r->vm, in->b));
    seq_args_write(r->vm, text, in->b, seq_run_args(r, in));
    return seq_text_string(text);
}

/* ---- Functions ---- */

SEQ_APART static void trace_call(seq_run *r, const seq_instruction *in)
{
    seq_trace_mark(r->vm, r->task,
                   (seq_activity){.what = SEQ_WHAT_FUNCTION,
                                  .name = seq_symbol_name(r->vm, in->b),
                                  .text = call_text(r, in)});
}

SEQ_APART static seq_status take_answer(seq_run *r, const seq_instruction *in, seq_type type,
                                        const seq_value *answer)
{
    seq_slot result[2] = {{0}};
    seq_status status = seq_result_import(r->vm, *answer, type, result);
    if (status != SEQ_OK)
        return seq_refuse(r->vm, status, "the host's answer to '%s' is no valid %s",
                          seq_symbol_name(r->vm, in->b), seq_type_name(type));
    memcpy(seq_task_operand(r->vm, r->task, in->a), result, seq_type_slots(type) * sizeof *result);
    return SEQ_OK;
}

SEQ_OP(FUNCTION)
{
    static const seq_slot zeros[2];
    seq_vm *vm = r->vm;
    const seq_extern_binding *binding = binding_of(vm, in->b);
    seq_type type = binding->result;
    if (!binding->function)
        SEQ_TRY(check_stand_in(vm, in->b));
    seq_run_charge(r, SEQ_COST_CALLBACK);
    if (seq_is_traced(vm))
        trace_call(r, in);
    if (!binding->function)
        return seq_run_formula(r, in, seq_type_slots(type));
    if (!seq_args_export(vm, seq_symbol_at(vm, in->b), seq_run_args(r, in)))
        return SEQ_ERR_MEMORY;

    uint32_t channel = seq_task_channel(vm, r->task);
    seq_call call = {.args = vm->own.values.at,
                     .arg_count = vm->own.values.count,
                     .result.type = type,
                     .channel = seq_channel_id(vm, channel),
                     .skipping = seq_skipping(vm, r->task, &vm->channels.at[channel])};
    if (type != SEQ_TYPE_NONE && type != SEQ_TYPE_NUMBER)
        call.result = seq_value_export(vm, type, zeros);
    SEQ_CALL_HOST(&vm->own.float_mode, binding->function(binding->user, vm, &call));
    seq_run_find_spaces(r);
    if (type == SEQ_TYPE_NUMBER && call.result.type == type)
        seq_run_slot(r, in->a)->number = call.result.as.number;
    else if (type != SEQ_TYPE_NONE)
        SEQ_TRY(take_answer(r, in, type, &call.result));
    seq_run_after_callback(r);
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

static seq_status hosted_reserve(seq_run *r, const seq_instruction *in, bool by_host)
{
    seq_vm *vm = r->vm;
    bool room = seq_cleanups_reserve(vm, 1) && seq_worklist_reserve(vm, &vm->asked, 1) &&
                (by_host ? seq_args_export(vm, seq_symbol_at(vm, in->b), seq_run_args(r, in))
                         : seq_timer_reserve(vm, seq_run_task(r)->clock));
    return room ? SEQ_OK : SEQ_ERR_MEMORY;
}

SEQ_OP(HOSTED)
{
    seq_vm *vm = r->vm;
    seq_extern_binding binding = *binding_of(vm, in->b);
    uint32_t task = r->task;
    bool by_host = binding.action.begin;
    double scale = seq_run_number(r, in->d, 1), rate = seq_run_frame(r)->rate * scale;
    seq_time duration = 0;
    SEQ_TRY(seq_scale_check(vm, scale));
    if (!by_host)
        SEQ_TRY(seq_duration_check(vm, seq_run_slot(r, in->a)[2].number, rate, &duration));
    SEQ_TRY(hosted_reserve(r, in, by_host));
    seq_run_charge(r, SEQ_COST_CALLBACK + SEQ_COST_TIMER);
    if (seq_is_traced(vm))
        call_text(r, in);
    uint32_t cleanup = seq_hosted_begin(vm, task, in->b, rate);

    /* What ends in the instant it begins does not wait. */
    vm->own.beginning_task = task;
    if (by_host) {
        seq_call call = seq_hosted_call_of(vm, cleanup);
        call.args = vm->own.values.at;
        call.arg_count = vm->own.values.count;
        SEQ_CALL_HOST(&vm->own.float_mode, binding.action.begin(binding.user, vm, &call));
    }
    if (seq_task_at(vm, task)->wait == SEQ_WAIT_HOST) {
        if (seq_hosted_is_cut_short(vm, cleanup) || (!by_host && !duration))
            seq_hosted_complete(vm, cleanup, &vm->asked);
        else if (!by_host)
            seq_stand_in_start(vm, task, duration);
    }
    vm->own.beginning_task = 0;
    if (seq_task_at(vm, task)->wait == SEQ_WAIT_HOST)
        r->task = 0;
    seq_run_after_callback(r);
    return SEQ_OK;
}
