/* Computes an expression as the initial value of a script of one line. */
#include "cli/run/expression.h"

#include "cli/base/array.h"

#include <stdlib.h>
#include <string.h>

static void keep_first_error(void *user, const seq_message *message)
{
    cli_expression *expression = user;
    if (message->severity == SEQ_ERROR && !expression->mistake)
        expression->mistake = copied(message->text);
}

void expression_compute(cli_expression *expression, const char *text)
{
    *expression = (cli_expression){0};
    char *script = formatted("let value = %s", text);
    seq_compile_options compiling = {
        .no_imports = true, .on_message = keep_first_error, .user = expression};
    seq_vm_options running = {.on_message = keep_first_error, .user = expression};
    expression->program = seq_compile(script, strlen(script), &compiling);
    expression->vm = expression->program ? seq_vm_create(expression->program, &running) : NULL;
    if (expression->vm)
        expression->value =
            seq_variable_get(expression->vm, seq_name_find(expression->vm, "value"));
    free(script);
}

void expression_free(cli_expression *expression)
{
    seq_vm_destroy(expression->vm);
    seq_program_destroy(expression->program);
    free(expression->mistake);
}
