/* The rows of properties, objects, channels and groups, which the host's ids name. They are read
 * before the program is linked, so that it finds what it declares among them by name. */
#include "vm/save/format.h"

#include "motion/clips/clips.h"
#include "vm/step/step.h"
#include "vm/world/groups.h"
#include "vm/world/link.h"
#include "vm/world/properties.h"
#include "vm/world/variables.h"

static void load_name_as(seq_loader *l, uint32_t name, uint32_t space, uint32_t value)
{
    if (seq_in_got_memory(&l->in, seq_map_reserve(SEQ_MEMORY(l->vm), &l->vm->names, 4)))
        seq_map_set(&l->vm->names, (seq_key){name, space}, value);
}

/* A name that must outlast every collection. */
static uint32_t load_pinned_name(seq_loader *l)
{
    uint32_t name = seq_load_string(l);
    seq_in_require(&l->in, !name || l->vm->strings.at[name].pinned, "a name is not listed");
    return name;
}

/* ---- Properties ---- */

typedef enum property_use {
    PROPERTY_VACANT,
    PROPERTY_DECLARED,
    PROPERTY_OF_HOST,
    PROPERTY_CARRIED, /* it holds the tweened variables of its type */
    PROPERTY_PROGRESS,
    PROPERTY_CARRIED_PROGRESS, /* of the clips without a parameter */
    PROPERTY_USES
} property_use;

static property_use use_of_property(const seq_vm *vm, uint32_t property)
{
    const seq_property_record *record = &vm->properties.at[property];
    if (!record->type)
        return PROPERTY_VACANT;
    if (seq_column_is_progress(&vm->motion, property))
        return seq_named(vm, SEQ_NS_CARRIED, SEQ_TYPE_NONE) == property + 1
                   ? PROPERTY_CARRIED_PROGRESS
                   : PROPERTY_PROGRESS;
    if (seq_named(vm, SEQ_NS_CARRIED, record->type) == property + 1)
        return PROPERTY_CARRIED;
    return record->made_by_host ? PROPERTY_OF_HOST : PROPERTY_DECLARED;
}

void seq_save_properties(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    seq_out_uint(&s->out, vm->properties.count - SEQ_PROPERTY_COUNT);
    for (uint32_t p = SEQ_PROPERTY_COUNT; p < vm->properties.count; p++) {
        property_use use = use_of_property(vm, p);
        seq_out_uint(&s->out, use);
        if (use == PROPERTY_VACANT)
            continue;
        seq_save_string(s, vm->properties.at[p].name);
        seq_save_type(s, vm->properties.at[p].type);
        if (use == PROPERTY_OF_HOST)
            seq_save_cell(s, p, seq_column_initial(&vm->motion, p));
    }
}

static void load_property(seq_loader *l)
{
    seq_vm *vm = l->vm;
    property_use use = seq_in_below(&l->in, PROPERTY_USES);
    uint32_t name = use ? load_pinned_name(l) : 0, p = 0;
    seq_type type = use ? seq_load_type(l) : SEQ_TYPE_BOOL;
    bool is_progress = use >= PROPERTY_PROGRESS;
    bool is_carried = use == PROPERTY_CARRIED || use == PROPERTY_CARRIED_PROGRESS;
    uint32_t types = is_progress  ? SEQ_A_NUMBER
                     : is_carried ? SEQ_A_QUANTITY
                                  : SEQ_A_PROPERTY_VALUE;
    if (!seq_in_require(&l->in,
                        seq_type_in(type, types) && !name == !use &&
                            !seq_named(vm, SEQ_NS_PROPERTY, name),
                        "a property has a name or a type that it cannot have") ||
        !seq_in_got_memory(&l->in, seq_map_reserve(SEQ_MEMORY(vm), &vm->names, 1)) ||
        !seq_in_try(&l->in, seq_property_make(vm, type, name, &p)))
        return;
    if (is_progress)
        seq_column_make_progress(&vm->motion, p);
    if (use == PROPERTY_VACANT || is_carried)
        load_name_as(l, name, SEQ_NS_PROPERTY, 0);
    if (is_carried)
        load_name_as(l, is_progress ? SEQ_TYPE_NONE : type, SEQ_NS_CARRIED, p + 1);
    if ((vm->properties.at[p].made_by_host = use == PROPERTY_OF_HOST))
        seq_column_fill(&vm->motion, p, seq_load_cell(l, p));
}

