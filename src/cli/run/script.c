/* Compiles a file or standard input, together with the statements from the command line. */
#include "cli/run/script.h"

#include "cli/run/messages.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct script_loader {
    const cli_script *script;
    seq_status status;
    bool script_is_wrong;
    char *mistake; /* the first error in a command */
} script_loader;

static void add_command(cli_script *script, const char *option, const char *lead, const char *value)
{
    char *text = formatted("%s%s", lead, value);
    seq_source command = {formatted("%s '%s'", option, value), text, strlen(text)};
    array_push(script->commands, command);
}

static void add_commands(cli_script *script)
{
    const cli_options *options = script->options;
    for (size_t i = 0; i < options->sets.count; i++)
        add_command(script, "--set", "", options->sets.at[i]);
    if (options->entry)
        add_command(script, "--entry", "spawn on main call ", options->entry);
    script->first_timed = script->commands.count;
    for (size_t i = 0; i < options->timed.count; i++) {
        const timed_statement *timed = &options->timed.at[i];
        add_command(script, timed->is_event ? "--emit" : "--set", timed->is_event ? "emit " : "",
                    timed->text);
    }
}

void script_free(cli_script *script)
{
    for (size_t i = 0; i < script->commands.count; i++) {
        free((char *)script->commands.at[i].name);
        free((char *)script->commands.at[i].text);
    }
    free(script->commands.at);
    seq_program_destroy(script->program);
}

bool script_is_command(const cli_script *script, const char *file)
{
    for (size_t i = 0; i < script->commands.count; i++)
        if (strcmp(file, script->commands.at[i].name) == 0)
            return true;
    return false;
}

size_t script_file_count(const cli_script *script)
{
    size_t count = 0;
    for (seq_source source; seq_program_source(script->program, count, &source);)
        count++;
    return count - script->commands.count;
}

static void on_compile_message(void *user, const seq_message *message)
{
    script_loader *loader = user;
    if (!script_is_command(loader->script, message->place.file)) {
        loader->script_is_wrong |= message->severity == SEQ_ERROR;
        message_show(message);
    } else if (message->severity == SEQ_ERROR && !loader->mistake) {
        loader->mistake = formatted("%s: %s", message->place.file, message->text);
    }
}

const char *script_read_input(char **bytes, size_t *size)
{
    ARRAY(char) text = {0};
    do {
        array_reserve(text, text.count + BUFSIZ);
        text.count += fread(text.at + text.count, 1, text.capacity - text.count - 1, stdin);
    } while (text.count + 1 == text.capacity && text.count < MOST_INPUT_BYTES);
    text.at[text.count] = '\0';
    *bytes = text.at;
    *size = text.count;
    return ferror(stdin) ? strerror(errno) : NULL;
}

static seq_program *compile_input(const seq_compile_options *settings)
{
    char *text;
    size_t size;
    const char *fault = script_read_input(&text, &size);
    seq_program *program = NULL;
    if (fault) {
        fail(STATUS_USAGE, "cannot read standard input: %s", fault);
        *settings->status = SEQ_ERR_FILE;
    } else {
        program = seq_compile(text, size, settings);
    }
    free(text);
    return program;
}

static exit_status failure_status(const script_loader *loader)
{
    if (loader->mistake && !loader->script_is_wrong)
        return fail(STATUS_USAGE, "%s", loader->mistake);
    return loader->status == SEQ_ERR_FILE ? STATUS_USAGE : STATUS_FAILED;
}

exit_status script_load(cli_script *script, const cli_options *options, const char *path)
{
    bool is_piped = strcmp(path, "-") == 0;
    *script = (cli_script){.options = options, .path = path, .name = is_piped ? "<stdin>" : path};
    script_loader loader = {.script = script};
    add_commands(script);
    seq_compile_options settings = {
        .name = script->name,
        .commands = script->commands.at,
        .command_count = script->commands.count,
        .on_message = on_compile_message,
        .user = &loader,
        .status = &loader.status,
    };
    script->program = is_piped ? compile_input(&settings) : seq_compile_file(path, &settings);
    exit_status status = script->program ? STATUS_OK : failure_status(&loader);
    free(loader.mistake);
    if (status != STATUS_OK)
        script_free(script);
    return status;
}
