/* Lists, joined strings and tweened variables: how the host sees them, and when they are freed. */
#include "host.h"

#include <math.h>

static const char *text_of(seq_value value)
{
    static char text[256];
    seq_value_text(host.vm, value, text, sizeof text);
    return text;
}

static void run_main(double seconds)
{
    seq_start(host.vm, "main", NULL);
    assert_ok(seq_step(host.vm, seconds));
}

static void reload(const char *script)
{
    seq_program *program = host_compile(script);
    assert_ok(seq_vm_reload(host.vm, program));
    seq_program_destroy(host.program);
    host.program = program;
}

START_TEST(the_host_reads_and_writes_lists)
{
    seq_vm *vm = host_open("var words = [\"a\"]; let path = [(1, 2), (3, 4, 5)]\n"
                           "sequence main { print words + [\"z\"] }",
                           NULL);
    seq_value path = host_variable("path"), words[] = {seq_string("b\""), seq_string("c")};
    ck_assert_int_eq(path.type, SEQ_TYPE_LIST);
    assert_ok(seq_variable_set(vm, host_name("words"), seq_list(words, 2)));
    ck_assert_str_eq(text_of(host_variable("words")), "[\"b\\\"\", \"c\"]");
    ck_assert_str_eq(text_of(path), "[(1, 2, 0), (3, 4, 5)]");

    words[1] = seq_number(1);
    ck_assert_int_eq(seq_variable_set(vm, host_name("words"), seq_list(words, 2)), SEQ_ERR_TYPE);
    assert_contains(host.messages.last, "member 1: expected a value of type string");
    words[1] = seq_list(words, 2);
    ck_assert_int_eq(seq_variable_set(vm, host_name("words"), words[1]), SEQ_ERR_TYPE);
    ck_assert_int_eq(seq_variable_set(vm, host_name("words"), words[0]), SEQ_ERR_TYPE);
    ck_assert_int_eq(seq_variable_set(vm, host_name("words"), seq_list(NULL, 1)), SEQ_ERR_TYPE);
    ck_assert_int_eq(seq_variable_set(vm, host_name("words"), seq_list(words, 1000001)),
                     SEQ_ERR_LIMIT);
    run_main(0);
    ck_assert_str_eq(host.messages.last, "[\"b\\\"\", \"c\", \"z\"]");
    assert_ok(seq_variable_set(vm, host_name("words"), seq_list(NULL, 0)));
    ck_assert_str_eq(text_of(host_variable("words")), "[]");
}
END_TEST

static void pair_up(void *answer, seq_vm *vm, seq_call *call)
{
    seq_value *members = answer;
    (void)vm;
    ck_assert_uint_eq(call->arg_count, 3);
    ck_assert_uint_eq(call->result.as.list.count, 0);
    for (size_t i = 0; i < call->args[0].as.list.count; i++)
        members[i] = seq_vector2((float)call->args[0].as.list.members[i].as.number,
                                 (float)call->args[2].as.list.members[i].as.number);
    call->result = seq_list(members, call->args[0].as.list.count);
}

START_TEST(lists_are_arguments_and_answers)
{
    seq_value answer[2], numbers[] = {seq_number(1), seq_number(2)}, list = seq_list(numbers, 2);
    seq_vm *vm = host_open("extern pair(x: [number], name: string, y: [number]) -> [vec2]\n"
                           "event more(y: [number])\n"
                           "sequence go(x: [number]) { wait more(y); print pair(x, \"\", y) }",
                           NULL);
    seq_full_type types[] = {{SEQ_TYPE_LIST, SEQ_TYPE_NUMBER},
                             {.type = SEQ_TYPE_STRING},
                             {SEQ_TYPE_LIST, SEQ_TYPE_NUMBER},
                             {SEQ_TYPE_LIST, SEQ_TYPE_VEC2}};
    assert_ok(seq_extern_check(vm, "pair", types, 3, types + 3));
    assert_ok(seq_bind(vm, "pair", pair_up, answer));
    seq_start(vm, "go", &(seq_job_options){.args = &list, .arg_count = 1});
    numbers[0] = seq_number(7);
    assert_ok(seq_step(vm, 1));
    assert_ok(seq_emit(vm, host_name("more"), (seq_object){0}, &list, 1));
    assert_ok(seq_step(vm, 1));
    ck_assert_str_eq(host.messages.last, "[(1, 7), (2, 2)]");

    seq_declaration declared;
    for (size_t i = 0; seq_program_declaration(host.program, i, &declared); i++)
        if (declared.kind == SEQ_KIND_FUNCTION)
            break;
    ck_assert(declared.type == SEQ_TYPE_LIST && declared.member_type == SEQ_TYPE_VEC2);
}
END_TEST

START_TEST(fresh_values_in_every_frame_keep_memory_flat)
{
    seq_vm *vm = host_play("var latest = [\"\"]; event said(words: [string])\n"
                           "sequence main { var n = 0; loop {\n"
                           "    n += 1; latest = [\"frame \" + n] + [latest[0] + \"!\"]\n"
                           "    emit said(latest); delay 10ms\n"
                           "} }",
                           100);
    size_t peak = host.heap.peak_bytes;
    assert_ok(seq_step(vm, 2000));
    ck_assert_uint_lt(host.heap.peak_bytes, peak + peak / 50);
    ck_assert_str_eq(text_of(host_variable("latest")), "[\"frame 210001\", \"frame 210000!\"]");
}
END_TEST

