/* Prints the hash of everything.seq's frames on each kernel, then those of a save and of its .seqc.
 * An argument names a locale to run in, which must write a decimal comma. */
#include "play.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc > 1 && (!setlocale(LC_ALL, argv[1]) || *localeconv()->decimal_point != ',')) {
        fprintf(stderr, "there is no locale %s with a decimal comma\n", argv[1]);
        return 1;
    }
    seq_program *program = seq_compile_file("tests/cross/everything.seq", NULL);
    if (!program)
        return 1;
    const seq_vm_options kernels[] = {{.portable = true}, {.no_avx2 = true}, {0}};
    uint64_t saves[sizeof kernels / sizeof *kernels];
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        printf("frames %016" PRIx64 "\n", play_everything(program, kernels[i], &saves[i]));
    printf("save %016" PRIx64 "\n", saves[2]);
    printf("bytecode %016" PRIx64 "\n", hash_bytecode(program));
    seq_program_destroy(program);
    return 0;
}
