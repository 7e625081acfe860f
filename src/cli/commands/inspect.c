/* seqrun inspect: a table of what is running, queued and listening at a time. */
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/run/only.h"
#include "cli/timeline/recording.h"
#include "cli/timeline/routines.h"
#include "cli/timeline/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, DECIMALS = 3 };

/* clang-format off */
typedef enum table_column {
    COLUMN_WHAT, COLUMN_OBJECT, COLUMN_ELAPSED, COLUMN_DURATION, COLUMN_DELAY, COLUMN_BLOCKS,
    COLUMN_LINE, COLUMN_COUNT
} table_column;
/* clang-format on */

static const char *const headings[COLUMN_COUNT] = {"",      "object", "elapsed", "duration",
                                                   "delay", "blocks", "line"};

/* All safe text. */
typedef struct table_row {
    char *cells[COLUMN_COUNT];
    char *remark; /* if there is one, it takes the place of the times and of `blocks` */
} table_row;

typedef struct text_table {
    cli_screen *screen;
    size_t widths[COLUMN_COUNT]; /* 0 leaves a column out */
    size_t gap;
} text_table;

/* ---- What the cells say ------------------------------------------------------------------- */

static char *range_text(const char *least, const char *most)
{
    return strcmp(least, most) == 0 ? copied(least) : formatted("%s-%s", least, most);
}

static char *times_text(time_range range)
{
    if (range.least == SEQ_NEVER)
        return copied("");
    return range_text(rounded_seconds_text(range.least, DECIMALS).text,
                      range.most == SEQ_NEVER ? "∞"
                                              : rounded_seconds_text(range.most, DECIMALS).text);
}

static char *numbers_text(const snapshot_row *row)
{
    numeral least;
    numeral most;
    snprintf(least.text, sizeof least.text, "%g", row->least_number);
    snprintf(most.text, sizeof most.text, "%g", row->most_number);
    return range_text(least.text, most.text);
}

static char *request_remark(const snapshot_row *row)
{
    const char *source = row->texts_differ ? "…" : row->first->text;
    char *priority = numbers_text(row);
    char *left = times_text(row->time_left);
    char *remark =
        formatted("priority %s, %s%s%s%s", priority, left, *left ? " s left" : "until released",
                  *source ? ", source " : "", source);
    free(left);
    free(priority);
    return made_safe(remark);
}

static char *weight_remark(const snapshot_row *row)
{
    char *weight = numbers_text(row);
    char *remark = formatted("= %s", weight);
    free(weight);
    return remark;
}

static char *hold_remark(const routine_array *routines, const snapshot_row *row)
{
    char *scale = numbers_text(row);
    char *remark =
        formatted("by %s, timescale %s", routine_around(routines, row->first->place), scale);
    free(scale);
    return made_safe(remark);
}

static char *remark_of(const routine_array *routines, const snapshot_row *row)
{
    switch (row->first->what) {
    case SEQ_WHAT_HOLD:
        return hold_remark(routines, row);
    case SEQ_WHAT_REQUEST:
        return request_remark(row);
    case SEQ_WHAT_WEIGHT:
        return weight_remark(row);
    case SEQ_WHAT_HANDLER:
        return copied("listening");
    case SEQ_WHAT_JOB:
        return copied(outcome_word(row->first->outcome));
    default:
        return NULL;
    }
}

static char *what_text(const cli_run *run, const snapshot_row *row)
{
    const seq_activity *activity = row->first;
    const char *name =
        activity->what == SEQ_WHAT_TWEEN ? run_changed_name(run, activity) : activity->name;
    bool is_detail = activity->what >= SEQ_WHAT_HANDLER; /* of the brain or pool above */
    return made_safe(formatted("%s%s%s%s%s%s%s", is_detail ? "  " : "",
                               verb_word(run, activity->what, name), *name ? " " : "", name,
                               *activity->state ? "." : "", activity->state,
                               tally_text(row->count).text));
}

static char *subject_text(const cli_run *run, const snapshot_row *row)
{
    if (row->first->what != SEQ_WHAT_HOLD || !row->first->awaited.id)
        return copied(row->subject);
    return row->texts_differ ? copied("channels")
                             : made_safe(channel_text(run->vm, row->first->awaited));
}

static table_row describe_row(const cli_run *run, const routine_array *routines,
                              const snapshot_row *row)
{
    const time_range none = {SEQ_NEVER, SEQ_NEVER};
    const seq_activity *activity = row->first;
    return (table_row){
        .cells = {[COLUMN_WHAT] = what_text(run, row),
                  [COLUMN_OBJECT] = subject_text(run, row),
                  [COLUMN_ELAPSED] =
                      times_text(row->duration.least == SEQ_NEVER ? none : row->elapsed),
                  [COLUMN_DURATION] = times_text(row->duration),
                  [COLUMN_DELAY] = times_text(row->delay_left.most > 0 ? row->delay_left : none),
                  [COLUMN_BLOCKS] = copied(activity->what == SEQ_WHAT_STATE ? ""
                                           : activity->blocks               ? "yes"
                                                                            : "no"),
                  [COLUMN_LINE] =
                      line_text(run->script, activity->place.file, activity->place.line)},
        .remark = remark_of(routines, row),
    };
}

