/* What the parts of the simulator share. run.c has the order of a launch, and step.c that of decoding. */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include <inttypes.h>

#include "program/kernel/info.h"
#include "sim/launch.h"
#include "sim/races.h"
#include "sim/regions.h"
#include "sim/step.h"
#include "sim/wave.h"

enum { MAX_WAVES = MAX_GROUP_SIZE / 32, MODE_INDEXES_VGPRS = 1 << 27, MODE_SKIPS_VECTORS = 1 << 28 };

typedef lane_row operand_rows[MAX_OPERAND_DWORDS];

struct machine {
    struct arena *arena;
    struct diags *diags;
    const struct executable *executable;
    const struct launch *launch;
    struct buffer *text;

    struct kernel_info kernel;
    struct target target;
    unsigned lanes;
    uint32_t grid[AXES], block[AXES], group_size;
    uint32_t lds_size, scratch_size; /* for a group, and for a lane */
    struct regions regions;
    uint64_t entry;

    struct decode_index *decoder;
    uint32_t step_count;
    unsigned rows_used[2]; /* of VGPRs and of AGPRs, by the instructions decoded so far */
    VEC(struct watch) watches;
    struct number_map places; /* from a function's address to its location */

    unsigned rules;        /* a bit for each enum run_rule that is on */
    bool tracks_unwritten; /* or else no bit is ever unwritten */
    bool has_stopped;
    enum run_end end;
    struct progress progress;

    /* The group that is running. */
    uint32_t group[AXES];
    unsigned wave_count;
    struct wave *waves[MAX_WAVES];
    uint8_t *lds; /* its bytes, and then their unwritten bits */
    struct races races;

    /* The instruction that is running. */
    struct step *step;
    unsigned result_index; /* that register indexing added to its destination */
    uint64_t selected_lanes;
    lane_row selection; /* all ones in each of `selected_lanes` */
    lane_row previous[2];
    operand_rows sources[MAX_SOURCES], results[2], differences[2];
    operand_rows unwritten_sources[MAX_SOURCES + 1], trial_sources[MAX_SOURCES + 1], trial_results[2];
};

static inline void run_step(struct machine *machine, struct wave *wave, struct step *step)
{
    if (!(wave->mode & MODE_SKIPS_VECTORS) || !(step->traits & (TRAIT_VALU | TRAIT_VMEM | TRAIT_LDS)) ||
        !target_has(&machine->target, FEATURE_VECTOR_SKIPPING))
        step->run(machine, wave, step);
}

/* ---- image.c, shape.c, arguments.c, entry.c: before a wave runs. Those that can fail report why. ---- */

bool choose_kernel(struct machine *machine);
bool choose_shape(struct machine *machine);
bool choose_memory_sizes(struct machine *machine);
bool load_image(struct machine *machine);
bool place_arguments(struct machine *machine);
struct wave *new_wave(struct machine *machine, unsigned index);
/* Gives the waves and LDS what they hold when `machine->group` starts. */
void start_group(struct machine *machine, struct step *first);
/* Of a wave's scratch, from the start of SLOT_SCRATCH. */
uint32_t scratch_offset(const struct machine *machine, const struct wave *wave);

/* ---- places.c ---- */

location step_where(struct machine *machine, struct step *step);
/* Of a label in code. False if there is none of that name. */
bool label_address(const struct machine *machine, const char *name, uint64_t *address);

/* ---- faults.c. The first fault or refusal stops the machine, and later ones are dropped. ---- */

static inline bool rule_is_on(const struct machine *machine, enum run_rule rule)
{
    return machine->rules >> rule & 1;
}

/* Whether one of this rule would be reported now. */
bool is_fault(struct machine *machine, enum run_rule rule);
/* At `machine->step`. Returns whether it was reported, so that notes may follow. */
bool fault(struct machine *machine, const struct wave *wave, enum run_rule rule, uint64_t lanes,
           const char *format, ...) PRINTF_LIKE(5);
