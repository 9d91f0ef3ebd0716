/* What some code uses, each with the instruction to blame. */
#ifndef PASSES_FLOW_USAGE_H
#define PASSES_FLOW_USAGE_H

#include "passes/flow/call_graph.h"

struct peak {
    uint32_t count;          /* one more than the highest register */
    const struct item *item; /* the first to reach it, which may be data */
};

struct usage {
    struct peak sgprs, vgprs, agprs;
    struct peak shift_vgprs; /* that must exist, though they are not used */
    const struct item *vcc, *flat_scratch, *lds, *scratch, *indexing; /* the first use of each, or NULL */
    const struct item *undecoded;  /* the first data that is run and is no instruction */
    const struct item *new_buffer; /* the first that `replaces_buffer`; `usage_add` does not look */
    bool jumps_anywhere;           /* so the rest of its function may run too */
    uint8_t wave_sizes;            /* 32, 64 or both, as bits */
};

/* For an instruction from source. It decodes nothing. */
void usage_add(struct usage *usage, const struct item *instruction);
/* For one that may have been decoded, from `item`. */
void usage_add_decoded(struct usage *usage, const struct target *target, const struct instruction *code,
                       const struct item *item);
/* Returns whether `usage` grew. Its wave sizes stay as they are. */
bool usage_join(struct usage *usage, const struct usage *more);

/* Whether s[0:3] is no longer the scratch buffer after this write. Code that keeps it only adds to its base.
 */
bool replaces_buffer(const struct instruction *code, const struct operand *operand);

/* How many VGPRs to give it, where gfxas chooses. */
static inline uint32_t vgprs_to_allot(const struct usage *usage)
{
    const uint32_t for_shifts = usage->shift_vgprs.count;
    return for_shifts > usage->vgprs.count && for_shifts <= REG_A0 - REG_V0 ? for_shifts : usage->vgprs.count;
}

enum callees { KNOWN_CALLEES, POSSIBLE_CALLEES };

/* For each routine, what it and all that it leads to use. Instructions that are written as data count. */
struct usage *find_usages(const struct call_graph *graph, enum callees callees);

static inline bool touches_lds(uint64_t traits)
{
    return traits & TRAIT_TO_LDS ||
           (traits & TRAIT_LDS && traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC) &&
            !(traits & TRAIT_GDS));
}

#endif
