/* The requests that turn a binary into text. Each writes nothing after an error. */
#ifndef LIB_INSPECT_H
#define LIB_INSPECT_H

#include "lib/binary.h"

void disassemble(struct job *job, const struct request *request, struct buffer *out);
void describe_objects(struct job *job, const struct request *request, const loaded_objects *loaded,
                      struct buffer *out);

#endif
