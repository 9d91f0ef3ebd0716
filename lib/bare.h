/* Disassembles machine code that has no file around it: a dump of words, or bytes as llvm-mc spells them. */
#ifndef LIB_BARE_H
#define LIB_BARE_H

#include "lib/pipeline.h"

void disassemble_bare(struct job *job, const struct request *request, const struct target *target,
                      struct buffer *out);

#endif
