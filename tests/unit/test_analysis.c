/* What an editor gets from the compiler: tokens, declarations, types and messages as data. */
#include "support.h"

#include "compiler/analysis.h"

static seq_analysis analysis;
static const char *text;

static void analyse(const char *script)
{
    text = script;
    ck_assert(seq_analyse(&analysis, &(seq_source){"script", text, strlen(text)}, NULL));
}

static void end_case(void)
{
    seq_analysis_free(&analysis);
}

static seq_offset offset_of(const char *piece)
{
    ck_assert_ptr_nonnull(strstr(text, piece));
    return (seq_offset)(strstr(text, piece) - text);
}

/* Of the node of this kind that starts where the piece does. */
static const seq_fact *fact_at(seq_node_kind kind, const char *piece)
{
    uint32_t id = analysis.unit.nodes.count - 1;
    while (id && (analysis.unit.nodes.at[id].kind != kind ||
                  analysis.unit.nodes.at[id].at.start != offset_of(piece)))
        id--;
    ck_assert_uint_ne(id, 0);
    return &analysis.facts.of_nodes.at[id];
}

START_TEST(only_spaces_lie_between_tokens)
{
    analyse("// a\r\nlet a = /* b */ 1 + \\ // c\n 2s /* d\n*/\nsequence s { print \"x\", #f80, "
            "nobody.scale @\n");
    char kinds[64] = "";
    seq_offset at = 0;
    for (uint32_t i = 0; i < analysis.unit.tokens.count; i++) {
        seq_source_token token = analysis.unit.tokens.at[i];
        ck_assert_uint_eq(token.at.start, at + strspn(text + at, " "));
        kinds[i] = "nk1\"#./\\$!"[token.kind];
        at = token.at.end;
    }
    ck_assert_uint_eq(at, strlen(text));
    ck_assert_str_eq(kinds, "/$kn./1.\\/$1/$kn.k\".#.n.n!$");
}
END_TEST

START_TEST(declarations_and_types_outlive_errors)
{
    analyse("object hero\nsequence s(gap: number) {\n  let up = (0, gap)\n  delay = \n"
            "  fade nothing to 0 over 1s\n  hero.position = up * 2\n");
    ck_assert_uint_eq(analysis.unit.errors, 3);
    const seq_fact *use = fact_at(SEQ_NODE_NAME, "up *");
    ck_assert_int_eq(use->meaning, SEQ_MEANS_LOCAL);
    ck_assert_uint_eq(analysis.facts.locals.at[use->declaration].place, offset_of("up ="));
    ck_assert_int_eq(fact_at(SEQ_NODE_BINARY, "up *")->type, SEQ_TYPE_VEC2);
    use = fact_at(SEQ_NODE_NAME, "hero.");
    ck_assert_int_eq(use->meaning, SEQ_MEANS_SYMBOL);
    ck_assert_uint_eq(use->declaration, fact_at(SEQ_NODE_NAME, "hero\n")->declaration);
    ck_assert_uint_eq(fact_at(SEQ_NODE_MEMBER, "hero.")->declaration, SEQ_POSITION);
}
END_TEST

START_TEST(a_message_carries_its_range_and_its_replacement)
{
    analyse("object hero\nobject hero\nsequence s { stop heor }");
    const seq_complaint *twin = analysis.unit.complaints, *typo = twin->next;
    ck_assert_uint_eq(twin->note_place, offset_of("hero"));
    ck_assert_ptr_null(twin->replacement);
    ck_assert_uint_eq(typo->at.start, offset_of("heor"));
    ck_assert_uint_eq(typo->at.end, offset_of(" }"));
    ck_assert_str_eq(typo->replacement, "hero");
}
END_TEST

START_TEST(every_prefix_is_analysed_and_its_children_lead_to_every_node)
{
    const char *whole = "event hit(n: number)\nlet f(a = 1) = a > 0 ? -a : a + 1\n"
                        "brain b(o: object) {\n  state s {\n    on o.hit(n) { goto s }\n"
                        "    for i in 0..f() {\n      if not true { print i }\n"
                        "      else { async scale o to (i, 1) over 1s }\n    }\n  }\n}\n";
    for (size_t size = 0; size < strlen(whole); size++) {
        ck_assert(seq_analyse(&analysis, &(seq_source){"script", whole, size}, NULL));
        seq_analysis_free(&analysis);
    }
    analyse(whole);
    const seq_node *nodes = analysis.unit.nodes.at;
    uint32_t reached = 1 + analysis.unit.declarations.count;
    for (uint32_t id = 1; id < analysis.unit.nodes.count; id++)
        for (size_t i = 0; i < 4; i++)
            SEQ_EACH_NODE (nodes, child, seq_node_children(&nodes[id]).chains[i])
                reached++;
    ck_assert_uint_eq(analysis.unit.errors, 0);
    ck_assert_uint_eq(reached, analysis.unit.nodes.count);
}
END_TEST

Suite *analysis_suite(void)
{
    Suite *suite = suite_create("analysis");
    TCase *cases = tcase_create("analysis");
    tcase_add_checked_fixture(cases, NULL, end_case);
    tcase_add_test(cases, only_spaces_lie_between_tokens);
    tcase_add_test(cases, declarations_and_types_outlive_errors);
    tcase_add_test(cases, a_message_carries_its_range_and_its_replacement);
    tcase_add_test(cases, every_prefix_is_analysed_and_its_children_lead_to_every_node);
    suite_add_tcase(suite, cases);
    return suite;
}
