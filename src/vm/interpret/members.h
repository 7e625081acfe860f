/* What the instructions on groups and on lists share. */
#ifndef SEQ_VM_INTERPRET_MEMBERS_H
#define SEQ_VM_INTERPRET_MEMBERS_H

#include "vm/interpret/run.h"
#include "vm/world/objects.h"

/* Checks that the operand is the index of one of `count` members of what has that name. */
seq_status seq_run_index(const seq_run *r, seq_operand operand, const char *name, uint32_t count,
                         uint32_t *index);
/* Does a DESTROY of a group or a list. */
seq_status seq_run_destroy_members(seq_run *r, const seq_instruction *in);

#endif
