/* How the VM says no. A function that gives a seq_status changes nothing when it fails, and leaves
 * the cause in words. For a script that becomes a run-time error, and for the host a message. */
#ifndef SEQ_VM_REFUSAL_H
#define SEQ_VM_REFUSAL_H

#include "vm/state.h"

#define SEQ_NO_MEMORY_CAUSE "there is not enough memory, or its limit is reached"

#define SEQ_TRY(call)                                                                              \
    do {                                                                                           \
        seq_status tried = (call);                                                                 \
        if (SEQ_UNLIKELY(tried != SEQ_OK))                                                         \
            return tried;                                                                          \
    } while (0)

/* Puts the cause into own.cause, and gives the status back. SEQ_ERR_MEMORY needs no cause. */
SEQ_COLD seq_status seq_refuse(seq_vm *vm, seq_status status, const char *format, ...)
    SEQ_PRINTF(3, 4);
/* Puts "culprit: " in front of the cause, and gives the status. */
SEQ_COLD seq_status seq_blame(seq_vm *vm, seq_status status, const char *format, ...)
    SEQ_PRINTF(3, 4);
/* Hands a message to the host, which may only read the VM meanwhile. */
void seq_send_report(seq_vm *vm, const seq_report *report);
void seq_say_at(seq_vm *vm, seq_offset place, seq_severity severity, const char *text);

#endif
