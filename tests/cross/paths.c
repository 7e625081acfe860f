/* On Windows, paths are UTF-8 too, and names that differ only in case are one file. */
#include <seq.h>

#include <stdio.h>
#include <string.h>

static char said[512];

static void keep_message(void *user, const seq_message *message)
{
    (void)user;
    snprintf(said, sizeof said, "%s", message->text);
}

static bool compiles(const char *path)
{
    seq_program *program =
        seq_compile_file(path, &(seq_compile_options){.on_message = keep_message});
    seq_program_destroy(program);
    return program != NULL;
}

int main(void)
{
    if (compiles("größe.seq") && compiles("MAIN.seq") && !compiles(".") && strstr(said, "folder"))
        return 0;
    fprintf(stderr, "paths: %s\n", said);
    return 1;
}