void refuse_step(struct machine *machine, const char *format, ...) PRINTF_LIKE(2);
/* For an `access` such as "load", of which `address` is that of the first lane at fault. */
void fault_stray(struct machine *machine, const struct wave *wave, uint64_t lanes, const char *access,
                 uint64_t address);
void fault_outside(struct machine *machine, const struct wave *wave, uint64_t lanes, const char *access,
                   const char *name, int64_t offset, uint64_t size);
const char *name_of_register(struct machine *machine, struct reg reg);
void fault_unwritten(struct machine *machine, const struct wave *wave, uint64_t lanes, struct reg reg,
                     const char *use);
/* The value of a scalar that must be written for this `use`, such as "an address". */
uint64_t use_scalar(struct machine *machine, struct wave *wave, struct reg reg, const char *use);

static inline uint64_t use_operand(struct machine *machine, struct wave *wave, const struct operand *operand,
                                   const char *use)
{
    return operand->kind == OPERAND_REGISTER ? use_scalar(machine, wave, operand->reg, use)
                                             : (uint64_t)operand->constant;
}

void print_wave(const struct machine *machine, const struct wave *wave, struct buffer *out);
/* After a write that may have reached exec. */
void check_exec(struct machine *machine, struct wave *wave);

static inline void write_scalar(struct machine *machine, struct wave *wave, struct reg reg,
                                struct scalar scalar)
{
    if (reg.first == REG_NULL || !reg.count)
        return;
    wave->scalars[reg.first] = (uint32_t)scalar.value;
    wave->unwritten_scalars[reg.first] = (uint32_t)scalar.unwritten;
    if (reg.count > 1) {
        wave->scalars[reg.first + 1] = (uint32_t)(scalar.value >> 32);
        wave->unwritten_scalars[reg.first + 1] = (uint32_t)(scalar.unwritten >> 32);
    }
    if (scalar.unwritten)
        check_exec(machine, wave);
}

/* ---- flight.c: loads that no wait has covered ---- */

/* The last access of this kind fills `reg` too, in these lanes. `reg` may be empty. */
void extend_access(struct machine *machine, struct wave *wave, struct access access, struct reg reg,
                   uint64_t lanes);

static inline void start_access(struct machine *machine, struct wave *wave, struct access access,
                                struct reg reg, uint64_t lanes)
{
    wave->issued[access.counter][access.queue]++;
    extend_access(machine, wave, access, reg, lanes);
}

void await_counts(struct wave *wave, struct counts counts);
/* Those of `lanes` in which a load to `reg` is in flight, if that would be reported. */
uint64_t lanes_in_flight(struct machine *machine, struct wave *wave, struct reg reg, uint64_t lanes);
void fault_in_flight(struct machine *machine, struct wave *wave, struct reg reg, uint64_t lanes);
/* Before `lanes` read or overwrite the registers, of which some may be empty. */
void check_uses(struct machine *machine, struct wave *wave, const struct reg *regs, unsigned count,
                uint64_t lanes);

static inline void check_use(struct machine *machine, struct wave *wave, struct reg reg, uint64_t lanes)
{
    if (wave->load_count)
        check_uses(machine, wave, &reg, 1, lanes);
}

/* ---- lanes.c ---- */

/* Returns the lanes that are written, and gives each the lane of `source` that it reads, or NO_LANE for zero.
 */
uint64_t find_origins(struct machine *machine, struct wave *wave, const struct permutation *permutation,
                      struct reg source, uint8_t *origins);
/* Moves a register up by an index. False if that would leave its file. */
bool index_register(struct machine *machine, struct reg *reg, uint32_t index);
/* Moves those of `machine->step`, which is a v_movrel* or its like, as m0 says. False if the result is
 * dropped. */
bool index_operands(struct machine *machine, struct wave *wave, struct reg *result, struct reg *source);

/* ---- watch.c: --print and --trace ---- */

bool read_watches(struct machine *machine);
bool is_watched(const struct machine *machine, uint64_t address);
void print_watches(struct machine *machine, const struct wave *wave, const struct step *step);
void print_trace(struct machine *machine, const struct wave *wave, struct step *step, uint64_t exec);

#endif
