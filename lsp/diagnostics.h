/* A job's places and diagnostics in the protocol's terms. */
#ifndef LSP_DIAGNOSTICS_H
#define LSP_DIAGNOSTICS_H

#include "lsp/workspace.h"

/* Turns the locations of one document's analysis into the client's. Start one with its first two fields. */
struct locator {
    struct document *analysed;
    struct arena *arena;
    VEC(struct located_file) files;
};

/* The file and the word at the location. NULL if it is in no file. */
const struct open_file *locate(struct locator *locator, location where, struct span *span);
json_t *location_json(const struct open_file *file, struct span span);

/* The parameters of textDocument/publishDiagnostics. */
json_t *diagnostics_of(struct document *document, struct arena *arena);

#endif
