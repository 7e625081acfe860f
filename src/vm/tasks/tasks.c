/* The tree of tasks: starting them, and ending them in the order that the language fixes. */
#include "vm/vm.h"

uint32_t seq_context_make(seq_vm *vm, uint32_t channel, double rate, uint32_t root)
{
    uint32_t context = seq_slab_new(SEQ_MEMORY(vm), vm->contexts);
    if (context)
        vm->contexts.at[context] = (seq_context){.rate = rate,
                                                 .channel = channel,
                                                 .root = root ? root : context,
                                                 .settled = vm->motion.now};
    return context;
}

void seq_context_release(seq_vm *vm, uint32_t context)
{
    if (vm->contexts.at[context].users)
        return;
    if (vm->contexts.at[context].launch)
        seq_launch_free(vm, vm->contexts.at[context].launch);
    seq_slab_give(vm->contexts, context);
}

seq_status seq_tasks_grow(seq_vm *vm)
{
    if (vm->tasks.live >= vm->limits.tasks)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "there are too many tasks; the limit is %u",
                          vm->limits.tasks);
    if (!seq_slab_reserve(SEQ_MEMORY(vm), vm->tasks, 1U))
        return SEQ_ERR_MEMORY;
    return SEQ_OK;
}

SEQ_HOT uint32_t seq_task_make(seq_vm *vm, seq_task_kind kind, uint32_t context)
{
    uint32_t index = seq_slab_take(vm->tasks), root = vm->contexts.at[context].root;
    seq_task *task = seq_task_at(vm, index);
    seq_task_prefetch(vm, task->prev);
    *task = (seq_task){.generation = task->generation, .context = context, .kind = (uint8_t)kind};
    vm->contexts.at[context].users++;
    vm->contexts.at[root].users += root != context;
    return index;
}

SEQ_INLINE void task_free(seq_vm *vm, uint32_t index)
{
    seq_task *task = seq_task_at(vm, index);
    uint32_t context = task->context, root = vm->contexts.at[context].root;
    if (task->flags & SEQ_OWNS_FRAME)
        seq_frame_free(vm, task->frame);
    task->kind = SEQ_TASK_FREE;
    task->generation++;
    seq_slab_give(vm->tasks, index);
    /* Free tasks lie scattered, so each names one further on for seq_task_make to fetch early. */
    task->prev = seq_task_at(vm, seq_task_at(vm, seq_task_at(vm, task->next)->next)->next)->next;
    if (SEQ_UNLIKELY(!--vm->contexts.at[context].users))
        seq_context_release(vm, context);
    if (root != context && !--vm->contexts.at[root].users)
        seq_context_release(vm, root);
}

/* How many children of that kind have yet to end; NULL unless a state keeps that count. */
SEQ_INLINE uint32_t *child_tally(const seq_vm *vm, uint32_t parent, seq_task_kind kind)
{
    const seq_task *task = seq_task_at(vm, parent);
    if (task->kind != SEQ_TASK_STATE || (kind != SEQ_TASK_ASYNC && kind != SEQ_TASK_BRANCH))
        return NULL;
    seq_machine *machine = &vm->machines.at[seq_frame_at(vm, task->frame)->machine];
    return kind == SEQ_TASK_ASYNC ? &machine->asyncs : &machine->branches;
}

SEQ_HOT uint32_t seq_frame_make(seq_vm *vm, uint32_t body)
{
    uint32_t slots = vm->program->bodies.at[body].slots, words = SEQ_FRAME_WORDS + slots;
    uint32_t frame = seq_store_alloc(SEQ_MEMORY(vm), &vm->store, words);
    if (frame) {
        *seq_frame_at(vm, frame) = (seq_frame){.size_class = (uint8_t)seq_store_class(words)};
        memset(seq_frame_slots(vm, frame), 0, slots * sizeof(seq_slot));
    }
    return frame;
}

