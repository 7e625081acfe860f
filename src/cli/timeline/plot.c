/* Sampling an easing into dots. */
#include "cli/timeline/plot.h"

#include <math.h>
#include <utf8proc.h>

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, SAMPLES_A_DOT = 16, BRAILLE_BLANK = 0x2800 };

/* Counted from the top. */
static size_t dot_row(const dot_plot *plot, float value)
{
    float share = (plot->most - value) / (plot->most - plot->least);
    return (size_t)lroundf(fmaxf(0, fminf(share, 1)) * (float)(plot->height * DOTS_DOWN - 1));
}

dot_plot plot_curve(const seq_vm *vm, seq_ease ease, size_t width, size_t height)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    dot_plot plot = {.width = width, .height = height, .least = 0, .most = 1};
    size_t last = (width * DOTS_ACROSS - 1) * SAMPLES_A_DOT;
    for (size_t i = 0; i <= last; i++) {
        float value = seq_ease_value(vm, ease, (float)i / (float)last);
        plot.least = fminf(plot.least, value);
        plot.most = fmaxf(plot.most, value);
    }
    for (size_t i = 0; i <= last; i++) {
        size_t x = (i + SAMPLES_A_DOT / 2) / SAMPLES_A_DOT;
        size_t y = dot_row(&plot, seq_ease_value(vm, ease, (float)i / (float)last));
        plot.dots[y / DOTS_DOWN][x / DOTS_ACROSS] |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    }
    return plot;
}

size_t plot_line(const dot_plot *plot, float value)
{
    return dot_row(plot, value) / DOTS_DOWN;
}

braille_glyph plot_glyph(const dot_plot *plot, size_t line, size_t x)
{
    braille_glyph glyph = {{0}};
    utf8proc_encode_char(BRAILLE_BLANK + plot->dots[line][x], (utf8proc_uint8_t *)glyph.text);
    return glyph;
}
