/* A function as the analyses see it: its instructions with their operands, in a control-flow graph. It is the
 * same from source and from a code object. */
#ifndef PASSES_FLOW_FUNCTION_H
#define PASSES_FLOW_FUNCTION_H

#include "isa/effects/abi.h"
#include "isa/effects/cross_lane.h"
#include "isa/effects/immediates.h"
#include "isa/effects/operands.h"
#include "isa/effects/partial_writes.h"
#include "isa/effects/scheduling.h"
#include "program/layout.h"
#include "program/managed.h"

#define NONE UINT32_MAX /* for a node, a block, a value or a stack slot */

/* One instruction. Nodes stand in address order, but for copies of subroutines at the end, and are named by
 * their index. The analyses sweep over them a hundred times, so what few have is kept in the function's
 * tables: that takes a twentieth off the time of a function that does not fit the caches. */
struct node {
    const struct instruction *code; /* NULL for bytes that are no instruction */
    const struct item *item;        /* what it came from, which may be data */
    const struct operand *operands;
    uint64_t traits;
    uint32_t offset, block;
    uint32_t target; /* the node that it branches to or calls, if that is near; else NONE */
    uint8_t operand_count, action;
    bool has_targets : 1;   /* in place of `target`, where paths bring several; see node_targets */
    bool has_slot : 1;      /* it is a stack access at a known place; see slot_number */
    bool is_lost : 1;       /* it jumps through a register, perhaps to an unknown place in the function */
    bool is_impossible : 1; /* likewise, on a path that a test of known numbers rules out */
    bool is_last : 1;       /* of the function's code, so that running on from it falls off the end */
    bool writes_exec : 1, is_stack_access : 1;
    /* Of `item` and `code`, so that a sweep over a large function need not fetch its items too. */
    bool is_inserted : 1, starts_access : 1, fills_quads : 1;
};

struct targets {
    const uint32_t *at; /* nodes */
    uint32_t count;
};

#define EACH_OPERAND(each, node)                                                                             \
    for (const struct operand *each = (node)->operands; each < (node)->operands + (node)->operand_count;     \
         each++)

enum block_exit {
    EXIT_NONE, /* it has a successor */
    EXIT_END_PROGRAM,
    EXIT_RETURN,
    EXIT_TAIL_CALL, /* or a jump through a register, to no known place */
    EXIT_FALLS_OFF,
    EXIT_IMPOSSIBLE,
};

/* A jump with several targets has further edges after these. */
enum edge { EDGE_NEXT, EDGE_TAKEN, FEWEST_EDGES };

struct block {
    uint32_t first, end;  /* its nodes */
    uint32_t *successors; /* by edge; NONE where there is no such edge */
    uint32_t edge_count;
    enum block_exit exit;
    struct {
        uint32_t *at, count;
    } predecessors; /* in order, once for each edge */
    bool in_loop;
};

/* What becomes of a call to a label in the function itself. */
enum local_calls {
    CALLS_RETURN, /* it stays a call, and the subroutine has no blocks */
    CALLS_JUMP,   /* it has TRAIT_BRANCH in place of TRAIT_CALL, and the return is a jump too */
    CALLS_COPY,   /* likewise, and each call gets its own copy of the subroutine's nodes */
};

struct function {
    struct program *program;
    struct arena *arena; /* for all that is computed about it; released after the visit */
    struct section *section;
    struct target target;  /* with its own wave size */
    struct symbol *symbol; /* NULL if it has no name */
    const struct kernel *kernel;
    const struct item *first_item; /* of a managed function: the label of its `.exec_begin` */
    struct reg scratch; /* of a managed function: SGPRs that only the instructions that name them read */
    enum stage stage;
    enum local_calls local_calls;
    bool callees_may_not_wait; /* for its loads, though the convention says that they do */

    /* Reached nodes have a block; the others have NONE. Blocks stand in reverse postorder, so a loop's edge
     * leads to a block that is not later. Block 0 is empty, and comes before the first instruction. */
    struct node *nodes; /* the first is the entry */
    uint32_t node_count;
    uint32_t copy_count;
    uint32_t second_entry; /* of a kernel with preloaded arguments; else 0 */
    VEC(struct block) blocks;
    struct symbol **callees;    /* by node; see node_callee */
    struct targets *targets;    /* by node; NULL while none `has_targets` */
    uint32_t *first_slots;      /* by node, its start in `slot_numbers`; NULL while none `has_slot` */
    VEC(uint32_t) slot_numbers; /* for each dword of each such access, a number below `slot_count` */
    uint32_t slot_count;

    /* These spare a large function many sweeps that would find nothing. */
    uint64_t traits;                       /* of any instruction, reached or not */
    uint64_t actions[DOES_COUNT / 64 + 1]; /* likewise; see function_does */
    bool has_known_callee;                 /* see calls_label */

    const char *gave_up; /* why the function cannot be analysed in full, or NULL */
    location gave_up_where;
    struct code_map *map; /* private to passes/flow/functions.c */
};

static inline bool function_does(const struct function *function, enum action action)
{
    return function->actions[action / 64] >> action % 64 & 1;
}

static inline uint32_t node_index(const struct function *function, const struct node *node)
{
    return (uint32_t)(node - function->nodes);
}

/* The symbol that it branches to or calls, if that is known; else NULL. */
static inline struct symbol *node_callee(const struct function *function, const struct node *node)
{
    return function->callees[node_index(function, node)];
}

/* Empty unless it `has_targets`. */
static inline const struct targets *node_targets(const struct function *function, const struct node *node)
{
    static const struct targets none;
    return node->has_targets ? &function->targets[node_index(function, node)] : &none;
}

