/* An easing as a curve for the exports to draw. */
#ifndef CLI_TIMELINE_EASES_H
#define CLI_TIMELINE_EASES_H

#include "seq.h"

enum { EASE_SEGMENTS = 128 };

typedef struct ease_plot {
    float heights[EASE_SEGMENTS + 1]; /* from 0 to 1, overshoot included */
} ease_plot;

ease_plot plot_ease(const seq_vm *vm, seq_ease ease);

#endif
