/* The host's jobs when something interrupts them. */
#include "host.h"

#include <stdio.h>

static seq_tween logged(const char *name, seq_tween tween)
{
    tween.on_end = host_log_end;
    tween.user = (void *)name;
    return tween;
}

static void note_outcome(void *user, seq_vm *vm, seq_job job, seq_outcome outcome)
{
    (void)vm;
    (void)job;
    *(seq_outcome *)user = outcome;
}

START_TEST(a_tween_that_lost_a_part_ends_as_replaced)
{
    seq_vm *vm = host_open(NULL, NULL);
    seq_object tip = seq_object_create(vm, NULL);
    seq_outcome faded = SEQ_RUNNING, moved = SEQ_RUNNING;
    seq_fade(vm, tip, (seq_tween){.seconds = 1, .on_end = note_outcome, .user = &faded});
    seq_translate(
        vm, tip, (seq_tween){.parts = SEQ_X, .seconds = 1, .on_end = note_outcome, .user = &moved});
    seq_step(vm, 0.5);
    seq_fade(vm, tip, (seq_tween){.to.x = 1, .seconds = 1});
    seq_translate(vm, tip, (seq_tween){.parts = SEQ_Y, .seconds = 1});
    seq_step(vm, 0.5);
    ck_assert(faded == SEQ_REPLACED && moved == SEQ_DONE);
}
END_TEST

START_TEST(stopping_an_object_drops_its_queued_tweens)
{
    seq_vm *vm = host_open(NULL, NULL);
    seq_object a = seq_object_create(vm, NULL), b = seq_object_create(vm, NULL);
    seq_tween move = {.to.x = 2, .seconds = 2, .turn = SEQ_IN_TURN};
    seq_translate(vm, a, logged("first", move));
    seq_translate(vm, a, logged("second", move));
    seq_translate(vm, b, logged("other", move));
    seq_step(vm, 1);
    assert_ok(seq_object_stop(vm, a));
    seq_step(vm, 9);
    ck_assert_str_eq(host.log, "1 first cancelled; 1 second cancelled; 3 other done; ");
    assert_at(a, 1, 0, 0);
}
END_TEST

START_TEST(a_pool_takes_a_request_before_its_first_step)
{
    seq_vm *vm = host_open("pool body(self: object) { state idle; state stun priority 1 }", NULL);
    seq_object hero = seq_object_create(vm, NULL);
    host_start_on("body", hero);
    assert_ok(seq_request(vm, hero, host_name("body"), host_name("stun"),
                          &(seq_request_options){.seconds = 1}));
    seq_step(vm, 0);
    ck_assert_str_eq(seq_current(vm, hero, host_name("body")), "stun");
    seq_step(vm, 1);
    ck_assert_str_eq(seq_current(vm, hero, host_name("body")), "idle");
}
END_TEST

/* These tweens have no task, and are found through their timers. */
START_TEST(a_channel_finishes_and_stops_tweens_that_have_no_callback)
{
    seq_vm *vm = host_open("sequence idle { loop { delay 1 } }", NULL);
    seq_channel main_channel = seq_channel_find(vm, "main");
    seq_object objects[100];
    seq_start(vm, "idle", NULL);
    for (int i = 0; i < 100; i++)
        seq_translate(vm, objects[i] = seq_object_create(vm, NULL),
                      (seq_tween){.to.x = 1, .seconds = 1 + i});
    assert_ok(seq_channel_finish(vm, main_channel));
    seq_step(vm, 0);
    assert_at(objects[99], 1, 0, 0);
    seq_job later = seq_translate(vm, objects[0], (seq_tween){.to.x = 3, .seconds = 2});
    seq_step(vm, 1);
    ck_assert_int_eq(seq_job_state(vm, later), SEQ_RUNNING);
    assert_ok(seq_channel_stop(vm, main_channel));
    seq_step(vm, 1);
    assert_at(objects[0], 2, 0, 0);
    ck_assert(seq_job_state(vm, later) == SEQ_DONE && !seq_look_ahead(vm).jobs);
}
END_TEST

static void give_label(void *count, seq_vm *vm, seq_call *call)
{
    static char text[32];
    (void)vm;
    snprintf(text, sizeof text, "score %d", ++*(int *)count);
    call->result.as.string = text;
}

START_TEST(fresh_strings_are_freed_within_one_long_step)
{
    seq_vm *vm = host_open("extern label() -> string; var shown = \"\"\n"
                           "sequence main { repeat 60000 { shown = label(); delay 1ms } }",
                           &(seq_vm_options){.limits.memory = 2 << 20});
    int count = 0;
    seq_bind(vm, "label", give_label, &count);
    seq_start(vm, "main", NULL);
    assert_ok(seq_step(vm, 60));
    ck_assert(count == 60000 && !host.messages.errors);
}
END_TEST

Suite *jobs_suite(void)
{
    return HOST_SUITE("jobs", a_tween_that_lost_a_part_ends_as_replaced,
                      stopping_an_object_drops_its_queued_tweens,
                      a_pool_takes_a_request_before_its_first_step,
                      a_channel_finishes_and_stops_tweens_that_have_no_callback,
                      fresh_strings_are_freed_within_one_long_step);
}
