/* Freeing the strings, lists and curves that nothing can reach any more. */
#ifndef SEQ_VM_BEHAVIOUR_COLLECTOR_H
#define SEQ_VM_BEHAVIOUR_COLLECTOR_H

#include "vm/state.h"

void seq_collect(seq_vm *vm);

/* Call it wherever they can be made, at a point where only the VM's arrays hold any. It
 * depends on what was made, and never on where steps end. */
SEQ_INLINE void seq_collect_if_due(seq_vm *vm)
{
    if (SEQ_UNLIKELY(vm->collectable_bytes > vm->collectable_bytes_allowed))
        seq_collect(vm);
}

#endif
