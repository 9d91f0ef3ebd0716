#include "lsp/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "cli/output.h"

enum { CHUNK = 64 << 10, MAX_MESSAGE_SIZE = 1 << 28 };

bool transport_open(struct transport *transport, struct arena *arena)
{
    *transport = (struct transport){.input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                                    .output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                                    .received.arena = arena,
                                    .sending.arena = arena};
    signal(SIGPIPE, SIG_IGN);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    return transport->input >= 0 && transport->output >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(nothing, STDOUT_FILENO) >= 0;
}

static size_t waiting_bytes(const struct transport *transport)
{
    return transport->received.size - transport->taken;
}

static bool receive_more(struct transport *transport)
{
    struct buffer *received = &transport->received;
    if (transport->taken && received->data) {
        received->size -= transport->taken;
        memmove(received->data, received->data + transport->taken, received->size);
        transport->taken = 0;
    }
    const ssize_t count = read(transport->input, buffer_extend(received, CHUNK), CHUNK);
    received->size -= CHUNK - (count > 0 ? (size_t)count : 0);
    transport->is_closed |=
        count == 0 || (count < 0 && errno != EINTR) || received->size > MAX_MESSAGE_SIZE + CHUNK;
    return !transport->is_closed;
}

/* Without its end of line, and valid until more is received. */
static const char *receive_line(struct transport *transport)
{
    for (size_t searched = 0;;) {
        const size_t waiting = waiting_bytes(transport);
        char *start = waiting ? transport->received.data + transport->taken : NULL;
        char *end = start ? memchr(start + searched, '\n', waiting - searched) : NULL;
        if (end) {
            transport->taken += (size_t)(end - start) + 1;
            end[end > start && end[-1] == '\r' ? -1 : 0] = '\0';
            return start;
        }
        searched = waiting;
        if (!receive_more(transport))
            return NULL;
    }
}

/* The header may follow the remains of a broken message on its line. */
static const char *length_in(const char *line)
{
    static const char header[] = "Content-Length:";
    for (; *line; line++) {
        if (strncasecmp(line, header, strlen(header)) == 0)
            return line + strlen(header);
    }
    return NULL;
}

/* Returns 0 after headers that give no usable length. */
static size_t receive_headers(struct transport *transport)
{
    size_t length = 0;
    for (const char *line; (line = receive_line(transport)) && *line;) {
        const char *digits = length_in(line);
        if (digits)
            length = strtoull(digits, NULL, 10);
    }
    if (length <= MAX_MESSAGE_SIZE)
        return length;
    send_error(transport, NULL, RPC_PARSE_ERROR, "a message may have 256 MiB at most");
    return 0;
}

json_t *transport_receive(struct transport *transport)
{
    while (!transport->is_closed) {
        const size_t length = receive_headers(transport);
        while (waiting_bytes(transport) < length && receive_more(transport))
            continue;
        if (!length || transport->is_closed)
            continue;
        json_error_t error;
        json_t *message = json_loadb(transport->received.data + transport->taken, length,
                                     JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
        transport->taken += length;
        if (message)
            return message;
        send_error(transport, NULL, RPC_PARSE_ERROR, error.text);
    }
    return NULL;
}

bool transport_is_busy(const struct transport *transport)
{
    return waiting_bytes(transport) ||
           poll(&(struct pollfd){.fd = transport->input, .events = POLLIN}, 1, 0) > 0;
}

static void send_message(struct transport *transport, json_t *message)
{
    struct buffer *sending = &transport->sending;
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    sending->size = 0;
    buffer_printf(sending, "Content-Length: %zu\r\n\r\n", json_dumpb(message, NULL, 0, JSON_COMPACT));
    json_write(message, JSON_COMPACT, sending);
    transport->is_closed |= write_all(transport->output, sending) != 0;
}

void send_result(struct transport *transport, json_t *id, json_t *result)
{
    send_message(transport, json_pack("{s:O?, s:o?}", "id", id, "result", result));
}

void send_notification(struct transport *transport, const char *method, json_t *parameters)
{
    send_message(transport, json_pack("{s:s, s:o}", "method", method, "params", parameters));
}

void send_error(struct transport *transport, json_t *id, enum rpc_error code, const char *message)
{
    send_message(transport, json_pack("{s:O?, s:{s:i, s:o}}", "id", id, "error", "code", code, "message",
                                      json_from_string(message)));
}
