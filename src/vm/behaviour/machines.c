/* What brains and pools have in common: an object to end with, and one state at a time. */
#include "vm/vm.h"

bool seq_routine_owner(const seq_vm *vm, uint32_t symbol, const seq_slot *args, seq_object *owner)
{
    const seq_symbol *routine = seq_symbol_at(vm, symbol);
    bool owned =
        routine->kind != SEQ_KIND_SEQUENCE && routine->count && routine[1].type == SEQ_TYPE_OBJECT;
    owner->id = owned ? args->bits : 0;
    return owned;
}

seq_status seq_routine_check(seq_vm *vm, uint32_t symbol, const seq_slot *args)
{
    if (seq_symbol_at(vm, symbol)->kind == SEQ_KIND_SEQUENCE)
        return SEQ_OK;
    if (seq_symbol_at(vm, symbol)->kind == SEQ_KIND_POOL && seq_object_resolve(vm, args->bits) &&
        seq_pool_on(vm, symbol, args->bits))
        return seq_refuse_pool(vm, symbol, args->bits, "is already running");
    return seq_cleanups_reserve(vm, 2) && seq_slab_reserve(SEQ_MEMORY(vm), vm->machines, 1U)
               ? SEQ_OK
               : SEQ_ERR_MEMORY;
}

bool seq_routine_begin(seq_vm *vm, uint32_t task, uint32_t symbol)
{
    if (seq_is_traced(vm))
        seq_trace_task(vm, task, symbol);
    if (seq_symbol_at(vm, symbol)->kind == SEQ_KIND_SEQUENCE)
        return true;
    uint32_t frame = seq_task_at(vm, task)->frame;
    seq_object owner;
    if (seq_routine_owner(vm, symbol, seq_frame_slots(vm, frame), &owner)) {
        uint32_t object = seq_object_resolve(vm, owner.id);
        if (!object) {
            seq_task_note_drop(vm, task);
            seq_task_close(vm, task, SEQ_WAIT_DONE, SEQ_TELLS_NOW);
            return false;
        }
        seq_cleanup_bind(vm, task, SEQ_CLEANUP_BOUND, object);
    }
    uint32_t index = seq_slab_take(vm->machines);
    seq_machine *machine = &vm->machines.at[index];
    *machine = (seq_machine){.generation = machine->generation,
                             .task = task,
                             .frame = frame,
                             .symbol = symbol,
                             .object = owner};
    seq_frame_at(vm, frame)->machine = index;
    seq_cleanup_add(vm, task, SEQ_CLEANUP_MACHINE, index);
    return true;
}

void seq_machine_free(seq_vm *vm, uint32_t machine)
{
    if (vm->machines.at[machine].states)
        seq_pool_close(vm, machine);
    vm->machines.at[machine].generation++;
    seq_slab_give(vm->machines, machine);
}

void seq_machine_go(seq_vm *vm, uint32_t machine_index, uint32_t state, uint32_t task)
{
    const seq_machine *machine = &vm->machines.at[machine_index];
    seq_worklist_push(&vm->unwinding, (seq_work_item){.kind = SEQ_DO_ENTER,
                                                      .index = machine_index,
                                                      .generation = machine->generation,
                                                      .extra = state});
    /* In one of the brain's own handlers, `goto` ends that handler as a whole, after the state. */
    while (task && seq_task_at(vm, task)->parent != machine->task)
        task = seq_task_at(vm, task)->parent;
    if (task && seq_task_at(vm, task)->kind != SEQ_TASK_STATE)
        seq_worklist_push(&vm->unwinding, seq_close_item(vm, task, SEQ_WAIT_CANCELLED));
    if (machine->state)
        seq_worklist_push(&vm->unwinding, (seq_work_item){.kind = SEQ_DO_CLOSE,
                                                          .index = machine->state_task,
                                                          .generation = machine->state_generation,
                                                          .extra = SEQ_WAIT_DONE});
}

void seq_machine_enter(seq_vm *vm, seq_work_item item)
{
    seq_machine *machine = &vm->machines.at[item.index];
    uint32_t state = item.extra, left = machine->state, task = 0;
    if (seq_task_is_ending(seq_task_at(vm, machine->task)))
        return;
    seq_status status =
        seq_task_start(vm, SEQ_TASK_STATE, machine->task, seq_task_at(vm, machine->task)->context,
                       seq_symbol_at(vm, state)->body, &task);
    if (status != SEQ_OK) {
        seq_task_fail(vm, machine->task, status);
        return;
    }
    if (machine->states && left && left != state)
        seq_pool_fade_to(vm, item.index, state);
    machine->state = state;
    machine->state_task = task;
    machine->state_generation = seq_task_at(vm, task)->generation;
    if (seq_is_traced(vm))
        seq_trace_task(vm, task, state);
    seq_task_resume_now(vm, task);
    if (vm->own.options.on_state)
        SEQ_CALL_HOST(&vm->own.float_mode,
                      vm->own.options.on_state(
                          vm->own.options.user, vm,
                          &(seq_state_change){machine->object, seq_symbol_name(vm, machine->symbol),
                                              left ? seq_symbol_name(vm, left) : "",
                                              seq_symbol_name(vm, state)}));
}
