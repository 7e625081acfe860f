/* Reading a list of clauses against their table. */
#include "compiler/check/warnings.h"

#include "program/verify.h"

SEQ_COLD static void complain_of_stranger(seq_checker *c, const seq_node *node,
                                          seq_clause_owner owner)
{
    static const char *const owners[] = {"an action",      "a call",        "a request", "a pool",
                                         "a pool's state", "a host action", "a block"};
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
    seq_typed typed = seq_check_expression(c, list);
    if (typed.type && !seq_type_in(typed.type, SEQ_A_VECTOR << SEQ_TYPE_LIST)) {
        seq_complain(c->unit, list->at, "expected a list of points, such as [(1, 2), (3, 0)]");
        if (seq_member_type(typed.type) == SEQ_TYPE_OBJECT)
            seq_explain(c->unit, SEQ_NO_INDEX, "for where an object is, write 'o.position'");
        return SEQ_UNTYPED;
    }
    uint32_t count = 0;
    SEQ_EACH_NODE (c->nodes, point, list->kind == SEQ_NODE_LIST ? list->items : 0)
        if (++count == SEQ_MAX_VIA_POINTS + 1)
            seq_complain(c->unit, point->at, "a path has at most %d points", SEQ_MAX_VIA_POINTS);
    return typed;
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
    else if (node->word->clause == SEQ_CLAUSE_STAGGER + 1)
        seq_warn_of_bare_duration(c, value);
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

static void share_clause(seq_checker *c, const seq_clause_set *clauses, seq_clause clause,
                         seq_local_role role)
{
    if (!(clauses->given >> clause & 1))
        return;
    seq_word *name = clause == SEQ_CLAUSE_EASE ? c->shared_ease : c->shared_pace;
    uint32_t local =
        seq_scope_bind(c, name, clauses->nodes[clause]->at.start, role, clauses->values[clause]);
    seq_note_meaning(c, clauses->nodes[clause], SEQ_MEANS_LOCAL, local);
}

SEQ_APART static void share_clauses(seq_checker *c, seq_node_id first)
{
    seq_clause_set clauses;
    seq_check_clauses(c, &clauses, first, SEQ_OF_BLOCK);
    if (clauses.given & SEQ_WITH(OVER) && clauses.given & SEQ_WITH(SPEED))
        seq_complain(c->unit, clauses.nodes[SEQ_CLAUSE_SPEED]->at,
                     "'speed' cannot go with 'over': %s", seq_clause_rows[SEQ_CLAUSE_SPEED].why);
    share_clause(c, &clauses, SEQ_CLAUSE_OVER, SEQ_LOCAL_OVER);
    share_clause(c, &clauses, SEQ_CLAUSE_SPEED, SEQ_LOCAL_SPEED);
    share_clause(c, &clauses, SEQ_CLAUSE_EASE, SEQ_LOCAL_EASE);
}

void seq_check_shared_clauses(seq_checker *c, const seq_node *block)
{
    if (block->block.clauses)
        share_clauses(c, block->block.clauses);
}
