/* Turns a program that was read from a file (bytes, symbols, relocations) into the items that the parser
 * would have made of its source, so that it can be listed, edited and checked. */
#ifndef LIFT_LIFT_H
#define LIFT_LIFT_H

#include "program/program.h"

struct lift_options {
    const char *file_name; /* instructions are located at FILE:FUNCTION+OFFSET */
    unsigned wave_size; /* 32 or 64 for functions without a descriptor; 0 to judge by their mask operations */
    bool is_for_editing; /* then what no label can follow is pinned, and the line table is kept */
};

/* False after reporting an error. */
bool program_lift(struct program *program, const struct lift_options *options);

#endif
