/* The functions that the passes edit, as the analyses see them. Each is the code between its two labels, in a
 * program that is laid out. */
#ifndef PASSES_FLOW_VISIT_H
#define PASSES_FLOW_VISIT_H

#include "passes/flow/function.h"
#include "program/editable.h"

typedef bool editable_filter(struct program *program, const struct editable *editable);
typedef void editable_visitor(struct function *function, struct editable *editable, void *context);

const struct item *item_of_label(const struct symbol *label);

/* Its items, which a filter can look through at a small part of the cost of a visit. */
#define EACH_ITEM_OF(item, editable)                                                                         \
    for (const struct item *item = item_of_label((editable)->begin);                                         \
         item->kind != ITEM_LABEL || item->label != (editable)->end; item++)

editable_filter is_managed_function;

/* Visits each that `is_wanted`, with its graph and its stage. The others cost nothing. The visitor must leave
 * nodes and blocks as they are, since the next visit may get them too. */
void visit_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                    void *context);
/* For whoever moves items, or has made the last visit. */
void forget_reading(struct program *program);

/* Gives the nodes alone, since pseudo-instructions have no edges. The visitor may change them. */
void read_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                   void *context);

#endif
