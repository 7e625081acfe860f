/* Making a VM, and stepping it. */
#include "vm/vm.h"

static const seq_program *program_or_none(const seq_program *program)
{
    static const seq_program none = {0};
    return program ? program : &none;
}

static uint32_t limit_of(uint32_t given, uint32_t usual, uint32_t most)
{
    return !given ? usual : given < most ? given : most;
}

static seq_limits limits_of(seq_limits given)
{
    enum { MOST = SEQ_MAX_PLACE - 16 };
    return (seq_limits){
        .objects = limit_of(given.objects, 4000000, 1 << 26),
        .channels = limit_of(given.channels, SEQ_MAX_CLOCKS, SEQ_MAX_CLOCKS),
        .tasks = limit_of(given.tasks, 4000000, MOST),
        .depth = limit_of(given.depth, 1000, UINT16_MAX),
        .queued_jobs = limit_of(given.queued_jobs, 2000000, MOST),
        .events = limit_of(given.events, 2000000, MOST),
        .requests = limit_of(given.requests, 2000000, MOST),
        .work = !given.work                  ? 200000000
                : given.work < INT64_MAX / 2 ? given.work
                                             : INT64_MAX / 2,
    };
}

seq_vm *seq_vm_make_empty(const seq_vm_options *options)
{
    size_t limit = options->limits.memory ? options->limits.memory : (size_t)768 << 20;
    seq_memory memory = seq_memory_make(options->allocator, limit);
    seq_vm *vm = seq_alloc(&memory, sizeof *vm);
    if (vm)
        *vm = (seq_vm){.motion = {.memory = memory,
                                  .kernel = seq_kernel_choose(options->portable, options->no_avx2)},
                       .own.options = *options};
    return vm;
}

static seq_status vm_compute_initial_values(seq_vm *vm)
{
    uint32_t root = seq_context_make(vm, 0, 1, 0), task = 0;
    if (!root || !seq_worklist_reserve(vm, &vm->asked, 1))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_task_start(vm, SEQ_TASK_COMMAND, 0, root, 0, &task));
    seq_worklist_push(&vm->asked, seq_task_item(vm, SEQ_DO_RESUME, task));
    vm->initializing = true;
    SEQ_TRY(seq_settle(vm, true));
    vm->initializing = false;
    return vm->own.fault;
}

static seq_status vm_set_up(seq_vm *vm, const seq_program *program)
{
    const seq_vm_options *options = &vm->own.options;
    uint64_t address = (uintptr_t)vm;
    vm->program = program_or_none(program);
    vm->limits = limits_of(options->limits);
    vm->seed = options->seed;
    vm->stand_ins = options->stand_ins;
    /* Never small, so that no ordinary number looks like an id. */
    vm->salt = (uint32_t)(seq_random_next(&address) >> 33) | 1U << 30;
    /* An empty list lies at the start of the heap, so the heap needs an address from the first. */
    if (!seq_motion_init(&vm->motion) || !seq_array_reserve(SEQ_MEMORY(vm), vm->store.words, 1U) ||
        !seq_array_push(SEQ_MEMORY(vm), vm->objects, (seq_identity){0}) ||
        !(vm->host_context = seq_context_make(vm, 0, 1, 0)))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_link_built_ins(vm));
    SEQ_TRY(seq_link(vm));
    if (program)
        SEQ_TRY(vm_compute_initial_values(vm));
    vm->string_bytes_allowed = 2 * vm->string_bytes;
    return SEQ_OK;
}

seq_vm *seq_vm_create(const seq_program *program, const seq_vm_options *options)
{
    seq_vm *vm = seq_vm_make_empty(options ? options : &(seq_vm_options){0});
    seq_status status = vm ? vm_set_up(vm, program) : SEQ_ERR_MEMORY;
    if (options && options->status)
        *options->status = status;
    if (status == SEQ_OK)
        return vm;
    seq_vm_destroy(vm);
    return NULL;
}

seq_status seq_last_error(const seq_vm *vm)
{
    return vm->own.error;
}

