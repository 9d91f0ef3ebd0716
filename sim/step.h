/* An instruction, decoded once into all that running it needs. */
#ifndef SIM_STEP_H
#define SIM_STEP_H

#include "isa/effects/accesses.h"
#include "isa/effects/immediates.h"
#include "isa/semantics/operation.h"
#include "isa/semantics/permutes.h"
#include "isa/semantics/transfer.h"

struct machine;
struct wave;
struct step;

/* Runs `step`. The wave then goes on at `wave->step`, which is the next instruction unless this changes it.
 */
typedef void executor(struct machine *machine, struct wave *wave, struct step *step);

enum { MAX_STEP_OPERANDS = 5 };

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct step {
    executor *run; /* until it is first reached, one that decodes it */
    struct step *next, *target;
    uint64_t traits;
    bool is_watched;
    struct shortcut *shortcuts; /* once it has run; see shortcuts.c */
    bool narrows_exec;
    bool loads_a_guess; /* and so races with nothing */
    executor *then_run; /* once lds_direct is read */
    int64_t distance;   /* of a branch */
    union {
        struct operation operations[2];
        struct {
            struct transfer transfer;
            struct access accesses[MAX_ACCESSES];
            uint8_t access_count;
        };
        struct counts counts;
        struct {
            struct operand operands[MAX_STEP_OPERANDS];
            uint8_t operand_count;
        };
    };
    struct permutation permutation; /* of DPP */
    struct instruction instruction;
    uint64_t address;
    uint32_t where;        /* a location, once it was asked for */
    uint8_t rules_allowed; /* by a comment, as far as one was looked for */
};

/* Whether the simulator has semantics for the instruction. */
bool sim_runs(const struct target *target, const struct instruction *instruction);

/* NULL if the address is not that of a dword of code. */
struct step *step_at(struct machine *machine, uint64_t address);

/* Each fills in what its executor needs and returns that, or NULL for an instruction that is not its own. */
executor *bind_alu(const struct target *target, struct step *step);
executor *bind_control(const struct target *target, struct step *step);
executor *bind_jump(const struct target *target, struct step *step);
executor *bind_lanes(const struct target *target, struct step *step);
executor *bind_memory(const struct target *target, struct step *step);

executor run_nothing, run_scalar_memory, run_with_lds_direct;

#endif
