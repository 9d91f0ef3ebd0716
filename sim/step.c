/* Decodes an instruction when a wave first reaches it, so data among the code, and what is not simulated, do
 * no harm elsewhere. */
#include "isa/decode.h"
#include "sim/machine.h"

enum { MAX_STEPS = 1 << 20 };

static bool is_simulated_register(const struct operand *operand)
{
    const unsigned first = operand->reg.first;
    return operand->kind != OPERAND_REGISTER ||
           (first != REG_POPS_EXITING_WAVE_ID && first != REG_ELSEWHERE &&
            !(operand->writes && first >= REG_SHARED_BASE && first < REG_V0 && operand->field != WORD_NONE));
}

static executor *bind(const struct target *target, struct step *step, const struct operand *operands,
                      unsigned count)
{
    executor *(*const binders[])(const struct target *, struct step *) = {bind_memory, bind_jump,
                                                                          bind_control, bind_lanes, bind_alu};
    step->traits = isa_traits(&step->instruction);
    for (unsigned i = 0; i < count; i++) {
        if (!is_simulated_register(&operands[i]))
            return NULL;
    }
    executor *run = NULL;
    for (unsigned i = 0; i < COUNT_OF(binders) && !run; i++) {
        step->operand_count = (uint8_t)(count < MAX_STEP_OPERANDS ? count : MAX_STEP_OPERANDS);
        memcpy(step->operands, operands, step->operand_count * sizeof *operands);
        run = binders[i](target, step);
    }
    for (unsigned i = 0; run && i < count; i++) {
        if (operands[i].kind == OPERAND_REGISTER && operands[i].reg.first == REG_LDS_DIRECT) {
            step->then_run = run;
            return run_with_lds_direct;
        }
    }
    return run;
}

bool sim_runs(const struct target *target, const struct instruction *instruction)
{
    struct step step = {.instruction = *instruction};
    struct operand operands[MAX_OPERANDS];
    return bind(target, &step, operands, isa_operands(target, instruction, operands));
}

static void note_rows(struct machine *machine, const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || !is_vector(operand->reg))
        return;
    const unsigned end = operand->reg.first - REG_V0 + operand->reg.count;
    const unsigned ends[] = {operand->reg.first >= REG_A0 ? 0 : end, end > FILE_ROWS ? end - FILE_ROWS : 0};
    for (unsigned file = 0; file < COUNT_OF(ends); file++)
        machine->rows_used[file] =
            ends[file] > machine->rows_used[file] ? ends[file] : machine->rows_used[file];
}

static void run_off_the_end(struct machine *machine, struct wave *wave, struct step *step)
{
    machine->step = step->target;
    if (!fault(machine, wave, RUN_BOUNDS, wave_exec(wave), "the code ends after this without s_endpgm"))
        refuse_step(machine, "the code ends after this without s_endpgm");
}

static struct step *step_after(struct machine *machine, struct step *step)
{
    struct step *next = step_at(machine, step->address + step->instruction.size);
    if (next)
        return next;
    next = ARENA_NEW(machine->arena, struct step);
    *next = (struct step){.run = run_off_the_end, .target = step};
    return next;
}

static bool decode_at(const struct machine *machine, uint64_t address, struct instruction *out)
{
    const struct region *region = region_near(&machine->regions, address);
    const uint64_t offset = address - region->address;
    return region->code && offset < region->size &&
           isa_decode(machine->decoder, &machine->target, region->code + offset, region->size - offset,
                      out) != DECODED_NOTHING;
}

/* Compilers make the atomics that LDS lacks of plain loads, and then a loop whose compare-and-swap tests what
 * they guess. */
static bool loads_a_guess(const struct machine *machine, const struct step *step)
{
    enum { REACH = 100 };
    const uint64_t memory = step->traits & (TRAIT_LDS | TRAIT_FLAT);
    struct instruction next = step->instruction;
    uint64_t address = step->address;
    unsigned loaded = 0;
    for (unsigned count = 0; memory && count < REACH; count++) {
        struct transfer transfer;
        const enum action action = isa_action(&next);
        if (isa_traits(&next) & memory && transfer_bind(&machine->target, &next, &transfer)) {
            if (transfer.kind != TRANSFER_LOAD)
                return action == DOES_ATOMIC_CMPSWAP && loaded && loaded <= transfer.size;
            loaded += transfer.size * transfer.pieces;
        }
        address += next.size;
        if (action == DOES_BARRIER || action == DOES_SIGNAL_BARRIER ||
            isa_traits(&next) & (TRAIT_ENDS_PROGRAM | TRAIT_INDIRECT) || loaded > sizeof(uint64_t) ||
            !decode_at(machine, address, &next))
            break;
    }
    return false;
}

static void decode_and_run(struct machine *machine, struct wave *wave, struct step *step)
{
    if (++machine->step_count > MAX_STEPS) {
        refuse_step(machine, "the kernel reaches more than the limit of %d different instructions",
                    MAX_STEPS);
        return;
    }
    if (!decode_at(machine, step->address, &step->instruction)) {
        const struct region *region = region_near(&machine->regions, step->address);
        refuse_step(machine, "a wave reaches the dword %#010x, which is no instruction of %s in wave%u",
                    load_dword(region->code + (step->address - region->address)),
                    machine->target.processor->name, machine->lanes);
        return;
    }
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(&machine->target, &step->instruction, operands);
    step->run = bind(&machine->target, step, operands, count);
    if (!step->run) {
        refuse_step(machine, "%s is not simulated", isa_name(&step->instruction));
        return;
    }
    for (unsigned i = 0; i < count; i++)
        note_rows(machine, &operands[i]);
    const struct kernel_info *kernel = &machine->kernel;
    if (kernel_field(kernel, KD_SHARED_VGPR_COUNT) &&
        machine->rows_used[0] > kernel_allotted_vgprs(kernel->program, kernel->kernel)) {
        refuse_step(machine, "%s is not simulated on shared VGPRs", isa_name(&step->instruction));
        return;
    }
    step->loads_a_guess = machine->races.size && loads_a_guess(machine, step);
    wave->step = step->next = step_after(machine, step);
    run_step(machine, wave, step);
}

struct step *step_at(struct machine *machine, uint64_t address)
{
    struct region *region = region_near(&machine->regions, address);
    if (!region->code || address % 4 || !region_bytes(region, address, 4))
        return NULL;
    if (!region->steps)
        region->steps = ARENA_ARRAY(machine->arena, struct step *, region->size / 4 + 1);
    struct step **step = &region->steps[(address - region->address) / 4];
    if (!*step) {
        *step = ARENA_NEW(machine->arena, struct step);
        **step = (struct step){
            .run = decode_and_run, .address = address, .is_watched = is_watched(machine, address)};
    }
    return *step;
}
