/* State pools: requests, the decision among them, and the weights. */
#include "vm/vm.h"

seq_pool_state *seq_pool_state_at(const seq_vm *vm, uint32_t machine, uint32_t state)
{
    const seq_machine *pool = &vm->machines.at[machine];
    return seq_store_at(vm->store, seq_pool_state, pool->states) +
           (state - seq_first_state(vm, pool->symbol));
}

static uint32_t pool_state_words(const seq_vm *vm, uint32_t symbol)
{
    return SEQ_WORDS(seq_symbol_at(vm, symbol)->state_count * sizeof(seq_pool_state));
}

uint32_t seq_pool_on(const seq_vm *vm, uint32_t symbol, uint64_t object)
{
    return seq_map_get(&vm->subjects, seq_subject(SEQ_SUBJECT_POOL, symbol, object));
}

uint32_t seq_pool_current(const seq_vm *vm, uint32_t machine)
{
    const seq_machine *pool = &vm->machines.at[machine];
    return pool->state ? pool->state : seq_first_state(vm, pool->symbol);
}

seq_status seq_refuse_pool(seq_vm *vm, uint32_t symbol, uint64_t object, const char *how)
{
    char name[96];
    seq_value_text(vm, seq_object_value((seq_object){object}), name, sizeof name);
    return seq_refuse(vm, SEQ_ERR_NAME, "'%s' %s on '%s'", seq_symbol_name(vm, symbol), how, name);
}

seq_status seq_pool_find(seq_vm *vm, uint32_t symbol, uint64_t object, const uint64_t *name,
                         uint32_t *machine, uint32_t *state)
{
    if (!(*machine = seq_pool_on(vm, symbol, object)))
        return seq_refuse_pool(vm, symbol, object, "is not running");
    uint32_t string = name ? seq_string_resolve(vm, *name) : 0;
    if (name && !(*state = seq_named(vm, SEQ_NS_STATE + symbol, string)))
        return seq_refuse(vm, SEQ_ERR_NAME, "'%s' has no state '%s'", seq_symbol_name(vm, symbol),
                          seq_string_text(vm, string));
    return SEQ_OK;
}

static seq_status priority_check(seq_vm *vm, double priority)
{
    return isnan(priority) ? seq_refuse(vm, SEQ_ERR_RANGE, "a priority must be a number") : SEQ_OK;
}

seq_status seq_pool_open(seq_vm *vm, uint32_t task, seq_operand table, bool longest)
{
    uint32_t machine = seq_frame_at(vm, seq_task_at(vm, task)->frame)->machine;
    seq_machine *pool = &vm->machines.at[machine];
    if (pool->states || seq_pool_on(vm, pool->symbol, pool->object.id))
        return seq_refuse_pool(vm, pool->symbol, pool->object.id, "is already running");
    if (!seq_map_reserve(SEQ_MEMORY(vm), &vm->subjects, 1) ||
        !(pool->states =
              seq_store_alloc(SEQ_MEMORY(vm), &vm->store, pool_state_words(vm, pool->symbol))))
        return SEQ_ERR_MEMORY;
    seq_map_set(&vm->subjects, seq_subject(SEQ_SUBJECT_POOL, pool->symbol, pool->object.id),
                machine);
    pool->longest = longest;
    const seq_slot *row = seq_task_operand(vm, task, table);
    seq_pool_state *states = seq_store_at(vm->store, seq_pool_state, pool->states);
    uint32_t count = seq_symbol_at(vm, pool->symbol)->state_count;
    memset(states, 0, count * sizeof *states);
    for (uint32_t i = 0; i < count; i++, row += 2) {
        states[i].priority = row[0].number;
        SEQ_TRY(priority_check(vm, row[0].number));
        SEQ_TRY(seq_duration_check(vm, row[1].number, seq_task_context(vm, task)->rate,
                                   &states[i].crossfade));
    }
    return SEQ_OK;
}

/* ---- The heap of requests ---- */

static uint64_t *pool_requests(const seq_vm *vm, uint32_t machine)
{
    return vm->store.words.at + vm->machines.at[machine].requests.block;
}

static bool request_beats(const seq_vm *vm, uint64_t first, uint64_t second)
{
    const seq_request_record *a = &vm->requests.at[first], *b = &vm->requests.at[second];
    if (a->priority != b->priority)
        return a->priority > b->priority;
    if (vm->machines.at[a->machine].longest && a->ends != b->ends)
        return a->ends > b->ends;
    return a->serial > b->serial;
}

static void request_place(seq_vm *vm, uint32_t machine, uint64_t request, uint32_t at)
{
    uint64_t *heap = pool_requests(vm, machine);
    uint32_t count = vm->machines.at[machine].requests.count;
    for (uint32_t to;; at = to) {
        to = 2 * at + 1;
        to += to + 1 < count && request_beats(vm, heap[to + 1], heap[to]);
        if (at && request_beats(vm, request, heap[(at - 1) / 2]))
            to = (at - 1) / 2;
        else if (to >= count || !request_beats(vm, heap[to], request))
            break;
        heap[at] = heap[to];
        vm->requests.at[heap[at]].heap_at = at;
    }
    heap[at] = request;
    vm->requests.at[request].heap_at = at;
}

