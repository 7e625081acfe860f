/* The instructions that read and change groups. */
#include "vm/world/groups.h"
#include "vm/interpret/run.h"

/* Checks the index in operand c against the count of what has that name. */
static seq_status member_index(const seq_run *r, const seq_instruction *in, uint32_t name,
                               uint32_t count, uint32_t *index)
{
    double given = seq_run_slot(r, in->c)->number;
    if (given >= 0 && given < count && given == (*index = (uint32_t)given))
        return SEQ_OK;
    char shown[32];
    seq_text_add_number(&(seq_text){.at = shown, .capacity = sizeof shown}, given);
    return seq_refuse(r->vm, SEQ_ERR_RANGE, "'%s' has no member %s; it has %u, counted from 0",
                      name ? seq_string_text(r->vm, name) : "the group", shown, count);
}

/* Finds the group in operand b. Counting it may move the frames. */
static seq_status count_group(seq_run *r, const seq_instruction *in, uint32_t *group,
                              uint32_t *count)
{
    uint64_t work = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->b)->bits, group));
    SEQ_TRY(seq_group_count(r->vm, *group, count, &work));
    seq_run_charge(r, work);
    seq_run_find_spaces(r);
    return SEQ_OK;
}

SEQ_OP(COUNT)
{
    uint32_t group = 0, count = 0;
    SEQ_TRY(count_group(r, in, &group, &count));
    seq_run_slot(r, in->a)->number = count;
    return SEQ_OK;
}

SEQ_OP(MEMBER)
{
    uint32_t group = 0, count = 0, index = 0;
    uint64_t work = 0;
    SEQ_TRY(count_group(r, in, &group, &count));
    SEQ_TRY(member_index(r, in, r->vm->groups.at[group].name, count, &index));
    seq_run_slot(r, in->a)->bits = seq_group_member(r->vm, group, index, &work);
    seq_run_charge(r, work);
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
