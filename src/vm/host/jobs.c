/* The jobs that the host starts: sequences, brains and pools, delays, and tweens. */
#include "vm/host/lookup.h"

static seq_job job_id(const seq_vm *vm, uint32_t job)
{
    return (seq_job){seq_id_make(vm, SEQ_ID_JOB, job, seq_task_at(vm, job)->generation)};
}

uint32_t seq_job_resolve(const seq_vm *vm, seq_job job)
{
    uint32_t index = seq_id_index(job.id, SEQ_ID_JOB);
    if (!index || index >= vm->tasks.count || job_id(vm, index).id != job.id)
        return 0;
    const seq_task *task = seq_task_at(vm, index);
    bool is_job = task->kind != SEQ_TASK_FREE && task->kind <= SEQ_TASK_DELAY;
    return is_job && !seq_task_is_ending(task) && !(task->flags & SEQ_DOOMED) ? index : 0;
}

static seq_launch *job_launch(const seq_vm *vm, uint32_t job)
{
    uint32_t launch = seq_task_context(vm, job)->launch;
    return launch && vm->launches.at[launch].job.id == job_id(vm, job).id ? &vm->launches.at[launch]
                                                                          : NULL;
}

uint32_t seq_job_symbol(const seq_vm *vm, uint32_t job)
{
    const seq_launch *launch = job_launch(vm, job);
    return launch ? launch->symbol : 0;
}

/* Checks what all jobs have, and sets aside the room for one. */
SEQ_INLINE seq_status job_prepare(seq_vm *vm, seq_channel id, seq_turn turn, uint32_t cleanups,
                                  uint32_t *channel)
{
    SEQ_TRY(seq_api_enter_charged(vm));
    SEQ_TRY(seq_channel_resolve(vm, id.id, channel));
    if ((unsigned)turn > SEQ_IN_TURN_ASYNC)
        return seq_refuse(vm, SEQ_ERR_RANGE, "the turn is no seq_turn");
    SEQ_TRY(turn == SEQ_AT_ONCE ? seq_task_reserve(vm) : seq_job_reserve(vm, true));
    return !cleanups || seq_cleanups_reserve(vm, cleanups) ? SEQ_OK : SEQ_ERR_MEMORY;
}

static seq_status job_prepare_with(seq_vm *vm, const seq_job_options *options, uint32_t *channel)
{
    SEQ_TRY(job_prepare(vm, options->channel, options->turn, 2, channel));
    return !options->owner.id || seq_alive(vm, options->owner)
               ? SEQ_OK
               : seq_refuse_id(vm, SEQ_TYPE_OBJECT, options->owner.id);
}

SEQ_INLINE void job_attach(seq_vm *vm, uint32_t job, seq_end_callback *on_end, void *user,
                           seq_object owner)
{
    if (on_end)
        vm->cleanups.at[seq_cleanup_add(vm, job, SEQ_CLEANUP_ON_END, 0)].on_end =
            (seq_on_end){on_end, user};
    if (owner.id)
        seq_cleanup_bind(vm, job, SEQ_CLEANUP_OWNER, seq_object_resolve(vm, owner.id));
}

/* ---- Sequences, brains and pools ---- */

void seq_launch_free(seq_vm *vm, uint32_t launch)
{
    seq_frame_free(vm, vm->launches.at[launch].frame);
    seq_ring_remove(vm->launches.at, vm->launched, launch, prev, next);
    seq_slab_give(vm->launches, launch);
}

/* As in seqrun, what `main` queues on its own channel waits for its end. */
static seq_turn launch_turn(const seq_vm *vm, const char *name, uint32_t channel, seq_turn turn)
{
    const seq_channel_record *queue = &vm->channels.at[channel];
    bool is_free =
        !queue->queued && (!queue->holder || seq_task_at(vm, queue->holder)->flags & SEQ_DOOMED);
    return turn == SEQ_AT_ONCE && is_free && !strcmp(name, "main") ? SEQ_IN_TURN : turn;
}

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

void seq_launch_job(seq_vm *vm, uint32_t launch_index, uint32_t job, const seq_job_options *options)
{
    seq_launch *launch = &vm->launches.at[launch_index];
    if (!job) {
        job = seq_task_make(vm, SEQ_TASK_JOB, launch->root);
        launch->job = job_id(vm, job);
        job_attach(vm, job, options->on_end, options->user, launch->owner);
        seq_job_submit(vm, job,
                       launch_turn(vm, seq_symbol_name(vm, launch->symbol),
                                   seq_task_channel(vm, job), options->turn));
    }
    seq_task_at(vm, job)->frame = launch->frame;
    seq_task_at(vm, job)->pc =
        vm->program->bodies.at[seq_symbol_at(vm, launch->symbol)->body].start;
    seq_frame_at(vm, launch->frame)->routine = job & SEQ_MAX_INDEX;
}

static void remember_main(seq_vm *vm, uint32_t root)
{
    if (vm->main_root) {
        vm->contexts.at[vm->main_root].users--;
        seq_context_release(vm, vm->main_root);
    }
    vm->contexts.at[root].users++;
    vm->main_root = root;
}

