/* The host's floating-point mode changes no result, and is the host's wherever the host runs. */
#include "host.h"

#include "base/float_mode.h"
#include "base/maths.h"

#include <fenv.h>
#include <string.h>

static const char script[] =
    "import \"more.seq\"\n"
    "object ship; object dot; var total = 0.1 / 3; event ping; extern look()\n"
    "extern action linger()\n"
    "pool mood(self: object) crossfade 0.7s { state calm; state angry priority 1 }\n"
    "sequence main {\n"
    "    spawn call mood(ship)\n"
    "    async translate ship to (3.3, 1.7, 0.9) via [(0.7, 2.1, 0)] over 1s ease spring(0.3)\n"
    "    async rotate ship by (10, 70, 130) over 1s ease in_out_sine\n"
    "    async { repeat 130 { scale dot by 0.5 over 3ms }; repeat 130 { scale dot by 2 over 3ms } "
    "}\n"
    "    async call linger()\n"
    "    repeat 10 { total += random(0, 1) / 3; delay 0.1s; call look(); emit ping; print total }\n"
    "}";

#ifdef __SSE2__
static const uint32_t flush_bits[] = {0x8000, 0x0040};
#else
static const uint32_t flush_bits[] = {1U << 24, 1U << 24};
#endif
static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
enum { MODES = SEQ_COUNT(roundings) + SEQ_COUNT(flush_bits) };

static seq_float_mode odd_mode(int number)
{
    if (number >= (int)SEQ_COUNT(roundings))
        return (seq_float_mode){flush_bits[number - (int)SEQ_COUNT(roundings)]};
    fesetround(roundings[number]);
    return seq_float_mode_exchange((seq_float_mode){0});
}

/* The mode that the host has now, and the one that it takes in its first extern. */
static seq_float_mode hosts_mode, later_mode;
static uint64_t hash;
static int callbacks;

static void expect_hosts_mode(void)
{
    if (seq_float_mode_read().bits != hosts_mode.bits)
        ck_abort_msg("the host was left with another mode");
    callbacks++;
}

#define absorb(type, ...)                                                                          \
    do {                                                                                           \
        type result = __VA_ARGS__;                                                                 \
        hash = seq_hash(hash, &result, sizeof result);                                             \
        expect_hosts_mode();                                                                       \
    } while (0)

static bool import_nothing(void *user, const char *path, seq_source *source)
{
    (void)user, (void)path, (void)source;
    expect_hosts_mode();
    return true;
}

static bool absorb_bytes(void *user, const void *bytes, size_t size)
{
    (void)user;
    expect_hosts_mode();
    hash = seq_hash(hash, bytes, size);
    return true;
}

static void hear_message(void *user, const seq_message *message)
{
    absorb_bytes(user, message->text, strlen(message->text));
}

static void hear_event(void *user, seq_vm *vm, const seq_event *event)
{
    (void)user, (void)event;
    absorb(seq_mat4, seq_matrix(vm, seq_find(vm, "ship")));
}

static void hear_state(void *user, seq_vm *vm, const seq_state_change *change)
{
    (void)user, (void)vm, (void)change;
    expect_hosts_mode();
}

static void hear_trace(void *user, const seq_vm *vm, seq_moment moment, const seq_activity *what)
{
    (void)user, (void)vm, (void)moment, (void)what;
    expect_hosts_mode();
}

static void hear_end(void *user, seq_vm *vm, seq_job job, seq_outcome outcome)
{
    (void)user, (void)job, (void)outcome;
    absorb(seq_time, seq_now(vm));
}

static void look(void *user, seq_vm *vm, seq_call *call)
{
    (void)user;
    absorb(double, call->elapsed);
    seq_float_mode_exchange(hosts_mode = later_mode);
    seq_tween nudge = {.to = {0.1F, 0, 0}, .relative = true, .speed = 0.7, .on_end = hear_end};
    seq_translate(vm, seq_find(vm, "dot"), nudge);
    absorb(seq_vec3, seq_position(vm, seq_find(vm, "ship")));
}

static uint64_t hash_of_a_run(seq_float_mode first, seq_float_mode later)
{
    hash = SEQ_HASH_START;
    later_mode = later;
    seq_float_mode_exchange(hosts_mode = first);
    seq_program *program =
        seq_compile(script, strlen(script), &(seq_compile_options){.import = import_nothing});
    ck_assert(program);
    seq_program_write(program, SEQ_FORMAT_BYTECODE, absorb_bytes, NULL);
    seq_program_write(program, SEQ_FORMAT_LISTING, absorb_bytes, NULL);
    seq_vm *vm = seq_vm_create(program, &(seq_vm_options){.on_message = hear_message,
                                                          .on_event = hear_event,
                                                          .on_state = hear_state,
                                                          .on_trace = hear_trace});
    seq_object ship = seq_find(vm, "ship");
    seq_name mood = seq_name_find(vm, "mood"), angry = seq_name_find(vm, "angry");
    seq_ease spring = seq_ease_create(
        vm, &(seq_curve){.kind = SEQ_SPRING, .values = (double[]){0.4}, .count = 1});
    seq_bind(vm, "look", look, NULL);
    seq_bind_action(vm, "linger", &(seq_host_action){.begin = look, .update = look}, NULL);
    seq_start(vm, "main", NULL);
    for (int frame = 0; frame < 70; frame++) {
        absorb(seq_status, seq_step(vm, 0.0171F));
        if (frame == 1)
            absorb(seq_status, seq_request(vm, ship, mood, angry, NULL));
        absorb(uint64_t, host_hash(vm));
        absorb(float, seq_angle(vm, ship));
        absorb(seq_vec3, seq_get(vm, ship, SEQ_ROTATION).as.vector);
        absorb(double, seq_weight(vm, ship, mood, angry));
        absorb(float, seq_ease_value(vm, spring, 0.37F));
        absorb(uint64_t, seq_find(vm, "shpi").id);
    }
    seq_vm_destroy(vm);
    seq_program_destroy(program);
    seq_float_mode_exchange((seq_float_mode){0});
    return hash;
}

START_TEST(the_hosts_mode_changes_no_result)
{
    seq_float_mode usual = {0}, odd = odd_mode(_i);
    uint64_t expected = hash_of_a_run(usual, usual);
    ck_assert_int_gt(callbacks, 1000);
    ck_assert_uint_eq(hash_of_a_run(odd, odd), expected);
    ck_assert_uint_eq(hash_of_a_run(usual, odd), expected);
    ck_assert_uint_eq(hash_of_a_run(odd, usual), expected);
}
END_TEST

Suite *float_mode_suite(void)
{
    Suite *suite = suite_create("float mode");
    host_add_loop(suite, the_hosts_mode_changes_no_result, MODES);
    return suite;
}
