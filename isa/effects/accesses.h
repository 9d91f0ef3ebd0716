/* What an instruction leaves in flight, and in which order that finishes. */
#ifndef ISA_EFFECTS_ACCESSES_H
#define ISA_EFFECTS_ACCESSES_H

#include "isa/effects/counters.h"

enum access_kind {
    ACCESS_LOAD, /* from vector memory; an atomic that returns too */
    ACCESS_SAMPLE,
    ACCESS_BVH,
    ACCESS_FLAT, /* one of its two */
    ACCESS_STORE,
    ACCESS_LOAD_TO_LDS,
    ACCESS_LDS,
    ACCESS_LDS_WRITE, /* one with no result */
    ACCESS_GDS,
    ACCESS_SCALAR,
    ACCESS_PARAMETER_LOAD,
    ACCESS_EXPORT,
    ACCESS_GDS_SOURCES, /* which a GDS instruction reads as late as an export does */
    ACCESS_UNKNOWN,     /* whatever another function has left in flight */
};

/* Accesses finish in order if they share a counter and a queue. */
enum queue {
    QUEUE_NONE, /* in order with nothing */
    QUEUE_MEMORY,
    QUEUE_LDS,
    QUEUE_GDS,
    QUEUE_PARAMETER_LOADS,
    QUEUE_POSITION_EXPORTS,
    QUEUE_PARAMETER_EXPORTS,
    QUEUE_OTHER_EXPORTS,
    QUEUE_COUNT
};

struct access {
    uint8_t kind, counter, queue; /* the counter is one that the target has */
};

enum { MAX_ACCESSES = 2 };

/* Returns how many the instruction starts. */
unsigned isa_accesses(const struct target *target, const struct instruction *instruction,
                      const struct operand *operands, unsigned count, struct access out[MAX_ACCESSES]);

/* In words that may follow "the". */
const char *access_name(struct access access);

static inline bool accesses_are_in_order(struct access a, struct access b)
{
    return a.queue != QUEUE_NONE && a.queue == b.queue && a.counter == b.counter;
}

/* Whether it holds the VGPRs and exec that it reads. Others hold the registers that they write. */
static inline bool access_holds_sources(struct access access)
{
    return access.kind == ACCESS_EXPORT || access.kind == ACCESS_GDS_SOURCES;
}

/* Whether a register that both write ends up with the later one's value, with no wait between them. Where
 * compilers disagree about that, the answer is no if `is_wary`. */
bool isa_overwrites_in_order(const struct target *target, struct access earlier, struct access later,
                             bool is_wary);
/* Whether it is a `ds_read` or `ds_load` from LDS. */
bool isa_reads_lds(const struct instruction *instruction);
/* Whether it asks to see what other waves have written, as the load of a flag does. */
bool isa_is_coherent(const struct instruction *instruction);

#endif
