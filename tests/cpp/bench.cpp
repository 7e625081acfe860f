// Times the calls of seq.hpp against the C that a host would write by hand: bench [ROUNDS].
#include <seq.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace
{

constexpr int count = 1000;

constexpr std::string_view script = R"(
    extern roll(sides: number) -> number
    sequence deal(who: object, cards: number) { }
    sequence rolls { repeat 1000 { let pips = roll(6) } })";

struct table {
    seq::vm vm{seq::program::compile(script)};
    seq::object objects[count];
    double total = 0;
};

// What C needs where a closure captures more than one pointer.
struct captures {
    table *game;
    seq::object object;
    int points;
};

seq_tween slide(float x)
{
    seq_tween tween{};
    tween.to = {x, 4, 0};
    tween.parts = SEQ_XY;
    tween.seconds = 0.5;
    tween.ease = SEQ_OUT_BACK;
    return tween;
}

void tween_in_c(table &game)
{
    seq_vm *vm = game.vm;
    for (int i = 0; i < count; i++) {
        seq_tween tween = slide(float(i));
        seq_animate(vm, game.objects[i], SEQ_POSITION, &tween);
    }
}

void tween_in_cpp(table &game)
{
    for (int i = 0; i < count; i++)
        game.vm.translate(game.objects[i]).to(i, 4).over(0.5).ease(SEQ_OUT_BACK).start();
}

void small_closure_in_c(table &game)
{
    seq_vm *vm = game.vm;
    for (int i = 0; i < count; i++) {
        seq_tween tween = slide(float(i));
        tween.user = &game;
        tween.on_end = [](void *user, seq_vm *, seq_job, seq_outcome outcome) {
            if (outcome == SEQ_DONE)
                static_cast<table *>(user)->total++;
        };
        seq_animate(vm, game.objects[i], SEQ_POSITION, &tween);
    }
}

void small_closure_in_cpp(table &game)
{
    for (int i = 0; i < count; i++)
        game.vm.translate(game.objects[i]).to(i, 4).over(0.5).ease(SEQ_OUT_BACK).then([&game] {
            game.total++;
        });
}

void large_closure_in_c(table &game)
{
    seq_vm *vm = game.vm;
    for (int i = 0; i < count; i++) {
        seq_tween tween = slide(float(i));
        tween.user = new captures{&game, game.objects[i], i};
        tween.on_end = [](void *user, seq_vm *, seq_job, seq_outcome outcome) {
            auto *held = static_cast<captures *>(user);
            if (outcome == SEQ_DONE && held->object.id)
                held->game->total += held->points;
            delete held;
        };
        seq_animate(vm, game.objects[i], SEQ_POSITION, &tween);
    }
}

void large_closure_in_cpp(table &game)
{
    for (int i = 0; i < count; i++) {
        seq::object object = game.objects[i];
        game.vm.translate(object).to(i, 4).over(0.5).ease(SEQ_OUT_BACK).then([&game, object, i] {
            if (object.id)
                game.total += i;
        });
    }
}

void start_in_c(table &game)
{
    seq_vm *vm = game.vm;
    for (int i = 0; i < count; i++) {
        seq_value args[] = {seq_object_value(game.objects[i]), seq_number(i)};
        seq_job_options options{};
        options.args = args;
        options.arg_count = 2;
        seq_start(vm, "deal", &options);
    }
}

void start_in_cpp(table &game)
{
    for (int i = 0; i < count; i++)
        game.vm.start("deal", game.objects[i], i);
}

void extern_in_c(table &game)
{
    auto roll = [](void *user, seq_vm *, seq_call *call) {
        call->result.as.number = static_cast<table *>(user)->total += call->args[0].as.number;
    };
    if (game.total == 0)
        seq_bind(game.vm, "roll", roll, &game);
    game.vm.start("rolls");
}

void extern_in_cpp(table &game)
{
    if (game.total == 0)
        game.vm.bind("roll", [&](double sides) { return game.total += sides; });
    game.vm.start("rolls");
}

using work = void(table &);

// Gives the nanoseconds of one call with the step that plays it out.
double lap(table &game, work *calls)
{
    constexpr int repeats = 20;
    std::clock_t before = std::clock();
    for (int i = 0; i < repeats; i++) {
        calls(game);
        game.vm.step(1);
    }
    return double(std::clock() - before) * 1e9 / CLOCKS_PER_SEC / (repeats * count);
}

bool compare(const char *name, work *in_c, work *in_cpp, long rounds)
{
    table games[2];
    for (table &game : games)
        for (seq::object &object : game.objects)
            object = game.vm.create();
    double best[] = {1e9, 1e9};
    for (long round = 0; round < rounds; round++) {
        best[0] = std::min(best[0], lap(games[0], in_c));
        best[1] = std::min(best[1], lap(games[1], in_cpp));
    }
    std::printf("| %s | %.1f ns | %.1f ns | %.2fx%s |\n", name, best[0], best[1], best[1] / best[0],
                best[1] > 1.1 * best[0] ? " MISSED" : "");
    auto x_of = [](table &game) { return game.vm.position(game.objects[count - 1]).x; };
    return games[0].total == games[1].total && x_of(games[0]) == x_of(games[1]) &&
           seq_last_error(games[0].vm) == SEQ_OK && seq_last_error(games[1].vm) == SEQ_OK;
}

} // namespace

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 300;
    std::puts("| whole life of | C | seq.hpp | ratio (≤ 1.1x) |\n| --- | ---: | ---: | ---: |");
    bool agree =
        compare("a tween", tween_in_c, tween_in_cpp, rounds) &&
        compare("with a small closure", small_closure_in_c, small_closure_in_cpp, rounds) &&
        compare("with a large closure", large_closure_in_c, large_closure_in_cpp, rounds) &&
        compare("a sequence", start_in_c, start_in_cpp, rounds) &&
        compare("a call of an extern", extern_in_c, extern_in_cpp, rounds);
    if (!agree)
        std::fputs("bench: C and C++ gave different results\n", stderr);
    return !agree;
}
