/* For ThreadSanitizer: threads share one program, while each also compiles one of its own. */
#include "play.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4 };

static const char script[] = "tests/cross/everything.seq";

typedef struct player {
    pthread_t thread;
    const seq_program *shared;
    uint64_t frames;
    bool compiles_alike;
} player;

static void *play(void *user)
{
    player *p = user;
    seq_program *own = seq_compile_file(script, NULL);
    p->compiles_alike = own && hash_bytecode(own) == hash_bytecode(p->shared);
    seq_program_destroy(own);
    p->frames = play_everything(p->shared, (seq_vm_options){0}, &(uint64_t){0});
    return NULL;
}

int main(void)
{
    seq_program *program = seq_compile_file(script, NULL);
    if (!program)
        return 1;
    player players[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        players[i].shared = program;
        if (pthread_create(&players[i].thread, NULL, play, &players[i]) != 0)
            return 1;
    }
    uint64_t alone = play_everything(program, (seq_vm_options){0}, &(uint64_t){0});
    bool agree = true;
    for (size_t i = 0; i < THREADS; i++)
        agree &= pthread_join(players[i].thread, NULL) == 0 && players[i].frames == alone &&
                 players[i].compiles_alike;
    seq_program_destroy(program);
    puts(agree ? "threads: all agree" : "threads: the results differ");
    return !agree;
}
