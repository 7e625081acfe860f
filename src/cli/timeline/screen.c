/* Columns, colours and the terminal's width. */
#include "cli/timeline/screen.h"

#include "cli/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 80 };

static size_t chosen_width(FILE *file, const cli_options *options)
{
    const char *variable = getenv("COLUMNS");
    size_t width = options->width;
    if (width == 0 && variable)
        width = strtoul(variable, NULL, 10);
    struct winsize window;
    if (width == 0 && ioctl(fileno(file), TIOCGWINSZ, &window) == 0)
        width = window.ws_col;
    return width == 0 ? DEFAULT_WIDTH : larger(LEAST_WIDTH, smaller(width, MOST_WIDTH));
}

cli_screen screen_make(FILE *file, const cli_options *options)
{
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool is_unwanted = (no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0);
    return (cli_screen){.file = file,
                        .width = chosen_width(file, options),
                        .has_colour = !is_unwanted && isatty(fileno(file))};
}

static void take_ink(cli_screen *screen, cli_ink ink)
{
    static const char *const codes[] = {
        [INK_PLAIN] = "0",   [INK_BOLD] = "0;1",     [INK_FAINT] = "0;2",
        [INK_RED] = "0;31",  [INK_GREEN] = "0;32",   [INK_YELLOW] = "0;33",
        [INK_BLUE] = "0;94", [INK_MAGENTA] = "0;35", [INK_CYAN] = "0;36",
    };
    if (screen->has_colour && ink != screen->ink)
        fprintf(screen->file, "\033[%sm", codes[ink]);
    screen->ink = ink;
}

static void put_bytes(cli_screen *screen, cli_ink ink, const char *text, size_t size)
{
    if (size == 0)
        return;
    for (; screen->gap > 0; screen->gap--)
        putc_unlocked(' ', screen->file);
    take_ink(screen, ink);
    for (size_t i = 0; i < size; i++)
        putc_unlocked(text[i], screen->file);
}

void screen_put(cli_screen *screen, cli_ink ink, const char *text)
{
    put_bytes(screen, ink, text, strlen(text));
}

void screen_repeat(cli_screen *screen, cli_ink ink, const char *text, size_t times)
{
    for (size_t i = 0; i < times; i++)
        screen_put(screen, ink, text);
}

size_t screen_cut(cli_screen *screen, cli_ink ink, const char *text, size_t width)
{
    size_t needed = text_width(text);
    if (needed <= width) {
        screen_put(screen, ink, text);
        return needed;
    }
    if (width == 0)
        return 0;
    size_t size = text_fit(text, width - 1);
    put_bytes(screen, ink, text, size);
    screen_put(screen, ink, "…");
    return needed - text_width(text + size) + 1;
}

void screen_left(cli_screen *screen, cli_ink ink, const char *text, size_t width)
{
    size_t taken = screen_cut(screen, ink, text, width);
    screen->gap += width - taken;
}

void screen_right(cli_screen *screen, cli_ink ink, const char *text, size_t width)
{
    size_t needed = smaller(text_width(text), width);
    screen->gap += width - needed;
    screen_left(screen, ink, text, needed);
}

void screen_end_line(cli_screen *screen)
{
    take_ink(screen, INK_PLAIN);
    screen->gap = 0;
    fputc('\n', screen->file);
}

void screen_left_out(cli_screen *screen, size_t rows)
{
    if (rows == 0)
        return;
    char *text = formatted("… and %s more; see --all and --only", count_text(rows).text);
    screen_cut(screen, INK_PLAIN, text, screen->width);
    screen_end_line(screen);
    free(text);
}

char *line_text(const cli_script *script, const char *file, uint32_t line)
{
    seq_source own;
    seq_program_source(script->program, 0, &own);
    if (line == 0 || script_is_command(script, file))
        return copied("");
    if (strcmp(file, own.name) == 0)
        return copied(whole_text(line).text);
    const char *slash = strrchr(file, '/');
    const char *name = slash ? slash + 1 : file;
    const char *dot = strrchr(name, '.');
    return made_safe(
        formatted("%.*s:%u", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, line));
}
