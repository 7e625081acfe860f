/* What properties, variables and groups hold. What still has its initial value is left out, so it
 * takes the initial value of the program that the save is loaded with. */
#include "vm/save/format.h"

#include "motion/saving.h"
#include "vm/world/groups.h"
#include "vm/world/initial.h"
#include "vm/world/properties.h"
#include "vm/world/variables.h"

/* ---- Properties ---- */

void seq_save_cells(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    const seq_motion *m = &vm->motion;
    const seq_initial_cell *initial = vm->initial_cells.at;
    for (uint32_t p = 0, next = 0; p < vm->properties.count; p++) {
        seq_cell usual = seq_column_initial(m, p);
        uint32_t last = 0;
        for (uint32_t object = 1; object < vm->objects.count && vm->properties.at[p].type;
             object++) {
            while (next < vm->initial_cells.count &&
                   seq_initial_cell_is_before(&initial[next], p, object))
                next++;
            bool has_own = next < vm->initial_cells.count && initial[next].property == p &&
                           initial[next].object == object &&
                           vm->objects.at[object].origin != SEQ_FROM_HOST;
            seq_cell cell = *seq_cell_of(m, object, p);
            if (seq_cells_equal(cell, has_own ? initial[next].value : usual) ||
                seq_property_has_mover(m, object, p))
                continue;
            if (!last)
                seq_out_uint(&s->out, p + 1);
            seq_out_uint(&s->out, object - last);
            seq_save_cell(s, p, cell);
            last = object;
        }
        if (last)
            seq_out_uint(&s->out, 0);
    }
    seq_out_uint(&s->out, 0);
}

void seq_load_cells(seq_loader *l)
{
    seq_vm *vm = l->vm;
    for (uint32_t p; (p = seq_in_below(&l->in, vm->properties.count + UINT64_C(1)));) {
        if (!seq_in_require(&l->in, vm->properties.at[--p].type, "a vacant property has values"))
            return;
        for (uint32_t object = 0, step;
             (step = seq_in_below(&l->in, l->object_row_count - object));) {
            seq_cell cell = seq_load_cell(l, p);
            /* A new object may have taken the row of a dead one. */
            if (vm->objects.at[object += step].origin != SEQ_NEWLY_DECLARED)
                *seq_cell_of(&vm->motion, object, p) = cell;
        }
    }
}

/* ---- Variables ---- */

void seq_save_variables(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    for (uint32_t symbol = 0; symbol < vm->program->symbols.count; symbol++) {
        const seq_symbol *variable = seq_symbol_at(vm, symbol);
        seq_slot value[2];
        if (variable->kind != SEQ_KIND_VAR)
            continue;
        /* Reading a value that moves changes only what is derived. */
        seq_variable_read((seq_vm *)vm, symbol, value);
        const seq_slot *initial = seq_initial_value(vm, symbol);
        if (value[0].bits == initial[0].bits && value[1].bits == initial[1].bits)
            continue;
        const char *name = seq_symbol_name(vm, symbol);
        seq_out_uint(&s->out, true);
        seq_save_string(s, seq_string_find(vm, name, strlen(name)));
        seq_save_type(s, variable->type);
        seq_save_value(s, variable->type, value);
    }
    seq_out_uint(&s->out, false);
}

/* A variable that was tweened before has come with the cell and the actions of its carrier. */
static bool variable_takes_value(const seq_vm *vm, const seq_symbol *variable, seq_type type)
{
    if (variable->kind != SEQ_KIND_VAR || variable->type != type)
        return false;
    if (!seq_symbol_is_tweened(variable))
        return true;
    uint32_t carrier = seq_object_resolve(vm, seq_static_operand(vm, variable->value)->bits);
    return vm->objects.at[carrier].origin == SEQ_NEWLY_DECLARED;
}

void seq_load_variables(seq_loader *l)
{
    seq_vm *vm = l->vm;
    while (seq_in_bool(&l->in)) {
        uint32_t symbol = seq_named(vm, SEQ_NS_VALUE, seq_load_string(l));
        seq_type type = seq_load_type(l);
        seq_slot value[2] = {{0}};
        seq_load_value(l, type, value);
        /* One that is tweened now cannot be infinite, and then starts anew. */
        if (symbol && !seq_symbol_is_progress(vm->program, symbol) &&
            variable_takes_value(vm, seq_symbol_at(vm, symbol), type))
            seq_in_got_memory(&l->in, seq_variable_assign(vm, symbol, value) != SEQ_ERR_MEMORY);
    }
}

/* ---- Member lists ---- */

static void save_ids(seq_saver *s, uint32_t member_list, bool with_dead)
{
    const uint64_t *ids = seq_members_ids(s->vm, member_list);
    uint32_t all = seq_members_count(s->vm, member_list), count = 0;
    for (uint32_t i = 0; i < all; i++)
        count += ids[i] && (with_dead || seq_object_resolve(s->vm, ids[i]));
    seq_out_uint(&s->out, count);
    for (uint32_t i = 0; i < all; i++)
        if (ids[i] && (with_dead || seq_object_resolve(s->vm, ids[i])))
            seq_save_id(s, SEQ_ID_OBJECT, ids[i]);
}