static inline uint32_t slot_number(const struct function *function, const struct node *access, unsigned dword)
{
    return function->slot_numbers.at[function->first_slots[node_index(function, access)] + dword];
}

/* Whether it is a reached call or tail call, to a known place. */
static inline bool calls_label(const struct function *function, const struct node *node)
{
    const bool leaves = node->traits & TRAIT_CALL || (node->traits & TRAIT_BRANCH && node->target == NONE);
    const struct symbol *callee = leaves && node->block != NONE ? node_callee(function, node) : NULL;
    return callee && callee->kind == SYMBOL_LABEL;
}

#define EACH_NODE(node, function, block)                                                                     \
    for (struct node *node = (function)->nodes + (block)->first; node < (function)->nodes + (block)->end;    \
         node++)

/* In address order, reached or not. */
#define EACH_NODE_OF(node, function)                                                                         \
    for (const struct node *node = (function)->nodes; node < (function)->nodes + (function)->node_count;     \
         node++)

/* Those with any of the traits. It costs nothing in a function that has none. */
#define EACH_NODE_WITH(each, function, wanted)                                                               \
    for (const struct node *each = next_node_with(function, (function)->nodes, wanted); each;                \
         each = next_node_with(function, each + 1, wanted))

static inline const struct node *next_node_with(const struct function *function, const struct node *node,
                                                uint64_t traits)
{
    for (; function->traits & traits && node < function->nodes + function->node_count; node++) {
        if (node->traits & traits)
            return node;
    }
    return NULL;
}

/* Calls `visit` for each function of a program that is laid out, in address order. */
void visit_functions(struct program *program, void (*visit)(struct function *function, void *context),
                     void *context);

/* The same with CALLS_COPY in place of CALLS_JUMP, for visitors that change nothing. */
void visit_functions_with_copies(struct program *program,
                                 void (*visit)(struct function *function, void *context), void *context);

/* The code that a label leads to, with its graph, as `caller` would run it. */
struct function read_callee(const struct function *caller, struct symbol *label, struct arena *arena);

/* For blocks that have only their successors. */
void list_predecessors(struct function *function);

/* Sets the stage, to `stated` unless that is STAGE_UNKNOWN, and finds the stack accesses, which depend
 * on it. */
void function_set_stage(struct function *function, enum stage stated);

/* Keeps the first reason. */
void function_give_up(struct function *function, location where, const char *why);
/* The place of its label, or else of its first instruction. */
location function_where(const struct function *function);
const char *function_name(const struct function *function);

/* Whether a call may change the register: by what the callee writes if it is in this program, and by the
 * calling convention. */
bool call_clobbers(const struct function *function, const struct node *call, unsigned reg);

/* The last by address. */
static inline const struct node *last_node(const struct function *function)
{
    return &function->nodes[function->node_count - function->copy_count - 1];
}

/* The last by address that control reaches. */
static inline const struct node *last_reached(const struct function *function)
{
    const struct node *node = last_node(function);
    while (node > function->nodes && node->block == NONE)
        node--;
    return node;
}

/* A section and an offset in it, which sort as one number. */
static inline uint64_t code_address(const struct section *section, int64_t offset)
{
    return (uint64_t)section->index << 32 | (uint32_t)offset;
}

static inline location node_where(const struct node *node)
{
    return node->item->where;
}

static inline bool covers(const struct operand *operand, unsigned reg)
{
    return operand->kind == OPERAND_REGISTER && reg - operand->reg.first < operand->reg.count;
}

static inline bool is_scalar_move(const struct node *node)
{
    return node->traits & TRAIT_SALU && node->action == DOES_MOVE;
}

static inline bool is_vector_register(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg.first >= REG_V0;
}

/* Whether exec decides which lanes it acts on. */
static inline bool obeys_exec(const struct node *node)
{
    return node->traits & (TRAIT_VALU | TRAIT_VMEM | TRAIT_LDS | TRAIT_EXPORT) &&
           !(node->traits & TRAIT_IGNORES_EXEC);
}

static inline bool is_dual_source(const struct function *function, const struct node *node)
{
    return node->traits & TRAIT_EXPORT &&
           isa_export_kind(&function->target, node->code) == EXPORT_DUAL_SOURCE;
}

/* Whether control may pass from it to the next. */
static inline bool node_goes_on(const struct node *node)
{
    return node->code && traits_run_on(node->traits);
}

static inline bool item_runs_on(const struct item *item)
{
    return item->kind != ITEM_INSTRUCTION || traits_run_on(isa_traits(&item->instruction));
}

/* Numbers, which may spell instructions. */
static inline bool item_is_data(const struct item *item)
{
    return item->kind == ITEM_BYTES || item->kind == ITEM_VALUE;
}

/* The same, or a fill or an alignment with a pattern. */
static inline bool item_has_words(const struct item *item)
{
    return item_is_data(item) || (item->kind == ITEM_FILL && item->fill.pattern) ||
           (item->kind == ITEM_ALIGN && item->align.pattern && item_size(item, item->offset));
}

static inline bool item_may_run(const struct item *item)
{
    return item->kind == ITEM_INSTRUCTION || item_has_words(item);
}

/* The operand of that name, or NULL. */
const struct operand *node_operand(const struct node *node, enum word field);
bool node_reads(const struct node *node, unsigned reg);
bool node_writes(const struct node *node, unsigned reg);
/* The write whose value `node` finds in the register, if that is close by in the same block; else NULL. */
const struct node *writer_in_block(const struct function *function, const struct node *node, unsigned reg);

#endif
