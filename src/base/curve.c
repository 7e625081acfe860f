/* The names of easings, and the rules for a custom curve's arguments. */
#include "base/curve.h"

#include <math.h>

const char *seq_ease_name(seq_ease ease)
{
#define EASE_FAMILY_NAMES(family) "in_" #family, "out_" #family, "in_out_" #family
    static const char names[SEQ_EASE_COUNT][sizeof "in_out_elastic"] = {
        "linear",
        EASE_FAMILY_NAMES(sine),
        EASE_FAMILY_NAMES(quad),
        EASE_FAMILY_NAMES(cubic),
        EASE_FAMILY_NAMES(quart),
        EASE_FAMILY_NAMES(quint),
        EASE_FAMILY_NAMES(expo),
        EASE_FAMILY_NAMES(circ),
        EASE_FAMILY_NAMES(back),
        EASE_FAMILY_NAMES(elastic),
        EASE_FAMILY_NAMES(bounce),
    };
    return names[ease];
}

const char *seq_curve_name(seq_curve_kind kind)
{
    static const char names[][sizeof "sampled"] = {
        [SEQ_BEZIER] = "bezier", [SEQ_STEPS] = "steps",     [SEQ_CURVE] = "curve",
        [SEQ_SPRING] = "spring", [SEQ_SAMPLED] = "sampled",
    };
    if (kind > SEQ_SAMPLED)
        return seq_ease_name((seq_ease)(SEQ_IN_BACK + (kind - SEQ_CURVE_IN_BACK)));
    return names[kind];
}

/* False for a NaN. */
static bool curve_value_within(double value, double least, double most)
{
    return value >= least && value <= most;
}

static const char *curve_reach_fault(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!curve_value_within(values[i], -SEQ_MAX_CURVE_REACH, SEQ_MAX_CURVE_REACH))
            return "a curve's values must be from -1000000 to 1000000";
    return NULL;
}

static const char *bezier_fault(const double *values, size_t count)
{
    if (count != 4)
        return "bezier takes four numbers: x1, y1, x2, y2";
    if (!curve_value_within(values[0], 0, 1) || !curve_value_within(values[2], 0, 1))
        return "a bezier's x1 and x2 must be from 0 to 1, as time cannot run backwards";
    return curve_reach_fault(values, count);
}

const char *seq_curve_fault(const seq_curve *curve)
{
    const double *values = curve->values;
    size_t count = values ? curve->count : 0;
    switch (curve->kind) {
    case SEQ_BEZIER:
        return bezier_fault(values, count);
    case SEQ_STEPS:
        if (count != 1 || !curve_value_within(values[0], 1, SEQ_MAX_STEPS) ||
            floor(values[0]) != values[0])
            return "steps takes one whole number, from 1 to 1000000";
        return NULL;
    case SEQ_CURVE:
        if (count < 2 || count > SEQ_MAX_CURVE_VALUES)
            return "curve takes from 2 to 4096 values";
        return curve_reach_fault(values, count);
    case SEQ_SPRING:
        if (count != 1 || !curve_value_within(values[0], 0, 1) || values[0] == 1)
            return "spring takes one number, its bounce, which is at least 0 and below 1";
        return NULL;
    case SEQ_CURVE_IN_BACK:
    case SEQ_CURVE_OUT_BACK:
    case SEQ_CURVE_IN_OUT_BACK:
        if (count != 1 || !curve_value_within(values[0], -1000, 1000))
            return "a 'back' easing takes one number, its overshoot, from -1000 to 1000";
        return NULL;
    case SEQ_CURVE_IN_ELASTIC:
    case SEQ_CURVE_OUT_ELASTIC:
    case SEQ_CURVE_IN_OUT_ELASTIC:
        if (count < 1 || count > 2 || !curve_value_within(values[0], 1, 100) ||
            (count == 2 && !curve_value_within(values[1], 0.01, 100)))
            return "an 'elastic' easing takes an amplitude from 1 to 100, and may take a period "
                   "from 0.01 to 100";
        return NULL;
    case SEQ_SAMPLED:
        return curve->function ? NULL : "a sampled curve needs a function";
    }
    return "there is no such kind of curve";
}
