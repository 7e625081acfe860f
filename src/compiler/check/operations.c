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
    if (seq_type_is_list(first) && seq_type_is_list(second)) {
        seq_type common = seq_common_type(seq_member_type(first), seq_member_type(second));
        if (first == SEQ_TYPE_LIST || second == SEQ_TYPE_LIST)
            return first == SEQ_TYPE_LIST ? second : first;
        return common ? seq_list_of(common) : SEQ_TYPE_NONE;
    }
    return (1U << first | 1U << second) == SEQ_A_VECTOR ? SEQ_TYPE_VEC3 : SEQ_TYPE_NONE;
}

static seq_operation list_operation(seq_operator form, seq_type list)
{
    /* Two lists of no known type are both empty, so any type of member will do. */
    seq_operation chosen = {.op = SEQ_OP_LIST_EQUAL,
                            .type = list == SEQ_TYPE_LIST ? SEQ_TYPE_NUMBER
                                                          : (uint8_t)seq_member_type(list),
                            .is_negated = form == SEQ_OPERATOR_UNEQUAL};
    if (form == SEQ_OPERATOR_ADD) {
        chosen.op = SEQ_OP_LIST_JOIN;
        chosen.result = (uint8_t)list;
    } else if (form >= SEQ_OPERATOR_EQUAL) {
        chosen.result = SEQ_TYPE_BOOL;
    }
    return chosen;
}

seq_operation seq_choose_operation(seq_operator form, seq_type left, seq_type right)
{
    seq_type common = seq_common_type(left, right);
    bool starts_with_string = left == SEQ_TYPE_STRING;
    if (form == SEQ_OPERATOR_ADD && left && right &&
        (starts_with_string || right == SEQ_TYPE_STRING))
        return (seq_operation){.op = SEQ_OP_CONCAT,
                               .type = (uint8_t)(starts_with_string ? right : left),
                               .mode = !starts_with_string,
                               .result = SEQ_TYPE_STRING,
                               .is_swapped = starts_with_string};
    if (seq_type_is_list(common))
        return list_operation(form, common);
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
    NUMERIC_BUILTIN("length(vector or string)", LENGTH, SEQ_A_VECTOR | SEQ_A_STRING),
    NUMERIC_BUILTIN("distance(a, b)",      DISTANCE,   SEQ_A_VECTOR, SEQ_A_VECTOR),
    NUMERIC_BUILTIN("now()",               NOW,        0),
    NUMERIC_BUILTIN("clock()",             CLOCK,      0),
    NUMERIC_BUILTIN("count(group or list)", COUNT,     SEQ_A_GROUP | SEQ_A_LIST),
    NUMERIC_BUILTIN("index_of(group or list, object)", INDEX_OF, SEQ_MANY_OBJECTS, SEQ_AN_OBJECT),
    NUMERIC_BUILTIN("random(a, b)",        RANDOM,     SEQ_A_NUMBER, SEQ_A_NUMBER),
    NUMERIC_BUILTIN("random_int(a, b)",    RANDOM_INT, SEQ_A_NUMBER, SEQ_A_NUMBER),
    {"chance(p)",     SEQ_BUILTIN_PLAIN, SEQ_OP_CHANCE,   SEQ_TYPE_BOOL, {SEQ_A_NUMBER}},
    {"alive(object)", SEQ_BUILTIN_PLAIN, SEQ_OP_ALIVE,    SEQ_TYPE_BOOL, {SEQ_AN_OBJECT}},
    {"world(object, point = (0, 0, 0))", SEQ_BUILTIN_PLAIN, SEQ_OP_WORLD, SEQ_TYPE_VEC3,
     {SEQ_AN_OBJECT, SEQ_A_VECTOR}},
    {"local(object, point)", SEQ_BUILTIN_PLAIN, SEQ_OP_LOCAL, SEQ_TYPE_VEC3,
     {SEQ_AN_OBJECT, SEQ_A_VECTOR}},
    {"children(object)", SEQ_BUILTIN_PLAIN, SEQ_OP_CHILDREN,
     (seq_type)(SEQ_TYPE_LIST + SEQ_TYPE_OBJECT), {SEQ_AN_OBJECT}},
    {"copy(object)",  SEQ_BUILTIN_PLAIN, SEQ_OP_COPY,     SEQ_TYPE_OBJECT, {SEQ_AN_OBJECT}},
    {"skipping()",    SEQ_BUILTIN_PLAIN, SEQ_OP_SKIPPING, SEQ_TYPE_BOOL, {0}},
    {"interrupted()", SEQ_BUILTIN_PLAIN, SEQ_OP_INTERRUPTED, SEQ_TYPE_BOOL, {0}},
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

const seq_method seq_methods[] = {
    {"add", "add(object)", "one object", SEQ_OP_GROUP_ADD, {SEQ_AN_OBJECT}},
    {"insert",
     "insert(index, object)",
     "an index and an object",
     SEQ_OP_GROUP_INSERT,
     {SEQ_A_NUMBER, SEQ_AN_OBJECT}},
    {"remove", "remove(object)", "one object", SEQ_OP_GROUP_REMOVE, {SEQ_AN_OBJECT}},
    {"clear", "clear()", "no arguments", SEQ_OP_GROUP_CLEAR, {0}},
    {"shuffle", "shuffle()", "no arguments", SEQ_OP_SHUFFLE, {0}}};
const uint32_t seq_method_count = SEQ_COUNT(seq_methods);

seq_instruction seq_builtin_instruction(const seq_builtin *row, seq_type first, seq_type second)
{
    seq_instruction instruction = {.op = row->code};
    if (row->form == SEQ_BUILTIN_ALIKE)
        instruction.type = (uint8_t)seq_common_type(first, second);
    else if (row->code == SEQ_OP_INDEX_OF)
        instruction.type = (uint8_t)first;
    else if (row->code == SEQ_OP_LENGTH && first == SEQ_TYPE_STRING)
        instruction.op = SEQ_OP_STRING_LENGTH;
    else if (row->code == SEQ_OP_COUNT && seq_type_is_list(first))
        instruction.op = SEQ_OP_LIST_COUNT;
    return instruction;
}
