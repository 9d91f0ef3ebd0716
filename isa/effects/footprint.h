/* How far into each register file an instruction's operands reach. Assembly notes this while it has the
 * arguments at hand, so that checking a kernel's register counts needs no decoding. */
#ifndef ISA_EFFECTS_FOOTPRINT_H
#define ISA_EFFECTS_FOOTPRINT_H

#include "isa/argument.h"

struct footprint {
    unsigned sgprs : 8, vgprs : 9, agprs : 9; /* one more than the highest number */
    bool vcc : 1, flat_scratch : 1;
};

static inline void footprint_add(struct footprint *footprint, struct reg reg)
{
    unsigned end = reg.first + reg.count;
    if (reg.first >= REG_A0) {
        if (end - REG_A0 > footprint->agprs)
            footprint->agprs = end - REG_A0;
    } else if (reg.first >= REG_V0) {
        if (end - REG_V0 > footprint->vgprs)
            footprint->vgprs = end - REG_V0;
    } else if (reg.first < REG_VCC_LO) {
        if (end > footprint->sgprs)
            footprint->sgprs = end;
    } else {
        footprint->vcc |= reg.first <= REG_VCC_HI;
        footprint->flat_scratch |= reg.first == REG_FLAT_SCRATCH_LO || reg.first == REG_FLAT_SCRATCH_HI;
    }
}

static inline struct footprint footprint_of(const struct argument *arguments, unsigned count)
{
    struct footprint footprint = {0};
    for (const struct argument *argument = arguments; count--; argument++) {
        if (argument->kind == ARG_REGISTER)
            footprint_add(&footprint, argument->reg);
        for (unsigned i = 0; argument->kind == ARG_LIST && i < argument->count; i++) {
            if (argument->items[i].kind == ARG_REGISTER)
                footprint_add(&footprint, argument->items[i].reg);
        }
    }
    return footprint;
}

#endif
