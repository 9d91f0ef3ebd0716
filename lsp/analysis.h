/* Takes documents through the pipeline, as `gfxas lint` would take their files. */
#ifndef LSP_ANALYSIS_H
#define LSP_ANALYSIS_H

#include "lsp/workspace.h"

/* Analyses each document that is stale. */
void refresh_documents(struct workspace *workspace);

#endif
