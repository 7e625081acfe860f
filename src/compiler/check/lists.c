/* The types of lists and of their members. */
#include "compiler/check/checker.h"

/* Keeps the members side by side among the values, if all are known. */
static void note_known_members(seq_checker *c, const seq_node *node, seq_typed *list)
{
    uint32_t first = c->facts->values.count;
    SEQ_EACH_NODE (c->nodes, member, node->items) {
        seq_typed typed = seq_typed_of(c, member);
        if (!typed.is_known || !seq_unit_push(c->unit, c->facts->values, typed.value))
            return;
    }
    list->value = (seq_constant){{{.bits = first}, {.bits = c->facts->values.count - first}}};
    list->has_known_members = true;
}

SEQ_COLD static void complain_of_member(seq_checker *c, const seq_node *member, seq_type found,
                                        seq_type earlier)
{
    if (seq_type_is_list(found))
        seq_complain(c->unit, member->at, "a list cannot hold lists");
    else if (found)
        seq_complain(c->unit, member->at,
                     "a list's members have one type, but this is %s, after %s",
                     seq_type_phrase(found), seq_type_phrase(earlier));
}

seq_typed seq_check_list(seq_checker *c, const seq_node *node)
{
    seq_type type = SEQ_TYPE_NONE;
    uint32_t count = 0;
    bool is_right = true;
    if (!node->items)
        return seq_known_bits(SEQ_TYPE_LIST, 0);
    SEQ_EACH_NODE (c->nodes, member, node->items) {
        seq_type found = seq_check_expression(c, member).type;
        seq_type common = count++ ? seq_common_type(type, found) : found;
        if (is_right && !seq_type_in(common, SEQ_A_MEMBER)) {
            complain_of_member(c, member, found, type);
            is_right = false;
        }
        type = common;
    }
    if (count > SEQ_MAX_LIST_MEMBERS)
        seq_complain(c->unit, node->at, "a list holds at most %d members", SEQ_MAX_LIST_MEMBERS);
    if (!is_right)
        return SEQ_UNTYPED;
    seq_typed list = seq_typed_as(seq_list_of(type));
    note_known_members(c, node, &list);
    seq_note_use(c, node, SEQ_USES_VM);
    return list;
}

seq_type seq_require_members(seq_checker *c, const seq_node *node, seq_typed whole)
{
    whole = seq_require(c, node, whole, SEQ_A_GROUP | SEQ_A_LIST);
    return seq_member_type(seq_require_own_type(c, node, whole).type);
}

seq_typed seq_check_member_at(seq_checker *c, const seq_node *node, seq_typed whole,
                              seq_typed position)
{
    seq_typed member = seq_typed_as(seq_require_members(c, &c->nodes[node->index.whole], whole));
    double index = position.value.slots[0].number;
    seq_note_use(c, node, whole.type == SEQ_TYPE_GROUP ? SEQ_USES_STATE : SEQ_USES_VM);
    if (!position.type)
        return SEQ_UNTYPED;
    if (whole.has_known_members && position.is_known && index >= 0 &&
        index < (double)whole.value.slots[1].bits && index == (uint32_t)index) {
        member.value = c->facts->values.at[whole.value.slots[0].bits + (uint32_t)index];
        member.is_known = true;
    }
    return member;
}