static seq_key source_key(uint32_t machine, seq_type type, uint64_t source)
{
    return seq_subject(type == SEQ_TYPE_STRING ? SEQ_SUBJECT_NAMED_SOURCE : SEQ_SUBJECT_SOURCE,
                       machine, source);
}

/* Adds the request to those of its state and its source, or takes it out. */
static void request_list(seq_vm *vm, uint32_t index, bool add)
{
    const seq_request_record *request = &vm->requests.at[index];
    seq_pool_state *state = seq_pool_state_at(vm, request->machine, request->state);
    seq_key key = source_key(request->machine, request->source_type, request->source);
    if (add)
        seq_ring_add(vm->requests.at, state->requests, index, prev, next);
    else
        seq_ring_remove(vm->requests.at, state->requests, index, prev, next);
    if (request->source_type == SEQ_TYPE_NONE)
        return;
    uint32_t first = seq_map_get(&vm->subjects, key);
    if (add)
        seq_ring_add(vm->requests.at, first, index, older, newer);
    else
        seq_ring_remove(vm->requests.at, first, index, older, newer);
    seq_map_set(&vm->subjects, key, first);
}

/* One decision serves all the changes of an instant. */
static void pool_changed(seq_vm *vm, uint32_t machine)
{
    seq_machine *pool = &vm->machines.at[machine];
    if (pool->pending)
        return;
    pool->pending = true;
    seq_worklist_push(&vm->agenda,
                      (seq_work_item){.kind = SEQ_DO_DECIDE,
                                      .channel = (uint16_t)seq_task_channel(vm, pool->task),
                                      .index = machine,
                                      .generation = pool->generation});
}

static seq_status request_reserve(seq_vm *vm, seq_machine *pool, bool timed)
{
    seq_memory *memory = SEQ_MEMORY(vm);
    if (vm->requests.live >= vm->limits.requests)
        return seq_refuse(vm, SEQ_ERR_LIMIT, "there are too many requests; the limit is %u",
                          vm->limits.requests);
    if (!seq_slab_reserve(memory, vm->requests, 1U) || !seq_map_reserve(memory, &vm->subjects, 1) ||
        !seq_worklist_reserve(vm, &vm->agenda, 1) ||
        !seq_buffer_reserve(memory, &vm->store, &pool->requests, 1, pool->requests.count + 1) ||
        (timed && !seq_timer_reserve(vm, seq_task_channel(vm, pool->task))))
        return SEQ_ERR_MEMORY;
    return timed ? seq_task_reserve(vm) : SEQ_OK;
}

seq_status seq_pool_request(seq_vm *vm, const seq_demand *demand)
{
    seq_machine *pool = &vm->machines.at[demand->machine];
    seq_context context = *seq_task_context(vm, pool->task);
    double priority = demand->ranked
                          ? demand->priority
                          : seq_pool_state_at(vm, demand->machine, demand->state)->priority;
    seq_time duration = 0;
    SEQ_TRY(priority_check(vm, priority));
    if (demand->timed)
        SEQ_TRY(seq_duration_check(vm, demand->seconds, context.rate, &duration));
    if (demand->timed && !duration)
        return SEQ_OK;
    SEQ_TRY(request_reserve(vm, pool, demand->timed));

    uint32_t index = seq_slab_take(vm->requests);
    seq_request_record *request = &vm->requests.at[index];
    *request = (seq_request_record){.priority = priority,
                                    .ends = SEQ_NEVER,
                                    .serial = ++vm->serial,
                                    .source = demand->source,
                                    .source_type = demand->source_type,
                                    .machine = demand->machine,
                                    .state = demand->state,
                                    .restart = demand->restart};
    if (duration) {
        request->ends = seq_time_add(seq_reading(&vm->motion, context.channel), duration);
        request->expiry = seq_task_make(vm, SEQ_TASK_EXPIRY, seq_task_at(vm, pool->task)->context);
        seq_task_at(vm, request->expiry)->pc = index;
        seq_timer_set(vm, request->expiry, context.channel, duration,
                      demand->background ? SEQ_TIMER_BACKGROUND : SEQ_TIMER_FOREGROUND);
    }
    request_list(vm, index, true);
    request_place(vm, demand->machine, index, pool->requests.count++);
    pool_changed(vm, demand->machine);
    return SEQ_OK;
}

