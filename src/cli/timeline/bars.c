/* Bars, lanes and marks. Everything that colour tells, the choice of character tells too. */
#include "cli/timeline/bars.h"

#include "cli/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_TICK_WIDTH = 6, FEWEST_TICKS = 3, HEIGHTS = 8 };

/* clang-format off */
typedef enum bar_symbol {
    SYMBOL_NONE,
    /* Fills, of which a cell shows the commonest; the later one wins a tie. */
    SYMBOL_WAITING, SYMBOL_CALL, SYMBOL_STATE, SYMBOL_HOLD, SYMBOL_CUT_SHORT, SYMBOL_REPLACED,
    SYMBOL_MOVING, FILL_COUNT,
    /* Points, which lie over fills; the later one wins. */
    SYMBOL_INSTANT = FILL_COUNT, SYMBOL_RUNNING, SYMBOL_DROPPED, SYMBOL_CANCELLED, SYMBOL_MARK,
    SYMBOL_EVENT, SYMBOL_ERROR,
    SYMBOL_SOME, /* only in the legend */
    SYMBOL_COUNT
} bar_symbol;
/* clang-format on */

static const struct symbol_look {
    const char *glyph, *meaning;
    cli_ink ink;
} looks[SYMBOL_COUNT] = {
    [SYMBOL_WAITING] = {"·", "waiting", INK_PLAIN},
    [SYMBOL_CALL] = {"─", NULL, INK_PLAIN},
    [SYMBOL_STATE] = {"━", NULL, INK_CYAN},
    [SYMBOL_HOLD] = {"═", "held", INK_MAGENTA},
    [SYMBOL_CUT_SHORT] = {"░", "cut short", INK_RED},
    [SYMBOL_REPLACED] = {"▒", "replaced", INK_YELLOW},
    [SYMBOL_MOVING] = {"█", NULL, INK_PLAIN},
    [SYMBOL_INSTANT] = {"│", "takes no time", INK_PLAIN},
    [SYMBOL_RUNNING] = {"►", "still running", INK_PLAIN},
    [SYMBOL_DROPPED] = {"†", "destroyed", INK_RED},
    [SYMBOL_CANCELLED] = {"×", "cancelled", INK_RED},
    [SYMBOL_MARK] = {"●", NULL, INK_YELLOW},
    [SYMBOL_EVENT] = {"▲", NULL, INK_YELLOW},
    [SYMBOL_ERROR] = {"!", "error", INK_RED},
    [SYMBOL_SOME] = {"▂▅█", "how many move", INK_PLAIN},
};

typedef struct bar_cell {
    /* How many spans fill it. While the row is gathered, how many more than fill the last cell. */
    int32_t counts[FILL_COUNT];
    bar_symbol brief; /* the fill of a span too short to reach the middle of any cell */
    bar_symbol point;
    bool opens, closes; /* it is the first or last cell of a span that has several */
} bar_cell;

cli_painter painter_make(cli_screen *screen, const cli_chart *chart, size_t width)
{
    cli_painter painter = {.screen = screen, .chart = chart, .width = width};
    painter.tick = chart_tick(chart, larger((width - 1) / LEAST_TICK_WIDTH, FEWEST_TICKS));
    double ticks = (double)(chart->end - chart->start) / (double)painter.tick;
    painter.tick_width = (size_t)((double)(width - 1) / ticks);
    painter.width = (size_t)(ticks * (double)painter.tick_width + 0.5) + 1;
    painter.cells = allocate(painter.width, sizeof(bar_cell));
    return painter;
}

void painter_free(cli_painter *painter)
{
    free(painter->cells);
}

/* The cell whose left edge is nearest. */
static size_t cell_at(const cli_painter *painter, seq_time time)
{
    double x = (double)(time - painter->chart->start) * (double)painter->tick_width /
               (double)painter->tick;
    return smaller((size_t)(x + 0.5), painter->width - 1);
}

void paint_axis(cli_painter *painter)
{
    size_t column = 0;
    for (size_t i = 0; i * painter->tick_width < painter->width; i++) {
        size_t x = i * painter->tick_width;
        numeral label = seconds_text(painter->chart->start + (seq_time)i * painter->tick);
        if (i == 0)
            memcpy(label.text + strlen(label.text), "s", sizeof "s");
        size_t size = strlen(label.text);
        x = smaller(x, painter->width - smaller(size, painter->width));
        if ((i > 0 && x <= column) || size > painter->width)
            continue;
        screen_right(painter->screen, INK_PLAIN, label.text, x + size - column);
        column = x + size;
    }
    painter->screen->gap += painter->width - column;
}

void paint_ruler(cli_painter *painter)
{
    for (size_t i = 0; i < painter->width; i++)
        screen_put(painter->screen, INK_FAINT, i % painter->tick_width == 0 ? "┬" : "┄");
}

