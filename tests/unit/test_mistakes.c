/* A host's mistakes are refused, told to on_message in one line, and never flood it. */
#include "host.h"

#include <stdio.h>
#include <string.h>

static const char script[] = "object hero; object cards[3]; channel game; property glow = 0\n"
                             "property label = \"\"; var score = 0; let most = 3; group team\n"
                             "event hit(damage: number)\n"
                             "extern roll(sides: number) -> number\n"
                             "extern action ask(question: string) -> bool\n"
                             "sequence intro(who: object, times: number) { delay 1s }\n"
                             "pool mood(self: object) { state calm; state angry priority 1 }\n"
                             "pool arms(self: object) { state rest; state angyr }";

static size_t warnings_seen;

#define assert_told(call, line)                                                                    \
    do {                                                                                           \
        warnings_seen = host.messages.warnings;                                                    \
        (void)(call);                                                                              \
        ck_assert_str_eq(host.messages.last, line);                                                \
        ck_assert_uint_eq(host.messages.warnings, warnings_seen + 1);                              \
    } while (0)

static void do_nothing(void *user, seq_vm *vm, seq_call *call)
{
    (void)user, (void)vm, (void)call;
}

START_TEST(a_failed_lookup_says_what_was_meant)
{
    seq_vm *vm = host_open(script, NULL);
    seq_object_create(vm, "villain");
    assert_told(seq_find(vm, "hreo"),
                "seq_find: there is no object named 'hreo'; did you mean 'hero'?");
    ck_assert_str_eq(host.messages.rendered,
                     "warning: seq_find: there is no object named 'hreo'; did you mean 'hero'?\n");
    assert_told(seq_find(vm, "vilain"),
                "seq_find: there is no object named 'vilain'; did you mean 'villain'?");
    assert_told(seq_find(vm, "crads[1]"),
                "seq_find: there is no object named 'crads[1]'; did you mean 'cards[1]'?");
    assert_told(seq_find(vm, "cards[3]"),
                "seq_find: there is no object named 'cards[3]'; the array "
                "'cards' has 3 members, named like 'cards[0]'");
    assert_told(seq_find(vm, "game"),
                "seq_find: there is no object named 'game'; that is the name of a channel");
    assert_told(seq_find(vm, NULL), "seq_find: the name is NULL");
    assert_told(seq_channel_find(vm, "gmae"),
                "seq_channel_find: there is no channel named 'gmae'; did you mean 'game'?");
    assert_told(seq_property_find(vm, "glwo"),
                "seq_property_find: there is no property named 'glwo'; did you mean 'glow'?");
    assert_told(seq_name_find(vm, "scroe"),
                "seq_name_find: there is no declaration named 'scroe'; did you mean 'score'?");
    assert_told(
        seq_start(vm, "itnro", NULL),
        "seq_start: there is no sequence, brain or pool named 'itnro'; did you mean 'intro'?");
    assert_told(seq_bind(vm, "ask", do_nothing, NULL),
                "seq_bind: there is no extern named 'ask'; that is the name of an extern action");
    assert_told(seq_variable_set(vm, host_name("most"), seq_number(1)),
                "seq_variable_set: there is no var named 'most'; that is the name of a let");
    assert_told(seq_request(vm, seq_find(vm, "hero"), host_name("mood"), host_name("angyr"), NULL),
                "seq_request: 'mood': there is no state named 'angyr'; did you mean 'angry'?");
    ck_assert_uint_eq(host.messages.errors, 0);
}
END_TEST

