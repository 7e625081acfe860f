/* --answer: plays the host's part in single calls of host actions. The stand-ins answer the rest.
 */
#ifndef CLI_RUN_ANSWERS_H
#define CLI_RUN_ANSWERS_H

#include "cli/run/script.h"

/* It must stay at one address. */
typedef struct answer_table {
    seq_vm *vm;
    struct pending_answer *at; /* one for each --answer, earliest first */
    size_t count;
    uint32_t last_begun; /* the id of the latest activity to begin */
} answer_table;

/* Says what is wrong, if anything. Free the table either way, after the VM. */
exit_status answers_start(answer_table *answers, const cli_script *script, seq_vm *vm);
void answers_free(answer_table *answers);

/* The next time at which answers_give has work, or SEQ_NEVER. */
seq_time answers_next(const answer_table *answers);
/* Does what is due at the VM's time. */
void answers_give(answer_table *answers);
/* Tells of a trace, so that a call that is cancelled gets no answer. */
void answers_note_trace(answer_table *answers, seq_moment moment, const seq_activity *activity);
/* Whether a call is waiting for its answer. */
bool answers_are_awaited(const answer_table *answers);

#endif
