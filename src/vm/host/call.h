/* The start and the end of the calls of seq.h.
 *
 * A call that may change the VM runs between seq_api_enter and seq_api_leave, and one that only
 * reads passes its status through seq_record. Whatever refuses a call leaves the cause in words
 * with seq_refuse, and the end of the call tells it to on_message under the call's name. */
#ifndef SEQ_VM_HOST_CALL_H
#define SEQ_VM_HOST_CALL_H

#include "vm/behaviour/collector.h"
#include "vm/host/host_state.h"
#include "vm/tasks/budget.h"
#include "vm/time/agenda.h"

/* Sends "call: cause" to on_message, unless the host has heard it, or much like it, before. */
SEQ_COLD void seq_refusal_tell(seq_vm *vm, const char *call, seq_status status);
/* Sends the line that was held back while a callback that may only read was running. */
void seq_refusal_tell_held(seq_vm *vm);
/* Puts "'hero.opacity': " in front of the cause, and gives the status. If either is unknown, that
 * becomes the cause. */
SEQ_COLD seq_status seq_blame_property(seq_vm *vm, seq_status status, seq_object object,
                                       seq_property property);
SEQ_COLD seq_status seq_refuse_busy(seq_vm *vm);

SEQ_INLINE seq_status seq_api_record(seq_vm *vm, const char *call, seq_status status)
{
    if (SEQ_UNLIKELY(status != SEQ_OK)) {
        vm->own.error = status;
        seq_refusal_tell(vm, call, status);
    }
    return status;
}

SEQ_INLINE seq_status seq_api_enter(seq_vm *vm)
{
    seq_float_mode_reset(&vm->own.float_mode);
    if (vm->own.phase == SEQ_PHASE_WATCHED)
        return seq_refuse_busy(vm);
    return seq_worklist_reserve(vm, &vm->agenda, 2) ? SEQ_OK : SEQ_ERR_MEMORY;
}

/* For a call that makes more to do, with which callbacks could keep a step from ending. */
SEQ_INLINE seq_status seq_api_enter_charged(seq_vm *vm)
{
    SEQ_TRY(seq_api_enter(vm));
    return vm->own.phase == SEQ_PHASE_IDLE ? SEQ_OK : seq_budget_charge_host(vm);
}

/* For a call that no callback may make. */
SEQ_INLINE seq_status seq_api_enter_idle(seq_vm *vm)
{
    seq_float_mode_reset(&vm->own.float_mode);
    return vm->own.phase == SEQ_PHASE_IDLE ? SEQ_OK : seq_refuse_busy(vm);
}

SEQ_INLINE seq_status seq_api_end(seq_vm *vm, const char *call, seq_status status)
{
    seq_float_mode_restore(&vm->own.float_mode);
    seq_api_record(vm, call, status);
    if (vm->own.phase == SEQ_PHASE_IDLE)
        seq_collect_if_due(vm);
    return status;
}

/* These two stand in the public function itself, whose name they take. */
#define seq_record(vm, status) seq_api_record(vm, __func__, status)
#define seq_api_leave(vm, status) seq_api_end(vm, __func__, status)

/* The end of a call that gives an array and its length. It is true if the call succeeded. */
SEQ_INLINE bool seq_give_count(seq_status status, size_t *count, size_t value)
{
    if (count)
        *count = status == SEQ_OK ? value : 0;
    return status == SEQ_OK;
}

#endif
