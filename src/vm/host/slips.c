/* Explains the likely slips of a 2D game, each once. The tween is played all the same. */
#include "vm/host/slips.h"

#include "vm/host/lookup.h"

static const char *slip_of(seq_vm *vm, uint32_t object, seq_property property,
                           const seq_tween *tween)
{
    if (tween->shape && (property != SEQ_POSITION || tween->shape->target.id))
        return NULL;
    if (property == SEQ_SCALE && tween->to.x != 0 && tween->to.y == 0)
        return "this scales y and z to 0, which collapses the object; in 2D use seq_scale2";
    if (property == SEQ_ROTATION && tween->to.x != 0 && tween->to.y == 0)
        return "this turns about x, which does not show in the plane; in 2D use seq_rotate2";
    if (property == SEQ_POSITION && !tween->relative &&
        seq_cell_of(&vm->motion, object, SEQ_POSITION)->parts[2] != 0)
        return "this also moves z to 0; in 2D use seq_translate2";
    return NULL;
}

void seq_warn_of_slip(seq_vm *vm, seq_object object, seq_property property, const seq_tween *tween)
{
    uint32_t index = seq_object_resolve(vm, object.id), *told = &vm->own.host->refusals.slips_told;
    const char *slip = index ? slip_of(vm, index, property, tween) : NULL;
    if (!slip || *told >> property & 1)
        return;
    *told |= 1U << property;
    seq_refuse(vm, SEQ_OK, "%s, or set `parts` to SEQ_XYZ if you mean it", slip);
    seq_blame_property(vm, SEQ_OK, object, property);
    seq_refusal_tell(vm, "seq_animate", SEQ_OK);
    seq_float_mode_reset(&vm->own.float_mode);
}
