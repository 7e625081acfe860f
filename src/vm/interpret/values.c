/* The instructions that read and change objects, groups and pools, and that report. */
#include "program/pure.h"
#include "vm/interpret/run.h"

static seq_channel_record *run_channel(const seq_run *r)
{
    return &r->vm->channels.at[seq_task_channel(r->vm, r->task)];
}

static seq_status give_number(const seq_run *r, const seq_instruction *in, double number)
{
    seq_pure_number(seq_run_slot(r, in->a), number);
    return SEQ_OK;
}

static seq_status give_bits(const seq_run *r, const seq_instruction *in, uint64_t bits)
{
    seq_run_slot(r, in->a)->bits = bits;
    return SEQ_OK;
}

SEQ_OP(NOW)
{
    return give_number(r, in, (double)r->vm->motion.now / (double)SEQ_SECOND);
}

SEQ_OP(CLOCK)
{
    seq_time reading = seq_reading(&r->vm->motion, seq_task_channel(r->vm, r->task));
    return give_number(r, in, (double)reading / (double)SEQ_SECOND);
}

SEQ_OP(SKIPPING)
{
    return give_bits(r, in, run_channel(r)->skipping != 0);
}

static double random_span(const seq_run *r, const seq_instruction *in)
{
    return (seq_run_slot(r, in->c)->number - seq_run_slot(r, in->b)->number) *
           seq_random_unit(&run_channel(r)->random);
}

SEQ_OP(RANDOM)
{
    return give_number(r, in, seq_run_slot(r, in->b)->number + random_span(r, in));
}

SEQ_OP(RANDOM_INT)
{
    return give_number(r, in, seq_run_slot(r, in->b)->number + floor(random_span(r, in)));
}

SEQ_OP(CHANCE)
{
    return give_bits(r, in,
                     seq_random_unit(&run_channel(r)->random) < seq_run_slot(r, in->b)->number);
}

SEQ_OP(ALIVE)
{
    return give_bits(r, in, seq_object_resolve(r->vm, seq_run_slot(r, in->b)->bits) != 0);
}

/* ---- Groups ---- */

static seq_status give_member(const seq_run *r, const seq_instruction *in, uint32_t member_list,
                              uint32_t name)
{
    double index = seq_run_slot(r, in->c)->number;
    uint32_t count = seq_members_count(r->vm, member_list);
    if (index >= 0 && index < count && index == (uint32_t)index)
        return give_bits(r, in, seq_members_ids(r->vm, member_list)[(uint32_t)index]);
    char shown[32];
    seq_text_add_number(&(seq_text){.at = shown, .capacity = sizeof shown}, index);
    return seq_refuse(r->vm, SEQ_ERR_RANGE, "'%s' has no member %s; it has %u, counted from 0",
                      name ? seq_string_text(r->vm, name) : "the group", shown, count);
}

SEQ_OP(COUNT)
{
    uint32_t group = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->b)->bits, &group));
    return give_number(r, in, seq_members_count(r->vm, r->vm->groups.at[group].member_list));
}

SEQ_OP(MEMBER)
{
    uint32_t group = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->b)->bits, &group));
    return give_member(r, in, r->vm->groups.at[group].member_list, r->vm->groups.at[group].name);
}

SEQ_OP(CHANNEL_AT)
{
    uint32_t name = r->vm->links.at[in->b];
    return give_member(r, in, seq_named(r->vm, SEQ_NS_CHANNELS, name), name);
}

static seq_status change_group(seq_run *r, const seq_instruction *in)
{
    seq_vm *vm = r->vm;
    uint32_t group = 0;
    uint64_t work = 0, object = seq_run_slot(r, in->b)->bits;
    SEQ_TRY(seq_group_resolve(vm, seq_run_slot(r, in->a)->bits, &group));
    seq_status status = in->op == SEQ_OP_GROUP_ADD ? seq_group_append(vm, group, object, &work)
                                                   : seq_group_take_out(vm, group, object, &work);
    seq_run_charge(r, work);
    return status;
}

SEQ_OP(GROUP_ADD)
{
    return change_group(r, in);
}

SEQ_OP(GROUP_REMOVE)
{
    return change_group(r, in);
}

SEQ_OP(GROUP_CLEAR)
{
    uint32_t group = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->a)->bits, &group));
    return seq_group_clear(r->vm, group);
}

