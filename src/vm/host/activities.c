/* The live list of what a VM is doing, for a debug overlay. */
#include "vm/host/lookup.h"

typedef struct activity_list {
    seq_vm *vm;
    seq_activity *at;
    size_t count, capacity;
} activity_list;

static void list_add(activity_list *list, seq_activity activity)
{
    if (list->count < list->capacity)
        list->at[list->count] = activity;
    list->count++;
}

static void note_due(seq_vm *vm, seq_timer timer)
{
    uint32_t task = seq_timer_owner(timer);
    if (!seq_timer_is_live(vm, timer))
        return;
    if (seq_task_at(vm, task)->flags & SEQ_UNSKIPPABLE)
        timer.due = seq_time_add(timer.due, vm->channels.at[seq_task_channel(vm, task)].leapt);
    vm->own.dues.at[task] = timer.due;
}

static void list_wait(activity_list *list, uint32_t index)
{
    seq_vm *vm = list->vm;
    const seq_task *task = seq_task_at(vm, index);
    seq_activity activity;
    if (!seq_describe_wait(vm, index, &activity))
        return;
    seq_time reading = seq_reading(&vm->motion, seq_task_channel(vm, index));
    seq_time left = task->flags & SEQ_ARMED ? vm->own.dues.at[index] - reading : 0;
    if (task->wait == SEQ_WAIT_ACTION_DELAY) {
        activity.delay_left = left;
        activity.duration = seq_action_describe(&vm->motion, task->action).span;
    } else if (task->wait == SEQ_WAIT_ACTION) {
        activity.elapsed = reading - seq_action_describe(&vm->motion, task->action).start;
        activity.duration = activity.elapsed + left;
    } else if (task->wait == SEQ_WAIT_SLEEP) {
        activity.duration = task->sleep;
        activity.elapsed = task->sleep - left;
    } else if (task->wait == SEQ_WAIT_HOST) {
        activity.elapsed = reading - vm->cleanups.at[task->cleanups].hosted.start;
        activity.duration = task->ticket ? seq_time_add(activity.elapsed, left) : SEQ_NEVER;
    }
    list_add(list, activity);
}

static void list_pool(activity_list *list, uint32_t machine, seq_activity activity)
{
    seq_vm *vm = list->vm;
    const seq_machine *pool = &vm->machines.at[machine];
    uint32_t first = seq_first_state(vm, pool->symbol);
    seq_time reading = seq_reading(&vm->motion, seq_task_channel(vm, pool->task));
    for (uint32_t state = first; state < first + seq_symbol_at(vm, pool->symbol)->state_count;
         state++) {
        activity.state = seq_symbol_name(vm, state);
        activity.place = seq_place_of(vm, seq_symbol_at(vm, state)->place);
        seq_activity weight = activity;
        weight.what = SEQ_WHAT_WEIGHT;
        weight.number = seq_pool_weight(vm, machine, state);
        list_add(list, weight);
        uint32_t ring = seq_pool_state_at(vm, machine, state)->requests;
        for (uint32_t r = ring; r; r = seq_ring_after(vm->requests.at, ring, r, next)) {
            const seq_request_record *record = &vm->requests.at[r];
            seq_activity request = activity;
            request.what = SEQ_WHAT_REQUEST;
            request.number = record->priority;
            request.duration = record->expiry ? record->ends - reading : SEQ_NEVER;
            if (record->source_type != SEQ_TYPE_NONE)
                request.text =
                    seq_text_string(&vm->own.text) + vm->own.dues.at[vm->tasks.count + r];
            list_add(list, request);
        }
    }
}

static void list_handlers(activity_list *list, uint32_t task)
{
    seq_vm *vm = list->vm;
    for (uint32_t t = seq_task_at(vm, task)->cleanups; t; t = vm->cleanups.at[t].next) {
        const seq_cleanup *cleanup = &vm->cleanups.at[t];
        if (cleanup->kind != SEQ_CLEANUP_LISTENER || !cleanup->listener.body)
            continue;
        seq_activity activity = seq_activity_blank(vm, SEQ_WHAT_HANDLER, task);
        uint32_t listen = vm->program->bodies.at[cleanup->listener.body].start - 1;
        seq_describe_listener(vm, t, &activity);
        activity.place = seq_place_of(vm, vm->program->code.at[listen].place);
        list_add(list, activity);
    }
}

/* What a call, a state or the host's job runs; 0 for other tasks. */
static uint32_t task_symbol(const seq_vm *vm, uint32_t index)
{
    const seq_task *task = seq_task_at(vm, index);
    if (task->kind == SEQ_TASK_STATE)
        return vm->machines.at[seq_frame_at(vm, task->frame)->machine].state;
    if (task->kind == SEQ_TASK_CALL)
        return seq_task_instruction(vm, seq_task_at(vm, task->parent))->b;
    return task->kind == SEQ_TASK_JOB ? seq_job_symbol(vm, index) : 0;
}

