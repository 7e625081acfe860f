/* What the instructions that start tasks and that wait have in common. */
#ifndef SEQ_VM_INTERPRET_BODIES_H
#define SEQ_VM_INTERPRET_BODIES_H

#include "vm/interpret/run.h"
#include "vm/tasks/trace.h"

SEQ_INLINE const seq_body *seq_run_body(const seq_run *r, uint32_t body)
{
    return &r->vm->program->bodies.at[body];
}

/* Copies the captures of a body that stands here into the task that was made for it, and steps over
 * the body. */
SEQ_INLINE void seq_run_pass_body(seq_run *r, uint32_t index, uint32_t made)
{
    const seq_body *body = seq_run_body(r, index);
    if (body->capture_count) {
        seq_run_find_spaces(r);
        seq_slot *slots = seq_frame_slots(r->vm, seq_task_at(r->vm, made)->frame);
        const seq_capture *captures = r->vm->program->captures.at + body->first_capture;
        for (uint32_t i = 0; i < body->capture_count; i++)
            slots[captures[i].to] = *seq_run_slot(r, captures[i].from);
    }
    seq_run_charge(r, SEQ_COST_TASK + body->capture_count + body->slots / 4);
    seq_run_task(r)->pc = body->end;
}

/* Begins a wait that has a span, and that is over at once unless the task `has_to` wait. */
SEQ_INLINE seq_status seq_run_waits_if(seq_run *r, bool has_to, seq_wait wait)
{
    seq_wait_begins(r->vm, r->task, wait);
    if (has_to)
        r->task = 0;
    else
        seq_wait_ends(r->vm, r->task, SEQ_DONE);
    return SEQ_OK;
}

#endif
