/* Finding the statements of a routine again in its edited text, as a diff would. */
#ifndef SEQ_VM_SAVE_MATCHING_H
#define SEQ_VM_SAVE_MATCHING_H

#include "program/program.h"

/* A statement of a saved outline. Its first one is the routine, and they are numbered from there.
 */
typedef struct seq_old_statement {
    uint64_t exact;
    uint32_t loose, head, end; /* as in a seq_statement */
    uint32_t match;            /* the program's statement that it has become, or SEQ_NO_INDEX */
} seq_old_statement;

/* Fills in the matches of a well-nested outline, whose routine has become the statement `root`. It
 * is false if there is no memory. */
bool seq_outline_match(seq_memory *memory, const seq_program *program, uint32_t root,
                       seq_old_statement *old);

#endif