SEQ_OP(SHUFFLE)
{
    uint32_t group = 0;
    uint64_t work = 0;
    SEQ_TRY(seq_group_resolve(r->vm, seq_run_slot(r, in->a)->bits, &group));
    SEQ_TRY(seq_group_shuffle(r->vm, group, seq_task_channel(r->vm, r->task), &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

/* ---- Properties ---- */

SEQ_OP(GET)
{
    uint64_t id = seq_run_slot(r, in->c)->bits;
    uint32_t object = seq_object_resolve(r->vm, id), property = r->vm->links.at[in->b];
    if (!object)
        return seq_object_refuse_gone(r->vm, id);
    seq_property_read(r->vm, object, property, seq_run_slot(r, in->a));
    seq_run_charge_motion(r, property == SEQ_ROTATION ? SEQ_COST_PROPERTY * 4 : SEQ_COST_PROPERTY);
    return SEQ_OK;
}

SEQ_OP(DEFAULT)
{
    seq_vm *vm = r->vm;
    uint32_t property = vm->links.at[in->b];
    seq_cell cell = seq_cell_from_bits(seq_run_slot(r, in->a)->bits);
    if (vm->motion.columns.at[property].parts) {
        seq_spread(vm, property, 0, in->type, seq_run_slot(r, in->a), &cell);
        SEQ_TRY(seq_cell_check(vm, property, &cell));
        cell = seq_motion_absolute(&vm->motion, property, cell);
    }
    seq_column_fill(&vm->motion, property, cell);
    seq_run_charge(r, vm->motion.object_count / 4);
    return SEQ_OK;
}

static seq_status note_assignment(seq_run *r, uint32_t object, uint32_t property)
{
    seq_run_charge_motion(r, property == SEQ_ROTATION ? SEQ_COST_PROPERTY * 2 : SEQ_COST_PROPERTY);
    if (seq_is_traced(r->vm))
        seq_trace_assignment(r->vm, r->task, object, property);
    return SEQ_OK;
}

SEQ_OP(SET)
{
    uint32_t object = seq_object_resolve(r->vm, seq_run_slot(r, in->c)->bits);
    uint32_t property = r->vm->links.at[in->b];
    if (!object)
        return SEQ_OK;
    SEQ_TRY(
        seq_property_assign(r->vm, object, property, in->mode, in->type, seq_run_slot(r, in->a)));
    return note_assignment(r, object, property);
}

SEQ_OP(NUDGE)
{
    seq_vm *vm = r->vm;
    uint32_t object = seq_object_resolve(vm, seq_run_slot(r, in->c)->bits);
    uint32_t property = vm->links.at[in->b];
    if (!object)
        return SEQ_OK;
    seq_cell amount;
    uint32_t parts = seq_spread(vm, property, in->mode, in->type, seq_run_slot(r, in->a), &amount);
    SEQ_TRY(seq_cell_check(vm, property, &amount));
    seq_status status = seq_motion_nudge(&vm->motion, object, property, parts, amount);
    if (status == SEQ_ERR_RANGE)
        return seq_refuse_not_finite(vm, property);
    return status == SEQ_OK ? note_assignment(r, object, property) : status;
}

SEQ_OP(STOP_OBJECT)
{
    uint32_t object = seq_object_resolve(r->vm, seq_run_slot(r, in->a)->bits);
    return object ? seq_object_halt(r->vm, object, SEQ_CANCELLED) : SEQ_OK;
}

SEQ_OP(DESTROY)
{
    seq_vm *vm = r->vm;
    uint32_t object = seq_object_resolve(vm, seq_run_slot(r, in->a)->bits);
    if (!object)
        return SEQ_OK;
    bool ends_tasks = vm->objects.at[object].bound;
    SEQ_TRY(seq_object_end(vm, object, r->task));
    if (ends_tasks) {
        seq_worklist_push(&vm->unwinding, seq_run_continuation(r));
        seq_worklist_push(&vm->unwinding,
                          (seq_work_item){.kind = SEQ_DO_END_BOUND, .index = object});
        r->task = 0;
    }
    return SEQ_OK;
}

/* ---- Reporting ---- */

SEQ_OP(PRINT)
{
    seq_vm *vm = r->vm;
    seq_text *text = seq_text_begin(vm);
    for (uint32_t i = 0; i < in->b; i++) {
        seq_item item = vm->program->items.at[in->a + i];
        if (i)
            seq_text_add(text, " ");
        seq_value_write(vm, text, seq_value_export(vm, item.type, seq_run_slot(r, item.operand)));
    }
    if (!seq_text_is_whole(text))
        return SEQ_ERR_MEMORY;
    seq_run_charge(r, SEQ_COST_PRINT + 4 * text->size);
    if (seq_is_traced(vm))
        seq_trace_mark(vm, r->task,
                       (seq_activity){.what = SEQ_WHAT_PRINT, .text = seq_text_string(text)});
    seq_say(vm, r->task, SEQ_PRINT, seq_text_string(text));
    return SEQ_OK;
}

SEQ_OP(EXPECT)
{
    bool holds = seq_run_slot(r, in->a)->bits;
    const char *text = holds ? "" : "expect failed";
    if (seq_is_traced(r->vm))
        seq_trace_mark(r->vm, r->task,
                       (seq_activity){.what = SEQ_WHAT_EXPECT,
                                      .outcome = holds ? SEQ_DONE : SEQ_FAILED,
                                      .text = text});
    if (!holds)
        seq_say(r->vm, r->task, SEQ_ERROR, text);
    seq_run_charge(r, holds ? SEQ_COST_PROPERTY : SEQ_COST_ERROR);
    return SEQ_OK;
}

/* ---- Events and pools ---- */

SEQ_OP(EMIT)
{
    seq_vm *vm = r->vm;
    uint64_t object = seq_run_bits(r, in->a);
    uint32_t slots = seq_symbol_at(vm, in->b)->param_slots, args = 0;
    if (in->a != SEQ_NO_OPERAND && !seq_object_resolve(vm, object))
        return SEQ_OK;
    if (!seq_args_alloc(vm, in->b, &args))
        return SEQ_ERR_MEMORY;
    seq_run_find_spaces(r);
    memcpy(vm->store.words.at + args, seq_run_args(r, in), slots * sizeof(seq_slot));
    seq_run_charge(r, SEQ_COST_MARK + slots + seq_listener_count(vm, in->b, object) / 4);
    return seq_event_send(vm, in->b, object, args, r->task);
}

SEQ_OP(CURRENT)
{
    seq_vm *vm = r->vm;
    uint32_t machine = 0;
    SEQ_TRY(seq_pool_find(vm, in->b, seq_run_slot(r, in->c)->bits, NULL, &machine, NULL));
    return give_bits(r, in, seq_string_id(vm, vm->links.at[seq_pool_current(vm, machine)]));
}

SEQ_OP(WEIGHT)
{
    uint32_t machine = 0, state = 0;
    SEQ_TRY(seq_pool_find(r->vm, in->b, seq_run_slot(r, in->c)->bits, &seq_run_slot(r, in->d)->bits,
                          &machine, &state));
    return give_number(r, in, seq_pool_weight(r->vm, machine, state));
}

SEQ_OP(REQUEST)
{
    const seq_slot *clauses = seq_run_slot(r, in->d);
    uint64_t object = seq_run_slot(r, in->a)->bits;
    if (!seq_object_resolve(r->vm, object))
        return SEQ_OK;
    seq_demand demand = {.timed = in->mode & SEQ_REQUEST_FOR,
                         .ranked = in->mode & SEQ_REQUEST_PRIORITY,
                         .restart = in->mode & SEQ_REQUEST_RESTART,
                         .background = seq_task_in_background(r->vm, seq_run_task(r)),
                         .seconds = clauses[0].number,
                         .priority = clauses[1].number,
                         .source_type = in->type,
                         .source = clauses[2].bits};
    SEQ_TRY(seq_pool_find(r->vm, in->b, object, &seq_run_slot(r, in->c)->bits, &demand.machine,
                          &demand.state));
    seq_run_charge(r, SEQ_COST_JOB);
    return seq_pool_request(r->vm, &demand);
}

SEQ_OP(RELEASE)
{
    uint64_t object = seq_run_slot(r, in->a)->bits;
    uint32_t machine = 0, state = 0;
    if (!seq_object_resolve(r->vm, object))
        return SEQ_OK;
    SEQ_TRY(seq_pool_find(r->vm, in->b, object, &seq_run_slot(r, in->c)->bits, &machine, &state));
    seq_run_charge(r, SEQ_COST_PROPERTY);
    return seq_pool_release_state(r->vm, machine, state);
}

SEQ_OP(RELEASE_SOURCE)
{
    uint32_t object = seq_object_resolve(r->vm, seq_run_slot(r, in->a)->bits);
    uint64_t work = SEQ_COST_PROPERTY;
    if (object)
        SEQ_TRY(
            seq_pool_release_source(r->vm, object, in->type, seq_run_slot(r, in->b)->bits, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}