#define CHURN "sequence churn { for i in 0..20000 { let s = [\"waste \" + i] } }\n"

START_TEST(a_value_goes_with_the_last_local_that_names_it)
{
    seq_vm *vm =
        host_play("var block_of_text = \"x\"\n"
                  "sequence user(i: number) {\n"
                  "    if i >= 0 { let a = 1 + i; let b = a + a; let big = block_of_text + b\n"
                  "        delay 1s }\n"
                  "    delay 1000s\n"
                  "}\n"
                  "sequence main {\n"
                  "    repeat 18 { block_of_text += block_of_text }\n"
                  "    for i in 0..100 { async call user(i) }\n"
                  "    delay 2s\n"
                  "    for i in 0..300 { let waste = block_of_text + -i }\n"
                  "}",
                  1);
    ck_assert_uint_gt(host.heap.bytes, 25 << 20);
    assert_ok(seq_step(vm, 2));
    ck_assert_uint_lt(host.heap.bytes, 3 << 20);
}
END_TEST

START_TEST(what_can_still_be_read_outlives_collections)
{
    host_play(CHURN
              "object o; channel held; event said(words: [string]); property tag = \"\"\n"
              "let w(n: number) = [\"w\" + n]\n"
              "sequence callee(l: [string]) { delay 2s; print l }\n"
              "brain b(self: object) {\n"
              "    var mine = w(1)\n"
              "    state s { on said(words) { delay 1s; print words, mine } }\n"
              "}\n"
              "sequence main {\n"
              "    spawn on held call b(o); spawn { loop { call churn; delay 0.5s } }\n"
              "    o.tag = w(2)[0]; delay 0.1s; pause held; emit said(w(3))\n"
              "    if true { let l = w(4); queue held { print l } }\n"
              "    if true { let l = w(5); async { delay 1s; print l } }\n"
              "    sequence { if true { let l = w(6); defer { print l } }; call callee(w(7)) }\n"
              "    for s in w(8) + w(9) { delay 1s; print s }\n"
              "    print o.tag; resume held\n"
              "}",
              6);
    ck_assert_str_eq(host.messages.text,
                     "[\"w5\"]\n[\"w7\"]\n[\"w6\"]\nw8\nw9\nw2\n[\"w4\"]\n[\"w3\"] [\"w1\"]\n");
}
END_TEST

START_TEST(endless_building_meets_a_limit)
{
    static const char *const cases[][2] = {
        {"sequence main { var s = \"ab\"; loop { s += s } }", "1 MiB"},
        {"sequence main { var l = [1]; loop { l += l } }", "1000000"},
        {"sequence main { var l = [1]; loop { l += [2] } }", "1000000"},
        {"var l = [1]; sequence main { repeat 19 { l += l }; print \"\" + l }", "1 MiB"}};
    host_play(cases[_i][0], 0);
    ck_assert_uint_eq(host.messages.errors, 1);
    assert_contains(host.messages.last, cases[_i][1]);
    ck_assert_uint_lt(host.heap.peak_bytes, 64 << 20);
}
END_TEST

START_TEST(the_host_sees_a_tweened_variable_as_any_other)
{
    seq_vm *vm = host_play("var score = 2; object o\n"
                           "sequence main { tween score to 10 over 4s; print interrupted() }",
                           1);
    size_t changed = 0;
    seq_changed(vm, &changed);
    ck_assert_uint_le(changed, 1);
    assert_ok(seq_step(vm, 1));
    seq_changed(vm, &changed);
    ck_assert_uint_eq(changed, 0);
    ck_assert_uint_eq(seq_object_index(seq_find(vm, "o")), 0);
    ck_assert_double_eq_tol(host_variable("score").as.number, 6, 1e-6);
    ck_assert_int_eq(seq_variable_set(vm, host_name("score"), seq_number(INFINITY)), SEQ_ERR_RANGE);
    assert_ok(seq_variable_set(vm, host_name("score"), seq_number(-1)));
    assert_ok(seq_step(vm, 3));
    ck_assert_double_eq(host_variable("score").as.number, -1);
    ck_assert_str_eq(host.messages.last, "true");
}
END_TEST

START_TEST(a_reload_keeps_lists_and_tweened_variables)
{
    host_open("var a = 1; var b = (1, 2); var l = [\"x\"]\n"
              "sequence go { a = 5; l += [\"y\"]; tween b to (3, 4) over 1s }",
              NULL);
    seq_start(host.vm, "go", NULL);
    assert_ok(seq_step(host.vm, 2));
    reload("object o; let fresh = [o]; var a = 1; var b = (1, 2); var c = 9; var l = [\"x\"]\n"
           "sequence main { tween a by c over 1s; tween c to 0 over 1s; print a, b, l, fresh }");
    run_main(2);
    ck_assert_str_eq(host.messages.last, "14 (3, 4) [\"x\", \"y\"] [o]");
}
END_TEST

Suite *lists_suite(void)
{
    Suite *suite = HOST_SUITE(
        "lists", the_host_reads_and_writes_lists, lists_are_arguments_and_answers,
        fresh_values_in_every_frame_keep_memory_flat,
        a_value_goes_with_the_last_local_that_names_it, what_can_still_be_read_outlives_collections,
        the_host_sees_a_tweened_variable_as_any_other, a_reload_keeps_lists_and_tweened_variables);
    host_add_loop(suite, endless_building_meets_a_limit, 4);
    return suite;
}
