/* A program as assembly text. */
#ifndef LISTING_SOURCE_H
#define LISTING_SOURCE_H

#include "program/program.h"

struct listing_options {
    bool addresses;                /* and encodings, as comments */
    const struct symbol *function; /* a label; if set, only its code and its descriptor are printed */
    bool is_outline;  /* only what may draw a message by itself, and the labels; distances are not kept */
    bool drops_items; /* as they are printed, so that the text can take their memory */
};

/* Gives numeric labels and their like names, so that they can be printed. */
void name_nameless_symbols(struct program *program);

/* Plain assembly, which gfxas and llvm-mc both assemble to the same object. Needs a finished program. */
void listing_source(struct program *program, const struct listing_options *options, struct buffer *out);

/* A line for each instruction with its bytes, as `llvm-mc -show-encoding` prints it. Needs no layout, so it
 * also serves a program with errors. */
void listing_encodings(struct program *program, struct buffer *out);
/* A line for each instruction in the bytes, with no labels. Returns how many bytes were listed as data. */
size_t listing_bare_code(struct program *program, const uint8_t *bytes, size_t size, bool with_bytes,
                         struct buffer *out);

#endif
