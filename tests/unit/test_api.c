/* The host's calls on objects, values, channels, jobs, events and pools. */
#include "host.h"

#include <math.h>
#include <string.h>

START_TEST(objects_are_found_by_name_wherever_a_shuffle_put_them)
{
    seq_vm *vm = host_play("object cards[52] { position = (index, 0) }\nchannel lanes[3]\n"
                           "sequence main { cards.shuffle() }",
                           0);
    assert_at(seq_find(vm, "cards[51]"), 51, 0, 0);
    ck_assert(seq_channel_find(vm, "lanes[2]").id);
    static const char *const unknown[] = {"cards[52]", "cards[]", "cards[1]x",
                                          "cards[-1]", "cards",   "cards[99999999999]",
                                          "lanes[0]",  "",        NULL};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        assert_refused(seq_find(vm, unknown[i]), SEQ_ERR_NAME);
    assert_refused(seq_object_create(vm, "cards[3]"), SEQ_ERR_NAME);
    size_t count;
    const seq_object *members = seq_group_members(vm, host_variable("cards").as.group, &count);
    ck_assert(count == 52 && members[0].id != seq_find(vm, "cards[0]").id);
}
END_TEST

START_TEST(a_stale_or_foreign_id_is_refused)
{
    const char *script = "property glow = 0\nevent e\nvar n = 0\nobject a\ngroup g\nchannel "
                         "c\nsequence main { delay 1 }";
    seq_vm *vm = host_open(script, NULL), *other = seq_vm_create(host.program, NULL);
    seq_object old = seq_object_create(vm, "x"), foreign = seq_find(other, "a"),
               a = seq_find(vm, "a");
    seq_object_destroy(vm, old);
    seq_object heir = seq_object_create(vm, "x");
    ck_assert(seq_object_index(heir) == seq_object_index(old) && seq_alive(vm, heir));
    seq_object objects[] = {old, foreign, {0}, {seq_start(vm, "main", NULL).id}};
    for (size_t i = 0; i < 4; i++) {
        ck_assert_int_eq(seq_set(vm, objects[i], SEQ_OPACITY, seq_number(0)), SEQ_ERR_STALE);
        ck_assert_int_eq(seq_object_destroy(vm, objects[i]), SEQ_ERR_STALE);
        ck_assert_int_eq(seq_get(vm, objects[i], SEQ_OPACITY).type, SEQ_TYPE_NONE);
        ck_assert_int_eq(seq_group_add(vm, host_variable("g").as.group, objects[i]), SEQ_ERR_STALE);
        assert_refused(seq_fade(vm, objects[i], (seq_tween){.seconds = 1}), SEQ_ERR_STALE);
    }
    ck_assert_int_eq(seq_emit(vm, host_name("e"), old, NULL, 0), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_emit(vm, seq_name_find(other, "e"), a, NULL, 0), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_job_stop(vm, seq_start(other, "main", NULL)), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_channel_stop(vm, seq_channel_find(other, "c")), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_channel_stop(vm, seq_channel_find(vm, "misspelt")), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_set(vm, a, seq_property_find(vm, "gloom"), seq_number(1)), SEQ_ERR_STALE);
    assert_refused(seq_fade(vm, a, (seq_tween){.ease = SEQ_EASE_COUNT}), SEQ_ERR_STALE);
    ck_assert_uint_eq(seq_look_ahead(vm).jobs, 1);
    seq_vm_destroy(other);
}
END_TEST

START_TEST(a_bad_step_changes_nothing)
{
    seq_vm *vm = host_open("extern note(text: string)\nsequence main { call note(\"ran\") }", NULL);
    seq_start(vm, "main", NULL);
    const double steps[] = {-1e-9, NAN, INFINITY, 1e30};
    for (size_t i = 0; i < 4; i++)
        ck_assert_int_eq(seq_step(vm, steps[i]), SEQ_ERR_RANGE);
    ck_assert_int_eq(seq_step_flicks(vm, -1), SEQ_ERR_RANGE);
    ck_assert_int_eq(seq_step_flicks(vm, SEQ_NEVER), SEQ_ERR_RANGE);
    ck_assert(!seq_now(vm) && !*host.log);
}
END_TEST

