/* The host's calls on objects, properties, variables and groups. */
#include "vm/vm.h"

#include "motion/rotation.h"

/* ---- Names ---- */

seq_name seq_name_of(const seq_vm *vm, const char *text)
{
    return (seq_name){text ? seq_string_id(vm, seq_string_find(vm, text, strlen(text))) : 0};
}

seq_name seq_name_find(seq_vm *vm, const char *name)
{
    seq_name found = seq_name_of(vm, name);
    if (found.id && vm->strings.at[seq_string_resolve(vm, found.id)].pinned)
        return found;
    seq_record(vm, SEQ_ERR_NAME);
    return (seq_name){0};
}

seq_status seq_symbol_find(const seq_vm *vm, seq_name name, uint32_t space, uint32_t *symbol)
{
    uint32_t string = seq_string_resolve(vm, name.id);
    if (name.id && !string)
        return SEQ_ERR_STALE;
    *symbol = seq_named(vm, space, string);
    return *symbol ? SEQ_OK : SEQ_ERR_NAME;
}

uint64_t seq_labelled(const seq_vm *vm, seq_type type, seq_label label)
{
    bool is_object = type == SEQ_TYPE_OBJECT;
    if (label.member) {
        uint32_t member_list =
            seq_named(vm, is_object ? SEQ_NS_OBJECTS : SEQ_NS_CHANNELS, label.string);
        return member_list && label.member <= seq_members_count(vm, member_list)
                   ? seq_members_ids(vm, member_list)[label.member - 1]
                   : 0;
    }
    uint32_t found = seq_named(vm, is_object ? SEQ_NS_OBJECT : SEQ_NS_CHANNEL, label.string);
    return !found ? 0 : is_object ? seq_object_id(vm, found).id : seq_channel_id(vm, found - 1).id;
}

uint64_t seq_find_labelled(const seq_vm *vm, const char *name, seq_type type)
{
    enum { MOST_DIGITS = 9 };
    if (!name)
        return 0;
    uint64_t id =
        seq_labelled(vm, type, (seq_label){.string = seq_string_find(vm, name, strlen(name))});
    const char *bracket = id ? NULL : strchr(name, '[');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (!digits || digits > MOST_DIGITS || strcmp(bracket + 1 + digits, "]") != 0)
        return id;
    uint32_t index = 0;
    for (size_t i = 1; i <= digits; i++)
        index = index * 10 + (uint32_t)(bracket[i] - '0');
    return seq_labelled(
        vm, type, (seq_label){seq_string_find(vm, name, (size_t)(bracket - name)), index + 1});
}

seq_status seq_label_claim(seq_vm *vm, const char *name, seq_type type, seq_label *label)
{
    *label = (seq_label){0};
    SEQ_TRY(seq_api_enter(vm));
    if (seq_find_labelled(vm, name, type))
        return SEQ_ERR_NAME;
    return name ? seq_name_intern(vm, name, &label->string) : SEQ_OK;
}

/* ---- Objects ---- */

seq_object seq_find(seq_vm *vm, const char *name)
{
    seq_object object = {seq_find_labelled(vm, name, SEQ_TYPE_OBJECT)};
    seq_record(vm, object.id ? SEQ_OK : SEQ_ERR_NAME);
    return object;
}

static seq_status create_object(seq_vm *vm, const char *name, uint32_t *object)
{
    seq_label label;
    SEQ_TRY(seq_label_claim(vm, name, SEQ_TYPE_OBJECT, &label));
    SEQ_TRY(seq_objects_make_room(vm, 1));
    *object = seq_object_make(vm, label);
    if (label.string)
        seq_map_set(&vm->names, (seq_key){label.string, SEQ_NS_OBJECT}, *object);
    return SEQ_OK;
}

seq_object seq_object_create(seq_vm *vm, const char *name)
{
    uint32_t object = 0;
    seq_api_leave(vm, create_object(vm, name, &object));
    return seq_object_id(vm, object);
}

