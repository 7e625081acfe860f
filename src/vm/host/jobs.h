/* What the calls that start the host's jobs share. */
#ifndef SEQ_VM_HOST_JOBS_H
#define SEQ_VM_HOST_JOBS_H

#include "vm/host/call.h"
#include "vm/tasks/actions.h"

/* Enters the call, and checks what all jobs have. */
SEQ_INLINE seq_status seq_host_job_enter(seq_vm *vm, seq_channel id, seq_turn turn,
                                         uint32_t *channel)
{
    SEQ_TRY(seq_api_enter_charged(vm));
    SEQ_TRY(seq_channel_resolve(vm, id.id, channel));
    return (unsigned)turn <= SEQ_IN_TURN_ASYNC
               ? SEQ_OK
               : seq_refuse(vm, SEQ_ERR_RANGE, "the turn is no seq_turn");
}

/* Sets aside the room for a job's task, its callback, and its owner or its orders. */
seq_status seq_host_job_make_room(seq_vm *vm, seq_turn turn);
/* Starts or queues one job for all the orders, and takes over what they hold even if it fails. */
seq_status seq_host_tween_start(seq_vm *vm, uint32_t channel, const seq_tween *tween,
                                seq_order *orders, uint32_t count, seq_job *id);

#endif
