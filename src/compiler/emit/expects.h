/* The code of `expect`. */
#ifndef SEQ_COMPILER_EMIT_EXPECTS_H
#define SEQ_COMPILER_EMIT_EXPECTS_H

#include "compiler/emit/emitter.h"

void seq_emit_expect(seq_emitter *e, const seq_node *node);

#endif
