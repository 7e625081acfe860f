/* Parents, in the order of each one's children. An edited initial parent applies where the old one
 * still stands, as the initial value of any property does. */
#include "vm/save/format.h"

#include "vm/world/initial.h"
#include "vm/world/lineage.h"

/* By object, the id of the parent that the program gave it. */
static uint64_t *list_initial_parents(const seq_vm *vm, seq_scratch *scratch)
{
    uint64_t *parents = seq_scratch_array(scratch, vm->objects.count, sizeof *parents);
    for (uint32_t i = vm->initial_cells.count;
         parents && i-- && vm->initial_cells.at[i].property == SEQ_INITIAL_PARENT;) {
        const seq_initial_cell *cell = &vm->initial_cells.at[i];
        if (vm->objects.at[cell->object].origin != SEQ_FROM_HOST)
            parents[cell->object] = seq_cell_bits(cell->value);
    }
    return parents;
}

static void save_child(seq_saver *s, uint32_t child, uint32_t parent, bool is_initial)
{
    seq_out_uint(&s->out, child);
    seq_out_uint(&s->out, parent);
    seq_out_uint(&s->out, is_initial);
}

void seq_save_parents(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    const seq_motion *m = &vm->motion;
    const uint64_t *initial = list_initial_parents(vm, &s->scratch);
    for (uint32_t object = 1; initial && object < vm->objects.count; object++) {
        if (initial[object] && !seq_parent_of(m, object) && seq_object_generation(m, object) % 2)
            save_child(s, object, 0, false);
        for (uint32_t child = seq_first_child(m, object); child; child = seq_next_sibling(m, child))
            save_child(s, child, object, initial[child] == seq_object_id(vm, object).id);
    }
    seq_out_uint(&s->out, 0);
}

/* An edit may have made a circle with what play has attached. Then the child stays detached. */
static void attach_if_possible(seq_loader *l, uint32_t child, uint64_t parent)
{
    seq_in_got_memory(&l->in, seq_parent_set(l->vm, child, parent) != SEQ_ERR_MEMORY);
}

void seq_load_parents(seq_loader *l)
{
    seq_vm *vm = l->vm;
    seq_motion *m = &vm->motion;
    uint64_t *initial = list_initial_parents(vm, &l->scratch);
    if (!seq_in_got_memory(&l->in, initial))
        return;
    for (uint32_t object = 1; object < vm->objects.count; object++)
        if (seq_parent_of(m, object))
            seq_family_link(m, object, 0);
    for (uint32_t child; (child = seq_in_below(&l->in, l->object_row_count));) {
        uint64_t parent = seq_object_id(vm, seq_in_below(&l->in, l->object_row_count)).id;
        bool is_edited = seq_in_bool(&l->in) && parent != initial[child];
        if (!seq_in_require(&l->in, seq_object_generation(m, child) % 2, "a child is dead") ||
            is_edited)
            continue;
        attach_if_possible(l, child, parent);
        initial[child] = 0;
    }
    for (uint32_t child = 1; child < vm->objects.count && seq_in_is_good(&l->in); child++)
        if (initial[child] && seq_object_generation(m, child) % 2)
            attach_if_possible(l, child, initial[child]);
}
