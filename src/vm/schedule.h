/* When things happen: faults and the budget, the lists of work items, timers, tasks and channels.
 */
#ifndef SEQ_VM_SCHEDULE_H
#define SEQ_VM_SCHEDULE_H

#include "vm/ids.h"

/* ---- faults.c ---- */

/* What things cost, in instructions. */
enum {
    SEQ_COST_FORMULA = 8,
    SEQ_COST_PROPERTY = 8,
    SEQ_COST_TASK = 24,
    SEQ_COST_TIMER = 24,
    SEQ_COST_MARK = 48,
    SEQ_COST_PASS = 48,
    SEQ_COST_ACTION = 48,
    SEQ_COST_JOB = 64,
    SEQ_COST_PRINT = 160,
    SEQ_COST_ERROR = 1000,
};

/* When so many jobs that share a budget pass a limit in one second, the rest stop too. */
enum { SEQ_MOST_SHORTAGES = 32 };

#define SEQ_NO_MEMORY_CAUSE "there is not enough memory, or its limit is reached"

seq_status seq_refuse(seq_vm *vm, seq_status status, const char *format, ...) SEQ_PRINTF(3, 4);
/* Puts "culprit: " in front of the cause, and gives the status. */
SEQ_COLD seq_status seq_blame(seq_vm *vm, seq_status status, const char *format, ...)
    SEQ_PRINTF(3, 4);
/* Reports the cause at the task's place, and cancels what an error or a limit cancels. */
void seq_task_fail(seq_vm *vm, uint32_t task, seq_status status);
void seq_task_run_away(seq_vm *vm, uint32_t task);
void seq_say_at(seq_vm *vm, seq_offset place, seq_severity severity, const char *text);
/* At the place of the task, with its chain of calls. */
void seq_say(seq_vm *vm, uint32_t task, seq_severity severity, const char *text);
void seq_budget_settle(seq_vm *vm, seq_context *root, uint32_t tasks);
/* Charges for something that the host starts from inside a callback. */
seq_status seq_budget_charge_host(seq_vm *vm);

/* ---- agenda.c ---- */

/* Each list of work items has this much room before any work item or call, so that ending needs no
 * memory. */
enum { SEQ_HEADROOM = 8 };

bool seq_worklist_grow(seq_vm *vm, seq_worklist *items, size_t more);

SEQ_INLINE bool seq_worklist_reserve(seq_vm *vm, seq_worklist *items, size_t more)
{
    /* The agenda also has room for all who wait for a channel to fall idle. */
    more += SEQ_HEADROOM + (items == &vm->agenda ? vm->blocked_tasks : 0);
    return items->capacity - items->count >= more || seq_worklist_grow(vm, items, more);
}

SEQ_INLINE bool seq_has_headroom(const seq_vm *vm)
{
    return vm->unwinding.capacity - vm->unwinding.count >= SEQ_HEADROOM &&
           vm->ready.capacity - vm->ready.count >= SEQ_HEADROOM &&
           vm->agenda.capacity - vm->agenda.count >= SEQ_HEADROOM + vm->blocked_tasks;
}

SEQ_INLINE void seq_worklist_push(seq_worklist *items, seq_work_item item)
{
    items->at[items->count++] = item;
}

/* Turns round what was pushed since `count`, so that a stack gives it in that order. */
void seq_worklist_reverse(seq_worklist *items, uint32_t count);
bool seq_hold_reserve(seq_vm *vm, uint32_t channel);
void seq_hold(seq_vm *vm, seq_work_item item);
bool seq_held_release(seq_vm *vm, uint32_t channel);
/* As seq_timers_open, but past the memory limit. */
bool seq_timers_open_anyway(seq_vm *vm, seq_timers *timers);
/* Does all that there is to do in this instant, or only what is ending. Without the memory for
 * the next work item it stops there, and can go on later. */
seq_status seq_settle(seq_vm *vm, bool only_ending);

/* ---- time.c ---- */

typedef enum seq_timer_class {
    SEQ_TIMER_BACKGROUND = 0,
    SEQ_TIMER_FOREGROUND = SEQ_FOREGROUND,
    SEQ_TIMER_UNSKIPPABLE = SEQ_UNSKIPPABLE,
} seq_timer_class;

SEQ_INLINE bool seq_timer_reserve(seq_vm *vm, uint32_t channel)
{
    return seq_timers_reserve(SEQ_MEMORY(vm), &vm->timer_memory, &vm->channels.at[channel].timers);
}

void seq_timer_set(seq_vm *vm, uint32_t task_index, uint32_t channel, seq_time duration,
                   seq_timer_class class);
