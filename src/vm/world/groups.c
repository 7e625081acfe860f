/* Groups, and the member lists that they share with the loops over them. */
#include "vm/vm.h"

uint32_t seq_members_make(seq_vm *vm, uint32_t capacity)
{
    seq_buffer ids = {0};
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->member_lists, 1U) ||
        !seq_buffer_reserve(SEQ_MEMORY(vm), &vm->store, &ids, 1, capacity))
        return 0;
    uint32_t member_list = seq_slab_take(vm->member_lists);
    vm->member_lists.at[member_list] = (seq_member_list){.ids = ids, .users = 1};
    return member_list;
}

void seq_members_release(seq_vm *vm, uint32_t member_list)
{
    if (--vm->member_lists.at[member_list].users)
        return;
    seq_buffer_free(&vm->store, &vm->member_lists.at[member_list].ids, 1);
    seq_slab_give(vm->member_lists, member_list);
}

seq_status seq_group_make(seq_vm *vm, uint32_t name, uint32_t *group)
{
    uint32_t member_list =
        seq_slab_reserve(SEQ_MEMORY(vm), vm->groups, 1U) ? seq_members_make(vm, 0) : 0;
    if (!member_list)
        return SEQ_ERR_MEMORY;
    *group = seq_slab_take(vm->groups);
    vm->groups.at[*group].member_list = member_list;
    vm->groups.at[*group].name = name;
    vm->groups.at[*group].is_new = true;
    return SEQ_OK;
}

uint64_t seq_group_id(const seq_vm *vm, uint32_t group)
{
    return seq_id_make(vm, SEQ_ID_GROUP, group, vm->groups.at[group].generation);
}

uint32_t seq_group_index(const seq_vm *vm, uint64_t id)
{
    uint32_t group = seq_id_index(id, SEQ_ID_GROUP);
    return group < vm->groups.count && vm->groups.at[group].member_list &&
                   seq_group_id(vm, group) == id
               ? group
               : 0;
}

seq_status seq_group_resolve(seq_vm *vm, uint64_t id, uint32_t *group)
{
    *group = seq_group_index(vm, id);
    return *group ? SEQ_OK : seq_refuse(vm, SEQ_ERR_STALE, "there is no such group");
}

/* Gives the group a member list of its own, with room for `more`; NULL if there is no memory. */
static seq_member_list *group_own(seq_vm *vm, uint32_t group, uint32_t more, uint64_t *work)
{
    uint32_t old = vm->groups.at[group].member_list, count = seq_members_count(vm, old);
    const seq_buffer *ids = &vm->member_lists.at[old].ids;
    if (vm->member_lists.at[old].users == 1 && ids->capacity - ids->count >= more)
        return &vm->member_lists.at[old];
    uint32_t fresh = seq_members_make(vm, more ? count + count / 2 + more : count);
    if (!fresh)
        return NULL;
    if (count)
        memcpy(seq_members_ids(vm, fresh), seq_members_ids(vm, old), count * sizeof(uint64_t));
    vm->member_lists.at[fresh].ids.count = count;
    seq_members_release(vm, old);
    vm->groups.at[group].member_list = fresh;
    *work += count / 8;
    return &vm->member_lists.at[fresh];
}

seq_status seq_group_append(seq_vm *vm, uint32_t group, uint64_t object, uint64_t *work)
{
    if (seq_members_count(vm, vm->groups.at[group].member_list) >= vm->limits.objects)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "a group has too many members; the limit is %u",
                          vm->limits.objects);
    seq_member_list *member_list = group_own(vm, group, 1, work);
    if (!member_list)
        return SEQ_ERR_MEMORY;
    vm->store.words.at[member_list->ids.block + member_list->ids.count++] = object;
    return SEQ_OK;
}

seq_status seq_group_take_out(seq_vm *vm, uint32_t group, uint64_t object, uint64_t *work)
{
    uint32_t count = seq_members_count(vm, vm->groups.at[group].member_list), at = 0;
    uint64_t *ids = count ? seq_members_ids(vm, vm->groups.at[group].member_list) : NULL;
    while (at < count && ids[at] != object)
        at++;
    *work += at / 4;
    if (at == count)
        return SEQ_OK;
    seq_member_list *member_list = group_own(vm, group, 0, work);
    if (!member_list)
        return SEQ_ERR_MEMORY;
    /* The shorter side closes the gap, so that dealing from the top costs nothing. */
    ids = seq_members_ids(vm, vm->groups.at[group].member_list);
    if (at < count / 2) {
        memmove(ids + 1, ids, at * sizeof *ids);
        member_list->first++;
    } else {
        memmove(ids + at, ids + at + 1, (count - at - 1) * sizeof *ids);
        member_list->ids.count--;
    }
    return SEQ_OK;
}

seq_status seq_group_shuffle(seq_vm *vm, uint32_t group, uint32_t channel, uint64_t *work)
{
    if (!group_own(vm, group, 0, work))
        return SEQ_ERR_MEMORY;
    uint32_t member_list = vm->groups.at[group].member_list,
             count = seq_members_count(vm, member_list);
    for (uint32_t i = count; i > 1; i--) {
        uint64_t *ids = seq_members_ids(vm, member_list), last = ids[i - 1];
        uint32_t other = (uint32_t)(i * seq_random_unit(&vm->channels.at[channel].random));
        ids[i - 1] = ids[other];
        ids[other] = last;
    }
    *work += 2 * (uint64_t)count;
    return SEQ_OK;
}

seq_status seq_group_clear(seq_vm *vm, uint32_t group)
{
    uint32_t empty = seq_members_make(vm, 0);
    if (!empty)
        return SEQ_ERR_MEMORY;
    seq_members_release(vm, vm->groups.at[group].member_list);
    vm->groups.at[group].member_list = empty;
    return SEQ_OK;
}
