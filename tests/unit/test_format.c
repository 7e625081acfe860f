/* The formatter: its style, and that it changes nothing but the look of any script in the tree. */
#include "support.h"

#include "tools/editor/editor.h"
#include "tools/editor/reading.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { RESPACINGS = 6, LONGEST_SCRIPT = 1 << 20 };

static test_messages messages;

static bool keep_text(void *kept, const void *text, size_t size)
{
    *(char **)kept = strndup(text, size);
    return true;
}

/* NULL if it is refused. */
static char *formatted(const char *text)
{
    char *kept = NULL;
    seq_compile_options options = {.on_message = test_collect, .user = &messages};
    seq_source_format(&(seq_source){"script", text, strlen(text)}, &options, keep_text, &kept);
    return kept;
}

static const char *const styles[][2] = {
    {"", ""},
    {" \n\t\n", ""},
    {"\n\nlet a=1\n\n\n\nlet b=2", "let a = 1\n\nlet b = 2\n"},
    {"let a=- 1- -b*( c+d )", "let a = -1 - -b * (c + d)\n"},
    {"let a=- - 1", "let a = - -1\n"},
    {"let f ( a :number,b=2 )=a>b?(a):g (b) [0] . x",
     "let f(a: number, b = 2) = a > b ? (a) : g(b)[0].x\n"},
    {"extern action ask (q:string)->bool over 1s=true",
     "extern action ask(q: string) -> bool over 1s = true\n"},
    {"object o [ 3 ]{scale=2;;color=#FFF;}", "object o[3] { scale = 2; color = #FFF }\n"},
    {"translate(o)to(1,2)via[(0,1)]ease steps (2)",
     "translate (o) to (1, 2) via [(0, 1)] ease steps(2)\n"},
    {"timescale c [0](1+k)", "timescale c[0] (1 + k)\n"},
    {"var a :[ number ]=[ 1,-2 ] [0]", "var a: [number] = [1, -2][0]\n"},
    {"at(1+t){hold(o)timescale-k}", "at (1 + t) { hold (o) timescale -k }\n"},
    {"race over(t)ease linear\n{fade[a,b]to 0}",
     "race over (t) ease linear { fade [a, b] to 0 }\n"},
    {"for i in 0 .. n{}", "for i in 0..n { }\n"},
    {"for i in 0 .. .5{}", "for i in 0.. .5 { }\n"},
    {"loop\n{\n\n\tdelay 1s;\n\n}", "loop {\n    delay 1s\n}\n"},
    {"race { loop { delay 1s\n} stop o }",
     "race {\n    loop {\n        delay 1s\n    }\n    stop o\n}\n"},
    {"if a {\n}\nelse if b { }\n   else { }", "if a {\n} else if b { }\nelse { }\n"},
    {"fade o to 1\\\nover 1s +\n2s", "fade o to 1 \\\n    over 1s +\n    2s\n"},
    {"group g=[\na,f(b,\nc),\n// d\n  ]", "group g = [\n    a, f(b,\n        c),\n    // d\n]\n"},
    {"print 1,;\nprint 2", "print 1,;\nprint 2\n"},
    {"print 1 \\\n;\nprint 2", "print 1 \\\n;\nprint 2\n"},
    {"loop {// a  \n// b\nstop(/* c */o/* d */)\n// e\n}",
     "loop {  // a\n    // b\n    stop (/* c */ o /* d */)\n    // e\n}\n"},
    {"let a=1 // a\nlet éé=22      // b\n\nlet c=3     // c",
     "let a = 1    // a\nlet éé = 22  // b\n\nlet c = 3  // c\n"},
    {"loop {\n\t/* a\n\n\t * b */\n}", "loop {\n    /* a\n\n     * b */\n}\n"},
    {"stop a /* b\n*/ stop c", "stop a /* b\n*/ stop c\n"},
    {"\xEF\xBB\xBF loop {\r\nstop o // a\r\n}", "\xEF\xBB\xBFloop {\r\n    stop o  // a\r\n}\r\n"},
    {"stop a\r\r\rstop b", "stop a\r\rstop b\r"},
    {"  import  \"missing.seq\"", "import \"missing.seq\"\n"},
};

START_TEST(there_is_one_style)
{
    for (size_t side = 0; side < 2; side++) {
        char *text = formatted(styles[_i][side]);
        ck_assert_pstr_eq(text, styles[_i][1]);
        free(text);
    }
}
END_TEST

