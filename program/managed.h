/* A function between `.exec_begin` and `.exec_end`, whose exec handling the passes write. */
#ifndef PROGRAM_MANAGED_H
#define PROGRAM_MANAGED_H

#include "program/program.h"

enum stage {
    STAGE_UNKNOWN,
    STAGE_KERNEL,
    STAGE_PS,
    STAGE_FUNC,
    STAGE_ENTRY, /* some other entry point */
};

/* What a `.wwm_vgpr` declares. */
struct wwm_name {
    struct name *name; /* with its `%` */
    location where;
    uint8_t count;
};

/* A statement that cannot be encoded before its names have places. An ARG_REGISTER with a `count` is counted
 * from the start of `wwm_names.at[count - 1]`, as though that were v0. */
struct deferred {
    struct statement statement;
    uint32_t item; /* the index of what holds its place in the section */
    uint8_t wave_size;
    bool indexes_registers;
};

/* A write to a numbered register that may reach lanes which are off and still needed. */
struct wide_write {
    location where;
    struct reg reg;
};

struct managed {
    enum stage stage;
    location where;
    struct section *section;
    struct symbol *begin, *end; /* nameless labels. The last instruction before `end` is a `p_exec_end` */
    struct reg scratch;         /* from `.exec_scratch`; its count is 0 without one */

    /* Until the names have places. */
    VEC(struct wwm_name) wwm_names;
    VEC(struct deferred) deferred;

    /* The passes leave these for each other. */
    VEC(struct reg) wwm_vgprs;          /* what the `.wwm_vgpr` names became */
    VEC(uint16_t) whole_wave_vgprs;     /* written beyond exec, AGPRs too, each once */
    VEC(struct wide_write) wide_writes; /* which lint must prove harmless */
    VEC(uint16_t) borrowed_sgprs;       /* callee-saved ones that a `func` must now save */
    uint32_t added_stack_bytes;         /* for each lane */
};

#endif
