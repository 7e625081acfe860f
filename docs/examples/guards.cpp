// The game makes its own objects, gives each a brain, and sends one of them an event.
#include <seq.hpp>

#include <cstdio>

static seq::object post_guard(seq::vm &vm, float x)
{
    seq::object guard = vm.create();
    vm.set(guard, SEQ_POSITION, seq::vec2{x, 0});
    vm.start("guard", guard);
    return guard;
}

int main()
{
    seq::vm vm(seq::program::compile_file("guards.seq"));
    vm.bind("shout", [](const char *words) { std::printf("\"%s\"\n", words); });

    const seq::object guards[] = {post_guard(vm, 0), post_guard(vm, 10)};
    for (int frame = 0; frame < 120; frame++) {
        if (frame == 30)
            vm.emit(guards[0], "noise", seq::vec2{1, 3});
        vm.step(1.0 / 60);
    }

    for (seq::object guard : guards) {
        const char *state = seq_current(vm, guard, seq_name_find(vm, "guard"));
        seq::vec3 at = vm.position(guard);
        std::printf("%s at (%g, %g)\n", state ? state : "no brain", at.x, at.y);
    }
}