START_TEST(a_syntax_error_is_reported_and_nothing_is_written)
{
    messages = (test_messages){0};
    const char *text = "let a = 1\nsequence s {\n";
    seq_compile_options options = {.on_message = test_collect, .user = &messages};
    ck_assert_int_eq(
        seq_source_format(&(seq_source){"script", text, strlen(text)}, &options, NULL, NULL),
        SEQ_ERR_SCRIPT);
    ck_assert_uint_eq(messages.line, 2);
    assert_contains(messages.last, "never closed");
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    const char *text = "sequence s{\ndelay 1s // a\n}";
    for (size_t call = 1;; call++) {
        test_heap heap = {.fail_at = call};
        char *kept = NULL;
        seq_status status = seq_source_format(
            &(seq_source){"script", text, strlen(text)},
            &(seq_compile_options){.allocator = test_allocator(&heap)}, keep_text, &kept);
        ck_assert_uint_eq(heap.blocks, 0);
        ck_assert_int_eq(status, kept ? SEQ_OK : SEQ_ERR_MEMORY);
        if (kept)
            ck_assert_str_eq(kept, "sequence s {\n    delay 1s  // a\n}\n");
        free(kept);
        if (!heap.refused)
            break;
    }
}
END_TEST

/* ---- The properties ---- */

static uint32_t random_state = 1;
static size_t compiled_count;

static const char *one_of(const char *const *choices, size_t count)
{
    random_state = random_state * 1664525 + 1013904223;
    return choices[(random_state >> 16) % count];
}