static void request_free(seq_vm *vm, uint32_t index)
{
    const seq_request_record *request = &vm->requests.at[index];
    uint32_t last = --vm->machines.at[request->machine].requests.count;
    if (request->heap_at != last)
        request_place(vm, request->machine, pool_requests(vm, request->machine)[last],
                      request->heap_at);
    if (request->expiry)
        seq_task_discard(vm, request->expiry, SEQ_WAIT_CANCELLED);
    request_list(vm, index, false);
    vm->requests.at[index].source_type = SEQ_TYPE_NONE;
    seq_slab_give(vm->requests, index);
}

void seq_pool_withdraw(seq_vm *vm, uint32_t request)
{
    pool_changed(vm, vm->requests.at[request].machine);
    request_free(vm, request);
}

void seq_pool_close(seq_vm *vm, uint32_t machine)
{
    seq_machine *pool = &vm->machines.at[machine];
    while (pool->requests.count)
        request_free(vm, (uint32_t)pool_requests(vm, machine)[pool->requests.count - 1]);
    seq_buffer_free(&vm->store, &pool->requests, 1);
    seq_store_free(&vm->store, pool->states, pool_state_words(vm, pool->symbol));
    seq_map_set(&vm->subjects, seq_subject(SEQ_SUBJECT_POOL, pool->symbol, pool->object.id), 0);
}

seq_status seq_pool_release_state(seq_vm *vm, uint32_t machine, uint32_t state)
{
    if (!seq_worklist_reserve(vm, &vm->agenda, 1))
        return SEQ_ERR_MEMORY;
    for (uint32_t request; (request = seq_pool_state_at(vm, machine, state)->requests);)
        seq_pool_withdraw(vm, request);
    return SEQ_OK;
}

uint32_t seq_bound_machine(const seq_vm *vm, uint32_t cleanup)
{
    if (vm->cleanups.at[cleanup].kind != SEQ_CLEANUP_BOUND)
        return 0;
    uint32_t task = vm->cleanups.at[cleanup].task;
    return seq_frame_at(vm, seq_task_at(vm, task)->frame)->machine;
}

seq_status seq_pool_release_source(seq_vm *vm, uint32_t object, seq_type type, uint64_t source,
                                   uint64_t *work)
{
    uint32_t first = vm->objects.at[object].bound, count = 0;
    for (uint32_t t = first; t; t = seq_ring_after(vm->cleanups.at, first, t, newer))
        count++;
    if (!seq_worklist_reserve(vm, &vm->agenda, count))
        return SEQ_ERR_MEMORY;
    *work += 4 * (uint64_t)count;
    for (uint32_t t = first; t; t = seq_ring_after(vm->cleanups.at, first, t, newer)) {
        seq_key key = source_key(seq_bound_machine(vm, t), type, source);
        for (uint32_t request; (request = seq_map_get(&vm->subjects, key));)
            seq_pool_withdraw(vm, request);
    }
    return SEQ_OK;
}

/* ---- Deciding ---- */

void seq_pool_decide(seq_vm *vm, uint32_t machine)
{
    seq_machine *pool = &vm->machines.at[machine];
    const seq_request_record *best =
        pool->requests.count ? &vm->requests.at[*pool_requests(vm, machine)] : NULL;
    uint32_t winner = best ? best->state : seq_first_state(vm, pool->symbol);
    bool restart = best && best->restart && best->serial > pool->decided;
    pool->pending = false;
    pool->decided = vm->serial;
    if (winner != pool->state || restart)
        seq_machine_go(vm, machine, winner, 0);
}

double seq_pool_weight(const seq_vm *vm, uint32_t machine, uint32_t state)
{
    const seq_machine *pool = &vm->machines.at[machine];
    seq_time elapsed =
        seq_reading(&vm->motion, seq_task_channel(vm, pool->task)) - pool->fade_start;
    double goal = state == seq_pool_current(vm, machine);
    if (elapsed >= pool->fade_duration || !pool->fade_duration)
        return goal;
    double from = seq_pool_state_at(vm, machine, state)->faded_from;
    return from + (goal - from) * ((double)elapsed / (double)pool->fade_duration);
}

void seq_pool_fade_to(seq_vm *vm, uint32_t machine, uint32_t state)
{
    seq_machine *pool = &vm->machines.at[machine];
    uint32_t first = seq_first_state(vm, pool->symbol);
    uint32_t count = seq_symbol_at(vm, pool->symbol)->state_count;
    for (uint32_t each = first; each < first + count; each++)
        seq_pool_state_at(vm, machine, each)->faded_from = seq_pool_weight(vm, machine, each);
    vm->contexts.at[seq_task_context(vm, pool->task)->root].debt += count;
    pool->fade_start = seq_reading(&vm->motion, seq_task_channel(vm, pool->task));
    pool->fade_duration = seq_pool_state_at(vm, machine, state)->crossfade;
    seq_time *until = &vm->channels.at[seq_task_channel(vm, pool->task)].fading_until;
    if (*until - pool->fade_start < pool->fade_duration)
        *until = pool->fade_start + pool->fade_duration;
}
