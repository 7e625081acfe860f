/* The command line, checked and turned into values. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "cli/base/array.h"
#include "seq.h"

/* clang-format off */
typedef enum cli_command {
    COMMAND_TIMELINE, COMMAND_SAMPLE, COMMAND_INSPECT, COMMAND_CHECK, COMMAND_TEST,
    COMMAND_COMPILE, COMMAND_DISASM, COMMAND_GRAPH, COMMAND_PREVIEW, COMMAND_EXPORT,
    COMMAND_EASINGS, COMMAND_HELP, COMMAND_VERSION
} cli_command;
/* clang-format on */

typedef enum timeline_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG, FORMAT_TRACE } timeline_format;

/* Of text for people, in columns. */
enum { LEAST_WIDTH = 40, MOST_WIDTH = 1000 };

typedef struct timed_emit {
    seq_time time;
    const char *event; /* hero.hit(5) */
} timed_emit;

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
    double fps;              /* 0 if it was not given */
    ARRAY(timed_emit) emits; /* by time, then as given */
    word_array sets;
    ARRAY(seq_time) at; /* earliest first */
    word_array watch;
    word_array only;
    bool all;
    uint64_t width; /* 0 if it was not given */
} cli_options;

/* Says what is wrong, if anything. Free the options either way. */
exit_status options_parse(cli_options *options, int argc, char **argv);
void options_free(cli_options *options);

#endif