START_TEST(values_of_every_type_go_in_and_come_back)
{
    seq_vm *vm =
        host_open("var n = 1; var b = false; var s = \"\"; var v = (0, 0); var w = (0, 0, 0)\n"
                  "var c = #000; var e = linear; var o = nobody; group none; var g = none\n"
                  "var ch = main; let fixed = 2\n"
                  "sequence main { print n, b, s, v, w, c, e, o, g, count(g), ch }",
                  NULL);
    char text[] = "copied";
    seq_object made = seq_object_create(vm, NULL);
    seq_group group = seq_group_create(vm);
    seq_ease ease = seq_ease_create(
        vm, &(seq_curve){.kind = SEQ_SPRING, .values = (double[]){0.5}, .count = 1});
    const struct {
        const char *name;
        seq_value value;
    } given[] = {{"n", seq_number(2.5)},
                 {"b", seq_bool(true)},
                 {"s", seq_string(text)},
                 {"v", seq_vector(1, 2, 0)},
                 {"w", {SEQ_TYPE_VEC2, {.vector = {3, 4, 99}}}},
                 {"c", seq_vector(1, 0, 1)},
                 {"e", {SEQ_TYPE_EASE, {.ease = ease}}},
                 {"o", seq_object_value(made)},
                 {"g", {SEQ_TYPE_GROUP, {.group = group}}},
                 {"ch", {SEQ_TYPE_CHANNEL, {.channel = seq_channel_create(vm, "ui")}}}};
    for (size_t i = 0; i < sizeof given / sizeof *given; i++) {
        assert_ok(seq_variable_set(vm, host_name(given[i].name), given[i].value));
        ck_assert_int_eq(
            seq_variable_set(vm, host_name(given[i].name), i ? seq_number(1) : seq_string("")),
            SEQ_ERR_TYPE);
    }
    text[0] = 'X';
    seq_group_add(vm, group, made);
    ck_assert_int_eq(seq_variable_set(vm, host_name("fixed"), seq_number(1)), SEQ_ERR_NAME);
    ck_assert_int_eq(seq_variable_set(vm, host_name("v"), seq_vector(1, 2, 3)), SEQ_ERR_TYPE);
    seq_start(vm, "main", NULL);
    seq_step(vm, 0);
    ck_assert_str_eq(host.messages.last,
                     "2.5 true copied (1, 2) (3, 4, 0) #ff00ff spring(0.5) object#1 group#2 1 ui");
    ck_assert(host_variable("e").as.ease == ease && host_variable("fixed").as.number == 2);
    assert_ok(seq_group_remove(vm, group, made));
    assert_ok(seq_group_destroy(vm, group));
    ck_assert_int_eq(seq_group_destroy(vm, group), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_group_destroy(vm, host_variable("none").as.group), SEQ_ERR_RANGE);
    seq_start(vm, "main", NULL);
    seq_step(vm, 0);
    assert_contains(host.messages.last, "no such group");
}
END_TEST

START_TEST(setting_a_property_is_an_assignment)
{
    seq_vm *vm = host_play(
        "property title = \"x\"\nobject a\nsequence main { translate a to (4, 4, 4) over 1s }",
        0.5);
    seq_object a = seq_find(vm, "a");
    seq_property title = seq_property_find(vm, "title");
    assert_ok(seq_set(vm, a, SEQ_POSITION, seq_vector2(7, 8)));
    assert_ok(seq_set(vm, a, SEQ_SCALE, seq_number(2)));
    assert_ok(seq_set(vm, a, SEQ_ROTATION, seq_number(-30)));
    assert_ok(seq_set(vm, a, title, seq_string("hero")));
    ck_assert_int_eq(seq_set(vm, a, SEQ_POSITION, seq_number(1)), SEQ_ERR_TYPE);
    ck_assert_int_eq(seq_set(vm, a, SEQ_POSITION, seq_vector(0, NAN, 0)), SEQ_ERR_RANGE);
    assert_refused(seq_animate(vm, a, title, &(seq_tween){.seconds = 1}), SEQ_ERR_TYPE);
    ck_assert_ptr_null(seq_column(vm, title, NULL));
    assert_at(a, 7, 8, 2);
    seq_step(vm, 1);
    assert_at(a, 7, 8, 4);
    assert_near(seq_get(vm, a, SEQ_SCALE).as.vector, 2, 2, 2);
    ck_assert_float_eq(seq_angle(vm, a), -30);
    ck_assert_str_eq(seq_get(vm, a, title).as.string, "hero");
    ck_assert_str_eq(seq_get(vm, seq_object_create(vm, NULL), title).as.string, "x");
    ck_assert_str_eq(seq_property_name(vm, title), "title");
}
END_TEST