void seq_timer_cancel(seq_vm *vm, uint32_t task_index);
bool seq_timer_is_live(const seq_vm *vm, seq_timer timer);
/* Follows a change in a channel's timers or pace. */
void seq_channel_reschedule(seq_vm *vm, uint32_t channel);
/* Lets a finishing channel leap, if any can; then the agenda is no longer empty. */
seq_status seq_leap(seq_vm *vm);
seq_status seq_advance(seq_vm *vm, seq_time until);

/* ---- tasks.c ---- */

SEQ_INLINE seq_task *seq_task_at(const seq_vm *vm, uint32_t task)
{
    return &vm->tasks.at[task];
}

SEQ_INLINE void seq_task_prefetch(const seq_vm *vm, uint32_t task)
{
    SEQ_PREFETCH(seq_task_at(vm, task));
    SEQ_PREFETCH(&seq_task_at(vm, task)->drops);
}

SEQ_INLINE bool seq_task_is_ending(const seq_task *task)
{
    return task->wait >= SEQ_WAIT_DONE;
}

SEQ_INLINE bool seq_task_has_code(const seq_task *task)
{
    return task->kind != SEQ_TASK_TWEEN && task->kind != SEQ_TASK_DELAY;
}

SEQ_INLINE seq_context *seq_task_context(const seq_vm *vm, uint32_t task)
{
    return &vm->contexts.at[vm->tasks.at[task].context];
}

SEQ_INLINE uint32_t seq_task_channel(const seq_vm *vm, uint32_t task)
{
    return seq_task_context(vm, task)->channel;
}

SEQ_INLINE seq_frame *seq_frame_at(const seq_vm *vm, uint32_t frame)
{
    return seq_store_at(vm->store, seq_frame, frame);
}

SEQ_INLINE seq_slot *seq_frame_slots(const seq_vm *vm, uint32_t frame)
{
    return seq_store_at(vm->store, seq_slot, frame + SEQ_FRAME_WORDS);
}

SEQ_INLINE seq_slot *seq_shared_slots(const seq_vm *vm, uint32_t frame)
{
    return seq_frame_slots(vm, vm->machines.at[seq_frame_at(vm, frame)->machine].frame);
}

SEQ_INLINE void seq_frame_free(seq_vm *vm, uint32_t frame)
{
    seq_store_free_class(&vm->store, frame, seq_frame_at(vm, frame)->size_class);
}

/* The instruction that a task with code last ran. */
SEQ_INLINE const seq_instruction *seq_task_instruction(const seq_vm *vm, const seq_task *task)
{
    return &vm->program->code.at[task->pc - 1];
}

SEQ_INLINE bool seq_task_in_background(const seq_vm *vm, const seq_task *task)
{
    return seq_task_has_code(task) &&
           (task->flags & SEQ_BACKGROUND || seq_task_instruction(vm, task)->background);
}

SEQ_INLINE seq_timer_class seq_task_timer_class(const seq_vm *vm, uint32_t task)
{
    return seq_task_in_background(vm, seq_task_at(vm, task)) ? SEQ_TIMER_BACKGROUND
                                                             : SEQ_TIMER_FOREGROUND;
}

SEQ_INLINE seq_work_item seq_task_item(const seq_vm *vm, seq_work_kind kind, uint32_t task)
{
    return (seq_work_item){
        .kind = (uint8_t)kind, .index = task, .generation = vm->tasks.at[task].generation};
}

SEQ_INLINE seq_work_item seq_close_item(const seq_vm *vm, uint32_t task, seq_wait how)
{
    seq_work_item item = seq_task_item(vm, SEQ_DO_CLOSE, task);
    item.extra = how;
    return item;
}

SEQ_INLINE bool seq_resume_is_live(const seq_vm *vm, seq_work_item item)
{
    const seq_task *task = seq_task_at(vm, item.index);
    return task->generation == item.generation && task->wait == SEQ_WAIT_NONE;
}

SEQ_INLINE void seq_task_resume_now(seq_vm *vm, uint32_t task)
{
    vm->tasks.at[task].wait = SEQ_WAIT_NONE;
    seq_worklist_push(&vm->ready, seq_task_item(vm, SEQ_DO_RESUME, task));
}

void seq_task_resume_later(seq_vm *vm, uint32_t task);
seq_status seq_tasks_grow(seq_vm *vm);

/* After this succeeds, one task can be made. */
SEQ_INLINE seq_status seq_task_reserve(seq_vm *vm)
{
    uint32_t live = vm->tasks.live;
    return live < vm->limits.tasks && live + 1 < vm->tasks.capacity ? SEQ_OK : seq_tasks_grow(vm);
}

uint32_t seq_task_make(seq_vm *vm, seq_task_kind kind, uint32_t context);
/* A task that is to run `body`, with a frame of its own if the body has one, under `parent` if
 * that is not 0. A body that is no routine's takes its surroundings from `parent`. */
