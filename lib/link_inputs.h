/* What goes into a link: the sources and objects, and the members of archives that those need. */
#ifndef LIB_LINK_INPUTS_H
#define LIB_LINK_INPUTS_H

#include "lib/pipeline.h"

/* The vectors run in step. */
struct link_inputs {
    VEC(struct program *) programs;
    VEC(struct file_contents) files;
    VEC(bool) needed;
};

/* `programs` has one for each of the request's inputs, or NULL for an archive. False after an error. */
bool gather_link_inputs(struct job *job, const struct request *request, struct program *const *programs,
                        struct link_inputs *inputs);

#endif
