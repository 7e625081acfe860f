/* Finding the strings that are in use. Slots have no tags, so whatever looks like a string's id
 * keeps it. */
#include "vm/behaviour/collector.h"

#include "vm/behaviour/pools.h"
#include "vm/world/objects.h"
#include "vm/world/properties.h"

enum { LEAST_STRING_BYTES = 1 << 16 };

static void mark_slots(seq_vm *vm, const seq_slot *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, slots + i, sizeof bits);
        seq_string_mark(vm, bits);
    }
}

/* Gives the number of cells that it searched. */
static size_t mark_properties(seq_vm *vm)
{
    const seq_motion *m = &vm->motion;
    size_t searched = 0;
    for (uint32_t p = 0; p < vm->properties.count; p++) {
        if (vm->properties.at[p].type != SEQ_TYPE_STRING)
            continue;
        seq_string_mark(vm, seq_cell_bits(seq_column_initial(m, p)));
        for (uint32_t object = 1; object < vm->objects.count; object++)
            seq_string_mark(vm, seq_cell_bits(*seq_cell_of(m, object, p)));
        searched += vm->objects.count;
    }
    return searched;
}

void seq_collect(seq_vm *vm)
{
    mark_slots(vm, seq_store_at(vm->store, seq_slot, 0), vm->store.words.count);
    mark_slots(vm, vm->globals.at, vm->globals.count);
    mark_slots(vm, vm->own.scratch.at, vm->own.returns.count ? vm->own.scratch.count : 0);
    for (uint32_t i = 0; i < vm->requests.count; i++)
        seq_string_mark(vm, vm->requests.at[i].source);
    for (uint32_t i = 0; i < vm->objects.count; i++)
        vm->strings.at[vm->objects.at[i].label.string].marked = true;
    for (uint32_t i = 0; i < vm->channels.count; i++)
        vm->strings.at[vm->channels.at[i].label.string].marked = true;
    size_t searched = mark_properties(vm) + vm->store.words.count + vm->globals.count +
                      vm->requests.count + vm->objects.count + vm->channels.count;
    seq_strings_sweep(vm);
    /* The next collection is due when as much has been made as this one had to go through. */
    vm->string_bytes_allowed = 2 * vm->string_bytes + 2 * searched + LEAST_STRING_BYTES;
}
