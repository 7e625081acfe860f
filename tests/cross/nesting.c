/* Compiles and plays scripts that nest each construct ever more deeply, until the compiler refuses.
 * Under WebAssembly this shows that the deepest fit the default stack of 64 KiB. */
#include <seq.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 2048, LONGEST_LEVEL = 64 };

typedef struct construct {
    const char *start, *open, *middle, *close, *end;
} construct;

static const construct constructs[] = {
    {"sequence main { print ", "(", "x", ")", " }"},
    {"sequence main { print ", "-", "x", "", " }"},
    {"sequence main { print ", "x + (", "x", ")", " }"},
    {"sequence main { print ", "x > 0 and (", "true", ")", " }"},
    {"sequence main { print ", "abs(", "x", ")", " }"},
    {"sequence main { print ", "twice(", "x", ")", " }"},
    {"sequence main { print ", "(1, ", "x", ").y", " }"},
    {"sequence main { print ", "g[", "0", "].opacity", " }"},
    {"sequence main { ", "if x > 0 { ", "print wrong", " }", " }"},
    {"sequence main { ", "if x > 0 { ", "fade g[0] to 0 over 1s", " }", " }"},
    {"sequence main { ", "if x < 0 { } else ", "{ }", "", " }"},
    {"sequence main { ", "repeat 1 { ", "delay 1s", " }", " }"},
    {"sequence main { ", "for o in g { ", "delay 1s", " }", " }"},
    {"sequence main { ", "parallel for o in g { ", "delay 1s", " }", " }"},
    {"sequence main { ", "parallel { ", "delay 1s", " }", " }"},
    {"sequence main { ", "race { ", "delay 1s", " }", " }"},
    {"sequence main { ", "sequence { ", "delay 1s", " }", " }"},
    {"sequence main { ", "async { ", "delay 1s", " }", " }"},
    {"sequence main { ", "spawn { ", "delay 1s", " }", " }"},
};

static void ignore(void *user, const seq_message *message)
{
    (void)user, (void)message;
}

static bool discard(void *user, const void *bytes, size_t size)
{
    (void)user, (void)bytes, (void)size;
    return true;
}

static bool plays(const char *script, const seq_compile_options *options)
{
    seq_program *program = seq_compile(script, strlen(script), options);
    if (!program)
        return false;
    seq_program_write(program, SEQ_FORMAT_LISTING, discard, NULL);
    seq_program_write(program, SEQ_FORMAT_GRAPH, discard, NULL);
    seq_vm *vm = seq_vm_create(program, &(seq_vm_options){.on_message = ignore});
    if (!vm || !seq_start(vm, "main", NULL).id || seq_step(vm, 2) != SEQ_OK)
        abort();
    seq_vm_destroy(vm);
    seq_program_destroy(program);
    return true;
}

static char *append(char *at, const char *piece, int times)
{
    for (size_t size = strlen(piece); times--; at += size)
        memcpy(at, piece, size + 1);
    return at;
}

static const char *nest(const construct *what, int depth)
{
    static char script[MOST_DEPTH * LONGEST_LEVEL];
    char *at = append(script, "var x = 1; object g[1]; let twice(n: number) = 2 * n\n", 1);
    at = append(append(at, what->start, 1), what->open, depth);
    at = append(append(at, what->middle, 1), what->close, depth);
    append(at, what->end, 1);
    return script;
}

/* File "n" imports file "n - 1", and file "0" is deeply nested. */
static bool import_next(void *user, const char *path, seq_source *source)
{
    static char text[32];
    long number = strtol(path, NULL, 10);
    snprintf(text, sizeof text, "import \"%ld\"", number - 1);
    source->text = number ? text : user;
    source->size = strlen(source->text);
    return true;
}

int main(void)
{
    int played = 0;
    for (size_t i = 0; i < sizeof constructs / sizeof *constructs; i++)
        for (int depth = 1; depth < MOST_DEPTH; depth += 1 + depth / 300 * 100)
            played +=
                plays(nest(&constructs[i], depth), &(seq_compile_options){.on_message = ignore});
    seq_compile_options importing = {.import = import_next,
                                     .max_import_depth = 1000,
                                     .on_message = ignore,
                                     .user = (char *)nest(&constructs[0], 20)};
    plays("import \"990\"", &importing);
    if (played < 400 || !plays("import \"60\"", &importing)) {
        fprintf(stderr, "nesting: a script that is within the limits was refused\n");
        return 1;
    }
    return 0;
}
