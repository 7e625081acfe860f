/* Events: who listens, and who hears. Listeners are found by event and object, so a delivery costs
 * only as much as it has listeners. */
#include "vm/vm.h"

static seq_key listener_key(uint32_t event, uint64_t object)
{
    return seq_subject(SEQ_SUBJECT_EVENT, event, object);
}

uint32_t seq_listener_count(const seq_vm *vm, uint32_t event, uint64_t object)
{
    uint32_t first = seq_map_get(&vm->subjects, listener_key(event, object));
    return first ? vm->cleanups.at[first].listener.count : 0;
}

seq_status seq_listen(seq_vm *vm, uint32_t task, uint32_t event, uint64_t object, uint32_t body)
{
    if (!seq_cleanups_reserve(vm, 1) || !seq_map_reserve(SEQ_MEMORY(vm), &vm->subjects, 1))
        return SEQ_ERR_MEMORY;
    uint32_t cleanup = seq_cleanup_add(vm, task, SEQ_CLEANUP_LISTENER, 0);
    uint32_t first = seq_map_get(&vm->subjects, listener_key(event, object));
    vm->cleanups.at[cleanup].listener =
        (seq_listener){.object = object, .event = event, .body = body};
    seq_ring_add(vm->cleanups.at, first, cleanup, older, newer);
    if (!vm->cleanups.at[first].listener.count++)
        seq_map_set(&vm->subjects, listener_key(event, object), first);
    return SEQ_OK;
}

void seq_listener_remove(seq_vm *vm, uint32_t cleanup)
{
    seq_key key = listener_key(vm->cleanups.at[cleanup].listener.event,
                               vm->cleanups.at[cleanup].listener.object);
    uint32_t first = seq_map_get(&vm->subjects, key), count = vm->cleanups.at[first].listener.count;
    bool was_first = first == cleanup;
    seq_ring_remove(vm->cleanups.at, first, cleanup, older, newer);
    if (first)
        vm->cleanups.at[first].listener.count = count - 1;
    if (was_first)
        seq_map_set(&vm->subjects, key, first);
}

static void trace_emit(seq_vm *vm, const seq_pending_event *pending, uint32_t task)
{
    seq_text *text = seq_text_begin(vm);
    seq_object object = {pending->object};
    if (object.id) {
        seq_value_write(vm, text, seq_object_value(object));
        seq_text_add(text, ".");
    }
    seq_text_add(text, seq_symbol_name(vm, pending->event));
    if (pending->args)
        seq_args_write(vm, text, pending->event, seq_store_at(vm->store, seq_slot, pending->args));
    seq_trace_mark(vm, task,
                   (seq_activity){.what = SEQ_WHAT_EMIT,
                                  .name = seq_symbol_name(vm, pending->event),
                                  .text = seq_text_string(text),
                                  .object = object});
}

seq_status seq_event_send(seq_vm *vm, uint32_t event, uint64_t object, uint32_t args, uint32_t task)
{
    bool full = vm->pending_events.live >= vm->limits.events;
    uint32_t pending = !full && seq_worklist_reserve(vm, &vm->agenda, 1)
                           ? seq_slab_new(SEQ_MEMORY(vm), vm->pending_events)
                           : 0;
    if (!pending) {
        seq_args_free(vm, event, args);
        return full ? seq_refuse(vm, SEQ_ERR_LIMIT,
                                 "too many events wait to be delivered; the limit is %u",
                                 vm->limits.events)
                    : SEQ_ERR_MEMORY;
    }
    vm->pending_events.at[pending] = (seq_pending_event){
        .object = object, .event = event, .args = args, .users = 1, .from_script = task != 0};
    seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_DELIVER, .index = pending});
    if (seq_is_traced(vm))
        trace_emit(vm, &vm->pending_events.at[pending], task);
    return SEQ_OK;
}

void seq_pending_event_release(seq_vm *vm, uint32_t pending_index)
{
    seq_pending_event *pending = &vm->pending_events.at[pending_index];
    if (--pending->users)
        return;
    seq_args_free(vm, pending->event, pending->args);
    seq_slab_give(vm->pending_events, pending_index);
}

/* The brain that a handler belongs to; NULL for a `wait`. */
static seq_machine *listener_machine(const seq_vm *vm, const seq_cleanup *cleanup)
{
    if (!cleanup->listener.body)
        return NULL;
    return &vm->machines.at[seq_frame_at(vm, seq_task_at(vm, cleanup->task)->frame)->machine];
}

