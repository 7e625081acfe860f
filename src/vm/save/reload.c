/* Giving a running VM a new program.
 *
 * A fresh VM of the new program proves that it starts, and supplies the initial values of whatever
 * is new. A copy of the running one undoes everything if memory runs out half way. */
#include "vm/save/save.h"

#include "vm/behaviour/events.h"
#include "vm/step/launches.h"
#include "vm/step/step.h"
#include "vm/tasks/budget.h"
#include "vm/tasks/destroy.h"
#include "vm/tasks/ending.h"
#include "vm/world/groups.h"
#include "vm/world/link.h"
#include "vm/world/names.h"
#include "vm/world/properties.h"
#include "vm/world/values.h"
#include "vm/world/variables.h"

typedef struct reload {
    seq_vm *vm, *fresh;
    const seq_program *old;
    SEQ_ARRAY(seq_slot) old_globals;
    uint32_t old_columns;
} reload;

static uint32_t name_in(const seq_vm *vm, const char *text)
{
    return seq_string_find(vm, text, strlen(text));
}

/* A bound function would misread arguments of other types. */
static seq_status check_bindings(seq_vm *vm, seq_vm *fresh)
{
    for (uint32_t i = 0; i < fresh->program->symbols.count; i++) {
        const seq_symbol *symbol = seq_symbol_at(fresh, i);
        if (symbol->kind != SEQ_KIND_FUNCTION && symbol->kind != SEQ_KIND_ACTION)
            continue;
        uint32_t bound = seq_named(vm, SEQ_NS_BINDING, name_in(vm, seq_symbol_name(fresh, i)));
        const seq_extern_binding *binding = bound ? &vm->bindings.at[bound] : NULL;
        if (binding && (binding->function || binding->action.begin) &&
            binding->signature != seq_signature(symbol)) {
            seq_refuse(fresh, SEQ_ERR_TYPE, "the host has bound '%s' with other types",
                       seq_symbol_name(fresh, i));
            seq_say_at(fresh, symbol->place, SEQ_ERROR, fresh->own.cause);
            return SEQ_ERR_TYPE;
        }
    }
    return SEQ_OK;
}

static bool launch_is_wanted(seq_vm *vm, const seq_launch *launch)
{
    uint32_t channel = 0;
    return seq_job_resolve(vm, launch->job) ||
           (!launch->stopped && seq_channel_resolve(vm, launch->channel.id, &channel) == SEQ_OK &&
            (!launch->owner.id || seq_object_resolve(vm, launch->owner.id)));
}

static bool routine_takes(const seq_symbol *routine, const seq_symbol *old, uint32_t arg_count)
{
    if (!seq_symbol_is_routine(routine) || routine->count < arg_count)
        return false;
    for (uint32_t i = 1; i <= routine->count; i++)
        if (i <= arg_count ? routine[i].type != old[i].type : routine[i].value == SEQ_NO_OPERAND)
            return false;
    return true;
}

/* A file that an editor has yet to finish writing must not end the game. */
static seq_status check_launches(seq_vm *vm, seq_vm *fresh)
{
    for (uint32_t l = vm->first_launch; l;
         l = seq_ring_after(vm->launches.at, vm->first_launch, l, next)) {
        const seq_launch *launch = &vm->launches.at[l];
        if (!launch_is_wanted(vm, launch))
            continue;
        const char *name = seq_symbol_name(vm, launch->symbol);
        uint32_t symbol = seq_named(fresh, SEQ_NS_CALLABLE, name_in(fresh, name));
        if (symbol && routine_takes(seq_symbol_at(fresh, symbol), seq_symbol_at(vm, launch->symbol),
                                    launch->arg_count))
            continue;
        seq_refuse(fresh, SEQ_ERR_SCRIPT,
                   symbol ? "the host has started '%s' with other arguments"
                          : "the host has started '%s', which this script lacks",
                   name);
        seq_say_at(fresh, symbol ? seq_symbol_at(fresh, symbol)->place : SEQ_NO_INDEX, SEQ_ERROR,
                   fresh->own.cause);
        return SEQ_ERR_SCRIPT;
    }
    return SEQ_OK;
}

