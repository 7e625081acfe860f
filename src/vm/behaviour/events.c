/* Sending an event, choosing who hears it, and letting them hear. */
#include "vm/behaviour/events.h"

#include "vm/behaviour/machines.h"
#include "vm/tasks/budget.h"
#include "vm/tasks/faults.h"
#include "vm/tasks/jobs.h"
#include "vm/tasks/pace.h"
#include "vm/tasks/trace.h"
#include "vm/world/values.h"

/* ---- Sending ---- */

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
    bool full = vm->sent_event_count >= vm->limits.events;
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
    vm->sent_event_count++;
    seq_worklist_push(&vm->agenda, (seq_work_item){.kind = SEQ_DO_DELIVER, .index = pending});
    if (seq_is_traced(vm))
        trace_emit(vm, &vm->pending_events.at[pending], task);
    return SEQ_OK;
}

void seq_pending_event_release(seq_vm *vm, uint32_t pending)
{
    seq_pending_event *record = &vm->pending_events.at[pending];
    SEQ_ASSERT(record->users);
    if (--record->users)
        return;
    seq_args_free(vm, record->event, record->args);
    seq_slab_give(vm->pending_events, pending);
}

uint32_t seq_drop_deliveries(seq_vm *vm, seq_work_item *items, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        vm->sent_event_count -= items[i].kind == SEQ_DO_DELIVER;
        if (items[i].kind == SEQ_DO_DELIVER || items[i].kind == SEQ_DO_DELIVER_HERE)
            seq_pending_event_release(vm, items[i].index);
        else
            items[kept++] = items[i];
    }
    return kept;
}

/* ---- Delivering ----
 *
 * The listeners that an event is for are first put on the ready stack, in their order. Then those
 * that are not to hear it now are taken off again. */

static void push_listener(seq_vm *vm, uint32_t listener, uint32_t pending)
{
    seq_worklist_push(&vm->ready,
                      (seq_work_item){.kind = SEQ_DO_HEAR,
                                      .index = listener,
                                      .version = seq_cleanup_at(vm, listener)->generation,
                                      .extra = pending});
}

static void gather_from_audience(seq_vm *vm, uint32_t first, seq_work_item item)
{
    for (uint32_t l = first; l; l = seq_ring_after(vm->cleanups.at, first, l, newer))
        if (item.kind == SEQ_DO_DELIVER ||
            seq_task_channel(vm, seq_cleanup_at(vm, l)->task) == item.channel)
            push_listener(vm, l, item.index);
}

static uint32_t listener_age(const seq_vm *vm, seq_work_item item)
{
    return vm->listener_serial - seq_cleanup_at(vm, item.index)->listener.serial;
}

/* Moves the latest of the items back among those before it, by the order of listening. It gives the
 * number of those that it passed. */
static uint32_t sort_latest(seq_vm *vm, uint32_t start)
{
    seq_work_item *items = vm->ready.at, item = items[vm->ready.count - 1];
    uint32_t at = vm->ready.count - 1;
    for (; at > start && listener_age(vm, items[at - 1]) < listener_age(vm, item); at--)
        items[at] = items[at - 1];
    items[at] = item;
    return vm->ready.count - 1 - at;
}

/* For an event that one channel held, it can be far quicker to look through that channel's tasks
 * than through a large audience. This gives up, and is false, once it has taken `steps`. */
static bool gather_from_channel(seq_vm *vm, seq_work_item item, int64_t steps)
{
    const seq_pending_event *pending = &vm->pending_events.at[item.index];
    uint32_t start = vm->ready.count;
    for (uint32_t job = 0; steps > 0 && (job = seq_channel_next_job(vm, item.channel, job));) {
        for (uint32_t task = job; task && --steps > 0; task = seq_task_walk(vm, job, task, false)) {
            for (uint32_t c = seq_task_at(vm, task)->last_cleanup; c && --steps > 0;
                 c = seq_cleanup_at(vm, c)->next) {
                const seq_cleanup *cleanup = seq_cleanup_at(vm, c);
                if (cleanup->kind != SEQ_CLEANUP_LISTENER ||
                    cleanup->listener.event != pending->event ||
                    cleanup->listener.object != pending->object)
                    continue;
                push_listener(vm, c, item.index);
                steps -= sort_latest(vm, start);
            }
        }
    }
    if (steps <= 0)
        vm->ready.count = start;
    return steps > 0;
}

/* The brain that a handler belongs to; NULL for a `wait`. */
static seq_machine *listener_machine(const seq_vm *vm, uint32_t listener)
{
    const seq_cleanup *cleanup = seq_cleanup_at(vm, listener);
    return cleanup->listener.body ? &vm->machines.at[seq_task_frame(vm, cleanup->task)->machine]
                                  : NULL;
}

/* A brain answers once: with its state's first handler for the event, or else its own first. */
static void choose_handlers(seq_vm *vm, uint32_t start, uint64_t delivery)
{
    for (uint32_t i = start; i < vm->ready.count; i++) {
        uint32_t listener = vm->ready.at[i].index;
        seq_machine *machine = listener_machine(vm, listener);
        if (machine && (machine->delivery != delivery ||
                        (seq_cleanup_at(vm, machine->handler)->task == machine->task &&
                         seq_cleanup_at(vm, listener)->task != machine->task))) {
            machine->delivery = delivery;
            machine->handler = listener;
        }
    }
}

