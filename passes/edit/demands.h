/* The registers and stack that managed code asks of each function that runs it, itself or through calls. */
#ifndef PASSES_EDIT_DEMANDS_H
#define PASSES_EDIT_DEMANDS_H

#include "passes/flow/usage.h"

struct demand {
    uint32_t vgprs, agprs, sgprs; /* one more than the highest number */
    uint32_t named_vgprs;         /* the same, of those that gfxas picked */
    uint32_t stack_bytes;         /* for each lane, on top of what the source allows for */
    bool vcc, flat_scratch;
    bool has_wave64;
    bool is_managed;                 /* there is any such code */
    const struct routine *recursive; /* it adds to the stack at each level, and states no depth; or NULL */
};

struct demands {
    struct call_graph *graph;
    const struct usage *usages; /* this and what follows are by routine */
    struct demand *all;
    uint32_t *added_stack_bytes;
    uint8_t *unprepared; /* private to stack_setup.c */
};

/* For programs that are laid out. */
struct demands *find_demands(struct program *const *programs, size_t count, struct arena *arena);
/* Nothing, if `routine` is NONE. */
struct demand demand_of(const struct demands *demands, uint32_t routine);
/* Returns whether `demand` grew. */
bool demand_join(struct demand *demand, const struct demand *more);
/* Graphics code has no descriptors, so there it is any named code that nothing calls. */
bool is_entry_point(const struct routine *routine);
/* One past the last VGPR that gfxas picked for a managed routine. */
uint32_t named_vgprs(const struct call_graph *graph, const struct routine *routine);

/* demands_record.c: leaves in the program what a later link must know of each `func`. */
void record_demands(struct program *program, const struct demands *demands);

/* stack_setup.c: each reports why the entry point cannot give managed code its stack, and then returns false.
 */
bool check_stack_is_bounded(const struct demand *demand, const char *entry, location where);
/* `has_descriptor`: s[0:3] hold the scratch descriptor at entry. */
bool check_stack_setup(struct demands *demands, uint32_t entry, bool has_descriptor);

#endif