/* ---- Ending what the old program runs ---- */

static bool list_old_jobs(seq_vm *vm)
{
    seq_worklist *asked = &vm->asked;
    uint32_t kept = 0;
    for (uint32_t channel = 0; channel < vm->channels.count; channel++)
        if (!seq_channel_list_jobs(vm, channel, asked))
            return false;
    for (uint32_t i = 0; i < asked->count; i++) {
        seq_task *job = seq_task_at(vm, asked->at[i].index);
        bool launched = seq_job_symbol(vm, asked->at[i].index);
        if (!seq_task_has_code(job) ||
            (launched && job->wait == SEQ_WAIT_FRESH && !seq_frame_at(vm, job->frame)->machine))
            continue;
        job->flags |= launched ? SEQ_RESTARTS : 0;
        asked->at[kept++] = asked->at[i];
    }
    asked->count = kept;
    return true;
}

static seq_status end_old_jobs(seq_vm *vm)
{
    /* Their defers may queue more, which never start. */
    do {
        SEQ_TRY(seq_settle(vm, true));
        if (!list_old_jobs(vm))
            return SEQ_ERR_MEMORY;
    } while (vm->asked.count);
    vm->agenda.count = seq_drop_deliveries(vm, vm->agenda.at, vm->agenda.count);
    for (uint32_t channel = 0; channel < vm->channels.count; channel++)
        seq_drop_held_events(vm, channel);
    seq_statement_budgets_clear(vm);
    return SEQ_OK;
}

/* ---- Values, from the fresh VM ---- */

/* The id here of what has that id in the fresh VM. */
static uint64_t handle_here(const reload *r, seq_type type, uint64_t id)
{
    const seq_vm *vm = r->vm, *fresh = r->fresh;
    if (!id)
        return 0;
    if (type == SEQ_TYPE_GROUP) {
        uint32_t group = seq_group_index(fresh, id);
        const char *name = seq_string_text(fresh, group ? fresh->groups.at[group].name : 0);
        group = seq_named(vm, SEQ_NS_GROUP, name_in(vm, name));
        return group ? seq_group_id(vm, group) : 0;
    }
    seq_label label = seq_label_of(fresh, type, id);
    label.string = name_in(vm, seq_string_text(fresh, label.string));
    return seq_labelled(vm, type, label);
}

static seq_status single_here(const reload *r, seq_type type, const seq_slot *from, seq_slot *to)
{
    uint32_t number = type == SEQ_TYPE_EASE ? seq_ease_number(r->fresh, from->bits) : 0;
    if (type == SEQ_TYPE_STRING)
        return seq_value_import(r->vm, seq_value_export(r->fresh, type, from), type, to);
    if (type >= SEQ_TYPE_OBJECT) {
        to->bits = handle_here(r, type, from->bits);
    } else if (number >= SEQ_EASE_COUNT && number != SEQ_NO_INDEX) {
        seq_curve curve = seq_curve_of(&r->fresh->motion, number);
        SEQ_TRY(seq_curve_add(&r->vm->motion, &curve, &number));
        to->bits = seq_salted(r->vm, number, SEQ_EASE_COUNT);
    } else {
        memcpy(to, from, seq_type_slots(type) * sizeof *to);
    }
    return SEQ_OK;
}

static seq_status value_here(const reload *r, seq_type type, const seq_slot *from, seq_slot *to)
{
    if (!seq_type_is_list(type))
        return single_here(r, type, from, to);
    seq_list_view model = seq_list_find(r->fresh, from->bits);
    SEQ_TRY(seq_list_make(r->vm, model.type, model.count, &to->bits));
    seq_list_view list = seq_list_find(r->vm, to->bits);
    for (uint32_t i = 0; i < list.count; i++)
        SEQ_TRY(single_here(r, list.type, seq_list_member(&model, i), seq_list_member(&list, i)));
    return SEQ_OK;
}

