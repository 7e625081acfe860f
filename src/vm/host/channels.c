/* The host's calls on channels. */
#include "vm/behaviour/host_actions.h"
#include "vm/host/floats.h"
#include "vm/host/lookup.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/ending.h"
#include "vm/tasks/jobs.h"
#include "vm/tasks/pace.h"

seq_channel seq_channel_find(seq_vm *vm, const char *name)
{
    seq_channel channel = {seq_find_labelled(vm, name, SEQ_TYPE_CHANNEL)};
    seq_record(vm, channel.id ? SEQ_OK : seq_refuse_name(vm, SEQ_KIND_BIT(CHANNEL), name));
    return channel;
}

seq_channel seq_channel_create(seq_vm *vm, const char *name)
{
    seq_label label;
    uint32_t channel = 0;
    seq_status status = seq_label_claim(vm, name, SEQ_TYPE_CHANNEL, &label);
    if (status == SEQ_OK)
        status = seq_channel_make(vm, label, &channel);
    if (status == SEQ_OK && label.string)
        seq_map_set(&vm->names, (seq_key){label.string, SEQ_NS_CHANNEL}, channel + 1);
    return seq_api_leave(vm, status) == SEQ_OK ? seq_channel_id(vm, channel) : (seq_channel){0};
}

static seq_status channel_require(seq_vm *vm, seq_channel id, uint32_t *channel)
{
    /* A name that was not found must not stop `main`. */
    return id.id && seq_channel_resolve(vm, id.id, channel) == SEQ_OK
               ? SEQ_OK
               : seq_refuse_id(vm, SEQ_TYPE_CHANNEL, id.id);
}

static seq_status channel_enter(seq_vm *vm, seq_channel id, uint32_t *channel)
{
    SEQ_TRY(seq_api_enter(vm));
    return channel_require(vm, id, channel);
}

bool seq_channel_is_paused(seq_vm *vm, seq_channel channel)
{
    uint32_t index = 0;
    return seq_record(vm, channel_require(vm, channel, &index)) == SEQ_OK &&
           vm->channels.at[index].paused;
}

double seq_channel_get_scale(seq_vm *vm, seq_channel channel)
{
    uint32_t index = 0;
    return seq_record(vm, channel_require(vm, channel, &index)) == SEQ_OK
               ? vm->channels.at[index].scale
               : 0;
}

seq_status seq_channel_pause(seq_vm *vm, seq_channel channel, bool paused)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = channel_enter(vm, channel, &index);
    if (status == SEQ_OK)
        status = seq_channel_set_pace(vm, index, vm->channels.at[index].scale, paused, &work);
    return seq_api_leave(vm, status);
}

seq_status seq_channel_scale(seq_vm *vm, seq_channel channel, double scale)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = channel_enter(vm, channel, &index);
    if (status == SEQ_OK)
        status = seq_channel_set_pace(vm, index, scale, vm->channels.at[index].paused, &work);
    return seq_api_leave(vm, status);
}

seq_status seq_channel_finish(seq_vm *vm, seq_channel channel)
{
    uint32_t index = 0;
    uint64_t work = 0;
    seq_status status = channel_enter(vm, channel, &index);
    return seq_api_leave(vm, status == SEQ_OK ? seq_channel_skip(vm, index, &work) : status);
}

static seq_status cancel_jobs(seq_vm *vm, uint32_t channel)
{
    /* The list is read ahead of where cancelling writes to it. */
    seq_worklist *asked = &vm->asked;
    uint32_t before = asked->count;
    uint64_t work = 0;
    if (!seq_channel_list_jobs(vm, channel, asked))
        return SEQ_ERR_MEMORY;
    uint32_t end = asked->count;
    asked->count = before;
    if (!seq_worklist_reserve(vm, &vm->agenda,
                              (size_t)(end - before) + vm->channels.at[channel].held.count))
        return SEQ_ERR_MEMORY;
    for (uint32_t i = before; i < end; i++)
        seq_job_cancel(vm, asked->at[i].index);
    seq_channel_cancel_tweens(vm, channel, &work);
    seq_floats_update(vm);
    return SEQ_OK;
}

seq_status seq_channel_stop(seq_vm *vm, seq_channel channel)
{
    uint32_t index = 0;
    seq_status status = channel_enter(vm, channel, &index);
    return seq_api_leave(vm, status == SEQ_OK ? cancel_jobs(vm, index) : status);
}

static seq_status destroy_channel(seq_vm *vm, seq_channel id)
{
    uint32_t channel = 0;
    uint64_t work = 0;
    SEQ_TRY(channel_enter(vm, id, &channel));
    seq_channel_record *record = &vm->channels.at[channel];
    if (!channel || record->declared)
        return seq_refuse(vm, SEQ_ERR_RANGE, "'%s' is not a channel that the host made",
                          seq_string_text(vm, record->label.string));
    SEQ_TRY(cancel_jobs(vm, channel));
    SEQ_TRY(seq_channel_set_pace(vm, channel, 1, false, &work));
    if (record->label.string && !record->label.member)
        seq_map_set(&vm->names, (seq_key){record->label.string, SEQ_NS_CHANNEL}, 0);
    record->life = SEQ_CHANNEL_CLOSING;
    seq_channel_update(vm, channel);
    return SEQ_OK;
}

seq_status seq_channel_destroy(seq_vm *vm, seq_channel channel)
{
    return seq_api_leave(vm, destroy_channel(vm, channel));
}
