/* Which instruction computes each operator and each built-in function. Checking takes types from
 * here, and folding and emitting take the instructions. */
#ifndef SEQ_COMPILER_CHECK_OPERATIONS_H
#define SEQ_COMPILER_CHECK_OPERATIONS_H

#include "compiler/syntax/tree.h"

typedef struct seq_operation {
    uint8_t op;      /* seq_op */
    uint8_t type;    /* seq_type, for the instruction */
    uint8_t mode;    /* likewise */
    uint8_t result;  /* seq_type; none if the operator does not work on these types */
    bool is_swapped; /* the instruction takes the right side first */
    bool is_negated; /* a NOT follows it */
} seq_operation;

/* For any operator but `and` and `or`. */
seq_operation seq_choose_operation(seq_operator form, seq_type left, seq_type right);
const char *seq_operator_sign(seq_operator form);
/* The type that two values have in common, or none. */
seq_type seq_common_type(seq_type first, seq_type second);

typedef enum seq_builtin_form {
    SEQ_BUILTIN_PLAIN,
    SEQ_BUILTIN_ALIKE, /* the first two arguments have one type; the instruction takes it */
    SEQ_BUILTIN_CURVE,
    SEQ_BUILTIN_POOL
} seq_builtin_form;

enum { SEQ_MOST_BUILTIN_ARGUMENTS = 3 };

typedef struct seq_builtin {
    const char *usage; /* its name, then its parameters */
    seq_builtin_form form;
    uint8_t code;                                    /* a seq_op, or a seq_curve_kind */
    seq_type result;                                 /* none: that of its arguments */
    uint32_t parameters[SEQ_MOST_BUILTIN_ARGUMENTS]; /* seq_types */
} seq_builtin;

extern const seq_builtin seq_builtins[];
extern const uint32_t seq_builtin_count;

/* A statement such as `g.add(o)`. */
typedef struct seq_method {
    const char *name, *usage;
    const char *takes; /* its arguments, in words */
    seq_op op;
    uint32_t parameters[2]; /* seq_types */
} seq_method;

extern const seq_method seq_methods[];
extern const uint32_t seq_method_count;

/* The instruction of a plain or alike function, for the types of its first two arguments; if it has
 * only one, give that twice. */
seq_instruction seq_builtin_instruction(const seq_builtin *row, seq_type first, seq_type second);

/* The third argument of a built-in function where that is left out: 0 for a vec2's z, and the
 * tolerance of `near`. */
static inline double seq_absent_argument(seq_op op)
{
    return op == SEQ_OP_NEAR ? 0.001 : 0;
}

/* SEQ_PURE_OPS come first, and SEQ_JUMP_OPS next. */
static inline bool seq_op_is_pure(seq_op op)
{
    return op < SEQ_OP_JUMP;
}

#endif
