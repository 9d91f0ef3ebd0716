/* Static libraries. A thin one holds only the names of its members. */
#ifndef ELF_ARCHIVE_H
#define ELF_ARCHIVE_H

#include "base/job.h"

struct member {
    const char *path; /* "ARCHIVE(NAME)", or for a thin archive the file to read */
    const void *data; /* NULL until the caller has read that file */
    size_t size;
};

typedef VEC(struct member) member_list;

bool is_archive(const void *data, size_t size);
/* Appends the members to `members`, in order. Returns false after an error. */
bool archive_list(struct job *job, const char *path, const void *data, size_t size, member_list *members);

#endif
