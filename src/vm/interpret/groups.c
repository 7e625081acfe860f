/* The instructions that read and change groups. */
#include "vm/world/groups.h"
#include "vm/interpret/members.h"
#include "vm/world/lists.h"

static bool is_index_below(double given, uint32_t count)
{
    return given >= 0 && given < count && given == (uint32_t)given;
}

typedef struct number_text {
    char at[32];
} number_text;

static number_text number_for_message(double number)
{
    number_text shown = {""};
    seq_text_add_number(&(seq_text){.at = shown.at, .capacity = sizeof shown.at}, number);
    return shown;
}

seq_status seq_run_index(const seq_run *r, seq_operand operand, const char *name, uint32_t count,
                         uint32_t *index)
{
    double given = seq_run_slot(r, operand)->number;
    if (is_index_below(given, count)) {
        *index = (uint32_t)given;
        return SEQ_OK;
    }
    /* A name of the script's has no space in it, and stands in quotes. */
    const char *quote = strchr(name, ' ') ? "" : "'";
    return seq_refuse(r->vm, SEQ_ERR_RANGE, "%s%s%s has no member %s; it has %u, counted from 0",
                      quote, name, quote, number_for_message(given).at, count);
}

static seq_status member_index(const seq_run *r, const seq_instruction *in, uint32_t name,
                               uint32_t count, uint32_t *index)
{
    return seq_run_index(r, in->c, name ? seq_string_text(r->vm, name) : "the group", count, index);
}

/* Finds the group in the operand. Counting it may move the frames. */
static seq_status count_group(seq_run *r, seq_operand operand, uint32_t *group, uint32_t *count)
{
    uint64_t work = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, operand)->bits, group));
    SEQ_TRY(seq_group_count(r->vm, *group, count, &work));
    seq_run_charge(r, work);
    seq_run_find_spaces(r);
    return SEQ_OK;
}

SEQ_OP(COUNT)
{
    uint32_t group = 0, count = 0;
    SEQ_TRY(count_group(r, in->b, &group, &count));
    seq_run_slot(r, in->a)->number = count;
    return SEQ_OK;
}

SEQ_OP(MEMBER)
{
    uint32_t group = 0, count = 0, index = 0;
    uint64_t work = 0;
    SEQ_TRY(count_group(r, in->b, &group, &count));
    SEQ_TRY(member_index(r, in, r->vm->groups.at[group].name, count, &index));
    seq_run_slot(r, in->a)->bits = seq_group_member(r->vm, group, index, &work);
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(INDEX_OF)
{
    uint64_t object = seq_run_slot(r, in->c)->bits, work = 0;
    uint32_t index = 0;
    if (in->type == SEQ_TYPE_GROUP) {
        uint32_t group = 0, count = 0;
        SEQ_TRY(count_group(r, in->b, &group, &count));
        index = seq_group_index_of(r->vm, group, object, &work);
        seq_run_find_spaces(r);
    } else {
        seq_list_view list = seq_list_with(r->vm, seq_run_slot(r, in->b)->bits, SEQ_TYPE_OBJECT);
        while (index < list.count && list.slots[index].bits != object)
            index++;
        work = index / 2;
        index = index < list.count ? index : SEQ_NO_INDEX;
    }
    seq_run_charge(r, work);
    seq_run_slot(r, in->a)->number = index == SEQ_NO_INDEX ? -1.0 : index;
    return SEQ_OK;
}

SEQ_OP(CHANNEL_AT)
{
    uint32_t name = r->vm->links.at[in->b], index = 0;
    uint32_t channels = seq_named(r->vm, SEQ_NS_CHANNELS, name);
    SEQ_TRY(member_index(r, in, name, seq_members_count(r->vm, channels), &index));
    seq_run_slot(r, in->a)->bits = seq_members_ids(r->vm, channels)[index];
    return SEQ_OK;
}

typedef seq_status group_change(seq_vm *vm, uint32_t group, uint64_t object, uint64_t *work);

static seq_status change_group(seq_run *r, const seq_instruction *in, group_change *change)
{
    uint32_t group = 0;
    uint64_t work = SEQ_COST_PROPERTY;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->a)->bits, &group));
    SEQ_TRY(change(r->vm, group, seq_run_slot(r, in->b)->bits, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(GROUP_ADD)
{
    return change_group(r, in, seq_group_append);
}

SEQ_OP(GROUP_INSERT)
{
    uint32_t group = 0, count = 0;
    uint64_t work = SEQ_COST_PROPERTY;
    SEQ_TRY(count_group(r, in->a, &group, &count));
    double index = seq_run_slot(r, in->b)->number;
    if (!is_index_below(index, count + 1))
        return seq_refuse(r->vm, SEQ_ERR_RANGE,
                          "'insert' needs a whole number from 0 to %u, and got %s", count,
                          number_for_message(index).at);
    SEQ_TRY(
        seq_group_insert_at(r->vm, group, (uint32_t)index, seq_run_slot(r, in->c)->bits, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(GROUP_REMOVE)
{
    return change_group(r, in, seq_group_take_out);
}

SEQ_OP(GROUP_CLEAR)
{
    uint32_t group = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->a)->bits, &group));
    return seq_group_clear(r->vm, group);
}

SEQ_OP(SHUFFLE)
{
    uint32_t group = 0;
    uint64_t work = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->a)->bits, &group));
    SEQ_TRY(seq_group_shuffle(r->vm, group, &seq_run_channel(r)->random, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

/* Gives a member list of the caller's own, with the objects of a group or a list. */
static seq_status copy_members(seq_run *r, const seq_instruction *in, uint32_t *member_list)
{
    seq_vm *vm = r->vm;
    uint64_t id = seq_run_slot(r, in->a)->bits, work = 0;
    uint32_t group = 0, present = 0;
    if (in->type == SEQ_TYPE_GROUP) {
        SEQ_TRY(seq_group_resolve(vm, id, &group));
        SEQ_TRY(seq_group_members_now(vm, group, &present, &work));
    }
    seq_list_view list = seq_list_with(vm, id, SEQ_TYPE_OBJECT);
    uint32_t count = group ? seq_members_count(vm, present) : list.count;
    if (!(*member_list = seq_members_make(vm, count)))
        return SEQ_ERR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        seq_members_ids(vm, *member_list)[i] =
            group ? seq_members_ids(vm, present)[i] : list.slots[i].bits;
    vm->member_lists.at[*member_list].ids.count = count;
    return SEQ_OK;
}

seq_status seq_run_destroy_members(seq_run *r, const seq_instruction *in)
{
    uint32_t member_list = 0;
    SEQ_TRY(copy_members(r, in, &member_list));
    seq_run_charge(r, SEQ_COST_PROPERTY * (uint64_t)seq_members_count(r->vm, member_list));
    seq_work_item item = seq_task_item(r->vm, SEQ_DO_DESTROY_MEMBERS, r->task);
    item.extra = member_list;
    seq_worklist_push(&r->vm->unwinding, seq_run_continuation(r));
    seq_worklist_push(&r->vm->unwinding, item);
    r->task = 0;
    return SEQ_OK;
}
