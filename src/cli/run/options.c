/* Reads the command line, and refuses an option that would do nothing for the command. */
#include "cli/run/options.h"

#include "cli/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_TIME 1e9 /* seconds */
#define HIGHEST_FPS 1e6

/* clang-format off */
typedef enum option_id {
    OPTION_ENTRY = 1, OPTION_UNTIL, OPTION_SEED, OPTION_FPS, OPTION_EMIT, OPTION_SET, OPTION_ANSWER,
    OPTION_FORMAT, OPTION_AT, OPTION_WATCH, OPTION_ONLY, OPTION_ALL, OPTION_WIDTH, OPTION_PORT,
    OPTION_NO_OPEN, OPTION_LOAD, OPTION_SAVE_AT, OPTION_CHECK, OPTION_OUTPUT, OPTION_HELP, OPTION_VERSION
} option_id;
/* clang-format on */

/* In the order of their ids. */
static const struct option long_options[] = {
    {"entry", required_argument, NULL, OPTION_ENTRY},
    {"until", required_argument, NULL, OPTION_UNTIL},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"fps", required_argument, NULL, OPTION_FPS},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"set", required_argument, NULL, OPTION_SET},
    {"answer", required_argument, NULL, OPTION_ANSWER},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"at", required_argument, NULL, OPTION_AT},
    {"watch", required_argument, NULL, OPTION_WATCH},
    {"only", required_argument, NULL, OPTION_ONLY},
    {"all", no_argument, NULL, OPTION_ALL},
    {"width", required_argument, NULL, OPTION_WIDTH},
    {"port", required_argument, NULL, OPTION_PORT},
    {"no-open", no_argument, NULL, OPTION_NO_OPEN},
    {"load", required_argument, NULL, OPTION_LOAD},
    {"save-at", required_argument, NULL, OPTION_SAVE_AT},
    {"check", no_argument, NULL, OPTION_CHECK},
    {"output", required_argument, NULL, OPTION_OUTPUT},
    {"help", no_argument, NULL, OPTION_HELP},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

#define WITH(name) (1U << OPTION_##name)
#define WITH_INPUTS (WITH(ENTRY) | WITH(UNTIL) | WITH(SEED) | WITH(EMIT) | WITH(SET) | WITH(ANSWER))
#define WITH_RUN (WITH_INPUTS | WITH(FPS) | WITH(LOAD))
#define WITH_ONE_RUN (WITH_RUN | WITH(SAVE_AT))
#define WITH_VIEW (WITH(ONLY) | WITH(ALL) | WITH(WIDTH) | WITH(OUTPUT))

typedef struct command_form {
    const char *name;
    unsigned takes, needs; /* sets of options */
    size_t least_files, most_files;
} command_form;

static const command_form forms[] = {
    [COMMAND_TIMELINE] = {"timeline", WITH_ONE_RUN | WITH_VIEW | WITH(FORMAT), 0, 1, 1},
    [COMMAND_SAMPLE] = {"sample", WITH_ONE_RUN | WITH(AT) | WITH(WATCH) | WITH(OUTPUT), 0, 1, 1},
    [COMMAND_INSPECT] = {"inspect", WITH_ONE_RUN | WITH_VIEW | WITH(AT), WITH(AT), 1, 1},
    [COMMAND_CHECK] = {"check", WITH(SEED), 0, 1, SIZE_MAX},
    [COMMAND_TEST] = {"test", WITH_RUN, 0, 1, SIZE_MAX},
    [COMMAND_COMPILE] = {"compile", WITH(OUTPUT), WITH(OUTPUT), 1, 1},
    [COMMAND_DISASM] = {"disasm", WITH(OUTPUT), 0, 1, 1},
    [COMMAND_GRAPH] = {"graph", WITH(OUTPUT), 0, 1, 1},
    [COMMAND_PREVIEW] = {"preview", WITH_ONE_RUN | WITH(ONLY) | WITH(ALL) | WITH(OUTPUT),
                         WITH(OUTPUT), 1, 1},
    [COMMAND_EXPORT] = {"export", WITH_ONE_RUN | WITH(OUTPUT), WITH(OUTPUT), 1, 1},
    [COMMAND_WATCH] = {"watch", WITH_RUN | WITH(ONLY) | WITH(ALL) | WITH(PORT) | WITH(NO_OPEN), 0,
                       1, 1},
    [COMMAND_EASINGS] = {"easings", WITH(WIDTH), 0, 0, SIZE_MAX},
    [COMMAND_FMT] = {"fmt", WITH(CHECK), 0, 1, SIZE_MAX},
    [COMMAND_LSP] = {"lsp", 0, 0, 0, 0},
};

