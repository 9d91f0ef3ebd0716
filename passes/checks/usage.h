/* What a stretch of code uses, each with the instruction to blame. Finding out decodes nothing. */
#ifndef PASSES_CHECKS_USAGE_H
#define PASSES_CHECKS_USAGE_H

#include "passes/function.h"

struct peak {
    uint32_t count;          /* one more than the highest register */
    const struct item *item; /* the first to reach it */
};

struct usage {
    struct peak sgprs, vgprs, agprs;
    const struct item *vcc, *flat_scratch, *lds, *scratch; /* the first use of each, or NULL */
    uint8_t wave_sizes;                                    /* 32, 64 or both, as bits */
};

void usage_add(struct usage *usage, const struct item *instruction);

static inline bool touches_lds(uint64_t traits)
{
    return traits & TRAIT_TO_LDS ||
           (traits & TRAIT_LDS && traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC) &&
            !(traits & TRAIT_GDS));
}

/* Each function's usage together with that of all it is known to call. */
struct call_graph *call_graph_new(struct arena *arena);
void call_graph_add(struct call_graph *graph, const struct function *function);
/* Once all functions are added. */
void call_graph_settle(struct call_graph *graph);
/* Adds what the function at `entry` and its callees use. */
void call_graph_join(struct call_graph *graph, const struct symbol *entry, struct usage *usage);

#endif
