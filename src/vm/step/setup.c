/* Making a VM. */
#include "vm/step/step.h"

#include "vm/tasks/budget.h"
#include "vm/tasks/tasks.h"
#include "vm/world/initial.h"
#include "vm/world/link.h"
#include "vm/world/objects.h"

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

static uint32_t limit_of(uint32_t given, uint32_t usual, uint32_t most)
{
    return !given ? usual : given < most ? given : most;
}

static seq_limits limits_of(seq_limits given)
{
    enum { MOST = SEQ_MAX_TASK - 16 };
    const uint64_t most_work = UINT64_C(1) << 58;
    return (seq_limits){
        .objects = limit_of(given.objects, 4000000, 1 << 26),
        .channels = limit_of(given.channels, SEQ_MAX_CHANNELS, SEQ_MAX_CHANNELS),
        .tasks = limit_of(given.tasks, 4000000, MOST),
        .depth = limit_of(given.depth, 1000, UINT16_MAX),
        .queued_jobs = limit_of(given.queued_jobs, 2000000, MOST),
        .events = limit_of(given.events, 2000000, MOST),
        .requests = limit_of(given.requests, 2000000, MOST),
        .work = !given.work              ? 200000000
                : given.work < most_work ? given.work
                                         : most_work,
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
                       .own = {.options = *options, .record_clip = seq_clip_record}};
    return vm;
}

seq_status seq_command_start(seq_vm *vm, uint32_t body)
{
    uint32_t budget = seq_worklist_reserve(vm, &vm->asked, 1) ? seq_budget_make(vm) : 0, task = 0;
    if (!budget)
        return SEQ_ERR_MEMORY;
    vm->budgets.at[budget].users++;
    seq_status status =
        seq_task_start_root(vm, SEQ_TASK_COMMAND, vm->channels.at[0].clock, budget, body, &task);
    if (status == SEQ_OK)
        seq_worklist_push(&vm->asked, seq_task_item(vm, SEQ_DO_RESUME, task));
    seq_budget_release(vm, budget);
    return status;
}

static bool lasting_budget_make(seq_vm *vm, uint32_t *budget)
{
    if ((*budget = seq_budget_make(vm)))
        vm->budgets.at[*budget].users = 1;
    return *budget;
}

/* An empty buffer lies at the start of its store, and the operand space of a brain that there is
 * not lies behind a frame there. So each store needs an address from the first. */
bool seq_vm_start_arrays(seq_vm *vm)
{
    return seq_motion_init(&vm->motion) &&
           seq_array_reserve(SEQ_MEMORY(vm), vm->store.words, (uint32_t)SEQ_FRAME_WORDS) &&
           seq_array_reserve(SEQ_MEMORY(vm), vm->timer_memory.store.words, 1U) &&
           seq_array_push(SEQ_MEMORY(vm), vm->objects, (seq_object_record){0}) &&
           seq_worklist_reserve(vm, &vm->unwinding, 0) && seq_worklist_reserve(vm, &vm->ready, 0) &&
           seq_worklist_reserve(vm, &vm->agenda, 0) && lasting_budget_make(vm, &vm->host_budget) &&
           lasting_budget_make(vm, &vm->defer_budget);
}

seq_status seq_vm_set_up(seq_vm *vm, const seq_program *program)
{
    static const seq_program none = {0};
    const seq_vm_options *options = &vm->own.options;
    vm->program = program ? program : &none;
    vm->limits = limits_of(options->limits);
    vm->seed = options->seed;
    vm->stand_ins = options->stand_ins;
    vm->salt = next_salt();
    if (!seq_vm_start_arrays(vm))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_link_built_ins(vm));
    SEQ_TRY(seq_link(vm));
    vm->collectable_bytes_allowed = 2 * vm->collectable_bytes;
    return seq_vm_initialize(vm);
}

seq_status seq_vm_initialize(seq_vm *vm)
{
    if (!vm->program->bodies.count)
        return SEQ_OK;
    SEQ_TRY(seq_command_start(vm, 0));
    vm->initializing = true;
    SEQ_TRY(seq_settle(vm, true));
    vm->initializing = false;
    SEQ_TRY(vm->own.fault);
    return seq_initial_values_note(vm) ? SEQ_OK : SEQ_ERR_MEMORY;
}