seq_work_item seq_held_event_item(const seq_vm *vm, uint32_t channel, uint32_t pending)
{
    /* The item takes room in the channel's buffer, which grows by doubling, and on the agenda. */
    enum { BYTES_HELD = 5 * sizeof(seq_work_item) + sizeof(seq_pending_event) };
    uint32_t slots = seq_symbol_at(vm, vm->pending_events.at[pending].event)->param_slots;
    return (seq_work_item){.kind = SEQ_DO_DELIVER_HERE,
                           .channel = (uint16_t)channel,
                           .index = pending,
                           .extra = BYTES_HELD + slots * (uint32_t)sizeof(seq_slot)};
}

/* It is false if there was no memory, and the channel has lost the event. */
static bool hold_event(seq_vm *vm, uint32_t channel, uint32_t pending, uint64_t delivery)
{
    seq_pending_event *event = &vm->pending_events.at[pending];
    seq_channel_record *record = &vm->channels.at[channel];
    if (record->held_delivery == delivery)
        return true;
    record->held_delivery = delivery;
    bool held = seq_put_aside(vm, SEQ_MEMORY(vm), seq_held_event_item(vm, channel, pending));
    event->users += held;
    record->lost_event |= !held;
    return held;
}

static void keep_hearers(seq_vm *vm, uint32_t start, uint32_t pending)
{
    uint64_t delivery = ++vm->serial;
    uint32_t kept = start;
    bool several = vm->ready.count - start > 1, all_held = true;
    if (several)
        choose_handlers(vm, start, delivery);
    for (uint32_t i = start; i < vm->ready.count; i++) {
        uint32_t listener = vm->ready.at[i].index;
        uint32_t channel = seq_task_channel(vm, seq_cleanup_at(vm, listener)->task);
        const seq_machine *machine = several ? listener_machine(vm, listener) : NULL;
        if (vm->channels.at[channel].paused)
            all_held &= hold_event(vm, channel, pending, delivery);
        else if (!machine || machine->handler == listener)
            vm->ready.at[kept++] = vm->ready.at[i];
    }
    vm->ready.count = kept;
    if (!all_held || seq_too_much_is_held(vm))
        seq_worklist_push(&vm->unwinding,
                          (seq_work_item){.kind = SEQ_DO_DROP_HELD, .extra = !all_held});
}

bool seq_event_deliver(seq_vm *vm, seq_work_item item)
{
    enum { SMALL_AUDIENCE = 32 };
    seq_pending_event *pending = &vm->pending_events.at[item.index];
    uint32_t first = seq_audience_find(vm, pending->event, pending->object);
    uint32_t size = seq_audience_size(vm, first), before = vm->ready.count;
    bool is_first_time = item.kind == SEQ_DO_DELIVER;
    if (!seq_worklist_reserve(vm, &vm->ready, size))
        return false;
    vm->sent_event_count -= is_first_time;
    if (is_first_time && pending->from_script && vm->own.options.on_event)
        seq_worklist_push(&vm->ready,
                          (seq_work_item){.kind = SEQ_DO_TELL_HOST, .index = item.index});
    uint32_t start = vm->ready.count;
    if (is_first_time || size <= SMALL_AUDIENCE || !gather_from_channel(vm, item, size))
        gather_from_audience(vm, first, item);
    keep_hearers(vm, start, item.index);
    pending->users += vm->ready.count - before;
    seq_worklist_reverse(&vm->ready, before);
    seq_pending_event_release(vm, item.index);
    return true;
}

/* ---- Hearing ---- */

static void take_values(seq_vm *vm, const seq_pending_event *pending, uint32_t task,
                        seq_operand into)
{
    if (pending->args && into != SEQ_NO_OPERAND)
        memcpy(seq_task_operand(vm, task, into), vm->store.words.at + pending->args,
               seq_symbol_at(vm, pending->event)->param_slots * sizeof(seq_slot));
}

uint32_t seq_event_hear(seq_vm *vm, seq_work_item item)
{
    const seq_cleanup *listener = seq_cleanup_at(vm, item.index);
    const seq_pending_event *pending = &vm->pending_events.at[item.extra];
    uint32_t task = 0;
    if (listener->generation == item.version && !listener->listener.body) {
        task = listener->task;
        take_values(vm, pending, task, seq_task_instruction(vm, seq_task_at(vm, task))->c);
        seq_unlisten(vm, task);
        seq_wait_ends(vm, task, SEQ_DONE);
    } else if (listener->generation == item.version) {
        seq_status status = seq_task_start_child(vm, SEQ_TASK_HANDLER, listener->task,
                                                 listener->listener.body, &task);
        if (status == SEQ_OK) {
            take_values(vm, pending, task, seq_operand_make(SEQ_SPACE_FRAME, 0));
            seq_budget_charge(vm, seq_task_at(vm, task)->budget, SEQ_COST_TASK);
        } else if (seq_blame_hog(vm, listener->task, status, item)) {
            return 0;
        } else {
            seq_task_fail(vm, listener->task, status);
        }
    }
    seq_pending_event_release(vm, item.extra);
    return task;
}

bool seq_event_tell_host(seq_vm *vm, uint32_t pending)
{
    seq_pending_event sent = vm->pending_events.at[pending];
    if (!seq_args_export(vm, seq_symbol_at(vm, sent.event),
                         seq_store_at(vm->store, seq_slot, sent.args)))
        return false;
    seq_event event = {.id = {seq_string_id(vm, vm->links.at[sent.event])},
                       .name = seq_symbol_name(vm, sent.event),
                       .object = {sent.object},
                       .args = vm->own.values.at,
                       .arg_count = vm->own.values.count};
    seq_pending_event_release(vm, pending);
    if (vm->own.options.on_event)
        SEQ_CALL_HOST(&vm->own.float_mode,
                      vm->own.options.on_event(vm->own.options.user, vm, &event));
    return true;
}
