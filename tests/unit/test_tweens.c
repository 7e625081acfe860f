/* Tweens that the host starts with no script. */
#include "host.h"
#include "vm/state.h"

#include <math.h>

static seq_vm *vm;
static seq_object box;

static void open_box(void)
{
    vm = host_open(NULL, NULL);
    box = seq_object_create(vm, "box");
}

static seq_vec3 vector_of(seq_property property)
{
    return seq_get(vm, box, property).as.vector;
}

START_TEST(each_verb_moves_its_property_and_lands_exactly)
{
    open_box();
    seq_translate(vm, box, (seq_tween){.to = {4, 0.1F, 0}, .seconds = 1, .ease = SEQ_IN_QUAD});
    seq_rotate(vm, box, (seq_tween){.to = {0, 0, 90}, .seconds = 1});
    seq_scale(vm, box, (seq_tween){.to = {3, 3, 3}, .relative = true, .seconds = 1});
    seq_tint(vm, box, (seq_tween){.to = {2, 0, 0}, .seconds = 1, .ease = SEQ_OUT_BACK});
    seq_fade(vm, box, (seq_tween){.to = {0, 0, 0}, .seconds = 0.5, .yoyo = true});
    seq_step(vm, 0.5);
    assert_near(seq_position(vm, box), 1, 0.025F, 0);
    assert_near(vector_of(SEQ_ROTATION), 0, 0, 45);
    ck_assert_float_eq(seq_angle(vm, box), 45);
    assert_near(vector_of(SEQ_SCALE), 2, 2, 2);
    assert_near(vector_of(SEQ_COLOR), 1, 0, 0);
    ck_assert_double_eq(seq_get(vm, box, SEQ_OPACITY).as.number, 0);
    seq_step(vm, 0.5);
    assert_at(box, 4, 0.1F, 0);
    ck_assert_double_eq(seq_get(vm, box, SEQ_OPACITY).as.number, 1);
    seq_mat4 m = seq_matrix(vm, box);
    assert_near(((seq_vec3){m.m[0], m.m[1], m.m[2]}), 0, 3, 0);
    assert_near(((seq_vec3){m.m[4], m.m[5], m.m[6]}), -3, 0, 0);
    assert_near(((seq_vec3){m.m[12], m.m[10], m.m[15]}), 4, 3, 1);
}
END_TEST

START_TEST(clauses_mean_what_they_do_in_scripts)
{
    open_box();
    seq_translate(vm, box,
                  (seq_tween){.to = {9, 4, 7},
                              .from = &(seq_vec3){6, 0, 7},
                              .parts = SEQ_XY,
                              .speed = 2.5,
                              .delay = 2,
                              .timescale = 2,
                              .on_end = host_log_end,
                              .user = "a"});
    assert_at(box, 6, 0, 0);
    seq_step(vm, 1.5);
    assert_at(box, 7.5F, 2, 0);
    seq_step(vm, 5);
    ck_assert_str_eq(host.log, "2 a done; ");
}
END_TEST

START_TEST(a_queue_runs_tweens_gaps_and_callbacks_in_turn)
{
    open_box();
    seq_channel ui = seq_channel_create(vm, "ui");
    seq_tween tween = {.to = {1, 0, 0},
                       .relative = true,
                       .seconds = 1,
                       .channel = ui,
                       .turn = SEQ_IN_TURN,
                       .on_end = host_log_end,
                       .user = "first"};
    seq_job first = seq_translate(vm, box, tween);
    seq_delay(vm, 0.5, &(seq_job_options){.channel = ui, .turn = SEQ_IN_TURN});
    tween.turn = SEQ_IN_TURN_ASYNC;
    tween.user = "beside";
    seq_job beside = seq_translate(vm, box, tween);
    seq_delay(vm, 0,
              &(seq_job_options){
                  .channel = ui, .turn = SEQ_IN_TURN, .on_end = host_log_end, .user = "call"});
    ck_assert_int_eq(seq_job_state(vm, first), SEQ_RUNNING);
    ck_assert_int_eq(seq_job_state(vm, beside), SEQ_QUEUED);
    seq_step(vm, 10);
    ck_assert_str_eq(host.log, "1 first done; 1.5 call done; 2.5 beside done; ");
    assert_at(box, 2, 0, 0);
}
END_TEST

