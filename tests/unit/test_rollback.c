/* Copying a VM, and giving one a new program. */
#include "base/maths.h"
#include "busy.h"
#include "host.h"
#include "vm/state.h"

static uint64_t play_on(seq_vm *vm, busy_record *record, uint64_t dice, int frames)
{
    record->hash = 0;
    for (int frame = 0; frame < frames; frame++) {
        seq_step(vm, 0.037);
        record->hash ^= host_hash(vm);
        busy_meddle(vm, record, seq_random_next(&dice));
    }
    return record->hash;
}

START_TEST(a_restored_vm_goes_on_bit_for_bit)
{
    test_heap other_heap = {0};
    seq_vm *vm = host_open(busy_script, &(seq_vm_options){.seed = (uint64_t)_i});
    seq_vm *saved = seq_vm_create(
        NULL, &(seq_vm_options){.allocator = test_allocator(&other_heap), .portable = true});
    busy_record record = {0};
    busy_bind(vm, &record);
    seq_start(vm, "main", NULL);
    for (uint64_t round = 0; round < 20; round++) {
        assert_ok(seq_vm_copy(saved, vm));
        uint64_t first = play_on(vm, &record, round, 50);
        /* What the saved one never had must go. */
        seq_fade(vm, seq_object_create(vm, "extra"),
                 (seq_tween){.seconds = 9, .channel = seq_channel_create(vm, "more")});
        assert_ok(seq_vm_copy(vm, saved));
        ck_assert(!seq_find(vm, "extra").id && !seq_channel_find(vm, "more").id);
        ck_assert_uint_eq(play_on(vm, &record, round, 50), first);
        ck_assert_uint_eq(play_on(saved, &record, round, 50), first);
    }
    ck_assert_msg(!host.messages.errors, "%.2000s", host.messages.rendered);
    seq_vm_destroy(saved);
    ck_assert_uint_eq(other_heap.blocks, 0);
}
END_TEST

START_TEST(a_rewind_reaches_the_hosts_fields_and_allocates_nothing)
{
    seq_vm *vm = host_open(NULL, NULL),
           *saved = seq_vm_create(NULL, &(seq_vm_options){.allocator = test_allocator(&host.heap)});
    seq_object box = seq_object_create(vm, "box");
    float alpha = 0;
    size_t calls = 0;
    seq_bind_fields(vm, box, &(seq_fields){.opacity = &alpha});
    seq_step(vm, 1);
    for (int round = 0; round < 5; round++) {
        calls = host.heap.calls;
        seq_vm_copy(saved, vm);
        seq_fade(vm, box, (seq_tween){.seconds = 1});
        seq_step(vm, 2);
        ck_assert_float_eq(alpha, 0);
        seq_vm_copy(vm, saved);
        seq_step(vm, 0);
        ck_assert(alpha == 1 && seq_now(vm) == SEQ_SECOND);
    }
    ck_assert_uint_eq(host.heap.calls, calls);
    seq_vm_destroy(saved);
}
END_TEST

static seq_status reload(const char *script)
{
    seq_program *program = host_compile(script);
    seq_status status = seq_vm_reload(host.vm, program);
    seq_program_destroy(status == SEQ_OK ? host.program : program);
    host.program = status == SEQ_OK ? program : host.program;
    return status;
}

static size_t members_of(const char *name)
{
    size_t count;
    seq_group_members(host.vm, host_variable(name).as.group, &count);
    return count;
}

