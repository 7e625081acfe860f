/* The calls that make or write a program work in the default floating-point mode, and their
 * callbacks run in the host's. A relay stands between the two. */
#ifndef SEQ_PROGRAM_RELAY_H
#define SEQ_PROGRAM_RELAY_H

#include "base/float_mode.h"
#include "seq.h"

typedef struct seq_relay {
    seq_float_mode host_mode;
    seq_compile_options given, relayed;
} seq_relay;

/* Resets the mode, and gives the options to work with, which lie in the relay. `options` may be
 * NULL. */
const seq_compile_options *seq_relay_open(seq_relay *relay, const seq_compile_options *options);
/* Restores the host's mode, and gives the program back. */
seq_program *seq_relay_close(seq_relay *relay, seq_program *program);

typedef struct seq_writer_relay {
    seq_float_mode host_mode;
    seq_writer *writer;
    void *user;
} seq_writer_relay;

/* A seq_writer whose `user` is a seq_writer_relay. */
bool seq_relay_write(void *user, const void *bytes, size_t size);

#endif
