/* Draws the rows of a chart with characters. */
#ifndef CLI_TIMELINE_BARS_H
#define CLI_TIMELINE_BARS_H

#include "cli/timeline/chart.h"
#include "cli/timeline/screen.h"

typedef struct cli_painter {
    cli_screen *screen;
    const cli_chart *chart;
    size_t width;      /* in cells, like the next */
    size_t tick_width; /* a whole number, so that the ticks are evenly spaced */
    seq_time tick;
    unsigned symbols; /* those drawn so far, for the legend */
    struct bar_cell *cells;
} cli_painter;

/* Fits the chart's time into at most `width` cells. */
cli_painter painter_make(cli_screen *screen, const cli_chart *chart, size_t width);
void painter_free(cli_painter *painter);

/* Each writes exactly the painter's width. */
void paint_axis(cli_painter *painter);
void paint_ruler(cli_painter *painter);
void paint_row(cli_painter *painter, const chart_row *row);

/* Explains the symbols that were drawn, on lines of its own. */
void paint_legend(cli_painter *painter);

#endif
