// The smallest C++ game: a script that calls a lambda, and a tween that ends in one.
#include <seq.hpp>

#include <cstdio>

int main()
{
    seq::vm vm(seq::program::compile_file("dice.seq"));
    seq::object die = vm.find("die");
    double luck = 0.5;
    vm.bind("roll", [&](double sides) { return sides * luck; });
    vm.start("throw", 6);
    vm.rotate(die).by(720).over(0.5).ease(SEQ_OUT_QUAD).then([] { std::puts("it lies still"); });

    for (int frame = 1; frame <= 30; frame++) {
        vm.step(1.0 / 60);
        seq::vec3 at = vm.position(die);
        if (frame % 15 == 0)
            std::printf("at (%g, %g), turned %g degrees\n", at.x, at.y, vm.angle(die));
    }
}
