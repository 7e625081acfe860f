/* Parents, children and copies, as a host sees them. */
#include "base/maths.h"
#include "host.h"
#include "vm/state.h"

#include <stdio.h>

static seq_status attach(seq_object child, seq_object parent)
{
    return seq_set(host.vm, child, SEQ_PARENT, seq_object_value(parent));
}

static seq_object make_child(seq_object parent)
{
    seq_object child = seq_object_create(host.vm, NULL);
    assert_ok(attach(child, parent));
    return child;
}

static seq_vec3 origin_of(seq_object object)
{
    seq_mat4 matrix = seq_matrix(host.vm, object);
    return (seq_vec3){matrix.m[12], matrix.m[13], matrix.m[14]};
}

static uint64_t hash_of(const void *bytes, size_t size)
{
    return seq_hash(SEQ_HASH_START, bytes, size);
}

static const char arm_script[] =
    "object arm { position = (10, 0, 0); rotation = 90; scale = 2; opacity = 0.5 }\n"
    "object hand { parent = arm; position = (1, 0, 0); rotation = 90; opacity = 0.5 }\n"
    "object finger { parent = hand; position = (1, 0, 0) }\n"
    "object stone\n";

START_TEST(matrices_and_opacity_are_in_the_world_and_the_rest_in_the_parents_space)
{
    seq_vm *vm = host_open(arm_script, NULL);
    seq_object hand = seq_find(vm, "hand"), finger = seq_find(vm, "finger"), found[2] = {{0}};
    assert_near(origin_of(finger), 8, 2, 0);
    assert_at(finger, 1, 0, 0);
    ck_assert_float_eq(seq_world_opacity(vm, finger), 0.25F);
    assert_near(seq_world_point(vm, hand, (seq_vec3){1, 0, 0}), 8, 2, 0);
    assert_near(seq_local_point(vm, hand, (seq_vec3){8, 2, 0}), 1, 0, 0);
    ck_assert_uint_eq(seq_get(vm, finger, SEQ_PARENT).as.object.id, hand.id);
    ck_assert_uint_eq(seq_object_children(vm, hand, found, 2), 1);
    ck_assert_uint_eq(found[0].id, finger.id);
    ck_assert_int_eq(seq_property_find(vm, "parent"), SEQ_PARENT);
    ck_assert_str_eq(seq_property_name(vm, SEQ_PARENT), "parent");
}
END_TEST

START_TEST(a_bad_parent_is_refused_with_its_cause)
{
    seq_vm *vm = host_open(arm_script, NULL);
    seq_object arm = seq_find(vm, "arm"), stone = seq_find(vm, "stone");
    ck_assert_int_eq(attach(arm, seq_find(vm, "finger")), SEQ_ERR_RANGE);
    assert_contains(host.messages.last, "circle");
    ck_assert_int_eq(attach(arm, arm), SEQ_ERR_RANGE);
    ck_assert_int_eq(seq_set(vm, arm, SEQ_PARENT, seq_number(1)), SEQ_ERR_TYPE);
    seq_object_destroy(vm, stone);
    ck_assert_int_eq(attach(arm, stone), SEQ_ERR_STALE);
    assert_contains(host.messages.last, "'stone' was destroyed");
    assert_refused(seq_animate(vm, arm, SEQ_PARENT, &(seq_tween){.seconds = 1}), SEQ_ERR_STALE);
    assert_contains(host.messages.last, "only be read and assigned");
    ck_assert_uint_eq(seq_get(vm, arm, SEQ_PARENT).as.object.id, 0);
}
END_TEST

