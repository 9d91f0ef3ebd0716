/* The answers to the client's questions about a document. NULL is null. */
#ifndef LSP_QUERIES_H
#define LSP_QUERIES_H

#include "lsp/diagnostics.h"

struct query {
    struct document *document;
    const json_t *parameters;
    struct locator locator;
    struct program *program; /* of the outermost document */
    uint32_t offset;         /* of the position, if there is one */
    struct span word;
};

json_t *answer_hover(struct query *query);
json_t *answer_definition(struct query *query);
json_t *answer_references(struct query *query);
json_t *answer_outline(struct query *query);
json_t *answer_completion(struct query *query);

#endif
