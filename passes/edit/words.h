/* Instructions that an editable function holds as data, such as `.long 0xbf800000`. */
#ifndef PASSES_EDIT_WORDS_H
#define PASSES_EDIT_WORDS_H

#include "program/program.h"

/* Gives each that control reaches an item of its own, so that the passes can insert around it. Needs a
 * layout. Returns false after an error. */
bool decode_words(struct program *program);

#endif