static const char *changed_names(void)
{
    static char names[64];
    size_t count;
    const seq_object *changed = seq_changed(host.vm, &count);
    names[0] = '\0';
    for (size_t i = 0; i < count; i++)
        seq_value_text(host.vm, seq_object_value(changed[i]), names + i, sizeof names - i);
    return names;
}

START_TEST(the_changed_list_has_just_what_moved)
{
    seq_vm *vm =
        host_play("object a; object b; object c; object d; object e\nchannel slow\n"
                  "sequence main { spawn on slow fade d to 0 over 9s\n parallel {\n"
                  "  scale a to 2 over 1.5s; sequence { delay 1.5s; b.opacity = 0; pause slow }\n"
                  "  translate c by (1, 0) over 2.5s; translate c by (0, 1) over 2.5s } }",
                  0);
    ck_assert_str_eq(changed_names(), "abcde");
    const char *const wanted[] = {"acd", "abcd", "c", ""};
    for (size_t i = 0; i < 4; i++) {
        seq_step(vm, 1);
        ck_assert_str_eq(changed_names(), wanted[i]);
    }
    seq_set(vm, seq_find(vm, "e"), SEQ_OPACITY, seq_number(0));
    seq_set(vm, seq_find(vm, "a"), SEQ_OPACITY, seq_number(0));
    seq_object_destroy(vm, seq_find(vm, "a"));
    seq_step(vm, 1);
    ck_assert_str_eq(changed_names(), "e");
}
END_TEST

START_TEST(the_changed_list_outlasts_what_the_host_does_after_the_step)
{
    seq_vm *vm = host_play("object a; object b; object c\n"
                           "sequence main { async translate a to (4, 0) over 9s\n"
                           "  fade b to 0 over 9s }",
                           1);
    seq_step(vm, 1);
    seq_translate(vm, seq_find(vm, "a"), (seq_tween){.relative = true, .seconds = 1});
    seq_translate(vm, seq_find(vm, "c"), (seq_tween){.seconds = 1});
    seq_object_destroy(vm, seq_find(vm, "c"));
    ck_assert_str_eq(changed_names(), "ab");
    seq_object_destroy(vm, seq_find(vm, "b"));
    ck_assert_str_eq(changed_names(), "a");
}
END_TEST

START_TEST(bound_fields_follow_until_the_object_ends)
{
    seq_vm *vm = host_open(NULL, NULL);
    seq_object box = seq_object_create(vm, NULL);
    struct {
        seq_vec3 at, size, tint;
        float flat[3], flat_size[3], angle, alpha;
        seq_vec4 turn;
    } mine = {.flat = {9, 9, 9}};
    seq_step(vm, 1);
    assert_ok(seq_bind_fields(vm, box,
                              &(seq_fields){.position = &mine.at.x,
                                            .position2 = mine.flat,
                                            .scale = &mine.size.x,
                                            .scale2 = mine.flat_size,
                                            .color = &mine.tint.x,
                                            .angle = &mine.angle,
                                            .opacity = &mine.alpha,
                                            .quaternion = &mine.turn.x}));
    seq_step(vm, 0);
    ck_assert(mine.size.z == 1 && mine.tint.y == 1 && mine.alpha == 1 && mine.turn.w == 1);
    ck_assert(mine.flat_size[1] == 1 && mine.flat_size[2] == 0);
    seq_translate(vm, box, (seq_tween){.to = {2, 4, 6}, .seconds = 1});
    seq_rotate(vm, box, (seq_tween){.to = {0, 0, 60}, .seconds = 1});
    seq_step(vm, 0.5);
    ck_assert(mine.at.z == 3 && mine.flat[1] == 2 && mine.flat[2] == 9 && mine.angle == 30);
    seq_object_destroy(vm, box);
    seq_object_create(vm, NULL);
    seq_step(vm, 0.25);
    ck_assert_float_eq(mine.at.z, 3);
}
END_TEST

