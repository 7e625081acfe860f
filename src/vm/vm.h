/* What the files of the VM ask of each other, here and in the headers below this one.
 *
 * A function that gives a seq_status changes nothing when it fails, and leaves the cause in words
 * with seq_refuse. For a script that becomes a run-time error; the host just gets the status. */
#ifndef SEQ_VM_VM_H
#define SEQ_VM_VM_H

#include "vm/behaviour.h"
#include "vm/world/orders.h"

/* ---- link.c, copy.c, jobs.c ---- */

seq_status seq_link_built_ins(seq_vm *vm);
/* Makes what vm->program declares, where nothing of that name exists yet. */
seq_status seq_link(seq_vm *vm);
/* Adds a property that is all zeros, under a name that seq_name_intern gave. */
seq_status seq_property_make(seq_vm *vm, seq_type type, uint32_t name, uint32_t *link);
void seq_unlink(seq_vm *vm);
uint64_t seq_signature(const seq_symbol *symbol);
seq_vm *seq_vm_make_empty(const seq_vm_options *options);
/* Frees the VM and its state. What it keeps for the host has been freed. */
void seq_vm_free(seq_vm *vm);
/* The work of seq_vm_reload, on a VM that is idle. */
seq_status seq_vm_change_program(seq_vm *vm, const seq_program *program);
seq_status seq_vm_copy_state(seq_vm *to, const seq_vm *from);
seq_status seq_tween_order(seq_vm *vm, seq_object object, seq_property property, uint32_t channel,
                           const seq_tween *tween, seq_order *order);
/* Starts a job anew, with the options' turn and callback, or sets back the one that is there. */
void seq_launch_job(seq_vm *vm, uint32_t launch_index, uint32_t job,
                    const seq_job_options *options);
/* A fresh frame for the symbol, with the arguments in it. */
seq_status seq_launch_frame(seq_vm *vm, uint32_t symbol, const seq_value *args, size_t count,
                            uint32_t *frame);
void seq_launch_free(seq_vm *vm, uint32_t launch);
uint32_t seq_job_resolve(const seq_vm *vm, seq_job job);
/* The sequence, brain or pool that the host started as this job, or 0. */
uint32_t seq_job_symbol(const seq_vm *vm, uint32_t job);
/* Starts a tween or delay whose turn has come. */
void seq_job_start_plain(seq_vm *vm, uint32_t job);
/* As the host stops a job: at once if it runs no code, and else before anything else does. */
void seq_job_cancel(seq_vm *vm, uint32_t job);

/* ---- host_objects.c ---- */

/* Zero if the VM has no such string. */
seq_name seq_name_of(const seq_vm *vm, const char *text);
seq_status seq_symbol_find(const seq_vm *vm, seq_name name, uint32_t space, uint32_t *symbol);
/* The id of the object or channel of that name, or 0. */
uint64_t seq_labelled(const seq_vm *vm, seq_type type, seq_label label);
uint64_t seq_find_labelled(const seq_vm *vm, const char *name, seq_type type);
/* Says why the id of an object, group or channel names nothing. */
SEQ_COLD seq_status seq_refuse_id(seq_vm *vm, seq_type type, uint64_t id);
seq_status seq_object_end_for_host(seq_vm *vm, uint32_t object);

#endif
