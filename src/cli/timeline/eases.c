/* Samples an easing, and scales it to fit a bar. */
#include "cli/timeline/eases.h"

#include <math.h>

ease_plot plot_ease(const seq_vm *vm, seq_ease ease)
{
    ease_plot plot;
    float low = 0;
    float high = 1;
    for (int i = 0; i <= EASE_SEGMENTS; i++) {
        plot.heights[i] = seq_ease_value(vm, ease, (float)i / EASE_SEGMENTS);
        low = fminf(low, plot.heights[i]);
        high = fmaxf(high, plot.heights[i]);
    }
    for (int i = 0; i <= EASE_SEGMENTS; i++)
        plot.heights[i] = (plot.heights[i] / 2 - low / 2) / (high / 2 - low / 2);
    return plot;
}
