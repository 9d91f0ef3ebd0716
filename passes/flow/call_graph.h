/* Which code can run which other code, in one program or in all that are linked together. Summaries of a
 * routine with all that it leads to (registers, stack, what a call changes) are settled over this graph. */
#ifndef PASSES_FLOW_CALL_GRAPH_H
#define PASSES_FLOW_CALL_GRAPH_H

#include "base/number_map.h"
#include "passes/flow/function.h"

/* An object keeps what a managed `func` NAME needs in local constants, NAME followed by one of these. The
 * source states the last. */
#define ADDED_STACK_SUFFIX ".added_stack"
#define NAMED_VGPRS_SUFFIX ".named_vgprs"
#define RECURSION_DEPTH_SUFFIX ".recursion_depth"

/* Whether control takes a way, as far as the checks go. */
enum certainty { SURELY, PERHAPS, NEVER };

/* A way from one routine into another. */
struct call {
    uint32_t caller, callee;
    /* The instruction, or the last one before running on. NULL out of `anywhere`, and to a second entry. */
    const struct item *item;
    bool returns;        /* it is no jump, so the caller's frame stays */
    bool is_weak;        /* by a name that another input may define instead */
    bool is_after_words; /* by running on, if those do */
};

/* A managed function, or else code that is entered only at its start and runs on until a jump, a call, a
 * return or a function's label. */
struct routine {
    struct program *program;
    struct code_map *map; /* of the program */
    struct section *section;
    uint32_t start, first_item, end_item;
    struct symbol *symbol;   /* NULL if it has no name */
    struct managed *managed; /* in a source */
    bool is_managed;         /* here, or when its object was made */
    bool starts_function, is_kernel, address_is_taken;
    bool calls_undefined; /* for which there is no edge */
    bool has_size;        /* a label at its start has one */
    bool reaches_end;     /* with no jump or return to stop it there */
    bool has_data;
    struct words *words; /* if it has data, in a graph that is not only of names */
    VEC(struct call) calls, callers;
    bool is_side_entry;     /* into the one before it, which runs on into it */
    enum certainty resumes; /* after the call or trap that it ends in */
    uint32_t cycle;         /* shared by routines that lead to each other */
};

struct call_graph {
    struct arena *arena;
    VEC(struct routine) routines; /* by section, and then by address */
    /* The last routine, which has no code. Calls and jumps to unknown places lead here, and it leads to each
     * managed `func` and each function whose address is taken. */
    uint32_t anywhere;
    uint32_t *order; /* callees first; the routines of a cycle stand together */

    VEC(struct word_entry) word_entries; /* private to words.c */
    bool is_for_sizes;
    enum certainty weak_calls;        /* SURELY, unless the graph's user knows of inputs to come */
    struct number_map first_routines; /* by section */
    struct names globals;             /* the definitions that the linker would choose */
};

/* For programs that are laid out, from source or lifted. */
struct call_graph *call_graph_new(struct program *const *programs, size_t count, struct arena *arena);

/* The same where gfxas chooses registers or a stack, so that every open end counts as running on. */
struct call_graph *call_graph_for_sizes(struct program *const *programs, size_t count, struct arena *arena);

/* One that needs no scalar values: a routine leads to all code whose address it names. */
struct call_graph *call_graph_of_names(struct program *program, struct arena *arena);

/* Whether any of its routines will be managed. */
bool has_managed_code(struct program *program);

/* The routine that holds a place, or NONE. */
uint32_t routine_at(struct call_graph *graph, const struct section *section, int64_t offset);
/* The routine after the last of the function that `first` starts. One that starts none has only its side
 * entries. */
const struct routine *end_of_function(const struct call_graph *graph, const struct routine *first);
/* The definition that a use of the symbol is linked to, or else the symbol itself. */
const struct symbol *linked_symbol(const struct call_graph *graph, const struct symbol *symbol);
/* The routine that the symbol leads to. NONE if it is NULL, or no label of code. */
uint32_t routine_of(struct call_graph *graph, const struct symbol *symbol);
/* The constant that has the routine's name and that suffix, or 0. */
uint32_t routine_figure(const struct call_graph *graph, const struct routine *routine, const char *suffix);
/* The stack that gfxas added to it, for each lane. */
uint32_t added_stack(const struct call_graph *graph, const struct routine *routine);

/* The code from `first` up to `end` as nodes, without blocks. They live in `arena`. */
struct function read_routines(const struct routine *first, const struct routine *end, struct arena *arena);

/* The same for items of the routine's section. */
struct function read_items(const struct routine *routine, uint32_t first, uint32_t end, struct arena *arena);

enum certainty call_certainty(const struct call_graph *graph, const struct call *call);

/* Repeats `pass_up` until nothing changes. It joins the callee's summary into the caller's, and returns
 * whether that grew. */
void call_graph_settle(const struct call_graph *graph,
                       bool (*pass_up)(void *context, const struct call *call), void *context);

/* Adds to the marked routines all that they lead to, by ways that are at least that certain. */
void call_graph_mark_callees(const struct call_graph *graph, enum certainty least, bool *is_marked);

/* The rest is shared by the files that build the graph. */

/* call_graph.c: once all edges are added, `find_cycles` sets `order`. */
void add_call(struct call_graph *graph, struct call call);
void find_cycles(struct call_graph *graph);
/* routines.c */
void find_routines(struct call_graph *graph, struct program *program);
/* open_ends.c: `runs_into_next` is for managed code and within a function; `add_open_ends` for the rest, once
 * all callers are known. `judge_stops` needs `order`. */
bool may_stop(const struct item *last);
bool runs_into_next(const struct routine *routine, const struct item *last);
void add_open_ends(struct call_graph *graph);
void judge_stops(struct call_graph *graph);
/* call_sites.c: once all routines are found. */
void find_calls(struct call_graph *graph, struct program *const *programs, size_t count);
void find_named_calls(struct call_graph *graph);

#endif
