/* --only: which activities the user asked to see. */
#ifndef CLI_RUN_ONLY_H
#define CLI_RUN_ONLY_H

#include "cli/run/run.h"

/* Refuses a name that the script does not have. */
exit_status only_check(const cli_run *run);
/* Whether --only names its object, channel, callee, event or state, or was not given. */
bool only_keeps(const cli_run *run, const seq_activity *activity, const char *channel);

#endif
