/* What a source told the debugger, as the directives that said it. */
#ifndef LISTING_DEBUG_H
#define LISTING_DEBUG_H

#include "program/dwarf/debug.h"

/* The lines that must come before any mark. */
void listing_debug_heading(const struct debug_info *debug, struct buffer *out);
/* Whole lines. */
void listing_debug_mark(const struct debug_mark *mark, struct buffer *out);

#endif