seq_status seq_object_enter(seq_vm *vm, seq_object id, uint32_t *object)
{
    SEQ_TRY(seq_api_enter(vm));
    *object = seq_object_resolve(vm, id.id);
    return *object ? SEQ_OK : SEQ_ERR_STALE;
}

seq_status seq_object_end_for_host(seq_vm *vm, uint32_t object)
{
    bool ends_tasks = vm->objects.at[object].bound;
    if (ends_tasks && !seq_worklist_reserve(vm, &vm->asked, 1))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_object_end(vm, object, 0));
    if (ends_tasks)
        seq_worklist_push(&vm->asked, (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = object});
    return SEQ_OK;
}

seq_status seq_object_destroy(seq_vm *vm, seq_object object)
{
    uint32_t index = 0;
    seq_status status = seq_object_enter(vm, object, &index);
    return seq_api_leave(vm, status == SEQ_OK ? seq_object_end_for_host(vm, index) : status);
}

seq_status seq_object_stop(seq_vm *vm, seq_object object)
{
    uint32_t index = 0;
    seq_status status = seq_object_enter(vm, object, &index);
    return seq_api_leave(vm, status == SEQ_OK ? seq_object_halt(vm, index, SEQ_CANCELLED) : status);
}

bool seq_alive(const seq_vm *vm, seq_object object)
{
    return seq_object_resolve(vm, object.id) != 0;
}

size_t seq_object_index(seq_object object)
{
    return (size_t)seq_id_index(object.id, SEQ_ID_OBJECT) - 1;
}

/* ---- Properties ---- */

seq_property seq_property_find(seq_vm *vm, const char *name)
{
    uint32_t found = 0;
    if (seq_record(vm, seq_symbol_find(vm, seq_name_of(vm, name), SEQ_NS_PROPERTY, &found)) !=
        SEQ_OK)
        return SEQ_NO_PROPERTY;
    return (seq_property)seq_salted(vm, found - 1, SEQ_PROPERTY_COUNT);
}

const char *seq_property_name(const seq_vm *vm, seq_property property)
{
    uint32_t index = seq_property_number(vm, property);
    return index == SEQ_NO_INDEX ? NULL : seq_string_text(vm, vm->properties.at[index].name);
}

seq_value seq_get(seq_vm *vm, seq_object object, seq_property property)
{
    uint32_t object_index = 0, property_index = 0;
    seq_slot slots[2];
    if (seq_record(vm, seq_cell_resolve(vm, object, property, &object_index, &property_index)) !=
        SEQ_OK)
        return (seq_value){0};
    seq_property_read(vm, object_index, property_index, slots);
    return seq_value_export(vm, vm->properties.at[property_index].type, slots);
}

static seq_status set_property(seq_vm *vm, seq_object id, seq_property which, seq_value value)
{
    uint32_t object = 0, property = 0;
    seq_slot slots[2];
    SEQ_TRY(seq_api_enter(vm));
    SEQ_TRY(seq_cell_resolve(vm, id, which, &object, &property));
    seq_type type = vm->properties.at[property].type;
    if ((value.type == SEQ_TYPE_NUMBER && (which == SEQ_ROTATION || which == SEQ_SCALE)) ||
        (value.type == SEQ_TYPE_VEC2 && type == SEQ_TYPE_VEC3 && which != SEQ_ROTATION))
        type = value.type;
    else if (value.type == SEQ_TYPE_VEC2 && which == SEQ_ROTATION)
        return SEQ_ERR_TYPE;
    SEQ_TRY(seq_value_import(vm, value, type, slots));
    SEQ_TRY(seq_property_assign(vm, object, property, 0, type, slots));
    if (seq_is_traced(vm))
        seq_trace_assignment(vm, 0, object, property);
    return SEQ_OK;
}

seq_status seq_set(seq_vm *vm, seq_object object, seq_property property, seq_value value)
{
    return seq_api_leave(vm, set_property(vm, object, property, value));
}

