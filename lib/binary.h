/* A binary file as programs: finds its code objects, takes those that the request asks for, and
 * reads them. */
#ifndef LIB_BINARY_H
#define LIB_BINARY_H

#include "elf/bundle/container.h"
#include "lib/pipeline.h"

enum load_flags {
    LOAD_ALL = 1,      /* without this, the request must single out one code object */
    LOAD_LIFTED = 2,   /* with items, as if parsed */
    LOAD_EDITABLE = 4, /* and with all that keeps an edited listing true */
};

struct loaded_object {
    struct program *program;
    uint32_t index; /* among all the file's code objects, as `--index` counts them */
};

typedef VEC(struct loaded_object) loaded_objects;

/* Appends at least one program to `loaded`, or else reports an error and returns false. */
bool load_binary(struct job *job, const struct request *request, const struct file_contents *input,
                 unsigned flags, loaded_objects *loaded);

/* Lifts each code object that the request asks for, and releases it after the visit. Only diagnostics outlast
 * that. Returns false if one cannot be read, or its visit does. */
bool visit_binary(struct job *job, const struct request *request, const struct file_contents *input,
                  bool (*visit)(struct program *program, void *context), void *context);

/* All of the file's, in the order of `--index`. Returns false after an error. */
bool list_code_objects(struct job *job, const struct request *request, const struct file_contents *input,
                       code_object_list *objects);
void note_code_object(struct job *job, const code_object_list *objects, uint32_t index);

/* Lists the members of an archive. Those of a thin one come through the request's `find_file`. */
bool read_members(struct job *job, const struct request *request, const struct file_contents *input,
                  member_list *members);

#endif
