/* Run-time errors, and the budget that stops a script from running on while no time passes.
 *
 * Work adds to a debt, which the VM's time forgives: at a base rate, and faster for each live
 * task. Neither depends on where steps end. */
#include "vm/vm.h"

enum {
    FORGIVEN_A_SECOND = 10000000,
    FORGIVEN_A_SECOND_A_TASK = 50000,
    /* A few tasks have no business with many instants; this stops tiny delays early. */
    COST_OF_AN_INSTANT = 512,
    FEW_TASKS = 64,
    /* So many jobs may run away before all that share their budget stop, for that moment. */
    MOST_RUNAWAYS = 4,
    MOST_NOTES = 8,
};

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

SEQ_HOT void seq_budget_settle(seq_vm *vm, seq_context *root, uint32_t tasks)
{
    seq_time passed = vm->motion.now - root->settled;
    double rate = FORGIVEN_A_SECOND + FORGIVEN_A_SECOND_A_TASK * (double)tasks;
    double forgiven = (double)passed * (1 / (double)SEQ_SECOND) * rate;
    root->debt = forgiven < (double)root->debt ? root->debt - (int64_t)forgiven : 0;
    if (!root->debt || passed > SEQ_SECOND / 1000)
        root->runaways = 0;
    if (root->shortages && root->shortages < SEQ_MOST_SHORTAGES &&
        vm->motion.now / SEQ_SECOND != root->settled / SEQ_SECOND)
        root->shortages = 0;
    if (tasks < FEW_TASKS && root->debt)
        root->debt += COST_OF_AN_INSTANT;
    root->settled = vm->motion.now;
    root->instant = (uint32_t)vm->motion.instant;
}

seq_status seq_budget_charge_host(seq_vm *vm)
{
    seq_context *root = &vm->contexts.at[vm->host_context];
    if (root->instant != (uint32_t)vm->motion.instant)
        seq_budget_settle(vm, root, vm->tasks.live);
    if (root->debt >= (int64_t)vm->limits.work)
        return seq_refuse(vm, SEQ_ERR_LIMIT,
                          "callbacks keep starting work while little or no time passes");
    root->debt += SEQ_COST_JOB;
    return SEQ_OK;
}

static size_t note_calls(const seq_vm *vm, uint32_t task, seq_note notes[MOST_NOTES])
{
    size_t count = 0;
    for (uint32_t i = vm->own.returns.count; i-- && count < MOST_NOTES;)
        notes[count++] = (seq_note){vm->program->code.at[vm->own.returns.at[i].pc - 1].place,
                                    "called from here"};
    for (; task && count < MOST_NOTES; task = seq_task_at(vm, task)->parent)
        if (seq_task_at(vm, task)->kind == SEQ_TASK_CALL)
            notes[count++] =
                (seq_note){seq_task_offset(vm, seq_task_at(vm, task)->parent), "called from here"};
    if (count == MOST_NOTES)
        notes[count - 1] = (seq_note){SEQ_NO_INDEX, "further calls are left out"};
    return count;
}

static void send_report(seq_vm *vm, const seq_report *report)
{
    seq_phase phase = vm->own.phase;
    vm->own.phase = SEQ_PHASE_WATCHED;
    SEQ_CALL_HOST(&vm->own.float_mode,
                  seq_report_send((seq_reporter){vm->own.options.on_message, vm->own.options.user},
                                  vm->program, report));
    vm->own.phase = phase;
}

void seq_say_at(seq_vm *vm, seq_offset place, seq_severity severity, const char *text)
{
    send_report(vm, &(seq_report){.severity = severity, .place = place, .text = text});
}

void seq_say(seq_vm *vm, uint32_t task, seq_severity severity, const char *text)
{
    seq_note notes[MOST_NOTES];
    seq_report report = {.severity = severity,
                         .place = seq_task_offset(vm, task),
                         .text = text,
                         .notes = notes,
                         .note_count = severity == SEQ_ERROR ? note_calls(vm, task, notes) : 0};
    send_report(vm, &report);
}

static seq_context *task_root(const seq_vm *vm, uint32_t task)
{
    return &vm->contexts.at[seq_task_context(vm, task)->root];
}

static void report_fault(seq_vm *vm, uint32_t task, bool stops_all)
{
    /* What the host calls from its callbacks may leave another cause. */
    char cause[sizeof vm->own.cause];
    seq_text text = {.at = cause, .capacity = sizeof cause};
    seq_text_format(&text, "%s%s", vm->own.cause,
                    stops_all ? "; jobs that share its budget are stopped too" : "");
    if (seq_is_traced(vm))
        seq_trace_mark(
            vm, task, (seq_activity){.what = SEQ_WHAT_ERROR, .outcome = SEQ_FAILED, .text = cause});
    seq_say(vm, task, SEQ_ERROR, cause);
}

static void cancel_for_fault(seq_vm *vm, uint32_t task, bool whole_job)
{
    vm->own.returns.count = 0;
    while (seq_task_at(vm, task)->parent &&
           (whole_job || seq_task_at(vm, task)->kind != SEQ_TASK_ASYNC))
        task = seq_task_at(vm, task)->parent;
    seq_task_close(vm, task, SEQ_WAIT_FAILED, SEQ_TELLS_NOW);
}

/* Counts a job that has passed a limit; true if that is the one that stops the rest. */
static bool count_shortage(seq_context *root)
{
    return root->shortages < SEQ_MOST_SHORTAGES && ++root->shortages == SEQ_MOST_SHORTAGES;
}

void seq_task_fail(seq_vm *vm, uint32_t task, seq_status status)
{
    bool limit = status == SEQ_ERR_MEMORY || status == SEQ_ERR_LIMIT;
    if (status == SEQ_ERR_MEMORY)
        seq_refuse(vm, status, SEQ_NO_MEMORY_CAUSE);
    if (vm->own.fault != SEQ_ERR_MEMORY)
        vm->own.fault = limit ? status : SEQ_ERR_SCRIPT;
    seq_context *root = task_root(vm, task);
    root->debt += SEQ_COST_ERROR;
    report_fault(vm, task, limit && count_shortage(root));
    cancel_for_fault(vm, task, limit);
}

void seq_task_run_away(seq_vm *vm, uint32_t task)
{
    seq_context *root = task_root(vm, task);
    root->debt = (int64_t)vm->limits.work;
    if (vm->own.fault == SEQ_OK)
        vm->own.fault = SEQ_ERR_LIMIT;
    bool is_news = root->shortages < SEQ_MOST_SHORTAGES && root->runaways < MOST_RUNAWAYS;
    bool stops_all = count_shortage(root);
    if (is_news) {
        /* The other jobs that share the budget get the rest. */
        if (++root->runaways < MOST_RUNAWAYS)
            root->debt -= root->debt / 10;
        seq_refuse(
            vm, SEQ_ERR_LIMIT,
            "the script runs on while little or no time passes, and has met the limit on work");
        report_fault(vm, task, stops_all || root->runaways == MOST_RUNAWAYS);
    }
    cancel_for_fault(vm, task, true);
}
