/* Describing what tasks do, for on_trace and seq_activities. */
#include "vm/vm.h"

seq_offset seq_task_offset(const seq_vm *vm, uint32_t task_index)
{
    const seq_task *task = task_index ? seq_task_at(vm, task_index) : NULL;
    if (!task || !seq_task_has_code(task))
        return SEQ_NO_INDEX;
    /* These have yet to run the instruction at their pc. */
    bool before = task->wait == SEQ_WAIT_FRESH || task->wait == SEQ_WAIT_LAST_ASYNCS || !task->pc;
    return vm->program->code.at[task->pc - !before].place;
}

seq_place seq_place_of(const seq_vm *vm, seq_offset offset)
{
    return offset == SEQ_NO_INDEX ? (seq_place){.file = ""}
                                  : seq_program_place(vm->program, offset);
}

seq_activity seq_activity_blank(const seq_vm *vm, seq_what what, uint32_t task)
{
    return (seq_activity){.what = what,
                          .id = 2 * task,
                          .name = "",
                          .state = "",
                          .text = "",
                          .property = SEQ_NO_PROPERTY,
                          .blocks = true,
                          .channel = seq_channel_id(vm, task ? seq_task_channel(vm, task) : 0),
                          .place.file = "",
                          .duration = SEQ_NEVER};
}

/* False for the last statement of an `async` body or of a job beside the queue. */
static bool holds_others_up(const seq_vm *vm, uint32_t index)
{
    const seq_task *task = seq_task_at(vm, index);
    bool beside = task->kind <= SEQ_TASK_DELAY && !(task->flags & SEQ_IS_QUEUED) &&
                  vm->channels.at[seq_task_channel(vm, index)].holder != index;
    if (!beside && task->kind != SEQ_TASK_ASYNC)
        return true;
    return seq_task_has_code(task) && vm->program->code.at[task->pc].op != SEQ_OP_END;
}

seq_activity seq_describe_task(const seq_vm *vm, uint32_t task_index, uint32_t symbol)
{
    const seq_task *task = seq_task_at(vm, task_index);
    const seq_frame *frame = seq_frame_at(vm, task->frame);
    bool is_state = task->kind == SEQ_TASK_STATE;
    seq_activity activity =
        seq_activity_blank(vm, is_state ? SEQ_WHAT_STATE : SEQ_WHAT_CALL, task_index);
    activity.name = seq_symbol_name(vm, is_state ? seq_symbol_at(vm, symbol)->owner : symbol);
    activity.state = is_state ? seq_symbol_name(vm, symbol) : "";
    if (frame->machine)
        activity.object = vm->machines.at[frame->machine].object;
    else
        seq_routine_owner(vm, symbol, seq_frame_slots(vm, task->frame), &activity.object);
    if (is_state) {
        activity.place = seq_place_of(vm, seq_symbol_at(vm, symbol)->place);
    } else if (task->parent) {
        activity.place = seq_place_of(vm, seq_task_offset(vm, task->parent));
        activity.blocks = holds_others_up(vm, task->parent);
    }
    return activity;
}

static void describe_view(const seq_vm *vm, uint32_t task, const seq_action_view *order,
                          seq_activity *activity)
{
    if (seq_task_has_code(seq_task_at(vm, task)))
        activity->what =
            vm->program->actions.at[seq_task_instruction(vm, seq_task_at(vm, task))->a].verb;
    else /* The verbs stand in the order of their properties. */
        activity->what =
            order->property < SEQ_PROPERTY_COUNT ? (seq_what)order->property : SEQ_WHAT_TWEEN;
    activity->object = seq_object_id(vm, order->object);
    activity->property = (seq_property)seq_salted(vm, order->property, SEQ_PROPERTY_COUNT);
    activity->ease = (seq_ease)seq_salted(vm, order->curve, SEQ_EASE_COUNT);
    activity->yoyo = order->yoyo;
}

void seq_describe_order(const seq_vm *vm, uint32_t task, const seq_order *order,
                        seq_activity *activity)
{
    seq_action_view view = seq_order_describe(&vm->motion, order);
    describe_view(vm, task, &view, activity);
}

static void describe_action(const seq_vm *vm, uint32_t task, seq_activity *activity)
{
    seq_action_view view = seq_action_describe(&vm->motion, seq_task_at(vm, task)->action);
    describe_view(vm, task, &view, activity);
    activity->outcome = view.is_delayed     ? SEQ_QUEUED
                        : view.was_replaced ? SEQ_REPLACED
                                            : SEQ_RUNNING;
}

