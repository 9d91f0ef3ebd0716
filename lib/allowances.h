/* Lets the listing of a faulty binary rebuild in silence, while what the user adds to it is still checked. */
#ifndef LIB_ALLOWANCES_H
#define LIB_ALLOWANCES_H

#include "program/program.h"

/* Adds `// gfxas: allow(RULE)` to each line of the listing that would draw a named error or warning. */
void allow_listed_faults(struct program *program, struct buffer *listing);

#endif