/* A brain answers once: with its state's first handler for the event, or else its own first. */
static bool choose_handlers(seq_vm *vm, uint32_t first, uint64_t delivery)
{
    for (uint32_t t = first; t; t = seq_ring_after(vm->cleanups.at, first, t, newer)) {
        const seq_cleanup *cleanup = &vm->cleanups.at[t];
        seq_machine *machine = listener_machine(vm, cleanup);
        uint32_t channel = seq_task_channel(vm, cleanup->task);
        if (vm->channels.at[channel].paused && !seq_hold_reserve(vm, channel))
            return false;
        if (machine && (machine->delivery != delivery ||
                        (vm->cleanups.at[machine->handler].task == machine->task &&
                         cleanup->task != machine->task))) {
            machine->delivery = delivery;
            machine->handler = t;
        }
    }
    return true;
}

bool seq_event_deliver(seq_vm *vm, seq_work_item item)
{
    seq_pending_event *pending = &vm->pending_events.at[item.index];
    uint32_t first = seq_map_get(&vm->subjects, listener_key(pending->event, pending->object));
    uint32_t before = vm->ready.count;
    uint64_t delivery = ++vm->serial;
    if (!seq_worklist_reserve(vm, &vm->ready, first ? vm->cleanups.at[first].listener.count : 0) ||
        !choose_handlers(vm, first, delivery))
        return false;
    if (item.kind == SEQ_DO_DELIVER && pending->from_script && vm->own.options.on_event)
        seq_worklist_push(&vm->ready,
                          (seq_work_item){.kind = SEQ_DO_TELL_HOST, .index = item.index});
    for (uint32_t t = first; t; t = seq_ring_after(vm->cleanups.at, first, t, newer)) {
        const seq_cleanup *cleanup = &vm->cleanups.at[t];
        const seq_machine *machine = listener_machine(vm, cleanup);
        uint32_t channel = seq_task_channel(vm, cleanup->task);
        seq_channel_record *queue = &vm->channels.at[channel];
        if (item.kind == SEQ_DO_DELIVER_HERE && channel != item.channel)
            continue;
        if (!queue->paused && (!machine || machine->handler == t)) {
            seq_worklist_push(&vm->ready, (seq_work_item){.kind = SEQ_DO_HEAR,
                                                          .index = t,
                                                          .generation = cleanup->generation,
                                                          .extra = item.index});
        } else if (queue->paused && queue->delivery != delivery) {
            queue->delivery = delivery;
            pending->users++;
            seq_hold(vm, (seq_work_item){.kind = SEQ_DO_DELIVER_HERE,
                                         .channel = (uint16_t)channel,
                                         .index = item.index});
        }
    }
    pending->users += vm->ready.count - before;
    seq_worklist_reverse(&vm->ready, before);
    seq_pending_event_release(vm, item.index);
    return true;
}

/* Gives the task that is to run, or 0. */
static uint32_t listener_take(seq_vm *vm, const seq_cleanup *cleanup,
                              const seq_pending_event *pending)
{
    uint32_t task = cleanup->task;
    seq_operand into = seq_operand_make(SEQ_SPACE_FRAME, 0);
    if (cleanup->listener.body) {
        seq_status status =
            seq_task_start(vm, SEQ_TASK_HANDLER, cleanup->task, seq_task_at(vm, task)->context,
                           cleanup->listener.body, &task);
        if (status != SEQ_OK) {
            seq_task_fail(vm, cleanup->task, status);
            return 0;
        }
        vm->contexts.at[seq_task_context(vm, task)->root].debt += SEQ_COST_TASK;
    } else {
        into = seq_task_instruction(vm, seq_task_at(vm, task))->c;
        seq_cleanup_undo(vm, task);
        seq_wait_ends(vm, task, SEQ_DONE);
    }
    if (pending->args && into != SEQ_NO_OPERAND)
        memcpy(seq_task_operand(vm, task, into), vm->store.words.at + pending->args,
               seq_symbol_at(vm, pending->event)->param_slots * sizeof(seq_slot));
    return task;
}

void seq_event_hear(seq_vm *vm, seq_work_item item)
{
    const seq_cleanup *cleanup = &vm->cleanups.at[item.index];
    uint32_t task = cleanup->generation == item.generation
                        ? listener_take(vm, cleanup, &vm->pending_events.at[item.extra])
                        : 0;
    seq_pending_event_release(vm, item.extra);
    if (task)
        seq_task_run(vm, task);
}

bool seq_event_tell_host(seq_vm *vm, uint32_t index)
{
    seq_pending_event pending = vm->pending_events.at[index];
    if (!seq_args_export(vm, seq_symbol_at(vm, pending.event),
                         seq_store_at(vm->store, seq_slot, pending.args)))
        return false;
    seq_event event = {.id = {seq_string_id(vm, vm->links.at[pending.event])},
                       .name = seq_symbol_name(vm, pending.event),
                       .object = {pending.object},
                       .args = vm->own.values.at,
                       .arg_count = vm->own.values.count};
    seq_pending_event_release(vm, index);
    if (vm->own.options.on_event)
        SEQ_CALL_HOST(&vm->own.float_mode,
                      vm->own.options.on_event(vm->own.options.user, vm, &event));
    return true;
}
