/* The functions that the passes edit, as the analyses see them. Each is the code between its two labels, in a
 * program that is laid out. */
#ifndef PASSES_FLOW_VISIT_H
#define PASSES_FLOW_VISIT_H

#include "passes/flow/function.h"
#include "program/editable.h"

typedef bool editable_filter(struct program *program, const struct editable *editable);
typedef void editable_visitor(struct function *function, struct editable *editable, void *context);
typedef void managed_visitor(struct function *function, struct managed *managed, void *context);

const struct item *item_of_label(const struct symbol *label);

/* Its items, which a filter can look through at a small part of the cost of a visit. */
#define EACH_ITEM_OF(item, editable)                                                                         \
    for (const struct item *item = item_of_label((editable)->begin);                                         \
         item->kind != ITEM_LABEL || item->label != (editable)->end; item++)

/* Visits each that `is_wanted`, with its graph and its stage. The others cost nothing. */
void visit_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                    void *context);
void visit_managed(struct program *program, managed_visitor *visit, void *context);

/* These give the nodes alone, since pseudo-instructions have no edges. */
void read_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                   void *context);
void read_managed(struct program *program, managed_visitor *visit, void *context);

#endif