void seq_load_properties(seq_loader *l)
{
    seq_vm *vm = l->vm;
    uint32_t count = seq_in_below(&l->in, SEQ_MAX_COLUMNS - SEQ_PROPERTY_COUNT + 1);
    while (count-- && seq_in_is_good(&l->in))
        load_property(l);
    for (uint32_t p = SEQ_PROPERTY_COUNT; seq_in_is_good(&l->in) && p < vm->properties.count; p++)
        if (!vm->properties.at[p].name)
            seq_property_free(vm, p);
}

/* ---- Labels ---- */

/* The second number is 0 for a plain name, 1 for a carrier, and from 2 on an array's member. */
static void save_label(seq_saver *s, seq_label label)
{
    seq_save_string(s, label.string);
    seq_out_uint(&s->out, label.member == SEQ_CARRIER_MEMBER ? 1
                          : label.member                     ? label.member + 1
                                                             : 0);
}

static seq_label load_label(seq_loader *l)
{
    uint32_t string = seq_load_string(l), member = seq_in_uint32(&l->in);
    return (seq_label){string, member == 1 ? SEQ_CARRIER_MEMBER : member ? member - 1 : 0};
}

/* Puts a declared object or channel into the list of its array, which has at most `most`. */
static void load_array_member(seq_loader *l, uint32_t space, seq_label label, uint64_t id,
                              uint32_t most)
{
    seq_vm *vm = l->vm;
    uint32_t member_list = seq_named(vm, space, label.string);
    if (!seq_in_require(&l->in, label.member <= most, "an array has too many members"))
        return;
    if (!member_list) {
        if (!seq_in_got_memory(&l->in, (member_list = seq_members_make(vm, 0))) ||
            !SEQ_LOAD_PUSH(l, l->arrays, (seq_old_array){label.string, space, member_list}))
            return;
        load_name_as(l, label.string, space, member_list);
    }
    seq_buffer *ids = &vm->member_lists.at[member_list].ids;
    if (!seq_in_got_memory(&l->in,
                           seq_buffer_reserve(SEQ_MEMORY(vm), &vm->store, ids, 1, label.member)))
        return;
    while (ids->count < label.member)
        seq_members_ids(vm, member_list)[ids->count++] = 0;
    seq_members_ids(vm, member_list)[label.member - 1] = id;
}

/* ---- Objects ---- */

/* Above these come the copies, by their numbers. */
enum { OBJECT_OF_HOST, OBJECT_DECLARED };

void seq_save_objects(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    seq_out_uint(&s->out, vm->copy_count);
    seq_out_uint(&s->out, vm->objects.count - 1);
    for (uint32_t object = 1; object < vm->objects.count; object++) {
        const seq_object_record *record = &vm->objects.at[object];
        seq_out_uint(&s->out, seq_object_generation(&vm->motion, object));
        seq_out_uint(&s->out, record->origin != SEQ_FROM_HOST ? OBJECT_DECLARED
                              : record->copy_number ? OBJECT_DECLARED + record->copy_number
                                                    : OBJECT_OF_HOST);
        save_label(s, record->label);
    }
    for (uint32_t object = vm->free_object; object; object = vm->objects.at[object].next_free)
        seq_out_uint(&s->out, object);
    seq_out_uint(&s->out, 0);
}

static uint32_t *generation_of_row(seq_vm *vm, uint32_t object)
{
    return seq_object_row(&vm->motion, object) + SEQ_OBJECT_GENERATION;
}

/* A dead object that was declared comes to life until the initial values have been computed. */
static void load_object(seq_loader *l)
{
    seq_vm *vm = l->vm;
    uint32_t generation = seq_in_uint32(&l->in);
    uint32_t origin = seq_in_below(&l->in, OBJECT_DECLARED + SEQ_MOST_COPY_NUMBER + 1);
    bool is_declared = origin == OBJECT_DECLARED, is_alive = generation % 2;
    seq_label label = load_label(l);
    uint32_t object = seq_object_make(vm, label);
    vm->live_object_count -= !is_alive;
    vm->objects.at[object].origin = is_declared ? SEQ_ONCE_DECLARED : SEQ_FROM_HOST;
    *generation_of_row(vm, object) = generation - (is_declared && !is_alive);
    l->object_rows[object] = is_alive ? SEQ_ROW_LIVING : SEQ_ROW_DEAD;
    if (origin > OBJECT_DECLARED)
        vm->objects.at[object].copy_number = (origin - OBJECT_DECLARED) & SEQ_MOST_COPY_NUMBER;
    else if (label.string && !label.member && (is_declared || is_alive))
        load_name_as(l, label.string, SEQ_NS_OBJECT, object);
    else if (is_declared && label.member == SEQ_CARRIER_MEMBER)
        load_name_as(l, label.string, SEQ_NS_CARRIER, object);
    else if (is_declared && label.member)
        load_array_member(l, SEQ_NS_OBJECTS, label, seq_object_id(vm, object).id,
                          l->object_row_count);
}

