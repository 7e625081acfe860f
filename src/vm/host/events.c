/* The host's calls on events, brains and pools. */
#include "vm/behaviour/events.h"
#include "vm/behaviour/pools.h"
#include "vm/host/lookup.h"

static seq_status host_emit(seq_vm *vm, seq_name name, seq_object object, const seq_value *args,
                            size_t count)
{
    uint32_t event = 0, block = 0;
    SEQ_TRY(seq_api_enter_charged(vm));
    SEQ_TRY(seq_symbol_by_name(vm, name, SEQ_KIND_BIT(EVENT), &event));
    if (object.id && !seq_alive(vm, object))
        return seq_refuse_id(vm, SEQ_TYPE_OBJECT, object.id);
    if (!seq_args_alloc(vm, event, &block))
        return SEQ_ERR_MEMORY;
    seq_status status = seq_args_import(vm, event, args, count, block);
    if (status == SEQ_OK)
        return seq_event_send(vm, event, object.id, block, 0);
    seq_args_free(vm, event, block);
    return status;
}

seq_status seq_emit(seq_vm *vm, seq_name event, seq_object object, const seq_value *args,
                    size_t arg_count)
{
    return seq_api_leave(vm, host_emit(vm, event, object, args, arg_count));
}

static seq_status find_state(seq_vm *vm, seq_object object, seq_name pool, seq_name name,
                             uint32_t *machine, uint32_t *state)
{
    uint32_t index = 0, symbol = 0;
    SEQ_TRY(seq_object_require(vm, object, &index));
    SEQ_TRY(seq_symbol_by_name(vm, pool, SEQ_KIND_BIT(POOL), &symbol));
    SEQ_TRY(seq_state_by_name(vm, symbol, name, state));
    return seq_pool_find(vm, symbol, object.id, NULL, machine, NULL);
}

static seq_status import_source(seq_vm *vm, seq_value source, seq_slot *slot)
{
    if (source.type != SEQ_TYPE_STRING && source.type != SEQ_TYPE_OBJECT)
        return seq_refuse(vm, SEQ_ERR_TYPE, "a source is a string or an object");
    /* A source's requests outlive it, and can be released after it. */
    slot->bits = source.as.object.id;
    return source.type == SEQ_TYPE_STRING ? seq_value_import(vm, source, source.type, slot)
                                          : SEQ_OK;
}

static seq_status host_request(seq_vm *vm, seq_object object, seq_name pool, seq_name state,
                               const seq_request_options *options)
{
    seq_slot source = {0};
    seq_demand demand = {.timed = options->seconds != 0,
                         .ranked = options->priority != NULL,
                         .restart = options->restart,
                         .seconds = options->seconds,
                         .priority = options->priority ? *options->priority : 0,
                         .source_type = options->source.type};
    SEQ_TRY(seq_api_enter_charged(vm));
    SEQ_TRY(find_state(vm, object, pool, state, &demand.machine, &demand.state));
    if (options->source.type != SEQ_TYPE_NONE)
        SEQ_TRY(import_source(vm, options->source, &source));
    demand.source = source.bits;
    return seq_pool_request(vm, 0, &demand);
}

seq_status seq_request(seq_vm *vm, seq_object object, seq_name pool, seq_name state,
                       const seq_request_options *options)
{
    return seq_api_leave(
        vm, host_request(vm, object, pool, state, options ? options : &(seq_request_options){0}));
}

static seq_status host_release(seq_vm *vm, seq_object object, seq_name pool, seq_name name)
{
    uint32_t machine = 0, state = 0;
    SEQ_TRY(seq_api_enter(vm));
    SEQ_TRY(find_state(vm, object, pool, name, &machine, &state));
    return seq_pool_release_state(vm, 0, machine, state);
}

seq_status seq_release(seq_vm *vm, seq_object object, seq_name pool, seq_name state)
{
    return seq_api_leave(vm, host_release(vm, object, pool, state));
}

static seq_status host_release_source(seq_vm *vm, seq_object id, seq_value source)
{
    uint32_t object = 0;
    uint64_t work = 0;
    seq_slot slot = {0};
    SEQ_TRY(seq_object_enter(vm, id, &object));
    SEQ_TRY(import_source(vm, source, &slot));
    return seq_pool_release_source(vm, 0, object, source.type, slot.bits, &work);
}

seq_status seq_release_source(seq_vm *vm, seq_object object, seq_value source)
{
    return seq_api_leave(vm, host_release_source(vm, object, source));
}

const char *seq_current(seq_vm *vm, seq_object object, seq_name machine)
{
    uint32_t index = 0, symbol = 0;
    seq_kinds kinds = SEQ_KIND_BIT(BRAIN) | SEQ_KIND_BIT(POOL);
    if (seq_record(vm, seq_object_require(vm, object, &index)) != SEQ_OK ||
        seq_record(vm, seq_symbol_by_name(vm, machine, kinds, &symbol)) != SEQ_OK)
        return NULL;
    uint32_t running = seq_machine_on(vm, index, symbol);
    if (running)
        return seq_symbol_name(vm, seq_machine_state(vm, running));
    /* That is an answer and no mistake, so on_message hears nothing. */
    vm->own.error = SEQ_ERR_NAME;
    return NULL;
}

double seq_weight(seq_vm *vm, seq_object object, seq_name pool, seq_name state)
{
    uint32_t machine = 0, symbol = 0;
    if (seq_record(vm, find_state(vm, object, pool, state, &machine, &symbol)) != SEQ_OK)
        return 0;
    seq_float_mode mode = {0};
    seq_float_mode_reset(&mode);
    double weight = seq_pool_weight(vm, machine, symbol);
    seq_float_mode_restore(&mode);
    return weight;
}