START_TEST(things_carry_over_by_name)
{
    seq_vm *vm = host_play(
        "property glow = 0; property mood = 1\nobject a; object gone; object row[2]\n"
        "var score = 0; var kind = 1; let pace = 1\ngroup hand; channel ui\n"
        "sequence main { a.position = (5, 0); a.glow = 3; score = 7; hand.add(a); timescale ui 2 }",
        1);
    seq_object a = seq_find(vm, "a"), gone = seq_find(vm, "gone"), second = seq_find(vm, "row[1]");
    seq_object mine = seq_object_create(vm, "mine"), adopted = seq_object_create(vm, "b");
    seq_property glow = seq_property_find(vm, "glow");
    seq_name score = host_name("score");
    seq_channel ui = seq_channel_find(vm, "ui");
    seq_translate(vm, mine, (seq_tween){.to = {4, 0, 0}, .seconds = 4, .channel = ui});
    assert_ok(reload(
        "channel lanes[2]; channel ui; let pace = 2; var kind = \"new\"; var score = 100\n"
        "property mood = \"calm\"; property glow = 1; object b\n"
        "object a { position = (1, 1); mood = \"wild\" }; property friend = a\n"
        "object row[3] { position = (index, 9) }; group hand = [row[2], b]; group pair = [a, b]\n"
        "let home = a.position; let lane = lanes[1]; let deck = pair; let soft = spring(0.25)\n"
        "sequence main(to = lanes[0]) { print home, lane, deck, soft, to, row[2].friend }"));
    ck_assert(seq_find(vm, "a").id == a.id && seq_find(vm, "row[1]").id == second.id &&
              seq_find(vm, "b").id == adopted.id);
    ck_assert(!seq_alive(vm, gone) && !seq_find(vm, "gone").id &&
              seq_channel_find(vm, "ui").id == ui.id);
    assert_at(a, 5, 0, 0);
    assert_at(second, 0, 0, 0);
    assert_at(seq_find(vm, "row[2]"), 2, 9, 0);
    ck_assert(seq_get(vm, a, glow).as.number == 3 &&
              seq_get(vm, seq_find(vm, "row[2]"), glow).as.number == 1);
    ck_assert_double_eq(seq_get(vm, seq_object_create(vm, NULL), glow).as.number, 1);
    ck_assert_str_eq(seq_get(vm, a, seq_property_find(vm, "mood")).as.string, "wild");
    ck_assert_str_eq(seq_get(vm, mine, seq_property_find(vm, "mood")).as.string, "calm");
    ck_assert(seq_variable_get(vm, score).as.number == 7 && host_variable("pace").as.number == 2);
    ck_assert_str_eq(host_variable("kind").as.string, "new");
    ck_assert(members_of("row") == 3 && members_of("hand") == 2 && members_of("pair") == 2);
    seq_step(vm, 1);
    assert_at(mine, 2, 0, 0);
    ck_assert_uint_eq(host.messages.prints, 1);
    ck_assert_str_eq(host.messages.last, "(1, 1, 0) lanes[1] pair spring(0.25) lanes[0] a");
}
END_TEST

START_TEST(the_hosts_jobs_start_again)
{
    seq_vm *vm = host_open("extern note(text: string)\nevent e\n"
                           "sequence work(name: string) { defer { call note(\"old\"); emit e; "
                           "spawn call note(\"never\") }; delay 9 }\n"
                           "sequence main { spawn loop { delay 1; call note(\"tick\") } }\n"
                           "sequence once { }\nsequence doomed(g: group) { delay 9 }",
                           NULL);
    seq_value names[] = {seq_string("first"), seq_string("second")};
    seq_job_options options = {
        .args = names, .arg_count = 1, .turn = SEQ_IN_TURN, .on_end = host_log_end, .user = "job"};
    seq_start(vm, "main", NULL);
    seq_start(vm, "once", NULL);
    seq_value lost = {SEQ_TYPE_GROUP, {.group = seq_group_create(vm)}};
    seq_start(vm, "doomed",
              &(seq_job_options){
                  .args = &lost, .arg_count = 1, .on_end = host_log_end, .user = "doomed"});
    seq_job first = seq_start(vm, "work", &options);
    options.args++;
    seq_start(vm, "work", &options);
    seq_step(vm, 1.5);
    ck_assert_int_eq(reload(""), SEQ_ERR_SCRIPT);
    assert_contains(host.messages.text, "the host has started 'main', which this script lacks");
    ck_assert_int_eq(reload("sequence main(n: number) { }"), SEQ_ERR_SCRIPT);
    assert_contains(host.messages.text, "the host has started 'main' with other arguments");
    seq_group_destroy(vm, lost.as.group);
    assert_ok(reload("sequence doomed(g: group) { }\nsequence once { call note(\"again\") "
                     "}\nextern note(text: string)\n"
                     "sequence main { call note(\"main\") }\n"
                     "sequence work(name: string, time = 2) { call note(name); delay time }"));
    assert_contains(host.messages.last, "'doomed' is not started again");
    ck_assert_int_eq(seq_job_state(vm, first), SEQ_RUNNING);
    seq_step(vm, 10);
    ck_assert_str_eq(host.log, "1 tick; 1.5 old; 1.5 main; 1.5 doomed cancelled; 1.5 first; 3.5 "
                               "job done; 3.5 second; 5.5 job done; ");
}
END_TEST

START_TEST(a_main_that_the_host_stopped_stays_stopped)
{
    seq_vm *vm = host_open("var a = 1; var b = 1; var c = 1\nsequence main { delay 1 }", NULL);
    seq_job_stop(vm, seq_start(vm, "main", NULL));
    assert_ok(reload(""));
    assert_ok(reload("sequence main { delay 1 }"));
    ck_assert_uint_eq(seq_look_ahead(vm).jobs, 0);
}
END_TEST

START_TEST(a_main_whose_owner_is_gone_stays_over)
{
    seq_vm *vm = host_open("sequence main { delay 9 }", NULL);
    seq_object owner = seq_object_create(vm, NULL);
    seq_start(vm, "main", &(seq_job_options){.owner = owner});
    seq_step(vm, 1);
    seq_object_destroy(vm, owner);
    seq_step(vm, 1);
    assert_ok(reload("sequence main { delay 9 }"));
    ck_assert_uint_eq(seq_look_ahead(vm).jobs, 0);
}
END_TEST