/* ---- Stepping ---- */

static seq_status step_to(seq_vm *vm, seq_time until)
{
    SEQ_TRY(seq_advance(vm, until));
    if (!vm->updated_hosted)
        return SEQ_OK;
    return seq_hosted_schedule_updates(vm) ? seq_advance(vm, until) : SEQ_ERR_MEMORY;
}

seq_status seq_step_flicks(seq_vm *vm, seq_time flicks)
{
    if (vm->own.phase != SEQ_PHASE_IDLE)
        return seq_record(vm, SEQ_ERR_BUSY);
    if (flicks < 0 || flicks >= SEQ_END_OF_TIME - vm->motion.now)
        return seq_record(vm, SEQ_ERR_RANGE);
    vm->own.phase = SEQ_PHASE_STEPPING;
    vm->own.fault = SEQ_OK;
    seq_status status = step_to(vm, vm->motion.now + flicks);
    seq_motion_evaluate(&vm->motion);
    vm->own.changed_is_known = false;
    if ((vm->fields.live && !seq_fields_update(vm)) || vm->own.fault == SEQ_ERR_MEMORY)
        status = SEQ_ERR_MEMORY;
    vm->own.phase = SEQ_PHASE_IDLE;
    return seq_api_leave(vm, status);
}

/* A float that is the nearest to 1/n s, or to some milliseconds, means just that. */
static double meant_flicks(double seconds)
{
    if (seconds > 1e-4 && seconds < 1e3 && seconds == (float)seconds) {
        double frames = (double)seq_nearest(1 / seconds),
               milliseconds = (double)seq_nearest(seconds * 1000);
        if (frames >= 1 && seconds == (float)(1 / frames))
            return (double)SEQ_SECOND / frames;
        if (seconds == (float)(milliseconds / 1000))
            return milliseconds * ((double)SEQ_SECOND / 1000);
    }
    return seconds * (double)SEQ_SECOND;
}

seq_status seq_step(seq_vm *vm, double seconds)
{
    if (!(seconds >= 0 && seconds * (double)SEQ_SECOND < (double)SEQ_END_OF_TIME / 2))
        return seq_record(vm, SEQ_ERR_RANGE);
    /* Frames that are no whole number of flicks pass their remainder on, and so add up. */
    double exact = meant_flicks(seconds), carry = vm->carry;
    seq_time flicks = seq_nearest(exact), before = vm->motion.now;
    if (fabs(exact - (double)flicks) > 1e-4) {
        flicks = exact + carry > 0 ? seq_nearest(exact + carry) : 0;
        carry += exact - (double)flicks;
    }
    seq_status status = seq_step_flicks(vm, flicks);
    if (vm->motion.now - before == flicks && status != SEQ_ERR_BUSY)
        vm->carry = carry;
    return status;
}

seq_time seq_now(const seq_vm *vm)
{
    return vm->motion.now;
}

seq_outlook seq_look_ahead(const seq_vm *vm)
{
    seq_outlook outlook = {.next_due = vm->channels.at[vm->due_channels.at[0]].when,
                           .last_active = vm->last_active,
                           .moving = vm->updated_hosted || seq_motion_is_moving(&vm->motion),
                           .jobs = vm->jobs};
    bool pending = vm->asked.count || vm->unwinding.count || vm->ready.count || vm->agenda.count;
    for (uint32_t s = vm->skipping; s; s = seq_ring_after(vm->skips.at, vm->skipping, s, next)) {
        const seq_channel_record *queue = &vm->channels.at[vm->skips.at[s].channel];
        pending |= queue->foreground && !queue->paused && queue->next_due <= SEQ_END_OF_TIME;
    }
    if (pending || outlook.next_due < vm->motion.now)
        outlook.next_due = vm->motion.now;
    for (uint32_t c = 0; !outlook.moving && vm->machines.live && c < vm->channels.count; c++)
        outlook.moving = vm->motion.tracks.at[c].clock.pace != 0 &&
                         seq_reading(&vm->motion, c) < vm->channels.at[c].fading_until;
    return outlook;
}