void seq_load_objects(seq_loader *l)
{
    seq_vm *vm = l->vm;
    vm->copy_count = seq_in_uint32(&l->in);
    uint32_t count = seq_in_count(&l->in);
    l->object_row_count = count + 1;
    l->object_rows = seq_scratch_array(&l->scratch, l->object_row_count, 1);
    if (!seq_in_got_memory(&l->in, l->object_rows && seq_objects_reserve(&vm->motion, count) &&
                                       seq_array_reserve(SEQ_MEMORY(vm), vm->objects, count)))
        return;
    while (count-- && seq_in_is_good(&l->in))
        load_object(l);
    uint32_t *last = &vm->free_object;
    for (uint32_t object; (object = seq_in_below(&l->in, vm->objects.count));) {
        if (!seq_in_require(&l->in,
                            l->object_rows[object] == SEQ_ROW_DEAD &&
                                vm->objects.at[object].origin == SEQ_FROM_HOST,
                            "the row of an object is both vacant and in use"))
            return;
        l->object_rows[object] = SEQ_ROW_VACANT;
        *last = object;
        last = &vm->objects.at[object].next_free;
    }
    if (vm->live_object_count > vm->limits.objects)
        seq_in_fail(&l->in, SEQ_ERR_LIMIT, "it has more objects than the limit allows");
}

/* ---- Channels ---- */

enum { CHANNEL_OF_HOST, CHANNEL_DECLARED, CHANNEL_CLOSING, CHANNEL_VACANT, CHANNEL_USES };

void seq_save_channels(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    seq_out_uint(&s->out, vm->channels.count - 1);
    for (uint32_t channel = 1; channel < vm->channels.count; channel++) {
        const seq_channel_record *record = &vm->channels.at[channel];
        seq_out_uint(&s->out, record->generation);
        seq_out_uint(&s->out, record->life == SEQ_CHANNEL_FREE      ? CHANNEL_VACANT
                              : record->life == SEQ_CHANNEL_CLOSING ? CHANNEL_CLOSING
                              : record->declared                    ? CHANNEL_DECLARED
                                                                    : CHANNEL_OF_HOST);
        save_label(s, record->label);
    }
    for (uint32_t channel = vm->free_channel; channel; channel = vm->channels.at[channel].next_free)
        seq_out_uint(&s->out, channel);
    seq_out_uint(&s->out, 0);
}

static void load_channel(seq_loader *l)
{
    seq_vm *vm = l->vm;
    uint32_t generation = seq_in_uint32(&l->in), use = seq_in_below(&l->in, CHANNEL_USES);
    seq_label label = load_label(l);
    uint32_t channel = 0;
    if (!seq_in_try(&l->in, seq_channel_make(vm, label, &channel)))
        return;
    seq_channel_record *record = &vm->channels.at[channel];
    record->generation = generation;
    record->was_declared = use == CHANNEL_DECLARED;
    if (use >= CHANNEL_CLOSING)
        record->life = use == CHANNEL_VACANT ? SEQ_CHANNEL_FREE : SEQ_CHANNEL_CLOSING;
    else if (label.member && use == CHANNEL_DECLARED)
        load_array_member(l, SEQ_NS_CHANNELS, label, seq_channel_id(vm, channel).id,
                          l->channel_row_count);
    else if (label.string && !label.member &&
             seq_in_require(&l->in, !seq_named(vm, SEQ_NS_CHANNEL, label.string),
                            "two channels have one name"))
        load_name_as(l, label.string, SEQ_NS_CHANNEL, channel + 1);
}

