/* Tweens in one line each, with no script, that write straight into a struct of the host's. */
#include <seq.h>
#include <stdio.h>

typedef struct sprite {
    float position[2], degrees, opacity;
} sprite;

static void say_gone(void *user, seq_vm *vm, seq_job job, seq_outcome outcome)
{
    (void)job;
    if (outcome == SEQ_DONE)
        printf("%s is gone at %g s\n", (const char *)user, (double)seq_now(vm) / SEQ_SECOND);
}

int main(void)
{
    seq_vm *vm = seq_vm_create(NULL, NULL);
    if (!vm)
        return 1;
    sprite drawn = {0};
    seq_object box = seq_object_create(vm, "box");
    seq_fields fields = {
        .position2 = drawn.position, .angle = &drawn.degrees, .opacity = &drawn.opacity};
    seq_bind_fields(vm, box, &fields);

    /* These two start at once. */
    seq_translate2(vm, box, 4, 0, (seq_tween){.ease = SEQ_OUT_BACK, .seconds = 1});
    seq_rotate2(vm, box, 90, (seq_tween){.relative = true, .speed = 180});

    /* These take turns on the main channel: a gap, a hop, and a fade with a callback. */
    seq_delay(vm, 1, &(seq_job_options){.turn = SEQ_IN_TURN});
    seq_shape hop = {.arc = {0, 2, 0}};
    seq_translate2(vm, box, 0, 0, (seq_tween){.seconds = 1, .shape = &hop, .turn = SEQ_IN_TURN});
    seq_tween fade = {.seconds = 0.3, .turn = SEQ_IN_TURN, .on_end = say_gone, .user = "the box"};
    seq_fade(vm, box, fade);

    while (seq_look_ahead(vm).jobs > 0) {
        seq_step(vm, 0.5);
        printf("at (%.2f, %.2f), turned %.0f degrees, opacity %g\n", drawn.position[0],
               drawn.position[1], drawn.degrees, drawn.opacity);
    }
    seq_vm_destroy(vm);
    return 0;
}
