/* --load and --save-at. */
#ifndef CLI_RUN_SAVES_H
#define CLI_RUN_SAVES_H

#include "cli/run/script.h"

/* Gives the VM the state of the file that --load names. Each says what is wrong, if anything. */
exit_status save_load(seq_vm *vm, const cli_options *options);
/* Writes the VM's state to the file that --save-at names, whole or not at all. */
exit_status save_write(const seq_vm *vm, const cli_script *script);

#endif
