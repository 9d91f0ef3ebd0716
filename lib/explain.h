/* The lint rules' own texts, for `lint --explain` and for the manual. */
#ifndef LIB_EXPLAIN_H
#define LIB_EXPLAIN_H

#include "base/buffer.h"
#include "base/diag.h"

/* `name` is a rule's, or "all" for the manual's page. Returns false after an error. */
bool explain_rules(const char *name, struct buffer *out, struct diags *diags);

#endif
