/* Which lanes of which registers an instruction reads and writes. */
#ifndef PASSES_MASKS_TRANSFERS_H
#define PASSES_MASKS_TRANSFERS_H

#include "isa/semantics/permutes.h"
#include "passes/masks/masks.h"

/* What the instruction does, or the half of a dual one that has the operand. */
static inline enum action action_on(const struct node *node, const struct operand *operand)
{
    return operand->in_second_half ? isa_forms[node->code->partner].action : node->action;
}

static inline bool writes_whole_quads(const struct node *node)
{
    return obeys_exec(node) && node->fills_quads;
}

/* The VGPRs, AGPRs or stack slots that the node writes. Returns how many. */
enum { MOST_WRITTEN = 40 };
unsigned written_holders(const struct function *function, const struct node *node,
                         uint32_t holders[MOST_WRITTEN]);

#define EACH_WRITTEN_HOLDER(holder, function, node)                                                          \
    for (uint32_t holder##_all[MOST_WRITTEN],                                                                \
         holder##_count = written_holders(function, node, holder##_all), *holder = holder##_all;             \
         holder < holder##_all + holder##_count; holder++)

/* The holder that a move, a spill or a reload copies into `holder`, lane for lane; or NONE. */
uint32_t copied_holder(const struct function *function, const struct node *node, unsigned holder);

/* Whether a `v_readlane` or `v_writelane` has a constant for its lane. */
bool names_lane(const struct function *function, const struct node *node, unsigned *lane);

/* The lanes whose vector results the node is meant to write. */
lanes lanes_written(struct masks *masks, const struct node *node);
/* The lanes that take their result from `source`: for a select those that pick it, and otherwise all. */
lanes lanes_taking(struct masks *masks, const struct node *node, const struct operand *source);
/* Whether the operand's old value goes into the result, or to memory, and is not merely kept. */
bool is_source(const struct node *node, const struct operand *operand);

/* The operand that DPP, a swizzle or a permute takes from other lanes, or NULL. */
const struct operand *crossing_operand(const struct node *node);
/* Which lane each lane then reads. False if registers decide that; the other fields hold even so. */
bool find_permutation(const struct function *function, const struct node *node, struct permutation *out);
/* The lanes from which `readers` take that operand, be they on or off. */
lanes lanes_read_by(struct masks *masks, const struct node *node, lanes readers);
/* Whether each lane reads a known lane of its own quad, and some lane reads another. */
bool is_quad_operation(const struct function *function, const struct node *node);

#endif
