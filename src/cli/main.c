/* seqrun, which simulates .seq scripts: from the command line to the command. */
#include "cli/commands/commands.h"
#include "cli/export/glb.h"
#include "cli/player/page.h"
#include "cli/run/output.h"
#include "cli/run/run.h"
#include "cli/run/saves.h"

#include <unistd.h>

static const char help[] =
    "usage: seqrun [COMMAND] FILE [OPTIONS]\n"
    "Simulates a .seq script or a compiled .seqc. FILE may be - for standard input.\n"
    "\n"
    "commands:\n"
    "  timeline FILE             chart what happens, and when (the default)\n"
    "  sample FILE               print property values over time as CSV\n"
    "  inspect FILE --at T       list what is running and queued at a time\n"
    "  check FILE...             report errors and warnings without running\n"
    "  test FILE...              run the expects\n"
    "  fmt FILE... [--check]     give scripts the one style, or report those without\n"
    "  watch FILE                play the script in a browser as you edit it\n"
    "  preview FILE -o OUT.html  write a page that plays the script\n"
    "  export FILE -o OUT.glb    bake the motion into glTF\n"
    "  compile FILE -o OUT.seqc  write bytecode\n"
    "  disasm FILE               list the bytecode\n"
    "  graph FILE                print the action graph for Graphviz's dot\n"
    "  easings [CURVE...]        plot the built-in easings, or the curves given\n"
    "  lsp                       be an editor's language server\n"
    "\n"
    "how the script runs:\n"
    "  --entry 'hop(hero, 2)'    what to start; default main\n"
    "  --until T                 when to stop; default at the end, or after 60s\n"
    "  --emit T:EVENT            send an event, as in 2s:day_start or '3:hero.hit(5)'\n"
    "  --set [T:]NAME=VALUE      set a top-level var, before the start or at a time\n"
    "  --answer T:ACTION=VALUE   end a host action at a time, with that result\n"
    "  --save-at T FILE          write the state at that time to a file\n"
    "  --load FILE               start from a saved state, at its time\n"
    "  --seed N                  the random seed; default 0\n"
    "  --fps N                   step in frames, as a game would; the rate of sample\n"
    "\n"
    "what is shown:\n"
    "  --format FORMAT           of the timeline: text, json, svg or trace\n"
    "  --only NAME,...           only these objects, channels, events or callees\n"
    "  --all                     do not fold alike rows\n"
    "  --width N                 columns to fill; default the terminal's\n"
    "  --at T,...                the times to sample or inspect\n"
    "  --watch hero.position,... the properties to sample; default all that change\n"
    "  --port N, --no-open       where watch listens; do not open a browser\n"
    "  -o, --output FILE         write to a file, whole or not at all\n"
    "  -h, --help, --version\n"
    "\n"
    "Times are written as 1.5, 1.5s or 250ms. The exit status is 1 if the script has\n"
    "an error or a failed expect, and 2 for wrong usage or a file that cannot be read\n"
    "or written. The manuals are seqrun(1) and seq(5).\n";

static exit_status print(const char *text)
{
    cli_output output = output_standard();
    fputs(text, output.file);
    return output_close(&output);
}

/* compile, disasm and graph. */
static exit_status program_write(FILE *file, const cli_script *script, bool *written)
{
    cli_command command = script->options->command;
    seq_format format = command == COMMAND_COMPILE  ? SEQ_FORMAT_BYTECODE
                        : command == COMMAND_DISASM ? SEQ_FORMAT_LISTING
                                                    : SEQ_FORMAT_GRAPH;
    seq_status status = seq_program_write(script->program, format, output_bytes, file);
    *written = status == SEQ_OK || status == SEQ_ERR_FILE; /* which closing the file explains */
    return *written ? STATUS_OK : fail(STATUS_FAILED, "%s", seq_status_text(status));
}

static exit_status write_output(const cli_script *script, script_writer *writer)
{
    cli_output output;
    exit_status status = output_open(&output, script, script->options->output);
    if (status != STATUS_OK)
        return status;
    cli_command command = script->options->command;
    bool written = false;
    if ((command == COMMAND_COMPILE || command == COMMAND_EXPORT) && isatty(fileno(output.file)))
        status = fail(STATUS_USAGE, "will not write a binary file to a terminal");
    else
        status = writer(output.file, script, &written);
    if (written)
        return worse(status, output_close(&output));
    output_discard(&output);
    return status;
}

/* It takes a run of its own, since the command's runs may end sooner. They report any errors. */
static exit_status write_save(const cli_script *script)
{
    cli_run run;
    exit_status status = run_start(&run, script, (run_setup){.quiet = true});
    if (status != STATUS_OK)
        return status;
    run_advance(&run, script->options->save_at);
    status = save_write(run.vm, script);
    run_stop(&run);
    return status;
}

static exit_status with_script(const cli_options *options, script_writer *writer)
{
    cli_script script;
    exit_status status = script_load(&script, options, options->files.at[0]);
    if (status != STATUS_OK)
        return status;
    if (options->save_to)
        status = write_save(&script);
    if (status == STATUS_OK)
        status = write_output(&script, writer);
    script_free(&script);
    return status;
}

static exit_status dispatch(const cli_options *options)
{
    switch (options->command) {
    case COMMAND_TIMELINE:
        return with_script(options, timeline_write);
    case COMMAND_SAMPLE:
        return with_script(options, sample_write);
    case COMMAND_INSPECT:
        return with_script(options, inspect_write);
    case COMMAND_EASINGS:
        return plot_easings(options);
    case COMMAND_COMPILE:
    case COMMAND_DISASM:
    case COMMAND_GRAPH:
        return with_script(options, program_write);
    case COMMAND_PREVIEW:
        return with_script(options, preview_write);
    case COMMAND_WATCH:
        return watch_file(options);
    case COMMAND_EXPORT:
        return with_script(options, glb_write);
    case COMMAND_CHECK:
        return check_files(options);
    case COMMAND_TEST:
        return test_files(options);
    case COMMAND_FMT:
        return format_files(options);
    case COMMAND_LSP:
        return serve_editor();
    case COMMAND_HELP:
        return print(help);
    case COMMAND_VERSION:
        return print("seqrun " SEQ_VERSION "\n");
    }
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    cli_options options;
    exit_status status = options_parse(&options, argc, argv);
    if (status == STATUS_OK)
        status = dispatch(&options);
    options_free(&options);
    return (int)status;
}
