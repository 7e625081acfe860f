/* Brains and pools. The state that one is in is that of its child task, and a pool's states and
 * their requests are known by name. */
#include "vm/save/format.h"

#include "vm/behaviour/pools.h"

/* ---- Requests ---- */

static void save_request(seq_saver *s, uint32_t index, uint32_t clock)
{
    const seq_request_record *request = &s->vm->requests.at[index];
    s->requests.numbers[index] = ++s->requests.count;
    seq_out_uint(&s->out, request->serial);
    seq_out_double(&s->out, request->priority);
    seq_out_uint(&s->out, request->has_own_priority);
    seq_out_uint(&s->out, request->restart);
    seq_out_uint(&s->out, request->ends == SEQ_NEVER ? 0 : (uint64_t)request->ends);
    seq_save_type(s, request->source_type);
    if (request->source_type)
        seq_save_value(s, request->source_type, (seq_slot[2]){{.bits = request->source}});
    seq_save_timer(s, s->vm->request_timers.at[index], clock, request->ends);
}

/* With a state of 0 it only reads. */
static void load_request(seq_loader *l, seq_request_record request, uint32_t clock)
{
    seq_slot source[2] = {{0}};
    uint32_t index = 0;
    request.priority = seq_in_double(&l->in);
    request.has_own_priority = seq_in_bool(&l->in);
    request.restart = seq_in_bool(&l->in);
    request.ends = (seq_time)(seq_in_uint(&l->in) & INT64_MAX);
    request.ends = request.ends ? request.ends : SEQ_NEVER;
    seq_type type = seq_load_type(l);
    if (!seq_in_require(&l->in,
                        !isnan(request.priority) &&
                            (!type || seq_type_in(type, SEQ_A_STRING | SEQ_AN_OBJECT)),
                        "a request has a priority or a source that it cannot have"))
        return;
    if (type)
        seq_load_value(l, type, source);
    request.source_type = (uint8_t)type;
    request.source = source->bits;
    if (request.state && !seq_in_try(&l->in, seq_pool_restore_request(l->vm, &request, &index)))
        return;
    seq_time due = request.ends;
    seq_ticket ticket = seq_load_timer(l, clock, SEQ_OWNER_REQUEST, index, &due);
    if (index)
        l->vm->request_timers.at[index] = ticket;
    seq_in_require(&l->in, due == request.ends, "the timer of a request does not fit it");
    SEQ_LOAD_PUSH(l, l->requests, index);
}

/* ---- Pools ---- */

static void save_pool(seq_saver *s, uint32_t machine)
{
    const seq_vm *vm = s->vm;
    const seq_machine *pool = &vm->machines.at[machine];
    uint32_t first = seq_first_state(vm, pool->symbol);
    uint32_t count = seq_symbol_at(vm, pool->symbol)->state_count;
    seq_out_uint(&s->out, pool->ties_longest);
    seq_out_uint(&s->out, pool->decision_pending);
    seq_out_uint(&s->out, pool->decided);
    seq_out_uint(&s->out, (uint64_t)pool->fade_start);
    seq_out_uint(&s->out, (uint64_t)pool->fade_duration);
    seq_out_uint(&s->out, count);
    for (uint32_t symbol = first; symbol < first + count; symbol++) {
        const seq_pool_state *state = seq_pool_state_at(vm, machine, symbol);
        seq_save_string(s, vm->links.at[symbol]);
        seq_out_double(&s->out, state->priority);
        seq_out_double(&s->out, state->faded_from);
        seq_out_uint(&s->out, (uint64_t)state->crossfade);
        for (uint32_t request = state->first_request; request;
             request = seq_ring_after(vm->requests.at, state->first_request, request, next))
            save_request(s, request, seq_task_at(vm, pool->task)->clock);
        seq_out_uint(&s->out, 0);
    }
}

static void load_pool_state(seq_loader *l, uint32_t machine, uint32_t clock)
{
    seq_vm *vm = l->vm;
    uint32_t name = seq_load_string(l);
    uint32_t symbol =
        machine ? seq_named(vm, SEQ_NS_STATE + vm->machines.at[machine].symbol, name) : 0;
    seq_pool_state unused, *state = symbol ? seq_pool_state_at(vm, machine, symbol) : &unused;
    state->priority = seq_in_double(&l->in);
    state->faded_from = seq_in_double(&l->in);
    state->crossfade = seq_in_time(&l->in);
    seq_in_require(&l->in, !isnan(state->priority) && isfinite(state->faded_from),
                   "a pool's state has a priority or a weight that is no number");
    for (uint64_t serial; (serial = seq_in_uint(&l->in));)
        load_request(l, (seq_request_record){.serial = serial, .machine = machine, .state = symbol},
                     clock);
}

/* With a machine of 0 it only reads. */
static void load_pool(seq_loader *l, uint32_t machine, uint32_t clock)
{
    seq_machine unused, *pool = machine ? &l->vm->machines.at[machine] : &unused;
    pool->ties_longest = seq_in_bool(&l->in);
    pool->decision_pending = seq_in_bool(&l->in);
    pool->decided = seq_in_uint(&l->in);
    pool->fade_start = seq_in_time(&l->in);
    pool->fade_duration = seq_in_time(&l->in);
    if (machine &&
        !seq_in_got_memory(&l->in, (pool->states = seq_pool_states_make(l->vm, pool->symbol))))
        return;
    for (uint32_t count = seq_in_count(&l->in); count && seq_in_is_good(&l->in); count--)
        load_pool_state(l, machine, clock);
}

/* ---- Either ---- */

void seq_save_machine(seq_saver *s, uint32_t machine)
{
    const seq_machine *record = &s->vm->machines.at[machine];
    seq_save_id(s, SEQ_ID_OBJECT, record->object.id);
    seq_out_uint(&s->out, record->states != 0);
    if (record->states)
        save_pool(s, machine);
}

uint32_t seq_load_machine(seq_loader *l, uint32_t task)
{
    seq_vm *vm = l->vm;
    const seq_site *site = &l->sites.at[l->tasks[task].site];
    seq_object object = {seq_load_id(l, SEQ_ID_OBJECT)};
    bool takes_requests = seq_in_bool(&l->in), is_in_states = site->kind == SEQ_SITE_IN_STATES;
    uint32_t machine = 0, symbol = site->routine.symbol;
    if (l->tasks[task].body != SEQ_NO_INDEX) {
        bool is_pool = seq_symbol_at(vm, symbol)->kind == SEQ_KIND_POOL;
        if (!seq_in_require(&l->in, is_pool ? takes_requests || !is_in_states : !takes_requests,
                            "only a pool takes requests, and each that runs does") ||
            !seq_in_got_memory(&l->in, (machine = seq_slab_new(SEQ_MEMORY(vm), vm->machines))))
            return 0;
        vm->machines.at[machine] = (seq_machine){
            .task = task, .symbol = symbol, .object = object, .is_open = is_pool && is_in_states};
        seq_task_frame(vm, task)->machine = machine;
        seq_task_frame(vm, task)->shared = seq_task_at(vm, task)->frame;
    }
    if (takes_requests)
        load_pool(l, machine, seq_task_at(vm, task)->clock);
    return machine;
}
