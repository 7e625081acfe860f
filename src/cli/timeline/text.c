/* The timeline for a terminal: labels on the left, bars in the middle, figures on the right. */
#include "cli/base/text.h"
#include "cli/timeline/bars.h"
#include "cli/timeline/formats.h"
#include "cli/timeline/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, GAP = 2, LEAST_BARS_WIDTH = 18, MOST_LINE_WIDTH = 16 };

/* Widths are in columns; 0 leaves a column out. */
typedef struct text_page {
    cli_screen screen;
    cli_chart chart;
    cli_painter painter;
    size_t subject_width; /* with its gap */
    size_t label_width;   /* subject, label and count together */
    size_t time_width, line_width;
    int decimals;
} text_page;

static numeral tally_of(const chart_row *row)
{
    return tally_text(row->kind == ROW_LANE ? 1 : row->count);
}

static char *line_of(const text_page *page, const chart_row *row)
{
    const cli_recording *recording = page->chart.recording;
    return line_text(recording->run.script, recording_text(recording, row->origin->file),
                     row->has_one_line ? row->origin->line : 0);
}

static size_t indent_of(const text_page *page, const chart_row *row)
{
    return (row->subject ? page->subject_width : 0) + (row->in_lane ? INDENT : 0);
}

/* ---- Measuring ---------------------------------------------------------------------------- */

static int decimals_for(seq_time time, int least, int most)
{
    numeral rounded = rounded_seconds_text(time, most);
    const char *point = strchr(rounded.text, '.');
    int needed = point ? (int)strlen(point + 1) : 0;
    return needed > least ? needed : least;
}

static void measure_times(text_page *page)
{
    seq_time end = page->chart.end;
    int most = end >= 10 * SEQ_SECOND ? 2 : end >= SEQ_SECOND / 10 ? 3 : 6;
    for (size_t i = 0; i < page->chart.rows.count && page->decimals < most; i++) {
        const chart_row *row = &page->chart.rows.at[i];
        page->decimals = decimals_for(row->start, page->decimals, most);
        page->decimals = decimals_for(row->end, page->decimals, most);
    }
    page->time_width =
        larger(strlen(fixed_seconds_text(end, page->decimals).text), strlen("start"));
}

static void measure_labels(text_page *page)
{
    const cli_chart *chart = &page->chart;
    size_t most = larger(page->screen.width * 35 / 100, 16);
    for (size_t i = 0; i < chart->rows.count; i++) {
        size_t width = text_width(chart_text(chart, chart->rows.at[i].subject));
        page->subject_width = larger(page->subject_width, smaller(width, most / 2) + 1);
    }
    page->line_width = strlen("line");
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.at[i];
        size_t width = indent_of(page, row) + text_width(chart_text(chart, row->label)) +
                       text_width(tally_of(row).text);
        width = larger(width, text_width(chart_text(chart, row->channel)));
        page->label_width = larger(page->label_width, smaller(width, most));
        char *line = line_of(page, row);
        page->line_width = larger(page->line_width, smaller(text_width(line), MOST_LINE_WIDTH));
        free(line);
    }
}

static size_t width_beside_bars(const text_page *page)
{
    return INDENT + page->label_width + GAP +
           (page->time_width ? 2 * page->time_width + GAP + 1 : 0) +
           (page->line_width ? page->line_width + 1 : 0);
}

/* A narrow screen loses the source lines first, then the times. */
static void measure(text_page *page)
{
    measure_times(page);
    measure_labels(page);
    if (width_beside_bars(page) + LEAST_BARS_WIDTH > page->screen.width)
        page->line_width = 0;
    if (width_beside_bars(page) + LEAST_BARS_WIDTH > page->screen.width)
        page->time_width = 0;
    page->painter =
        painter_make(&page->screen, &page->chart, page->screen.width - width_beside_bars(page));
}

/* ---- Writing ------------------------------------------------------------------------------ */

static void write_figures(text_page *page, const char *start, const char *end, const char *line)
{
    cli_screen *screen = &page->screen;
    if (page->time_width) {
        screen_right(screen, INK_PLAIN, start, page->time_width + GAP);
        screen_right(screen, INK_PLAIN, end, page->time_width + 1);
    }
    screen->gap++;
    screen_right(screen, INK_FAINT, line, page->line_width);
    screen_end_line(screen);
}

static void write_channel(text_page *page, name_id channel)
{
    cli_screen *screen = &page->screen;
    size_t width = INDENT + page->label_width;
    width -= screen_cut(screen, INK_BOLD, chart_text(&page->chart, channel), width);
    screen->gap = 1;
    screen_repeat(screen, INK_FAINT, "┄", width + GAP - 1);
    paint_ruler(&page->painter);
    screen_end_line(screen);
}

static void write_label(text_page *page, const chart_row *row, bool names_subject)
{
    cli_screen *screen = &page->screen;
    size_t indent = indent_of(page, row);
    screen->gap = INDENT + indent;
    if (names_subject) {
        screen->gap = INDENT;
        screen_left(screen, INK_BOLD, chart_text(&page->chart, row->subject),
                    page->subject_width - 1);
        screen->gap += indent - (page->subject_width - 1);
    }
    size_t room = page->label_width - indent;
    numeral tally = tally_of(row);
    size_t tally_width = text_width(tally.text) + 4 <= room ? text_width(tally.text) : 0;
    room -= screen_cut(screen, INK_PLAIN, chart_text(&page->chart, row->label), room - tally_width);
    screen_left(screen, INK_FAINT, tally_width ? tally.text : "", room);
    screen->gap += GAP;
}

static void write_row(text_page *page, const chart_row *row, const chart_row *above)
{
    bool opens_channel = !above || above->channel != row->channel;
    if (opens_channel)
        write_channel(page, row->channel);
    write_label(page, row, row->subject && (opens_channel || above->subject != row->subject));
    paint_row(&page->painter, row);
    bool is_moment = row->kind == ROW_MARKS && row->start == row->end;
    char *line = line_of(page, row);
    write_figures(page, fixed_seconds_text(row->start, page->decimals).text,
                  is_moment ? "" : fixed_seconds_text(row->end, page->decimals).text, line);
    free(line);
}

static void write_ending(cli_screen *screen, const cli_run *run)
{
    static const char *const endings[] = {
        [END_FINISHED] = "finished", [END_WAITING] = "left waiting", [END_UNTIL] = "stopped"};
    char *text =
        formatted("%s at %s s%s", endings[run->reason], rounded_seconds_text(run->end, 6).text,
                  run->failed ? ", with errors" : "");
    screen_cut(screen, run->failed ? INK_RED : INK_BOLD, text, screen->width);
    screen_end_line(screen);
    free(text);
    if (run->reason == END_WAITING)
        waiting_write(screen, run);
}

void timeline_text_write(FILE *file, const cli_recording *recording)
{
    text_page page = {.screen = screen_make(file, recording->run.script->options)};
    chart_make(&page.chart, recording);
    measure(&page);
    page.screen.gap = INDENT + page.label_width + GAP;
    paint_axis(&page.painter);
    write_figures(&page, "start", "end", "line");
    const chart_row *rows = page.chart.rows.at;
    for (size_t i = 0; i < page.chart.rows.count && !ferror(file); i++)
        write_row(&page, &rows[i], i > 0 ? &rows[i - 1] : NULL);
    screen_left_out(&page.screen, page.chart.rows_left_out);
    screen_end_line(&page.screen);
    paint_legend(&page.painter);
    write_ending(&page.screen, &recording->run);
    painter_free(&page.painter);
    chart_free(&page.chart);
}