static const char jobs_script[] =
    "extern note(text: string)\nobject a\n"
    "sequence work(name: string, time = 1, lane = main) { defer { call note(name) }; delay time }\n"
    "sequence main { queue main call note(\"queued\"); delay 1; call note(\"main\") }";

static seq_job start_work(const char *name, double time, seq_job_options options)
{
    seq_value args[] = {seq_string(name), seq_number(time)};
    options.args = args;
    options.arg_count = time == 1 ? 1 : 2;
    options.on_end = host_log_end;
    options.user = (void *)name;
    return seq_start(host.vm, "work", &options);
}

START_TEST(a_job_tells_once_how_it_ended)
{
    seq_vm *vm = host_open(jobs_script, NULL);
    seq_object owner = seq_object_create(vm, NULL);
    start_work("a", 1, (seq_job_options){0});
    start_work("b", -1, (seq_job_options){0});
    start_work("c", 9, (seq_job_options){.owner = owner});
    seq_job d = start_work("d", 9, (seq_job_options){0});
    assert_ok(seq_job_stop(vm, start_work("e", 9, (seq_job_options){0})));
    seq_step(vm, 2);
    seq_object_destroy(vm, owner);
    assert_ok(seq_job_stop(vm, d));
    ck_assert_int_eq(seq_job_stop(vm, d), SEQ_ERR_STALE);
    seq_step(vm, 20);
    ck_assert_str_eq(
        host.log,
        "0 b; 0 e cancelled; 0 b failed; 1 a; 1 a done; 2 c; 2 d; 2 c cancelled; 2 d cancelled; ");
}
END_TEST

START_TEST(a_start_that_does_not_fit_is_refused)
{
    seq_vm *vm = host_open(jobs_script, NULL);
    seq_value args[] = {seq_string("x"), seq_string("y"), seq_number(1), seq_number(1)};
    assert_refused(seq_start(vm, "mian", NULL), SEQ_ERR_NAME);
    assert_refused(seq_start(vm, "note", NULL), SEQ_ERR_NAME);
    assert_refused(seq_start(vm, NULL, NULL), SEQ_ERR_NAME);
    for (size_t count = 0; count <= 4; count += 2)
        assert_refused(seq_start(vm, "work", &(seq_job_options){.args = args, .arg_count = count}),
                       SEQ_ERR_TYPE);
    assert_refused(start_work("x", 1, (seq_job_options){.owner = {1}}), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_command(vm, 0), SEQ_ERR_RANGE);
    ck_assert_uint_eq(seq_look_ahead(vm).jobs, 0);
}
END_TEST

START_TEST(main_runs_beside_the_queue_like_any_sequence)
{
    host_play(jobs_script, 5);
    ck_assert_str_eq(host.log, "0 queued; 1 main; ");
}
END_TEST

START_TEST(channels_are_paused_scaled_finished_stopped_and_destroyed)
{
    seq_vm *vm = host_open(jobs_script, NULL);
    seq_channel ui = seq_channel_create(vm, "ui");
    seq_job_options in_turn = {.channel = ui, .turn = SEQ_IN_TURN};
    assert_refused(seq_channel_create(vm, "ui"), SEQ_ERR_NAME);
    ck_assert_int_eq(seq_channel_scale(vm, ui, -1), SEQ_ERR_RANGE);
    seq_channel_scale(vm, ui, 4);
    seq_channel_pause(vm, ui, true);
    start_work("a", 4, in_turn);
    start_work("b", 400, in_turn);
    seq_step(vm, 1);
    seq_channel_pause(vm, ui, false);
    seq_step(vm, 2);
    seq_channel_finish(vm, ui);
    seq_step(vm, 1);
    start_work("c", 400, in_turn);
    start_work("d", 400, in_turn);
    seq_step(vm, 1);
    seq_channel_finish(vm, ui);
    seq_channel_stop(vm, ui);
    start_work("e", 400, in_turn);
    seq_step(vm, 1);
    assert_ok(seq_channel_destroy(vm, ui));
    ck_assert_int_eq(seq_channel_pause(vm, ui, true), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_channel_destroy(vm, seq_channel_find(vm, "main")), SEQ_ERR_RANGE);
    seq_step(vm, 1);
    start_work("f", 1, (seq_job_options){.channel = seq_channel_create(vm, "ui")});
    ck_assert_int_eq(seq_channel_pause(vm, ui, true), SEQ_ERR_STALE);
    seq_step(vm, 1);
    ck_assert_str_eq(host.log, "2 a; 2 a done; 3 b; 3 b done; 5 c; 5 d cancelled; 5 c cancelled; 6 "
                               "e; 6 e cancelled; 8 f; 8 f done; ");
}
END_TEST

