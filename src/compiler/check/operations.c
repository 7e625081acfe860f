/* The tables of operators and of built-in functions. */
#include "compiler/check/operations.h"

#include "base/compiler.h"

static const struct {
    char sign[4];
    uint8_t on_numbers, on_vectors; /* seq_op */
} operator_rows[] = {
    [SEQ_OPERATOR_ADD] = {"+", SEQ_OP_ADD, SEQ_OP_VADD},
    [SEQ_OPERATOR_SUBTRACT] = {"-", SEQ_OP_SUB, SEQ_OP_VSUB},
    [SEQ_OPERATOR_MULTIPLY] = {"*", SEQ_OP_MUL, SEQ_OP_VMUL},
    [SEQ_OPERATOR_DIVIDE] = {"/", SEQ_OP_DIV, 0},
    [SEQ_OPERATOR_MODULO] = {"%", SEQ_OP_MOD, 0},
    [SEQ_OPERATOR_LESS] = {"<", SEQ_OP_LESS, 0},
    [SEQ_OPERATOR_AT_MOST] = {"<=", SEQ_OP_AT_MOST, 0},
    [SEQ_OPERATOR_GREATER] = {">", SEQ_OP_LESS, 0},
    [SEQ_OPERATOR_AT_LEAST] = {">=", SEQ_OP_AT_MOST, 0},
    [SEQ_OPERATOR_EQUAL] = {"==", SEQ_OP_EQUAL, 0},
    [SEQ_OPERATOR_UNEQUAL] = {"!=", SEQ_OP_EQUAL, 0},
};

const char *seq_operator_sign(seq_operator form)
{
    return operator_rows[form].sign;
}

seq_type seq_common_type(seq_type first, seq_type second)
{
    if (first == second)
        return first;
    return (1U << first | 1U << second) == SEQ_A_VECTOR ? SEQ_TYPE_VEC3 : SEQ_TYPE_NONE;
}

seq_operation seq_choose_operation(seq_operator form, seq_type left, seq_type right)
{
    seq_type common = seq_common_type(left, right);
    seq_operation chosen = {.op = operator_rows[form].on_numbers,
                            .is_negated = form == SEQ_OPERATOR_UNEQUAL};
    chosen.is_swapped = form == SEQ_OPERATOR_GREATER || form == SEQ_OPERATOR_AT_LEAST ||
                        (form == SEQ_OPERATOR_MULTIPLY && !common && left == SEQ_TYPE_NUMBER);
    seq_type first = chosen.is_swapped ? right : left, second = chosen.is_swapped ? left : right;
    bool scales = form == SEQ_OPERATOR_MULTIPLY || form == SEQ_OPERATOR_DIVIDE;
    if (form >= SEQ_OPERATOR_EQUAL) {
        chosen.type = (uint8_t)common;
        chosen.result = common ? SEQ_TYPE_BOOL : SEQ_TYPE_NONE;
    } else if (common == SEQ_TYPE_NUMBER) {
        chosen.result = form >= SEQ_OPERATOR_LESS ? SEQ_TYPE_BOOL : SEQ_TYPE_NUMBER;
    } else if (scales && seq_type_in(first, SEQ_A_VECTOR) && second == SEQ_TYPE_NUMBER) {
        chosen.op = form == SEQ_OPERATOR_MULTIPLY ? SEQ_OP_VSCALE : SEQ_OP_VDIV;
        chosen.type = chosen.result = (uint8_t)first;
    } else if (operator_rows[form].on_vectors && seq_type_in(common, SEQ_A_VECTOR)) {
        chosen.op = operator_rows[form].on_vectors;
        chosen.result = (uint8_t)common;
    }
    return chosen;
}