START_TEST(an_object_has_at_most_256_ancestors)
{
    seq_vm *vm = host_open(NULL, NULL);
    seq_object chain[257] = {seq_object_create(vm, NULL)}, other = seq_object_create(vm, NULL);
    for (int i = 1; i <= 256; i++) {
        chain[i] = make_child(chain[i - 1]);
        seq_set(vm, chain[i], SEQ_POSITION, seq_vector(1, 0, 0));
    }
    assert_near(origin_of(chain[256]), 256, 0, 0);
    assert_near(seq_local_point(vm, chain[256], (seq_vec3){0}), -256, 0, 0);
    ck_assert_int_eq(attach(other, chain[256]), SEQ_ERR_RANGE);
    ck_assert_int_eq(attach(chain[0], other), SEQ_ERR_RANGE);
    assert_contains(host.messages.last, "at most 256 ancestors");
    assert_ok(seq_object_destroy(vm, seq_object_copy(vm, chain[1])));
    assert_ok(seq_object_destroy(vm, chain[256]));
    assert_ok(attach(chain[0], other));
}
END_TEST

/* Parents come before and after their children, and inside and beyond what is asked for. */
START_TEST(all_at_once_and_in_fields_gives_the_bits_of_one_at_a_time)
{
    enum { OBJECTS = 300 };
    static seq_mat4 matrices[OBJECTS];
    static float opacities[OBJECTS], fields[OBJECTS][4];
    seq_vm *vm = host_open(NULL, NULL);
    seq_object objects[OBJECTS];
    uint64_t dice = (uint64_t)_i;
    for (int i = 0; i < OBJECTS; i++) {
        objects[i] = seq_object_create(vm, NULL);
        seq_bind_fields(
            vm, objects[i],
            &(seq_fields){.position = fields[i], .opacity = &fields[i][3], .world = true});
    }
    for (int frame = 0; frame < 30; frame++) {
        for (int i = 0; i < (frame ? 3 : 2 * OBJECTS); i++) {
            seq_object object = objects[seq_random_next(&dice) % OBJECTS];
            attach(object, objects[seq_random_next(&dice) % OBJECTS]);
            seq_animate(vm, object, (seq_property)(seq_random_next(&dice) % SEQ_PROPERTY_COUNT),
                        &(seq_tween){.to = {0.9F, 1.2F, -0.8F}, .seconds = 0.2});
        }
        assert_ok(seq_step(vm, 0.05));
        size_t count = frame % 2 ? OBJECTS : seq_random_next(&dice) % OBJECTS, different = 0;
        ck_assert_uint_eq(seq_matrices(vm, matrices, count), OBJECTS);
        ck_assert_uint_eq(seq_world_opacities(vm, opacities, count), OBJECTS);
        for (size_t i = 0; i < count; i++) {
            seq_mat4 matrix = seq_matrix(vm, objects[i]);
            float opacity = seq_world_opacity(vm, objects[i]);
            different += hash_of(&matrix, sizeof matrix) != hash_of(&matrices[i], sizeof matrix) ||
                         opacity != opacities[i] || opacity != fields[i][3] ||
                         hash_of(matrix.m + 12, 12) != hash_of(fields[i], 12);
        }
        ck_assert_uint_eq(different, 0);
    }
}
END_TEST

START_TEST(world_fields_turn_the_other_way_under_a_mirror)
{
    float angle = 0, scale[2] = {0}, color[3] = {0}, position[2] = {0};
    seq_vm *vm = host_open("object hero { scale = (-2, 2); rotation = 10 }\n"
                           "object sword { parent = hero; rotation = 30; color = #f00 }",
                           NULL);
    seq_object sword = seq_object_copy(vm, seq_find(vm, "sword"));
    assert_ok(seq_bind_fields(vm, sword,
                              &(seq_fields){.position2 = position,
                                            .angle = &angle,
                                            .scale2 = scale,
                                            .color = color,
                                            .world = true}));
    seq_step(vm, 0);
    ck_assert_float_eq_tol(angle, -20, 1e-3F);
    ck_assert(scale[0] == -2 && scale[1] == 2 && color[0] == 1 && color[1] == 0);
    assert_ok(seq_bind_floats(vm, sword, SEQ_ROTATION, NULL));
    seq_set(vm, seq_find(vm, "hero"), SEQ_ROTATION, seq_number(0));
    seq_set(vm, seq_find(vm, "hero"), SEQ_POSITION, seq_vector2(3, 0));
    seq_step(vm, 0);
    ck_assert_float_eq_tol(angle, -20, 1e-3F);
    ck_assert_float_eq(position[0], 3);
    seq_object_destroy(vm, sword);
    ck_assert_uint_eq(seq_object_index(seq_object_create(vm, NULL)), seq_object_index(sword));
    seq_set(vm, seq_find(vm, "hero"), SEQ_POSITION, seq_vector2(4, 0));
    seq_step(vm, 0);
    ck_assert_float_eq(position[0], 3);
}
END_TEST

