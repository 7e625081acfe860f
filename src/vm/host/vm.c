/* Making, copying, reloading and stepping a VM. */
#include "vm/host/call.h"
#include "vm/host/fields.h"

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <stdatomic.h>
#endif

/* Ids are generations plus their VM's salt. Multiples of the golden ratio keep the salts of all
 * VMs of the process as far apart as can be. The count is the library's only global. */
static uint32_t next_salt(void)
{
#ifdef _MSC_VER
    static volatile long vms_made;
    uint32_t number = (uint32_t)_InterlockedIncrement(&vms_made);
#else
    static atomic_uint vms_made;
    uint32_t number = atomic_fetch_add_explicit(&vms_made, 1, memory_order_relaxed) + 1;
#endif
    /* It is never small, so that no ordinary number looks like an id. */
    return number * 0x9E3779B9U >> 2 | 1U << 30;
}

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
    enum { MOST = SEQ_MAX_INDEX - 16 };
    return (seq_limits){
        .objects = limit_of(given.objects, 4000000, 1 << 26),
        .channels = limit_of(given.channels, 1 << 16, 1 << 16),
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
    if (!(vm->own.host = seq_alloc(SEQ_MEMORY(vm), sizeof *vm->own.host)))
        return SEQ_ERR_MEMORY;
    memset(vm->own.host, 0, sizeof *vm->own.host);
    vm->program = program_or_none(program);
    vm->limits = limits_of(options->limits);
    vm->seed = options->seed;
    vm->stand_ins = options->stand_ins;
    vm->salt = next_salt();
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

static void vm_release(seq_vm *vm)
{
    seq_host_state *host = vm->own.host;
    if (host) {
        seq_array_free(SEQ_MEMORY(vm), host->fields.records);
        seq_array_free(SEQ_MEMORY(vm), host->fields.by_cell);
        seq_array_free(SEQ_MEMORY(vm), host->changed);
        seq_array_free(SEQ_MEMORY(vm), host->changed_bits);
        for (uint32_t i = 0; i < host->members.count; i++)
            seq_array_free(SEQ_MEMORY(vm), host->members.at[i]);
        seq_array_free(SEQ_MEMORY(vm), host->members);
        seq_free(SEQ_MEMORY(vm), host, sizeof *host);
    }
    seq_vm_free(vm);
}

seq_vm *seq_vm_create(const seq_program *program, const seq_vm_options *options)
{
    seq_vm_options given = options ? *options : (seq_vm_options){0};
    seq_vm *vm = seq_vm_make_empty(&given);
    seq_status status = SEQ_ERR_MEMORY;
    if (vm) {
        seq_float_mode_reset(&vm->own.float_mode);
        status = vm_set_up(vm, program);
        seq_float_mode_restore(&vm->own.float_mode);
    }
    if (given.status)
        *given.status = status;
    if (status == SEQ_OK)
        return vm;
    if (vm)
        vm_release(vm);
    if (status == SEQ_ERR_MEMORY)
        seq_report_send((seq_reporter){given.on_message, given.user}, NULL,
                        &(seq_report){.severity = SEQ_WARNING,
                                      .place = SEQ_NO_INDEX,
                                      .text = "seq_vm_create: " SEQ_NO_MEMORY_CAUSE});
    return NULL;
}

void seq_vm_destroy(seq_vm *vm)
{
    if (vm && vm->own.phase != SEQ_PHASE_IDLE)
        seq_record(vm, seq_refuse_busy(vm));
    else if (vm)
        vm_release(vm);
}

static seq_status copy_vm(seq_vm *to, const seq_vm *from)
{
    SEQ_TRY(seq_api_enter_idle(to));
    if (from->own.phase != SEQ_PHASE_IDLE)
        return seq_refuse(to, SEQ_ERR_BUSY, "the VM to be copied is inside a callback");
    if (to == from)
        return SEQ_OK;
    seq_fields_prune(to);
    SEQ_TRY(seq_vm_copy_state(to, from));
    seq_fields_prune(to);
    return SEQ_OK;
}

seq_status seq_vm_copy(seq_vm *to, const seq_vm *from)
{
    return seq_api_leave(to, copy_vm(to, from));
}

static seq_status reload_vm(seq_vm *vm, const seq_program *program)
{
    SEQ_TRY(seq_api_enter_idle(vm));
    if (!program)
        return seq_refuse(vm, SEQ_ERR_SCRIPT, "the program is NULL, as after a failed compilation");
    seq_status status = seq_vm_change_program(vm, program);
    seq_fields_prune(vm);
    /* The reason has been told, at its place in the script. */
    return status ? seq_refuse(vm, status, "the new program is refused, and the old one runs on")
                  : status;
}

seq_status seq_vm_reload(seq_vm *vm, const seq_program *program)
{
    return seq_api_leave(vm, reload_vm(vm, program));
}

void *seq_vm_user(const seq_vm *vm)
{
    return vm->own.options.user;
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

static seq_status refuse_step(seq_vm *vm)
{
    return seq_refuse(
        vm, SEQ_ERR_RANGE,
        "a step must be a number that is not negative, and must not pass the end of time");
}

static seq_status step_by_flicks(seq_vm *vm, seq_time flicks)
{
    SEQ_TRY(seq_api_enter_idle(vm));
    if (flicks < 0 || flicks >= SEQ_END_OF_TIME - vm->motion.now)
        return refuse_step(vm);
    vm->own.phase = SEQ_PHASE_STEPPING;
    vm->own.fault = SEQ_OK;
    seq_status status = step_to(vm, vm->motion.now + flicks);
    seq_motion_evaluate(&vm->motion);
    vm->own.changed_is_known = false;
    if (!seq_fields_update(vm) || vm->own.fault == SEQ_ERR_MEMORY)
        status = SEQ_ERR_MEMORY;
    vm->own.phase = SEQ_PHASE_IDLE;
    seq_refusal_tell_held(vm);
    return status;
}

seq_status seq_step_flicks(seq_vm *vm, seq_time flicks)
{
    return seq_api_leave(vm, step_by_flicks(vm, flicks));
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

static seq_status step_by_seconds(seq_vm *vm, double seconds)
{
    SEQ_TRY(seq_api_enter_idle(vm));
    if (!(seconds >= 0 && seconds * (double)SEQ_SECOND < (double)SEQ_END_OF_TIME / 2))
        return refuse_step(vm);
    /* Frames that are no whole number of flicks pass their remainder on, and so add up. */
    double exact = meant_flicks(seconds), carry = vm->carry;
    seq_time flicks = seq_nearest(exact), before = vm->motion.now;
    if (fabs(exact - (double)flicks) > 1e-4) {
        flicks = exact + carry > 0 ? seq_nearest(exact + carry) : 0;
        carry += exact - (double)flicks;
    }
    seq_status status = step_by_flicks(vm, flicks);
    if (vm->motion.now - before == flicks)
        vm->carry = carry;
    return status;
}

seq_status seq_step(seq_vm *vm, double seconds)
{
    return seq_api_leave(vm, step_by_seconds(vm, seconds));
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
    seq_float_mode mode = {0};
    seq_float_mode_reset(&mode);
    for (uint32_t c = 0; !outlook.moving && vm->machines.live && c < vm->channels.count; c++)
        outlook.moving = seq_clock_pace(&vm->motion, c) != 0 &&
                         seq_reading(&vm->motion, c) < vm->channels.at[c].fading_until;
    seq_float_mode_restore(&mode);
    return outlook;
}