static uint32_t load_ids(seq_loader *l)
{
    seq_vm *vm = l->vm;
    uint32_t count = seq_in_count(&l->in), member_list = seq_members_make(vm, count);
    if (!seq_in_got_memory(&l->in, member_list))
        return 0;
    uint64_t *ids = seq_members_ids(vm, member_list);
    for (uint32_t i = 0; i < count; i++)
        seq_in_require(&l->in, (ids[i] = seq_load_id(l, SEQ_ID_OBJECT)), "a member is nobody");
    vm->member_lists.at[member_list].ids.count = count;
    return seq_in_is_good(&l->in) ? member_list : 0;
}

void seq_save_member_list(seq_saver *s, uint32_t member_list)
{
    if (seq_save_reference(s, &s->member_lists, member_list))
        save_ids(s, member_list, true);
}

uint32_t seq_load_member_list(seq_loader *l)
{
    uint32_t number = seq_load_reference(l, l->member_lists.count);
    uint32_t member_list = number ? l->member_lists.at[number - 1] : load_ids(l);
    if (!member_list || (!number && !SEQ_LOAD_PUSH(l, l->member_lists, member_list)))
        return 0;
    l->vm->member_lists.at[member_list].users++;
    return member_list;
}

/* ---- Groups ---- */

static bool group_is_as_declared(const seq_vm *vm, uint32_t group)
{
    uint32_t name = vm->groups.at[group].name;
    return name && seq_initial_value(vm, seq_named(vm, SEQ_NS_VALUE, name))->bits ==
                       seq_group_fingerprint(vm, group);
}

/* How many members the array was declared with, plus 1; or 0 for a group that is no array. */
static uint32_t declared_size_code(const seq_vm *vm, uint32_t group)
{
    const seq_group_record *record = &vm->groups.at[group];
    return record->is_array ? seq_members_count(vm, seq_named(vm, SEQ_NS_OBJECTS, record->name)) + 1
                            : 0;
}

void seq_save_members(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    for (uint32_t group = 1; group < vm->groups.count; group++) {
        const seq_group_record *record = &vm->groups.at[group];
        if (!record->member_list || group_is_as_declared(vm, group))
            continue;
        seq_out_uint(&s->out, group);
        save_ids(s, record->member_list, record->is_array);
        seq_out_uint(&s->out, declared_size_code(vm, group));
    }
    seq_out_uint(&s->out, 0);
}

/* A group keeps its members, and gains those of its declaration that are new objects. An array
 * keeps what play has made of it, unless its declared size has changed. */
static void group_restore(seq_loader *l, uint32_t group, uint32_t saved)
{
    seq_vm *vm = l->vm;
    uint32_t declared = vm->groups.at[group].member_list;
    uint64_t work = 0;
    uint32_t size_code = seq_in_uint32(&l->in);
    if (vm->groups.at[group].is_array && size_code != declared_size_code(vm, group)) {
        seq_members_release(vm, saved);
        return;
    }
    vm->member_lists.at[declared].users++;
    seq_group_set_members(vm, group, saved);
    for (uint32_t i = 0; !vm->groups.at[group].is_array && i < seq_members_count(vm, declared);
         i++) {
        uint64_t id = seq_members_ids(vm, declared)[i];
        if (vm->objects.at[seq_object_resolve(vm, id)].origin == SEQ_NEWLY_DECLARED)
            seq_in_try(&l->in, seq_group_append(vm, group, id, &work));
    }
    seq_members_release(vm, declared);
}

static bool group_is_still_declared(const seq_vm *vm, uint32_t group)
{
    uint32_t symbol = seq_named(vm, SEQ_NS_VALUE, vm->groups.at[group].name);
    const seq_symbol *named = symbol ? seq_symbol_at(vm, symbol) : NULL;
    return named && (named->kind == SEQ_KIND_GROUP || seq_symbol_is_array(named)) &&
           seq_static_operand(vm, named->value)->bits == seq_group_id(vm, group);
}

void seq_load_members(seq_loader *l)
{
    seq_vm *vm = l->vm;
    for (uint32_t group, saved; (group = seq_in_below(&l->in, vm->groups.count + UINT64_C(1)));)
        if (seq_in_require(&l->in, group < vm->groups.count && vm->groups.at[group].member_list,
                           "a vacant group has members") &&
            (saved = load_ids(l)))
            group_restore(l, group, saved);
    for (uint32_t group = 1; seq_in_is_good(&l->in) && group < vm->groups.count; group++) {
        const seq_group_record *record = &vm->groups.at[group];
        if (!record->member_list || !record->name || group_is_still_declared(vm, group))
            continue;
        if (seq_named(vm, SEQ_NS_GROUP, record->name) == group)
            seq_map_set(&vm->names, (seq_key){record->name, SEQ_NS_GROUP}, 0);
        seq_group_free(vm, group);
    }
    /* Groups may hold dead objects now. This makes each look through all its members. */
    vm->destroyed_count += SEQ_RECENTLY_DESTROYED + 1;
}