static seq_status cell_here(const reload *r, seq_type type, seq_cell *cell)
{
    seq_slot slot = {.bits = seq_cell_bits(*cell)};
    if (type == SEQ_TYPE_STRING || type == SEQ_TYPE_OBJECT) {
        SEQ_TRY(value_here(r, type, &slot, &slot));
        *cell = seq_cell_from_bits(slot.bits);
    }
    return SEQ_OK;
}

/* A new property starts as declared on every object, and so does every property of a new object. */
static seq_status carry_property(const reload *r, uint32_t symbol)
{
    seq_motion *m = &r->vm->motion;
    const seq_motion *fresh = &r->fresh->motion;
    uint32_t here = r->vm->links.at[symbol], there = r->fresh->links.at[symbol];
    seq_type type = r->vm->properties.at[here].type;
    seq_cell cell = fresh->columns.at[there].initial;
    SEQ_TRY(cell_here(r, type, &cell));
    m->columns.at[here].initial = cell;
    if (here >= r->old_columns)
        seq_column_fill(m, here, cell);
    for (uint32_t model = 1; model < fresh->object_count; model++) {
        uint32_t object = seq_object_resolve(
            r->vm, handle_here(r, SEQ_TYPE_OBJECT, seq_object_id(r->fresh, model).id));
        if (!object ||
            (here < r->old_columns && r->vm->objects.at[object].origin != SEQ_NEWLY_DECLARED))
            continue;
        cell = *seq_cell_of(fresh, model, there);
        SEQ_TRY(cell_here(r, type, &cell));
        *seq_cell_of(m, object, here) = cell;
    }
    return SEQ_OK;
}

/* A group keeps its members, and gains those of its declaration that are new objects. */
static seq_status carry_group(const reload *r, const seq_symbol *symbol)
{
    seq_vm *vm = r->vm;
    uint32_t group = seq_group_index(vm, seq_static_operand(vm, symbol->value)->bits);
    uint32_t model = seq_group_index(r->fresh, seq_static_operand(r->fresh, symbol->value)->bits);
    if (!group || !model)
        return SEQ_OK;
    uint32_t member_list = r->fresh->groups.at[model].member_list;
    uint64_t work = 0;
    for (uint32_t i = 0; i < seq_members_count(r->fresh, member_list); i++) {
        uint64_t id = handle_here(r, SEQ_TYPE_OBJECT, seq_members_ids(r->fresh, member_list)[i]);
        if (vm->groups.at[group].is_new ||
            vm->objects.at[seq_object_recall(vm, id)].origin == SEQ_NEWLY_DECLARED)
            SEQ_TRY(seq_group_append(vm, group, id, &work));
    }
    return SEQ_OK;
}

static seq_status carry_initial_value(const reload *r, uint32_t index)
{
    const seq_symbol *symbol = seq_symbol_at(r->vm, index);
    seq_slot there[2], here[2];
    seq_variable_read(r->fresh, index, there);
    SEQ_TRY(value_here(r, symbol->type, there, here));
    return seq_variable_assign(r->vm, index, here);
}

/* The `var` of the new program that keeps the value of an old symbol, or 0. */
static uint32_t heir_of(const reload *r, const seq_symbol *old)
{
    if (old->kind != SEQ_KIND_VAR)
        return 0;
    uint32_t name = name_in(r->vm, seq_program_string(r->old, old->name));
    uint32_t found = seq_named(r->vm, SEQ_NS_VALUE, name);
    const seq_symbol *heir = seq_symbol_at(r->vm, found);
    return heir->kind == SEQ_KIND_VAR && heir->type == old->type ? found : 0;
}