seq_status seq_task_start(seq_vm *vm, seq_task_kind kind, uint32_t parent, uint32_t context,
                          uint32_t body, uint32_t *made);
/* A fresh frame for a body; 0 if there is no memory. */
uint32_t seq_frame_make(seq_vm *vm, uint32_t body);
/* Begins to end a task, which goes on from the unwinding stack if there is more to it. */
void seq_task_close(seq_vm *vm, uint32_t task_index, seq_wait how, seq_task_flags tells);
void seq_task_unwind(seq_vm *vm, uint32_t task_index);
/* Ends at once a task that has no children and no defers. */
void seq_task_discard(seq_vm *vm, uint32_t task_index, seq_wait how);
bool seq_task_has_asyncs(const seq_vm *vm, uint32_t task);
bool seq_task_has_branches(const seq_vm *vm, uint32_t task);
bool seq_race_end(seq_vm *vm, uint32_t parent);
void seq_task_join(seq_vm *vm, uint32_t parent);
void seq_task_note_drop(seq_vm *vm, uint32_t task_index);
seq_slot *seq_task_operand(const seq_vm *vm, uint32_t task, seq_operand operand);

/* With root 0 it is a root itself. It lasts while tasks use it; give up one that none ever does. */
uint32_t seq_context_make(seq_vm *vm, uint32_t channel, double rate, uint32_t root);
void seq_context_release(seq_vm *vm, uint32_t context);

/* ---- cleanups.c ---- */

SEQ_INLINE bool seq_cleanups_reserve(seq_vm *vm, uint32_t more)
{
    return seq_slab_reserve(SEQ_MEMORY(vm), vm->cleanups, more);
}

uint32_t seq_cleanup_add(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t index);
/* Undoes a task's latest cleanup; a defer is only dropped. */
void seq_cleanup_undo(seq_vm *vm, uint32_t task);
/* Takes the latest cleanup off its task, for a work item to free. */
uint32_t seq_cleanup_loosen(seq_vm *vm, uint32_t task);
void seq_cleanup_free(seq_vm *vm, uint32_t cleanup);
/* The task is to end with the object. */
void seq_cleanup_bind(seq_vm *vm, uint32_t task, seq_cleanup_kind kind, uint32_t object);

/* ---- channels.c ---- */

SEQ_INLINE seq_channel seq_channel_id(const seq_vm *vm, uint32_t channel)
{
    return (seq_channel){
        seq_id_make(vm, SEQ_ID_CHANNEL, channel, vm->channels.at[channel].generation)};
}

SEQ_INLINE bool seq_channel_is_idle(const seq_channel_record *channel)
{
    return !channel->running && !channel->queued;
}

/* Zero is `main`. */
SEQ_INLINE seq_status seq_channel_resolve(seq_vm *vm, uint64_t id, uint32_t *channel)
{
    *channel = id ? seq_id_index(id, SEQ_ID_CHANNEL) : 0;
    if (!id || (*channel < vm->channels.count && !vm->channels.at[*channel].dead &&
                vm->channels.at[*channel].generation == seq_id_generation(vm, id)))
        return SEQ_OK;
    seq_refuse(vm, SEQ_ERR_STALE, "the channel was destroyed");
    return SEQ_ERR_STALE;
}

seq_status seq_channel_make(seq_vm *vm, seq_label label, uint32_t *made);
/* Checks that a job can be added, and sets the room aside. */
seq_status seq_job_reserve(seq_vm *vm, bool queued);
/* Admitting only counts it as running; submitting also sees to its start. */
void seq_job_admit(seq_vm *vm, uint32_t job, uint32_t channel);
void seq_job_submit(seq_vm *vm, uint32_t job, seq_turn turn);
void seq_job_schedule(seq_vm *vm, uint32_t job);
void seq_job_remove(seq_vm *vm, uint32_t job);
void seq_job_begin(seq_vm *vm, uint32_t job);
void seq_channel_start_next(seq_vm *vm, uint32_t channel);
void seq_channel_update(seq_vm *vm, uint32_t channel);
seq_status seq_channel_set_pace(seq_vm *vm, uint32_t channel, double scale, bool paused);
seq_status seq_channel_skip(seq_vm *vm, uint32_t channel, uint64_t *work);
void seq_channel_stop_skipping(seq_vm *vm, uint32_t channel);
/* Adds a CLOSE for each job, queued ones first. */
bool seq_channel_list_jobs(seq_vm *vm, uint32_t channel, seq_worklist *items);

/* ---- interpret.c ---- */

void seq_task_run(seq_vm *vm, uint32_t task);

#endif
