/* `gfxas lsp`: the Language Server Protocol on standard input and output. */
#ifndef LSP_SERVER_H
#define LSP_SERVER_H

#include "cli/options/options.h"

/* Fails if the client leaves without asking for a shutdown. */
enum outcome serve_editor(struct settings *settings);

#endif