static const char character[] =
    "extern note(text: string)\nevent poke(n: number, by = \"you\"); event ouch(n: number)\n"
    "brain mind(self: object) {\n"
    "  state calm { on self.poke(n, by) { call note(by); emit ouch(n * 2); goto sore } }\n"
    "  state sore { defer { call note(\"left\") }; fade self to 0 over 10s delay 1s } }\n"
    "pool body(self: object) crossfade 1s { state idle; state run priority 1; state stun priority "
    "9 }";

START_TEST(events_go_both_ways_and_a_brain_ends_with_its_object)
{
    seq_vm *vm = host_open(character, NULL);
    seq_object hero = seq_object_create(vm, "hero");
    seq_value strength = seq_number(4);
    host_start_on("mind", hero);
    ck_assert_int_eq(seq_emit(vm, host_name("poke"), hero, NULL, 0), SEQ_ERR_TYPE);
    ck_assert_int_eq(seq_emit(vm, host_name("mind"), hero, NULL, 0), SEQ_ERR_NAME);
    assert_ok(seq_emit(vm, host_name("poke"), (seq_object){0}, &strength, 1));
    seq_step(vm, 1);
    assert_ok(seq_emit(vm, host_name("poke"), hero, &strength, 1));
    seq_step(vm, 1);
    ck_assert_str_eq(seq_current(vm, hero, host_name("mind")), "sore");
    ck_assert_ptr_null(seq_current(vm, hero, host_name("body")));
    seq_object_destroy(vm, hero);
    seq_step(vm, 1);
    ck_assert_str_eq(host.log, "0 mind >calm; 1 you; 1 mind calm>sore; 1 ouch(8); 2 left; ");
    ck_assert(!seq_look_ahead(vm).jobs && !host.messages.errors);
}
END_TEST

START_TEST(the_host_requests_and_releases_states)
{
    seq_vm *vm = host_open(character, NULL);
    seq_object hero = seq_object_create(vm, "hero"), trap = seq_object_create(vm, "trap");
    seq_name body = host_name("body"), run = host_name("run"), stun = host_name("stun");
    ck_assert_int_eq(seq_request(vm, hero, body, run, NULL), SEQ_ERR_NAME);
    host_start_on("body", hero);
    host_start_on("body", hero);
    seq_step(vm, 0);
    assert_contains(host.messages.last, "'body' is already running on 'hero'");
    ck_assert_int_eq(seq_request(vm, hero, body, host_name("calm"), NULL), SEQ_ERR_NAME);
    ck_assert_int_eq(
        seq_request(vm, hero, body, run, &(seq_request_options){.source = seq_number(1)}),
        SEQ_ERR_TYPE);
    assert_ok(seq_request(vm, hero, body, run, NULL));
    seq_step(vm, 0.25);
    ck_assert(seq_weight(vm, hero, body, run) == 0.25 && seq_look_ahead(vm).moving);
    seq_request(vm, hero, body, stun, &(seq_request_options){.source = seq_object_value(trap)});
    seq_request(vm, hero, body, run,
                &(seq_request_options){.seconds = 1.75, .priority = &(double){10}});
    seq_step(vm, 2.75);
    seq_object_destroy(vm, trap);
    assert_ok(seq_release_source(vm, hero, seq_string("trap")));
    seq_step(vm, 1);
    assert_ok(seq_release_source(vm, hero, seq_object_value(trap)));
    seq_step(vm, 1);
    assert_ok(seq_release(vm, hero, body, run));
    seq_step(vm, 1);
    ck_assert_str_eq(
        host.log,
        "0 body >idle; 0 body idle>run; 2 body run>stun; 4 body stun>run; 5 body run>idle; ");
    ck_assert(!seq_look_ahead(vm).moving);
}
END_TEST

