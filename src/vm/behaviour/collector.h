/* Freeing the strings that nothing can reach any more. */
#ifndef SEQ_VM_BEHAVIOUR_COLLECTOR_H
#define SEQ_VM_BEHAVIOUR_COLLECTOR_H

#include "vm/state.h"

void seq_collect(seq_vm *vm);

/* Call it after anything that can make strings, at a point where only the VM's arrays hold any. It
 * depends on what was made, and never on where steps end. */
SEQ_INLINE void seq_collect_if_due(seq_vm *vm)
{
    if (SEQ_UNLIKELY(vm->string_bytes > vm->string_bytes_allowed))
        seq_collect(vm);
}

#endif
