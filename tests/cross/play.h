/* Plays everything.seq as a game would, and hashes all that a host can see of it. */
#ifndef TESTS_CROSS_PLAY_H
#define TESTS_CROSS_PLAY_H

#include "seq.h"

/* Aborts the process if a call fails or the script does not reach its end. The save that it
 * makes on the way holds ids, which depend on how many VMs the process has made. */
uint64_t play_everything(const seq_program *program, seq_vm_options kernel, uint64_t *save_hash);
/* The hash of the program's .seqc file. */
uint64_t hash_bytecode(const seq_program *program);

#endif
