/* The instructions of events, brains and pools. */
#include "program/pure.h"
#include "vm/behaviour/events.h"
#include "vm/behaviour/pools.h"
#include "vm/interpret/bodies.h"
#include "vm/world/objects.h"
#include "vm/world/values.h"

/* ---- Events ---- */

SEQ_OP(EMIT)
{
    seq_vm *vm = r->vm;
    uint64_t object = seq_run_bits(r, in->a);
    uint32_t slots = seq_symbol_at(vm, in->b)->param_slots, args = 0;
    if (in->a != SEQ_NO_OPERAND && !seq_object_resolve(vm, object))
        return SEQ_OK;
    if (!seq_args_alloc(vm, in->b, &args))
        return SEQ_ERR_MEMORY;
    seq_run_find_spaces(r);
    memcpy(vm->store.words.at + args, seq_run_args(r, in), slots * sizeof(seq_slot));
    seq_run_charge(r,
                   SEQ_COST_EVENT + slots +
                       2 * (uint64_t)seq_audience_size(vm, seq_audience_find(vm, in->b, object)));
    return seq_event_send(vm, in->b, object, args, r->task);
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
    return seq_run_waits_if(r, true, SEQ_WAIT_EVENT);
}

/* ---- Brains ---- */

SEQ_OP(LISTEN)
{
    SEQ_TRY(seq_listen(r->vm, r->task, in->b, listened_object(r, in->c), in->a));
    seq_run_charge(r, SEQ_COST_TIMER);
    seq_run_task(r)->pc = seq_run_body(r, in->a)->end;
    return SEQ_OK;
}

SEQ_OP(GOTO)
{
    seq_run_charge(r, SEQ_COST_JOB);
    seq_machine_go(r->vm, seq_run_frame(r)->machine, in->a, r->task);
    return seq_run_waits(r, SEQ_WAIT_REST);
}

/* ---- Pools ---- */

SEQ_OP(POOL)
{
    seq_run_charge(r, SEQ_COST_TASK + seq_symbol_at(r->vm, in->b)->state_count);
    return seq_pool_open(r->vm, r->task, in->c, in->mode);
}

SEQ_OP(CURRENT)
{
    seq_vm *vm = r->vm;
    uint32_t machine = 0;
    SEQ_TRY(seq_pool_find(vm, in->b, seq_run_slot(r, in->c)->bits, NULL, &machine, NULL));
    seq_run_slot(r, in->a)->bits = seq_string_id(vm, vm->links.at[seq_machine_state(vm, machine)]);
    return SEQ_OK;
}

SEQ_OP(WEIGHT)
{
    uint32_t machine = 0, state = 0;
    SEQ_TRY(seq_pool_find(r->vm, in->b, seq_run_slot(r, in->c)->bits, &seq_run_slot(r, in->d)->bits,
                          &machine, &state));
    seq_pure_number(seq_run_slot(r, in->a), seq_pool_weight(r->vm, machine, state));
    return SEQ_OK;
}

SEQ_OP(REQUEST)
{
    const seq_slot *clauses = seq_run_slot(r, in->d);
    uint64_t object = seq_run_slot(r, in->a)->bits;
    if (!seq_object_resolve(r->vm, object))
        return SEQ_OK;
    seq_demand demand = {.timed = in->mode & SEQ_REQUEST_FOR,
                         .ranked = in->mode & SEQ_REQUEST_PRIORITY,
                         .restart = in->mode & SEQ_REQUEST_RESTART,
                         .seconds = clauses[0].number,
                         .priority = clauses[1].number,
                         .source_type = in->type,
                         .source = clauses[2].bits};
    SEQ_TRY(seq_pool_find(r->vm, in->b, object, &seq_run_slot(r, in->c)->bits, &demand.machine,
                          &demand.state));
    seq_run_charge(r, SEQ_COST_JOB);
    return seq_pool_request(r->vm, r->task, &demand);
}

SEQ_OP(RELEASE)
{
    uint64_t object = seq_run_slot(r, in->a)->bits;
    uint32_t machine = 0, state = 0;
    if (!seq_object_resolve(r->vm, object))
        return SEQ_OK;
    SEQ_TRY(seq_pool_find(r->vm, in->b, object, &seq_run_slot(r, in->c)->bits, &machine, &state));
    seq_run_charge(r, SEQ_COST_PROPERTY);
    return seq_pool_release_state(r->vm, r->task, machine, state);
}

SEQ_OP(RELEASE_SOURCE)
{
    uint32_t object = seq_object_resolve(r->vm, seq_run_slot(r, in->a)->bits);
    uint64_t work = SEQ_COST_PROPERTY;
    if (object)
        SEQ_TRY(seq_pool_release_source(r->vm, r->task, object, in->type,
                                        seq_run_slot(r, in->b)->bits, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}
