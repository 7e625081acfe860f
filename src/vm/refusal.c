/* The causes of refusals, and messages to the host. */
#include "vm/refusal.h"

seq_status seq_refuse(seq_vm *vm, seq_status status, const char *format, ...)
{
    seq_text text = {.at = vm->own.cause, .capacity = sizeof vm->own.cause};
    va_list values;
    va_start(values, format);
    seq_text_vformat(&text, format, values);
    va_end(values);
    return status;
}

seq_status seq_blame(seq_vm *vm, seq_status status, const char *format, ...)
{
    char line[sizeof vm->own.cause];
    seq_text text = {.at = line, .capacity = sizeof line};
    va_list values;
    va_start(values, format);
    seq_text_vformat(&text, format, values);
    va_end(values);
    seq_text_format(&text, ": %s", *vm->own.cause ? vm->own.cause : seq_status_text(status));
    return seq_refuse(vm, status, "%s", line);
}

void seq_send_report(seq_vm *vm, const seq_report *report)
{
    seq_reporter reporter = {vm->own.options.on_message, vm->own.options.user};
    seq_phase phase = vm->own.phase;
    vm->own.phase = SEQ_PHASE_WATCHED;
    SEQ_CALL_HOST(&vm->own.float_mode, seq_report_send(reporter, vm->program, report));
    vm->own.phase = phase;
}

void seq_say_at(seq_vm *vm, seq_offset place, seq_severity severity, const char *text)
{
    seq_send_report(vm, &(seq_report){.severity = severity, .place = place, .text = text});
}