SEQ_HOT seq_status seq_task_start(seq_vm *vm, seq_task_kind kind, uint32_t parent, uint32_t context,
                                  uint32_t body, uint32_t *made)
{
    SEQ_TRY(seq_task_reserve(vm));
    if (parent && seq_task_at(vm, parent)->depth >= vm->limits.depth)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "tasks are nested too deeply; the limit is %u",
                          vm->limits.depth);
    const seq_body *code = &vm->program->bodies.at[body];
    bool shares = code->kind == SEQ_BODY_BRANCH;
    uint32_t frame = shares ? seq_task_at(vm, parent)->frame : seq_frame_make(vm, body);
    if (!frame)
        return SEQ_ERR_MEMORY;
    uint32_t index = *made = seq_task_make(vm, kind, context);
    seq_task *task = seq_task_at(vm, index), *above = seq_task_at(vm, parent);
    task->frame = frame;
    task->pc = code->start;
    if (!shares) {
        seq_frame around = {.routine = index & SEQ_MAX_INDEX}, *own = seq_frame_at(vm, frame);
        if (parent && kind != SEQ_TASK_CALL)
            around = *seq_frame_at(vm, above->frame);
        own->routine = around.routine;
        own->machine = around.machine;
        task->flags = SEQ_OWNS_FRAME;
    }
    if (parent) {
        task->parent = parent;
        task->depth = (uint16_t)(above->depth + 1);
        task->flags |= above->flags & SEQ_BACKGROUND;
        seq_ring_add(vm->tasks.at, above->children, index, prev, next);
        uint32_t *tally = child_tally(vm, parent, kind);
        if (tally)
            ++*tally;
    }
    return SEQ_OK;
}

SEQ_HOT seq_slot *seq_task_operand(const seq_vm *vm, uint32_t task, seq_operand operand)
{
    uint32_t frame = seq_task_at(vm, task)->frame;
    if (seq_operand_space(operand) == SEQ_SPACE_FRAME)
        return seq_frame_slots(vm, frame) + seq_operand_slot(operand);
    if (seq_operand_space(operand) == SEQ_SPACE_SHARED)
        return seq_shared_slots(vm, frame) + seq_operand_slot(operand);
    return seq_static_operand(vm, operand);
}

void seq_task_resume_later(seq_vm *vm, uint32_t task)
{
    seq_work_item item = seq_task_item(vm, SEQ_DO_RESUME, task);
    item.channel = (uint16_t)seq_task_channel(vm, task);
    seq_task_at(vm, task)->wait = SEQ_WAIT_NONE;
    seq_worklist_push(&vm->agenda, item);
}

void seq_task_note_drop(seq_vm *vm, uint32_t task_index)
{
    /* A prime, so that no likely number of drops brings the count back round. */
    enum { DROPS_WRAP = 65521 };
    for (seq_task *task; task_index; task_index = task->parent) {
        task = seq_task_at(vm, task_index);
        if (task->flags & SEQ_COUNTS_DROPS)
            task->drops = (uint16_t)((task->drops + 1) % DROPS_WRAP);
        task->flags &= (uint16_t)~SEQ_COUNTS_DROPS;
    }
}

/* ---- Waiting for children ---- */

bool seq_task_has_asyncs(const seq_vm *vm, uint32_t index)
{
    const uint32_t *tally = child_tally(vm, index, SEQ_TASK_ASYNC);
    if (tally)
        return *tally != 0;
    const seq_task *tasks = vm->tasks.at;
    uint32_t first = tasks[index].children;
    for (uint32_t child = first; child; child = seq_ring_after(tasks, first, child, next))
        if (tasks[child].kind == SEQ_TASK_ASYNC && tasks[child].wait != SEQ_WAIT_ENDED)
            return true;
    return false;
}

/* Branches are younger than their parent's `async` bodies, so they are sought from that end. */
SEQ_INLINE uint32_t branch_at_or_before(const seq_task *tasks, uint32_t first, uint32_t child)
{
    for (; child && tasks[child].kind != SEQ_TASK_ASYNC;
         child = seq_ring_before(tasks, first, child, prev))
        if (tasks[child].kind == SEQ_TASK_BRANCH && tasks[child].wait != SEQ_WAIT_ENDED)
            return child;
    return 0;
}