/* For a stale object, the property's initial value. */
SEQ_INLINE seq_cell read_built_in(seq_vm *vm, seq_object id, seq_property property)
{
    const seq_motion *m = &vm->motion;
    uint32_t object = seq_object_resolve(vm, id.id);
    if (seq_record(vm, object ? SEQ_OK : SEQ_ERR_STALE) != SEQ_OK)
        return m->columns.at[property].initial;
    return m->epoch == m->evaluated_epoch ? *seq_cell_of(m, object, property)
                                          : seq_motion_read(&vm->motion, object, property);
}

SEQ_INLINE seq_vec4 cell_vector(seq_cell cell)
{
    return (seq_vec4){cell.parts[0], cell.parts[1], cell.parts[2], cell.parts[3]};
}

seq_vec3 seq_position(seq_vm *vm, seq_object object)
{
    seq_cell cell = read_built_in(vm, object, SEQ_POSITION);
    return (seq_vec3){cell.parts[0], cell.parts[1], cell.parts[2]};
}

seq_vec4 seq_quaternion(seq_vm *vm, seq_object object)
{
    return cell_vector(read_built_in(vm, object, SEQ_ROTATION));
}

float seq_angle(seq_vm *vm, seq_object object)
{
    return seq_rotation_angle(read_built_in(vm, object, SEQ_ROTATION));
}

seq_mat4 seq_matrix(seq_vm *vm, seq_object object)
{
    seq_vec4 q = cell_vector(read_built_in(vm, object, SEQ_ROTATION));
    seq_vec4 s = cell_vector(read_built_in(vm, object, SEQ_SCALE));
    seq_vec4 p = cell_vector(read_built_in(vm, object, SEQ_POSITION));
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    /* clang-format off */
    return (seq_mat4){{(1 - yy - zz) * s.x, (xy + wz) * s.x,     (xz - wy) * s.x,     0,
                       (xy - wz) * s.y,     (1 - xx - zz) * s.y, (yz + wx) * s.y,     0,
                       (xz + wy) * s.z,     (yz - wx) * s.z,     (1 - xx - yy) * s.z, 0,
                       p.x,                 p.y,                 p.z,                 1}};
    /* clang-format on */
}

/* The answer of a call that gives an array. */
static bool give_count(seq_vm *vm, seq_status status, size_t *count, size_t value)
{
    if (count)
        *count = status == SEQ_OK ? value : 0;
    return seq_record(vm, status) == SEQ_OK;
}

const seq_vec4 *seq_column(seq_vm *vm, seq_property property, size_t *count)
{
    uint32_t index = seq_property_number(vm, property);
    seq_status status = index == SEQ_NO_INDEX                ? SEQ_ERR_STALE
                        : vm->motion.columns.at[index].parts ? SEQ_OK
                                                             : SEQ_ERR_TYPE;
    return give_count(vm, status, count, vm->motion.object_count - 1)
               ? (const seq_vec4 *)seq_cell_of(&vm->motion, 1, index)
               : NULL;
}

const seq_object *seq_changed(seq_vm *vm, size_t *count)
{
    seq_status status = seq_changed_find(vm) ? SEQ_OK : SEQ_ERR_MEMORY;
    return give_count(vm, status, count, vm->own.changed.count) ? vm->own.changed.at : NULL;
}

static seq_status bind_fields(seq_vm *vm, seq_object id, const seq_fields *fields)
{
    uint32_t object = 0;
    SEQ_TRY(seq_object_enter(vm, id, &object));
    if (fields && !seq_slab_reserve(SEQ_MEMORY(vm), vm->fields, 1U))
        return SEQ_ERR_MEMORY;
    seq_fields_unbind(vm, object);
    if (fields) {
        vm->objects.at[object].fields = seq_slab_take(vm->fields);
        vm->fields.at[vm->objects.at[object].fields].fields = *fields;
        seq_touch(&vm->motion, object);
    }
    return SEQ_OK;
}

