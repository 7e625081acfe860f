/* The rules and the wording of types. */
#include "compiler/check/checker.h"

const char *seq_type_phrase(seq_type type)
{
    static const char *const phrases[] = {"nothing",
                                          "a number",
                                          "a bool",
                                          "a string",
                                          "a vec2",
                                          "a vec3",
                                          "a colour",
                                          "an easing",
                                          "an object",
                                          "a group",
                                          "a channel",
                                          "a list",
                                          "a list of numbers",
                                          "a list of bools",
                                          "a list of strings",
                                          "a list of vec2s",
                                          "a list of vec3s",
                                          "a list of colours",
                                          "a list of easings",
                                          "a list of objects",
                                          "a list of groups",
                                          "a list of channels"};
    return phrases[type];
}

static seq_type plain_type_named(seq_checker *c, const seq_node *name)
{
    static const seq_alias foreign[] = {
        {"boolean", "bool"}, {"double", "number"}, {"float", "number"}, {"int", "number"},
        {"str", "string"},   {"time", "number"},   {"vector", "vec3"},  {"easing", "ease"}};
    const char *text = name->word->text;
    for (seq_type type = SEQ_TYPE_NUMBER; type <= SEQ_TYPE_CHANNEL; type++)
        if (!strcmp(text, seq_type_name(type)))
            return type;
    seq_guess guess = {.typed = text};
    for (seq_type type = SEQ_TYPE_NUMBER; type <= SEQ_TYPE_CHANNEL; type++)
        seq_guess_try(&guess, seq_type_name(type));
    seq_guess_try_aliases(&guess, foreign, SEQ_COUNT(foreign));
    seq_complain(c->unit, name->at, "there is no type '%s'", text);
    if (!seq_suggest(c->unit, &guess))
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "the types are number, bool, string, vec2, vec3, color, ease, object, group "
                    "and channel, and lists such as [number]");
    return SEQ_TYPE_NONE;
}

seq_type seq_type_named(seq_checker *c, const seq_node *name)
{
    if (name->kind != SEQ_NODE_LIST)
        return plain_type_named(c, name);
    if (c->nodes[name->items].kind == SEQ_NODE_LIST) {
        seq_complain(c->unit, name->at, "a list cannot hold lists");
        return SEQ_TYPE_NONE;
    }
    seq_type member = plain_type_named(c, &c->nodes[name->items]);
    return member ? seq_list_of(member) : SEQ_TYPE_NONE;
}

static const char *hint_for_type(seq_type found, uint32_t types)
{
    if (seq_type_in(found, SEQ_MANY_OBJECTS) && types & SEQ_AN_OBJECT)
        return "pick a member, as in 'g[0]', or take all with 'parallel for o in g { ... }'";
    if (found == seq_list_of(SEQ_TYPE_NUMBER) && types & SEQ_A_VECTOR)
        return "a vector stands in parentheses: (1, 2)";
    if (found == seq_list_of(SEQ_TYPE_OBJECT) && types == SEQ_A_GROUP)
        return "a group can change, and is declared as 'group g = [a, b]'; a list's type is "
               "'[object]'";
    if (found == SEQ_TYPE_NUMBER && types == (SEQ_A_GROUP | SEQ_A_LIST))
        return "to count, write 'for i in 0..N' or 'repeat N'";
    if (found == SEQ_TYPE_NUMBER && types == SEQ_A_BOOL)
        return "compare it, as in 'x != 0'";
    if (found == SEQ_TYPE_OBJECT && types == SEQ_A_BOOL)
        return "'alive(o)' tells whether an object is there";
    if (found == SEQ_TYPE_OBJECT && types & SEQ_A_VECTOR)
        return "an object's place is 'o.position'";
    if (found == SEQ_TYPE_STRING && types & (SEQ_AN_EASE | SEQ_AN_OBJECT | SEQ_A_CHANNEL))
        return "a name is written without quotes";
    if (found != SEQ_TYPE_OBJECT && types == SEQ_A_COLOR)
        return "a colour is written #ff8800 or rgb(1, 0.5, 0)";
    return NULL;
}

void seq_complain_of_type(seq_checker *c, const seq_node *node, seq_type found, uint32_t types)
{
    if (!found || !(types & SEQ_ANY_TYPE))
        return;
    char bytes[128];
    seq_text expected = {.at = bytes, .capacity = sizeof bytes};
    /* Any list is just "a list". */
    uint32_t shown =
        (types & SEQ_A_LIST) == SEQ_A_LIST ? (types & SEQ_A_MEMBER) | SEQ_AN_EMPTY_LIST : types;
    for (uint32_t left = shown; left; left &= left - 1) {
        if (expected.size)
            seq_text_add(&expected, left & (left - 1) ? ", " : " or ");
        seq_text_add(&expected, seq_type_phrase(seq_lowest_bit(left)));
    }
    seq_complain(c->unit, node->at, "expected %s, found %s", seq_text_string(&expected),
                 seq_type_phrase(found));
    if (hint_for_type(found, types))
        seq_explain(c->unit, SEQ_NO_INDEX, "%s", hint_for_type(found, types));
}

seq_typed seq_convert(seq_checker *c, const seq_node *node, seq_typed typed, seq_type type)
{
    if (type && seq_common_type(typed.type, type) == type)
        typed.type = (uint8_t)type;
    return seq_require(c, node, typed, 1U << type);
}

seq_typed seq_require_own_type(seq_checker *c, const seq_node *node, seq_typed typed)
{
    if (typed.type != SEQ_TYPE_LIST)
        return typed;
    seq_complain(c->unit, node->at, "nothing here says what this empty list would hold");
    seq_explain(c->unit, SEQ_NO_INDEX, "state a type, as in 'var cues: [number] = []'");
    return SEQ_UNTYPED;
}

seq_typed seq_require_stated_type(seq_checker *c, const seq_node *binding, seq_typed typed)
{
    const seq_node *value = &c->nodes[binding->binding.value];
    if (binding->binding.type) {
        seq_type type = seq_type_named(c, &c->nodes[binding->binding.type]);
        typed = seq_convert(c, value, typed, type);
        typed.type = (uint8_t)type;
    }
    if (binding->kind == SEQ_NODE_VAR)
        typed.is_known = typed.has_known_members = false;
    return seq_require_own_type(c, value, typed);
}

uint32_t seq_property_types(const seq_checker *c, uint32_t property, uint8_t part)
{
    return seq_property_takes(property, c->program->symbols.at[property].type, part);
}

uint8_t seq_part_named(seq_type type, const seq_word *name)
{
    const char *parts = seq_type_parts(type);
    const char *found = name->size == 1 ? strchr(parts, name->text[0]) : NULL;
    return (uint8_t)(found ? found - parts + 1 : 0);
}
