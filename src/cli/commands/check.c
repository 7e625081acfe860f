/* seqrun check and seqrun test, which pass judgement on each of several files. */
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/run/output.h"
#include "cli/timeline/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MISSES_SHOWN = 20 };

/* The expects of a script's main file. */
typedef struct expect_table {
    seq_source source;
    name_table places; /* numbers them by line and column */
    ARRAY(struct expectation {
        seq_place place;
        bool is_reached;
    })
    all;
} expect_table;

static exit_status judge_file(const cli_options *options, const char *path,
                              exit_status (*judge)(const cli_script *))
{
    cli_script script;
    exit_status status = script_load(&script, options, path);
    if (status != STATUS_OK)
        return status;
    status = judge(&script);
    script_free(&script);
    return status;
}

/* Making a VM computes the initial values, and so shows the faults in them. */
static exit_status check_script(const cli_script *script)
{
    cli_run run;
    exit_status status = run_start(&run, script, (run_setup){.idle = true});
    return status == STATUS_OK ? run_stop(&run) : status;
}

exit_status check_files(const cli_options *options)
{
    exit_status status = STATUS_OK;
    for (size_t i = 0; i < options->files.count; i++)
        status = worse(status, judge_file(options, options->files.at[i], check_script));
    return status;
}

static void note_expect(expect_table *expects, seq_place place, bool is_reached)
{
    if (strcmp(place.file, expects->source.name) != 0)
        return;
    const uint32_t key[] = {place.line, place.column};
    name_id number = names_add_key(&expects->places, key, sizeof key);
    if (number == expects->all.count)
        array_push(expects->all, (struct expectation){.place = place});
    expects->all.at[number].is_reached = is_reached;
}

static void list_expects(expect_table *expects, const seq_program *program)
{
    seq_program_source(program, 0, &expects->source);
    seq_declaration item;
    for (size_t i = 0; seq_program_declaration(program, i, &item); i++)
        if (item.kind == SEQ_KIND_EXPECT)
            note_expect(expects, item.place, false);
}

static void watch_expects(void *user, const cli_run *run, seq_moment moment,
                          const seq_activity *activity)
{
    (void)run;
    if (moment == SEQ_HAPPENED && activity->what == SEQ_WHAT_EXPECT)
        note_expect(user, activity->place, true);
}

static exit_status report_misses(const expect_table *expects)
{
    if (expects->all.count == 0) {
        source_error(&expects->source, 1, 1, "there is no expect in this file, so nothing to test");
        return STATUS_FAILED;
    }
    size_t misses = 0;
    for (size_t i = 0; i < expects->all.count; i++) {
        seq_place place = expects->all.at[i].place;
        if (!expects->all.at[i].is_reached && ++misses <= MOST_MISSES_SHOWN)
            source_error(&expects->source, place.line, place.column,
                         "this expect was never reached");
    }
    if (misses > MOST_MISSES_SHOWN)
        note("further expects not reached: %s", count_text(misses - MOST_MISSES_SHOWN).text);
    return misses > 0 ? STATUS_FAILED : STATUS_OK;
}

static void explain_waiting(const cli_run *run)
{
    note("the run was left waiting at %s s", rounded_seconds_text(run->end, 6).text);
    cli_screen screen = screen_make(stderr, run->script->options);
    waiting_write(&screen, run);
}

static exit_status test_script(const cli_script *script)
{
    expect_table expects = {0};
    list_expects(&expects, script->program);
    cli_run run;
    exit_status status = run_start(
        &run, script, (run_setup){.prints = true, .watcher = watch_expects, .user = &expects});
    if (status == STATUS_OK) {
        run_play(&run, script->options->until);
        status = report_misses(&expects);
        if (status != STATUS_OK && run.reason == END_WAITING)
            explain_waiting(&run);
        status = worse(status, run_stop(&run));
    }
    names_free(&expects.places);
    free(expects.all.at);
    return status;
}

exit_status test_files(const cli_options *options)
{
    cli_output output = output_standard();
    exit_status status = STATUS_OK;
    size_t passed = 0;
    for (size_t i = 0; i < options->files.count; i++) {
        exit_status verdict = judge_file(options, options->files.at[i], test_script);
        char *name = safe_text(options->files.at[i]);
        fprintf(output.file, "%s %s\n", verdict == STATUS_OK ? "ok  " : "FAIL", name);
        free(name);
        passed += verdict == STATUS_OK;
        status = worse(status, verdict);
    }
    fprintf(output.file, "%zu passed, %zu failed\n", passed, options->files.count - passed);
    return worse(status, output_close(&output));
}
