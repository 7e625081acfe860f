/* A host action is bound only while an answer is on offer for it. The first call to begin takes
 * that answer, and waits for its time. */
#include "cli/run/answers.h"

#include "cli/run/expression.h"

#include <stdlib.h>
#include <string.h>

typedef enum answer_stage { ANSWER_EARLY, ANSWER_OFFERED, ANSWER_TAKEN, ANSWER_GIVEN } answer_stage;

typedef struct pending_answer {
    timed_answer asked;
    answer_table *table;
    answer_stage stage;
    cli_expression result;
    seq_token token; /* of the call that took it, like the next */
    uint32_t activity;
} pending_answer;

static void give(pending_answer *answer)
{
    answer->stage = ANSWER_GIVEN;
    seq_action_finish(answer->table->vm, answer->token,
                      answer->asked.value ? &answer->result.value : NULL);
}

static seq_callback take;

/* Binds the action to the earliest answer that is on offer for it, or unbinds it. */
static void bind_next(answer_table *answers, const char *action)
{
    pending_answer *next = NULL;
    for (size_t i = 0; i < answers->count && !next; i++)
        if (answers->at[i].stage == ANSWER_OFFERED &&
            strcmp(answers->at[i].asked.action, action) == 0)
            next = &answers->at[i];
    seq_bind_action(answers->vm, action, next ? &(seq_host_action){.begin = take} : NULL, next);
}

static void take(void *user, seq_vm *vm, seq_call *call)
{
    pending_answer *answer = user;
    answer->stage = ANSWER_TAKEN;
    answer->token = call->token;
    answer->activity = answer->table->last_begun;
    bind_next(answer->table, answer->asked.action);
    if (seq_now(vm) >= answer->asked.time)
        give(answer);
}

/* An answer goes on offer one flick early, so that a call at its first instant finds it. */
static seq_time due_time(const pending_answer *answer)
{
    if (answer->stage == ANSWER_EARLY)
        return answer->asked.from - 1;
    return answer->stage == ANSWER_GIVEN || answer->asked.time <= seq_now(answer->table->vm)
               ? SEQ_NEVER
               : answer->asked.time;
}

seq_time answers_next(const answer_table *answers)
{
    seq_time next = SEQ_NEVER;
    for (size_t i = 0; i < answers->count; i++)
        next = due_time(&answers->at[i]) < next ? due_time(&answers->at[i]) : next;
    return next;
}

void answers_give(answer_table *answers)
{
    seq_time now = seq_now(answers->vm);
    for (size_t i = 0; i < answers->count; i++) {
        pending_answer *answer = &answers->at[i];
        if (answer->stage == ANSWER_EARLY && due_time(answer) <= now) {
            answer->stage = ANSWER_OFFERED;
            bind_next(answers, answer->asked.action);
        } else if (answer->stage == ANSWER_TAKEN && answer->asked.time <= now) {
            give(answer);
        }
    }
}

void answers_note_trace(answer_table *answers, seq_moment moment, const seq_activity *activity)
{
    if (moment == SEQ_BEGAN)
        answers->last_begun = activity->id;
    for (size_t i = 0; moment == SEQ_ENDED && i < answers->count; i++)
        if (answers->at[i].stage == ANSWER_TAKEN && answers->at[i].activity == activity->id)
            answers->at[i].stage = ANSWER_GIVEN;
}

bool answers_are_awaited(const answer_table *answers)
{
    for (size_t i = 0; i < answers->count; i++)
        if (answers->at[i].stage == ANSWER_TAKEN)
            return true;
    return false;
}

/* An object is given by its name, and anything else as an expression. */
static exit_status compute_result(pending_answer *answer, seq_type type)
{
    const timed_answer *asked = &answer->asked;
    if (type == SEQ_TYPE_NONE && asked->value)
        return fail(STATUS_USAGE, "--answer: '%s' has no result, and takes no value",
                    asked->action);
    if (type == SEQ_TYPE_NONE)
        return STATUS_OK;
    if (!asked->value)
        return fail(STATUS_USAGE, "--answer: '%s' has a result; write %s=VALUE", asked->action,
                    asked->action);
    seq_object object =
        type == SEQ_TYPE_OBJECT ? seq_find(answer->table->vm, asked->value) : (seq_object){0};
    if (object.id)
        answer->result.value = seq_object_value(object);
    else
        expression_compute(&answer->result, asked->value);
    seq_type given = answer->result.value.type;
    if (given == type || (given == SEQ_TYPE_VEC2 && type == SEQ_TYPE_VEC3))
        return STATUS_OK;
    return fail(STATUS_USAGE, "--answer: '%s' cannot answer '%s': %s", asked->value, asked->action,
                answer->result.mistake ? answer->result.mistake : "its result has another type");
}

static exit_status prepare(pending_answer *answer, const seq_program *program)
{
    seq_guess near = {.typed = answer->asked.action};
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(program, i, &item); i++) {
        if (item.kind != SEQ_KIND_ACTION)
            continue;
        if (strcmp(item.name, near.typed) == 0)
            return compute_result(answer, item.type);
        seq_guess_try(&near, item.name);
    }
    return fail_guessing(&near, "--answer: no extern action is named '%s'", near.typed);
}

exit_status answers_start(answer_table *answers, const cli_script *script, seq_vm *vm)
{
    size_t count = script->options->answers.count;
    *answers = (answer_table){vm, allocate(count, sizeof(pending_answer)), count, 0};
    for (size_t i = 0; i < count; i++) {
        timed_answer asked = script->options->answers.at[i];
        size_t slot = i;
        for (; slot > 0 && answers->at[slot - 1].asked.time > asked.time; slot--)
            answers->at[slot] = answers->at[slot - 1];
        answers->at[slot] = (pending_answer){.asked = asked, .table = answers};
    }
    for (size_t i = 0; i < count; i++)
        if (prepare(&answers->at[i], script->program) != STATUS_OK)
            return STATUS_USAGE;
    answers_give(answers);
    return STATUS_OK;
}

void answers_free(answer_table *answers)
{
    for (size_t i = 0; i < answers->count; i++)
        expression_free(&answers->at[i].result);
    free(answers->at);
}
