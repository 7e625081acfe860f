/* Actions whose ends move: a pursuit that steers, and a `lag` that loses its target or its parts.
 */
#ifndef SEQ_VM_STEP_RETIME_H
#define SEQ_VM_STEP_RETIME_H

#include "vm/time/agenda.h"

/* Sets their timers anew. One that is over gets a timer that is due at once. */
seq_status seq_actions_retime(seq_vm *vm);
/* Does as seq_action_land for an action whose timer has fired, unless its end has moved on. */
seq_work_item seq_action_time_is_up(seq_vm *vm, uint32_t action);

#endif
