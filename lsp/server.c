/* Messages are handled one at a time. Changes are analysed only when no further message waits, or when a
 * question needs them, so a burst of keys costs one analysis. */
#include "lsp/server.h"

#include <errno.h>

#include "config.h"
#include "lsp/analysis.h"
#include "lsp/flags.h"
#include "lsp/queries.h"
#include "lsp/transport.h"

struct server {
    struct transport transport;
    struct workspace workspace;
    struct arena *scratch; /* for one message */
    enum { STARTING, RUNNING, SHUT_DOWN } state;
};

static const char *uri_in(const json_t *parameters)
{
    return json_string_value(json_object_get(json_object_get(parameters, "textDocument"), "uri"));
}

/* ---- Notifications ---- */

static void refresh_all(struct server *server, json_t *parameters)
{
    (void)parameters;
    for (struct document *document = server->workspace.documents; document; document = document->next)
        document->is_stale = true;
}

/* They may stand under "gfxas", or alone. */
static void take_settings(struct workspace *workspace, json_t *settings)
{
    json_t *ours = json_object_get(settings, "gfxas");
    if (!ours && !json_object_get(settings, "processor") && !json_object_get(settings, "flags"))
        return;
    json_decref(workspace->settings);
    workspace->settings = json_incref(ours ? ours : settings);
}

static void change_settings(struct server *server, json_t *parameters)
{
    take_settings(&server->workspace, json_object_get(parameters, "settings"));
    refresh_all(server, parameters);
}

static void set_text(struct server *server, const json_t *parameters, const char *text, size_t size)
{
    set_document(&server->workspace, uri_in(parameters), text, size)->version =
        json_integer_value(json_object_get(json_object_get(parameters, "textDocument"), "version"));
}

static void open_text(struct server *server, json_t *parameters)
{
    const json_t *text = json_object_get(json_object_get(parameters, "textDocument"), "text");
    if (uri_in(parameters) && json_is_string(text))
        set_text(server, parameters, json_string_value(text), json_string_length(text));
}

static void change_text(struct server *server, json_t *parameters)
{
    const struct document *document = document_by_uri(&server->workspace, uri_in(parameters));
    const json_t *changes = json_object_get(parameters, "contentChanges");
    struct buffer changed = {.arena = server->scratch};
    for (size_t i = 0; document && i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *text = json_object_get(change, "text"), *range = json_object_get(change, "range");
        const struct lines *old = &document->lines;
        const uint32_t start = json_is_object(range) ? offset_of(old, json_object_get(range, "start")) : 0;
        const uint32_t end =
            json_is_object(range) ? offset_of(old, json_object_get(range, "end")) : old->size;
        if (!json_is_string(text) || end < start)
            continue;
        changed.size = 0;
        buffer_add(&changed, old->text, start);
        buffer_add(&changed, json_string_value(text), json_string_length(text));
        buffer_add(&changed, old->text + end, old->size - end);
        set_text(server, parameters, buffer_string(&changed), changed.size);
    }
}

static void close_text(struct server *server, json_t *parameters)
{
    struct document *document = document_by_uri(&server->workspace, uri_in(parameters));
    if (!document)
        return;
    send_notification(&server->transport, "textDocument/publishDiagnostics",
                      json_pack("{s:s, s:[]}", "uri", document->uri, "diagnostics"));
    close_document(document);
}

static void notify(struct server *server, const char *method, json_t *parameters)
{
    static const struct {
        const char *method;
        void (*handle)(struct server *server, json_t *parameters);
    } notifications[] = {
        {"textDocument/didOpen", open_text},
        {"textDocument/didChange", change_text},
        {"textDocument/didClose", close_text},
        {"textDocument/didSave", refresh_all},
        {"workspace/didChangeWatchedFiles", refresh_all},
        {"workspace/didChangeConfiguration", change_settings},
    };
    for (size_t i = 0; i < COUNT_OF(notifications) && server->state == RUNNING; i++) {
        if (strcmp(notifications[i].method, method) == 0)
            notifications[i].handle(server, parameters);
    }
    server->transport.is_closed |= strcmp(method, "exit") == 0;
}

/* ---- Requests ---- */

static const struct question {
    const char *method, *capability;
    json_t *(*answer)(struct query *query);
} questions[] = {
    {"textDocument/hover", "hoverProvider", answer_hover},
    {"textDocument/definition", "definitionProvider", answer_definition},
    {"textDocument/references", "referencesProvider", answer_references},
    {"textDocument/documentSymbol", "documentSymbolProvider", answer_outline},
    {"textDocument/completion", "completionProvider", answer_completion},
};

