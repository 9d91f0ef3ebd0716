/* Where the linker put its inputs' sections, which leads from an address back to a line. */
#ifndef PROGRAM_PLACEMENT_H
#define PROGRAM_PLACEMENT_H

#include "program/program.h"

struct placement {
    const struct program *program;
    const struct section *section;
    uint64_t address;
};

typedef VEC(struct placement) placement_list;

#endif
