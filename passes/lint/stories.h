/* The parts of a finding that the rules about lanes share. */
#ifndef PASSES_LINT_STORIES_H
#define PASSES_LINT_STORIES_H

#include "passes/lint/rule.h"

/* Whether no rule has blamed the node yet. The next to ask finds that one has. */
bool is_first_to_blame(struct lint_context *lint, const struct node *node);

/* "v3" or "its stack slot". */
const char *holder_name(struct lint_context *lint, unsigned holder);
/* The lanes that are off at the node: "lanes 16 to 63" if they are always the same, or else `otherwise`. */
const char *lanes_off_name(struct lint_context *lint, const struct node *node, const char *otherwise);
/* "the s_or_b64 at line 12", or at its offset in a binary. */
const char *node_name(struct lint_context *lint, const struct node *node);

#endif
