/* Calls writers, and the callbacks of seq_compile_options, in the host's floating-point mode. */
#include "program/relay.h"

static void relay_message(void *user, const seq_message *message)
{
    seq_relay *relay = user;
    SEQ_CALL_HOST(&relay->host_mode, relay->given.on_message(relay->given.user, message));
}

static bool relay_import(void *user, const char *path, seq_source *source)
{
    seq_relay *relay = user;
    bool found = false;
    SEQ_CALL_HOST(&relay->host_mode, found = relay->given.import(relay->given.user, path, source));
    return found;
}

const seq_compile_options *seq_relay_open(seq_relay *relay, const seq_compile_options *options)
{
    *relay = (seq_relay){0};
    if (options)
        relay->given = relay->relayed = *options;
    relay->relayed.on_message = relay->given.on_message ? relay_message : NULL;
    relay->relayed.import = relay->given.import ? relay_import : NULL;
    relay->relayed.user = relay;
    seq_float_mode_reset(&relay->host_mode);
    return &relay->relayed;
}

seq_program *seq_relay_close(seq_relay *relay, seq_program *program)
{
    seq_float_mode_restore(&relay->host_mode);
    return program;
}

bool seq_relay_write(void *user, const void *bytes, size_t size)
{
    seq_writer_relay *relay = user;
    bool taken = false;
    SEQ_CALL_HOST(&relay->host_mode, taken = relay->writer(relay->user, bytes, size));
    return taken;
}
