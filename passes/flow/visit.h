/* The functions that the passes edit, as the analyses see them. Each is the code between its two labels, in a
 * program that is laid out. */
#ifndef PASSES_FLOW_VISIT_H
#define PASSES_FLOW_VISIT_H

#include "passes/flow/function.h"
#include "program/editable.h"

typedef void editable_visitor(struct function *function, struct editable *editable, void *context);
typedef void managed_visitor(struct function *function, struct managed *managed, void *context);

/* Visits each that `is_wanted`, with its graph and its stage. The others cost nothing. */
void visit_editable(struct program *program, bool (*is_wanted)(const struct editable *editable),
                    editable_visitor *visit, void *context);
void visit_managed(struct program *program, managed_visitor *visit, void *context);

/* These give the nodes alone, since pseudo-instructions have no edges. */
void read_editable(struct program *program, editable_visitor *visit, void *context);
void read_managed(struct program *program, managed_visitor *visit, void *context);

#endif
