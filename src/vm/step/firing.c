/* The instants in which several timers are due. */
#include "vm/step/firing.h"

#include "vm/behaviour/host_actions.h"
#include "vm/tasks/actions.h"
#include "vm/tasks/skipping.h"

static bool is_stand_in(const seq_vm *vm, seq_timer timer)
{
    return seq_timer_owner_kind(timer) == SEQ_OWNER_TASK &&
           seq_task_at(vm, seq_timer_owner(timer))->wait == SEQ_WAIT_HOST;
}

static bool timers_make_room(seq_vm *vm, uint32_t clock, uint32_t more)
{
    seq_memory unlimited = seq_memory_unlimited(SEQ_MEMORY(vm));
    bool room = seq_timers_grow(&unlimited, &vm->timer_memory, seq_timers_of(vm, clock), more);
    seq_memory_settle(SEQ_MEMORY(vm), &unlimited);
    return room;
}

/* No leap shortens a stand-in. Its timer is put off when it comes up too early, and keeps its place
 * in the order of setting, for which it has to go through the heap. */
static void put_off(seq_vm *vm, uint32_t clock, seq_timer timer)
{
    timer.due = seq_stand_in_due(vm, seq_timer_owner(timer));
    seq_timers_of(vm, clock)->count++;
    seq_timers_push(&vm->timer_memory, seq_timers_of(vm, clock), timer);
}

seq_status seq_timers_front(seq_vm *vm, uint32_t clock, seq_time by, const seq_timer **front)
{
    seq_timer_memory *shared = &vm->timer_memory;
    seq_timers *timers = seq_timers_of(vm, clock);
    *front = NULL;
    while (timers->count && seq_timers_bound(shared, timers) <= by) {
        const seq_timer *first = seq_timers_first(shared, timers);
        if (!first) {
            if (!seq_timers_open(SEQ_MEMORY(vm), shared, timers))
                return SEQ_ERR_MEMORY;
        } else if (!seq_timer_is_live(vm, *first)) {
            seq_timers_take(shared, timers, first);
            timers->dead--;
        } else if (is_stand_in(vm, *first) &&
                   seq_stand_in_due(vm, seq_timer_owner(*first)) != first->due) {
            seq_timer early = *first;
            if (!timers_make_room(vm, clock, 1))
                return SEQ_ERR_MEMORY;
            seq_timers_take(shared, timers, seq_timers_first(shared, timers));
            put_off(vm, clock, early);
        } else {
            *front = first;
            break;
        }
    }
    return SEQ_OK;
}

/* Sets aside all that firing the clock's timers of one time can need, so that no instant is split
 * by a want of memory. `others` may be put on the agenda too. */
static bool firing_reserve(seq_vm *vm, uint32_t clock, size_t *others)
{
    const seq_timers *timers = seq_timers_of(vm, clock);
    *others += (size_t)seq_timers_run_count(timers) + timers->heap.count;
    return seq_worklist_reserve(vm, &vm->agenda, *others) &&
           (!vm->schedules.at[clock].leapt || !vm->first_host_action ||
            timers_make_room(vm, clock, seq_timers_run_count(timers) + 1));
}

static void fire_onto_agenda(seq_vm *vm, uint32_t clock, const seq_timer *front)
{
    static const uint16_t kinds[] = {[SEQ_OWNER_TASK] = SEQ_DO_WAKE,
                                     [SEQ_OWNER_ACTION] = SEQ_DO_ACTION_DUE,
                                     [SEQ_OWNER_REQUEST] = SEQ_DO_EXPIRE};
    seq_timer timer = *front;
    seq_timers_take(&vm->timer_memory, seq_timers_of(vm, clock), front);
    seq_timer_fire(vm, clock, timer);
    seq_worklist_push(&vm->agenda,
                      (seq_work_item){.kind = kinds[seq_timer_owner_kind(timer)],
                                      .channel = (uint16_t)vm->schedules.at[clock].channel,
                                      .index = seq_timer_owner(timer),
                                      .version = seq_timer_ticket(timer, SEQ_TICKET_FIRED)});
}

/* For a clock whose firing is reserved, and whose bucket for that reading is open. */
static const seq_timer *next_due_by(seq_vm *vm, uint32_t clock, seq_time due)
{
    const seq_timer *front = NULL;
    seq_status status = seq_timers_front(vm, clock, due, &front);
    SEQ_ASSERT(status == SEQ_OK);
    return front;
}

seq_status seq_timers_fire_all(seq_vm *vm, uint32_t clock, seq_time due)
{
    size_t room = 0;
    if (!firing_reserve(vm, clock, &room))
        return SEQ_ERR_MEMORY;
    for (const seq_timer *front; (front = next_due_by(vm, clock, due));)
        fire_onto_agenda(vm, clock, front);
    return SEQ_OK;
}

/* ---- Several clocks ---- */

static bool taken_reserve(seq_vm *vm)
{
    seq_memory unlimited = seq_memory_unlimited(SEQ_MEMORY(vm));
    bool room = seq_array_reserve(&unlimited, vm->own.taken, 1U);
    seq_memory_settle(SEQ_MEMORY(vm), &unlimited);
    return room;
}

/* Makes own.taken a heap of the first timers of the clocks that are due, by their order of setting,
 * and sets those clocks aside. */
