/* The instructions for parents, their spaces, and copies. */
#include "vm/world/lineage.h"
#include "vm/interpret/run.h"
#include "vm/tasks/trace.h"
#include "vm/world/values.h"

SEQ_OP(PARENT)
{
    uint64_t id = seq_run_slot(r, in->b)->bits;
    uint32_t object = seq_object_resolve(r->vm, id);
    if (!object)
        return seq_object_refuse_gone(r->vm, id);
    seq_run_slot(r, in->a)->bits = seq_parent_id(r->vm, object).id;
    return SEQ_OK;
}

SEQ_OP(ATTACH)
{
    uint32_t object = seq_object_resolve(r->vm, seq_run_slot(r, in->c)->bits);
    if (!object)
        return SEQ_OK;
    SEQ_TRY(seq_parent_set(r->vm, object, seq_run_slot(r, in->a)->bits));
    seq_run_charge_motion(r, 2 * SEQ_COST_PROPERTY);
    if (seq_is_traced(r->vm))
        seq_trace_parent(r->vm, r->task, object);
    return SEQ_OK;
}

static seq_status convert_point(seq_run *r, const seq_instruction *in, bool inward)
{
    seq_vec3 point = seq_slot_vector(seq_run_slot(r, in->c));
    SEQ_TRY(seq_point_convert(r->vm, seq_run_slot(r, in->b)->bits, inward, &point));
    seq_slot_set_vector(seq_run_slot(r, in->a), point);
    seq_run_charge_motion(r, SEQ_COST_PROPERTY);
    return SEQ_OK;
}

SEQ_OP(WORLD)
{
    return convert_point(r, in, false);
}

SEQ_OP(LOCAL)
{
    return convert_point(r, in, true);
}

/* ---- Copies ---- */

static void trace_copy(seq_run *r, seq_object copy, seq_object original)
{
    seq_short_name name = seq_name_for_message(r->vm, SEQ_TYPE_OBJECT, copy.id);
    seq_trace_mark(
        r->vm, r->task,
        (seq_activity){
            .what = SEQ_WHAT_COPY, .text = name.text, .object = copy, .original = original});
}

/* The host may change both families while it is told, so the pairs are listed first. */
static void tell_copies(seq_run *r, uint32_t original, uint32_t copy)
{
    seq_vm *vm = r->vm;
    const seq_vm_options *options = &vm->own.options;
    vm->own.copies.count = 0;
    for (uint32_t from = original, to = copy; from;) {
        seq_array_append(vm->own.copies, seq_object_id(vm, to));
        seq_array_append(vm->own.copies, seq_object_id(vm, from));
        if (seq_is_traced(vm))
            trace_copy(r, seq_object_id(vm, to), seq_object_id(vm, from));
        from = seq_family_next(&vm->motion, original, from);
        to = seq_family_next(&vm->motion, copy, to);
    }
    for (uint32_t i = 0; options->on_copy && i < vm->own.copies.count; i += 2) {
        const seq_object *pair = vm->own.copies.at + i;
        if (seq_object_resolve(vm, pair[0].id))
            SEQ_CALL_HOST(&vm->own.float_mode,
                          options->on_copy(options->user, vm, pair[0], pair[1]));
    }
}

SEQ_OP(COPY)
{
    seq_vm *vm = r->vm;
    uint64_t id = seq_run_slot(r, in->b)->bits;
    uint32_t original = seq_object_resolve(vm, id), copy = 0;
    if (!original)
        return seq_object_refuse_gone(vm, id);
    uint32_t count = seq_family_size(&vm->motion, original);
    bool tells = vm->own.options.on_copy || seq_is_traced(vm);
    vm->own.copies.count = 0;
    if (tells && !seq_array_reserve(SEQ_MEMORY(vm), vm->own.copies, 2 * (size_t)count))
        return SEQ_ERR_MEMORY;
    SEQ_TRY(seq_object_duplicate(vm, original, &copy));
    seq_run_slot(r, in->a)->bits = seq_object_id(vm, copy).id;
    seq_run_charge_motion(r, (uint64_t)count * (SEQ_COST_TASK + vm->properties.count));
    if (tells) {
        tell_copies(r, original, copy);
        seq_run_after_callback(r);
    }
    return SEQ_OK;
}