static seq_status carry_values(const reload *r)
{
    seq_vm *vm = r->vm;
    for (uint32_t i = 0; i < vm->program->symbols.count; i++) {
        const seq_symbol *symbol = seq_symbol_at(vm, i);
        bool computed = symbol->kind == SEQ_KIND_LET || symbol->kind == SEQ_KIND_VAR ||
                        symbol->kind == SEQ_KIND_PARAMETER;
        if (symbol->kind == SEQ_KIND_PROPERTY && i != SEQ_PARENT_SYMBOL)
            SEQ_TRY(carry_property(r, i));
        else if (symbol->kind == SEQ_KIND_GROUP)
            SEQ_TRY(carry_group(r, symbol));
        else if (computed && seq_operand_space(symbol->value) == SEQ_SPACE_GLOBAL)
            SEQ_TRY(carry_initial_value(r, i));
    }
    for (uint32_t i = 0; i < r->old->symbols.count; i++) {
        const seq_symbol *old = &r->old->symbols.at[i];
        uint32_t heir = heir_of(r, old);
        /* What a tweened `var` cannot hold, such as infinity, leaves it its initial value. */
        if (heir &&
            seq_variable_assign(vm, heir, r->old_globals.at + seq_operand_slot(old->value)) ==
                SEQ_ERR_MEMORY)
            return SEQ_ERR_MEMORY;
    }
    return SEQ_OK;
}

static seq_status end_undeclared_objects(seq_vm *vm)
{
    for (uint32_t object = 1; object < vm->objects.count; object++) {
        if (vm->objects.at[object].origin != SEQ_ONCE_DECLARED)
            continue;
        vm->objects.at[object].origin = SEQ_FROM_HOST;
        if (seq_object_resolve(vm, seq_object_id(vm, object).id))
            SEQ_TRY(seq_object_end_for_host(vm, object));
        else
            seq_object_forget(vm, object);
    }
    return seq_settle(vm, true);
}

/* ---- Starting the host's jobs again ---- */

/* Points the launch at the new program. */
static seq_status launch_rebind(const reload *r, seq_launch *launch)
{
    seq_vm *vm = r->vm;
    const seq_symbol *old = &r->old->symbols.at[launch->symbol];
    uint32_t symbol = 0, frame = 0;
    SEQ_TRY(seq_symbol_find(vm, seq_name_of(vm, seq_program_string(r->old, old->name)),
                            SEQ_NS_CALLABLE, &symbol));
    if (!seq_args_export(vm, old, seq_frame_slots(vm, launch->frame)))
        return SEQ_ERR_MEMORY;
    for (uint32_t i = 0; i < launch->arg_count; i++) {
        seq_value *value = &vm->own.values.at[i];
        if (value->type == SEQ_TYPE_OBJECT && !seq_object_resolve(vm, value->as.object.id))
            value->as.object.id = 0;
    }
    SEQ_TRY(seq_launch_frame(vm, symbol, vm->own.values.at, launch->arg_count, &frame));
    seq_frame_free(vm, launch->frame);
    launch->symbol = symbol;
    launch->frame = frame;
    return SEQ_OK;
}

static seq_status launch_again(const reload *r, uint32_t index)
{
    seq_vm *vm = r->vm;
    seq_launch *launch = &vm->launches.at[index];
    uint32_t job = seq_job_resolve(vm, launch->job);
    if (!launch_is_wanted(vm, launch)) {
        /* For good, since its symbol is the old program's. */
        launch->stopped = true;
        return SEQ_OK;
    }
    SEQ_TRY(seq_job_reserve(vm, false));
    seq_status status = seq_cleanups_reserve(vm, 2) ? launch_rebind(r, launch) : SEQ_ERR_MEMORY;
    if (status == SEQ_ERR_MEMORY)
        return status;
    if (status != SEQ_OK) {
        seq_refuse(vm, status, "'%s' is not started again: an argument no longer exists",
                   seq_program_string(r->old, r->old->symbols.at[launch->symbol].name));
        seq_say_at(vm, SEQ_NO_INDEX, SEQ_WARNING, vm->own.cause);
        launch->stopped = true;
        if (job)
            seq_task_discard(vm, job, SEQ_WAIT_CANCELLED);
        return SEQ_OK;
    }
    return seq_launch_restart(vm, index, job);
}