START_TEST(what_moves_with_its_parent_counts_as_changed)
{
    seq_vm *vm = host_open(arm_script, NULL);
    size_t count = 0;
    seq_translate(vm, seq_find(vm, "hand"), (seq_tween){.seconds = 9});
    for (int i = 0; i < 3; i++)
        seq_step(vm, 1);
    const seq_object *changed = seq_changed(vm, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(changed[1].id, seq_find(vm, "finger").id);
}
END_TEST

static void log_object(seq_vm *vm, const char *what, seq_object object)
{
    char name[32], line[64];
    seq_value_text(vm, seq_object_value(object), name, sizeof name);
    snprintf(line, sizeof line, "%s %s", what, name);
    host_log(vm, line);
}

static float gem_place[3];

static void log_copy(void *user, seq_vm *vm, seq_object copy, seq_object original)
{
    (void)user;
    log_object(vm, "made", copy);
    if (original.id == seq_find(vm, "gem").id)
        assert_ok(seq_bind_fields(vm, copy, &(seq_fields){.position = gem_place, .world = true}));
}

static void log_destroy(void *user, seq_vm *vm, seq_object object)
{
    (void)user;
    ck_assert(seq_alive(vm, object));
    ck_assert_int_eq(seq_object_stop(vm, object), SEQ_ERR_BUSY);
    log_object(vm, "lost", object);
}

static const char card_script[] =
    "extern note(text: string)\n"
    "object card; object gem { parent = card; position = (0, 1, 0) }; object pip { parent = card "
    "}\n"
    "brain shine(self: object) { state lit { defer { call note(\"\" + self + \" dark\") } } }\n"
    "sequence main { spawn call shine(gem); spawn call shine(card)\n"
    "  let twin = copy(card); translate twin to (4, 0) over 1s; destroy twin }\n";

START_TEST(the_host_hears_of_each_copy_and_each_end)
{
    seq_vm *vm =
        host_open(card_script, &(seq_vm_options){.on_copy = log_copy, .on_destroy = log_destroy});
    seq_start(vm, "main", NULL);
    seq_step(vm, 0.5);
    assert_contains(host.log, "0 made card#1; 0 made gem#2; 0 made pip#3; ");
    ck_assert(gem_place[0] == 2 && gem_place[1] == 1);
    seq_step(vm, 1);
    assert_contains(host.log, "1 lost gem#2; 1 lost pip#3; 1 lost card#1; ");
    *host.log = '\0';
    seq_object card = seq_find(vm, "card");
    ck_assert_uint_eq(seq_object_children(vm, seq_object_copy(vm, card), NULL, 0), 2);
    assert_ok(seq_object_destroy(vm, card));
    ck_assert_str_eq(host.log, "1.5 lost gem; 1.5 lost pip; 1.5 lost card; ");
    seq_step(vm, 0);
    assert_contains(host.log, "lost card; 1.5 gem dark; 1.5 card dark; ");
}
END_TEST

static void destroy_the_copy(void *user, seq_vm *vm, seq_object copy, seq_object original)
{
    (void)user;
    log_object(vm, "made", copy);
    assert_ok(seq_object_destroy(vm, copy));
    assert_ok(seq_object_destroy(vm, original));
}

START_TEST(the_host_may_destroy_a_copy_while_it_is_told_of_it)
{
    seq_vm *vm = host_open(card_script, &(seq_vm_options){.on_copy = destroy_the_copy});
    seq_job job = seq_start(vm, "main", NULL);
    assert_ok(seq_step(vm, 0));
    ck_assert_str_eq(host.log, "0 made card#1; ");
    ck_assert_int_eq(seq_job_state(vm, job), SEQ_DONE);
}
END_TEST

START_TEST(a_copy_that_passes_the_limit_makes_nothing)
{
    seq_vm *vm = host_open(arm_script, &(seq_vm_options){.limits.objects = 6});
    assert_refused(seq_object_copy(vm, seq_find(vm, "arm")), SEQ_ERR_LIMIT);
    seq_object twin = seq_object_copy(vm, seq_find(vm, "hand"));
    ck_assert_uint_eq(seq_object_children(vm, seq_find(vm, "arm"), NULL, 0), 2);
    assert_ok(seq_object_destroy(vm, twin));
    ck_assert(seq_alive(vm, seq_find(vm, "hand")));
}
END_TEST

START_TEST(a_script_that_has_no_parent_takes_no_memory_for_one)
{
    seq_vm *vm = host_play("object a; object b\n"
                           "sequence main { b.parent = nobody; let c = copy(a)\n"
                           "  translate c to b over 1s; destroy c }",
                           2);
    ck_assert_uint_eq(vm->motion.kin.capacity, 0);
}
END_TEST

START_TEST(a_follower_rests_until_a_parent_between_them_moves)
{
    seq_vm *vm = host_play("object cart; object crate { parent = cart; position = (0, 1, 0) }\n"
                           "object rig; object camera { parent = rig }\n"
                           "sequence main { translate camera to crate lag 0.1s }",
                           5);
    seq_object camera = seq_find(vm, "camera");
    ck_assert(!seq_look_ahead(vm).moving);
    seq_set(vm, seq_find(vm, "cart"), SEQ_ROTATION, seq_number(90));
    seq_step(vm, 5);
    assert_near(origin_of(camera), -1, 0, 0);
    seq_scale(vm, seq_find(vm, "rig"), (seq_tween){.to = {2, 2, 2}, .seconds = 1});
    seq_step(vm, 5);
    assert_near(seq_position(vm, camera), -0.5F, 0, 0);
    ck_assert(!seq_look_ahead(vm).moving);
    assert_ok(attach(seq_find(vm, "crate"), (seq_object){0}));
    seq_step(vm, 5);
    assert_near(origin_of(camera), 0, 1, 0);
}
END_TEST

START_TEST(a_reload_applies_new_parents_and_keeps_copies)
{
    seq_vm *vm = host_open("object card; object tray; object gem { parent = card }\n"
                           "object pip { parent = card }; object lid { parent = tray }",
                           &(seq_vm_options){.on_destroy = log_destroy});
    seq_program *edited = host_compile("object card; object gem { parent = card }\n"
                                       "object pip { parent = gem }; object dot { parent = card }");
    seq_object card = seq_find(vm, "card"), gem = seq_find(vm, "gem"), found[3];
    seq_object twin = seq_object_copy(vm, gem);
    assert_ok(seq_vm_reload(vm, edited));
    ck_assert_str_eq(host.log, "0 lost tray; 0 lost lid; ");
    ck_assert_uint_eq(seq_object_children(vm, card, found, 3), 3);
    ck_assert(found[0].id == gem.id && found[1].id == twin.id);
    ck_assert_uint_eq(found[2].id, seq_find(vm, "dot").id);
    ck_assert_uint_eq(seq_get(vm, seq_find(vm, "pip"), SEQ_PARENT).as.object.id, gem.id);
    assert_ok(seq_object_destroy(vm, seq_object_copy(vm, twin)));
    assert_contains(host.log, "lost gem#2; ");
    assert_ok(seq_vm_reload(vm, host.program));
    seq_program_destroy(edited);
}
END_TEST

/* ---- Families that change at random while their members follow each other ---- */

static const char tangle_script[] =
    "object o[8] { position = (index, 0, 0) }\n"
    "group made\n"
    "extern see(at: vec3)\n"
    "let t() = chance(0.5) ? random_int(1, 5) / 8 : random(0.01, 0.9)\n"
    "let p() = (random(-5, 5), random(-5, 5), random(-5, 5))\n"
    "let may_lie_under(a: object, b: object) = a == b or a.parent == b or \\\n"
    "  a.parent != nobody and (a.parent.parent == b or a.parent.parent != nobody)\n"
    "let any() = count(made) > 0 and chance(0.3) ? made[random_int(0, count(made))] : \\\n"
    "  o[random_int(0, 8)]\n"
    "sequence move(a: object, b: object) {\n"
    "  let k = random_int(0, 16)\n"
    "  if k < 3 { let c = o[random_int(0, 8)]; if not may_lie_under(c, a) { a.parent = c } }\n"
    "  else if k == 3 { a.parent = nobody }\n"
    "  else if k == 4 { translate a to b over t() ease spring(0.3) }\n"
    "  else if k == 5 { translate a to b over t() arc 1 delay t() }\n"
    "  else if k == 6 { race { translate a to b speed 9; delay 1s } }\n"
    "  else if k == 7 { race { translate a to b lag 0.02s; delay 3 * t() } }\n"
    "  else if k == 8 { rotate a toward b over t() }\n"
    "  else if k == 9 { race { rotate a toward b lag 0.02s; delay 3 * t() } }\n"
    "  else if k == 10 { rotate a by p() * 30 over t() }\n"
    "  else if k == 11 { scale a to random(0.5, 1.5) over t() }\n"
    "  else if k == 12 { translate a to p() over t() }\n"
    "  else if k == 13 { a.position = p(); a.rotation += 10; delay t() }\n"
    "  else if k == 14 and count(made) < 3 and count(children(a)) < 3 { made.add(copy(a)) }\n"
    "  else if count(made) > 0 { destroy made[0] }\n"
    "  let c = any()\n"
    "  call see(local(any(), world(c, (1, 2, 3))))\n"
    "}\n"
    "sequence main { parallel for i in 0..6 { loop { call move(any(), any()); delay t() / 4 } } "
    "}\n";

static void tangle_see(void *hash, seq_vm *vm, seq_call *call)
{
    (void)vm;
    *(uint64_t *)hash = seq_hash(*(uint64_t *)hash, &call->args[0].as.vector, sizeof(seq_vec3));
}

typedef enum pacing { LONG_STEPS, RAGGED_STEPS, ROLLED_BACK, RELOADED, PACINGS } pacing;

static uint64_t play_tangle(uint64_t seed, pacing how)
{
    static seq_mat4 matrices[256];
    seq_vm *vm = host_open(tangle_script, &(seq_vm_options){.seed = seed, .portable = !how});
    seq_vm *snapshot = seq_vm_create(NULL, NULL);
    uint64_t hash = 0, dice = seed;
    seq_bind(vm, "see", tangle_see, &hash);
    seq_start(vm, "main", NULL);
    for (seq_time until = SEQ_SECOND; until <= 20 * SEQ_SECOND; until += SEQ_SECOND) {
        if (how == ROLLED_BACK) {
            uint64_t kept = hash;
            assert_ok(seq_vm_copy(snapshot, vm));
            seq_step(vm, 0.7);
            assert_ok(seq_vm_copy(vm, snapshot));
            hash = kept;
        }
        if (how == RELOADED)
            assert_ok(seq_vm_reload(vm, host.program));
        while (seq_now(vm) < until) {
            seq_time step =
                how == RAGGED_STEPS ? (seq_time)(seq_random_next(&dice) >> 39) : SEQ_SECOND;
            seq_time left = until - seq_now(vm);
            assert_ok(seq_step_flicks(vm, step < left ? step : left));
        }
        ck_assert_pstr_eq(seq_motion_validate(&vm->motion), NULL);
        seq_matrices(vm, matrices, 256);
        /* Forgetting all values has each found by itself, which must give the kernel's bits. */
        vm->motion.epoch++;
        seq_mat4 alone = seq_matrix(vm, seq_find(vm, "o[1]"));
        ck_assert_uint_eq(hash_of(&alone, sizeof alone), hash_of(&matrices[1], sizeof alone));
        hash = seq_hash(hash, matrices, 8 * sizeof *matrices);
    }
    ck_assert_msg(!host.messages.errors, "%.2000s", host.messages.rendered);
    seq_channel_stop(vm, seq_channel_find(vm, "main"));
    seq_step(vm, 1);
    ck_assert_uint_eq(vm->motion.pinned_count + vm->motion.stacks.live, 0);
    seq_vm_destroy(snapshot);
    host_close();
    return hash;
}

START_TEST(steps_rollbacks_and_reloads_change_no_bit_of_a_tangle)
{
    uint64_t wanted = play_tangle((uint64_t)_i, LONG_STEPS);
    for (int how = RAGGED_STEPS; how < PACINGS; how++)
        ck_assert_uint_eq(play_tangle((uint64_t)_i, (pacing)how), wanted);
}
END_TEST

static void bind_the_copy(void *user, seq_vm *vm, seq_object copy, seq_object original)
{
    (void)user;
    (void)original;
    seq_bind_fields(vm, copy, &(seq_fields){.position = gem_place, .world = true});
}

START_TEST(each_allocation_of_a_tangle_may_fail)
{
    host.program = host_compile(tangle_script);
    test_heap heap = {.refused = 1};
    for (size_t fail_at = 1; heap.refused; fail_at++) {
        uint64_t hash = 0;
        heap = (test_heap){.fail_at = fail_at, .fail_after = _i % 2};
        seq_vm *vm =
            seq_vm_create(host.program, &(seq_vm_options){.seed = (uint64_t)_i,
                                                          .allocator = test_allocator(&heap),
                                                          .on_message = test_collect,
                                                          .on_copy = bind_the_copy,
                                                          .user = &host});
        if (!vm)
            continue;
        seq_bind(vm, "see", tangle_see, &hash);
        seq_start(vm, "main", NULL);
        for (int frame = 0; frame < 20; frame++)
            seq_step(vm, 0.3);
        seq_object root = seq_find(vm, "o[0]");
        seq_object_copy(vm, root);
        size_t children = seq_object_children(vm, root, NULL, 0);
        if (seq_object_destroy(vm, root) != SEQ_OK)
            ck_assert_uint_eq(seq_object_children(vm, root, NULL, 0), children);
        ck_assert_pstr_eq(seq_motion_validate(&vm->motion), NULL);
        seq_vm_destroy(vm);
        ck_assert_uint_eq(heap.blocks, 0);
    }
}
END_TEST

Suite *family_suite(void)
{
    Suite *suite = HOST_SUITE(
        "family", matrices_and_opacity_are_in_the_world_and_the_rest_in_the_parents_space,
        a_bad_parent_is_refused_with_its_cause, an_object_has_at_most_256_ancestors,
        world_fields_turn_the_other_way_under_a_mirror,
        what_moves_with_its_parent_counts_as_changed, the_host_hears_of_each_copy_and_each_end,
        the_host_may_destroy_a_copy_while_it_is_told_of_it,
        a_copy_that_passes_the_limit_makes_nothing,
        a_script_that_has_no_parent_takes_no_memory_for_one,
        a_follower_rests_until_a_parent_between_them_moves,
        a_reload_applies_new_parents_and_keeps_copies);
    host_add_loop(suite, all_at_once_and_in_fields_gives_the_bits_of_one_at_a_time, 4);
    host_add_loop(suite, steps_rollbacks_and_reloads_change_no_bit_of_a_tangle, 40);
    host_add_loop(suite, each_allocation_of_a_tangle_may_fail, 4);
    return suite;
}
