/* The SGPRs of a wave as far as they are known, and what each instruction makes of them. */
#ifndef PASSES_FLOW_SCALARS_STEP_H
#define PASSES_FLOW_SCALARS_STEP_H

#include "isa/semantics/fold.h"
#include "passes/flow/register_set.h"
#include "passes/flow/values.h"

enum { TRACKED_SGPRS = REG_M0 + 1, TRACKED_LANES = 8, SMALL_INDEX = 255 };

/* For each SGPR and then each tracked lane, an index into the machine's `all`. */
struct scalar_state {
    uint32_t held[TRACKED_SGPRS + TRACKED_LANES];
};

struct scalar_machine {
    const struct function *function;
    enum values_mode mode;
    /* Tables are read unless this is the least. With the most, a masked or capped unknown becomes a choice.
     */
    enum choosing choosing;
    uint64_t options_seen; /* a measure of the work on choices */
    VEC(struct scalar) all;
    struct scalar_state now;
    /* The lanes of VGPRs in which return addresses are kept. */
    struct {
        uint16_t vgpr, lane;
    } lanes[TRACKED_LANES];
    unsigned lane_count;
};

/* `now` starts with the entry values. */
struct scalar_machine machine_new(const struct function *function, enum values_mode mode);
/* Follows the lane that a `v_writelane` writes, if there is room. */
void machine_track_lane(struct scalar_machine *machine, const struct node *write);

struct scalar machine_get(const struct scalar_machine *machine, unsigned reg);
void machine_put(struct scalar_machine *machine, unsigned reg, struct scalar value);
/* An operand's first dword. */
struct scalar machine_read(const struct scalar_machine *machine, const struct node *node,
                           const struct operand *operand);

/* A call is stepped over with its callee if `call_returns`, and otherwise only writes its return address. */
void machine_step(struct scalar_machine *machine, const struct node *node, bool call_returns);
/* Joins `now` into a state, and returns whether that changed. */
bool machine_join(struct scalar_machine *machine, struct scalar_state *into);

/* tables.c: one of the entries that a load of `size` bytes may find at an address or element. */
struct scalar load_from_table(const struct function *function, const struct scalar *address, unsigned size);

/* results.c: adds the SGPRs that a call to the address may change. */
void add_call_results(const struct function *function, const struct scalar *callee, struct register_set *set);

/* With two operands, as in `s_addk_i32`, the first is a source too. */
static inline const struct operand *first_source(const struct node *node)
{
    return &node->operands[!node->operands[0].reads];
}

/* NULL if it has only one. */
static inline const struct operand *second_source(const struct node *node)
{
    const struct operand *second = first_source(node) + 1;
    return second < node->operands + node->operand_count && second->field != WORD_NONE ? second : NULL;
}

#endif