static json_t *initialize(struct server *server, const json_t *parameters)
{
    enum { INCREMENTAL_SYNC = 2 };
    struct workspace *workspace = &server->workspace;
    const char *root = json_string_value(json_object_get(parameters, "rootUri"));
    workspace->root = root ? path_of_uri(workspace->arena, root) : full_path(workspace->arena, ".", "");
    take_settings(workspace, json_object_get(parameters, "initializationOptions"));
    server->state = RUNNING;

    json_t *capabilities = json_pack("{s:{s:b, s:i, s:b}}", "textDocumentSync", "openClose", true, "change",
                                     INCREMENTAL_SYNC, "save", true);
    for (const struct question *each = questions; each < questions + COUNT_OF(questions); each++)
        json_object_set_new(capabilities, each->capability,
                            each->answer == answer_completion ? json_object() : json_true());
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name", PACKAGE_NAME,
                     "version", PACKAGE_VERSION);
}

static void publish(struct server *server)
{
    refresh_documents(&server->workspace);
    for (struct document *document = server->workspace.documents; document; document = document->next) {
        if (document->is_unpublished)
            send_notification(&server->transport, "textDocument/publishDiagnostics",
                              diagnostics_of(document, server->scratch));
        document->is_unpublished = false;
    }
}

static json_t *ask(struct server *server, const struct question *question, const json_t *parameters)
{
    publish(server);
    struct document *document = document_by_uri(&server->workspace, uri_in(parameters));
    struct document *analysed = document ? outermost_document(document) : NULL;
    if (!analysed || !analysed->program)
        return NULL;
    const uint32_t offset = offset_of(&document->lines, json_object_get(parameters, "position"));
    return question->answer(&(struct query){document,
                                            parameters,
                                            {.analysed = analysed, .arena = server->scratch},
                                            analysed->program,
                                            offset,
                                            word_at(&document->lines, offset)});
}

static void answer(struct server *server, json_t *id, const char *method, const json_t *parameters)
{
    struct transport *transport = &server->transport;
    const struct question *question = questions, *end = questions + COUNT_OF(questions);
    while (question < end && strcmp(question->method, method) != 0)
        question++;
    if (server->state == SHUT_DOWN) {
        send_error(transport, id, RPC_INVALID_REQUEST, "the server is shut down");
    } else if (strcmp(method, "initialize") == 0) {
        send_result(transport, id, initialize(server, parameters));
    } else if (server->state == STARTING) {
        send_error(transport, id, RPC_NOT_INITIALIZED, "the first request must be 'initialize'");
    } else if (strcmp(method, "shutdown") == 0) {
        publish(server);
        server->state = SHUT_DOWN;
        send_result(transport, id, NULL);
    } else if (question == end) {
        send_error(transport, id, RPC_METHOD_NOT_FOUND,
                   arena_format(server->scratch, "no method '%s'", method));
    } else if (!uri_in(parameters)) {
        send_error(transport, id, RPC_INVALID_PARAMS, "the request names no document");
    } else {
        send_result(transport, id, ask(server, question, parameters));
    }
}

static void handle(struct server *server, const json_t *message)
{
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *id = json_object_get(message, "id"), *parameters = json_object_get(message, "params");
    if (method && id)
        answer(server, id, method, parameters);
    else if (method)
        notify(server, method, parameters);
    else if (!json_object_get(message, "result") && !json_object_get(message, "error"))
        send_error(&server->transport, id, RPC_INVALID_REQUEST, "the message has no method");
}

enum outcome serve_editor(struct settings *settings)
{
    struct job *job = settings->job;
    struct server server = {.workspace.arena = &job->arena, .scratch = arena_child(&job->arena)};
    if (settings->inputs.count) {
        diag_error(&job->diags, NO_LOCATION,
                   "'gfxas lsp' takes no file; an editor starts it, and sends it the text");
        return OUTCOME_BAD_REQUEST;
    }
    if (!transport_open(&server.transport, &job->arena)) {
        diag_error(&job->diags, NO_LOCATION, "cannot use standard input and output: %s", strerror(errno));
        return OUTCOME_BAD_INPUT;
    }
    for (json_t *message; (message = transport_receive(&server.transport)); arena_reset(server.scratch)) {
        handle(&server, message);
        json_decref(message);
        if (server.state == RUNNING && !transport_is_busy(&server.transport))
            publish(&server);
    }
    while (server.workspace.documents)
        close_document(server.workspace.documents);
    forget_database(&server.workspace);
    json_decref(server.workspace.settings);
    return server.state == SHUT_DOWN ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}
