/* From a checked tree to bytecode. */
#ifndef SEQ_COMPILER_EMIT_EMIT_H
#define SEQ_COMPILER_EMIT_EMIT_H

#include "compiler/check/facts.h"

/* Writes the code of a unit that has no errors into its program. All that can still go wrong is a
 * lack of memory, or a task with too many values. */
void seq_emit_program(seq_unit *unit, const seq_facts *facts);

#endif