static seq_status gather_due_clocks(seq_vm *vm)
{
    size_t room = 0;
    while (vm->due_clocks.at[0].when <= seq_vm_now(vm)) {
        uint32_t clock = vm->due_clocks.at[0].clock;
        const seq_timer *front = NULL;
        SEQ_TRY(seq_timers_front(vm, clock, vm->schedules.at[clock].next_due, &front));
        if (!front) {
            seq_schedule_update(vm, clock);
            continue;
        }
        seq_taken_timer first = {*front, clock};
        if (!taken_reserve(vm) || !firing_reserve(vm, clock, &room))
            return SEQ_ERR_MEMORY;
        uint32_t last = vm->own.taken.count++;
        seq_taken_heap_place(NULL, vm->own.taken.at, last + 1, last, first);
        seq_schedule_set_aside(vm, clock);
    }
    return SEQ_OK;
}

seq_status seq_clocks_fire_together(seq_vm *vm)
{
    seq_status status = gather_due_clocks(vm);
    while (vm->own.taken.count) {
        seq_taken_timer first = vm->own.taken.at[0];
        const seq_timer *front = NULL;
        if (status == SEQ_OK) {
            seq_clock_pin(&vm->motion, first.clock, first.timer.due);
            fire_onto_agenda(vm, first.clock, next_due_by(vm, first.clock, first.timer.due));
            front = next_due_by(vm, first.clock, first.timer.due);
        }
        if (front) {
            seq_taken_heap_place(NULL, vm->own.taken.at, vm->own.taken.count, 0,
                                 (seq_taken_timer){*front, first.clock});
        } else {
            seq_taken_heap_remove(NULL, vm->own.taken.at, vm->own.taken.count--, 0);
            seq_schedule_update(vm, first.clock);
        }
    }
    if (vm->agenda.count)
        seq_instant_begin(vm);
    return status;
}

/* Lands the actions on the agenda, either those that must land last or the others. It says whether
 * it passed any over. */
static bool land_actions(seq_vm *vm, bool last)
{
    bool any_left = false;
    for (uint32_t i = 0; i < vm->agenda.count; i++) {
        seq_work_item *item = &vm->agenda.at[i];
        if (item->kind != SEQ_DO_ACTION_DUE || seq_action_is_delayed(&vm->motion, item->index))
            continue;
        if (!last && seq_action_lands_last(&vm->motion, item->index))
            any_left = true;
        else
            *item = seq_action_land(vm, item->index);
    }
    return any_left;
}

void seq_instant_begin(seq_vm *vm)
{
    SEQ_ASSERT(!vm->agenda_first);
    seq_motion_begin_instant(&vm->motion);
    if (land_actions(vm, false))
        land_actions(vm, true);
}

/* ---- Leaps ---- */

/* Finds the first timer that a leap can go to, and takes the stand-ins before it into own.taken. */
static seq_status leap_target(seq_vm *vm, uint32_t clock, seq_time *due)
{
    for (;;) {
        const seq_timer *front = NULL;
        if (vm->first_host_action &&
            (!taken_reserve(vm) || !timers_make_room(vm, clock, vm->own.taken.count + 2)))
            return SEQ_ERR_MEMORY;
        SEQ_TRY(seq_timers_front(vm, clock, SEQ_END_OF_TIME, &front));
        *due = front ? front->due : SEQ_NEVER;
        if (!front || !is_stand_in(vm, *front))
            return SEQ_OK;
        seq_array_append(vm->own.taken, (seq_taken_timer){*front, clock});
        seq_timers_take(&vm->timer_memory, seq_timers_of(vm, clock), front);
    }
}

static seq_status channel_leap(seq_vm *vm, uint32_t channel)
{
    uint32_t clock = vm->channels.at[channel].clock;
    seq_time due = SEQ_NEVER, reading = seq_reading(&vm->motion, clock);
    size_t room = 0;
    seq_status status = leap_target(vm, clock, &due);
    if (status == SEQ_OK && due != SEQ_NEVER && !firing_reserve(vm, clock, &room))
        status = SEQ_ERR_MEMORY;
    bool leaps = status == SEQ_OK && due != SEQ_NEVER;
    if (leaps) {
        vm->schedules.at[clock].leapt += due > reading ? due - reading : 0;
        seq_clock_leap(&vm->motion, clock, due > reading ? due : reading);
    }
    while (vm->own.taken.count)
        put_off(vm, clock, vm->own.taken.at[--vm->own.taken.count].timer);
    if (leaps)
        status = seq_timers_fire_all(vm, clock, due);
    seq_schedule_update(vm, clock);
    if (vm->agenda.count) {
        seq_instant_begin(vm);
        seq_channel_note_leap(vm, channel);
    }
    return status;
}

seq_status seq_leap(seq_vm *vm)
{
    while (vm->leapers.count) {
        seq_leaper first = vm->leapers.at[0];
        bool can_leap = seq_channel_can_leap(vm, first.channel);
        /* It may have been finished anew since it joined the heap. */
        bool is_in_order = first.finish_serial == vm->channels.at[first.channel].finish_serial;
        if (can_leap && is_in_order)
            SEQ_TRY(channel_leap(vm, first.channel));
        if (vm->agenda.count)
            break;
        seq_leapers_pop(vm);
        if (can_leap && !is_in_order)
            seq_channel_may_leap(vm, first.channel);
    }
    return SEQ_OK;
}