START_TEST(a_refused_call_names_its_culprit_and_its_cause)
{
    seq_vm *vm = host_open(script, NULL);
    seq_object hero = seq_find(vm, "hero"), gone = seq_object_create(vm, "gone");
    seq_value args[] = {seq_object_value(hero), seq_string("two"), seq_number(3)};
    seq_object_destroy(vm, gone);
    assert_told(seq_position(vm, gone), "seq_position: 'gone' was destroyed");
    assert_told(seq_object_stop(vm, (seq_object){0}),
                "seq_object_stop: the object is zero, as after a failed lookup");
    assert_told(seq_set(vm, hero, SEQ_OPACITY, seq_bool(true)),
                "seq_set: 'hero.opacity': expected a value of type number, but got bool");
    assert_told(seq_fade(vm, hero, (seq_tween){.seconds = -1}),
                "seq_animate: 'hero.opacity': a duration must be finite and not negative");
    assert_told(seq_fade(vm, gone, (seq_tween){.seconds = 1}), "seq_animate: 'gone' was destroyed");
    assert_told(seq_start(vm, "intro", &(seq_job_options){.args = args, .arg_count = 1}),
                "seq_start: the argument 'times' of 'intro': it is missing");
    assert_told(seq_start(vm, "intro", &(seq_job_options){.args = args, .arg_count = 2}),
                "seq_start: the argument 'times' of 'intro': expected a value of type number, but "
                "got string");
    assert_told(seq_emit(vm, host_name("hit"), hero, args, 3),
                "seq_emit: too many arguments: 'hit' takes 1, and got 3");
    assert_told(seq_object_create(vm, "hero"),
                "seq_object_create: another object is already named 'hero'");
    assert_told(seq_column(vm, seq_property_find(vm, "label"), NULL),
                "seq_column: 'label' holds no numbers; its type is string");
    assert_told(seq_channel_destroy(vm, seq_channel_find(vm, "game")),
                "seq_channel_destroy: 'game' is not a channel that the host made");
    assert_told(seq_job_stop(vm, (seq_job){0}),
                "seq_job_stop: the job is zero, as after a refused call");
    assert_told(seq_command(vm, 0), "seq_command: there is no command 0; the program has 0");
    assert_told(seq_step(vm, -1),
                "seq_step: a step must be a number that is not negative, and must "
                "not pass the end of time");
    assert_told(seq_vm_reload(vm, NULL),
                "seq_vm_reload: the program is NULL, as after a failed compilation");
}
END_TEST

START_TEST(the_slips_of_a_2d_game_are_explained_once)
{
    seq_vm *vm = host_open(script, NULL);
    seq_object hero = seq_find(vm, "hero");
    seq_set(vm, hero, SEQ_POSITION, seq_vector(0, 0, 5));
    seq_tween slow = {.seconds = 1}, one = {.to.x = 90, .seconds = 1}, meant = one;
    meant.parts = SEQ_XYZ;
    ck_assert(seq_rotate(vm, hero, one).id && seq_scale(vm, seq_find(vm, "cards[0]"), meant).id);
    seq_angle(vm, hero);
    seq_translate2(vm, hero, 3, 4, slow);
    seq_rotate2(vm, hero, 90, slow);
    seq_scale2(vm, hero, 2, 3, slow);
    seq_step(vm, 1);
    assert_at(hero, 3, 4, 5);
    assert_near(seq_get(vm, hero, SEQ_SCALE).as.vector, 2, 3, 1);
    ck_assert(seq_angle(vm, hero) == 90 && host.messages.warnings == 0);
    for (int twice = 0; twice < 2; twice++)
        ck_assert(seq_scale(vm, hero, one).id && seq_rotate(vm, hero, one).id &&
                  seq_translate(vm, hero, one).id);
    ck_assert_uint_eq(host.messages.warnings, 3);
    assert_contains(host.messages.text, "seq_animate: 'hero.scale': this scales y and z to 0");
    assert_contains(host.messages.text, "seq_rotate2");
    assert_contains(host.messages.text, "seq_translate2");
    ck_assert_int_eq(seq_last_error(vm), SEQ_OK);
}
END_TEST

START_TEST(a_mistake_in_every_frame_is_told_once)
{
    seq_vm *vm = host_open(script, NULL);
    for (int frame = 0; frame < 10000; frame++) {
        seq_position(vm, seq_find(vm, "hreo"));
        seq_step(vm, 1.0 / 60);
    }
    ck_assert_uint_eq(host.messages.warnings, 2);
    ck_assert_int_eq(seq_last_error(vm), SEQ_ERR_STALE);
}
END_TEST

START_TEST(mistakes_that_differ_only_in_a_name_are_cut_short)
{
    seq_vm *vm = host_open(script, NULL);
    char name[32];
    for (int i = 0; i < 1000; i++) {
        snprintf(name, sizeof name, "enemy%d", i);
        seq_find(vm, name);
    }
    ck_assert_uint_eq(host.messages.warnings, 16);
    assert_contains(host.messages.last, "no more lines like this");
    assert_told(seq_channel_find(vm, "radio"),
                "seq_channel_find: there is no channel named 'radio'");
}
END_TEST

static void meddle(void *user, const seq_message *message)
{
    static int depth;
    ck_assert_int_eq(depth++, 0);
    test_collect(user, message);
    ck_assert(!seq_object_create(host.vm, NULL).id);
    depth--;
}

START_TEST(a_mistake_inside_on_message_is_told_after_it)
{
    seq_vm *vm = host.vm =
        seq_vm_create(NULL, &(seq_vm_options){.on_message = meddle, .user = &host.messages});
    assert_told(seq_find(vm, "hero"), "seq_find: there is no object named 'hero'");
    assert_told(seq_step(vm, 0),
                "seq_object_create: it cannot be called from a callback that may only read");
}
END_TEST

