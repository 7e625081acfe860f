/* The rings of holds. Each is in the order of its factors, so that their product is rounded in the
 * same way whichever came first, and so that a factor of 0 is found at once. */
#include "vm/tasks/holds.h"

static uint32_t hold_after(const seq_vm *vm, uint32_t first, uint32_t cleanup)
{
    return seq_ring_after(vm->cleanups.at, first, cleanup, newer);
}

double seq_holds_apply(const seq_vm *vm, uint64_t subject, double scale)
{
    uint32_t first = seq_first_hold(vm, subject);
    for (uint32_t c = first; c && scale != 0; c = hold_after(vm, first, c)) {
        double factor = seq_cleanup_at(vm, c)->hold.factor;
        /* The product stays finite, so that a later factor of 0 can still undo it. */
        scale = factor * scale < DBL_MAX ? factor * scale : DBL_MAX;
    }
    return scale;
}

bool seq_hold_reserve(seq_vm *vm)
{
    return seq_cleanups_reserve(vm, 1) && seq_map_reserve(SEQ_MEMORY(vm), &vm->subjects, 1);
}

uint32_t seq_hold_link(seq_vm *vm, uint32_t cleanup)
{
    const seq_hold *hold = &seq_cleanup_at(vm, cleanup)->hold;
    uint32_t first = seq_first_hold(vm, hold->subject), larger = first, passed = 0;
    for (; larger && seq_cleanup_at(vm, larger)->hold.factor < hold->factor; passed++)
        larger = hold_after(vm, first, larger);
    uint32_t behind = larger ? larger : first;
    seq_ring_add(vm->cleanups.at, behind, cleanup, older, newer);
    if (!passed)
        seq_map_set(&vm->subjects, seq_subject(SEQ_SUBJECT_HOLD, 0, hold->subject), cleanup);
    vm->hold_count++;
    return passed;
}

void seq_hold_unlink(seq_vm *vm, uint32_t cleanup)
{
    uint64_t subject = seq_cleanup_at(vm, cleanup)->hold.subject;
    uint32_t first = seq_first_hold(vm, subject);
    seq_ring_remove(vm->cleanups.at, first, cleanup, older, newer);
    seq_map_set(&vm->subjects, seq_subject(SEQ_SUBJECT_HOLD, 0, subject), first);
    vm->hold_count--;
}

void seq_host_hold_drop(seq_vm *vm, uint64_t object)
{
    uint32_t first = seq_first_hold(vm, object), c = first;
    while (c && seq_cleanup_at(vm, c)->task)
        c = hold_after(vm, first, c);
    if (!c)
        return;
    seq_hold_unlink(vm, c);
    seq_cleanup_at(vm, c)->kind = SEQ_CLEANUP_LOOSE;
    seq_cleanup_free(vm, c);
}
