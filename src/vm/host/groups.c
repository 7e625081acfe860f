/* The host's calls on groups. */
#include "vm/world/groups.h"
#include "vm/host/lookup.h"

seq_group seq_group_create(seq_vm *vm)
{
    uint32_t group = 0;
    seq_status status = seq_api_enter(vm);
    if (seq_api_leave(vm, status == SEQ_OK ? seq_group_make(vm, 0, &group) : status) != SEQ_OK)
        return (seq_group){0};
    return (seq_group){seq_group_id(vm, group)};
}

static seq_status group_require(seq_vm *vm, seq_group id, uint32_t *group)
{
    return (*group = seq_group_index(vm, id.id)) ? SEQ_OK
                                                 : seq_refuse_id(vm, SEQ_TYPE_GROUP, id.id);
}

static seq_status group_enter(seq_vm *vm, seq_group id, uint32_t *group)
{
    SEQ_TRY(seq_api_enter(vm));
    return group_require(vm, id, group);
}

static seq_status destroy_group(seq_vm *vm, seq_group id)
{
    uint32_t index = 0;
    SEQ_TRY(group_enter(vm, id, &index));
    seq_group_record *group = &vm->groups.at[index];
    if (group->name)
        return seq_refuse(vm, SEQ_ERR_RANGE, "'%s' is a group that the script declares",
                          seq_string_text(vm, group->name));
    seq_group_free(vm, index);
    if (index < vm->own.host->members.count)
        seq_array_free(SEQ_MEMORY(vm), vm->own.host->members.at[index]);
    return SEQ_OK;
}

seq_status seq_group_destroy(seq_vm *vm, seq_group group)
{
    return seq_api_leave(vm, destroy_group(vm, group));
}

static seq_status add_member(seq_vm *vm, seq_group id, seq_object member)
{
    uint32_t group = 0, object = 0;
    uint64_t work = 0;
    SEQ_TRY(group_enter(vm, id, &group));
    SEQ_TRY(seq_object_require(vm, member, &object));
    return seq_group_append(vm, group, member.id, &work);
}

seq_status seq_group_add(seq_vm *vm, seq_group group, seq_object object)
{
    return seq_api_leave(vm, add_member(vm, group, object));
}

seq_status seq_group_remove(seq_vm *vm, seq_group group, seq_object object)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = group_enter(vm, group, &index);
    return seq_api_leave(vm, status == SEQ_OK ? seq_group_take_out(vm, index, object.id, &work)
                                              : status);
}

/* Each group has a copy of its own, so that the host can hold several lists, and can start a tween
 * on each member as it goes. */
static seq_status lend_members(seq_vm *vm, seq_group id, seq_objects *members)
{
    seq_host_state *host = vm->own.host;
    uint32_t group = 0, list = 0;
    uint64_t work = 0;
    SEQ_TRY(group_require(vm, id, &group));
    SEQ_TRY(seq_group_members_now(vm, group, &list, &work));
    while (host->members.count <= group)
        if (!seq_array_push(SEQ_MEMORY(vm), host->members, (seq_objects){0}))
            return SEQ_ERR_MEMORY;
    seq_objects *copy = &host->members.at[group];
    uint32_t count = seq_members_count(vm, list);
    if (!seq_array_reserve(SEQ_MEMORY(vm), *copy, count + 1))
        return SEQ_ERR_MEMORY;
    if (count)
        memcpy(copy->at, seq_members_ids(vm, list), count * sizeof *copy->at);
    members->at = copy->at;
    members->count = count;
    return SEQ_OK;
}

const seq_object *seq_group_members(seq_vm *vm, seq_group group, size_t *count)
{
    seq_objects members = {0};
    seq_status status = seq_record(vm, lend_members(vm, group, &members));
    return seq_give_count(status, count, members.count) ? members.at : NULL;
}
