/* What makes an easing: the built-in names, and the rules for a custom curve's arguments. */
#ifndef SEQ_BASE_CURVE_H
#define SEQ_BASE_CURVE_H

#include "seq.h"

enum { SEQ_MAX_CURVE_VALUES = 4096, SEQ_MAX_STEPS = 1000000 };
/* How far a curve may stray from 0, so that no tween on it overflows. */
#define SEQ_MAX_CURVE_REACH 1e6

/* "out_back"; `ease` is below SEQ_EASE_COUNT. */
const char *seq_ease_name(seq_ease ease);
/* "bezier", "steps", "curve", "spring", "sampled", or a name such as "out_back". */
const char *seq_curve_name(seq_curve_kind kind);
/* NULL if the curve can be baked, and otherwise the cause, as a message. */
const char *seq_curve_fault(const seq_curve *curve);

#endif
