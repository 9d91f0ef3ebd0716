/* Runs a kernel of a linked code object on the host, under a sanitizer. docs/run.md describes the machine. */
#ifndef SIM_LAUNCH_H
#define SIM_LAUNCH_H

#include "program/placement.h"
#include "sim/numbers.h"

enum { AXES = 3, DEFAULT_STACK_BYTES = 16384, DEFAULT_MAX_INSTRUCTIONS = 100000000 };
enum { MAX_GROUP_SIZE = 1024, MAX_LAUNCH_ARGUMENTS = 4096, MAX_BUFFER_BYTES = 1 << 30 };

enum run_rule { RUN_BOUNDS, RUN_UNWRITTEN, RUN_IN_FLIGHT, RUN_RACE, RUN_BARRIER, RUN_HANG, RUN_RULE_COUNT };
extern const char *const run_rule_names[RUN_RULE_COUNT];

struct launch_argument {
    uint8_t *bytes; /* a buffer is changed in place */
    size_t size;
    bool is_buffer;
};

struct progress {
    uint64_t groups_done, groups, instructions;
};

struct launch {
    const char *kernel;               /* NULL for the only one */
    uint32_t grid[AXES], block[AXES]; /* all 0 for the default */
    uint32_t lds_bytes, stack_bytes;
    uint64_t max_instructions;
    unsigned rules_off; /* a bit for each enum run_rule */
    bool traces;
    VEC(const char *) prints; /* each LABEL:REG[/TYPE],... */
    VEC(struct launch_argument) arguments;

    /* Either may be NULL. `flush` empties the text that has gathered, and returns false to end the run. */
    bool (*flush)(void *context, struct buffer *text);
    void (*show_progress)(void *context, struct progress progress);
    void *context;
};

#define DEFAULT_LAUNCH                                                                                       \
    ((struct launch){.stack_bytes = DEFAULT_STACK_BYTES, .max_instructions = DEFAULT_MAX_INSTRUCTIONS})

/* A code object as elf_read gives it, and the sections that were linked into it, as far as they are known. */
struct executable {
    struct program *program;
    placement_list placements;
};

enum run_end { RUN_ENDED, RUN_FAULTED, RUN_REFUSED };

/* The job's diagnostics explain a fault or a refusal. Prints and the trace go to `text`. */
enum run_end sim_run(const struct executable *executable, const struct launch *launch, struct buffer *text);

#endif
