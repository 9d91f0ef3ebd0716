/* A managed `func` gives back what its whole-wave code and its masks took from the caller. */
#ifndef PASSES_MANAGED_FRAME_FRAME_H
#define PASSES_MANAGED_FRAME_FRAME_H

#include "passes/edit/edit.h"
#include "passes/flow/call_graph.h"
#include "passes/flow/callees.h"
#include "passes/flow/liveness.h"
#include "passes/hazards/scoreboard.h"

/* Adds the saves and restores, once no pseudo-instruction is left. Returns false after an error. */
bool save_callers_state(struct program *program);

/* Reports a call whose stack arguments the saves have displaced. That is part of the above, and is done again
 * for inputs that are linked. */
void check_stack_arguments(struct program *const *programs, size_t count, struct arena *arena);

/* The set's SGPRs as source text, such as "s4, s[8:9]", or "none". */
const char *list_sgprs(struct arena *arena, const struct register_set *set);

/* The rest is shared within this folder. */

enum { SLOT_BYTES = 4 };

enum stack_use_kind {
    STACK_LOAD,
    STACK_STORE,
    STACK_ESCAPE, /* an address goes where it cannot be followed */
    STACK_MOVE,   /* s32 is written */
    STACK_CALL,
};

/* Places are in bytes for each lane, counted from s32 at entry. */
struct stack_use {
    enum stack_use_kind kind;
    const struct node *node;
    int64_t start, end; /* the bytes it touches; for a move or a call, both are where s32 then stands */
    int64_t level;      /* where s32 stood when the address was taken from it */
    unsigned source;    /* a move is `s32 = source + amount` */
    int32_t amount;
};

struct frame {
    struct function *function;
    struct managed *managed;
    struct edits *edits;
    struct diags *diags;

    /* frame.c */
    struct register_set named;      /* by the source's own instructions, and by its callees */
    VEC(uint16_t) inactive, whole;  /* VGPRs to save, in the order of their slots */
    VEC(uint16_t) carriers;         /* those of them whose lanes hold the borrowed SGPRs */
    uint16_t transit;               /* the VGPR through which AGPRs reach the stack, or 0 if they need none */
    VEC(const struct node *) exits; /* returns and tail calls */
    bool calls, has_tail_call;

    /* uses.c */
    bool is_flat;  /* the stack is reached by scratch_* instructions, not through s[0:3] */
    int64_t scale; /* how far s32 moves for one byte in each lane */
    VEC(struct stack_use) uses;

    /* layout.c */
    int64_t first_slot;
    int64_t own_step; /* how far our code moves s32 after the saves, and back before the restores */
};

/* Each returns false after an error. */
bool find_stack_uses(struct frame *frame);
bool place_slots(struct frame *frame);
bool write_saves_and_restores(struct frame *frame);

/* uses.c: a frame's `scale`. */
int64_t stack_scale(const struct function *function);

/* arguments.c */
bool saves_and_calls(const struct call_graph *graph, const struct routine *routine);
/* The routine after those that share a frame with `first`. */
const struct routine *end_of_code(const struct call_graph *graph, const struct routine *first);
/* Returns false if they start with no instruction. */
bool read_with_graph(const struct routine *first, const struct routine *end, struct arena *arena,
                     struct function *function);
/* NULL if no path leads to the call. */
const struct node *reached_node(const struct function *function, const struct call *call);

/* entries.c: once the saves are in place. */
void check_entries(struct program *program, struct arena *arena);

/* incoming.c: for each routine that saves and calls, the bytes of stack arguments that its callers may give
 * it. */
const int64_t *find_incoming_bytes(const struct call_graph *graph, struct arena *arena);

/* code.c: `s32 = source + amount`, which changes SCC. */
struct item stack_step(const struct frame *frame, unsigned source, int64_t amount, location where,
                       const char *why);

/* registers.c */

struct free_sgprs {
    const struct frame *frame;
    const struct node *exit; /* NULL at entry */
    struct register_set free, live;
};

/* For code that has waited for every scalar load. */
struct free_sgprs find_free_sgprs(const struct frame *frame, const struct register_set *live,
                                  const struct node *exit);
/* Takes the lowest free SGPR or pair, or reports that there is none. */
bool take_sgprs(struct free_sgprs *sgprs, unsigned count, const char *purpose, struct reg *taken);

static inline bool is_subroutine_call(const struct node *node)
{
    return node->traits & TRAIT_CALL && node->target != NONE && node->target != 0;
}

#endif
