/* Reading a list of clauses against their table. */
#include "compiler/clauses.h"

#include "base/text.h"
#include "compiler/warnings.h"
#include "program/verify.h"

void seq_define_clauses(seq_unit *unit)
{
    for (size_t i = 0; i < SEQ_CLAUSE_COUNT; i++) {
        const char *text = seq_clause_rows[i].word;
        seq_word *word = seq_unit_word(unit, text, strlen(text));
        if (word)
            word->clause = (uint8_t)(i + 1);
    }
}

SEQ_COLD static void complain_of_stranger(seq_coder *c, const seq_node *node,
                                          seq_clause_owner owner)
{
    static const char *const owners[] = {"an action", "a call",         "a request",
                                         "a pool",    "a pool's state", "a host action"};
    static const seq_alias foreign[] = {
        {"after", "delay"}, {"duration", "over"}, {"easing", "ease"}, {"for", "over"},
        {"through", "via"}, {"time", "over"},     {"with", "ease"}};
    char bytes[160];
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

static seq_term points_term(seq_coder *c, seq_clause_set *clauses, const seq_node *list)
{
    if (list->kind != SEQ_NODE_POINTS || !list->a) {
        seq_complain(c->unit, list->at, "expected a list of points, such as [(1, 2), (3, 0)]");
        return SEQ_NO_TERM;
    }
    seq_term_row row = seq_row_begin(c);
    seq_type type = SEQ_TYPE_VEC2;
    for (seq_node_id id = list->a; id && type; id = c->nodes[id].next) {
        seq_term point = seq_compile_as(c, id, SEQ_A_VECTOR);
        seq_row_add(c, &row, point);
        type = seq_common_type(type, point.type);
        if (++clauses->point_count > SEQ_MAX_VIA_POINTS) {
            seq_complain(c->unit, c->nodes[id].at, "a path has at most %d points",
                         SEQ_MAX_VIA_POINTS);
            type = SEQ_TYPE_NONE;
        }
    }
    return seq_term_at(type, SEQ_FIXED, seq_row_finish(c, &row, false, list->at.start));
}

static seq_term ties_term(seq_coder *c, const seq_node *rule)
{
    const char *text = rule->kind == SEQ_NODE_NAME ? rule->word->text : "";
    if (strcmp(text, "longest") != 0 && strcmp(text, "newest") != 0)
        seq_complain(c->unit, rule->at, "expected 'newest' or 'longest'");
    return seq_known_bits(SEQ_TYPE_BOOL, !strcmp(text, "longest"));
}

static seq_term clause_term(seq_coder *c, seq_clause_set *clauses, const seq_node *node,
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
    const seq_node *value = &c->nodes[node->a];
    if (takes == SEQ_TAKES_AIM && value->kind == SEQ_NODE_NAME &&
        !strcmp(value->word->text, "ahead") && value->word->local == SEQ_NO_INDEX &&
        value->word->symbol[SEQ_VALUES] == SEQ_NO_INDEX) {
        clauses->faces_ahead = true;
        return SEQ_NO_TERM;
    }
    if (takes == SEQ_TAKES_NOTHING)
        return SEQ_NO_TERM;
    if (takes == SEQ_TAKES_POINTS)
        return points_term(c, clauses, value);
    if (takes == SEQ_TAKES_TIE_RULE)
        return ties_term(c, value);
    if (takes == SEQ_TAKES_DURATION)
        seq_check_duration(c, value);
    return seq_compile_as(c, node->a, types[takes]);
}

void seq_compile_clauses(seq_coder *c, seq_clause_set *clauses, seq_node_id first,
                         seq_clause_owner owner)
{
    clauses->given = 0;
    clauses->has_stranger = clauses->faces_ahead = false;
    clauses->point_count = 0;
    SEQ_EACH_NODE (c, node, first) {
        uint32_t clause = node->word->clause - 1U;
        if (clause >= SEQ_CLAUSE_COUNT || !(seq_clause_rows[clause].owners & owner)) {
            complain_of_stranger(c, node, owner);
            clauses->has_stranger = true;
        } else if (clauses->given >> clause & 1) {
            seq_complain(c->unit, node->at, "'%s' is given twice", node->word->text);
        } else {
            clauses->given |= 1U << clause;
            clauses->nodes[clause] = node;
            clauses->terms[clause] = clause_term(c, clauses, node, seq_clause_rows[clause].takes);
        }
    }
}
