/* Warnings about what compiles but is surely wrong. Each looks at nodes that have been checked. */
#ifndef SEQ_COMPILER_CHECK_WARNINGS_H
#define SEQ_COMPILER_CHECK_WARNINGS_H

#include "compiler/check/checker.h"

/* ---- value_warnings.c ---- */

/* A large number without a unit, which was meant as milliseconds. */
void seq_warn_of_bare_duration(seq_checker *c, const seq_node *value);
/* A rotation to or from an angle that the shortest way does not pass through. */
void seq_warn_of_long_turn(seq_checker *c, const seq_clause_set *clauses);
/* A value for the opacity or for a part of a colour that lies outside 0 to 1. */
void seq_warn_of_clamping(seq_checker *c, uint32_t property, const seq_node *value);
/* Likewise for the arguments of `rgb`. */
void seq_warn_of_bright_color(seq_checker *c, const seq_node *call);

/* ---- warnings.c ---- */

/* A `parallel` or `race` with one branch, or whose branches fight over a property. */
void seq_warn_of_branches(seq_checker *c, const seq_node *node);
/* `waiter` never goes on, since an `async` loop is never over. */
void seq_warn_of_endless_async(seq_checker *c, seq_offset async, seq_offset waiter);
/* The states that no `goto` leads to. The gotos of the brain's own handlers are at `first_goto`,
 * before those of its states. */
void seq_warn_of_unreached_states(seq_checker *c, uint32_t brain, uint32_t first_goto);
/* A `delay` that is indented below this statement, as if it were a clause. */
void seq_warn_of_indented_delay(seq_checker *c, const seq_node *statement);
/* A loop whose later passes find the object at its goal already. */
void seq_warn_of_still_loop(seq_checker *c, const seq_node *block);

#endif