#define ONE_OF(...)                                                                                \
    one_of((const char *const[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))

/* Other spaces leave the look of the result as it was. Comments and line ends change it. */
static const char *random_gap(const seq_unit *unit, seq_token_id next, bool only_spaces)
{
    const seq_source_token *last = &unit->tokens.at[next - 1];
    char left = seq_token_sign(unit, next - 1), right = seq_token_sign(unit, next);
    if (unit->tokens.at[next].kind == SEQ_TOKEN_COMMENT && seq_token_is_code(last))
        return " ";
    if (last->kind == SEQ_TOKEN_COMMENT || unit->tokens.at[next].kind == SEQ_TOKEN_COMMENT)
        return "";
    if (only_spaces || !seq_token_is_code(last))
        return seq_sign_in(left, "([{,;") || seq_sign_in(right, "()[]{},;")
                   ? ONE_OF("", "", " ", "\t ")
                   : ONE_OF(" ", "   ", "\t", "\xC2\xA0");
    if (seq_sign_in(left, "{;") || right == '}')
        return ONE_OF("", " ", "\n", "\n\n\n", ";", " // a\n", " /* b\n  c */ ", "\n/* d */");
    if (seq_sign_in(left, "([") || right == '{')
        return ONE_OF("", " ", "\n", "\n\n", " // e\n", " /* f */ ");
    return ONE_OF(" ", " ", " ", " ", " ", " ", "\t", " /* g */ ", " \\\n", " \\ // h\n");
}

static char *respaced(const char *text, bool only_spaces)
{
    seq_analysis analysis;
    const seq_unit *unit = &analysis.unit;
    ck_assert(seq_analyse_syntax(&analysis, &(seq_source){"script", text, strlen(text)}, NULL));
    char *result;
    size_t size;
    FILE *file = open_memstream(&result, &size);
    seq_offset from = 0;
    for (seq_token_id token = 0; token < unit->tokens.count; token++) {
        seq_extent at = unit->tokens.at[token].at;
        const char *gap = token ? random_gap(unit, token, only_spaces) : "";
        /* A comment keeps its indentation, which its later lines are measured against. */
        if (!token || (unit->tokens.at[token].kind == SEQ_TOKEN_COMMENT && !*gap))
            at.start = from;
        fprintf(file, "%s%.*s", gap, (int)(at.end - at.start), text + at.start);
        from = at.end;
    }
    fclose(file);
    seq_analysis_free(&analysis);
    return result;
}

/* All comments in a row, without their spaces. */
static char *comments_of(const char *text)
{
    seq_analysis analysis;
    ck_assert(seq_analyse_syntax(&analysis, &(seq_source){"script", text, strlen(text)}, NULL));
    char *comments = calloc(strlen(text) + 1, 1), *end = comments;
    for (seq_token_id token = 0; token < analysis.unit.tokens.count; token++) {
        seq_source_token each = analysis.unit.tokens.at[token];
        for (seq_offset i = each.at.start; each.kind == SEQ_TOKEN_COMMENT && i < each.at.end; i++)
            if (text[i] != ' ' && text[i] != '\t')
                *end++ = text[i];
    }
    seq_analysis_free(&analysis);
    return comments;
}

#define SAME_TABLE(table)                                                                          \
    (a->table.count == b->table.count &&                                                           \
     (!a->table.count || !memcmp(a->table.at, b->table.at, a->table.count * sizeof *a->table.at)))

/* Only the places in the source may differ. */
static bool bytecodes_match(seq_program *a, seq_program *b)
{
    for (seq_program *each = a; each; each = each == a ? b : NULL) {
        for (uint32_t i = 0; i < each->code.count; i++)
            each->code.at[i].place = 0;
        for (uint32_t i = 0; i < each->symbols.count; i++)
            each->symbols.at[i].place = 0;
    }
    return SAME_TABLE(code) && SAME_TABLE(bodies) && SAME_TABLE(captures) && SAME_TABLE(items) &&
           SAME_TABLE(actions) && SAME_TABLE(constants) && SAME_TABLE(symbols) &&
           SAME_TABLE(literals) && SAME_TABLE(strings);
}

static void assert_same_bytecode(const char *path, const char *before, const char *after)
{
    seq_compile_options options = {.name = path, .on_message = test_collect, .user = &messages};
    seq_program *first = seq_compile(before, strlen(before), &options);
    seq_program *second = seq_compile(after, strlen(after), &options);
    ck_assert_msg(first ? second && bytecodes_match(first, second) : !second,
                  "%s: the bytecode changed", path);
    compiled_count += first != NULL;
    seq_program_destroy(first);
    seq_program_destroy(second);
}

/* Gives the formatted text. */
static char *assert_properties(const char *path, const char *text)
{
    char *once = formatted(text);
    ck_assert_msg(once, "%s was refused as:\n%.3000s", path, text);
    char *twice = formatted(once), *before = comments_of(text), *after = comments_of(once);
    ck_assert_msg(twice && !strcmp(once, twice), "%s: a second pass changed:\n%.3000s", path, once);
    ck_assert_msg(!strcmp(before, after), "%s: a comment changed", path);
    assert_same_bytecode(path, text, once);
    free(twice);
    free(before);
    free(after);
    return once;
}

static bool parses(const char *text)
{
    seq_analysis analysis;
    bool is_read = seq_analyse_syntax(&analysis, &(seq_source){"", text, strlen(text)}, NULL);
    is_read = is_read && !analysis.unit.errors;
    seq_analysis_free(&analysis);
    return is_read;
}

static void try_script(const char *path, const char *text)
{
    char *usual = assert_properties(path, text);
    for (size_t i = 0; i < RESPACINGS; i++) {
        char *other = respaced(text, i == 0), *result = assert_properties(path, other);
        if (i == 0)
            ck_assert_msg(!strcmp(result, usual), "%s: spaces changed the result", path);
        free(result);
        free(other);
    }
    free(usual);
}

static int try_file(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    static char text[LONGEST_SCRIPT + 1];
    const char *extension = strrchr(path + walk->base, '.');
    if (kind != FTW_F || !extension || strcmp(extension, ".seq") != 0)
        return 0;
    ck_assert_int_le(about->st_size, LONGEST_SCRIPT);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, LONGEST_SCRIPT, file)] = '\0';
    fclose(file);
    /* The seed is the file's own, so that the order of the walk makes no difference. */
    random_state = (uint32_t)about->st_size;
    if (parses(text))
        try_script(path, text);
    else
        ck_assert_ptr_null(formatted(text));
    return 0;
}

START_TEST(bytecode_and_comments_stay_and_a_second_pass_changes_nothing)
{
    static const char *const folders[] = {"scripts", "docs", "tests"};
    for (size_t i = 0; i < SEQ_COUNT(folders); i++)
        ck_assert_int_eq(nftw(folders[i], try_file, 16, FTW_PHYS), 0);
    ck_assert_uint_ge(compiled_count, 100 * RESPACINGS);
}
END_TEST

Suite *format_suite(void)
{
    Suite *suite = suite_create("format");
    TCase *cases = tcase_create("format");
    tcase_set_timeout(cases, 120);
    tcase_add_loop_test(cases, there_is_one_style, 0, SEQ_COUNT(styles));
    tcase_add_test(cases, a_syntax_error_is_reported_and_nothing_is_written);
    tcase_add_test(cases, each_allocation_may_fail);
    tcase_add_test(cases, bytecode_and_comments_stay_and_a_second_pass_changes_nothing);
    suite_add_tcase(suite, cases);
    return suite;
}
