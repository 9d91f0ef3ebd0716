/* What an instruction leaves in flight, in which order that finishes, and the waits that end it. */
#ifndef ISA_EFFECTS_ACCESSES_H
#define ISA_EFFECTS_ACCESSES_H

#include <string.h>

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
};

struct access {
    uint8_t kind, counter, queue; /* the counter is one that the target has */
};

enum { MAX_ACCESSES = 2, ALL_COUNTERS = (1 << COUNTER_COUNT) - 1 };

/* Returns how many the instruction starts. */
unsigned isa_accesses(const struct target *target, const struct instruction *instruction,
                      const struct operand *operands, unsigned count, struct access out[MAX_ACCESSES]);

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

/* An access with so many in order behind it has finished, and a wait for so many is no wait. */
unsigned isa_largest_count(const struct target *target, enum counter counter);

/* How far each counter must fall, or NOT_AWAITED. */
struct counts {
    uint8_t of[COUNTER_COUNT];
};

static inline struct counts no_counts(void)
{
    struct counts counts;
    memset(&counts, NOT_AWAITED, sizeof counts);
    return counts;
}

/* 0 for the counters of these kinds, as far as the target has them. */
struct counts isa_zero_counts(const struct target *target, unsigned kinds);
struct counts isa_awaited_counts(const struct target *target, const struct instruction *instruction);
/* The set of those that are awaited. */
unsigned awaited_counters(struct counts counts);
/* The fewest instructions that wait for them all. Returns how many those are. */
unsigned isa_build_waits(const struct target *target, struct counts counts,
                         struct instruction out[COUNTER_COUNT]);

#endif
