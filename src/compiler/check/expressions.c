/* The types of literals, names, vectors, members and indexes. */
#include "compiler/check/checker.h"

void seq_note_use(seq_checker *c, const seq_node *node, uint32_t uses)
{
    if (uses & ~c->uses & SEQ_USES_STATE)
        c->state_use = node->at;
    c->uses |= uses;
    if (uses & SEQ_USES_INTERRUPTED && c->context.task)
        seq_fact_for(c, c->context.task)->asks_interrupted = true;
}

seq_typed seq_note_typed(seq_checker *c, const seq_node *node, seq_typed typed)
{
    seq_fact *fact = seq_fact_for(c, node);
    fact->type = typed.type;
    fact->value = c->facts->values.count;
    fact->is_known = typed.is_known && seq_unit_push(c->unit, c->facts->values, typed.value);
    return typed;
}

seq_typed seq_known_string(seq_checker *c, seq_word *word)
{
    if (!word->size)
        return seq_known_bits(SEQ_TYPE_STRING, 0);
    if (word->global == SEQ_NO_INDEX) {
        seq_literal literal = {.type = SEQ_TYPE_STRING, .first = seq_unit_string(c->unit, word)};
        literal.global = word->global = seq_operand_slot(seq_add_global(c, SEQ_TYPE_STRING));
        seq_unit_record(c->unit, literals, literal);
    }
    return seq_known_bits(SEQ_TYPE_STRING, SEQ_IN_GLOBAL | word->global);
}

static seq_typed known_color(uint32_t rgb)
{
    seq_typed color = {.type = SEQ_TYPE_COLOR, .is_known = true};
    seq_slot_set_vector(color.value.slots,
                        (seq_vec3){(float)((rgb >> 16) / 255.0), (float)((rgb >> 8 & 255) / 255.0),
                                   (float)((rgb & 255) / 255.0)});
    return color;
}

static bool names_channels(const seq_checker *c, const seq_node *node)
{
    if (node->kind != SEQ_NODE_NAME || node->word->local != SEQ_NO_INDEX)
        return false;
    uint32_t symbol = node->word->symbol[SEQ_VALUES];
    return symbol != SEQ_NO_INDEX && c->program->symbols.at[symbol].kind == SEQ_KIND_CHANNEL &&
           seq_symbol_is_array(&c->program->symbols.at[symbol]);
}

static seq_typed check_name(seq_checker *c, const seq_node *node)
{
    seq_word *word = node->word;
    if (word->local != SEQ_NO_INDEX) {
        seq_note_meaning(c, node, SEQ_MEANS_LOCAL, word->local);
        return c->facts->locals.at[word->local].typed;
    }
    if (word->symbol[SEQ_VALUES] == SEQ_NO_INDEX && seq_word_is_easing(word)) {
        seq_note_meaning(c, node, SEQ_MEANS_EASING, word->ease - 1U);
        return seq_known_bits(SEQ_TYPE_EASE, word->ease - 1U);
    }
    uint32_t symbol = seq_scope_find(c, node, SEQ_VALUES, UINT32_MAX, NULL);
    if (symbol == SEQ_NO_INDEX)
        return SEQ_UNTYPED;
    if (names_channels(c, node)) {
        seq_complain(c->unit, node->at, "'%s' is an array of channels; pick one, as in '%s[0]'",
                     word->text, word->text);
        return SEQ_UNTYPED;
    }
    seq_note_use(c, node, c->facts->entities.at[symbol].uses);
    return c->facts->entities.at[symbol].typed;
}

static seq_typed check_vector(seq_checker *c, const seq_node *node)
{
    seq_typed parts[3] = {[2] = seq_known_number(0)};
    uint32_t count = 0;
    for (seq_node_id id = node->items; id; id = c->nodes[id].next) {
        if (count == SEQ_COUNT(parts)) {
            seq_complain(c->unit, node->at, "a vector has two or three parts");
            return SEQ_UNTYPED;
        }
        parts[count++] = seq_check_as(c, id, SEQ_A_NUMBER);
    }
    return seq_fold((seq_instruction){.op = SEQ_OP_VECTOR},
                    count == 2 ? SEQ_TYPE_VEC2 : SEQ_TYPE_VEC3, parts, 3);
}

uint32_t seq_find_property(seq_checker *c, const seq_node *node)
{
    return seq_scope_find(c, node, SEQ_PROPERTIES, UINT32_MAX, NULL);
}

SEQ_COLD static void complain_of_part(seq_checker *c, const seq_node *node, seq_type type)
{
    seq_complain(c->unit, seq_word_extent(node), "%s has no '%s'", seq_type_phrase(type),
                 node->word->text);
    if (type == SEQ_TYPE_GROUP)
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "a group's size is 'count(g)', and its members are 'g[0]', 'g[1]' and so on");
    else if (seq_type_is_list(type))
        seq_explain(c->unit, SEQ_NO_INDEX,
                    "a list's size is 'count(l)', and its members are 'l[0]', 'l[1]' and so on");
    else if (type == SEQ_TYPE_STRING)
        seq_explain(c->unit, SEQ_NO_INDEX, "a string's size is 'length(s)'");
    else if (seq_type_slots(type) == 2)
        seq_explain(c->unit, SEQ_NO_INDEX, "its parts are %s",
                    type == SEQ_TYPE_COLOR  ? "r, g and b"
                    : type == SEQ_TYPE_VEC2 ? "x and y"
                                            : "x, y and z");
}