/* clang-format off */
#define NUMERIC_BUILTIN(usage, OP, ...) \
    {usage, SEQ_BUILTIN_PLAIN, SEQ_OP_##OP, SEQ_TYPE_NUMBER, {__VA_ARGS__}}

const seq_builtin seq_builtins[] = {
    NUMERIC_BUILTIN("abs(x)",              ABS,        SEQ_A_NUMBER),
    NUMERIC_BUILTIN("min(a, b)",           MIN,        SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("max(a, b)",           MAX,        SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("clamp(x, low, high)", CLAMP,      SEQ_A_NUMBER, SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("floor(x)",            FLOOR,      SEQ_A_NUMBER),
    NUMERIC_BUILTIN("ceil(x)",             CEIL,       SEQ_A_NUMBER),
    NUMERIC_BUILTIN("round(x)",            ROUND,      SEQ_A_NUMBER),
    NUMERIC_BUILTIN("sqrt(x)",             SQRT,       SEQ_A_NUMBER),
    NUMERIC_BUILTIN("pow(base, exponent)", POW,        SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("sin(degrees)",        SIN,        SEQ_A_NUMBER),
    NUMERIC_BUILTIN("cos(degrees)",        COS,        SEQ_A_NUMBER),
    NUMERIC_BUILTIN("atan2(y, x)",         ATAN2,      SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("length(vector)",      LENGTH,     SEQ_A_VECTOR),
    NUMERIC_BUILTIN("distance(a, b)",      DISTANCE,   SEQ_A_VECTOR, SEQ_A_VECTOR),
    NUMERIC_BUILTIN("now()",               NOW,        0),
    NUMERIC_BUILTIN("clock()",             CLOCK,      0),
    NUMERIC_BUILTIN("count(group)",        COUNT,      SEQ_A_GROUP),
    NUMERIC_BUILTIN("random(a, b)",        RANDOM,     SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("random_int(a, b)",    RANDOM_INT, SEQ_A_NUMBER, SEQ_A_NUMBER),
    {"chance(p)",     SEQ_BUILTIN_PLAIN, SEQ_OP_CHANCE,   SEQ_TYPE_BOOL, {SEQ_A_NUMBER}},
    {"alive(object)", SEQ_BUILTIN_PLAIN, SEQ_OP_ALIVE,    SEQ_TYPE_BOOL, {SEQ_AN_OBJECT}},
    {"skipping()",    SEQ_BUILTIN_PLAIN, SEQ_OP_SKIPPING, SEQ_TYPE_BOOL, {0}},
    {"rgb(r, g, b)",  SEQ_BUILTIN_PLAIN, SEQ_OP_VECTOR,   SEQ_TYPE_COLOR,
     {SEQ_A_NUMBER, SEQ_A_NUMBER, SEQ_A_NUMBER}},
    {"normalize(vector)", SEQ_BUILTIN_ALIKE, SEQ_OP_NORMALIZE, SEQ_TYPE_NONE, {SEQ_A_VECTOR}},
    {"lerp(a, b, t)",     SEQ_BUILTIN_ALIKE, SEQ_OP_LERP,      SEQ_TYPE_NONE,
     {SEQ_A_QUANTITY, SEQ_A_QUANTITY, SEQ_A_NUMBER}},
    {"near(a, b, tolerance = 0.001)", SEQ_BUILTIN_ALIKE, SEQ_OP_NEAR, SEQ_TYPE_BOOL,
     {SEQ_A_QUANTITY, SEQ_A_QUANTITY, SEQ_A_NUMBER}},
    {"current(pool, object)",      SEQ_BUILTIN_POOL, SEQ_OP_CURRENT, SEQ_TYPE_STRING,
     {SEQ_ANY_TYPE, SEQ_AN_OBJECT}},
    {"weight(pool.state, object)", SEQ_BUILTIN_POOL, SEQ_OP_WEIGHT,  SEQ_TYPE_NUMBER,
     {SEQ_ANY_TYPE, SEQ_AN_OBJECT}},
    {"bezier(x1, y1, x2, y2)", SEQ_BUILTIN_CURVE, SEQ_BEZIER, SEQ_TYPE_EASE, {0}},
    {"steps(n)",               SEQ_BUILTIN_CURVE, SEQ_STEPS,  SEQ_TYPE_EASE, {0}},
    {"curve(a, b, ...)",       SEQ_BUILTIN_CURVE, SEQ_CURVE,  SEQ_TYPE_EASE, {0}},
    {"spring(bounce)",         SEQ_BUILTIN_CURVE, SEQ_SPRING, SEQ_TYPE_EASE, {0}},
    {"in_back(overshoot)",                  SEQ_BUILTIN_CURVE, SEQ_CURVE_IN_BACK,         SEQ_TYPE_EASE, {0}},
    {"out_back(overshoot)",                 SEQ_BUILTIN_CURVE, SEQ_CURVE_OUT_BACK,        SEQ_TYPE_EASE, {0}},
    {"in_out_back(overshoot)",              SEQ_BUILTIN_CURVE, SEQ_CURVE_IN_OUT_BACK,     SEQ_TYPE_EASE, {0}},
    {"in_elastic(amplitude, period)",       SEQ_BUILTIN_CURVE, SEQ_CURVE_IN_ELASTIC,      SEQ_TYPE_EASE, {0}},
    {"out_elastic(amplitude, period)",      SEQ_BUILTIN_CURVE, SEQ_CURVE_OUT_ELASTIC,     SEQ_TYPE_EASE, {0}},
    {"in_out_elastic(amplitude, period)",   SEQ_BUILTIN_CURVE, SEQ_CURVE_IN_OUT_ELASTIC,  SEQ_TYPE_EASE, {0}},
};
/* clang-format on */

const uint32_t seq_builtin_count = SEQ_COUNT(seq_builtins);