static void keep_launches(seq_vm *vm)
{
    for (uint32_t l = vm->first_launch; l;
         l = seq_ring_after(vm->launches.at, vm->first_launch, l, next)) {
        vm->launches.at[l].users += !vm->launches.at[l].kept;
        vm->launches.at[l].kept = true;
    }
}

static seq_status launch_all_again(const reload *r)
{
    seq_vm *vm = r->vm;
    for (uint32_t l = vm->first_launch, next; l; l = next) {
        SEQ_TRY(launch_again(r, l));
        next = seq_ring_after(vm->launches.at, vm->first_launch, l, next);
        vm->launches.at[l].kept = false;
        seq_launch_release(vm, l);
    }
    return SEQ_OK;
}

static seq_status change_program(reload *r)
{
    seq_vm *vm = r->vm;
    keep_launches(vm);
    SEQ_TRY(end_old_jobs(vm));
    /* Callbacks may have started more. */
    keep_launches(vm);
    if (!seq_array_reserve(SEQ_MEMORY(vm), r->old_globals, vm->globals.count + 1))
        return SEQ_ERR_MEMORY;
    memcpy(r->old_globals.at, vm->globals.at, vm->globals.count * sizeof *vm->globals.at);
    for (uint32_t i = 0; i < r->old->symbols.count; i++) {
        const seq_symbol *old = &r->old->symbols.at[i];
        seq_slot value[2];
        if (!seq_symbol_is_tweened(old))
            continue;
        seq_variable_read(vm, i, value);
        memcpy(r->old_globals.at + seq_operand_slot(old->value), value,
               seq_type_slots(old->type) * sizeof *value);
    }
    seq_unlink(vm);
    vm->program = r->fresh->program;
    SEQ_TRY(seq_link(vm));
    SEQ_TRY(carry_values(r));
    SEQ_TRY(launch_all_again(r));
    vm->motion.epoch++;
    return end_undeclared_objects(vm);
}

static seq_status reload_with_backup(reload *r)
{
    seq_vm *vm = r->vm;
    SEQ_TRY(check_bindings(vm, r->fresh));
    SEQ_TRY(seq_advance(vm, seq_vm_now(vm)));
    SEQ_TRY(check_launches(vm, r->fresh));
    seq_vm *backup = seq_vm_make_empty(&vm->own.options);
    seq_status status = backup ? seq_vm_copy_state(backup, vm) : SEQ_ERR_MEMORY;
    /* Going back needs no memory, since nothing has shrunk. */
    if (status == SEQ_OK && (status = change_program(r)) != SEQ_OK)
        seq_vm_copy_state(vm, backup);
    if (backup)
        seq_vm_free(backup);
    return status;
}

seq_status seq_vm_change_program(seq_vm *vm, const seq_program *program)
{
    seq_vm_options options = vm->own.options;
    options.seed = vm->seed;
    reload r = {.vm = vm,
                .fresh = seq_vm_make_empty(&options),
                .old = vm->program,
                .old_columns = vm->properties.count};
    if (!r.fresh)
        return SEQ_ERR_MEMORY;
    vm->own.phase = SEQ_PHASE_WATCHED;
    r.fresh->own.float_mode = vm->own.float_mode;
    seq_status status = seq_vm_set_up(r.fresh, program);
    vm->own.phase = SEQ_PHASE_STEPPING;
    if (status == SEQ_OK)
        status = reload_with_backup(&r);
    vm->own.phase = SEQ_PHASE_IDLE;
    seq_array_free(SEQ_MEMORY(vm), r.old_globals);
    seq_vm_free(r.fresh);
    return status;
}
