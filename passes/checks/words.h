/* Some generators write instructions as data. While the checks run, those that control reaches are items of
 * their own, as they would be in a code object. */
#ifndef PASSES_CHECKS_WORDS_H
#define PASSES_CHECKS_WORDS_H

#include "program/program.h"

/* Returns the sections as they were, by index, or NULL if none has changed. */
const struct section *show_words_as_instructions(struct program *program, struct arena *arena);
void restore_words(struct program *program, const struct section *before);

#endif
