/* The host's calls on externs: binding them, and ending host actions. */
#include "vm/vm.h"

static seq_status action_finish(seq_vm *vm, seq_token token, const seq_value *result)
{
    SEQ_TRY(seq_api_enter(vm));
    uint32_t cleanup = seq_id_index(token.id, SEQ_ID_TOKEN);
    if (cleanup >= vm->cleanups.count || vm->cleanups.at[cleanup].kind != SEQ_CLEANUP_HOSTED ||
        vm->cleanups.at[cleanup].generation != seq_id_generation(vm, token.id))
        return SEQ_ERR_STALE;
    uint32_t task = vm->cleanups.at[cleanup].task;
    seq_type type = vm->bindings.at[vm->cleanups.at[cleanup].hosted.binding].result;
    seq_slot slots[2] = {{0}};
    SEQ_TRY(seq_result_import(vm, result ? *result : (seq_value){0}, type, slots));
    memcpy(seq_task_operand(vm, task, seq_task_instruction(vm, seq_task_at(vm, task))->a), slots,
           sizeof slots);
    seq_hosted_complete(vm, cleanup, NULL);
    return SEQ_OK;
}

seq_status seq_action_finish(seq_vm *vm, seq_token token, const seq_value *result)
{
    return seq_api_leave(vm, action_finish(vm, token, result));
}

static seq_status bind_extern(seq_vm *vm, const char *name, seq_kind kind, seq_callback *function,
                              const seq_host_action *action, void *user)
{
    uint32_t symbol = 0;
    SEQ_TRY(seq_api_enter(vm));
    SEQ_TRY(seq_symbol_find(vm, seq_name_of(vm, name), SEQ_NS_CALLABLE, &symbol));
    if (seq_symbol_at(vm, symbol)->kind != kind)
        return SEQ_ERR_NAME;
    if (action && !action->begin)
        return SEQ_ERR_RANGE;
    seq_binding *binding = &vm->bindings.at[vm->links.at[symbol]];
    binding->function = function;
    binding->action = action ? *action : (seq_host_action){0};
    binding->user = user;
    return SEQ_OK;
}

seq_status seq_bind(seq_vm *vm, const char *name, seq_callback *function, void *user)
{
    return seq_api_leave(vm, bind_extern(vm, name, SEQ_KIND_FUNCTION, function, NULL, user));
}

seq_status seq_bind_action(seq_vm *vm, const char *name, const seq_host_action *action, void *user)
{
    return seq_api_leave(vm, bind_extern(vm, name, SEQ_KIND_ACTION, NULL, action, user));
}
