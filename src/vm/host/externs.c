/* The host's calls on externs: checking and binding them, and ending host actions. */
#include "vm/behaviour/host_actions.h"
#include "vm/host/lookup.h"
#include "vm/world/link.h"

static seq_status action_finish(seq_vm *vm, seq_token token, const seq_value *result)
{
    SEQ_TRY(seq_api_enter(vm));
    uint32_t cleanup = seq_id_index(token.id, SEQ_ID_TOKEN);
    if (cleanup >= vm->cleanups.count || vm->cleanups.at[cleanup].kind != SEQ_CLEANUP_HOSTED ||
        vm->cleanups.at[cleanup].generation != seq_id_generation(vm, token.id))
        return seq_refuse(vm, SEQ_ERR_STALE, "%s",
                          token.id ? "the action has ended, or belongs to another VM"
                                   : "the token is zero");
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
    SEQ_TRY(seq_symbol_by_text(vm, name, 1U << kind, &symbol));
    if (action && !action->begin)
        return seq_refuse(vm, SEQ_ERR_RANGE, "the action for '%s' has no `begin`", name);
    seq_extern_binding *binding = &vm->bindings.at[vm->links.at[symbol]];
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

#define EXTERN_KINDS (SEQ_KIND_BIT(FUNCTION) | SEQ_KIND_BIT(ACTION))

size_t seq_unbound_externs(const seq_vm *vm, const char **names, size_t capacity)
{
    size_t count = 0;
    for (uint32_t symbol = 0; symbol < vm->program->symbols.count; symbol++) {
        if (!(EXTERN_KINDS >> seq_symbol_at(vm, symbol)->kind & 1))
            continue;
        if (seq_binding_is_bound(&vm->bindings.at[vm->links.at[symbol]]))
            continue;
        if (names && count < capacity)
            names[count] = seq_symbol_name(vm, symbol);
        count++;
    }
    return count;
}

static seq_type type_from_host(seq_full_type given)
{
    return given.type == SEQ_TYPE_LIST ? seq_list_of(given.member_type) : given.type;
}

static seq_status check_extern(seq_vm *vm, const char *name, const seq_full_type *params,
                               size_t count, const seq_full_type *result)
{
    uint32_t symbol = 0;
    SEQ_TRY(seq_symbol_by_text(vm, name, EXTERN_KINDS, &symbol));
    const seq_symbol *declared = seq_symbol_at(vm, symbol), *param = declared + 1;
    if (count != declared->count || (count && !params))
        return seq_refuse(vm, SEQ_ERR_TYPE,
                          "the script gives '%s' %u parameters, and the host gives it %llu", name,
                          declared->count, params ? (unsigned long long)count : 0);
    for (uint32_t i = 0; i < count; i++)
        if (type_from_host(params[i]) != param[i].type)
            return seq_refuse(
                vm, SEQ_ERR_TYPE,
                "the parameter '%s' of '%s' has type %s in the script, and %s in the host",
                seq_symbol_name(vm, symbol + 1 + i), name, seq_type_name(param[i].type),
                seq_type_name(type_from_host(params[i])));
    if (result && type_from_host(*result) != declared->type)
        return seq_refuse(vm, SEQ_ERR_TYPE,
                          "the result of '%s' has type %s in the script, and %s in the host", name,
                          seq_type_name(declared->type), seq_type_name(type_from_host(*result)));
    return SEQ_OK;
}

seq_status seq_extern_check(seq_vm *vm, const char *name, const seq_full_type *params, size_t count,
                            const seq_full_type *result)
{
    return seq_record(vm, check_extern(vm, name, params, count, result));
}