static seq_typed check_member(seq_checker *c, const seq_node *node, seq_typed whole)
{
    if (whole.type == SEQ_TYPE_OBJECT) {
        uint32_t property = seq_find_property(c, node);
        seq_note_use(c, node, SEQ_USES_STATE);
        return property == SEQ_NO_INDEX ? SEQ_UNTYPED
                                        : seq_typed_as(c->program->symbols.at[property].type);
    }
    uint8_t part = seq_part_named(whole.type, node->word);
    if (!part) {
        if (whole.type)
            complain_of_part(c, node, whole.type);
        return SEQ_UNTYPED;
    }
    seq_note_meaning(c, node, SEQ_MEANS_PART, part);
    return seq_fold((seq_instruction){.op = SEQ_OP_PART, .mode = (uint8_t)(part - 1)},
                    SEQ_TYPE_NUMBER, &whole, 1);
}

seq_typed seq_check_changed(seq_checker *c, const seq_node *node)
{
    if (node->kind != SEQ_NODE_MEMBER)
        return seq_check_expression(c, node);
    const seq_node *inner = &c->nodes[node->owner];
    uint32_t property =
        inner->kind == SEQ_NODE_MEMBER ? inner->word->symbol[SEQ_PROPERTIES] : SEQ_NO_INDEX;
    bool is_part =
        property != SEQ_NO_INDEX && c->program->symbols.at[property].type != SEQ_TYPE_OBJECT;
    const seq_node *whole = is_part ? inner : node;
    seq_typed typed = seq_check_expression(c, &c->nodes[whole->owner]);
    if (seq_type_in(typed.type, SEQ_MANY_OBJECTS))
        typed = seq_typed_as(SEQ_TYPE_OBJECT);
    typed = seq_note_typed(c, whole, check_member(c, whole, typed));
    return is_part ? seq_note_typed(c, node, check_member(c, node, typed)) : typed;
}

static seq_typed check_index(seq_checker *c, const seq_node *node)
{
    const seq_node *array = &c->nodes[node->index.whole];
    if (names_channels(c, array)) {
        seq_scope_find(c, array, SEQ_VALUES, UINT32_MAX, NULL);
        seq_typed position = seq_check_as(c, node->index.position, SEQ_A_NUMBER);
        seq_note_use(c, node, SEQ_USES_VM);
        return position.type ? seq_typed_as(SEQ_TYPE_CHANNEL) : SEQ_UNTYPED;
    }
    seq_typed whole = seq_check_expression(c, array);
    return seq_check_member_at(c, node, whole, seq_check_as(c, node->index.position, SEQ_A_NUMBER));
}

static seq_typed check_compound(seq_checker *c, const seq_node *node)
{
    seq_typed operand;
    switch (node->kind) {
    case SEQ_NODE_VECTOR:
        return check_vector(c, node);
    case SEQ_NODE_NEGATE:
        return seq_fold_negation(seq_check_as(c, node->operand, SEQ_A_NUMBER | SEQ_A_VECTOR));
    case SEQ_NODE_NOT:
        operand = seq_check_as(c, node->operand, SEQ_A_BOOL);
        return seq_fold((seq_instruction){.op = SEQ_OP_NOT}, SEQ_TYPE_BOOL, &operand, 1);
    case SEQ_NODE_BINARY:
        return seq_check_binary(c, node);
    case SEQ_NODE_CHOICE:
        return seq_check_choice(c, node);
    case SEQ_NODE_MEMBER:
        return check_member(c, node, seq_check_expression(c, &c->nodes[node->owner]));
    case SEQ_NODE_INDEX:
        return check_index(c, node);
    case SEQ_NODE_APPLY:
        return seq_check_apply(c, node);
    case SEQ_NODE_LIST:
        return seq_check_list(c, node);
    default:
        seq_complain(
            c->unit, node->at,
            "only a variable inside a sequence or a state can take the result of a 'call'");
        return SEQ_UNTYPED;
    }
}

seq_typed seq_check_expression(seq_checker *c, const seq_node *node)
{
    switch (node->kind) {
    case SEQ_NODE_NUMBER:
        *seq_fact_for(c, node) = (seq_fact){.type = SEQ_TYPE_NUMBER, .is_known = true};
        return seq_known_number(node->number);
    case SEQ_NODE_BOOL:
        return seq_note_typed(c, node, seq_known_bits(SEQ_TYPE_BOOL, node->truth));
    case SEQ_NODE_STRING:
        return seq_note_typed(c, node, seq_known_string(c, node->word));
    case SEQ_NODE_COLOR:
        return seq_note_typed(c, node, known_color(node->rgb));
    case SEQ_NODE_NAME:
        return seq_note_typed(c, node, check_name(c, node));
    default:
        break;
    }
    if (!seq_descend(c, node))
        return SEQ_UNTYPED;
    seq_typed typed = check_compound(c, node);
    c->depth--;
    return seq_note_typed(c, node, typed);
}

seq_typed seq_check_constant(seq_checker *c, const seq_node *node, bool must_be_known,
                             const char *what)
{
    uint32_t outer_uses = c->uses;
    seq_extent outer_use = c->state_use;
    c->uses = 0;
    seq_typed typed = seq_check_expression(c, node);
    if (must_be_known)
        typed = seq_require(c, node, typed, SEQ_A_NUMBER);
    if (!typed.is_known && typed.type && (must_be_known || c->uses & SEQ_USES_STATE)) {
        seq_complain(c->unit, node->at, "%s must be constant", what);
        if (c->uses & SEQ_USES_STATE)
            seq_explain(c->unit, SEQ_NO_INDEX, "'%.*s' is not known before the script runs",
                        SEQ_QUOTE(c->unit, c->state_use));
        else if (c->uses)
            seq_explain(c->unit, SEQ_NO_INDEX,
                        "this cannot be computed while compiling, or takes too long");
        typed = SEQ_UNTYPED;
    }
    c->uses = outer_uses;
    c->state_use = outer_use;
    return typed;
}
