/* Finding strings, symbols, objects and channels by their names. */
#ifndef SEQ_VM_WORLD_NAMES_H
#define SEQ_VM_WORLD_NAMES_H

#include "vm/world/strings.h"

/* Zero if the VM has no such string. */
seq_name seq_name_of(const seq_vm *vm, const char *text);
/* Finds a name in one of the seq_namespaces. It leaves no cause. */
seq_status seq_symbol_find(const seq_vm *vm, seq_name name, uint32_t space, uint32_t *symbol);
/* The id of the object or channel of that name, or 0. */
uint64_t seq_labelled(const seq_vm *vm, seq_type type, seq_label label);
/* Likewise for a name as the host writes it, such as "cards[3]". */
uint64_t seq_find_labelled(const seq_vm *vm, const char *name, seq_type type);

#endif
