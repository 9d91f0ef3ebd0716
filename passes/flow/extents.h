/* Where does each function start and end? One starts at a function symbol, a descriptor's entry or a
 * section's start, and runs to its `.size` or the next such place. Nothing is decoded. */
#ifndef PASSES_FLOW_EXTENTS_H
#define PASSES_FLOW_EXTENTS_H

#include "program/program.h"

struct extent {
    struct section *section;
    struct symbol *symbol; /* NULL if it has no name */
    const struct kernel *kernel;
    uint32_t start, end;
    uint32_t first_item, end_item;
};

struct extents {
    VEC(struct extent) all; /* by section, then by address */
};

/* For a program that is laid out. */
struct extents find_extents(const struct program *program, struct arena *arena);
/* NULL unless one starts at the symbol, which may be NULL. */
const struct extent *extent_at(const struct extents *extents, const struct symbol *symbol);

#endif
