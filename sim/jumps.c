/* Branches, calls and returns. */
#include "sim/machine.h"

#define AS_CONDITION "a branch's condition"
#define AS_TARGET "a jump's target"

static const struct reg scc = {REG_SCC, 1, HALF_NONE}, exec = {REG_EXEC_LO, 2, HALF_NONE};

static uint64_t end_of(const struct step *step)
{
    return step->address + step->instruction.size;
}

static void jump(struct machine *machine, struct wave *wave, struct step *step, uint64_t address)
{
    if (!step->target || step->target->address != address)
        step->target = step_at(machine, address);
    wave->step = step->target;
    if (!step->target && !fault(machine, wave, RUN_BOUNDS, wave_exec(wave),
                                "jump to 0x%" PRIx64 ", where there is no code,", address))
        refuse_step(machine, "this jumps to 0x%" PRIx64 ", where there is no code", address);
    if (address <= step->address && wave->instructions > machine->launch->max_instructions &&
        fault(machine, wave, RUN_HANG, wave_exec(wave), "a loop still runs after %" PRIu64 " instructions",
              machine->launch->max_instructions))
        diag_note(machine->diags, NO_LOCATION, "if it would end, raise --max-instructions");
}

static bool is_taken(struct machine *machine, struct wave *wave, const struct step *step)
{
    const uint16_t mask = step->traits & TRAIT_ON_VCC ? REG_VCC_LO : REG_EXEC_LO;
    const struct reg reg =
        step->traits & TRAIT_ON_SCC ? scc : (struct reg){mask, (uint8_t)(machine->lanes / 32), HALF_NONE};
    const struct scalar condition = read_scalar(wave, reg);
    check_use(machine, wave, reg, wave_exec(wave));
    if (condition.unwritten && !(condition.value & ~condition.unwritten))
        fault_unwritten(machine, wave, wave_exec(wave), reg, AS_CONDITION);
    return !condition.value == !!(step->traits & TRAIT_ON_ZERO);
}

static void run_branch(struct machine *machine, struct wave *wave, struct step *step)
{
    if (!(step->traits & TRAIT_CONDITIONAL) || is_taken(machine, wave, step))
        jump(machine, wave, step, end_of(step) + (uint64_t)step->distance);
}

static void run_get_pc(struct machine *machine, struct wave *wave, struct step *step)
{
    check_use(machine, wave, step->operands[0].reg, wave_exec(wave));
    write_scalar(machine, wave, step->operands[0].reg, (struct scalar){end_of(step), 0});
}

static void run_jump_or_call(struct machine *machine, struct wave *wave, struct step *step)
{
    const bool calls = step->traits & TRAIT_CALL;
    const uint64_t address =
        step->traits & TRAIT_INDIRECT
            ? use_operand(machine, wave, &step->operands[calls], AS_TARGET) & ~UINT64_C(3)
            : end_of(step) + (uint64_t)step->distance;
    if (calls)
        run_get_pc(machine, wave, step);
    jump(machine, wave, step, address);
}

/* ---- Jumps that change exec ---- */

/* The top of MODE counts the entries of a stack in the first SGPRs, each a mask and an address. */
enum { FORK_DEPTH_SHIFT = 29 };

static struct reg fork_entry(const struct wave *wave, unsigned pair)
{
    return (struct reg){(uint16_t)(REG_S0 + 4 * (wave->mode >> FORK_DEPTH_SHIFT) + 2 * pair), 2, HALF_NONE};
}

/* The side with fewer lanes goes first. */
static void run_fork(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t lanes = wave_exec(wave),
                   taken = use_operand(machine, wave, step->operands, AS_CONDITION) & lanes;
    const uint64_t target = step->traits & TRAIT_INDIRECT
                                ? use_operand(machine, wave, &step->operands[1], AS_TARGET)
                                : end_of(step) + (uint64_t)step->distance;
    bool jumps = taken == lanes;
    if (taken && !jumps) {
        jumps = __builtin_popcountll(taken) <= __builtin_popcountll(lanes & ~taken);
        const uint64_t first = jumps ? taken : lanes & ~taken;
        write_scalar(machine, wave, fork_entry(wave, 0), (struct scalar){lanes & ~first, 0});
        write_scalar(machine, wave, fork_entry(wave, 1), (struct scalar){jumps ? end_of(step) : target, 0});
        write_scalar(machine, wave, exec, (struct scalar){first, 0});
        wave->mode += 1U << FORK_DEPTH_SHIFT;
    }
    if (jumps)
        jump(machine, wave, step, target);
}

static void run_join(struct machine *machine, struct wave *wave, struct step *step)
{
    if (use_operand(machine, wave, step->operands, AS_CONDITION) == wave->mode >> FORK_DEPTH_SHIFT)
        return;
    wave->mode -= 1U << FORK_DEPTH_SHIFT;
    write_scalar(machine, wave, exec, read_scalar(wave, fork_entry(wave, 0)));
    jump(machine, wave, step, use_scalar(machine, wave, fork_entry(wave, 1), AS_TARGET));
}

/* A subvector loop runs once for each half of exec that has lanes, and its register keeps the other half. */
static void run_subvector_loop(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct reg saved = step->operands[0].reg;
    const uint64_t lanes = wave_exec(wave), low = (uint32_t)lanes, high = lanes >> 32;
    bool jumps;
    if (isa_action(&step->instruction) == DOES_BEGIN_HALVES) {
        jumps = !lanes;
        if (lanes)
            write_scalar(machine, wave, saved, (struct scalar){low ? high : 0, 0});
        write_scalar(machine, wave, exec, (struct scalar){low ? low : lanes, 0});
    } else {
        const uint64_t other = use_scalar(machine, wave, saved, AS_CONDITION);
        jumps = !high && other;
        if (jumps)
            write_scalar(machine, wave, saved, (struct scalar){low, 0});
        write_scalar(machine, wave, exec,
                     (struct scalar){jumps  ? other << 32
                                     : high ? high << 32 | other
                                            : lanes,
                                     0});
    }
    if (jumps)
        jump(machine, wave, step, end_of(step) + (uint64_t)step->distance);
}

/* The debugger's conditions are never true. Returns from traps have no semantics. */
executor *bind_jump(const struct target *target, struct step *step)
{
    (void)target;
    const enum action action = isa_action(&step->instruction);
    if (!(step->traits & (TRAIT_BRANCH | TRAIT_CALL)))
        return action == DOES_GET_PC ? run_get_pc : NULL;
    isa_branch_distance(&step->instruction, &step->distance);
    if (form_encoding(step->instruction.form)->writes & HIDDEN_EXEC)
        return action == DOES_FORK ? run_fork : action == DOES_JOIN ? run_join : run_subvector_loop;
    if (step->traits & (TRAIT_CALL | TRAIT_INDIRECT))
        return step->traits & TRAIT_CALL || action == DOES_SET_PC ? run_jump_or_call : NULL;
    return step->traits & TRAIT_CONDITIONAL && !(step->traits & (TRAIT_ON_SCC | TRAIT_ON_VCC | TRAIT_ON_EXEC))
               ? run_nothing
               : run_branch;
}
