/* Warnings about kernels whose code, descriptor and metadata disagree. None of them changes a byte. */
#ifndef PASSES_CHECKS_CHECKS_H
#define PASSES_CHECKS_CHECKS_H

#include "program/program.h"

/* For a program that was finished without an error. `follow_flow` adds the checks that need a flow graph. */
void check_kernels(struct program *program, bool follow_flow);

/* What can be judged only with all inputs of a code object at hand. */
void check_linked(struct job *job, struct program *const *programs, size_t count);
/* Each kernel against its callees in every input, and each object by itself. `programs[i]` is `inputs[i]` for
 * a source, and a lifted copy for an object. */
void check_linked_code(struct program *const *inputs, struct program *const *programs, size_t count,
                       struct arena *arena);

#endif
