/* The progress line. */
#include "cli/base/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static bool is_shown;
static double next_look; /* 0 before the first call */

static double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void progress_show(const char *doing, double done)
{
    double now = clock_seconds();
    if (next_look == 0)
        next_look = now + 0.5;
    if (now < next_look)
        return;
    next_look = now + 0.1;
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, "\r%s %3.0f%%\033[K", doing, 100 * done);
    is_shown = true;
}

void progress_clear(void)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    is_shown = false;
}
