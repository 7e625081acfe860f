/* Reading a list of clauses against their table. */
#include "compiler/check/warnings.h"

#include "program/verify.h"

SEQ_COLD static void complain_of_stranger(seq_checker *c, const seq_node *node,
                                          seq_clause_owner owner)
{
    static const char *const owners[] = {"an action", "a call",         "a request",
                                         "a pool",    "a pool's state", "a host action"};
    static const seq_alias foreign[] = {
        {"after", "delay"}, {"duration", "over"}, {"easing", "ease"}, {"for", "over"},
        {"through", "via"}, {"time", "over"},     {"with", "ease"}};
    char bytes[200];
    seq_text known = {.at = bytes, .capacity = sizeof bytes};
    seq_guess guess = {.typed = node->word->text};
    for (const seq_clause_row *row = seq_clause_rows; row < seq_clause_rows + SEQ_CLAUSE_COUNT;
         row++) {
        if (!(row->owners & owner))
            continue;
        seq_guess_try(&guess, row->word);
        seq_text_format(&known, "%s%s", known.size ? ", " : "", row->word);
    }
    if (owner == SEQ_OF_ACTION)
        seq_guess_try_aliases(&guess, foreign, SEQ_COUNT(foreign));
    seq_complain(c->unit, node->at, "%s has no clause '%s'", owners[seq_lowest_bit(owner)],
                 node->word->text);
    if (!seq_suggest(c->unit, &guess))
        seq_explain(c->unit, SEQ_NO_INDEX, "it takes: %s", seq_text_string(&known));
}

static seq_typed check_points(seq_checker *c, const seq_node *list)
{
    if (list->kind != SEQ_NODE_LIST || !list->items) {
        seq_complain(c->unit, list->at, "expected a list of points, such as [(1, 2), (3, 0)]");
        return SEQ_UNTYPED;
    }
    seq_type type = SEQ_TYPE_VEC2;
    uint32_t count = 0;
    for (seq_node_id id = list->items; id && type; id = c->nodes[id].next) {
        type = seq_common_type(type, seq_check_as(c, id, SEQ_A_VECTOR).type);
        if (++count > SEQ_MAX_VIA_POINTS) {
            seq_complain(c->unit, c->nodes[id].at, "a path has at most %d points",
                         SEQ_MAX_VIA_POINTS);
            type = SEQ_TYPE_NONE;
        }
    }
    return seq_typed_as(type);
}

/* It counts as a bool that is true for `longest`. */
static seq_typed check_tie_rule(seq_checker *c, const seq_node *rule)
{
    const char *text = rule->kind == SEQ_NODE_NAME ? rule->word->text : "";
    if (strcmp(text, "longest") != 0 && strcmp(text, "newest") != 0) {
        seq_complain(c->unit, rule->at, "expected 'newest' or 'longest'");
        return SEQ_UNTYPED;
    }
    return seq_note_typed(c, rule, seq_known_bits(SEQ_TYPE_BOOL, !strcmp(text, "longest")));
}

void seq_check_duration(seq_checker *c, const seq_node *value, seq_typed typed)
{
    if (seq_is_known_as(typed, SEQ_TYPE_NUMBER) && typed.value.slots[0].number < 0)
        seq_complain(c->unit, value->at, "a duration cannot be negative");
    else
        seq_warn_of_bare_duration(c, value);
}

static seq_typed check_clause(seq_checker *c, seq_clause_set *clauses, const seq_node *node,
                              seq_clause_value takes)
{
    static const uint32_t types[] = {[SEQ_TAKES_VALUE] = SEQ_ANY_TYPE,
                                     [SEQ_TAKES_DURATION] = SEQ_A_NUMBER,
                                     [SEQ_TAKES_NUMBER] = SEQ_A_NUMBER,
                                     [SEQ_TAKES_EASE] = SEQ_AN_EASE,
                                     [SEQ_TAKES_AIM] = SEQ_A_VECTOR | SEQ_AN_OBJECT,
                                     [SEQ_TAKES_POINT] = SEQ_A_VECTOR,
                                     [SEQ_TAKES_HEIGHT] = SEQ_A_NUMBER | SEQ_A_VECTOR,
                                     [SEQ_TAKES_SOURCE] = SEQ_A_STRING | SEQ_AN_OBJECT};
    const seq_node *value = &c->nodes[node->value];
    if (takes == SEQ_TAKES_AIM && seq_is_free_name(value, "ahead")) {
        clauses->faces_ahead = true;
        return SEQ_UNTYPED;
    }
    if (takes == SEQ_TAKES_NOTHING)
        return SEQ_UNTYPED;
    if (takes == SEQ_TAKES_POINTS)
        return check_points(c, value);
    if (takes == SEQ_TAKES_TIE_RULE)
        return check_tie_rule(c, value);
    seq_typed typed = seq_check_as(c, node->value, types[takes]);
    if (takes == SEQ_TAKES_DURATION)
        seq_check_duration(c, value, typed);
    return typed;
}

void seq_check_clauses(seq_checker *c, seq_clause_set *clauses, seq_node_id first,
                       seq_clause_owner owner)
{
    clauses->given = 0;
    clauses->has_stranger = clauses->faces_ahead = false;
    SEQ_EACH_NODE (c->nodes, node, first) {
        uint32_t clause = node->word->clause - 1U;
        if (clause >= SEQ_CLAUSE_COUNT || !(seq_clause_rows[clause].owners & owner)) {
            complain_of_stranger(c, node, owner);
            clauses->has_stranger = true;
        } else if (clauses->given >> clause & 1) {
            seq_complain(c->unit, node->at, "'%s' is given twice", node->word->text);
        } else {
            clauses->given |= 1U << clause;
            clauses->nodes[clause] = node;
            clauses->values[clause] = check_clause(c, clauses, node, seq_clause_rows[clause].takes);
        }
    }
}
