/* Reading and assigning top-level values, wherever they are kept. */
#include "vm/world/variables.h"

#include "motion/clips/clips.h"
#include "vm/world/link.h"
#include "vm/world/properties.h"

/* A type of none stands for the progresses of clips. */
static seq_status link_carried_property(seq_vm *vm, seq_type type, uint32_t *property)
{
    uint32_t name = 0;
    *property = seq_named(vm, SEQ_NS_CARRIED, type) - 1;
    if (*property != SEQ_NO_INDEX)
        return SEQ_OK;
    /* The name serves messages, and finds nothing. */
    SEQ_TRY(seq_name_intern(vm, "var", &name));
    vm->strings.at[name].pinned = true;
    SEQ_TRY(seq_property_make(vm, type ? type : SEQ_TYPE_NUMBER, name, property));
    if (!type)
        seq_column_make_progress(&vm->motion, *property);
    seq_map_set(&vm->names, (seq_key){name, SEQ_NS_PROPERTY}, 0);
    seq_map_set(&vm->names, (seq_key){type, SEQ_NS_CARRIED}, *property + 1);
    return SEQ_OK;
}

seq_status seq_carrier_link(seq_vm *vm, uint32_t symbol)
{
    const seq_symbol *variable = seq_symbol_at(vm, symbol);
    uint32_t name = 0;
    seq_type type = seq_symbol_is_progress(vm->program, symbol) ? SEQ_TYPE_NONE : variable->type;
    SEQ_TRY(link_carried_property(vm, type, &vm->links.at[symbol]));
    SEQ_TRY(seq_name_intern(vm, seq_symbol_name(vm, symbol), &name));
    uint32_t carrier = seq_named(vm, SEQ_NS_CARRIER, name);
    seq_object_record *record = &vm->objects.at[carrier];
    if (record->origin == SEQ_ONCE_DECLARED && record->label.string == name &&
        seq_object_is_carrier(vm, carrier)) {
        record->origin = SEQ_DECLARED;
    } else {
        SEQ_TRY(seq_objects_make_room(vm, 1));
        carrier = seq_object_make(vm, (seq_label){name, SEQ_CARRIER_MEMBER});
        vm->objects.at[carrier].origin = SEQ_NEWLY_DECLARED;
        seq_map_set(&vm->names, (seq_key){name, SEQ_NS_CARRIER}, carrier);
    }
    seq_static_operand(vm, variable->value)->bits = seq_object_id(vm, carrier).id;
    return SEQ_OK;
}

void seq_variable_read(seq_vm *vm, uint32_t symbol, seq_slot *value)
{
    const seq_symbol *variable = seq_symbol_at(vm, symbol);
    const seq_slot *kept = seq_static_operand(vm, variable->value);
    value[0].bits = value[1].bits = 0;
    if (!seq_symbol_is_tweened(variable))
        memcpy(value, kept, seq_type_slots(variable->type) * sizeof *value);
    else if (seq_object_resolve(vm, kept->bits))
        seq_property_read(vm, seq_object_resolve(vm, kept->bits), vm->links.at[symbol], value);
}

seq_status seq_variable_assign(seq_vm *vm, uint32_t symbol, const seq_slot *value)
{
    const seq_symbol *variable = seq_symbol_at(vm, symbol);
    seq_slot *kept = seq_static_operand(vm, variable->value);
    if (!seq_symbol_is_tweened(variable)) {
        memcpy(kept, value, seq_type_slots(variable->type) * sizeof *value);
        return SEQ_OK;
    }
    uint32_t carrier = seq_object_resolve(vm, kept->bits);
    return carrier
               ? seq_property_assign(vm, carrier, vm->links.at[symbol], 0, variable->type, value)
               : SEQ_OK;
}