START_TEST(a_mended_runaway_gets_a_fresh_budget)
{
    seq_vm *vm = host_play(
        "sequence deep { call deep }\nsequence main { repeat 32 { spawn call deep } }", 0);
    ck_assert_uint_eq(host.messages.errors, 32);
    assert_ok(reload("sequence main { print 1 }"));
    seq_step(vm, 0);
    ck_assert_uint_eq(host.messages.prints, 1);
}
END_TEST

START_TEST(held_events_and_a_finish_do_not_outlast_the_old_program)
{
    static const char script[] = "event bell\nvar heard = 0\n"
                                 "sequence listen { wait bell; heard += 1 }\n"
                                 "sequence scene { delay 5; heard += 10; wait bell }";
    seq_vm *vm = host_open(script, NULL);
    seq_channel paused = seq_channel_create(vm, NULL), skipped = seq_channel_create(vm, NULL);
    seq_start(vm, "listen", &(seq_job_options){.channel = paused});
    seq_step(vm, 1);
    seq_channel_pause(vm, paused, true);
    seq_emit(vm, host_name("bell"), (seq_object){0}, NULL, 0);
    seq_step(vm, 1);
    seq_start(vm, "scene", &(seq_job_options){.channel = skipped});
    seq_channel_finish(vm, skipped);
    seq_step(vm, 1);
    ck_assert_double_eq(host_variable("heard").as.number, 10);
    assert_ok(reload("sequence listen { wait bell; heard += 1 }\nvar heard = 0\n"
                     "sequence scene { delay 5; heard += 10 }\nevent bell"));
    ck_assert_uint_eq(vm->pending_events.live, 0);
    seq_channel_pause(vm, paused, false);
    seq_step(vm, 1);
    ck_assert_double_eq(host_variable("heard").as.number, 10);
}
END_TEST

START_TEST(an_array_that_comes_back_has_living_members)
{
    seq_vm *vm = host_open("object row[2]", NULL);
    assert_ok(reload("object other"));
    assert_ok(reload("object row[2]"));
    const seq_object *members = seq_group_members(vm, host_variable("row").as.group, NULL);
    ck_assert(seq_alive(vm, members[1]) && members[1].id == seq_find(vm, "row[1]").id);
}
END_TEST

START_TEST(a_broken_script_leaves_the_old_one_running)
{
    seq_vm *vm = host_play(
        "extern note(text: string)\nsequence main { defer { call note(\"end\") }; delay 2 }", 1);
    ck_assert_int_eq(seq_vm_reload(vm, NULL), SEQ_ERR_SCRIPT);
    ck_assert_int_eq(reload("object row[2]\nlet third = row[2]"), SEQ_ERR_SCRIPT);
    assert_contains(host.messages.text, "'row' has no member 2");
    ck_assert_int_eq(reload("extern note(n: number)"), SEQ_ERR_TYPE);
    assert_contains(host.messages.rendered,
                    "test.seq:1:8: error: the host has bound 'note' with other types");
    seq_step(vm, 5);
    ck_assert_str_eq(host.log, "2 end; ");
}
END_TEST

START_TEST(reloading_again_and_again_keeps_memory_flat)
{
    seq_vm *vm = host_open(busy_script, NULL);
    busy_record record = {0};
    size_t bytes = 0;
    busy_bind(vm, &record);
    seq_start(vm, "main", NULL);
    for (uint64_t round = 0; round < 300; round++) {
        size_t calls = record.calls;
        play_on(vm, &record, round, 30);
        ck_assert_uint_gt(record.calls, calls);
        assert_ok(reload(busy_script));
        /* A reload may cancel the script's `resume`, and the host's tweens would pile up. */
        seq_channel_pause(vm, seq_channel_find(vm, "lanes[1]"), false);
        bytes = round == 100 ? host.heap.bytes : bytes;
    }
    ck_assert_uint_lt(host.heap.bytes, bytes + bytes / 8);
    ck_assert_msg(!host.messages.errors, "%.2000s", host.messages.rendered);
}
END_TEST

Suite *rollback_suite(void)
{
    Suite *suite = HOST_SUITE(
        "rollback", a_rewind_reaches_the_hosts_fields_and_allocates_nothing,
        things_carry_over_by_name, a_main_whose_owner_is_gone_stays_over,
        a_mended_runaway_gets_a_fresh_budget,
        held_events_and_a_finish_do_not_outlast_the_old_program, the_hosts_jobs_start_again,
        a_main_that_the_host_stopped_stays_stopped, an_array_that_comes_back_has_living_members,
        a_broken_script_leaves_the_old_one_running, reloading_again_and_again_keeps_memory_flat);
    host_add_loop(suite, a_restored_vm_goes_on_bit_for_bit, 5);
    return suite;
}