static const char *option_name(option_id id)
{
    return long_options[id - OPTION_ENTRY].name;
}

/* ---- Values ------------------------------------------------------------------------------- */

/* A decimal number with no sign, as in a script. Gives what follows it, or NULL. */
static const char *read_number(const char *text, double *number)
{
    char *rest;
    *number = strtod(text, &rest);
    size_t size = (size_t)(rest - text);
    bool is_plain = size > 0 && !strchr("+-", *text) && strspn(text, "0123456789.eE+-") >= size;
    return is_plain ? rest : NULL;
}

static exit_status read_time(option_id id, const char *text, seq_time *time)
{
    double seconds;
    const char *unit = read_number(text, &seconds);
    if (!unit || (*unit && strcmp(unit, "s") != 0 && strcmp(unit, "ms") != 0))
        return fail(STATUS_USAGE, "--%s: '%s' is not a time; write it as 1.5, 1.5s or 250ms",
                    option_name(id), text);
    if (*unit == 'm')
        seconds /= 1000;
    if (seconds > LONGEST_TIME)
        return fail(STATUS_USAGE, "--%s: %s is past the limit of %.0f s", option_name(id), text,
                    LONGEST_TIME);
    *time = llround(seconds * (double)SEQ_SECOND);
    return STATUS_OK;
}

static exit_status read_whole(option_id id, const char *text, uint64_t least, uint64_t most,
                              uint64_t *number)
{
    char *rest;
    errno = 0;
    *number = strtoull(text, &rest, 10);
    if (isdigit((unsigned char)*text) && !*rest && !errno && *number >= least && *number <= most)
        return STATUS_OK;
    return fail(STATUS_USAGE, "--%s: '%s' is not a whole number from %ju to %ju", option_name(id),
                text, (uintmax_t)least, (uintmax_t)most);
}

static char *trimmed(char *text)
{
    for (size_t size = strlen(text); size > 0 && text[size - 1] == ' '; size--)
        text[size - 1] = '\0';
    return text + strspn(text, " ");
}

static void read_words(char *text, word_array *words)
{
    while (text) {
        const char *word = trimmed(text_cut(&text, ','));
        array_push(*words, word);
    }
}

static exit_status read_times(cli_options *options, char *text)
{
    while (text) {
        seq_time time = 0;
        if (read_time(OPTION_AT, trimmed(text_cut(&text, ',')), &time) != STATUS_OK)
            return STATUS_USAGE;
        array_push(options->at, time);
    }
    return STATUS_OK;
}

static exit_status read_fps(cli_options *options, const char *text)
{
    const char *rest = read_number(text, &options->fps);
    if (rest && !*rest && options->fps > 0 && options->fps <= HIGHEST_FPS)
        return STATUS_OK;
    return fail(STATUS_USAGE, "--fps: '%s' is not a number above 0 and up to %.0f", text,
                HIGHEST_FPS);
}

/* `text` is TIME:STATEMENT. */
static exit_status read_timed(cli_options *options, option_id id, char *text)
{
    timed_statement added = {.is_event = id == OPTION_EMIT};
    if (read_time(id, trimmed(text_cut(&text, ':')), &added.time) != STATUS_OK)
        return STATUS_USAGE;
    added.text = text;
    array_push(options->timed, added);
    timed_statement *slot = &options->timed.at[options->timed.count - 1];
    for (; slot > options->timed.at && slot[-1].time > added.time; slot--)
        slot[0] = slot[-1];
    *slot = added;
    return STATUS_OK;
}

static exit_status read_emit(cli_options *options, char *text)
{
    if (!strchr(text, ':'))
        return fail(STATUS_USAGE, "--emit: '%s' is not TIME:EVENT, such as 2s:day_start", text);
    return read_timed(options, OPTION_EMIT, text);
}

static exit_status read_set(cli_options *options, char *text)
{
    if (!strchr(text, '='))
        return fail(STATUS_USAGE, "--set: '%s' is not NAME=VALUE, such as score=3", text);
    if (text[strcspn(text, ":=")] == ':')
        return read_timed(options, OPTION_SET, text);
    array_push(options->sets, text);
    return STATUS_OK;
}

