/* Making a bundle, and changing an entry of one. */
#ifndef ELF_BUNDLE_WRITE_H
#define ELF_BUNDLE_WRITE_H

#include "elf/bundle/bundle.h"

/* One like clang's for HIP, with only the host's empty entry so far. */
struct bundle bundle_new(struct arena *arena, bool compressed);
void bundle_add(struct arena *arena, struct bundle *bundle, const struct target *target, struct span object);
void bundle_write(const struct bundle *bundle, struct buffer *out);

/* Writes `file` with `fresh` in place of one of its code objects. Nothing outside that one's bundle moves,
 * since a host program holds the address of each. Reports why it cannot be done. */
bool bundle_replace(struct job *job, const struct member *file, const struct code_object *old,
                    const struct member *fresh, struct buffer *out);

#endif