static void list_task(activity_list *list, uint32_t task)
{
    seq_vm *vm = list->vm;
    uint32_t symbol = task_symbol(vm, task);
    if (symbol) {
        seq_activity activity = seq_describe_task(vm, task, symbol);
        const seq_frame *frame = seq_frame_at(vm, seq_task_at(vm, task)->frame);
        list_add(list, activity);
        if (frame->routine == task && frame->machine && vm->machines.at[frame->machine].states)
            list_pool(list, frame->machine, activity);
        list_handlers(list, task);
    }
    list_wait(list, task);
}

static void list_waiting_job(activity_list *list, uint32_t job)
{
    seq_vm *vm = list->vm;
    const seq_task *task = seq_task_at(vm, job);
    seq_activity activity = seq_activity_blank(vm, SEQ_WHAT_JOB, job);
    uint32_t symbol = task_symbol(vm, job);
    activity.outcome = SEQ_QUEUED;
    activity.blocks = (task->flags & (SEQ_IS_QUEUED | SEQ_HOLDS_NOTHING)) == SEQ_IS_QUEUED;
    activity.place = seq_place_of(vm, seq_task_offset(vm, job));
    activity.name = symbol ? seq_symbol_name(vm, symbol) : "";
    if (task->kind == SEQ_TASK_TWEEN) {
        const seq_queued_order *queued =
            seq_store_at(vm->store, seq_queued_order, vm->cleanups.at[task->cleanups].index);
        seq_describe_order(vm, job, &queued->order, &activity);
        activity.object = queued->object;
        activity.delay_left = queued->order.delay;
        activity.duration = seq_order_describe(&vm->motion, &queued->order).span;
    } else if (task->kind == SEQ_TASK_DELAY) {
        activity.what = SEQ_WHAT_DELAY;
        activity.duration = task->sleep;
    }
    list_add(list, activity);
}

/* Parents first, leaving out what is ending. */
static void list_job(activity_list *list, uint32_t job)
{
    const seq_task *tasks = list->vm->tasks.at;
    if (tasks[job].wait == SEQ_WAIT_FRESH) {
        list_waiting_job(list, job);
        return;
    }
    for (uint32_t task = job, next; task; task = next) {
        next = 0;
        if (!seq_task_is_ending(&tasks[task])) {
            list_task(list, task);
            next = tasks[task].children;
        }
        for (; !next && task != job; task = tasks[task].parent)
            next = seq_ring_after(tasks, tasks[tasks[task].parent].children, task, next);
    }
}

/* `dues` gets the time of each task's timer, and then where each request's source is in the text.
 */
static seq_status list_prepare(seq_vm *vm)
{
    /* Inside on_trace or on_message, a task may be half made. */
    if (vm->own.phase == SEQ_PHASE_WATCHED)
        return seq_refuse_busy(vm);
    if (!seq_array_reserve(SEQ_MEMORY(vm), vm->own.dues, vm->tasks.count + vm->requests.count))
        return SEQ_ERR_MEMORY;
    seq_text *text = seq_text_begin(vm);
    for (uint32_t r = 0; r < vm->requests.count; r++) {
        const seq_request_record *request = &vm->requests.at[r];
        vm->own.dues.at[vm->tasks.count + r] = (seq_time)text->size;
        seq_value_write(
            vm, text,
            seq_value_export(vm, request->source_type, (seq_slot[2]){{.bits = request->source}}));
        seq_text_add_bytes(text, "", 1);
    }
    return seq_text_is_whole(text) ? SEQ_OK : SEQ_ERR_MEMORY;
}

size_t seq_activities(seq_vm *vm, seq_activity *list, size_t capacity)
{
    activity_list listed = {.vm = vm, .at = list, .capacity = list ? capacity : 0};
    seq_float_mode mode = {0};
    seq_float_mode_reset(&mode);
    seq_status status = list_prepare(vm);
    for (uint32_t c = 0; status == SEQ_OK && c < vm->channels.count; c++) {
        const seq_channel_record *queue = &vm->channels.at[c];
        uint32_t rings[] = {queue->running, queue->queued};
        seq_timers_visit(&vm->timer_memory, &queue->timers, note_due, vm);
        seq_timers_visit(&vm->timer_memory, &queue->unskippable, note_due, vm);
        for (size_t i = 0; i < SEQ_COUNT(rings); i++)
            for (uint32_t job = rings[i]; job;
                 job = seq_ring_after(vm->tasks.at, rings[i], job, next))
                list_job(&listed, job);
    }
    seq_float_mode_restore(&mode);
    seq_record(vm, status);
    return listed.count;
}
