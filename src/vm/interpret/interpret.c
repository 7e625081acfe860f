/* The interpreter's loop, and the instructions that only steer it. */
#include "program/pure.h"
#include "vm/interpret/run.h"

/* An operand that the instruction does not have is 0, which names a slot like any other. */
#define AT(operand) seq_run_slot(r, in->operand)

SEQ_INLINE bool range_next(seq_slot *range, seq_slot *number)
{
    double next = range[0].number + range[2].number;
    if (!(next < range[1].number))
        return false;
    range[2].number += 1;
    number->number = next;
    return true;
}

SEQ_INLINE bool is_gone(const seq_run *r, const seq_instruction *in)
{
    if (seq_object_resolve(r->vm, seq_run_slot(r, in->b)->bits))
        return false;
    if (in->mode)
        seq_task_note_drop(r->vm, r->task);
    return true;
}

/* A parent that is next to run anyway, on the same budget, goes on without leaving the loop. */
SEQ_INLINE bool take_next_task(seq_run *r)
{
    seq_vm *vm = r->vm;
    if (!vm->ready.count || vm->unwinding.count || vm->asked.count)
        return false;
    seq_work_item item = vm->ready.at[vm->ready.count - 1];
    if (item.kind != SEQ_DO_RESUME || !seq_resume_is_live(vm, item) ||
        seq_task_context(vm, item.index)->root != r->root || !seq_has_headroom(vm))
        return false;
    vm->ready.count--;
    r->task = item.index;
    seq_wait_ends(vm, r->task, SEQ_DONE);
    return true;
}

/* Gives SEQ_OK, with r->task not 0, if the fuel runs out. */
SEQ_INLINE seq_status interpret(seq_run *r)
{
    const seq_instruction *code = r->vm->program->code.at;
    seq_status status = SEQ_OK;
    do {
        seq_task *task = seq_run_task(r);
        seq_run_find_spaces(r);
        for (size_t pc = task->pc;;) {
            const seq_instruction *in = &code[pc++];
            if (SEQ_UNLIKELY(--r->fuel < 0)) {
                task->pc = (uint32_t)pc;
                return SEQ_OK;
            }
            switch ((seq_op)in->op) {
#define PURE_CASE(name, traits, ka, kb, kc, kd)                                                    \
    case SEQ_OP_##name:                                                                            \
        seq_pure_apply(SEQ_OP_##name, in->type, in->mode, AT(a), AT(b), AT(c), AT(d));             \
        continue;
                SEQ_PURE_OPS(PURE_CASE)
#define CALLED_CASE(name, traits, ka, kb, kc, kd)                                                  \
    case SEQ_OP_##name:                                                                            \
        task->pc = (uint32_t)pc;                                                                   \
        status = seq_op_##name(r, in);                                                             \
        break;
                SEQ_VM_OPS(CALLED_CASE)
            case SEQ_OP_JUMP:
                pc = in->a;
                continue;
            case SEQ_OP_JUMP_IF:
                pc = AT(b)->bits ? in->a : pc;
                continue;
            case SEQ_OP_JUMP_UNLESS:
                pc = AT(b)->bits ? pc : in->a;
                continue;
            case SEQ_OP_JUMP_GONE:
                pc = is_gone(r, in) ? in->a : pc;
                continue;
            case SEQ_OP_RANGE:
                pc = range_next(AT(b), AT(c)) ? pc : in->a;
                continue;
            }
            break;
        }
    } while (status == SEQ_OK && (r->task || take_next_task(r)));
    return status;
}

#undef AT
#undef PURE_CASE
#undef CALLED_CASE

SEQ_APART void seq_task_run(seq_vm *vm, uint32_t task)
{
    seq_run r = {.vm = vm, .task = task, .root = seq_task_context(vm, task)->root};
    seq_context *root = &vm->contexts.at[r.root];
    r.spaces[SEQ_SPACE_CONSTANT] = vm->program->constants.at;
    r.spaces[SEQ_SPACE_GLOBAL] = vm->globals.at;
    vm->motion.work = 0;
    if (root->instant != (uint32_t)vm->motion.instant)
        seq_budget_settle(vm, root, root->users);
    r.fuel = root->shortages < SEQ_MOST_SHORTAGES ? (int64_t)vm->limits.work - root->debt : 0;
    seq_status status = interpret(&r);
    /* If the last task has ended, this goes into a free record, where it does no harm. */
    vm->contexts.at[r.root].debt = (int64_t)vm->limits.work - r.fuel;
    if (SEQ_UNLIKELY(status != SEQ_OK))
        seq_task_fail(vm, r.task, status);
    else if (SEQ_UNLIKELY(r.task))
        seq_task_run_away(vm, r.task);
}

/* ---- Loops ---- */

SEQ_INLINE void pass_begin(const seq_run *r, seq_slot *pass, seq_time reading)
{
    seq_task *task = seq_run_task(r);
    task->flags |= SEQ_COUNTS_DROPS;
    pass[0].bits = (uint64_t)r->vm->motion.now;
    pass[1].bits = (uint64_t)reading;
    pass[2].bits = task->drops;
}

SEQ_OP(LOOP)
{
    pass_begin(r, seq_run_slot(r, in->b),
               seq_reading(&r->vm->motion, seq_task_channel(r->vm, r->task)));
    return SEQ_OK;
}

SEQ_HOT SEQ_OP(AGAIN)
{
    seq_slot *pass = seq_run_slot(r, in->b);
    seq_time reading = seq_reading(&r->vm->motion, seq_task_channel(r->vm, r->task));
    if (pass[2].bits != seq_run_task(r)->drops && pass[0].bits == (uint64_t)r->vm->motion.now &&
        pass[1].bits == (uint64_t)reading)
        return SEQ_OK;
    pass_begin(r, pass, reading);
    seq_run_charge(r, SEQ_COST_PASS);
    seq_run_task(r)->pc = in->a;
    return SEQ_OK;
}

SEQ_OP(WALK)
{
    seq_vm *vm = r->vm;
    uint32_t group = 0;
    SEQ_TRY(seq_group_resolve(vm, seq_run_slot(r, in->a)->bits, &group));
    if (!seq_cleanups_reserve(vm, 1))
        return SEQ_ERR_MEMORY;
    vm->member_lists.at[vm->groups.at[group].member_list].users++;
    seq_cleanup_add(vm, r->task, SEQ_CLEANUP_WALK, vm->groups.at[group].member_list);
    return SEQ_OK;
}

static uint32_t walked_members(const seq_run *r)
{
    uint32_t cleanup = seq_run_task(r)->cleanups;
    return cleanup && r->vm->cleanups.at[cleanup].kind == SEQ_CLEANUP_WALK
               ? r->vm->cleanups.at[cleanup].index
               : 0;
}

SEQ_OP(WALK_NEXT)
{
    uint32_t member_list = walked_members(r);
    double index = seq_run_slot(r, in->b)->number + 1;
    if (member_list && index >= 0 && index < seq_members_count(r->vm, member_list)) {
        seq_run_slot(r, in->b)->number = index;
        seq_run_slot(r, in->c)->bits = seq_members_ids(r->vm, member_list)[(uint32_t)index];
    } else {
        seq_run_task(r)->pc = in->a;
    }
    return SEQ_OK;
}

SEQ_OP(WALK_END)
{
    (void)in;
    if (walked_members(r))
        seq_cleanup_undo(r->vm, r->task);
    return SEQ_OK;
}

/* ---- Formulas, which never wait, so that one stack serves all tasks ---- */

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
