/* Starts the process of a take, and does its work. */
#include "cli/player/take.h"

#include "cli/player/film.h"
#include "cli/player/json.h"
#include "cli/player/pack.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_SOURCE_BYTES ((size_t)64 << 20)
enum { LONGEST_TAKE_SECONDS = 120, MOST_PROBLEMS = 100 };

/* What the report is made from. The process ends soon, and so frees none of it. */
typedef struct take_report {
    file_set files;
    json_t *sources, *problems;
    byte_array text; /* of the latest file to be read */
} take_report;

/* The text is in base64, because it need not be UTF-8. */
static bool read_source(void *user, const char *path, seq_source *source)
{
    take_report *report = user;
    if (files_read(&report->files, path, MOST_SOURCE_BYTES, &report->text))
        return false;
    source->text = report->text.at;
    source->size = report->text.count;
    char *packed = NULL;
    size_t size;
    page_packer packer = {.file = allocated(open_memstream(&packed, &size))};
    pack_text(&packer, source->text, source->size);
    pack_finish(&packer);
    memory_file_close(packer.file);
    json_push(report->sources, json_made("{s:o, s:s}", "name", json_safe(path), "packed", packed));
    free(packed);
    return true;
}

static void add_problem(void *user, const seq_message *message)
{
    take_report *report = user;
    if (json_array_size(report->problems) < MOST_PROBLEMS)
        json_push(report->problems,
                  json_made("{s:b, s:o, s:I, s:o}", "isError", message->severity == SEQ_ERROR,
                            "file", json_safe(message->place.file), "line",
                            (json_int_t)message->place.line, "text", json_safe(message->text)));
}

/* A compilation of its own, which learns the files and their faults even if it fails. */
static void read_sources(take_report *report, const char *path)
{
    seq_source source;
    if (!read_source(report, path, &source))
        return;
    byte_array text = report->text;
    report->text = (byte_array){0};
    seq_program_destroy(seq_compile(
        text.at, text.count,
        &(seq_compile_options){
            .name = path, .import = read_source, .on_message = add_problem, .user = report}));
    free(text.at);
}

/* What the page offers as inputs. */
static json_t *declarations_json(const seq_program *program)
{
    static const char *const kinds[SEQ_KIND_COMMAND + 1] = {
        [SEQ_KIND_VAR] = "var",        [SEQ_KIND_EVENT] = "event", [SEQ_KIND_ACTION] = "action",
        [SEQ_KIND_SEQUENCE] = "entry", [SEQ_KIND_BRAIN] = "entry", [SEQ_KIND_POOL] = "entry"};
    json_t *declarations = json_made("[]");
    json_t *parameters = NULL;
    seq_declaration item;
    for (size_t i = 0; program && seq_program_declaration(program, i, &item); i++) {
        if (item.kind == SEQ_KIND_PARAMETER && parameters) {
            json_push(parameters, json_safe(item.name));
            continue;
        }
        parameters = item.kind <= SEQ_KIND_COMMAND && kinds[item.kind] ? json_made("[]") : NULL;
        if (parameters)
            json_push(declarations,
                      json_made("{s:s, s:o, s:b, s:o}", "kind", kinds[item.kind], "name",
                                json_safe(item.name), "hasValue", item.type != SEQ_TYPE_NONE,
                                "parameters", parameters));
    }
    return declarations;
}

static exit_status read_inputs(cli_options *options, const byte_array *text)
{
    json_t *inputs = json_loadb(text->at, text->count, 0, NULL);
    exit_status status =
        json_is_array(inputs) ? STATUS_OK : fail(STATUS_USAGE, "the inputs are not an array");
    for (size_t i = 0; i < json_array_size(inputs) && status == STATUS_OK; i++) {
        const char *name;
        const char *value;
        if (json_unpack(json_array_get(inputs, i), "[ss!]", &name, &value) == 0)
            status = options_add_input(options, name, copied(value));
        else
            status = fail(STATUS_USAGE, "an input is not an option with its value");
    }
    json_decref(inputs);
    return status;
}

/* The lines of standard error, without the name of seqrun before its own. */
static json_t *said_json(FILE *said)
{
    static const char lead[] = "seqrun: ";
    json_t *messages = json_made("[]");
    char *line = NULL;
    size_t room = 0;
    rewind(said);
    while (getline(&line, &room, said) > 0) {
        line[strcspn(line, "\n")] = '\0';
        json_push(messages,
                  json_safe(line + (strncmp(line, lead, strlen(lead)) == 0 ? strlen(lead) : 0)));
    }
    free(line);
    return messages;
}

static _Noreturn void make_take(const cli_take *take, const cli_options *served,
                                const byte_array *inputs)
{
    take_report report = {.sources = json_made("[]"), .problems = json_made("[]")};
    cli_options options = options_without_inputs(served);
    cli_script script;
    cli_film film;
    read_sources(&report, options.files.at[0]);
    bool compiles = read_inputs(&options, inputs) == STATUS_OK &&
                    script_load(&script, &options, options.files.at[0]) == STATUS_OK;
    bool plays = compiles && film_make(&film, &script, &report.files) == STATUS_OK;
    json_write(take->reply, json_made("{s:o, s:o, s:o, s:o}", "sources", report.sources, "problems",
                                      report.problems, "declarations",
                                      declarations_json(compiles ? script.program : NULL), "said",
                                      said_json(take->said)));
    fputc('\n', take->reply);
    if (plays)
        film_write_header(take->reply, &film);
    fputc('\n', take->reply);
    if (plays)
        film_write_packed(take->reply, &film);
    files_save(&report.files, take->files);
    _exit(fflush(take->reply) == 0 && !ferror(take->reply) && fflush(take->files) == 0
              ? STATUS_OK
              : STATUS_FAILED);
}

bool take_start(cli_take *take, const cli_options *options, const byte_array *inputs)
{
    *take = (cli_take){.reply = tmpfile(), .said = tmpfile(), .files = tmpfile()};
    fflush(NULL);
    pid_t process = take->reply && take->said && take->files ? fork() : -1;
    if (process == 0) {
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
        alarm(LONGEST_TAKE_SECONDS);
        dup2(fileno(take->said), STDERR_FILENO);
        make_take(take, options, inputs);
    }
    take->process = process > 0 ? process : 0;
    return process > 0;
}

bool take_has_ended(cli_take *take)
{
    int status = 0;
    if (take->process && waitpid(take->process, &status, WNOHANG) == 0)
        return false;
    if (take->process)
        take->is_whole = WIFEXITED(status) && WEXITSTATUS(status) == STATUS_OK;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        fprintf(take->said, "seqrun: error: the run took more than %d s; shorten it with --until\n",
                LONGEST_TAKE_SECONDS);
    take->process = 0;
    rewind(take->reply);
    rewind(take->said);
    rewind(take->files);
    return true;
}

void take_free(cli_take *take)
{
    if (take->process) {
        kill(take->process, SIGKILL);
        waitpid(take->process, NULL, 0);
    }
    FILE *files[] = {take->reply, take->said, take->files};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i])
            fclose(files[i]);
    *take = (cli_take){0};
}
