/* `let` functions and stand-ins. They never wait, so one stack of frames serves all tasks. */
#include "vm/interpret/run.h"

seq_status seq_run_formula(seq_run *r, const seq_instruction *in, uint32_t result_slots)
{
    seq_vm *vm = r->vm;
    seq_own *own = &vm->own;
    const seq_symbol *symbol = seq_symbol_at(vm, in->b);
    if (symbol->body == SEQ_NO_INDEX) {
        if (result_slots)
            memset(seq_run_slot(r, in->a), 0, result_slots * sizeof(seq_slot));
        return SEQ_OK;
    }
    const seq_body *body = &vm->program->bodies.at[symbol->body];
    if (own->returns.count >= vm->limits.depth)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "calls are nested too deeply; the limit is %u",
                          vm->limits.depth);
    if (!own->returns.count)
        own->scratch.count = 0;
    if (!seq_array_reserve(SEQ_MEMORY(vm), own->returns, 1U) ||
        !seq_array_reserve(SEQ_MEMORY(vm), own->scratch, body->slots + 1))
        return SEQ_ERR_MEMORY;
    seq_run_find_spaces(r);
    seq_slot *frame = own->scratch.at + own->scratch.count;
    memset(frame, 0, body->slots * sizeof *frame);
    memcpy(frame, seq_run_args(r, in), symbol->param_slots * sizeof *frame);
    own->returns.at[own->returns.count++] =
        (seq_return){seq_run_task(r)->pc, own->scratch.count, result_slots, in->a};
    own->scratch.count += body->slots;
    seq_run_task(r)->pc = body->start;
    seq_run_charge(r, SEQ_COST_FORMULA + body->slots / 4);
    return SEQ_OK;
}

SEQ_OP(APPLY)
{
    return seq_run_formula(r, in, seq_type_slots(seq_symbol_at(r->vm, in->b)->type));
}

SEQ_OP(RESULT)
{
    seq_own *own = &r->vm->own;
    seq_return back = own->returns.at[--own->returns.count];
    if (back.slots) {
        const seq_slot *result = seq_run_slot(r, in->a);
        seq_run_find_spaces(r);
        memmove(seq_run_slot(r, back.result), result, back.slots * sizeof *result);
    }
    own->scratch.count = back.frame;
    seq_run_task(r)->pc = back.pc;
    return SEQ_OK;
}
