/* Noting the initial values. */
#include "vm/world/initial.h"

#include "vm/world/groups.h"
#include "vm/world/lineage.h"
#include "vm/world/properties.h"
#include "vm/world/variables.h"

uint64_t seq_group_fingerprint(const seq_vm *vm, uint32_t group)
{
    const seq_group_record *record = &vm->groups.at[group];
    const uint64_t *ids = seq_members_ids(vm, record->member_list);
    uint64_t hash = SEQ_HASH_START;
    for (uint32_t i = 0; i < seq_members_count(vm, record->member_list); i++) {
        if (!record->is_array && !seq_object_resolve(vm, ids[i]))
            continue;
        hash ^= ids[i];
        hash = seq_random_next(&hash);
    }
    return hash;
}

static bool initial_cells_note(seq_vm *vm)
{
    const seq_motion *m = &vm->motion;
    for (uint32_t p = 0; p < vm->properties.count; p++) {
        for (uint32_t object = 1; object < vm->objects.count; object++) {
            seq_cell cell = *seq_cell_of(m, object, p);
            if (vm->properties.at[p].type && !seq_cells_equal(cell, seq_column_initial(m, p)) &&
                !seq_array_push(SEQ_MEMORY(vm), vm->initial_cells,
                                (seq_initial_cell){p, object, cell}))
                return false;
        }
    }
    return true;
}

static bool initial_parents_note(seq_vm *vm)
{
    for (uint32_t object = 1; object < vm->objects.count; object++) {
        seq_initial_cell cell = {SEQ_INITIAL_PARENT, object,
                                 seq_cell_from_bits(seq_parent_id(vm, object).id)};
        if (seq_parent_of(&vm->motion, object) &&
            !seq_array_push(SEQ_MEMORY(vm), vm->initial_cells, cell))
            return false;
    }
    return true;
}

bool seq_initial_values_note(seq_vm *vm)
{
    uint32_t count = vm->program->symbols.count;
    if (!seq_array_reserve(SEQ_MEMORY(vm), vm->initial_values, 2 * count))
        return false;
    vm->initial_values.count = 2 * count;
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        const seq_symbol *declared = seq_symbol_at(vm, symbol);
        seq_slot *value = seq_initial_value(vm, symbol);
        value[0].bits = value[1].bits = 0;
        if (declared->kind == SEQ_KIND_VAR)
            seq_variable_read(vm, symbol, value);
        bool has_members = declared->kind == SEQ_KIND_GROUP ||
                           (declared->kind == SEQ_KIND_OBJECT && seq_symbol_is_array(declared));
        uint32_t group =
            has_members ? seq_group_index(vm, seq_static_operand(vm, declared->value)->bits) : 0;
        if (group)
            value->bits = seq_group_fingerprint(vm, group);
    }
    return initial_cells_note(vm) && initial_parents_note(vm);
}
