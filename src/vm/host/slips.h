/* Tweens that are allowed, but that a 2D game is unlikely to mean. */
#ifndef SEQ_VM_HOST_SLIPS_H
#define SEQ_VM_HOST_SLIPS_H

#include "vm/host/host_state.h"

/* Each slip leaves out the last of three numbers, and says nothing of `parts`. */
SEQ_INLINE bool seq_may_be_a_slip(const seq_vm *vm, seq_property property, const seq_tween *tween)
{
    return (property == SEQ_SCALE || vm->own.host->draws_in_2d) && !tween->parts &&
           tween->to.z == 0;
}

void seq_warn_of_slip(seq_vm *vm, seq_object object, seq_property property, const seq_tween *tween);

#endif
