/* The directives that declare a symbol: its binding, visibility, type, size and value. */
#ifndef LISTING_SYMBOL_H
#define LISTING_SYMBOL_H

#include "program/kernel/kernel.h"

/* A kernel's two symbols depend on what is declared before the descriptor, so they are declared apart. */
enum symbol_role {
    ROLE_PLAIN,
    ROLE_ENTRY,
    ROLE_DESCRIPTOR,
    ROLE_IDLE, /* a label of our own that nothing refers to */
};

void print_symbol_after(const char *text, const struct symbol *symbol, struct buffer *out);
void declare_label(const struct symbol *label, enum symbol_role role, struct buffer *out);
/* Prints nothing for one that an item defines. */
void declare_other_symbol(const struct symbol *symbol, enum symbol_role role, struct buffer *out);
/* What the descriptor's symbol is to take over from the entry's, and then the rest. */
void declare_before_descriptor(const struct kernel *kernel, struct buffer *out);
void declare_after_descriptor(const struct kernel *kernel, struct buffer *out);

#endif
