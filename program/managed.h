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

struct managed {
    enum stage stage;
    location where;
    struct section *section;
    struct symbol *begin, *end; /* nameless labels. The last instruction before `end` is a `p_exec_end` */
    struct reg scratch;         /* from `.exec_scratch`; its count is 0 without one */

    /* The passes leave these for each other. */
    VEC(struct reg) wwm_vgprs;      /* what the `.wwm_vgpr` names became */
    VEC(uint16_t) whole_wave_vgprs; /* written in WWM or for `p_strict_wqm`, each once */
    VEC(uint16_t) borrowed_sgprs;   /* callee-saved ones that a `func` must now save */
    uint32_t added_stack_bytes;     /* for each lane */
};

#endif