START_TEST(stopping_leaves_the_value_and_tells_once)
{
    open_box();
    seq_job job = seq_translate(
        vm, box, (seq_tween){.to = {4, 0, 0}, .seconds = 1, .on_end = host_log_end, .user = "a"});
    seq_step(vm, 0.25);
    assert_ok(seq_job_stop(vm, job));
    ck_assert_int_eq(seq_job_stop(vm, job), SEQ_ERR_STALE);
    ck_assert_str_eq(host.log, "");
    seq_step(vm, 2);
    assert_at(box, 1, 0, 0);
    ck_assert_str_eq(host.log, "0.25 a cancelled; ");
}
END_TEST

START_TEST(an_objects_end_cancels_its_running_and_queued_tweens)
{
    open_box();
    seq_tween tween = {.seconds = 1, .turn = SEQ_IN_TURN, .on_end = host_log_end, .user = "a"};
    seq_translate(vm, box, tween);
    tween.user = "b";
    seq_translate(vm, box, tween);
    seq_step(vm, 0.5);
    assert_ok(seq_object_destroy(vm, box));
    seq_object next = seq_object_create(vm, "box");
    seq_set(vm, next, SEQ_POSITION, seq_vector(5, 0, 0));
    seq_step(vm, 5);
    ck_assert_str_eq(host.log, "0.5 a cancelled; 0.5 b cancelled; ");
    assert_at(next, 5, 0, 0);
}
END_TEST

static void chain(void *user, seq_vm *of, seq_job job, seq_outcome outcome)
{
    (void)job;
    (void)outcome;
    seq_translate(of, box,
                  (seq_tween){.to = {1, 0, 0},
                              .relative = true,
                              .seconds = *(double *)user,
                              .on_end = chain,
                              .user = user});
}

START_TEST(what_a_callback_starts_begins_in_that_instant)
{
    open_box();
    chain(&(double){0.25}, vm, (seq_job){0}, SEQ_DONE);
    seq_step(vm, 10.125);
    assert_at(box, 40.5F, 0, 0);
}
END_TEST

START_TEST(callbacks_cannot_keep_a_step_from_ending)
{
    vm = host_open(NULL, &(seq_vm_options){.limits.work = 100000});
    box = seq_object_create(vm, NULL);
    chain(&(double){0}, vm, (seq_job){0}, SEQ_DONE);
    assert_ok(seq_step(vm, 1));
    ck_assert_int_eq(seq_last_error(vm), SEQ_ERR_LIMIT);
    ck_assert_uint_eq(seq_look_ahead(vm).jobs, 0);
}
END_TEST

static const seq_vec3 corner = {3, 0, 0};
static const struct {
    seq_property property;
    seq_tween tween;
    seq_shape shape;
} senseless[] = {
    {SEQ_POSITION, {.seconds = -1}, {0}},
    {SEQ_POSITION, {.seconds = NAN}, {0}},
    {SEQ_POSITION, {.seconds = 1e10}, {0}},
    {SEQ_POSITION, {.delay = INFINITY}, {0}},
    {SEQ_POSITION, {.speed = -1}, {0}},
    {SEQ_POSITION, {.speed = 1, .seconds = 1}, {0}},
    {SEQ_POSITION, {.speed = 1e-30, .to = {1, 0, 0}}, {0}},
    {SEQ_POSITION, {.timescale = -1}, {0}},
    {SEQ_POSITION, {.to = {NAN, 0, 0}, .from = &corner}, {0}},
    {SEQ_POSITION, {.turn = (seq_turn)3}, {0}},
    {SEQ_ROTATION, {.parts = SEQ_Z}, {0}},
    {SEQ_OPACITY, {.parts = SEQ_Y}, {0}},
    {SEQ_COLOR, {.relative = true}, {0}},
    {SEQ_SCALE, {.relative = true, .speed = 1}, {0}},
    {SEQ_SCALE, {.seconds = 1}, {.arc = {0, 1, 0}}},
    {SEQ_POSITION, {.seconds = 1}, {.shake = 5}},
    {SEQ_POSITION, {.relative = true}, {.shake = -5}},
    {SEQ_POSITION, {.relative = true}, {.shake = 5, .punch = 2}},
    {SEQ_POSITION, {.relative = true}, {.via = &corner, .via_count = 1}},
    {SEQ_POSITION, {.seconds = 1}, {.via = (const seq_vec3[]){{0, INFINITY, 0}}, .via_count = 1}},
    {SEQ_POSITION, {.seconds = 1}, {.around = &corner}},
    {SEQ_POSITION, {.seconds = 1}, {.toward = true}},
};