static exit_status read_answer(cli_options *options, char *text)
{
    if (text[strcspn(text, ":=")] != ':')
        return fail(STATUS_USAGE, "--answer: '%s' is not TIME:ACTION=VALUE, such as 2s:ask=true",
                    text);
    char *time = text_cut(&text, ':');
    char *dots = strstr(time, "..");
    timed_answer answer = {.action = trimmed(text_cut(&text, '='))};
    answer.value = text;
    if (dots) {
        *dots = '\0';
        if (read_time(OPTION_ANSWER, trimmed(time), &answer.from) != STATUS_OK)
            return STATUS_USAGE;
    }
    if (read_time(OPTION_ANSWER, trimmed(dots ? dots + 2 : time), &answer.time) != STATUS_OK)
        return STATUS_USAGE;
    if (answer.from > answer.time)
        return fail(STATUS_USAGE, "--answer: the answer to '%s' comes before its call",
                    answer.action);
    array_push(options->answers, answer);
    return STATUS_OK;
}

static exit_status read_format(cli_options *options, const char *text)
{
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_SVG] = "svg",
                                        [FORMAT_TRACE] = "trace"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(text, names[i]) == 0) {
            options->format = (timeline_format)i;
            return STATUS_OK;
        }
    }
    return fail(STATUS_USAGE, "--format: '%s' is not text, json, svg or trace", text);
}

static exit_status read_option(cli_options *options, option_id id, char *text)
{
    if (WITH_INPUTS & 1U << id)
        array_push(options->inputs, (run_input){option_name(id), copied(text)});
    switch (id) {
    case OPTION_UNTIL:
        return read_time(id, text, &options->until);
    case OPTION_SEED:
        return read_whole(id, text, 0, UINT64_MAX, &options->seed);
    case OPTION_WIDTH:
        return read_whole(id, text, LEAST_WIDTH, MOST_WIDTH, &options->width);
    case OPTION_FPS:
        return read_fps(options, text);
    case OPTION_EMIT:
        return read_emit(options, text);
    case OPTION_SET:
        return read_set(options, text);
    case OPTION_ANSWER:
        return read_answer(options, text);
    case OPTION_SAVE_AT:
        return read_time(id, text, &options->save_at);
    case OPTION_LOAD:
        options->load = text;
        break;
    case OPTION_PORT:
        return read_whole(id, text, 0, UINT16_MAX, &options->port);
    case OPTION_FORMAT:
        return read_format(options, text);
    case OPTION_AT:
        return read_times(options, text);
    case OPTION_WATCH:
        read_words(text, &options->watch);
        break;
    case OPTION_ONLY:
        read_words(text, &options->only);
        break;
    case OPTION_ENTRY:
        options->entry = text;
        break;
    case OPTION_OUTPUT:
        options->output = text;
        break;
    case OPTION_ALL:
        options->all = true;
        break;
    case OPTION_NO_OPEN:
        options->no_open = true;
        break;
    case OPTION_CHECK:
        options->check = true;
        break;
    case OPTION_HELP:
    case OPTION_VERSION:
        break;
    }
    return STATUS_OK;
}

/* ---- The line as a whole ------------------------------------------------------------------ */

/* `word` is the argument that getopt_long stopped at. */
static exit_status refuse_option(int complaint, char *word)
{
    if (complaint == ':')
        return fail(STATUS_USAGE, "%s needs a value", word);
    if (optopt > OPTION_VERSION || optopt < 0)
        return fail(STATUS_USAGE, "unknown option -%c; see seqrun --help", optopt);
    word[strcspn(word, "=")] = '\0';
    if (optopt != 0)
        return fail(STATUS_USAGE, "%s takes no value", word);
    seq_guess near = {.typed = word + strspn(word, "-")};
    for (const struct option *option = long_options; option->name; option++)
        seq_guess_try(&near, option->name);
    return fail_guessing(&near, "unknown option %s%s", word,
                         near.best ? "" : "; see seqrun --help");
}

/* Takes the command from the head of the words, where it may be left out. */
static exit_status read_command(cli_options *options, char **words, size_t count)
{
    seq_guess near = {.typed = count > 0 ? words[0] : ""};
    size_t first_file = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        seq_guess_try(&near, forms[i].name);
        if (strcmp(near.typed, forms[i].name) == 0) {
            options->command = (cli_command)i;
            first_file = 1;
        }
    }
    bool is_meant = count > 1 || near.best;
    if (first_file == 0 && is_meant && access(near.typed, F_OK) != 0 && !strchr(near.typed, '.'))
        return fail_guessing(&near, "unknown command '%s'%s", near.typed,
                             near.best ? "" : "; see seqrun --help");
    for (size_t i = first_file; i < count; i++)
        array_push(options->files, words[i]);
    return STATUS_OK;
}