void seq_load_channels(seq_loader *l)
{
    seq_vm *vm = l->vm;
    l->channel_row_count = seq_in_count(&l->in) + 1;
    uint32_t vacant = 0, *last = &vm->free_channel;
    l->channel_is_vacant = seq_scratch_array(&l->scratch, l->channel_row_count, sizeof(bool));
    if (!seq_in_got_memory(&l->in, l->channel_is_vacant))
        return;
    for (uint32_t channel = 1; channel < l->channel_row_count; channel++) {
        load_channel(l);
        if (!seq_in_is_good(&l->in))
            return;
        vacant += l->channel_is_vacant[channel] = vm->channels.at[channel].life == SEQ_CHANNEL_FREE;
    }
    for (uint32_t channel; (channel = seq_in_below(&l->in, vm->channels.count)); vacant--) {
        seq_channel_record *record = &vm->channels.at[channel];
        if (!seq_in_require(
                &l->in, record->life == SEQ_CHANNEL_FREE && seq_schedule_is_live(vm, record->clock),
                "the row of a channel is both vacant and in use"))
            return;
        seq_schedule_free(vm, record->clock);
        *last = channel;
        last = &record->next_free;
    }
    seq_in_require(&l->in, !vacant, "a vacant row is not listed");
}

/* ---- Groups ---- */

void seq_save_groups(seq_saver *s)
{
    const seq_vm *vm = s->vm;
    seq_out_rows(&s->out, vm->groups, seq_group_record);
    for (uint32_t group = 1; group < vm->groups.count; group++)
        seq_out_uint(&s->out, vm->groups.at[group].generation);
    for (uint32_t group = 1; group < vm->groups.count; group++) {
        if (!vm->groups.at[group].member_list)
            continue;
        seq_out_uint(&s->out, group);
        seq_save_string(s, vm->groups.at[group].name);
    }
}

void seq_load_groups(seq_loader *l)
{
    seq_vm *vm = l->vm;
    seq_in_rows(&l->in, SEQ_MEMORY(vm), vm->groups, seq_group_record);
    for (uint32_t group = 1; group < vm->groups.count; group++)
        vm->groups.at[group].generation = seq_in_uint32(&l->in);
    for (uint32_t i = 0, group;
         i < vm->groups.live && (group = seq_in_claim(&l->in, vm->groups, seq_group_record)); i++) {
        seq_group_record *record = &vm->groups.at[group];
        record->name = load_pinned_name(l);
        if (seq_in_got_memory(&l->in, (record->member_list = seq_members_make(vm, 0))) &&
            record->name)
            load_name_as(l, record->name, SEQ_NS_GROUP, group);
    }
}

/* ---- The program ---- */

/* A binding lasts through programs that do not declare its extern. */
static void copy_bindings(seq_loader *l)
{
    const seq_vm *old = l->old;
    seq_vm *vm = l->vm;
    for (uint32_t string = 1; string < old->strings.count && seq_in_is_good(&l->in); string++) {
        uint32_t bound =
            old->strings.at[string].pinned ? seq_named(old, SEQ_NS_BINDING, string) : 0;
        uint32_t name = 0, made = 0;
        if (!bound || !seq_binding_is_bound(&old->bindings.at[bound]) ||
            !seq_in_try(&l->in, seq_name_intern(vm, old->strings.at[string].text, &name)) ||
            !seq_in_got_memory(&l->in, (made = seq_slab_new(SEQ_MEMORY(vm), vm->bindings))))
            continue;
        vm->strings.at[name].pinned = true;
        vm->bindings.at[made] = old->bindings.at[bound];
        vm->bindings.at[made].name = name;
        load_name_as(l, name, SEQ_NS_BINDING, made);
    }
}

/* Linking gives each array that is still declared a new list. */
static void forget_old_arrays(seq_loader *l)
{
    for (uint32_t i = 0; i < l->arrays.count; i++) {
        seq_old_array array = l->arrays.at[i];
        if (seq_named(l->vm, array.space, array.name) != array.member_list)
            continue;
        seq_map_set(&l->vm->names, (seq_key){array.name, array.space}, 0);
        seq_members_release(l->vm, array.member_list);
    }
}

void seq_load_program(seq_loader *l)
{
    seq_vm *vm = l->vm;
    copy_bindings(l);
    if (!seq_in_is_good(&l->in) || !seq_in_try(&l->in, seq_link(vm)))
        return;
    forget_old_arrays(l);
    if (!seq_in_try(&l->in, seq_vm_initialize(vm)))
        return;
    for (uint32_t object = 1; object < l->object_row_count; object++) {
        seq_origin origin = vm->objects.at[object].origin;
        if (origin == SEQ_NEWLY_DECLARED)
            l->object_rows[object] = SEQ_ROW_LIVING;
        else if (origin != SEQ_FROM_HOST && l->object_rows[object] == SEQ_ROW_DEAD)
            ++*generation_of_row(vm, object);
    }
}
