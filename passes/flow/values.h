/* What does each SGPR hold?
 *
 * Needs:   the control-flow graph.
 * Tracks:  each scalar dword, through moves, selects, arithmetic and loads from the GOT.
 * Joins:   addresses make a choice of them; any other disagreement yields "unknown". A value only ever
 *          widens, so loops settle.
 * Limits:  a call leaves unknown what results.c says, and s32 as it was. */
#ifndef PASSES_FLOW_VALUES_H
#define PASSES_FLOW_VALUES_H

#include "passes/flow/scalars/scalar.h"

enum values_mode {
    VALUES_PLAIN,
    VALUES_FROM_POINTERS, /* s32 and s33 always count as having their entry values */
    VALUES_UNSTRUCTURED,  /* pseudo-instructions have no edges yet, so nothing is known after one */
};

/* Lives in the function's arena. */
struct values *values_analyse(const struct function *function, enum values_mode mode);

/* Questions about reached nodes. Each takes constant time if those about one block come in order. */
struct scalar value_before(struct values *values, const struct node *node, unsigned reg);
struct scalar value_after(struct values *values, const struct node *node, unsigned reg);
/* Of the operand's first dword. */
struct scalar value_of_operand(struct values *values, const struct node *node, const struct operand *operand);

#endif