static void paint_blank(cli_painter *painter, size_t column)
{
    /* Only where they can be faint are grid lines more help than clutter. */
    if (painter->screen->has_colour && column % painter->tick_width == 0)
        screen_put(painter->screen, INK_FAINT, "┊");
    else
        painter->screen->gap++;
}

static void paint_symbol(cli_painter *painter, bar_symbol symbol)
{
    painter->symbols |= 1U << symbol;
    screen_put(painter->screen, looks[symbol].ink, looks[symbol].glyph);
}

/* ---- Spans and marks ---------------------------------------------------------------------- */

static bar_symbol fill_of(seq_what what, seq_outcome outcome)
{
    if (what == SEQ_WHAT_HOLD)
        return SYMBOL_HOLD;
    if (!is_action(what))
        return what == SEQ_WHAT_CALL    ? SYMBOL_CALL
               : what == SEQ_WHAT_STATE ? SYMBOL_STATE
                                        : SYMBOL_WAITING;
    if (outcome == SEQ_CANCELLED || outcome == SEQ_DROPPED)
        return SYMBOL_CUT_SHORT;
    return outcome == SEQ_REPLACED ? SYMBOL_REPLACED : SYMBOL_MOVING;
}

static bar_symbol ending_of(const cli_span *span)
{
    switch (span->outcome) {
    case SEQ_RUNNING:
        return SYMBOL_RUNNING;
    case SEQ_CANCELLED:
        return SYMBOL_CANCELLED;
    case SEQ_DROPPED:
        return SYMBOL_DROPPED;
    default:
        return span->start == span->end ? SYMBOL_INSTANT : SYMBOL_NONE;
    }
}

static bar_symbol symbol_of_mark(seq_what what)
{
    if (what == SEQ_WHAT_ERROR || what == SEQ_WHAT_EXPECT)
        return SYMBOL_ERROR;
    return what == SEQ_WHAT_EMIT      ? SYMBOL_EVENT
           : what == SEQ_WHAT_DESTROY ? SYMBOL_DROPPED
                                      : SYMBOL_MARK;
}

static void raise_to(bar_symbol *shown, bar_symbol symbol)
{
    if (symbol > *shown)
        *shown = symbol;
}

static void gather_span(cli_painter *painter, seq_what what, const cli_span *span)
{
    bar_cell *reached = &painter->cells[cell_at(painter, span->reached)];
    bar_cell *start = &painter->cells[cell_at(painter, span->start)];
    bar_cell *end = &painter->cells[cell_at(painter, span->end)];
    bar_symbol fill = fill_of(what, span->outcome);
    reached->counts[SYMBOL_WAITING]++;
    start->counts[SYMBOL_WAITING]--;
    start->counts[fill]++;
    end->counts[fill]--;
    if (start == end && span->start < span->end)
        raise_to(&start->brief, fill);
    if (end - start > 1)
        start->opens = end[-1].closes = true;
    raise_to(&end->point, ending_of(span));
}

static int32_t busy_count(const bar_cell *cell)
{
    int32_t count = 0;
    for (bar_symbol fill = SYMBOL_WAITING + 1; fill < FILL_COUNT; fill++)
        count += cell->counts[fill];
    return count;
}

/* Fills in the cells, and gives the most spans that are busy in any one. */
static int32_t gather_row(cli_painter *painter, const chart_row *row)
{
    const cli_recording *recording = painter->chart->recording;
    bar_cell *cells = memset(painter->cells, 0, painter->width * sizeof *cells);
    for (const uint32_t *item = row->items; item < row->items + row->count; item++) {
        if (row->kind == ROW_MARKS)
            cells[cell_at(painter, recording->marks.at[*item].time)].point =
                symbol_of_mark(row->origin->what);
        else
            gather_span(painter, row->origin->what, &recording->spans.at[*item]);
    }
    int32_t peak = 1;
    for (size_t i = 0; i < painter->width; i++) {
        for (bar_symbol fill = SYMBOL_WAITING; i > 0 && fill < FILL_COUNT; fill++)
            cells[i].counts[fill] += cells[i - 1].counts[fill];
        int32_t busy = busy_count(&cells[i]);
        peak = busy > peak ? busy : peak;
    }
    return peak;
}

static bar_symbol shown_in(const bar_cell *cell, int32_t peak)
{
    bar_symbol fill = cell->brief;
    int32_t most = 1;
    for (bar_symbol other = SYMBOL_WAITING + 1; other < FILL_COUNT; other++) {
        if (cell->counts[other] >= most) {
            most = cell->counts[other];
            fill = other;
        }
    }
    if (!fill && cell->counts[SYMBOL_WAITING] > 0)
        fill = SYMBOL_WAITING;
    /* The ends of a few must not hide what many go on doing. */
    bool is_hidden = fill && (cell->point == SYMBOL_INSTANT || (peak > 1 && busy_count(cell) > 1));
    return cell->point && !is_hidden ? cell->point : fill;
}

