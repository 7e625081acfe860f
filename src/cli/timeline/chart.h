/* A recording laid out in rows, by channel and object, for the text and SVG timelines.
 *
 * A row holds all that one statement did to one object. Where a statement served more than a few
 * objects, or more than a few channels of an array, their rows are folded into one. So are
 * those of more than a few delays, or calls of one sequence. --all gives
 * every span and mark a row. */
#ifndef CLI_TIMELINE_CHART_H
#define CLI_TIMELINE_CHART_H

#include "cli/timeline/recording.h"

typedef enum row_kind {
    ROW_SPANS, /* they may overlap */
    ROW_LANE,  /* the states of one brain or pool, end to end; rows for each state follow */
    ROW_MARKS
} row_kind;

/* Rows of one channel stand together, and within it those of one subject. */
typedef struct chart_row {
    row_kind kind;
    bool has_one_line; /* all its items come from one line of the script */
    bool in_lane;      /* it is a state of the lane above */
    /* In the chart's labels, as safe text. */
    name_id channel; /* main, lanes[0-99] */
    name_id subject; /* hero, cards[0-51], 12 objects; 0, which is "", if there is no object */
    name_id label;   /* translate, tween glow, call hop, wait hit, play_sound("flip") */
    const cli_origin *origin; /* of the first item */
    const uint32_t *items;    /* indexes into the recording's spans or marks, rising */
    size_t count;
    seq_time start, end; /* the earliest and the latest */
} chart_row;

typedef struct cli_chart {
    const cli_recording *recording;
    name_table labels;
    ARRAY(chart_row) rows;
    size_t rows_left_out; /* there is a most, unless --all is given */
    seq_time start, end;  /* of the time axis, which is not empty */
    uint32_t *items;
} cli_chart;

void chart_make(cli_chart *chart, const cli_recording *recording);
void chart_free(cli_chart *chart);

/* A round time between ticks (1, 2 or 5 times a power of ten) that cuts the axis into at most
 * `most` parts. */
seq_time chart_tick(const cli_chart *chart, size_t most);

static inline const char *chart_text(const cli_chart *chart, name_id label)
{
    return names_text(&chart->labels, label);
}

#endif
