/* From the host's description of a tween to its order. */
#ifndef SEQ_VM_HOST_TWEENS_H
#define SEQ_VM_HOST_TWEENS_H

#include "motion/clips/clips.h"
#include "vm/tasks/actions.h"
#include "vm/world/properties.h"

seq_status seq_tween_order(seq_vm *vm, seq_object object, seq_property property, uint32_t channel,
                           const seq_tween *tween, seq_order *order);

/* Fills in all of `plain` but its clock. It is false if the tween is not plain, or has a mistake.
 */
SEQ_INLINE bool seq_tween_as_plain(const seq_vm *vm, seq_object object, seq_property property,
                                   const seq_tween *tween, seq_plain_action *plain)
{
    const seq_motion *m = &vm->motion;
    uint32_t ease = seq_ease_number(vm, (uint64_t)tween->ease);
    if (SEQ_UNLIKELY(tween->from || tween->shape || tween->yoyo || tween->speed != 0 ||
                     tween->delay != 0 || tween->timescale != 0 || ease == SEQ_NO_INDEX ||
                     seq_cell_resolve(vm, object, property, &plain->object, &plain->property) !=
                         SEQ_OK ||
                     !seq_duration_make(tween->seconds, 1, &plain->duration)))
        return false;
    if (seq_column_is_precise(m, plain->property) && seq_column_is_progress(m, plain->property))
        return false;
    uint32_t all = seq_column_parts(m, plain->property);
    uint32_t parts = plain->parts = tween->parts ? (uint32_t)tween->parts : all;
    plain->blend = seq_column_blend(m, plain->property, tween->relative);
    plain->table = seq_easing_of(m, ease).table;
    plain->goal =
        seq_column_is_precise(m, plain->property)
            ? seq_cell_from_number(tween->to.x)
            : seq_cell_make(parts & SEQ_X ? tween->to.x : 0, parts & SEQ_Y ? tween->to.y : 0,
                            parts & SEQ_Z ? tween->to.z : 0, 0);
    return all && (parts == all || (!(parts & ~all) && property != SEQ_ROTATION)) &&
           (!tween->relative || plain->blend != seq_column_blend(m, plain->property, false));
}

#endif
