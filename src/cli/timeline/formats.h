/* The formats of a timeline. The caller opens and closes the output. */
#ifndef CLI_TIMELINE_FORMATS_H
#define CLI_TIMELINE_FORMATS_H

#include "cli/timeline/recording.h"

#include <stdio.h>

void timeline_text_write(FILE *file, const cli_recording *recording);
void timeline_json_write(FILE *file, const cli_recording *recording);
void timeline_svg_write(FILE *file, const cli_recording *recording);
void timeline_trace_write(FILE *file, const cli_recording *recording);

#endif
