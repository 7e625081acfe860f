/* The plot of an easing, drawn with the 2 by 4 dots of braille characters. */
#ifndef CLI_TIMELINE_PLOT_H
#define CLI_TIMELINE_PLOT_H

#include "seq.h"

enum { PLOT_MOST_WIDTH = 61, PLOT_MOST_HEIGHT = 13 };

typedef struct dot_plot {
    size_t width, height; /* in characters */
    float least, most;    /* the values at the bottom and the top */
    uint8_t dots[PLOT_MOST_HEIGHT][PLOT_MOST_WIDTH];
} dot_plot;

typedef struct braille_glyph {
    char text[sizeof "⣿"];
} braille_glyph;

dot_plot plot_curve(const seq_vm *vm, seq_ease ease, size_t width, size_t height);
/* The line that shows this value, counted from the top. */
size_t plot_line(const dot_plot *plot, float value);
braille_glyph plot_glyph(const dot_plot *plot, size_t line, size_t x);

#endif