static void free_row(table_row *row)
{
    for (table_column i = 0; i < COLUMN_COUNT; i++)
        free(row->cells[i]);
    free(row->remark);
}

/* ---- The table ---------------------------------------------------------------------------- */

static bool is_under_remark(table_column column)
{
    return column >= COLUMN_ELAPSED && column <= COLUMN_BLOCKS;
}

/* With the gap before each. */
static size_t width_of(const text_table *table, table_column first, table_column last)
{
    size_t width = 0;
    for (table_column i = first; i <= last; i++)
        width += table->widths[i] ? table->gap + table->widths[i] : 0;
    return width;
}

static bool is_too_wide(const text_table *table)
{
    return width_of(table, COLUMN_WHAT, COLUMN_LINE) > table->screen->width;
}

/* The first column says the most, and so gives way last. */
static void squeeze(text_table *table)
{
    size_t *widths = table->widths;
    if (is_too_wide(table))
        table->gap = 1;
    while (is_too_wide(table)) {
        table_column widest = COLUMN_OBJECT;
        for (table_column i = COLUMN_OBJECT; i < COLUMN_COUNT; i++)
            widest = widths[i] > widths[widest] ? i : widest;
        widths[widths[COLUMN_WHAT] > 2 * widths[widest] ? COLUMN_WHAT : widest]--;
    }
}

static void measure(text_table *table, const table_row *rows, size_t count)
{
    size_t *widths = table->widths;
    size_t remark_width = 0;
    for (const table_row *row = rows; row < rows + count; row++) {
        remark_width = larger(remark_width, row->remark ? text_width(row->remark) : 0);
        for (table_column i = 0; i < COLUMN_COUNT; i++)
            if (!row->remark || !is_under_remark(i))
                widths[i] = larger(widths[i], smaller(text_width(row->cells[i]), MOST_WIDTH));
    }
    for (table_column i = 0; i < COLUMN_COUNT; i++)
        if (widths[i] > 0 || i == COLUMN_BLOCKS)
            widths[i] = larger(widths[i], strlen(headings[i]));
    squeeze(table);
    size_t room = width_of(table, COLUMN_ELAPSED, COLUMN_BLOCKS) - table->gap;
    size_t spare = table->screen->width - width_of(table, COLUMN_WHAT, COLUMN_LINE);
    widths[COLUMN_BLOCKS] += smaller(larger(remark_width, room) - room, spare);
}

static void write_cells(text_table *table, const char *const *cells, const char *remark,
                        cli_ink ink)
{
    cli_screen *screen = table->screen;
    for (table_column i = 0; i < COLUMN_COUNT; i++) {
        if (table->widths[i] == 0)
            continue;
        screen->gap += table->gap;
        if (remark && is_under_remark(i)) {
            screen_left(screen, ink, remark, width_of(table, i, COLUMN_BLOCKS) - table->gap);
            i = COLUMN_BLOCKS;
        } else if (i == COLUMN_LINE) {
            screen_right(screen, INK_FAINT, cells[i], table->widths[i]);
        } else {
            screen_left(screen, ink, cells[i], table->widths[i]);
        }
    }
    screen_end_line(screen);
}

static void write_table(cli_screen *screen, const cli_run *run, const cli_snapshot *snapshot)
{
    size_t count = snapshot->rows.count;
    table_row *rows = allocate(count, sizeof *rows);
    routine_array routines = routines_of(run->script->program);
    for (size_t i = 0; i < count; i++)
        rows[i] = describe_row(run, &routines, &snapshot->rows.at[i]);
    free(routines.at);
    text_table table = {.screen = screen, .gap = GAP};
    measure(&table, rows, count);
    write_cells(&table, headings, NULL, INK_FAINT);
    for (size_t i = 0; i < count; i++) {
        const char *channel = snapshot->rows.at[i].channel;
        if (i == 0 || strcmp(channel, snapshot->rows.at[i - 1].channel) != 0) {
            screen_cut(screen, INK_BOLD, channel, screen->width);
            screen_end_line(screen);
        }
        write_cells(&table, (const char *const *)rows[i].cells, rows[i].remark, INK_PLAIN);
        free_row(&rows[i]);
    }
    screen_left_out(screen, snapshot->rows_left_out);
    free(rows);
}

static void write_moment(cli_screen *screen, cli_run *run, seq_time time)
{
    run_play(run, time);
    cli_snapshot snapshot;
    snapshot_make(&snapshot, run, NULL);
    char *title = formatted("at %s s%s", seconds_text(time).text,
                            snapshot.rows.count > 0 ? "" : " nothing is running");
    screen_put(screen, INK_BOLD, title);
    screen_end_line(screen);
    free(title);
    if (snapshot.rows.count > 0)
        write_table(screen, run, &snapshot);
    snapshot_free(&snapshot);
}

exit_status inspect_write(FILE *file, const cli_script *script, bool *written)
{
    cli_run run;
    exit_status status = run_start(&run, script, (run_setup){0});
    if (status != STATUS_OK)
        return status;
    status = only_check(&run);
    *written = status == STATUS_OK;
    cli_screen screen = screen_make(file, script->options);
    for (size_t i = 0; *written && i < script->options->at.count; i++) {
        if (i > 0)
            screen_end_line(&screen);
        write_moment(&screen, &run, script->options->at.at[i]);
    }
    return worse(status, run_stop(&run));
}
