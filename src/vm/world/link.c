/* Joining a program to a VM: everything that it declares is found by name, or made. */
#include "vm/world/link.h"

#include "motion/clips/clips.h"
#include "vm/world/channels.h"
#include "vm/world/groups.h"
#include "vm/world/names.h"
#include "vm/world/properties.h"
#include "vm/world/variables.h"

static void name_as(seq_vm *vm, uint32_t name, uint32_t space, uint32_t value)
{
    seq_map_set(&vm->names, (seq_key){name, space}, value);
}

static seq_status pin_name(seq_vm *vm, const char *text, uint32_t *name)
{
    SEQ_TRY(seq_name_intern(vm, text, name));
    vm->strings.at[*name].pinned = true;
    return SEQ_OK;
}

seq_status seq_link_built_ins(seq_vm *vm)
{
    uint32_t name = 0, channel = 0;
    for (uint32_t p = 0; p < SEQ_PROPERTY_COUNT; p++) {
        SEQ_TRY(pin_name(vm, seq_built_ins[p].name, &name));
        if (!seq_array_push(SEQ_MEMORY(vm), vm->properties,
                            (seq_property_record){.name = name, .type = seq_built_ins[p].type}))
            return SEQ_ERR_MEMORY;
        name_as(vm, name, SEQ_NS_PROPERTY, p + 1);
    }
    SEQ_TRY(pin_name(vm, seq_built_ins[SEQ_MAIN_SYMBOL].name, &name));
    SEQ_TRY(seq_channel_make(vm, (seq_label){.string = name}, &channel));
    name_as(vm, name, SEQ_NS_CHANNEL, channel + 1);
    return SEQ_OK;
}

seq_status seq_property_make(seq_vm *vm, seq_type type, uint32_t name, uint32_t *link)
{
    uint32_t parts = type == SEQ_TYPE_NUMBER     ? SEQ_X
                     : type == SEQ_TYPE_VEC2     ? SEQ_XY
                     : seq_type_slots(type) == 2 ? SEQ_XYZ
                                                 : 0;
    if (!seq_array_reserve(SEQ_MEMORY(vm), vm->properties, 1U) ||
        !seq_column_add(&vm->motion, parts, type == SEQ_TYPE_COLOR, link))
        return SEQ_ERR_MEMORY;
    vm->properties.count += *link == vm->properties.count;
    vm->properties.at[*link] = (seq_property_record){.name = name, .type = type};
    name_as(vm, name, SEQ_NS_PROPERTY, *link + 1);
    return SEQ_OK;
}

void seq_property_free(seq_vm *vm, uint32_t property)
{
    seq_property_record *record = &vm->properties.at[property];
    if (seq_named(vm, SEQ_NS_PROPERTY, record->name) == property + 1)
        name_as(vm, record->name, SEQ_NS_PROPERTY, 0);
    seq_type carried = seq_column_is_progress(&vm->motion, property) ? SEQ_TYPE_NONE : record->type;
    if (seq_named(vm, SEQ_NS_CARRIED, carried) == property + 1)
        name_as(vm, carried, SEQ_NS_CARRIED, 0);
    *record = (seq_property_record){0};
    seq_column_free(&vm->motion, property);
}

static seq_status link_property(seq_vm *vm, uint32_t symbol, uint32_t name, uint32_t *link)
{
    seq_type type = seq_symbol_at(vm, symbol)->type;
    bool is_progress = seq_symbol_is_progress(vm->program, symbol);
    *link = seq_named(vm, SEQ_NS_PROPERTY, name) - 1;
    if (*link != SEQ_NO_INDEX && vm->properties.at[*link].type == type &&
        seq_column_is_progress(&vm->motion, *link) == is_progress)
        return SEQ_OK;
    SEQ_TRY(seq_property_make(vm, type, name, link));
    if (is_progress)
        seq_column_make_progress(&vm->motion, *link);
    return SEQ_OK;
}

/* `id` is what has that name already, or 0. */
static seq_status link_member(seq_vm *vm, seq_kind kind, seq_label label, uint64_t *id)
{
    uint32_t index = 0;
    if (kind == SEQ_KIND_CHANNEL) {
        if (!*id || seq_channel_resolve(vm, *id, &index) != SEQ_OK)
            SEQ_TRY(seq_channel_make(vm, label, &index));
        vm->channels.at[index].declared = true;
        *id = seq_channel_id(vm, index).id;
    } else if ((index = seq_object_recall(vm, *id)) &&
               (vm->objects.at[index].origin != SEQ_FROM_HOST || seq_object_resolve(vm, *id))) {
        vm->objects.at[index].origin = SEQ_DECLARED;
    } else {
        SEQ_TRY(seq_objects_make_room(vm, 1));
        index = seq_object_make(vm, label);
        vm->objects.at[index].origin = SEQ_NEWLY_DECLARED;
        *id = seq_object_id(vm, index).id;
    }
    return SEQ_OK;
}

