// A game loop built outside the tree. It prints where the hero is after half a second, on his way
// to a place that a bound lambda chooses. With RUNTIME_ONLY, it loads a .seqc file.
#include <seq.hpp>

#include <cstdio>

static seq::program open_program(const char *path)
{
#ifdef RUNTIME_ONLY
    static char bytes[1 << 16];
    std::FILE *file = std::fopen(path, "rb");
    if (!file)
        return {};
    size_t size = std::fread(bytes, 1, sizeof bytes, file);
    std::fclose(file);
    return seq::program::load(bytes, size);
#else
    return seq::program::compile_file(path);
#endif
}

int main(int argc, char **argv)
{
    seq::vm vm(open_program(argc == 2 ? argv[1] : ""));
    double luck = 2;
    vm.bind("roll", [&](double sides) { return sides - luck; });
    seq::object hero = vm.create("hero");
    vm.start("walk", hero, 6);
    vm.tween(hero, SEQ_POSITION, SEQ_Y).to(2).over(1).start();
    for (int frame = 0; frame < 30; frame++)
        vm.step(1.0 / 60);
    seq::vec3 at = vm.position(hero);
    std::printf("%g %g %g\n", at.x, at.y, at.z);
}
