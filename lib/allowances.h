/* Lets the listing of a faulty binary rebuild in silence, while what the user adds to it is still checked. */
#ifndef LIB_ALLOWANCES_H
#define LIB_ALLOWANCES_H

#include "program/program.h"

/* Lists a lifted program, with `// gfxas: allow(RULE)` on each line that would draw a named error or warning.
 * The program loses its items. */
void list_with_allowances(struct program *program, bool addresses, struct buffer *listing);

#endif
