/* Keeps the distances that a source gives as numbers true, when code is inserted between their ends. */
#ifndef PASSES_EDIT_ANCHORS_H
#define PASSES_EDIT_ANCHORS_H

#include "program/editable.h"

/* Comes before any code is inserted. Returns false after an error. */
bool anchor_distances(struct program *program);
/* The same, for code other than the program's editable functions. */
bool anchor_distances_around(struct program *program, const struct editable *editables, uint32_t count);
/* After the last edit: gives `f@rel32@lo+4` and its like a number again. `source_symbol_count` is how many
 * symbols there were before `anchor_distances`. */
void restore_addends(struct program *program, uint32_t source_symbol_count);

#endif
