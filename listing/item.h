/* One item as assembly text. */
#ifndef LISTING_ITEM_H
#define LISTING_ITEM_H

#include "program/program.h"

struct listing {
    struct program *program;
    struct buffer *out;
    struct buffer operand; /* scratch, for the text of a pending field */
};

/* The instruction's text, with no indent and no end of line. */
void listing_instruction(struct listing *listing, const struct item *item);
/* As llvm-mc shows them. Those of a field that waits for a symbol are `A`. */
void listing_bytes(const struct instruction *instruction, struct buffer *out);
/* Whole lines. A label's attributes are not among them. */
void listing_item(struct listing *listing, const struct item *item);

#endif
