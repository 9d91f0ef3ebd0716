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
/* Whether the anchor is close above the node, with nothing between that makes one of its sources. */
bool can_move_up(const struct node *node, const struct node *anchor);
/* "move the v_mov_b32 at line 9 up, above the s_and_b64 at line 7": to the other side of `anchor`. */
const char *move_across(struct lint_context *lint, const struct node *node, const struct node *anchor);
/* The same across the nearest edge of WWM, or else where to make one. */
const char *move_out_of_wwm(struct lint_context *lint, const struct node *node);
const char *move_into_wwm(struct lint_context *lint, const struct node *node);

/* Notes where the lanes that are off at the node went off, if that is in this function. */
void note_lanes_off(struct lint_context *lint, const struct node *node);

#endif
