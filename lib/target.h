/* Which target a program is for: the request speaks first, and the source fills in what it left open. */
#ifndef LIB_TARGET_H
#define LIB_TARGET_H

#include "lib/pipeline.h"

/* Each returns false after an error. */

/* The target that every source starts with. It has no processor if the request names none. */
bool target_from_request(struct target *target, const struct target_request *request, struct diags *diags);
/* Completes such a target from the argument of `.amdgcn_target`. */
bool target_from_source(struct target *target, const struct target_request *request, const char *id,
                        struct diags *diags, location where);

#endif