SEQ_HOT bool seq_task_has_branches(const seq_vm *vm, uint32_t index)
{
    const uint32_t *tally = child_tally(vm, index, SEQ_TASK_BRANCH);
    if (tally)
        return *tally != 0;
    uint32_t first = seq_task_at(vm, index)->children;
    return branch_at_or_before(vm->tasks.at, first, seq_ring_last(vm->tasks.at, first, prev));
}

SEQ_HOT void seq_task_join(seq_vm *vm, uint32_t parent)
{
    if (seq_task_at(vm, parent)->wait == SEQ_WAIT_BRANCHES && !seq_task_has_branches(vm, parent))
        seq_task_resume_now(vm, parent);
}

bool seq_race_end(seq_vm *vm, uint32_t parent)
{
    const seq_task *tasks = vm->tasks.at;
    uint32_t first = tasks[parent].children, before = vm->unwinding.count;
    const uint32_t *tally = child_tally(vm, parent, SEQ_TASK_BRANCH);
    uint32_t left = tally ? *tally : UINT32_MAX;
    seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_JOIN, parent));
    for (uint32_t child = seq_ring_last(tasks, first, prev);
         left-- && (child = branch_at_or_before(tasks, first, child));
         child = seq_ring_before(tasks, first, child, prev)) {
        if (!seq_worklist_reserve(vm, &vm->unwinding, 1)) {
            vm->unwinding.count = before;
            return false;
        }
        seq_worklist_push(&vm->unwinding, seq_close_item(vm, child, SEQ_WAIT_CANCELLED));
    }
    return true;
}

SEQ_INLINE void tell_parent(seq_vm *vm, uint32_t index, seq_task_kind kind, uint32_t flags)
{
    seq_task *parent = seq_task_at(vm, index);
    if (kind == SEQ_TASK_BRANCH && flags & SEQ_RACER) {
        /* A parent that does not wait yet has branches that are never to start. */
        parent->flags |= parent->wait == SEQ_WAIT_BRANCHES ? 0 : SEQ_RACE_WON;
        seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_END_RACE, index));
    } else if (kind == SEQ_TASK_BRANCH) {
        seq_task_join(vm, index);
    } else if (kind == SEQ_TASK_ASYNC) {
        if ((parent->wait == SEQ_WAIT_ASYNCS || parent->wait == SEQ_WAIT_LAST_ASYNCS) &&
            !seq_task_has_asyncs(vm, index))
            seq_task_resume_now(vm, index);
    } else if (kind == SEQ_TASK_CALL && parent->wait == SEQ_WAIT_CALL) {
        if (flags & SEQ_TELLS_NOW)
            seq_task_resume_now(vm, index);
        else
            seq_task_resume_later(vm, index);
    }
}

/* ---- Ending ---- */

static void task_complete(seq_vm *vm, uint32_t index)
{
    seq_task *task = seq_task_at(vm, index);
    uint32_t parent = task->parent, flags = task->flags;
    seq_task_kind kind = task->kind;
    if (SEQ_UNLIKELY(flags & SEQ_HAS_SPAN))
        seq_trace_end(vm, index, SEQ_HAS_SPAN,
                      task->wait == SEQ_WAIT_DONE ? SEQ_DONE : SEQ_CANCELLED);
    if (kind <= SEQ_TASK_DELAY)
        seq_job_remove(vm, index);
    task->wait = SEQ_WAIT_ENDED;
    uint32_t *tally = child_tally(vm, parent, kind);
    if (tally)
        --*tally;
    bool tells = flags & (SEQ_TELLS_NOW | SEQ_TELLS_LATER) && parent &&
                 !seq_task_is_ending(seq_task_at(vm, parent));
    while (index && (task = seq_task_at(vm, index))->wait == SEQ_WAIT_ENDED && !task->children) {
        uint32_t above = task->parent;
        if (above)
            seq_ring_remove(vm->tasks.at, seq_task_at(vm, above)->children, index, prev, next);
        task_free(vm, index);
        index = above;
    }
    if (tells)
        tell_parent(vm, parent, kind, flags);
}

