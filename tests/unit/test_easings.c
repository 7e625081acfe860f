/* The host's curves are freed when it lets go of them, but not while anything can use them. */
#include "host.h"

static seq_ease spring(double bounce)
{
    return seq_ease_create(host.vm,
                           &(seq_curve){.kind = SEQ_SPRING, .values = &bounce, .count = 1});
}

static void make_and_destroy_curves(int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(seq_ease_destroy(host.vm, spring(0.1 + i * 1e-4)));
}

START_TEST(destroyed_curves_take_no_memory)
{
    seq_vm *vm = host_open(NULL, NULL);
    make_and_destroy_curves(30);
    size_t early = host.heap.peak_bytes;
    make_and_destroy_curves(600);
    ck_assert_uint_le(host.heap.peak_bytes, early + early / 2);
    seq_ease first = spring(0.9), second = spring(0.9);
    ck_assert(first == second && seq_ease_destroy(vm, first) == SEQ_OK);
    assert_ok(seq_ease_destroy(vm, second));
    ck_assert_int_eq(seq_ease_destroy(vm, second), SEQ_ERR_STALE);
    ck_assert_int_eq(seq_ease_destroy(vm, SEQ_OUT_BACK), SEQ_ERR_STALE);
}
END_TEST

START_TEST(a_destroyed_curve_serves_all_that_still_have_it)
{
    enum { RUNNING, DELAYED, QUEUED, IN_A_VAR, IN_A_LIST, IN_A_LOCAL, USES };
    seq_vm *vm = host_open("object o[7]; var kept = linear; var listed = [linear]\n"
                           "sequence later(e: ease) {\n"
                           "    delay 1s\n"
                           "    async translate o[3] to (1, 0) over 1s ease kept\n"
                           "    async translate o[4] to (1, 0) over 1s ease listed[0]\n"
                           "    async translate o[6] to (1, 0) over 1s ease spring(0.9)\n"
                           "    translate o[5] to (1, 0) over 1s ease e\n"
                           "}",
                           NULL);
    const seq_object *members = seq_group_members(vm, host_variable("o").as.group, NULL);
    seq_object objects[USES + 1];
    seq_value eases[USES];
    float expected[USES + 1];
    for (int i = 0; i <= USES; i++) {
        seq_ease ease = spring(0.3 + 0.1 * i);
        objects[i] = members[i];
        expected[i] = seq_ease_value(vm, ease, i == RUNNING ? 0.625F : 0.25F);
        if (i < USES)
            eases[i] = (seq_value){SEQ_TYPE_EASE, {.ease = ease}};
        else
            assert_ok(seq_ease_destroy(vm, ease));
    }
    seq_delay(vm, 1, &(seq_job_options){.turn = SEQ_IN_TURN});
    for (int i = RUNNING; i <= QUEUED; i++)
        seq_translate2(vm, objects[i], 1, 0,
                       (seq_tween){.seconds = i == RUNNING ? 2 : 1,
                                   .ease = eases[i].as.ease,
                                   .delay = i == DELAYED,
                                   .turn = i == QUEUED ? SEQ_IN_TURN : SEQ_AT_ONCE});
    assert_ok(seq_variable_set(vm, host_name("kept"), eases[IN_A_VAR]));
    assert_ok(seq_variable_set(vm, host_name("listed"), seq_list(&eases[IN_A_LIST], 1)));
    seq_start(vm, "later", &(seq_job_options){.args = &eases[IN_A_LOCAL], .arg_count = 1});
    seq_step(vm, 0.25);
    for (int i = 0; i < USES; i++)
        assert_ok(seq_ease_destroy(vm, eases[i].as.ease));
    make_and_destroy_curves(50);
    seq_step(vm, 1);
    for (int i = 0; i <= USES; i++)
        assert_near(seq_position(vm, objects[i]), expected[i], 0, 0);
    ck_assert_str_eq(host.messages.text, "");
}
END_TEST

Suite *easings_suite(void)
{
    return HOST_SUITE("easings", destroyed_curves_take_no_memory,
                      a_destroyed_curve_serves_all_that_still_have_it);
}