START_TEST(a_senseless_tween_is_refused_and_changes_nothing)
{
    open_box();
    seq_tween tween = senseless[_i].tween;
    tween.shape = _i >= 14 ? &senseless[_i].shape : NULL;
    tween.on_end = host_log_end;
    uint64_t before = host_hash(vm);
    assert_refused(seq_animate(vm, box, senseless[_i].property, &tween), SEQ_ERR_RANGE);
    seq_step(vm, 1);
    ck_assert(host_hash(vm) == before && !seq_look_ahead(vm).jobs && !*host.log);
}
END_TEST

START_TEST(a_speed_too_slow_to_arrive_sets_no_from)
{
    open_box();
    seq_tween tween = {.to = {9, 0, 0}, .from = &(seq_vec3){1, 0, 0}, .speed = 1e-30};
    assert_refused(seq_translate(vm, box, tween), SEQ_ERR_RANGE);
    assert_at(box, 0, 0, 0);
}
END_TEST

START_TEST(shapes_bend_the_way)
{
    open_box();
    seq_tween tween = {.to = {3, 4, 0}, .seconds = 1, .shape = &(seq_shape){.arc = {0, 0, 2}}};
    seq_translate(vm, box, tween);
    seq_step(vm, 0.5);
    assert_at(box, 1.5F, 2, 2);
    seq_step(vm, 0.5);
    seq_translate(vm, box,
                  (seq_tween){.to = {0, 0, 180},
                              .relative = true,
                              .speed = 180,
                              .shape = &(seq_shape){.around = &corner}});
    seq_step(vm, 0.5);
    assert_near(seq_position(vm, box), -1, 0, 0);
    seq_step(vm, 0.5);
    seq_translate(vm, box,
                  (seq_tween){.to = {3, 6, 0},
                              .speed = 10,
                              .shape = &(seq_shape){.via = &corner, .via_count = 1}});
    seq_rotate(
        vm, box,
        (seq_tween){.to = {0, -1, 9}, .parts = SEQ_XY, .shape = &(seq_shape){.toward = true}});
    ck_assert_float_eq(seq_angle(vm, box), 135);
    seq_step(vm, 0.5);
    ck_assert_float_eq_tol(seq_position(vm, box).y, 1, 1e-3F);
    seq_step(vm, 1);
    seq_scale(
        vm, box,
        (seq_tween){
            .to = {3, 1, 1}, .relative = true, .seconds = 1, .shape = &(seq_shape){.punch = 1}});
    seq_translate(
        vm, box,
        (seq_tween){
            .to = {1, 0, 0}, .relative = true, .seconds = 1, .shape = &(seq_shape){.shake = 9}});
    seq_step(vm, 0.25);
    assert_near(vector_of(SEQ_SCALE), 2.5F, 1, 1);
    ck_assert(seq_position(vm, box).x != 3 && fabsf(seq_position(vm, box).x - 3) <= 0.75F);
    seq_step(vm, 1);
    assert_at(box, 3, 6, 0);
}
END_TEST