static seq_status start_routine(seq_vm *vm, const char *name, const seq_job_options *options,
                                seq_job *job)
{
    uint32_t channel = 0, symbol = 0, frame = 0;
    SEQ_TRY(job_prepare_with(vm, options, &channel));
    SEQ_TRY(seq_symbol_by_text(vm, name, SEQ_ROUTINE_KINDS, &symbol));
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->launches, 1U) ||
        !seq_slab_reserve(SEQ_MEMORY(vm), vm->contexts, 1U))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_launch_frame(vm, symbol, options->args, options->arg_count, &frame));
    uint32_t root = seq_context_make(vm, channel, 1, 0), launch = seq_slab_take(vm->launches);
    vm->contexts.at[root].launch = launch;
    vm->launches.at[launch] = (seq_launch){.owner = options->owner,
                                           .symbol = symbol,
                                           .frame = frame,
                                           .arg_count = options->arg_count & 0x3FFFFFFF,
                                           .root = root};
    seq_ring_add(vm->launches.at, vm->launched, launch, prev, next);
    seq_launch_job(vm, launch, 0, options);
    if (!strcmp(name, "main"))
        remember_main(vm, root);
    *job = vm->launches.at[launch].job;
    return SEQ_OK;
}

seq_job seq_start(seq_vm *vm, const char *name, const seq_job_options *options)
{
    seq_job job = {0};
    seq_api_leave(vm, start_routine(vm, name, options ? options : &(seq_job_options){0}, &job));
    return job;
}

static seq_status start_command(seq_vm *vm, size_t index)
{
    SEQ_TRY(seq_api_enter_charged(vm));
    if (index >= vm->commands.count)
        return seq_refuse(vm, SEQ_ERR_RANGE, "there is no command %llu; the program has %u",
                          (unsigned long long)index, vm->commands.count);
    uint32_t task = 0;
    uint32_t root = seq_worklist_reserve(vm, &vm->asked, 1) ? seq_context_make(vm, 0, 1, 0) : 0;
    if (!root)
        return SEQ_ERR_MEMORY;
    seq_status status = seq_task_start(vm, SEQ_TASK_COMMAND, 0, root,
                                       seq_symbol_at(vm, vm->commands.at[index])->body, &task);
    if (status == SEQ_OK)
        seq_worklist_push(&vm->asked, seq_task_item(vm, SEQ_DO_RESUME, task));
    seq_context_release(vm, root);
    return status;
}

seq_status seq_command(seq_vm *vm, size_t index)
{
    return seq_api_leave(vm, start_command(vm, index));
}

/* ---- Delays and tweens, which are tasks with no code ---- */

SEQ_INLINE seq_status plain_sleep(seq_vm *vm, uint32_t job)
{
    seq_time duration = seq_task_at(vm, job)->sleep;
    if (!seq_timer_reserve(vm, seq_task_channel(vm, job)))
        return SEQ_ERR_MEMORY;
    seq_sleep(vm, job, duration);
    seq_wait_begins(vm, job, SEQ_WAIT_SLEEP);
    if (!duration)
        seq_wait_ends(vm, job, SEQ_DONE);
    return SEQ_OK;
}

void seq_job_start_plain(seq_vm *vm, uint32_t job)
{
    seq_status status;
    if (seq_task_at(vm, job)->kind == SEQ_TASK_DELAY) {
        status = plain_sleep(vm, job);
    } else {
        uint32_t block = vm->cleanups.at[seq_task_at(vm, job)->cleanups].index;
        seq_queued_order queued = *seq_store_at(vm->store, seq_queued_order, block);
        if (!seq_alive(vm, queued.object)) {
            seq_task_discard(vm, job, SEQ_WAIT_CANCELLED);
            return;
        }
        seq_store_at(vm->store, seq_queued_order, block)->order.shape = 0;
        seq_cleanup_undo(vm, job);
        status = seq_act(vm, job, &queued.order);
    }
    if (status != SEQ_OK)
        seq_task_fail(vm, job, status);
    else if (seq_task_at(vm, job)->wait == SEQ_WAIT_NONE)
        seq_task_discard(vm, job, SEQ_WAIT_DONE);
}

static seq_status start_delay(seq_vm *vm, double seconds, const seq_job_options *options,
                              seq_job *id)
{
    uint32_t channel = 0;
    seq_time duration = 0;
    SEQ_TRY(job_prepare_with(vm, options, &channel));
    SEQ_TRY(seq_duration_check(vm, seconds, 1, &duration));
    if (options->arg_count)
        return seq_refuse(vm, SEQ_ERR_TYPE, "a delay takes no arguments");
    if (!seq_timer_reserve(vm, channel))
        return SEQ_ERR_MEMORY;
    uint32_t job = seq_task_make(vm, SEQ_TASK_DELAY, vm->channels.at[channel].context);
    *id = job_id(vm, job);
    seq_task_at(vm, job)->sleep = duration;
    job_attach(vm, job, options->on_end, options->user, options->owner);
    if (options->turn != SEQ_AT_ONCE) {
        seq_job_submit(vm, job, options->turn);
    } else {
        seq_job_admit(vm, job, channel);
        seq_job_start_plain(vm, job);
    }
    return SEQ_OK;
}