static exit_status check_form(const cli_options *options, unsigned given)
{
    const command_form *form = &forms[options->command];
    if (options->files.count < form->least_files)
        return fail(STATUS_USAGE, "no script was named; see seqrun --help");
    if (options->files.count > 0 && form->most_files == 0)
        return fail(STATUS_USAGE, "%s takes no file", form->name);
    if (options->files.count > form->most_files)
        return fail(STATUS_USAGE, "%s takes one file, and '%s' is a second", form->name,
                    options->files.at[1]);
    for (option_id id = OPTION_ENTRY; id <= OPTION_OUTPUT; id++) {
        if (given & ~form->takes & 1U << id)
            return fail(STATUS_USAGE, "%s does not take --%s", form->name, option_name(id));
        if (~given & form->needs & 1U << id)
            return fail(STATUS_USAGE, "%s needs %s", form->name,
                        id == OPTION_AT ? "a time: --at T" : "a file to write: -o FILE");
    }
    if (options->load && given & WITH(SEED))
        return fail(STATUS_USAGE,
                    "--load takes no --seed, since a save has its own random streams");
    if (options->save_at > options->until)
        return fail(STATUS_USAGE, "--save-at names a time after --until");
    if (options->at.count > 0 && options->at.at[options->at.count - 1] > options->until)
        return fail(STATUS_USAGE, "--at names a time after --until");
    return STATUS_OK;
}

static int compare_times(const void *a, const void *b)
{
    seq_time first = *(const seq_time *)a;
    seq_time second = *(const seq_time *)b;
    return (first > second) - (first < second);
}

exit_status options_parse(cli_options *options, int argc, char **argv)
{
    *options = (cli_options){.until = SEQ_NEVER};
    unsigned given = 0;
    for (int found; (found = getopt_long(argc, argv, ":ho:", long_options, NULL)) != -1;) {
        if (found == '?' || found == ':')
            return refuse_option(found, argv[optind - 1]);
        option_id id = found == 'h' ? OPTION_HELP : found == 'o' ? OPTION_OUTPUT : (option_id)found;
        if (read_option(options, id, optarg) != STATUS_OK)
            return STATUS_USAGE;
        if (id == OPTION_SAVE_AT && (options->save_to || optind == argc || *argv[optind] == '-'))
            return fail(STATUS_USAGE,
                        "--save-at comes once, with a time and a file: --save-at 2s scene.save");
        if (id == OPTION_SAVE_AT)
            options->save_to = argv[optind++];
        given |= 1U << id;
    }
    if (given & (WITH(HELP) | WITH(VERSION))) {
        options->command = given & WITH(HELP) ? COMMAND_HELP : COMMAND_VERSION;
        return STATUS_OK;
    }
    if (options->at.count > 0)
        qsort(options->at.at, options->at.count, sizeof *options->at.at, compare_times);
    exit_status status = read_command(options, argv + optind, (size_t)(argc - optind));
    return status == STATUS_OK ? check_form(options, given) : status;
}

cli_options options_without_inputs(const cli_options *options)
{
    return (cli_options){.command = options->command,
                         .files = options->files,
                         .until = SEQ_NEVER,
                         .fps = options->fps,
                         .load = options->load,
                         .only = options->only,
                         .all = options->all};
}

exit_status options_add_input(cli_options *options, const char *name, char *value)
{
    for (option_id id = OPTION_ENTRY; id <= OPTION_VERSION; id++)
        if (WITH_INPUTS & 1U << id && strcmp(name, option_name(id)) == 0)
            return read_option(options, id, value);
    return fail(STATUS_USAGE, "--%s does not say how a script runs", name);
}

void options_free(cli_options *options)
{
    free(options->files.at);
    for (size_t i = 0; i < options->inputs.count; i++)
        free(options->inputs.at[i].value);
    free(options->inputs.at);
    free(options->timed.at);
    free(options->answers.at);
    free(options->sets.at);
    free(options->at.at);
    free(options->watch.at);
    free(options->only.at);
}
