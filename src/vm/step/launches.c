/* Starting a sequence, brain or pool as a job of the host's. */
#include "vm/step/launches.h"

#include "vm/behaviour/machines.h"
#include "vm/tasks/budget.h"
#include "vm/world/objects.h"
#include "vm/world/values.h"

seq_status seq_launch_frame(seq_vm *vm, uint32_t symbol, const seq_value *args, size_t count,
                            uint32_t *frame)
{
    if (!seq_symbol_is_routine(seq_symbol_at(vm, symbol)))
        return SEQ_ERR_NAME;
    if (!(*frame = seq_frame_make(vm, seq_symbol_at(vm, symbol)->body)))
        return SEQ_ERR_MEMORY;
    seq_status status = seq_args_import(vm, symbol, args, count, *frame + SEQ_FRAME_WORDS);
    if (status != SEQ_OK)
        seq_frame_free(vm, *frame);
    return status;
}

/* Sets aside a budget and, for a pool that starts at once on a living object, its states. */
static seq_status launch_reserve(seq_vm *vm, uint32_t symbol, uint32_t frame, bool at_once,
                                 uint32_t *states)
{
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->budgets, 1U))
        return SEQ_ERR_MEMORY;
    return at_once && seq_symbol_at(vm, symbol)->kind == SEQ_KIND_POOL &&
                   seq_object_resolve(vm, seq_frame_slots(vm, frame)->bits)
               ? seq_pool_start_reserve(vm, symbol, states)
               : SEQ_OK;
}

static void launch_enter_frame(seq_vm *vm, uint32_t index, uint32_t job, uint32_t states)
{
    const seq_launch *launch = &vm->launches.at[index];
    seq_task_at(vm, job)->frame = launch->frame;
    seq_task_at(vm, job)->pc =
        vm->program->bodies.at[seq_symbol_at(vm, launch->symbol)->body].start;
    seq_frame_at(vm, launch->frame)->routine = job & SEQ_MAX_TASK;
    seq_frame_at(vm, launch->frame)->launch = index;
    if (states)
        seq_pool_start_early(vm, job, launch->symbol, states);
}

static void launch_submit(seq_vm *vm, uint32_t index, uint32_t channel,
                          const seq_job_options *options, uint32_t states)
{
    seq_launch *launch = &vm->launches.at[index];
    uint32_t job =
        seq_task_make(vm, SEQ_TASK_JOB, vm->channels.at[channel].clock, seq_budget_make(vm));
    launch->job = seq_job_id(vm, job);
    launch->users++;
    seq_job_attach(vm, job, options->on_end, options->user, launch->owner);
    launch_enter_frame(vm, index, job, states);
    seq_job_submit(vm, job, options->turn);
}

seq_status seq_launch_start(seq_vm *vm, uint32_t symbol, uint32_t channel,
                            const seq_job_options *options, seq_job *id)
{
    uint32_t frame = 0, states = 0;
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->launches, 1U))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_launch_frame(vm, symbol, options->args, options->arg_count, &frame));
    if (launch_reserve(vm, symbol, frame, options->turn == SEQ_AT_ONCE, &states) != SEQ_OK) {
        seq_frame_free(vm, frame);
        return SEQ_ERR_MEMORY;
    }
    uint32_t launch = seq_slab_take(vm->launches);
    vm->launches.at[launch] = (seq_launch){.owner = options->owner,
                                           .channel = seq_channel_id(vm, channel),
                                           .symbol = symbol,
                                           .frame = frame,
                                           .arg_count = (uint16_t)options->arg_count};
    seq_ring_add(vm->launches.at, vm->first_launch, launch, prev, next);
    launch_submit(vm, launch, channel, options, states);
    if (!strcmp(seq_symbol_name(vm, symbol), "main")) {
        seq_launch_release(vm, vm->main_launch);
        vm->launches.at[vm->main_launch = launch].users++;
    }
    *id = vm->launches.at[launch].job;
    return SEQ_OK;
}

seq_status seq_launch_restart(seq_vm *vm, uint32_t launch, uint32_t job)
{
    const seq_launch *record = &vm->launches.at[launch];
    bool at_once = !job || !(seq_task_at(vm, job)->flags & SEQ_IS_QUEUED);
    uint32_t states = 0, channel = 0;
    SEQ_TRY(seq_channel_resolve(vm, record->channel.id, &channel));
    SEQ_TRY(launch_reserve(vm, record->symbol, record->frame, at_once, &states));
    if (!job) {
        launch_submit(vm, launch, channel, &(seq_job_options){0}, states);
        return SEQ_OK;
    }
    launch_enter_frame(vm, launch, job, states);
    if (at_once)
        seq_task_post(vm, SEQ_DO_START, job);
    return SEQ_OK;
}