static cli_ink ink_of_action(seq_what what)
{
    static const cli_ink inks[] = {
        [SEQ_WHAT_TRANSLATE] = INK_BLUE, [SEQ_WHAT_ROTATE] = INK_MAGENTA,
        [SEQ_WHAT_SCALE] = INK_GREEN,    [SEQ_WHAT_TINT] = INK_CYAN,
        [SEQ_WHAT_FADE] = INK_CYAN,      [SEQ_WHAT_TWEEN] = INK_BLUE,
    };
    return inks[what];
}

/* A bar's height is how many of the row's actions run then. One that is followed at once by
 * another ends in a notch. */
static const char *moving_glyph(cli_painter *painter, const bar_cell *cell, int32_t peak)
{
    static const char *const heights[HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    if (peak == 1)
        return cell->closes && cell[1].opens ? "▌" : "█";
    int32_t busy = busy_count(cell);
    int32_t height = busy > 0 ? (busy * HEIGHTS - 1) / peak : 0;
    if (height < HEIGHTS - 1)
        painter->symbols |= 1U << SYMBOL_SOME;
    return heights[height];
}

/* Where calls overlap, only the outer ends are drawn. */
static const char *call_glyph(const cli_painter *painter, const bar_cell *cell, int32_t peak)
{
    if (cell->opens && (peak == 1 || cell == painter->cells || busy_count(cell - 1) == 0))
        return "├";
    if (cell->closes && !cell[1].point && (peak == 1 || busy_count(cell + 1) == 0))
        return "┤";
    return looks[SYMBOL_CALL].glyph;
}

static void paint_cells(cli_painter *painter, const chart_row *row)
{
    int32_t peak = gather_row(painter, row);
    for (size_t i = 0; i < painter->width; i++) {
        const bar_cell *cell = &painter->cells[i];
        bar_symbol symbol = shown_in(cell, peak);
        if (symbol == SYMBOL_NONE)
            paint_blank(painter, i);
        else if (symbol == SYMBOL_MOVING)
            screen_put(painter->screen, ink_of_action(row->origin->what),
                       moving_glyph(painter, cell, peak));
        else if (symbol == SYMBOL_CALL)
            screen_put(painter->screen, INK_PLAIN, call_glyph(painter, cell, peak));
        else
            paint_symbol(painter, symbol);
    }
}

/* ---- Lanes -------------------------------------------------------------------------------- */

static void paint_state(cli_painter *painter, const cli_span *span, size_t width)
{
    const cli_recording *recording = painter->chart->recording;
    char *name = safe_text(recording_text(recording, recording->origins.at[span->origin].state));
    screen_put(painter->screen, looks[SYMBOL_STATE].ink, "┣");
    size_t room = width - 1;
    bool is_legible = room >= smaller(text_width(name), 3);
    room -= is_legible ? screen_cut(painter->screen, INK_BOLD, name, room) : 0;
    screen_repeat(painter->screen, looks[SYMBOL_STATE].ink, looks[SYMBOL_STATE].glyph, room);
    free(name);
}

static void paint_lane(cli_painter *painter, const chart_row *row)
{
    const cli_span *spans = painter->chart->recording->spans.at;
    size_t column = 0;
    for (const uint32_t *item = row->items; item < row->items + row->count; item++) {
        size_t start = cell_at(painter, spans[*item].start);
        size_t end = cell_at(painter, spans[*item].end);
        for (; column < start; column++)
            paint_blank(painter, column);
        if (end > start)
            paint_state(painter, &spans[*item], end - start);
        column = end;
    }
    bar_symbol ending = ending_of(&spans[row->items[row->count - 1]]);
    if (ending) {
        paint_symbol(painter, ending);
        column++;
    }
    for (; column < painter->width; column++)
        paint_blank(painter, column);
}

void paint_row(cli_painter *painter, const chart_row *row)
{
    if (row->kind == ROW_LANE)
        paint_lane(painter, row);
    else
        paint_cells(painter, row);
}

void paint_legend(cli_painter *painter)
{
    cli_screen *screen = painter->screen;
    size_t column = 0;
    for (bar_symbol symbol = SYMBOL_WAITING; symbol < SYMBOL_COUNT; symbol++) {
        const struct symbol_look *look = &looks[symbol];
        if (!(painter->symbols & 1U << symbol) || !look->meaning)
            continue;
        size_t times = symbol < FILL_COUNT ? 3 : 1;
        size_t width = times * text_width(look->glyph) + 1 + strlen(look->meaning);
        if (column + width > screen->width) {
            screen_end_line(screen);
            column = 0;
        }
        screen_repeat(screen, look->ink, look->glyph, times);
        screen->gap = 1;
        screen_put(screen, INK_FAINT, look->meaning);
        screen->gap = 3;
        column += width + screen->gap;
    }
    if (column > 0)
        screen_end_line(screen);
}
