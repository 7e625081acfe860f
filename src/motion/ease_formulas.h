/* Penner's easing equations. The program that makes the built-in tables uses them, and so does the
 * baking of those that are given arguments. */
#ifndef SEQ_MOTION_EASE_FORMULAS_H
#define SEQ_MOTION_EASE_FORMULAS_H

#include "base/maths.h"
#include "seq.h"

#include <math.h>

/* In the order of seq_ease, which has the three forms of each family in turn. */
typedef enum seq_ease_family {
    SEQ_FAMILY_SINE,
    SEQ_FAMILY_QUAD,
    SEQ_FAMILY_CUBIC,
    SEQ_FAMILY_QUART,
    SEQ_FAMILY_QUINT,
    SEQ_FAMILY_EXPO,
    SEQ_FAMILY_CIRC,
    SEQ_FAMILY_BACK,
    SEQ_FAMILY_ELASTIC,
    SEQ_FAMILY_BOUNCE
} seq_ease_family;
typedef enum seq_ease_form {
    SEQ_FORM_IN,
    SEQ_FORM_OUT,
    SEQ_FORM_IN_OUT,
    SEQ_FORM_COUNT
} seq_ease_form;

typedef struct seq_ease_formula {
    seq_ease_family family;
    seq_ease_form form;
    double overshoot, amplitude, period; /* The first is for back, and the others for elastic. */
    double first, last;                  /* Its values at the ends, before it is stretched. */
} seq_ease_formula;

static inline double seq_out_bounce(double t)
{
    static const struct {
        double end, middle, floor;
    } hops[] = {{1, 0, 0}, {2, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {INFINITY, 2.625, 0.984375}};

    double x = t * 2.75;
    size_t hop = 0;
    while (x >= hops[hop].end)
        hop++;
    return (x - hops[hop].middle) * (x - hops[hop].middle) + hops[hop].floor;
}

/* The `in` curve that an easing is made of. If it is to be `mirrored`, an elastic one swings the
 * other way, as Penner's does. */
static inline double seq_ease_rising(const seq_ease_formula *ease, double t, bool mirrored)
{
    bool halved = ease->form == SEQ_FORM_IN_OUT;
    switch (ease->family) {
    case SEQ_FAMILY_SINE:
        return 1 - seq_sin_cos_degrees(90 * t).cos;
    case SEQ_FAMILY_QUAD:
        return t * t;
    case SEQ_FAMILY_CUBIC:
        return t * t * t;
    case SEQ_FAMILY_QUART:
        return t * t * t * t;
    case SEQ_FAMILY_QUINT:
        return t * t * t * t * t;
    case SEQ_FAMILY_EXPO:
        return seq_pow(2, 10 * t - 10);
    case SEQ_FAMILY_CIRC:
        return 1 - sqrt(1 - t * t);
    case SEQ_FAMILY_BACK:
        return t * t * (t + (halved ? ease->overshoot * 1.525 : ease->overshoot) * (t - 1));
    case SEQ_FAMILY_ELASTIC: {
        seq_sin_cos swing = seq_sin_cos_degrees(360 / ease->period * (mirrored ? 1 - t : t - 1));
        return seq_pow(2, 10 * t - 10) *
               (swing.cos - swing.sin * sqrt(ease->amplitude * ease->amplitude - 1));
    }
    case SEQ_FAMILY_BOUNCE:
        break;
    }
    return 1 - seq_out_bounce(1 - t);
}

static inline double seq_ease_unstretched(const seq_ease_formula *ease, double t)
{
    if (ease->form == SEQ_FORM_IN)
        return seq_ease_rising(ease, t, false);
    if (ease->form == SEQ_FORM_OUT)
        return 1 - seq_ease_rising(ease, 1 - t, true);
    return t < 0.5 ? seq_ease_rising(ease, 2 * t, false) / 2
                   : 1 - seq_ease_rising(ease, 2 - 2 * t, true) / 2;
}

/* The formula of a built-in easing other than linear. `values` are its first `count` arguments. */
static inline seq_ease_formula seq_ease_formula_make(seq_ease ease, const double *values,
                                                     size_t count)
{
    uint32_t index = ease - SEQ_IN_SINE;
    seq_ease_formula made = {.family = (seq_ease_family)(index / SEQ_FORM_COUNT),
                             .form = (seq_ease_form)(index % SEQ_FORM_COUNT),
                             .overshoot = count ? values[0] : 1.70158,
                             .amplitude = count ? values[0] : 1};
    made.period = count > 1 ? values[1] : made.form == SEQ_FORM_IN_OUT ? 0.45 : 0.3;
    made.first = seq_ease_unstretched(&made, 0);
    made.last = seq_ease_unstretched(&made, 1);
    return made;
}

/* The value of a seq_ease_formula, stretched to run from exactly 0 to exactly 1. */
static inline double seq_ease_formula_value(void *user, double progress)
{
    const seq_ease_formula *ease = user;
    return (seq_ease_unstretched(ease, progress) - ease->first) / (ease->last - ease->first);
}

#endif