seq_status seq_bind_fields(seq_vm *vm, seq_object object, const seq_fields *fields)
{
    return seq_api_leave(vm, bind_fields(vm, object, fields));
}

/* ---- Variables ---- */

seq_value seq_variable_get(seq_vm *vm, seq_name name)
{
    uint32_t index = 0;
    if (seq_record(vm, seq_symbol_find(vm, name, SEQ_NS_VALUE, &index)) != SEQ_OK)
        return (seq_value){0};
    const seq_symbol *symbol = seq_symbol_at(vm, index);
    return seq_value_export(vm, symbol->type, seq_static_operand(vm, symbol->value));
}

static seq_status set_variable(seq_vm *vm, seq_name name, seq_value value)
{
    uint32_t index = 0;
    SEQ_TRY(seq_api_enter(vm));
    SEQ_TRY(seq_symbol_find(vm, name, SEQ_NS_VALUE, &index));
    const seq_symbol *symbol = seq_symbol_at(vm, index);
    if (symbol->kind != SEQ_KIND_VAR)
        return SEQ_ERR_NAME;
    return seq_value_import(vm, value, symbol->type, seq_static_operand(vm, symbol->value));
}

seq_status seq_variable_set(seq_vm *vm, seq_name name, seq_value value)
{
    return seq_api_leave(vm, set_variable(vm, name, value));
}

/* ---- Groups ---- */

seq_group seq_group_create(seq_vm *vm)
{
    uint32_t group = 0;
    seq_status status = seq_api_enter(vm);
    if (seq_api_leave(vm, status == SEQ_OK ? seq_group_make(vm, 0, &group) : status) != SEQ_OK)
        return (seq_group){0};
    return (seq_group){seq_group_id(vm, group)};
}

static seq_status group_enter(seq_vm *vm, seq_group id, uint32_t *group)
{
    SEQ_TRY(seq_api_enter(vm));
    return seq_group_resolve(vm, id.id, group);
}

static seq_status destroy_group(seq_vm *vm, seq_group id)
{
    uint32_t index = 0;
    SEQ_TRY(group_enter(vm, id, &index));
    seq_group_record *group = &vm->groups.at[index];
    if (group->name)
        return SEQ_ERR_RANGE;
    seq_members_release(vm, group->member_list);
    group->member_list = 0;
    group->generation++;
    seq_slab_give(vm->groups, index);
    return SEQ_OK;
}

seq_status seq_group_destroy(seq_vm *vm, seq_group group)
{
    return seq_api_leave(vm, destroy_group(vm, group));
}

seq_status seq_group_add(seq_vm *vm, seq_group group, seq_object object)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = seq_alive(vm, object) ? group_enter(vm, group, &index) : SEQ_ERR_STALE;
    return seq_api_leave(vm,
                         status == SEQ_OK ? seq_group_append(vm, index, object.id, &work) : status);
}

seq_status seq_group_remove(seq_vm *vm, seq_group group, seq_object object)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = group_enter(vm, group, &index);
    return seq_api_leave(vm, status == SEQ_OK ? seq_group_take_out(vm, index, object.id, &work)
                                              : status);
}

const seq_object *seq_group_members(seq_vm *vm, seq_group group, size_t *count)
{
    seq_own *own = &vm->own;
    uint32_t index = seq_group_index(vm, group.id),
             member_list = index ? vm->groups.at[index].member_list : 0;
    uint32_t members = member_list ? seq_members_count(vm, member_list) : 0;
    /* A copy, so that the host can start a tween on each member as it goes. */
    seq_status status = !index ? SEQ_ERR_STALE
                        : seq_array_reserve(SEQ_MEMORY(vm), own->members, members + 1)
                            ? SEQ_OK
                            : SEQ_ERR_MEMORY;
    if (!give_count(vm, status, count, members))
        return NULL;
    if (members)
        memcpy(own->members.at, seq_members_ids(vm, member_list),
               members * sizeof *own->members.at);
    return own->members.at;
}
