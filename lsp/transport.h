/* JSON-RPC messages on standard input and output, each after a Content-Length header. */
#ifndef LSP_TRANSPORT_H
#define LSP_TRANSPORT_H

#include "base/json_text.h"

enum rpc_error {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
};

struct transport {
    int input, output;
    struct buffer received, sending;
    size_t taken; /* of `received` */
    bool is_closed;
};

/* Takes the two streams for itself, so that no `.include` or child process can touch them. */
bool transport_open(struct transport *transport, struct arena *arena);
/* The next message, or NULL once the client is gone. It answers those that are not JSON. */
json_t *transport_receive(struct transport *transport);
/* Whether another message has begun to arrive. */
bool transport_is_busy(const struct transport *transport);

/* Each takes over the reference to its last argument. A NULL `result` or `id` is null. */
void send_result(struct transport *transport, json_t *id, json_t *result);
void send_notification(struct transport *transport, const char *method, json_t *parameters);
void send_error(struct transport *transport, json_t *id, enum rpc_error code, const char *message);

#endif
