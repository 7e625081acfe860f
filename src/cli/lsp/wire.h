/* The base protocol: JSON-RPC messages, each after a header that gives its length. */
#ifndef CLI_LSP_WIRE_H
#define CLI_LSP_WIRE_H

#include "cli/player/files.h"
#include "cli/player/json.h"

typedef enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_FAILED = -32803
} rpc_error;

/* Moves each whole message from the input to the array; for one that is not JSON, it adds a string
 * with the cause. Gives NULL, or why the rest of the input cannot be cut into messages. */
const char *wire_receive(byte_array *input, json_t *messages);

/* Each takes over the parameters or the result. A NULL id is null. */
void wire_respond(FILE *output, json_t *id, json_t *result);
void wire_refuse(FILE *output, json_t *id, rpc_error code, const char *cause);
void wire_notify(FILE *output, const char *method, json_t *params);
/* The method is also the request's id. */
void wire_ask(FILE *output, const char *method, json_t *params);

/* A string of text from a file, which need not be UTF-8. */
json_t *wire_string(const char *text);
/* As json_push, unless the array has an equal value. */
void json_push_once(json_t *array, json_t *value);

#endif
