/* The value of an expression from the command line, which can use nothing that a script declares.
 */
#ifndef CLI_RUN_EXPRESSION_H
#define CLI_RUN_EXPRESSION_H

#include "seq.h"

/* A string or an easing in `value` belongs to `vm`. */
typedef struct cli_expression {
    seq_program *program;
    seq_vm *vm;
    seq_value value; /* it has no type if the expression is wrong */
    char *mistake;   /* the first error, or NULL */
} cli_expression;

/* It must stay at one address. Free it whether it has a value or not. */
void expression_compute(cli_expression *expression, const char *text);
void expression_free(cli_expression *expression);

#endif