START_TEST(a_long_chain_of_chasers_arrives_together)
{
    enum { CHASERS = 50000 };
    static seq_object chasers[CHASERS];
    open_box();
    for (int i = 0; i < CHASERS; i++)
        chasers[i] = seq_object_create(vm, NULL);
    /* The first to land is the last of the chain. */
    for (int i = 0; i < CHASERS; i++)
        seq_translate(
            vm, chasers[i],
            (seq_tween){.seconds = 1,
                        .shape = &(seq_shape){.target = i + 1 < CHASERS ? chasers[i + 1] : box}});
    seq_translate(vm, box, (seq_tween){.to = {0.3F, 0, 0}, .from = &corner, .seconds = 1});
    seq_step(vm, 0.5);
    assert_near(seq_position(vm, chasers[CHASERS - 2]), 1.65F / 4, 0, 0);
    seq_step(vm, 0.5);
    assert_at(chasers[0], 0.3F, 0, 0);
}
END_TEST

/* From its head or from its tail; with quadratic work, either is a thousand times slower. */
START_TEST(a_long_chain_that_faces_ahead_begins_and_ends_in_time)
{
    enum { LINKS = 50000 };
    static seq_object links[LINKS + 1];
    open_box();
    links[0] = box;
    seq_set(vm, box, SEQ_POSITION, seq_vector(8, 0, 0));
    for (int i = 1; i <= LINKS; i++)
        links[i] = seq_object_create(vm, NULL);
    for (int n = 1; n <= LINKS; n++) {
        int i = _i ? LINKS + 1 - n : n;
        seq_tween tween = {.seconds = 1, .shape = &(seq_shape){.target = links[i - 1]}};
        seq_translate(vm, links[i], tween);
        seq_rotate(vm, links[i], tween);
    }
    seq_step(vm, 0.5);
    assert_at(links[2], 2, 0, 0);
    seq_step(vm, 0.5);
    assert_at(links[LINKS], 8, 0, 0);
    assert_near(seq_get(vm, links[LINKS], SEQ_ROTATION).as.vector, 0, 90, 0);
}
END_TEST

START_TEST(a_read_follows_a_change_to_what_the_value_depends_on)
{
    open_box();
    seq_object mark = seq_object_create(vm, NULL), dog = seq_object_create(vm, NULL);
    seq_set(vm, mark, SEQ_POSITION, seq_vector(4, 0, 0));
    seq_rotate(vm, box,
               (seq_tween){.parts = SEQ_XY, .seconds = 2, .shape = &(seq_shape){.target = mark}});
    seq_tween wait = {.relative = true, .seconds = 9, .shape = &(seq_shape){.shake = 1}};
    seq_translate(vm, box, wait);
    seq_step(vm, 1);
    seq_set(vm, box, SEQ_POSITION, seq_vector(4, -4, 0));
    ck_assert_float_eq(seq_angle(vm, box), 45);

    seq_translate(vm, box, wait);
    seq_translate(vm, dog, (seq_tween){.seconds = 2, .shape = &(seq_shape){.target = box}});
    seq_step(vm, 1);
    seq_set(vm, box, SEQ_POSITION, seq_vector(2, 6, 0));
    assert_at(dog, 1, 3, 0);
}
END_TEST

START_TEST(steps_fall_on_their_exact_flicks)
{
    static const double counts[] = {3, 7, 1000, 5000};
    open_box();
    seq_ease ease =
        seq_ease_create(vm, &(seq_curve){.kind = SEQ_STEPS, .values = &counts[_i], .count = 1});
    seq_time steps = (seq_time)counts[_i], duration = 77 * SEQ_SECOND + 11, faults = 0;
    seq_translate(vm, box,
                  (seq_tween){.to = {(float)steps, 0, 0},
                              .ease = ease,
                              .yoyo = true,
                              .seconds = (double)duration / (double)SEQ_SECOND});
    for (seq_time k = 1; k <= 2 * steps; k++) {
        seq_time edge =
            k <= steps ? (k * duration + steps - 1) / steps : (k - 1) * duration / steps + 1;
        seq_time after = k <= steps ? k : 2 * steps - k,
                 before = k <= steps ? after - 1 : after + 1;
        seq_step_flicks(vm, edge - 1 - seq_now(vm));
        faults += lroundf(seq_position(vm, box).x) != before;
        seq_step_flicks(vm, 1);
        faults += lroundf(seq_position(vm, box).x) != after;
    }
    ck_assert_int_eq(faults, 0);
}
END_TEST

