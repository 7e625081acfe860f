/* A run's motion as a binary glTF 2.0 file. */
#ifndef CLI_EXPORT_GLB_H
#define CLI_EXPORT_GLB_H

#include "cli/run/script.h"

#include <stdio.h>

/* The caller opens the output, and keeps it if `*written` was set, as it may be despite a run-time
 * error. */
exit_status glb_write(FILE *file, const cli_script *script, bool *written);

#endif