SEQ_APART static void task_give_up_wait(seq_vm *vm, uint32_t index)
{
    seq_wait wait = seq_task_at(vm, index)->wait;
    if (seq_task_at(vm, index)->ticket)
        seq_timer_cancel(vm, index);
    if (wait == SEQ_WAIT_ACTION || wait == SEQ_WAIT_ACTION_DELAY)
        seq_act_end(vm, index, SEQ_CANCELLED);
    else if (wait == SEQ_WAIT_EVENT || wait == SEQ_WAIT_CHANNEL)
        seq_cleanup_undo(vm, index);
    else if (wait == SEQ_WAIT_HOST)
        seq_hosted_end(vm, index, &vm->unwinding);
    seq_wait_ends(vm, index, SEQ_CANCELLED);
}

SEQ_HOT void seq_task_close(seq_vm *vm, uint32_t task_index, seq_wait how, seq_task_flags tells)
{
    seq_task *task = seq_task_at(vm, task_index);
    if (seq_task_is_ending(task))
        return;
    bool simple = !task->children && !task->cleanups && !(task->flags & SEQ_RESTARTS);
    if (!simple)
        seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_UNWIND, task_index));
    if (task->wait != SEQ_WAIT_NONE || task->ticket || task->flags & SEQ_WAIT_HAS_SPAN)
        task_give_up_wait(vm, task_index);
    task->wait = (uint8_t)how;
    task->flags |= (uint16_t)tells;
    if (simple)
        task_complete(vm, task_index);
}

void seq_task_discard(seq_vm *vm, uint32_t task_index, seq_wait how)
{
    seq_task *task = seq_task_at(vm, task_index);
    /* A tween that has landed in this instant can no longer be cancelled. */
    if (task->kind == SEQ_TASK_TWEEN && task->wait == SEQ_WAIT_NONE && task->ticket)
        how = SEQ_WAIT_DONE;
    if (task->wait != SEQ_WAIT_NONE || task->ticket)
        task_give_up_wait(vm, task_index);
    task->wait = (uint8_t)how;
    while (seq_task_at(vm, task_index)->cleanups)
        seq_cleanup_undo(vm, task_index);
    task_complete(vm, task_index);
}

/* Whether all that is left of a job is what the host gave it. */
static bool job_is_bare(const seq_vm *vm, const seq_task *job)
{
    return !job->cleanups || vm->cleanups.at[job->cleanups].kind <= SEQ_CLEANUP_OWNER;
}

void seq_task_unwind(seq_vm *vm, uint32_t task_index)
{
    seq_task *task = seq_task_at(vm, task_index);
    uint32_t child = task->children;
    while (child && seq_task_is_ending(seq_task_at(vm, child)))
        child = seq_ring_after(vm->tasks.at, task->children, child, next);
    if (child) {
        seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_UNWIND, task_index));
        seq_task_close(vm, child, SEQ_WAIT_CANCELLED, 0);
        return;
    }
    while (task->cleanups && !(task->flags & SEQ_RESTARTS && job_is_bare(vm, task))) {
        seq_cleanup cleanup = vm->cleanups.at[task->cleanups];
        seq_cleanup_undo(vm, task_index);
        if (cleanup.kind == SEQ_CLEANUP_DEFER) {
            seq_worklist_push(&vm->unwinding, seq_task_item(vm, SEQ_DO_UNWIND, task_index));
            task->pc = cleanup.index;
            seq_task_run(vm, task_index);
            return;
        }
    }
    if (!(task->flags & SEQ_RESTARTS)) {
        task_complete(vm, task_index);
        return;
    }
    if (task->flags & SEQ_HAS_SPAN)
        seq_trace_end(vm, task_index, SEQ_HAS_SPAN, SEQ_CANCELLED);
    task->flags &= SEQ_DOOMED;
    task->wait = SEQ_WAIT_FRESH;
}
