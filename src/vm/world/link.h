/* Joining a program to a VM. */
#ifndef SEQ_VM_WORLD_LINK_H
#define SEQ_VM_WORLD_LINK_H

#include "vm/world/strings.h"

/* What the host has given for an extern. It is found by the extern's name, through reloads too. */
typedef struct seq_extern_binding {
    seq_callback *function;
    seq_host_action action;
    void *user;
    uint64_t signature;
    uint32_t name;
    seq_type result;
    uint32_t next; /* among the free ones */
} seq_extern_binding;

SEQ_INLINE bool seq_binding_is_bound(const seq_extern_binding *binding)
{
    return binding->function || binding->action.begin;
}

/* Whether the symbol's link is a column. */
SEQ_INLINE bool seq_symbol_has_column(const seq_vm *vm, uint32_t symbol)
{
    return (seq_symbol_at(vm, symbol)->kind == SEQ_KIND_PROPERTY && symbol != SEQ_PARENT_SYMBOL) ||
           seq_symbol_is_tweened(seq_symbol_at(vm, symbol));
}

seq_status seq_link_built_ins(seq_vm *vm);
/* Makes what vm->program declares, where nothing of that name exists yet. */
seq_status seq_link(seq_vm *vm);
/* Adds a property that is all zeros, under a name that seq_name_intern gave. */
seq_status seq_property_make(seq_vm *vm, seq_type type, uint32_t name, uint32_t *link);
/* Nothing is moving it, or queued to. */
void seq_property_free(seq_vm *vm, uint32_t property);
/* A hash of the types of an extern. */
uint64_t seq_signature(const seq_symbol *symbol);

#endif
