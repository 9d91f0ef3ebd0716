/* `gfxas info`: a code object's target and kernels, for people and for scripts. */
#ifndef LISTING_INFO_H
#define LISTING_INFO_H

#include "base/json_text.h"
#include "program/program.h"

/* The program is as it was read from a file. */
void listing_info(struct program *program, struct buffer *out);
/* `index` is its place among the code objects of its file. */
json_t *listing_info_json(struct program *program, uint32_t index);

#endif
