/* What the passes have decided about one managed function so far. Each adds lines around or in place of the
 * source's instructions; masks stand in numbered temporaries until registers.c gives them SGPRs. */
#ifndef PASSES_MANAGED_PLAN_H
#define PASSES_MANAGED_PLAN_H

#include "isa/effects/immediates.h"
#include "passes/edit/edit.h"
#include "passes/flow/register_set.h"

enum term_kind { TERM_NONE, TERM_REGISTER, TERM_CONSTANT, TERM_TEMPORARY, TERM_LABEL };

struct term {
    enum term_kind kind;
    uint32_t temporary;
    union {
        struct reg reg; /* of a temporary, the dwords that are meant, counted from 0 */
        int64_t constant;
        struct symbol *label;
    };
};

enum { MAX_TERMS = 4 };

/* An instruction to be built from `opcode` and `terms`; else `ready`; else the label in the first term. */
struct line {
    enum opcode opcode;
    struct term terms[MAX_TERMS];
    const struct instruction *ready;
    const char *why;
    struct line *next;
};

/* A ring, in which the first line follows the last. */
typedef struct {
    struct line *last;
} lines;

#define EACH_LINE(each, list)                                                                                \
    for (const struct line *each = (list)->last ? (list)->last->next : NULL; each;                           \
         each = each == (list)->last ? NULL : each->next)

struct temporary {
    const char *purpose;
    uint32_t first, last; /* the nodes at which it is in use */
    struct reg reg;       /* its count from the start, and its place once it has one */
};

/* Which lanes an instruction needs. */
enum need {
    NEED_NOTHING, /* exec does not matter to it */
    NEED_ANY,     /* the live lanes; helpers do no harm */
    NEED_HELPERS,
    NEED_EXACT,
};

/* What it needs beyond the lanes that are on, whichever those are. */
enum reach { REACH_NONE, REACH_QUADS, REACH_WAVE };

/* What is written at a node. */
struct rewrite {
    lines before, instead, after;
    struct symbol *new_target; /* ours, for a branch whose own would not survive the insertions */
    struct symbol *label;      /* ours, at the start of `instead` */
    struct term outer;         /* while it reaches further, the lanes that are on */
};

/* What is known of a node. Every pass sweeps over these, so they stay small. */
struct site {
    /* structure.c */
    uint32_t arm;     /* the p_if, p_else or p_loop that it stands under, or NONE */
    uint32_t partner; /* for those three, the node that ends their arm; for their ends, the opener */
    bool is_replaced : 1;
    /* Of an opener: somewhere inside, for a loop of its own or further out. */
    bool has_exit : 1, has_continue : 1, has_discard : 1;
    bool has_own_mask : 1;      /* of an opener: hand-written code inside writes exec */
    bool is_barrier : 1;        /* control flow, or it names exec: no mode may be borrowed across it */
    bool in_own_divergence : 1; /* hand-written code in its arm has narrowed exec */
    bool is_top : 1;            /* before it, no construct is open and no branch passes over */
    bool is_marked_wwm : 1;     /* between p_wwm_begin and p_wwm_end */

    /* marking.c */
    uint8_t need;                 /* enum need */
    uint8_t reach, half_reach[2]; /* enum reach; the halves are those of a dual instruction */
    bool needs_helpers_on : 1;    /* it is fed to a derivative; `need` may not say so if it reaches further */
    bool is_in_indexing_mode : 1;

    /* busy_sgprs.c */
    bool keeps_for_skip : 1;            /* it holds what is live at the end of its arm */
    bool scc_before : 1, scc_after : 1; /* is live */
};

struct plan {
    struct function *function;
    struct managed *managed;
    struct site *sites;        /* by node */
    struct rewrite *rewrites;  /* likewise */
    uint64_t (*busy_sgprs)[2]; /* likewise, once they are found */
    lines entry, prologue;     /* the first sees exec as the function found it */
    struct register_set named; /* by the source, and by its callees */
    bool has_registers;
    VEC(struct temporary) temporaries;

    uint32_t wqm_end;   /* helpers may be on before this node, and never from it on */
    bool has_own_masks; /* hand-written code writes exec */
    bool has_discard, has_sought_kills;
    struct term live, gone; /* the live mask, and the killed lanes; TERM_NONE until something asks */
};