START_TEST(the_live_list_shows_what_runs_and_stands_by)
{
    seq_vm *vm = host_open(character, NULL);
    seq_object hero = seq_object_create(vm, "hero");
    host_start_on("mind", hero);
    host_start_on("body", hero);
    seq_step(vm, 0);
    seq_request(vm, hero, host_name("body"), host_name("run"),
                &(seq_request_options){.seconds = 2, .source = seq_object_value(hero)});
    seq_translate(vm, hero, (seq_tween){.seconds = 100.1, .yoyo = true, .ease = SEQ_IN_BACK});
    seq_scale(vm, hero, (seq_tween){.seconds = 2, .delay = 1, .turn = SEQ_IN_TURN});
    seq_rotate(vm, hero, (seq_tween){.seconds = 3, .turn = SEQ_IN_TURN});
    seq_delay(vm, 4, NULL);
    seq_step(vm, 0.5);
    seq_activity list[16];
    ck_assert_uint_eq(seq_activities(vm, list, 3), 13);
    seq_activities(vm, list, 16);
    ck_assert(list[0].what == SEQ_WHAT_CALL && list[0].object.id == hero.id &&
              !strcmp(list[1].state, "calm"));
    ck_assert(list[2].what == SEQ_WHAT_HANDLER && !strcmp(list[2].name, "poke") &&
              list[2].place.line == 4);
    ck_assert(list[5].what == SEQ_WHAT_WEIGHT && list[5].number == 0.5);
    ck_assert(list[6].what == SEQ_WHAT_REQUEST && !strcmp(list[6].text, "hero") &&
              list[6].duration == SEQ_SECOND * 3 / 2);
    ck_assert(list[9].what == SEQ_WHAT_TRANSLATE && list[9].ease == SEQ_IN_BACK && list[9].yoyo &&
              !list[9].blocks);
    ck_assert(list[9].elapsed == SEQ_SECOND / 2 && list[9].duration == SEQ_SECOND * 2002 / 10);
    ck_assert(list[10].what == SEQ_WHAT_DELAY && list[10].elapsed == SEQ_SECOND / 2 &&
              list[10].duration == 4 * SEQ_SECOND);
    ck_assert(list[11].what == SEQ_WHAT_SCALE && list[11].blocks &&
              list[11].delay_left == SEQ_SECOND / 2);
    ck_assert(list[12].what == SEQ_WHAT_ROTATE && list[12].outcome == SEQ_QUEUED &&
              list[12].duration == 3 * SEQ_SECOND);
}
END_TEST

START_TEST(every_status_has_its_own_words)
{
    for (int a = SEQ_OK; a <= SEQ_ERR_FILE; a++)
        for (int b = a + 1; b <= SEQ_ERR_FILE + 1; b++)
            ck_assert_str_ne(seq_status_text((seq_status)a), seq_status_text((seq_status)b));
}
END_TEST

Suite *api_suite(void)
{
    return HOST_SUITE(
        "api", objects_are_found_by_name_wherever_a_shuffle_put_them,
        a_stale_or_foreign_id_is_refused, a_bad_step_changes_nothing,
        values_of_every_type_go_in_and_come_back, setting_a_property_is_an_assignment,
        the_changed_list_has_just_what_moved,
        the_changed_list_outlasts_what_the_host_does_after_the_step,
        bound_fields_follow_until_the_object_ends, a_job_tells_once_how_it_ended,
        a_start_that_does_not_fit_is_refused, main_runs_beside_the_queue_like_any_sequence,
        channels_are_paused_scaled_finished_stopped_and_destroyed,
        events_go_both_ways_and_a_brain_ends_with_its_object, the_host_requests_and_releases_states,
        the_live_list_shows_what_runs_and_stands_by, every_status_has_its_own_words);
}
