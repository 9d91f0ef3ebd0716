/* Which functions may be edited: the managed ones, and the plain ones that have their waits inserted. */
#ifndef PASSES_EDIT_EDITABLE_H
#define PASSES_EDIT_EDITABLE_H

#include "passes/flow/function.h"
#include "program/editable.h"

struct violations;

/* These fill `program->editable`, in this order. The second needs a layout, and gives each plain function a
 * label at both ends; it returns false after an error. */
void list_managed(struct program *program);
bool list_insertion(struct program *program);
/* Between those, with a layout: where a function's label follows `.exec_begin`, the two change places, so
 * that no caller skips what is inserted at the start. */
void begin_below_labels(struct program *program);

/* For a function that has its waits inserted: reports an error if it leads to code that would get none. */
void refuse_blind_spots(const struct function *function);
/* Reports an error if the search gave up, and for each hazard that has no cure unless a comment allows it. */
void refuse_incurable(const struct function *function, const struct violations *found);

#endif
