/* The registers and stack that managed code asks of each function that runs it, itself or through calls. */
#ifndef PASSES_MANAGED_DEMANDS_H
#define PASSES_MANAGED_DEMANDS_H

#include "program/program.h"

struct demand {
    uint32_t vgprs, sgprs; /* one more than the highest number */
    uint32_t stack_bytes;  /* for each lane, on top of what the source allows for */
    bool vcc;
    bool is_managed; /* there is any such code */
};

/* For a program that is laid out. */
struct demands *find_demands(struct program *program, struct arena *arena);
/* Nothing, if `entry` is NULL or is no label of code. */
struct demand demand_of(const struct demands *demands, const struct symbol *entry);

#endif
