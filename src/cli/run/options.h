/* The command line, checked and turned into values. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "cli/base/array.h"
#include "seq.h"

/* clang-format off */
typedef enum cli_command {
    COMMAND_TIMELINE, COMMAND_SAMPLE, COMMAND_INSPECT, COMMAND_CHECK, COMMAND_TEST,
    COMMAND_COMPILE, COMMAND_DISASM, COMMAND_GRAPH, COMMAND_PREVIEW, COMMAND_EXPORT,
    COMMAND_WATCH, COMMAND_EASINGS, COMMAND_FMT, COMMAND_LSP, COMMAND_HELP, COMMAND_VERSION
} cli_command;
/* clang-format on */

typedef enum timeline_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_TRACE } timeline_format;

/* Of text for people, in columns. */
enum { LEAST_WIDTH = 40, MOST_WIDTH = 1000 };

/* An --emit, or a --set that has a time. */
typedef struct timed_statement {
    seq_time time;
    bool is_event;
    const char *text; /* hero.hit(5), score=3 */
} timed_statement;

/* An --answer: the first call of a host action from `from` on ends at `time`. */
typedef struct timed_answer {
    seq_time from, time;
    const char *action;
    const char *value; /* NULL if none was given */
} timed_answer;

/* An option that says how the script runs, as it was typed. */
typedef struct run_input {
    const char *name; /* emit */
    char *value;
} run_input;

typedef ARRAY(const char *) word_array;

/* The strings point into argv, where lists have been cut at their commas. */
typedef struct cli_options {
    cli_command command;
    word_array files;   /* for `easings`, the curves */
    const char *output; /* -o, or NULL */
    timeline_format format;
    const char *entry; /* NULL for `main` */
    seq_time until;    /* SEQ_NEVER if it was not given */
    uint64_t seed;
    double fps;                   /* 0 if it was not given */
    ARRAY(timed_statement) timed; /* by time, then as given */
    ARRAY(timed_answer) answers;
    word_array sets; /* those without a time */
    ARRAY(run_input) inputs;
    ARRAY(seq_time) at; /* earliest first */
    word_array watch;
    word_array only;
    bool all;
    uint64_t width;      /* 0 if it was not given */
    const char *load;    /* the save to start from, or NULL */
    const char *save_to; /* the file of --save-at, or NULL */
    seq_time save_at;
    uint64_t port; /* 0 for any that is free */
    bool no_open;
    bool check; /* fmt only reports */
} cli_options;

/* Says what is wrong, if anything. Free the options either way. */
exit_status options_parse(cli_options *options, int argc, char **argv);
/* The same files and view, with none of the inputs. They borrow from `options`, and are not freed.
 */
cli_options options_without_inputs(const cli_options *options);
/* Adds --NAME VALUE, if that is an input. It keeps pointers into `value`, which it may change. */
exit_status options_add_input(cli_options *options, const char *name, char *value);
void options_free(cli_options *options);

#endif
