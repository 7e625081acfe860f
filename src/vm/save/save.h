/* A VM as a whole: copying it, freeing it, and giving it a new program. */
#ifndef SEQ_VM_SAVE_SAVE_H
#define SEQ_VM_SAVE_SAVE_H

#include "vm/state.h"

/* Frees the VM and its state. What it keeps for the host has been freed. */
void seq_vm_free(seq_vm *vm);
seq_status seq_vm_copy_state(seq_vm *to, const seq_vm *from);
/* Gives NULL if the records of an idle VM agree with each other, and otherwise the rule that is
 * broken. It takes time in proportion to the VM's size, and no memory. */
const char *seq_vm_validate(const seq_vm *vm);
/* The work of seq_vm_reload, on a VM that is idle. */
seq_status seq_vm_change_program(seq_vm *vm, const seq_program *program);

#endif
