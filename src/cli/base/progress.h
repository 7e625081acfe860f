/* A line on standard error that shows how far long work has come. It appears only on a terminal,
 * and only once the work has taken half a second. */
#ifndef CLI_BASE_PROGRESS_H
#define CLI_BASE_PROGRESS_H

/* `done` runs from 0 to 1. A call costs a look at the clock, so once a frame is fine. */
void progress_show(const char *doing, double done);
/* Wipes the line. Messages and output_close do so by themselves. */
void progress_clear(void);

#endif