/* The passes, in order. Each reports its errors. */
void find_structure(struct plan *plan);
void find_busy_sgprs(struct plan *plan);
void mark_needs(struct plan *plan);
void lower_control(struct plan *plan);
void switch_modes(struct plan *plan);
void lower_discards(struct plan *plan);
void lower_copies(struct plan *plan);
void assign_registers(struct plan *plan);
/* By node: whether it is a discard whose early exit must leave an ordered section. */
const bool *find_ordered_discards(struct plan *plan);
void leave_ordered_section(struct plan *plan, lines *list);
void note_wide_writes(struct plan *plan);

/* indexing.c */
void find_indexing_modes(struct plan *plan);
bool is_indexed(const struct plan *plan, const struct node *node, const struct operand *operand);
struct register_set indexed_vgprs(const struct plan *plan, const struct operand *operand);
/* For an instruction that runs in more lanes than are on. */
void check_wide_indexing(struct plan *plan, uint32_t at);
/* The VGPRs of the `.wwm_vgpr` name that it is part of, or NULL. */
const struct reg *name_holding(const struct managed *managed, struct reg reg);
void emit_plan(struct plan *plan, struct edits *edits);
void print_plan(const struct plan *plan, struct buffer *out);

/* On the edited program: surrounds the null export with the changes of priority that its target wants. */
bool repair_priority(struct program *program);

/* lines.c */

#define ADD_LINE(plan, list, why, opcode, ...)                                                               \
    add_line(plan, list, (struct line){opcode, {__VA_ARGS__}, NULL, why, NULL})
/* OP_S_AND_B32 or OP_S_AND_B64, by the wave's size. */
#define MASK_OP(plan, name) ((plan)->function->target.wave_size == 32 ? OP_S_##name##_B32 : OP_S_##name##_B64)

void add_line(struct plan *plan, lines *list, struct line line);
struct term exec_term(const struct plan *plan);
/* A mask, or one dword, that is in use from node `first` to node `last`. */
struct term new_mask(struct plan *plan, const char *purpose, uint32_t first, uint32_t last);
struct term new_dword(struct plan *plan, const char *purpose, uint32_t at);
/* Keeps a temporary up to that node. */
void extend(struct plan *plan, struct term temporary, uint32_t last);
/* The live mask, which is saved at entry once something asks for it at a node. */
struct term live_mask(struct plan *plan, uint32_t at);
/* Of a pseudo-instruction that takes a MASK: whether that is scc, and whether it stands after `!` or `~`. */
bool tests_scc(const struct plan *plan, uint32_t at);
bool is_inverted(const struct plan *plan, uint32_t at);
/* Its MASK, not inverted. scc, or a constant that no literal holds, is first made into one in `list`. */
struct term mask_argument(struct plan *plan, lines *list, uint32_t at);
/* The operation on exec and that mask which gives the lanes that it chooses. */
enum opcode keeping_chosen(const struct plan *plan, uint32_t at);
/* A new label, on behalf of that node. */
struct term label_at(struct plan *plan, uint32_t at);
/* The label at which `instead` starts. */
struct term site_label(struct plan *plan, uint32_t at);

/* The first node from `at` on that `is_top`, or else the last. */
uint32_t next_top(const struct plan *plan, uint32_t at);
/* Whether a write of exec can switch no lane on. */
bool only_narrows(const struct node *node);
bool build_line(const struct plan *plan, const struct line *line, struct instruction *out);
/* Whether it can be encoded, whichever registers its temporaries get. */
bool can_build(const struct plan *plan, struct line line);

/* divergence.c: once the constructs are matched. */
void check_divergence(const struct plan *plan);
/* control.c: if no lane is on, leaves the rest of the arm that `at` stands in. */
void skip_rest_of_arm(struct plan *plan, lines *list, uint32_t at, uint32_t arm);
/* discards.c: switches off the lanes that a mask saved before a kill or demote has brought back. */
void drop_discarded(struct plan *plan, lines *list, uint32_t at);

static inline struct term register_term(struct reg reg)
{
    return (struct term){.kind = TERM_REGISTER, .reg = reg};
}

static inline struct term constant_term(int64_t value)
{
    return (struct term){.kind = TERM_CONSTANT, .constant = value};
}

static inline struct term label_term(struct symbol *label)
{
    return (struct term){.kind = TERM_LABEL, .label = label};
}

static inline lines *instead_of(const struct plan *plan, uint32_t at)
{
    return &plan->rewrites[at].instead;
}

static inline enum action action_at(const struct plan *plan, uint32_t at)
{
    return plan->function->nodes[at].action;
}

#define PLAN_ERROR(plan, at, ...)                                                                            \
    diag_error(&(plan)->function->program->job->diags, node_where(&(plan)->function->nodes[at]), __VA_ARGS__)

#endif
