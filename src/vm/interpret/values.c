/* The instructions that read and change objects, draw random numbers, and report. */
#include "vm/world/values.h"
#include "program/pure.h"
#include "vm/interpret/members.h"
#include "vm/tasks/destroy.h"
#include "vm/tasks/faults.h"
#include "vm/tasks/skipping.h"
#include "vm/tasks/trace.h"
#include "vm/world/properties.h"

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
    return give_number(r, in, (double)seq_vm_now(r->vm) / (double)SEQ_SECOND);
}

SEQ_OP(CLOCK)
{
    seq_time reading = seq_reading(&r->vm->motion, seq_run_channel(r)->clock);
    return give_number(r, in, (double)reading / (double)SEQ_SECOND);
}

SEQ_OP(SKIPPING)
{
    return give_bits(r, in, seq_skipping(r->vm, r->task, seq_run_channel(r)));
}

static double random_span(const seq_run *r, const seq_instruction *in)
{
    return (seq_run_slot(r, in->c)->number - seq_run_slot(r, in->b)->number) *
           seq_random_unit(&seq_run_channel(r)->random);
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
                     seq_random_unit(&seq_run_channel(r)->random) < seq_run_slot(r, in->b)->number);
}

SEQ_OP(ALIVE)
{
    return give_bits(r, in, seq_object_resolve(r->vm, seq_run_slot(r, in->b)->bits) != 0);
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
    if (seq_column_parts(&vm->motion, property)) {
        seq_spread(vm, property, 0, in->type, seq_run_slot(r, in->a), &cell);
        SEQ_TRY(seq_cell_check(vm, property, &cell));
        cell = seq_motion_absolute(&vm->motion, property, cell);
    }
    seq_column_fill(&vm->motion, property, cell);
    seq_run_charge(r, seq_object_count(&vm->motion) / 4);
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
    uint64_t work = SEQ_COST_PROPERTY;
    if (object)
        SEQ_TRY(seq_object_halt(r->vm, object, &work));
    seq_run_charge(r, work);
    return SEQ_OK;
}

SEQ_OP(DESTROY)
{
    seq_vm *vm = r->vm;
    if (in->type)
        return seq_run_destroy_members(r, in);
    uint32_t object = seq_object_resolve(vm, seq_run_slot(r, in->a)->bits);
    if (!object)
        return SEQ_OK;
    if (seq_object_is_alone(vm, object))
        return seq_object_end_alone(vm, object, r->task);
    seq_worklist_push(&vm->unwinding, seq_run_continuation(r));
    seq_worklist_push(&vm->unwinding, seq_destroy_item(vm, object, r->task));
    r->task = 0;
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
        seq_slots_write(vm, text, item.type, seq_run_slot(r, item.operand));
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

static seq_short_name side_text(seq_run *r, seq_item item)
{
    seq_short_name side = {""};
    seq_text text = {.at = side.text, .capacity = sizeof side.text};
    const char *quote = item.type == SEQ_TYPE_STRING ? "\"" : "";
    seq_text_add(&text, quote);
    seq_slots_write(r->vm, &text, item.type, seq_run_slot(r, item.operand));
    seq_text_add(&text, quote);
    return side;
}

SEQ_COLD static void explain_failure(seq_run *r, const seq_instruction *in, seq_text *text)
{
    seq_text_add(text, "expect failed");
    if (in->b != 2)
        return;
    const seq_item *items = &r->vm->program->items.at[in->a];
    seq_short_name left = side_text(r, items[0]), right = side_text(r, items[1]);
    seq_text_format(text, ": the left side is %s, and the right %s", left.text, right.text);
    uint32_t slots = seq_type_slots(items[0].type);
    bool are_floats =
        items[0].type == items[1].type && (items[0].type == SEQ_TYPE_NUMBER || slots == 2);
    if (are_floats && strcmp(left.text, right.text) == 0 &&
        memcmp(seq_run_slot(r, items[0].operand), seq_run_slot(r, items[1].operand),
               slots * sizeof(seq_slot)) != 0)
        seq_text_add(text, "; they differ by less than is shown");
}

SEQ_OP(EXPECT)
{
    bool holds = seq_run_slot(r, in->c)->bits;
    char text[3 * sizeof(seq_short_name)];
    *text = '\0';
    if (!holds)
        explain_failure(r, in, &(seq_text){.at = text, .capacity = sizeof text});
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
