/* The lists of work items. */
#include "vm/time/agenda.h"

bool seq_worklist_grow(seq_vm *vm, seq_worklist *items, size_t more)
{
    if (items == &vm->agenda && vm->agenda_first > items->count / 2) {
        items->count -= vm->agenda_first;
        memmove(items->at, items->at + vm->agenda_first, items->count * sizeof *items->at);
        vm->agenda_first = 0;
    }
    /* The memory limit is for what scripts and the host add. Carrying on must never meet it. */
    seq_memory unlimited = seq_memory_unlimited(SEQ_MEMORY(vm));
    bool grown = seq_array_reserve(&unlimited, *items, more);
    seq_memory_settle(SEQ_MEMORY(vm), &unlimited);
    return grown;
}

void seq_worklist_reverse(seq_worklist *items, uint32_t count)
{
    for (uint32_t low = count, high = items->count; low + 1 < high; low++, high--) {
        seq_work_item item = items->at[low];
        items->at[low] = items->at[high - 1];
        items->at[high - 1] = item;
    }
}
