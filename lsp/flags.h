/* The options that a document is assembled with. */
#ifndef LSP_FLAGS_H
#define LSP_FLAGS_H

#include "lsp/workspace.h"

/* From the nearest compile_commands.json that lists it, or else from the client's settings. Ends with NULL.
 * Sets the document's directory. Returns NULL after reporting a mistake. */
char *const *document_flags(struct document *document);
/* The client's processor, for a source that names none; or NULL. */
const char *fallback_processor(const struct workspace *workspace);
/* Drops what was read of compile_commands.json. */
void forget_database(struct workspace *workspace);

#endif