START_TEST(steps_stay_exact_under_a_second_action)
{
    open_box();
    seq_time duration = 77 * SEQ_SECOND + 11, edge = (duration + 6) / 7;
    seq_ease ease =
        seq_ease_create(vm, &(seq_curve){.kind = SEQ_STEPS, .values = &(double){7}, .count = 1});
    seq_translate(vm, box,
                  (seq_tween){.to = {7, 0, 0},
                              .ease = ease,
                              .seconds = (double)duration / (double)SEQ_SECOND});
    seq_translate(vm, box, (seq_tween){.to = {0, 1, 0}, .relative = true, .seconds = 99});
    seq_step_flicks(vm, edge - 1);
    ck_assert_int_eq(lroundf(seq_position(vm, box).x), 0);
    seq_step_flicks(vm, 1);
    ck_assert_int_eq(lroundf(seq_position(vm, box).x), 1);
}
END_TEST

START_TEST(a_take_over_replaces_what_began_a_multiple_of_2_to_the_32_instants_ago)
{
    open_box();
    seq_translate(vm, box, (seq_tween){.to = {8, 0, 0}, .relative = true, .seconds = 4});
    uint64_t began = vm->motion.instant;
    seq_step(vm, 1);
    vm->motion.instant = began + (UINT64_C(1) << 32);
    seq_translate(vm, box, (seq_tween){.to = {-1, 0, 0}, .seconds = 1});
    seq_step(vm, 5);
    assert_at(box, -1, 0, 0);
}
END_TEST

static void stop_the_other(void *user, seq_vm *caller, seq_call *call)
{
    (void)call;
    seq_job_stop(caller, *(const seq_job *)user);
}

START_TEST(a_tween_that_has_landed_is_done_though_it_is_stopped_in_that_instant)
{
    seq_job job;
    vm = host_open("extern halt()\nsequence main { delay 1; call halt() }", NULL);
    box = seq_object_create(vm, NULL);
    seq_bind(vm, "halt", stop_the_other, &job);
    seq_start(vm, "main", NULL);
    seq_step(vm, 0);
    job = seq_translate(
        vm, box,
        (seq_tween){.to = {4, 0, 0}, .seconds = 1, .on_end = host_log_end, .user = "move"});
    seq_step(vm, 2);
    assert_at(box, 4, 0, 0);
    ck_assert_str_eq(host.log, "1 move done; ");
}
END_TEST

START_TEST(huge_values_and_durations_stay_finite_and_right)
{
    open_box();
    seq_object slow = seq_object_create(vm, NULL);
    seq_translate(
        vm, box,
        (seq_tween){.to = {3e38F, 0, 0}, .from = &(seq_vec3){-3e38F, 0, 0}, .seconds = 1e9});
    seq_translate(vm, slow, (seq_tween){.to = {8, 0, 0}, .seconds = 1e9});
    ck_assert(isfinite(seq_position(vm, box).x));
    seq_step(vm, 2.5e8);
    ck_assert(isfinite(seq_position(vm, box).x));
    assert_near(seq_position(vm, slow), 2, 0, 0);
}
END_TEST

START_TEST(tweens_survive_the_growth_of_the_columns)
{
    open_box();
    seq_scale(vm, box, (seq_tween){.to = {5, 1, 1}, .seconds = 1});
    seq_job_stop(vm, seq_scale(vm, seq_object_create(vm, NULL), (seq_tween){.seconds = 1}));
    for (int i = 0; i < 1000; i++)
        seq_object_create(vm, NULL);
    seq_step(vm, 0.5);
    size_t count, wrong = 0;
    const seq_vec4 *scales = seq_column(vm, SEQ_SCALE, &count);
    for (size_t i = 0; i < count; i++)
        wrong += scales[i].x != (i == seq_object_index(box) ? 3.0F : 1.0F);
    ck_assert(count == 1002 && !wrong);
}
END_TEST

