/* The compiler and the verifier each describe an action to the table of clauses, and must agree. */
#include "support.h"

#include "base/text.h"
#include "program/clauses.h"

#include <stdio.h>

static char script_bytes[128];
static seq_text script = {.at = script_bytes, .capacity = sizeof script_bytes};

static const char *const moved[] = {"o.position", "o.position.y", "o.rotation", "o.scale",
                                    "o.scale.x",  "o.color",      "o.color.g",  "o.opacity",
                                    "o.number",   "o.flat",       "o.point"};

static void note_cause(void *is_invalid, const seq_message *message)
{
    *(bool *)is_invalid |= !message->place.line;
}

/* Whether the action in `script` compiles. If not, it is the compiler that says why. */
static bool action_compiles(void)
{
    char text[256];
    int size = snprintf(text, sizeof text,
                        "property number = 0; property flat = (0, 0); property point = (0, 0, 0)\n"
                        "sequence s(o: object) { %s }",
                        seq_text_string(&script));
    bool is_invalid = false;
    seq_program *program = seq_compile(
        text, (size_t)size, &(seq_compile_options){.on_message = note_cause, .user = &is_invalid});
    ck_assert_msg(!is_invalid, "the verifier refuses: %s", seq_text_string(&script));
    bool compiles = program != NULL;
    seq_program_destroy(program);
    return compiles;
}

/* Adds each clause from `first` on with each kind of value, and up to `more` after it. Gives how
 * many of these actions compile. */
static size_t try_clauses(seq_clause first, int more)
{
    static const char *const values[] = {"",       "2", "(1, 2)",   "(1, 2, 3)",  "#f80",
                                         "linear", "o", "[(1, 2)]", "[(1, 2, 3)]"};
    size_t size = script.size, count = 0;
    for (seq_clause clause = first; clause < SEQ_CLAUSE_COUNT; clause++) {
        const seq_clause_row *row = &seq_clause_rows[clause];
        for (size_t i = 0; i < SEQ_COUNT(values) && row->owners & SEQ_OF_ACTION; i++) {
            script.size = size;
            seq_text_format(&script, " %s %s", row->word, values[i]);
            if (action_compiles())
                count += 1 + (more ? try_clauses(clause + 1, more - 1) : 0);
        }
    }
    return count;
}

START_TEST(the_verifier_takes_each_action_that_the_compiler_takes)
{
    static const char *const goals[] = {"to", "by", "toward"};
    static const char *const values[] = {"2", "(1, 2)", "(1, 2, 3)", "#f80", "o"};
    size_t count = 0;
    for (size_t i = 0; i < 2 * SEQ_COUNT(goals) * SEQ_COUNT(values); i++) {
        size_t goal = i / 2 % SEQ_COUNT(goals), value = i / 2 / SEQ_COUNT(goals);
        seq_text_clear(&script);
        seq_text_format(&script, "tween %s %s %s %s 1", moved[_i], goals[goal], values[value],
                        i % 2 ? "over" : "speed");
        action_compiles();
        count += try_clauses(SEQ_CLAUSE_FROM, 1);
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

Suite *clauses_suite(void)
{
    Suite *suite = suite_create("clauses");
    TCase *cases = tcase_create("clauses");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, the_verifier_takes_each_action_that_the_compiler_takes, 0,
                        SEQ_COUNT(moved));
    suite_add_tcase(suite, cases);
    return suite;
}
