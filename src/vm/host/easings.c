/* The host's calls on easings. */
#include "vm/host/call.h"

#include "base/curve.h"

static seq_status create_ease(seq_vm *vm, const seq_curve *curve, uint32_t *number)
{
    SEQ_TRY(seq_api_enter(vm));
    const char *fault = curve ? seq_curve_fault(curve) : "the curve is NULL";
    if (fault)
        return seq_refuse(vm, SEQ_ERR_RANGE, "%s", fault);
    /* The host's function runs while a table is half made. */
    seq_phase phase = vm->own.phase;
    seq_float_mode host_mode = vm->own.float_mode;
    vm->own.phase = SEQ_PHASE_WATCHED;
    vm->own.float_mode = (seq_float_mode){0};
    seq_status status = seq_curve_add(&vm->motion, curve, number);
    vm->own.float_mode = host_mode;
    vm->own.phase = phase;
    if (status != SEQ_OK)
        return seq_refuse(vm, status, "%s",
                          status == SEQ_ERR_LIMIT
                              ? "there are too many custom easings"
                              : "the curve must stay finite, and within a million of zero");
    seq_curve_hold(&vm->motion, *number);
    return SEQ_OK;
}

seq_ease seq_ease_create(seq_vm *vm, const seq_curve *curve)
{
    uint32_t number = 0;
    return seq_api_leave(vm, create_ease(vm, curve, &number)) == SEQ_OK
               ? (seq_ease)seq_salted(vm, number, SEQ_EASE_COUNT)
               : SEQ_NO_EASE;
}

static seq_status ease_require(seq_vm *vm, seq_ease ease, uint32_t *number)
{
    *number = seq_ease_number(vm, (uint64_t)ease);
    return *number == SEQ_NO_INDEX ? seq_refuse(vm, SEQ_ERR_STALE, "the easing is unknown")
                                   : SEQ_OK;
}

static seq_status destroy_ease(seq_vm *vm, seq_ease ease)
{
    uint32_t number = 0;
    SEQ_TRY(seq_api_enter(vm));
    SEQ_TRY(ease_require(vm, ease, &number));
    if (number < SEQ_EASE_COUNT || !seq_curve_release(&vm->motion, number))
        return seq_refuse(vm, SEQ_ERR_STALE,
                          "the easing is not one that the host made, or was destroyed already");
    /* It may be garbage now, which brings the next collection nearer. */
    size_t bytes = SEQ_TABLE_SEGMENTS * sizeof(float), *allowed = &vm->collectable_bytes_allowed;
    *allowed -= *allowed < bytes ? *allowed : bytes;
    return SEQ_OK;
}

seq_status seq_ease_destroy(seq_vm *vm, seq_ease ease)
{
    return seq_api_leave(vm, destroy_ease(vm, ease));
}

float seq_ease_value(const seq_vm *vm, seq_ease ease, float progress)
{
    /* Telling of a mistake changes only what the VM keeps for its host. */
    seq_vm *teller = (seq_vm *)vm;
    uint32_t number = 0;
    if (seq_record(teller, ease_require(teller, ease, &number)) != SEQ_OK)
        return 0;
    seq_float_mode mode = {0};
    seq_float_mode_reset(&mode);
    float value = seq_curve_value(&vm->motion, number, seq_part_clamp(progress));
    seq_float_mode_restore(&mode);
    return value;
}
