/* Keeps the distances that a source gives as numbers true, when code is inserted between their ends. */
#ifndef PASSES_EDIT_ANCHORS_H
#define PASSES_EDIT_ANCHORS_H

#include "program/program.h"

/* Comes before any code is inserted. Returns false after an error. */
bool anchor_distances(struct program *program);

#endif
