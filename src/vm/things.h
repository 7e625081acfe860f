/* What scripts act on: properties, objects, groups, strings and other values. */
#ifndef SEQ_VM_THINGS_H
#define SEQ_VM_THINGS_H

#include "vm/schedule.h"

/* ---- act.c ---- */

seq_status seq_act_reserve(seq_vm *vm, const seq_order *order);
/* Each leaves the task waiting or not, and takes the order's bend even if it fails. */
seq_status seq_act(seq_vm *vm, uint32_t task, seq_order *order);
seq_status seq_act_after_delay(seq_vm *vm, uint32_t task);
void seq_act_end(seq_vm *vm, uint32_t task, seq_outcome outcome);
/* For a `delay` or the like; the timer's room is reserved. */
void seq_sleep(seq_vm *vm, uint32_t task, seq_time duration);

/* ---- objects.c ---- */

/* 0 unless it is alive. */
SEQ_INLINE uint32_t seq_object_resolve(const seq_vm *vm, uint64_t id)
{
    uint32_t object = seq_id_index(id, SEQ_ID_OBJECT), generation = seq_id_generation(vm, id);
    return object < vm->motion.object_count && generation % 2 &&
                   seq_object_row(&vm->motion, object)[SEQ_OBJECT_GENERATION] == generation
               ? object
               : 0;
}

/* Of the present or, if it is dead, the last holder of that place. */
SEQ_INLINE seq_object seq_object_id(const seq_vm *vm, uint32_t object)
{
    uint32_t generation = seq_object_row(&vm->motion, object)[SEQ_OBJECT_GENERATION];
    return (seq_object){object ? seq_id_make(vm, SEQ_ID_OBJECT, object, (generation - 1) | 1) : 0};
}

/* Also finds a dead one, until its place is taken. */
uint32_t seq_object_recall(const seq_vm *vm, uint64_t id);
seq_status seq_object_refuse_gone(seq_vm *vm, uint64_t id);
seq_status seq_objects_make_room(seq_vm *vm, uint32_t more);
uint32_t seq_object_make(seq_vm *vm, seq_label label);
/* Frees the tasks that wait for its actions. */
seq_status seq_object_halt(seq_vm *vm, uint32_t object, seq_outcome outcome);
/* If it has bound tasks, the caller follows with an END_BOUND. `task` is 0 for the host. */
seq_status seq_object_end(seq_vm *vm, uint32_t object, uint32_t task);
void seq_object_end_bound(seq_vm *vm, uint32_t object);
/* Frees the name and the place of a dead object of the host's. */
void seq_object_forget(seq_vm *vm, uint32_t object);

SEQ_INLINE seq_status seq_cell_resolve(const seq_vm *vm, seq_object id, seq_property which,
                                       uint32_t *object, uint32_t *property)
{
    *object = seq_object_resolve(vm, id.id);
    *property = seq_property_number(vm, which);
    return *object && *property != SEQ_NO_INDEX ? SEQ_OK : SEQ_ERR_STALE;
}

/* ---- groups.c ---- */

SEQ_INLINE uint32_t seq_members_count(const seq_vm *vm, uint32_t member_list)
{
    return vm->member_lists.at[member_list].ids.count - vm->member_lists.at[member_list].first;
}

SEQ_INLINE uint64_t *seq_members_ids(const seq_vm *vm, uint32_t member_list)
{
    return vm->store.words.at + vm->member_lists.at[member_list].ids.block +
           vm->member_lists.at[member_list].first;
}

/* An empty one with one user and that much room, or 0. */
uint32_t seq_members_make(seq_vm *vm, uint32_t capacity);
void seq_members_release(seq_vm *vm, uint32_t member_list);
seq_status seq_group_make(seq_vm *vm, uint32_t name, uint32_t *group);
/* 0 if there is no such group. */
uint32_t seq_group_index(const seq_vm *vm, uint64_t id);
seq_status seq_group_resolve(seq_vm *vm, uint64_t id, uint32_t *group);
uint64_t seq_group_id(const seq_vm *vm, uint32_t group);
/* Each adds what it cost to `work`. */
seq_status seq_group_append(seq_vm *vm, uint32_t group, uint64_t object, uint64_t *work);
seq_status seq_group_take_out(seq_vm *vm, uint32_t group, uint64_t object, uint64_t *work);
seq_status seq_group_shuffle(seq_vm *vm, uint32_t group, uint32_t channel, uint64_t *work);
seq_status seq_group_clear(seq_vm *vm, uint32_t group);

/* ---- strings.c; string 0 is "" ---- */

uint32_t seq_string_find(const seq_vm *vm, const char *text, size_t size);
seq_status seq_string_intern(seq_vm *vm, const char *text, uint32_t *string);
/* Also makes room to give it three meanings. */
seq_status seq_name_intern(seq_vm *vm, const char *text, uint32_t *string);
uint64_t seq_string_id(const seq_vm *vm, uint32_t string);
uint32_t seq_string_resolve(const seq_vm *vm, uint64_t id);
const char *seq_string_text(const seq_vm *vm, uint32_t string);
/* Only between steps, when nothing outside the VM's arrays holds a string. */
void seq_strings_sweep(seq_vm *vm);

/* ---- values.c ---- */

seq_value seq_value_export(const seq_vm *vm, seq_type type, const seq_slot *slots);
seq_status seq_value_import(seq_vm *vm, seq_value value, seq_type type, seq_slot *slots);
/* A symbol's arguments into the heap at `block`, with defaults for those that are missing. */
seq_status seq_args_import(seq_vm *vm, uint32_t symbol, const seq_value *args, size_t count,
                           uint32_t block);
/* Into own.values. */
bool seq_args_export(seq_vm *vm, const seq_symbol *callee, const seq_slot *slots);
/* A block for a symbol's arguments, which is 0 if it takes none. */
bool seq_args_alloc(seq_vm *vm, uint32_t symbol, uint32_t *block);
void seq_args_free(seq_vm *vm, uint32_t symbol, uint32_t block);
/* Empties own.text, which holds one text at a time. */
seq_text *seq_text_begin(seq_vm *vm);
seq_label seq_label_of(const seq_vm *vm, seq_type type, uint64_t id);
void seq_value_write(const seq_vm *vm, seq_text *text, seq_value value);
/* "(1, "two")" */
void seq_args_write(const seq_vm *vm, seq_text *text, uint32_t symbol, const seq_slot *slots);

#endif
