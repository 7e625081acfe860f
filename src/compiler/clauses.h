/* The clauses of actions, calls, requests, pools and host actions. Each is one row here. */
#ifndef SEQ_COMPILER_CLAUSES_H
#define SEQ_COMPILER_CLAUSES_H

#include "compiler/expressions.h"
#include "program/clauses.h"

/* Only the entries of the clauses in `given` are set. A list of points has the widest of their
 * types, and `ties` is a bool that is true for `longest`. */
typedef struct seq_clause_set {
    uint32_t given;
    bool has_stranger; /* a word that is no clause, and may have been meant as one */
    bool faces_ahead;
    uint16_t point_count;
    const seq_node *nodes[SEQ_CLAUSE_COUNT];
    seq_term terms[SEQ_CLAUSE_COUNT];
} seq_clause_set;

/* Makes the clauses' words stand for them. */
void seq_define_clauses(seq_unit *unit);
/* Computes their values, in the order written. */
void seq_compile_clauses(seq_coder *c, seq_clause_set *clauses, seq_node_id first,
                         seq_clause_owner owner);

static inline seq_term seq_clause_or(const seq_clause_set *clauses, seq_clause clause,
                                     seq_term absent)
{
    return clauses->given >> clause & 1 ? clauses->terms[clause] : absent;
}

#endif
