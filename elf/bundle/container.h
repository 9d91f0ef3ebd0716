/* The files that carry code objects: a bare ELF file, a clang offload bundle, plain or compressed, one of
 * LLVM's offload binaries, and a host program, object, library or archive with these in its sections. */
#ifndef ELF_BUNDLE_CONTAINER_H
#define ELF_BUNDLE_CONTAINER_H

#include "elf/archive.h"

struct code_object {
    const char *id;        /* its bundle entry's, as in "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-"; else NULL */
    const char *processor; /* "gfx90a", even if gfxas does not know it; "" if nothing tells */
    const void *data;      /* for elf_read; lies in the file's bytes or in the job's arena */
    size_t size;
    size_t offset;               /* in its compressed bundle, if `data` is NULL */
    const struct bundle *bundle; /* that it is an entry of, or NULL */
    uint32_t entry;
};

typedef VEC(struct code_object) code_object_list;

/* Room for one compressed bundle at a time. Start one as `{.arena = arena}`, with an arena of its own. */
struct expansion {
    struct arena *arena;
    const struct bundle *bundle;
    const uint8_t *plain;
};

/* Whether the file starts like one of these, and so is no source text. */
bool is_binary_input(const void *data, size_t size);

/* Appends the file's code objects to `found`, in order. Returns false after an error; finding none is one.
 * If the file is an archive, `members` are its members, with their contents. With an `expansion`, those in
 * compressed bundles get no `data`. */
bool find_code_objects(struct job *job, const char *path, const void *data, size_t size,
                       const member_list *members, struct expansion *expansion, code_object_list *found);
/* Valid until the next call. NULL after an error. */
const void *code_object_data(struct job *job, const char *path, const struct code_object *object,
                             struct expansion *expansion);

#endif