static seq_status link_single(seq_vm *vm, seq_kind kind, uint32_t name, uint64_t *id)
{
    bool is_object = kind == SEQ_KIND_OBJECT;
    *id = seq_labelled(vm, is_object ? SEQ_TYPE_OBJECT : SEQ_TYPE_CHANNEL,
                       (seq_label){.string = name});
    SEQ_TRY(link_member(vm, kind, (seq_label){.string = name}, id));
    if (is_object)
        name_as(vm, name, SEQ_NS_OBJECT, seq_id_index(*id, SEQ_ID_OBJECT));
    else
        name_as(vm, name, SEQ_NS_CHANNEL, seq_id_index(*id, SEQ_ID_CHANNEL) + 1);
    return SEQ_OK;
}

static seq_status link_group(seq_vm *vm, uint32_t name, uint32_t *group)
{
    if (!(*group = seq_named(vm, SEQ_NS_GROUP, name))) {
        SEQ_TRY(seq_group_make(vm, name, group));
        name_as(vm, name, SEQ_NS_GROUP, *group);
    }
    return SEQ_OK;
}

static seq_status link_array(seq_vm *vm, const seq_symbol *symbol, uint32_t name, uint64_t *id)
{
    bool of_objects = symbol->kind == SEQ_KIND_OBJECT;
    uint32_t space = of_objects ? SEQ_NS_OBJECTS : SEQ_NS_CHANNELS, group = 0;
    uint32_t old = seq_named(vm, space, name), known = old ? seq_members_count(vm, old) : 0;
    if (of_objects && symbol->count > known)
        SEQ_TRY(seq_objects_make_room(vm, symbol->count - known));
    uint32_t most =
        of_objects || symbol->count < vm->limits.channels ? symbol->count : vm->limits.channels;
    uint32_t member_list = seq_members_make(vm, most + 1);
    if (!member_list)
        return SEQ_ERR_MEMORY;
    for (uint32_t i = 0; i < symbol->count; i++) {
        uint64_t member = i < known ? seq_members_ids(vm, old)[i] : 0;
        SEQ_TRY(link_member(vm, symbol->kind, (seq_label){name, i + 1}, &member));
        seq_members_ids(vm, member_list)[vm->member_lists.at[member_list].ids.count++] = member;
    }
    name_as(vm, name, space, member_list);
    if (old)
        seq_members_release(vm, old);
    if (!of_objects)
        return SEQ_OK;
    SEQ_TRY(link_group(vm, name, &group));
    *id = seq_group_id(vm, group);
    vm->member_lists.at[member_list].users++;
    seq_group_set_members(vm, group, member_list);
    vm->groups.at[group].is_array = true;
    return SEQ_OK;
}

uint64_t seq_signature(const seq_symbol *symbol)
{
    uint64_t hash = seq_hash(SEQ_HASH_START, &symbol->kind, sizeof symbol->kind);
    for (uint32_t i = 0; i <= symbol->count; i++)
        hash = seq_hash(hash, &symbol[i].type, sizeof symbol[i].type);
    return hash;
}

static seq_status link_extern(seq_vm *vm, const seq_symbol *symbol, uint32_t name, uint32_t *link)
{
    uint64_t signature = seq_signature(symbol);
    *link = seq_named(vm, SEQ_NS_BINDING, name);
    if (*link && vm->bindings.at[*link].signature == signature)
        return SEQ_OK;
    if (!(*link = seq_slab_new(SEQ_MEMORY(vm), vm->bindings)))
        return SEQ_ERR_MEMORY;
    vm->bindings.at[*link] =
        (seq_extern_binding){.signature = signature, .name = name, .result = symbol->type};
    name_as(vm, name, SEQ_NS_BINDING, *link);
    return SEQ_OK;
}

/* Where the symbol is listed under its name, or SEQ_NO_INDEX. */
static uint32_t symbol_space(const seq_symbol *symbol)
{
    if (symbol->kind >= SEQ_KIND_LET && symbol->kind <= SEQ_KIND_CHANNEL)
        return symbol->kind == SEQ_KIND_CHANNEL && seq_symbol_is_array(symbol) ? SEQ_NO_INDEX
                                                                               : SEQ_NS_VALUE;
    if (symbol->kind >= SEQ_KIND_FUNCTION && symbol->kind <= SEQ_KIND_POOL)
        return SEQ_NS_CALLABLE;
    if (symbol->kind == SEQ_KIND_CLIP)
        return symbol->count ? SEQ_NS_OBJECT_CLIP : SEQ_NS_PLAIN_CLIP;
    if (symbol->kind == SEQ_KIND_STATE)
        return SEQ_NS_STATE + symbol->owner;
    return symbol->kind == SEQ_KIND_EVENT ? SEQ_NS_EVENT : SEQ_NO_INDEX;
}