START_TEST(the_job_of_a_refused_call_has_failed)
{
    seq_vm *vm = host_open(script, NULL);
    ck_assert_int_eq(seq_job_state(vm, seq_start(vm, "outro", NULL)), SEQ_FAILED);
}
END_TEST

START_TEST(a_request_on_a_pool_that_was_just_started_is_no_mistake)
{
    seq_vm *vm = host_open(script, NULL);
    seq_object hero = seq_find(vm, "hero");
    host_start_on("mood", hero);
    assert_ok(seq_request(vm, hero, host_name("mood"), host_name("angry"), NULL));
    seq_step(vm, 0);
    ck_assert_str_eq(seq_current(vm, hero, host_name("mood")), "angry");
}
END_TEST

START_TEST(unbound_externs_are_listed)
{
    seq_vm *vm = host_open(script, NULL);
    const char *names[2] = {NULL, NULL};
    ck_assert_uint_eq(seq_unbound_externs(vm, names, 1), 2);
    ck_assert(!strcmp(names[0], "roll") && !names[1]);
    assert_ok(seq_bind(vm, "roll", do_nothing, NULL));
    ck_assert_uint_eq(seq_unbound_externs(vm, names, 2), 1);
    ck_assert_str_eq(names[0], "ask");
    assert_ok(seq_bind_action(vm, "ask", &(seq_host_action){.begin = do_nothing}, NULL));
    ck_assert_uint_eq(seq_unbound_externs(vm, NULL, 0), 0);
}
END_TEST

START_TEST(an_extern_is_checked_against_the_hosts_types)
{
    seq_vm *vm = host_open(script, NULL);
    const seq_full_type number = {.type = SEQ_TYPE_NUMBER}, string = {.type = SEQ_TYPE_STRING};
    assert_ok(seq_extern_check(vm, "roll", &number, 1, &number));
    assert_ok(seq_extern_check(vm, "ask", &string, 1, NULL));
    assert_told(seq_extern_check(vm, "roll", &string, 1, &number),
                "seq_extern_check: the parameter 'sides' of 'roll' has type number in the script, "
                "and string in the host");
    assert_told(seq_extern_check(vm, "roll", &number, 1, &string),
                "seq_extern_check: the result of 'roll' has type number in the script, and string "
                "in the host");
    ck_assert_int_eq(seq_extern_check(vm, "roll", NULL, 0, NULL), SEQ_ERR_TYPE);
}
END_TEST

START_TEST(the_ids_of_a_destroyed_vm_are_stale_in_every_later_one)
{
    seq_vm_options quiet = {.on_message = test_collect, .user = &host.messages};
    seq_object earlier[200];
    for (size_t i = 0; i < 200; i++) {
        seq_vm *vm = seq_vm_create(NULL, &quiet);
        earlier[i] = seq_object_create(vm, NULL);
        for (size_t j = 0; j < i; j++)
            ck_assert(!seq_alive(vm, earlier[j]));
        seq_vm_destroy(vm);
    }
}
END_TEST

START_TEST(the_members_of_two_groups_can_be_held_at_once)
{
    seq_vm *vm = host_open("object red[2]; object blue[300]", NULL);
    size_t count = 0;
    const seq_object *reds = seq_group_members(vm, host_variable("red").as.group, &count);
    const seq_object *blues = seq_group_members(vm, host_variable("blue").as.group, &count);
    ck_assert_ptr_eq(seq_group_members(vm, host_variable("red").as.group, &count), reds);
    ck_assert_uint_eq(reds[1].id, seq_find(vm, "red[1]").id);
    ck_assert_uint_eq(blues[299].id, seq_find(vm, "blue[299]").id);
}
END_TEST

Suite *mistakes_suite(void)
{
    return HOST_SUITE(
        "mistakes", the_slips_of_a_2d_game_are_explained_once, a_failed_lookup_says_what_was_meant,
        a_refused_call_names_its_culprit_and_its_cause, a_mistake_in_every_frame_is_told_once,
        mistakes_that_differ_only_in_a_name_are_cut_short,
        a_mistake_inside_on_message_is_told_after_it, the_job_of_a_refused_call_has_failed,
        a_request_on_a_pool_that_was_just_started_is_no_mistake, unbound_externs_are_listed,
        an_extern_is_checked_against_the_hosts_types,
        the_ids_of_a_destroyed_vm_are_stale_in_every_later_one,
        the_members_of_two_groups_can_be_held_at_once);
}
