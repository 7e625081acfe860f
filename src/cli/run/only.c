/* Matches the names of --only. An array's name stands for all its members, and an object's for its
 * copies. */
#include "cli/run/only.h"

#include <string.h>

static bool is_or_holds(const char *wanted, const char *name)
{
    size_t size = strlen(wanted);
    return strncmp(wanted, name, size) == 0 &&
           (name[size] == '\0' || name[size] == '[' || name[size] == '#');
}

/* As `patrol` or `guard.patrol`. */
static bool is_state(const char *wanted, const char *machine, const char *state)
{
    size_t size = strlen(machine);
    bool has_machine = strncmp(wanted, machine, size) == 0 && wanted[size] == '.';
    return *state && strcmp(has_machine ? wanted + size + 1 : wanted, state) == 0;
}

static bool can_be_picked(seq_kind kind)
{
    return kind == SEQ_KIND_OBJECT || kind == SEQ_KIND_CHANNEL || kind == SEQ_KIND_EVENT ||
           kind == SEQ_KIND_VAR || kind == SEQ_KIND_CLIP ||
           (kind >= SEQ_KIND_FUNCTION && kind <= SEQ_KIND_STATE);
}

static exit_status check_name(const cli_run *run, const char *wanted)
{
    if (seq_find(run->vm, wanted).id || seq_channel_find(run->vm, wanted).id)
        return STATUS_OK;
    seq_guess near = {.typed = wanted};
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(run->script->program, i, &item); i++) {
        if (!can_be_picked(item.kind))
            continue;
        if (is_state(wanted, item.owner, item.name))
            return STATUS_OK;
        seq_guess_try(&near, item.name);
    }
    return fail_guessing(&near, "--only: no object, channel, event, state or callee is named '%s'",
                         wanted);
}

exit_status only_check(const cli_run *run)
{
    const word_array *only = &run->script->options->only;
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < only->count; i++)
        status = worse(status, check_name(run, only->at[i]));
    return status;
}

bool only_keeps(const cli_run *run, const seq_activity *activity, const char *channel)
{
    const word_array *only = &run->script->options->only;
    char held[128] = "";
    if (only->count > 0 && activity->what == SEQ_WHAT_HOLD && activity->awaited.id)
        seq_value_text(run->vm,
                       (seq_value){.type = SEQ_TYPE_CHANNEL, .as.channel = activity->awaited}, held,
                       sizeof held);
    for (size_t i = 0; i < only->count; i++) {
        const char *wanted = only->at[i];
        const char *object = run_object_name(run, run_object_number(run, activity->object));
        if (is_or_holds(wanted, object) || is_or_holds(wanted, channel) ||
            (*held && is_or_holds(wanted, held)) || strcmp(wanted, activity->name) == 0 ||
            (activity->what == SEQ_WHAT_TWEEN &&
             strcmp(wanted, run_changed_name(run, activity)) == 0) ||
            is_state(wanted, activity->name, activity->state))
            return true;
    }
    return only->count == 0;
}
