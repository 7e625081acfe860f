/* cuts SEEDS SCRIPT...: plays each script twice, side by side. One VM is left alone. The other is
 * cut at random moments: it is saved and loaded into a fresh VM, or given the same script with
 * other comments and layout, or with more declarations. No cut may change a later bit. */
#include "player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 150, MOST_SOURCE_BYTES = 1 << 20 };

typedef enum edition { AS_WRITTEN, LAID_OUT_ANEW, WITH_MORE, EDITIONS } edition;

typedef struct trial {
    const char *path;
    seq_program *editions[EDITIONS];
    save_player control, cut;
    seq_vm_options options;
    bool binds;
    int frame;
    size_t cut_count;
} trial;

static void ignore_message(void *user, const seq_message *message)
{
    (void)user;
    (void)message;
}

static void add_text(save_bytes *text, const char *more)
{
    if (!save_bytes_add(text, more, strlen(more)))
        abort();
}

/* The added declarations come first, so that every symbol, global and instruction moves. */
static seq_program *compile_edition(const char *path, const char *source, edition which)
{
    save_bytes text = {0};
    add_text(&text, which == WITH_MORE ? "var spare_count = 7; event spare_event(n: number)\n"
                                         "sequence spare_part { emit spare_event(spare_count); "
                                         "delay 1; print \"spare\" }\n"
                                       : "// A comment.\n");
    for (const char *at = source; *at; at++) {
        char one[2] = {*at};
        add_text(&text, one);
        if (which == LAID_OUT_ANEW && *at == '\n' && at > source && at[-1] == '{')
            add_text(&text, "\n\t// Another comment.\n   ");
    }
    seq_program *program =
        seq_compile((const char *)text.at, text.size,
                    &(seq_compile_options){.name = path, .on_message = ignore_message});
    free(text.at);
    return program;
}

static bool complain(const trial *t, const char *what)
{
    fprintf(stderr, "%s: seed %u, frame %d: %s\n", t->path, (unsigned)t->options.seed, t->frame,
            what);
    return false;
}

static bool saves_are_equal(const seq_vm *a, const seq_vm *b)
{
    save_bytes one = {0}, other = {0};
    bool equal = seq_vm_save(a, save_bytes_add, &one) == SEQ_OK &&
                 seq_vm_save(b, save_bytes_add, &other) == SEQ_OK && one.size == other.size &&
                 !memcmp(one.at, other.at, one.size);
    free(one.at);
    free(other.at);
    return equal;
}

static bool cut_by_loading(trial *t, edition which)
{
    save_bytes file = {0};
    save_player before = t->cut;
    seq_vm_options options = t->options;
    options.seed = 0;
    options.portable = t->cut_count % 2;
    bool saved = seq_vm_save(before.vm, save_bytes_add, &file) == SEQ_OK;
    bool loaded = player_open(&t->cut, t->editions[which], options, t->binds) && saved &&
                  seq_vm_load(t->cut.vm, file.at, file.size) == SEQ_OK;
    t->cut.program = before.program;
    t->cut.hash = before.hash;
    seq_vm_destroy(before.vm);
    free(file.at);
    return loaded || complain(t, saved ? "the save is not loaded" : "the VM is not saved");
}

static bool cut(trial *t, uint64_t dice)
{
    edition which = (edition)(roll(&dice) % EDITIONS);
    t->cut_count++;
    if (roll(&dice) % 2 ? !cut_by_loading(t, which)
                        : seq_vm_reload(t->cut.vm, t->editions[which]) != SEQ_OK &&
                              !complain(t, "the reload is refused"))
        return false;
    return !t->cut.warnings || complain(t, "a task does not go on");
}

static bool play_side_by_side(trial *t)
{
    uint64_t dice = t->options.seed;
    seq_start(t->control.vm, "main", NULL);
    /* A first load gives both VMs the same ids. */
    save_bytes start = {0};
    bool good = seq_vm_save(t->control.vm, save_bytes_add, &start) == SEQ_OK &&
                seq_vm_load(t->cut.vm, start.at, start.size) == SEQ_OK &&
                saves_are_equal(t->control.vm, t->cut.vm);
    free(start.at);
    if (!good)
        return complain(t, "the first save does not come back the same");
    for (; t->frame < FRAMES; t->frame++) {
        for (uint64_t call; t->options.seed % 4 && (call = roll(&dice)) % 3 == 0;) {
            player_meddle(&t->control, call);
            player_meddle(&t->cut, call);
        }
        if (roll(&dice) % 4 == 0 && !cut(t, roll(&dice)))
            return false;
        double seconds = roll(&dice) % 2 ? 0.0625 : (double)(roll(&dice) % 1000) / 9973;
        if (player_frame(&t->control, seconds) != player_frame(&t->cut, seconds))
            return complain(t, "the frames differ");
    }
    return true;
}

int main(int argc, char **argv)
{
    static char source[MOST_SOURCE_BYTES];
    size_t failures = 0, scripts = 0, cuts = 0;
    for (int i = 2; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file)
            return perror(argv[i]), EXIT_FAILURE;
        source[fread(source, 1, sizeof source - 1, file)] = 0;
        fclose(file);
        trial model = {.path = argv[i], .options.limits = {.work = 30000000, .tasks = 20000}};
        bool compiles = true;
        for (edition which = 0; which < EDITIONS; which++)
            compiles &= (model.editions[which] = compile_edition(argv[i], source, which)) != NULL;
        scripts += compiles;
        for (long seed = 0; compiles && seed < strtol(argv[1], NULL, 10); seed++) {
            trial t = model;
            t.options.seed = (uint64_t)(seed + i);
            t.binds = t.options.seed % 3 == 0;
            if (player_open(&t.control, t.editions[AS_WRITTEN], t.options, t.binds) &&
                player_open(&t.cut, t.editions[AS_WRITTEN], t.options, t.binds))
                failures += !play_side_by_side(&t);
            cuts += t.cut_count;
            player_close(&t.control);
            player_close(&t.cut);
        }
        for (edition which = 0; which < EDITIONS; which++)
            seq_program_destroy(model.editions[which]);
    }
    printf("cuts: %zu cuts of %zu scripts, %zu failures\n", cuts, scripts, failures);
    return failures || !cuts ? EXIT_FAILURE : EXIT_SUCCESS;
}