static seq_status link_symbol(seq_vm *vm, uint32_t index)
{
    const seq_symbol *symbol = seq_symbol_at(vm, index);
    uint32_t *link = &vm->links.at[index], name = 0, group = 0;
    *link = index;
    if (symbol->kind == SEQ_KIND_COMMAND)
        return seq_array_push(SEQ_MEMORY(vm), vm->commands, index) ? SEQ_OK : SEQ_ERR_MEMORY;
    if (index <= SEQ_PARENT_SYMBOL || symbol->kind == SEQ_KIND_FORMULA ||
        (symbol->kind > SEQ_KIND_STATE && symbol->kind != SEQ_KIND_CLIP))
        return SEQ_OK;
    SEQ_TRY(pin_name(vm, seq_symbol_name(vm, index), &name));
    *link = name;
    if (symbol_space(symbol) != SEQ_NO_INDEX)
        name_as(vm, name, symbol_space(symbol), index);
    if (symbol->kind == SEQ_KIND_PROPERTY)
        return link_property(vm, index, name, link);
    if (symbol->kind == SEQ_KIND_FUNCTION || symbol->kind == SEQ_KIND_ACTION)
        return link_extern(vm, symbol, name, link);
    if (symbol->kind < SEQ_KIND_OBJECT || symbol->kind > SEQ_KIND_CHANNEL)
        return SEQ_OK;
    uint64_t *id = &seq_static_operand(vm, symbol->value)->bits;
    if (symbol->kind != SEQ_KIND_GROUP)
        return seq_symbol_is_array(symbol) ? link_array(vm, symbol, name, id)
                                           : link_single(vm, symbol->kind, name, id);
    SEQ_TRY(link_group(vm, name, &group));
    *id = seq_group_id(vm, group);
    vm->groups.at[group].is_array = false;
    return SEQ_OK;
}

static seq_status link_literal(seq_vm *vm, const seq_literal *literal)
{
    uint32_t index = 0;
    if (literal->type == SEQ_TYPE_STRING) {
        SEQ_TRY(seq_string_intern(vm, seq_program_string(vm->program, literal->first), &index));
        vm->globals.at[literal->global].bits = seq_string_id(vm, index);
        return SEQ_OK;
    }
    seq_curve curve = {.kind = literal->kind,
                       .values = &vm->program->constants.at[literal->first].number,
                       .count = literal->count};
    seq_status status = seq_curve_add(&vm->motion, &curve, &index);
    vm->globals.at[literal->global].bits = seq_salted(vm, index, SEQ_EASE_COUNT);
    return status == SEQ_OK ? status : seq_refuse(vm, status, "there are too many custom easings");
}

static seq_status link_failed(seq_vm *vm, seq_status status, seq_offset place)
{
    if (status != SEQ_ERR_MEMORY)
        seq_say_at(vm, place, SEQ_ERROR, vm->own.cause);
    return status;
}

seq_status seq_link(seq_vm *vm)
{
    const seq_program *program = vm->program;
    vm->commands.count = 0;
    if (!seq_array_reserve(SEQ_MEMORY(vm), vm->globals, program->global_slots + 1) ||
        !seq_array_reserve(SEQ_MEMORY(vm), vm->links, program->symbols.count))
        return SEQ_ERR_MEMORY;
    vm->globals.count = program->global_slots;
    vm->links.count = program->symbols.count;
    memset(vm->globals.at, 0, vm->globals.count * sizeof *vm->globals.at);
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        seq_status status = link_symbol(vm, i);
        if (status != SEQ_OK)
            return link_failed(vm, status, program->symbols.at[i].place);
    }
    /* Carriers come last, so that declared objects have the first rows. */
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        seq_status status =
            seq_symbol_is_tweened(seq_symbol_at(vm, i)) ? seq_carrier_link(vm, i) : SEQ_OK;
        if (status != SEQ_OK)
            return link_failed(vm, status, program->symbols.at[i].place);
    }
    for (uint32_t i = 0; i < program->literals.count; i++) {
        seq_status status = link_literal(vm, &program->literals.at[i]);
        if (status != SEQ_OK)
            return link_failed(vm, status, SEQ_NO_INDEX);
    }
    return SEQ_OK;
}
