/* From the names and ids that the host passes to the VM's own numbers. Each function that gives a
 * status leaves the cause of a failure in words. */
#ifndef SEQ_VM_HOST_LOOKUP_H
#define SEQ_VM_HOST_LOOKUP_H

#include "vm/host/call.h"
#include "vm/world/channels.h"
#include "vm/world/names.h"
#include "vm/world/properties.h"
#include "vm/world/values.h"

#define SEQ_ROUTINE_KINDS (SEQ_KIND_BIT(SEQUENCE) | SEQ_KIND_BIT(BRAIN) | SEQ_KIND_BIT(POOL))

/* Says that nothing of those kinds has the name, which must last until the call ends. */
SEQ_COLD seq_status seq_refuse_name(seq_vm *vm, seq_kinds kinds, const char *name);
/* Adds what the missing name is instead, or what it may have been meant to be. */
void seq_lookup_add_hint(const seq_vm *vm, seq_text *text);

/* Each finds the symbol of the present program that has the name and one of those kinds. */
seq_status seq_symbol_by_text(seq_vm *vm, const char *name, seq_kinds kinds, uint32_t *symbol);
seq_status seq_symbol_by_name(seq_vm *vm, seq_name name, seq_kinds kinds, uint32_t *symbol);
seq_status seq_state_by_name(seq_vm *vm, uint32_t pool_symbol, seq_name name, uint32_t *symbol);

/* The label for a new object or channel, unless the name is taken. It also enters the call. */
seq_status seq_label_claim(seq_vm *vm, const char *name, seq_type type, seq_label *label);

SEQ_COLD seq_status seq_refuse_property(seq_vm *vm, seq_property property);

SEQ_INLINE seq_status seq_object_require(seq_vm *vm, seq_object id, uint32_t *object)
{
    *object = seq_object_resolve(vm, id.id);
    if (SEQ_UNLIKELY(!*object)) {
        seq_refuse_id(vm, SEQ_TYPE_OBJECT, id.id);
        return SEQ_ERR_STALE;
    }
    return SEQ_OK;
}

SEQ_INLINE seq_status seq_property_require(seq_vm *vm, seq_property id, uint32_t *property)
{
    *property = seq_property_number(vm, id);
    return *property == SEQ_NO_INDEX ? seq_refuse_property(vm, id) : SEQ_OK;
}

/* Gives the parts of a property, and refuses one that holds no numbers. */
seq_status seq_property_parts_require(seq_vm *vm, uint32_t property, uint32_t *parts);

/* Enters a call that changes an object. */
SEQ_INLINE seq_status seq_object_enter(seq_vm *vm, seq_object id, uint32_t *object)
{
    SEQ_TRY(seq_api_enter(vm));
    return seq_object_require(vm, id, object);
}

#endif
