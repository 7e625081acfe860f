/* Text in columns for people to read, in colour where that is wanted. */
#ifndef CLI_TIMELINE_SCREEN_H
#define CLI_TIMELINE_SCREEN_H

#include "cli/run/script.h"

#include <stdio.h>

/* clang-format off */
typedef enum cli_ink {
    INK_PLAIN, INK_BOLD, INK_FAINT, INK_RED, INK_GREEN, INK_YELLOW, INK_BLUE, INK_MAGENTA, INK_CYAN
} cli_ink;
/* clang-format on */

typedef struct cli_screen {
    FILE *file;
    size_t width;
    bool has_colour;
    cli_ink ink;
    size_t gap; /* spaces that are written only if something follows them */
} cli_screen;

/* As wide as --width, $COLUMNS or the terminal says, or 80. */
cli_screen screen_make(FILE *file, const cli_options *options);

/* All of these take safe text. */
void screen_put(cli_screen *screen, cli_ink ink, const char *text);
void screen_repeat(cli_screen *screen, cli_ink ink, const char *text, size_t times);
/* Each fills exactly `width` columns; text that is too long ends in an ellipsis. */
void screen_left(cli_screen *screen, cli_ink ink, const char *text, size_t width);
void screen_right(cli_screen *screen, cli_ink ink, const char *text, size_t width);
/* Writes at most `width` columns, and gives how many. */
size_t screen_cut(cli_screen *screen, cli_ink ink, const char *text, size_t width);
void screen_end_line(cli_screen *screen);
/* Ends a table that had more rows than it showed. */
void screen_left_out(cli_screen *screen, size_t rows);

/* "12" in the script's own file, "tasks:12" in an import, "" for the command line; as safe text
 * that the caller frees. */
char *line_text(const cli_script *script, const char *file, uint32_t line);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