seq_job seq_delay(seq_vm *vm, double seconds, const seq_job_options *options)
{
    seq_job job = {0};
    seq_api_leave(vm, start_delay(vm, seconds, options ? options : &(seq_job_options){0}, &job));
    return job;
}

static seq_status queue_tween(seq_vm *vm, seq_object object, const seq_tween *tween,
                              const seq_order *order, seq_job *id)
{
    uint32_t block =
        seq_store_alloc(SEQ_MEMORY(vm), &vm->store, SEQ_WORDS(sizeof(seq_queued_order)));
    if (!block) {
        seq_order_discard(&vm->motion, order);
        return SEQ_ERR_MEMORY;
    }
    *seq_store_at(vm->store, seq_queued_order, block) = (seq_queued_order){*order, object};
    uint32_t job = seq_task_make(vm, SEQ_TASK_TWEEN, vm->channels.at[order->clock].context);
    *id = job_id(vm, job);
    job_attach(vm, job, tween->on_end, tween->user, (seq_object){0});
    seq_cleanup_add(vm, job, SEQ_CLEANUP_ORDER, block);
    seq_job_submit(vm, job, tween->turn);
    return SEQ_OK;
}

SEQ_INLINE seq_status start_tween(seq_vm *vm, seq_object object, seq_property property,
                                  const seq_tween *tween, seq_job *id)
{
    uint32_t channel = 0;
    seq_order order;
    SEQ_TRY(job_prepare(vm, tween->channel, tween->turn,
                        (tween->on_end != NULL) + (tween->turn != SEQ_AT_ONCE ? 1U : 0U),
                        &channel));
    SEQ_TRY(seq_tween_order(vm, object, property, channel, tween, &order));
    if (tween->turn != SEQ_AT_ONCE)
        return queue_tween(vm, object, tween, &order, id);

    uint32_t job = seq_task_make(vm, SEQ_TASK_TWEEN, vm->channels.at[channel].context);
    seq_job_admit(vm, job, channel);
    seq_status status = seq_act(vm, job, &order);
    if (status == SEQ_OK) {
        *id = job_id(vm, job);
        job_attach(vm, job, tween->on_end, tween->user, (seq_object){0});
    }
    if (seq_task_at(vm, job)->wait == SEQ_WAIT_NONE)
        seq_task_discard(vm, job, SEQ_WAIT_DONE);
    return status;
}

SEQ_HOT seq_job seq_animate(seq_vm *vm, seq_object object, seq_property property,
                            const seq_tween *tween)
{
    seq_job job = {0};
    seq_status status = tween ? start_tween(vm, object, property, tween, &job)
                              : seq_refuse(vm, SEQ_ERR_RANGE, "the tween is NULL");
    seq_api_leave(vm, status ? seq_blame_property(vm, status, object, property) : status);
    return job;
}

/* ---- Asking and stopping ---- */

seq_outcome seq_job_state(const seq_vm *vm, seq_job job)
{
    uint32_t index = seq_job_resolve(vm, job);
    if (!index)
        return job.id ? SEQ_DONE : SEQ_FAILED;
    const seq_channel_record *queue = &vm->channels.at[seq_task_channel(vm, index)];
    bool waits =
        seq_task_at(vm, index)->flags & SEQ_IS_QUEUED && (queue->holder || queue->queued != index);
    return waits ? SEQ_QUEUED : SEQ_RUNNING;
}

void seq_job_cancel(seq_vm *vm, uint32_t job)
{
    seq_task *task = seq_task_at(vm, job);
    seq_launch *launch = job_launch(vm, job);
    if (seq_task_is_ending(task) || task->flags & SEQ_DOOMED)
        return;
    if (launch)
        launch->stopped = true;
    if (seq_task_has_code(task) && task->wait != SEQ_WAIT_FRESH) {
        task->flags |= SEQ_DOOMED;
        seq_worklist_push(&vm->asked, seq_close_item(vm, job, SEQ_WAIT_CANCELLED));
    } else {
        seq_task_discard(vm, job, SEQ_WAIT_CANCELLED);
    }
}

static seq_status stop_job(seq_vm *vm, seq_job id)
{
    SEQ_TRY(seq_api_enter(vm));
    uint32_t job = seq_job_resolve(vm, id);
    if (!job)
        return seq_refuse(vm, SEQ_ERR_STALE, "%s",
                          id.id ? "the job has ended, or belongs to another VM"
                                : "the job is zero, as after a refused call");
    if (!seq_worklist_reserve(vm, &vm->asked, 1))
        return SEQ_ERR_MEMORY;
    seq_job_cancel(vm, job);
    return SEQ_OK;
}

seq_status seq_job_stop(seq_vm *vm, seq_job job)
{
    return seq_api_leave(vm, stop_job(vm, job));
}
