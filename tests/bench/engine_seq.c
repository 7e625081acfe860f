/* libseq, through its public API. */
#include "engine.h"
#include "measure.h"

#include <seq.h>

static const char script[] =
    "extern roll(index: number) -> number\n"
    "sequence churn(self: object, index: number, first: number, a: ease, b: ease, c: ease) {\n"
    "    delay first\n"
    "    loop {\n"
    "        let r = call roll(index)\n"
    "        translate self to (20 * r - 10, 5 * r, 1 - r) over 0.1 + 0.4 * r ease a\n"
    "        let seconds = 0.3 - 0.2 * r\n"
    "        parallel {\n"
    "            scale self to 0.5 + r over seconds ease b\n"
    "            rotate self to 160 * r - 80 over seconds ease c\n"
    "        }\n"
    "        delay 0.02 + 0.08 * r\n"
    "    }\n"
    "}\n"
    "sequence patrol(self: object, index: number, first: number, a: ease, b: ease, c: ease) {\n"
    "    delay first\n"
    "    loop {\n"
    "        let r = call roll(index)\n"
    "        rotate self to r < 0.5 ? -60 : 60 over 0.15 ease c\n"
    "        for leg in 0..3 {\n"
    "            translate self to (3 * leg - 4 * r, leg * sqrt(r), 0) over 0.2 ease a\n"
    "        }\n"
    "        if r > 0.6 {\n"
    "            scale self to 1.3 over 0.1 ease b\n"
    "            scale self to 1 over 0.1 ease b\n"
    "        } else {\n"
    "            delay 0.25\n"
    "        }\n"
    "    }\n"
    "}\n"
    "sequence sleep(self: object, index: number, seconds: number) {\n"
    "    delay seconds\n"
    "    let r = call roll(index)\n"
    "    self.position.x = r\n"
    "}\n";

static seq_vm *vm;
static seq_object *objects;
static const plan *object_plans;
static size_t object_count;

static void roll(void *user, seq_vm *caller, seq_call *call)
{
    (void)user;
    (void)caller;
    call->result.as.number = host_roll((size_t)call->args[0].as.number);
}

void engine_create(const plan *plans, size_t count)
{
    seq_program *program = seq_compile(script, sizeof script - 1, NULL);
    require(program != NULL, "compiling");
    vm = seq_vm_create(program, &(seq_vm_options){.limits.memory = (size_t)2 << 30});
    require(vm && seq_bind(vm, "roll", roll, NULL) == SEQ_OK, "making a VM");
    object_plans = plans;
    object_count = count;
    objects = allocate(count, sizeof *objects);
    for (size_t i = 0; i < count; i++)
        objects[i] = seq_object_create(vm, NULL);
}

void engine_move(float side)
{
    for (size_t i = 0; i < object_count; i++) {
        const plan *move = &object_plans[i];
        seq_translate(
            vm, objects[i],
            (seq_tween){.to = {side * move->to[0], side * move->to[1], side * move->to[2]},
                        .seconds = move->seconds,
                        .ease = (seq_ease)move->easings[0]});
    }
}

static void start_on_each(const char *sequence, size_t arg_count)
{
    for (size_t i = 0; i < object_count; i++) {
        seq_value args[6] = {seq_object_value(objects[i]), seq_number((double)i),
                             seq_number(object_plans[i].seconds)};
        for (size_t k = 0; k < 3; k++)
            args[3 + k] =
                (seq_value){SEQ_TYPE_EASE, {.ease = (seq_ease)object_plans[i].easings[k]}};
        seq_job_options options = {.args = args, .arg_count = arg_count};
        require(seq_start(vm, sequence, &options).id != 0, "starting a sequence");
    }
}

void engine_churn(void)
{
    start_on_each("churn", 6);
}

void engine_patrol(void)
{
    start_on_each("patrol", 6);
}

void engine_wait(void)
{
    start_on_each("sleep", 3);
}

void engine_step(double seconds)
{
    require(seq_step(vm, seconds) == SEQ_OK, "stepping");
}

/* From the columns, which shows that the step left every value in place. */
double engine_value(size_t index)
{
    size_t count = 0;
    size_t row = seq_object_index(objects[index]);
    seq_vec4 at = seq_column(vm, SEQ_POSITION, &count)[row];
    seq_vec4 size = seq_column(vm, SEQ_SCALE, &count)[row];
    seq_vec4 turn = seq_column(vm, SEQ_ROTATION, &count)[row];
    return at.x + at.y + at.z + size.x + size.y + size.z + turn.x + turn.y + turn.z + turn.w;
}
