/* A function in which the passes may insert code, managed or not. */
#ifndef PROGRAM_EDITABLE_H
#define PROGRAM_EDITABLE_H

#include "program/program.h"

struct editable {
    struct symbol *begin, *end; /* nameless labels around its code */
    location where;
    struct managed *managed;     /* or NULL */
    const struct kernel *kernel; /* of a plain function, or NULL */
    bool inserts_waits;
    const struct leaps
        *leaps; /* where its jumps through registers led as written; NULL until that is noted */

    const struct kernel *preloading_kernel; /* whose header for older firmware lies in it, or NULL */
    struct symbol *second_entry;            /* a label at the end of that header */
    bool has_its_waits;                     /* nothing that was inserted since the last search can need one */
    bool lacks_delays, lacks_sequences;     /* as that search saw; these spare two repairs a sweep */
    uint64_t settled_hazards;               /* the rows in which no uncured code has a part */
};

#endif
