/* Warnings about kernels whose code, descriptor and metadata disagree. None of them changes a byte. */
#ifndef PASSES_CHECKS_CHECKS_H
#define PASSES_CHECKS_CHECKS_H

#include "program/program.h"

/* For a program that was finished without an error. `follow_flow` adds the checks that need a flow graph. */
void check_kernels(struct program *program, bool follow_flow);

/* What can be judged only with all inputs of a code object at hand. */
void check_linked(struct job *job, struct program *const *programs, size_t count);
/* Any assembler may have made an object, so its harm stops a link. Doubts are not the linker's to raise. The
 * object must be lifted. */
void check_object(struct program *program);
/* Each kernel against its callees in every input. Objects must be lifted. */
void check_linked_callees(struct program *const *programs, size_t count, struct arena *arena);

#endif
