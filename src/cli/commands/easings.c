/* seqrun easings: plots of easing curves. */
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/run/expression.h"
#include "cli/run/output.h"
#include "cli/timeline/plot.h"
#include "cli/timeline/screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_WIDTH = 10, SMALL_HEIGHT = 4, SMALL_PITCH = 15, FAMILY_SIZE = 3 };
enum { SCALE_WIDTH = 7, TABLE_STEPS = 10 };

static void write_dots(cli_screen *screen, const dot_plot *plot, size_t line)
{
    for (size_t x = 0; x < plot->width; x++)
        screen_left(screen, INK_BLUE, plot->dots[line][x] ? plot_glyph(plot, line, x).text : "", 1);
}

/* ---- The built-in curves ------------------------------------------------------------------ */

static void write_plots(cli_screen *screen, const seq_vm *vm, seq_ease first, size_t count)
{
    dot_plot *plots = allocate(count, sizeof *plots);
    for (size_t i = 0; i < count; i++) {
        seq_ease ease = (seq_ease)(first + i);
        plots[i] = plot_curve(vm, ease, SMALL_WIDTH, SMALL_HEIGHT);
        char *name = ease_text(vm, ease);
        screen_left(screen, INK_BOLD, name, SMALL_PITCH);
        free(name);
    }
    screen_end_line(screen);
    for (size_t line = 0; line < SMALL_HEIGHT; line++) {
        for (size_t i = 0; i < count; i++) {
            screen_put(screen, INK_FAINT, "│");
            write_dots(screen, &plots[i], line);
            screen->gap += SMALL_PITCH - SMALL_WIDTH - 1;
        }
        screen_end_line(screen);
    }
    free(plots);
}

/* A family's in, out and in-out stay side by side wherever they fit. */
static exit_status write_gallery(cli_screen *screen)
{
    seq_vm *vm = allocated(seq_vm_create(NULL, NULL));
    size_t across = screen->width / SMALL_PITCH;
    if (across >= FAMILY_SIZE)
        across -= across % FAMILY_SIZE;
    write_plots(screen, vm, SEQ_LINEAR, 1);
    for (size_t first = SEQ_LINEAR + 1; first < SEQ_EASE_COUNT; first += across) {
        screen_end_line(screen);
        write_plots(screen, vm, (seq_ease)first, smaller(across, SEQ_EASE_COUNT - first));
    }
    seq_vm_destroy(vm);
    return STATUS_OK;
}

/* ---- A curve that the user gives ---------------------------------------------------------- */

static numeral value_label(float value)
{
    return float_text(roundf(value * 100) / 100);
}

static void write_plot(cli_screen *screen, const seq_vm *vm, seq_ease ease)
{
    size_t step = (smaller(screen->width - SCALE_WIDTH - 4, PLOT_MOST_WIDTH) - 1) / TABLE_STEPS;
    dot_plot plot = plot_curve(vm, ease, step * TABLE_STEPS + 1, PLOT_MOST_HEIGHT);
    const float marks[] = {plot.least, plot.most, 0, 1};
    for (size_t line = 0; line < plot.height; line++) {
        numeral label = {""};
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (plot_line(&plot, marks[i]) == line)
                label = value_label(marks[i]);
        screen_right(screen, INK_PLAIN, label.text, SCALE_WIDTH);
        screen_put(screen, INK_FAINT, *label.text ? " ┤" : " │");
        write_dots(screen, &plot, line);
        screen_end_line(screen);
    }
    screen->gap = SCALE_WIDTH + 1;
    screen_put(screen, INK_FAINT, "└");
    for (size_t x = 0; x < plot.width; x++)
        screen_put(screen, INK_FAINT, x % step == 0 ? "┬" : "─");
    screen_end_line(screen);
    size_t stride = step > strlen("-0.25") ? 1 : step > 2 ? 2 : TABLE_STEPS / 2;
    for (int shows_values = 0; shows_values <= 1; shows_values++) {
        screen_right(screen, INK_FAINT, shows_values ? "value" : "time", SCALE_WIDTH);
        screen->gap += 2;
        for (size_t i = 0; i <= TABLE_STEPS; i += stride) {
            float time = (float)i / TABLE_STEPS;
            numeral label = value_label(shows_values ? seq_ease_value(vm, ease, time) : time);
            screen_left(screen, INK_PLAIN, label.text, step * stride);
        }
        screen_end_line(screen);
    }
}

static exit_status write_curve(cli_screen *screen, const char *text)
{
    cli_expression curve;
    expression_compute(&curve, text);
    exit_status status = STATUS_OK;
    if (curve.value.type == SEQ_TYPE_EASE) {
        char *title = safe_text(text);
        screen_cut(screen, INK_BOLD, title, screen->width);
        screen_end_line(screen);
        free(title);
        write_plot(screen, curve.vm, curve.value.as.ease);
    } else {
        status = fail(STATUS_USAGE, "'%s' is not an easing: %s", text,
                      curve.mistake ? curve.mistake : "try out_back or 'bezier(0.2, 0, 0, 1)'");
    }
    expression_free(&curve);
    return status;
}

exit_status plot_easings(const cli_options *options)
{
    cli_output output = output_standard();
    cli_screen screen = screen_make(output.file, options);
    exit_status status = options->files.count == 0 ? write_gallery(&screen) : STATUS_OK;
    for (size_t i = 0; i < options->files.count; i++) {
        if (i > 0)
            screen_end_line(&screen);
        status = worse(status, write_curve(&screen, options->files.at[i]));
    }
    return worse(status, output_close(&output));
}
