/* Changes to a program's items. They are collected while the items stand still, and made all at once. */
#ifndef PASSES_EDIT_EDIT_H
#define PASSES_EDIT_EDIT_H

#include "passes/flow/visit.h"

enum edit_place {
    EDIT_BEFORE, /* so after any label that leads to the item */
    EDIT_INSTEAD,
    EDIT_AFTER,
};

/* Start one as `{.program = program}`. */
struct edits {
    struct program *program;
    VEC(struct edit) all;
};

/* Items for the same place keep their order. With EDIT_INSTEAD the old item goes; `added` may then
 * be NULL. */
void edit_add(struct edits *edits, struct section *section, const struct item *at, enum edit_place place,
              const struct item *added);
/* Makes the changes, and lays the program out again. */
bool edits_apply(struct edits *edits);

/* An instruction of ours, on behalf of the source line at `where`. `why` is its comment in listings. */
struct item inserted_item(struct program *program, const struct instruction *instruction, location where,
                          const char *why);
/* The same for one that the target is known to have. Its last argument may be an expression. */
struct item built_item(struct program *program, const struct target *target, location where, const char *why,
                       enum opcode opcode, const struct argument *arguments, unsigned count);
/* A new label in `section`, for the item that places it. */
struct symbol *new_label(struct program *program, struct section *section, location where);
struct item label_item(struct symbol *label);

/* Whether the item branches to an offset in its section that it cannot reach. */
bool is_far_branch(struct program *program, const struct section *section, const struct item *item,
                   int64_t *target);

#endif
