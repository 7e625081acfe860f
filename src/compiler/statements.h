/* Checking statements and declarations, and writing their code. */
#ifndef SEQ_COMPILER_STATEMENTS_H
#define SEQ_COMPILER_STATEMENTS_H

#include "compiler/expressions.h"

/* ---- statements.c ---- */

void seq_compile_statement(seq_coder *c, const seq_node *node);
/* In the present scope, and leaving out a state's handlers. */
void seq_compile_statements(seq_coder *c, seq_node_id first);
void seq_compile_block(seq_coder *c, const seq_node *block);
/* An expression, or a `call` with a result. */
seq_term seq_compile_value(seq_coder *c, const seq_node *node);
/* Complains in a `defer` or a command, which cannot do this. `what` is such as "wait". */
void seq_forbid_in_defer(seq_coder *c, const seq_node *node, const char *what);
/* Where the node's first word is written. */
seq_extent seq_first_word(const seq_coder *c, const seq_node *node);

/* ---- actions.c ---- */

/* A property of an object, or a part of one. */
typedef struct seq_target {
    seq_term object;
    uint32_t property; /* SEQ_NO_INDEX after an error */
    uint8_t part;
} seq_target;

void seq_compile_action(seq_coder *c, const seq_node *node);

/* ---- assignments.c ---- */

/* Computes the object of `o.p` or `o.p.x`. Otherwise the object is whatever stands before the last
 * dot, and there is no property. */
seq_target seq_compile_target(seq_coder *c, const seq_node *member, bool may_turn);
void seq_compile_assignment(seq_coder *c, const seq_node *node);
void seq_compile_local(seq_coder *c, const seq_node *node);

/* ---- control.c ---- */

void seq_compile_if(seq_coder *c, const seq_node *node);
void seq_compile_loop(seq_coder *c, const seq_node *node);
void seq_compile_repeat(seq_coder *c, const seq_node *node);
void seq_compile_for(seq_coder *c, const seq_node *node);
void seq_compile_break(seq_coder *c, const seq_node *node);

/* ---- tasks.c ---- */

/* Adds an instruction that starts a body, and then that body, with copies of the locals. */
seq_code_site seq_compile_own_frame(seq_coder *c, seq_instruction start, seq_body_kind kind,
                                    const seq_node *block);
void seq_compile_async(seq_coder *c, const seq_node *node);
/* `parallel`, `race` and `sequence { }`. */
void seq_compile_branches(seq_coder *c, const seq_node *node);
void seq_compile_defer(seq_coder *c, const seq_node *node);
void seq_compile_job(seq_coder *c, const seq_node *node);
/* Gives the result, if the callee has one. */
seq_term seq_compile_call(seq_coder *c, const seq_node *node, bool needs_result);
/* Notes that the present statement waits for all that this `async`, or SEQ_NO_INDEX, started. */
void seq_await_async(seq_coder *c, const seq_node *node, seq_offset async, bool has_sequel);

/* ---- events.c ---- */

void seq_compile_emit(seq_coder *c, const seq_node *node);
void seq_compile_wait(seq_coder *c, const seq_node *node);
void seq_compile_handler(seq_coder *c, const seq_node *node);
void seq_compile_request(seq_coder *c, const seq_node *node);
void seq_compile_release(seq_coder *c, const seq_node *node);

/* ---- machines.c ---- */

/* The code of a brain or pool, whose body is open and whose parameters are declared. */
void seq_compile_machine_top(seq_coder *c, uint32_t symbol);
/* Its states, once that body is closed. */
void seq_compile_states(seq_coder *c, uint32_t symbol);
void seq_compile_goto(seq_coder *c, const seq_node *node);

#endif
