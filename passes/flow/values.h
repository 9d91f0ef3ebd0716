/* What does each SGPR hold?
 *
 * Needs:   the control-flow graph.
 * Tracks:  each scalar dword, through moves, selects, sums and loads from the GOT. An address is followed by
 *          its low dword.
 * Joins:   a few addresses make a choice of them; any other disagreement yields "unknown". A value only ever
 *          widens, so loops settle.
 * Limits:  a call leaves unknown what results.c says, and s32 as it was. */
#ifndef PASSES_FLOW_VALUES_H
#define PASSES_FLOW_VALUES_H

#include "passes/flow/function.h"

enum scalar_kind {
    SCALAR_UNKNOWN,
    SCALAR_CONSTANT, /* `offset` */
    SCALAR_ENTRY,    /* what `reg` held at entry, plus `offset` */
    SCALAR_ADDRESS,  /* `offset` from `symbol`, or without one from the start of the function's section */
    SCALAR_DISTANCE, /* from the start of the function's section to `symbol`, plus `offset` */
    SCALAR_CHOICE,   /* one of `choices`, which are addresses */
};

enum { MAX_CHOICES = 16 };

struct scalar {
    enum scalar_kind kind;
    uint16_t reg;
    bool via_got;         /* of an address or distance: it leads to the symbol's GOT slot */
    bool may_be_on_stack; /* of an unknown: on some path it is s32's entry value plus a constant */
    bool may_be_inside;   /* of an unknown: on some path it comes from an address in the function */
    bool is_pointer;      /* of an unknown: on every path it was passed in, loaded, or made from a symbol */
    uint8_t choice_count;
    int32_t offset;
    int32_t level; /* of a value on the stack: the offset of s32 when it was taken from there */
    struct symbol *symbol;
    const struct scalar *choices;
};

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

/* The node of the function that an address leads to, or NONE. */
uint32_t node_at_address(const struct function *function, const struct scalar *address);

/* Whether it may come from an address in the function, other than that of its start. */
bool may_be_inside(const struct function *function, const struct scalar *value);

/* Whether it is taken whole from somewhere, so that no arithmetic here has chosen it. */
static inline bool is_pointer(const struct scalar *value)
{
    return value->is_pointer || (value->kind == SCALAR_ENTRY && !value->offset) ||
           value->kind == SCALAR_CHOICE || (value->kind == SCALAR_ADDRESS && value->symbol && !value->offset);
}

static inline bool is_on_stack(struct scalar value)
{
    return value.may_be_on_stack || (value.kind == SCALAR_ENTRY && value.reg == REG_STACK_POINTER);
}

#endif