bool seq_describe_wait(const seq_vm *vm, uint32_t index, seq_activity *activity)
{
    const seq_task *task = seq_task_at(vm, index);
    const seq_cleanup *cleanup = task->cleanups ? &vm->cleanups.at[task->cleanups] : NULL;
    *activity = seq_activity_blank(vm, SEQ_WHAT_BLOCK, index);
    activity->id++;
    switch ((seq_wait)task->wait) {
    case SEQ_WAIT_ACTION_DELAY:
    case SEQ_WAIT_ACTION:
        describe_action(vm, index, activity);
        break;
    case SEQ_WAIT_SLEEP:
        if (!seq_task_has_code(task) || seq_task_instruction(vm, task)->mode != SEQ_DELAY_BLOCK)
            activity->what = SEQ_WHAT_DELAY;
        break;
    case SEQ_WAIT_ASYNCS:
        break;
    case SEQ_WAIT_CHANNEL:
        if (cleanup && cleanup->kind == SEQ_CLEANUP_BLOCKED) {
            activity->name = seq_string_text(vm, vm->channels.at[cleanup->index].label.string);
            activity->awaited = seq_channel_id(vm, cleanup->index);
        }
        break;
    case SEQ_WAIT_EVENT:
        activity->what = SEQ_WHAT_WAIT;
        seq_describe_listener(vm, task->cleanups, activity);
        break;
    case SEQ_WAIT_HOST:
        activity->what = SEQ_WHAT_CALL;
        activity->name = seq_symbol_name(vm, seq_task_instruction(vm, task)->b);
        break;
    default:
        return false;
    }
    activity->place = seq_place_of(vm, seq_task_offset(vm, index));
    activity->blocks = holds_others_up(vm, index);
    return true;
}

void seq_describe_listener(const seq_vm *vm, uint32_t cleanup, seq_activity *activity)
{
    const seq_listener *listener = &vm->cleanups.at[cleanup].listener;
    activity->name = seq_symbol_name(vm, listener->event);
    activity->object.id = listener->object == SEQ_ON_NOBODY ? 0 : listener->object;
}

static void trace_send(seq_vm *vm, seq_moment moment, const seq_activity *activity)
{
    seq_phase phase = vm->own.phase;
    vm->own.phase = SEQ_PHASE_WATCHED;
    SEQ_CALL_HOST(&vm->own.float_mode,
                  vm->own.options.on_trace(vm->own.options.user, vm, moment, activity));
    vm->own.phase = phase;
}

void seq_trace_task(seq_vm *vm, uint32_t task, uint32_t symbol)
{
    seq_activity activity = seq_describe_task(vm, task, symbol);
    seq_task_at(vm, task)->flags |= SEQ_HAS_SPAN;
    trace_send(vm, SEQ_BEGAN, &activity);
}

void seq_trace_wait(seq_vm *vm, uint32_t task_index, seq_moment moment)
{
    seq_task *task = seq_task_at(vm, task_index);
    seq_activity activity;
    if (task->wait == SEQ_WAIT_SLEEP && seq_task_has_code(task) &&
        seq_task_instruction(vm, task)->mode == SEQ_DELAY_CALL)
        return;
    seq_describe_wait(vm, task_index, &activity);
    if (task->wait == SEQ_WAIT_HOST)
        activity.text = seq_text_string(&vm->own.text);
    task->flags |= SEQ_WAIT_HAS_SPAN;
    trace_send(vm, moment, &activity);
}

void seq_trace_end(seq_vm *vm, uint32_t task, seq_task_flags which, seq_outcome outcome)
{
    seq_activity activity = seq_activity_blank(vm, SEQ_WHAT_CALL, task);
    activity.id += which == SEQ_WAIT_HAS_SPAN;
    activity.outcome = outcome;
    seq_task_at(vm, task)->flags &= (uint16_t)~which;
    if (seq_is_traced(vm))
        trace_send(vm, SEQ_ENDED, &activity);
}

void seq_trace_mark(seq_vm *vm, uint32_t task, seq_activity given)
{
    seq_activity activity = seq_activity_blank(vm, given.what, task);
    activity.id = 0;
    activity.outcome = given.outcome == SEQ_FAILED ? SEQ_FAILED : SEQ_DONE;
    activity.name = given.name ? given.name : "";
    activity.text = given.text ? given.text : "";
    activity.object = given.object;
    activity.property = given.what == SEQ_WHAT_ASSIGN ? given.property : SEQ_NO_PROPERTY;
    activity.place = seq_place_of(vm, seq_task_offset(vm, task));
    trace_send(vm, SEQ_HAPPENED, &activity);
}

void seq_trace_assignment(seq_vm *vm, uint32_t task, uint32_t object, uint32_t property)
{
    seq_trace_mark(
        vm, task,
        (seq_activity){.what = SEQ_WHAT_ASSIGN,
                       .object = seq_object_id(vm, object),
                       .property = (seq_property)seq_salted(vm, property, SEQ_PROPERTY_COUNT)});
}