START_TEST(a_zero_has_no_sign_before_or_after_a_step)
{
    open_box();
    seq_translate(vm, box, (seq_tween){.to = {-0.0F, 1, 1}, .seconds = 1});
    seq_step(vm, 1);
    seq_translate(vm, box, (seq_tween){.to = {0, 5, 0}, .parts = SEQ_Y, .seconds = 1});
    ck_assert(!signbit(seq_position(vm, box).x));
    seq_step(vm, 0);
    ck_assert(!signbit(seq_position(vm, box).x));
}
END_TEST

START_TEST(a_shape_of_zeros_bends_nothing)
{
    open_box();
    seq_tween tween = {.to = {0, 0, 90}, .seconds = 1, .shape = &(seq_shape){0}};
    seq_rotate(vm, box, tween);
    seq_step(vm, 0.5);
    ck_assert_float_eq(seq_angle(vm, box), 45);
    seq_step(vm, 0.5);
    tween.relative = true;
    seq_rotate(vm, box, tween);
    seq_step(vm, 0.5);
    ck_assert_float_eq(seq_angle(vm, box), 135);
}
END_TEST

START_TEST(an_arc_only_lifts_a_part_that_the_goal_lacks)
{
    open_box();
    seq_object kite = seq_object_create(vm, NULL);
    seq_set(vm, kite, SEQ_POSITION, seq_vector(3, 12, 4));
    seq_shape hop = {.target = kite, .arc = {0, 2, 0}};
    seq_translate(vm, box, (seq_tween){.parts = SEQ_XZ, .speed = 5, .shape = &hop});
    seq_step(vm, 0.5);
    assert_at(box, 1.5F, 2, 2);
    seq_step(vm, 0.5);
    assert_at(box, 3, 0, 4);

    hop.target.id = 0;
    seq_translate(vm, box, (seq_tween){.to = {0, 8, 0}, .parts = SEQ_Y, .seconds = 1});
    seq_translate(
        vm, box,
        (seq_tween){.to = {0, 0, 4}, .parts = SEQ_XZ, .seconds = 1, .yoyo = true, .shape = &hop});
    seq_step(vm, 0.5);
    assert_at(box, 1.5F, 6, 4);
}
END_TEST

Suite *tweens_suite(void)
{
    Suite *suite = HOST_SUITE(
        "tweens", each_verb_moves_its_property_and_lands_exactly,
        clauses_mean_what_they_do_in_scripts, a_queue_runs_tweens_gaps_and_callbacks_in_turn,
        stopping_leaves_the_value_and_tells_once, a_speed_too_slow_to_arrive_sets_no_from,
        steps_stay_exact_under_a_second_action,
        a_take_over_replaces_what_began_a_multiple_of_2_to_the_32_instants_ago,
        a_tween_that_has_landed_is_done_though_it_is_stopped_in_that_instant,
        an_objects_end_cancels_its_running_and_queued_tweens,
        what_a_callback_starts_begins_in_that_instant, callbacks_cannot_keep_a_step_from_ending,
        shapes_bend_the_way, a_long_chain_of_chasers_arrives_together,
        a_read_follows_a_change_to_what_the_value_depends_on,
        huge_values_and_durations_stay_finite_and_right, tweens_survive_the_growth_of_the_columns,
        a_zero_has_no_sign_before_or_after_a_step, a_shape_of_zeros_bends_nothing,
        an_arc_only_lifts_a_part_that_the_goal_lacks);
    host_add_loop(suite, a_senseless_tween_is_refused_and_changes_nothing,
                  sizeof senseless / sizeof *senseless);
    host_add_loop(suite, a_long_chain_that_faces_ahead_begins_and_ends_in_time, 2);
    host_add_loop(suite, steps_fall_on_their_exact_flicks, 4);
    return suite;
}
