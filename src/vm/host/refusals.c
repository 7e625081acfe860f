/* Tells the host of its mistakes: one line for each, and never a flood. */
#include "vm/host/call.h"

#include "base/maths.h"
#include "vm/host/lookup.h"

/* So many lines that differ only in their names and numbers are told, and no more. */
enum { MOST_LINES_ALIKE = 16 };
/* When the record of told lines is full, it is emptied, but at most once in this time. */
#define TOLD_LINES_LAST (60 * SEQ_SECOND)

seq_status seq_refuse_busy(seq_vm *vm)
{
    return seq_refuse(vm, SEQ_ERR_BUSY, "%s",
                      vm->own.phase == SEQ_PHASE_WATCHED
                          ? "it cannot be called from a callback that may only read"
                          : "it cannot be called from a callback of the same VM");
}

seq_status seq_blame_property(seq_vm *vm, seq_status status, seq_object object,
                              seq_property property)
{
    char name[64];
    const char *property_name = seq_property_name(vm, property);
    if (!seq_alive(vm, object)) {
        seq_refuse_id(vm, SEQ_TYPE_OBJECT, object.id);
    } else if (!property_name || (property == SEQ_PARENT && !*vm->own.cause)) {
        seq_refuse_property(vm, property);
    } else {
        seq_value_text(vm, seq_object_value(object), name, sizeof name);
        seq_blame(vm, status, "'%s.%s'", name, property_name);
    }
    return status;
}

static seq_told_line line_hashes(const char *line)
{
    uint64_t wording = SEQ_HASH_START;
    bool quoted = false;
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '\'';
        if (!quoted && !strchr("0123456789.-", *at))
            wording = seq_hash(wording, at, 1);
    }
    uint64_t whole = seq_hash(SEQ_HASH_START, line, strlen(line));
    return (seq_told_line){(uint32_t)(whole ^ whole >> 32), (uint32_t)(wording ^ wording >> 32)};
}

/* Records the line, and gives how many like it there now are; 0 if it is not to be told. */
static uint32_t admit_line(seq_vm *vm, const char *line)
{
    seq_refusals *refusals = &vm->own.host->refusals;
    seq_told_line hashes = line_hashes(line);
    uint32_t alike = 1;
    for (uint32_t i = 0; i < refusals->told_count; i++) {
        if (refusals->told[i].line == hashes.line)
            return 0;
        alike += refusals->told[i].wording == hashes.wording;
    }
    if (alike > MOST_LINES_ALIKE)
        return 0;
    if (refusals->told_count == SEQ_COUNT(refusals->told)) {
        if (seq_now(vm) - refusals->told_since < TOLD_LINES_LAST)
            return 0;
        refusals->told_count = 0;
        refusals->told_since = seq_now(vm);
    }
    refusals->told[refusals->told_count++] = hashes;
    return alike;
}

/* The text is complete but for its hint, which is sought only if the line will be told. */
static void tell_line(seq_vm *vm, seq_text *text)
{
    seq_refusals *refusals = &vm->own.host->refusals;
    bool must_wait = vm->own.phase == SEQ_PHASE_WATCHED;
    uint32_t alike = must_wait && *refusals->held ? 0 : admit_line(vm, text->at);
    if (!alike)
        return;
    if (refusals->missing)
        seq_lookup_add_hint(vm, text);
    refusals->missing = NULL;
    if (alike == MOST_LINES_ALIKE)
        seq_text_add(text, " (no more lines like this will be told)");
    if (must_wait) {
        seq_text_add(&(seq_text){.at = refusals->held, .capacity = sizeof refusals->held},
                     text->at);
        return;
    }
    seq_float_mode_reset(&vm->own.float_mode);
    seq_say_at(vm, SEQ_NO_INDEX, SEQ_WARNING, text->at);
    seq_float_mode_restore(&vm->own.float_mode);
}

void seq_refusal_tell(seq_vm *vm, const char *call, seq_status status)
{
    char line[sizeof vm->own.host->refusals.held];
    seq_text text = {.at = line, .capacity = sizeof line};
    const char *cause = status == SEQ_ERR_MEMORY ? SEQ_NO_MEMORY_CAUSE
                        : *vm->own.cause         ? vm->own.cause
                                                 : seq_status_text(status);
    seq_text_format(&text, "%s: %s", call, cause);
    *vm->own.cause = '\0';
    tell_line(vm, &text);
    vm->own.host->refusals.missing = NULL;
}

void seq_refusal_tell_held(seq_vm *vm)
{
    char line[sizeof vm->own.host->refusals.held];
    if (!*vm->own.host->refusals.held)
        return;
    memcpy(line, vm->own.host->refusals.held, sizeof line);
    *vm->own.host->refusals.held = '\0';
    seq_say_at(vm, SEQ_NO_INDEX, SEQ_WARNING, line);
}
