/* `gfxas info`: a code object's target and kernels, for people and for scripts. */
#ifndef LISTING_INFO_H
#define LISTING_INFO_H

#include "base/json.h"
#include "program/program.h"

/* The program is as it was read from a file. */
void listing_info(struct program *program, struct buffer *out);
/* Adds members to the object that is open. */
void listing_info_json(struct program *program, struct json *json);

#endif
