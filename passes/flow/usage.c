#include "passes/flow/usage.h"

#include "isa/effects/abi.h"
#include "isa/effects/roles.h"
#include "passes/flow/words.h"

enum { BUFFER_DWORDS = 4 };

static inline bool raise_peak(struct peak *peak, uint32_t count, const struct item *item)
{
    if (count <= peak->count)
        return false;
    *peak = (struct peak){count, item};
    return true;
}

static inline bool note_first(const struct item **first, const struct item *item)
{
    if (*first || !item)
        return false;
    *first = item;
    return true;
}

static inline void add_instruction(struct usage *usage, const struct instruction *code,
                                   struct footprint footprint, const struct item *item)
{
    const struct encoding *encoding = form_encoding(code->form);
    raise_peak(&usage->sgprs, footprint.sgprs, item);
    raise_peak(&usage->vgprs, footprint.vgprs, item);
    raise_peak(&usage->agprs, footprint.agprs, item);
    if (!usage->vcc && (footprint.vcc || (encoding->reads | encoding->writes) & HIDDEN_VCC))
        usage->vcc = item;
    if (footprint.flat_scratch)
        note_first(&usage->flat_scratch, item);
    if (touches_lds(encoding->traits))
        note_first(&usage->lds, item);
    if (encoding->traits & TRAIT_SCRATCH)
        note_first(&usage->scratch, item);
    if (encoding->traits & TRAIT_INDEXES_REGISTERS)
        note_first(&usage->indexing, item);
    usage->wave_sizes |= code->wave_size;
}

void usage_add(struct usage *usage, const struct item *instruction)
{
    add_instruction(usage, &instruction->instruction, instruction->instruction.footprint, instruction);
}

bool usage_join(struct usage *usage, const struct usage *more)
{
    bool grew = raise_peak(&usage->sgprs, more->sgprs.count, more->sgprs.item);
    grew |= raise_peak(&usage->vgprs, more->vgprs.count, more->vgprs.item);
    grew |= raise_peak(&usage->agprs, more->agprs.count, more->agprs.item);
    grew |= raise_peak(&usage->shift_vgprs, more->shift_vgprs.count, more->shift_vgprs.item);
    grew |= note_first(&usage->vcc, more->vcc);
    grew |= note_first(&usage->flat_scratch, more->flat_scratch);
    grew |= note_first(&usage->lds, more->lds);
    grew |= note_first(&usage->scratch, more->scratch);
    grew |= note_first(&usage->indexing, more->indexing);
    grew |= note_first(&usage->undecoded, more->undecoded);
    grew |= note_first(&usage->new_buffer, more->new_buffer);
    grew |= more->jumps_anywhere && !usage->jumps_anywhere;
    usage->jumps_anywhere |= more->jumps_anywhere;
    return grew;
}

/* A vector instruction that was decoded loosely may have none yet. */
static struct footprint find_footprint(const struct target *target, const struct instruction *code)
{
    struct footprint footprint = code->footprint;
    if (footprint.sgprs || footprint.vgprs || footprint.agprs || !(isa_traits(code) & TRAIT_VALU))
        return footprint;
    struct operand operands[MAX_OPERANDS];
    for (unsigned i = isa_operands(target, code, operands); i--;) {
        if (operands[i].kind == OPERAND_REGISTER && operands[i].field != WORD_NONE)
            footprint_add(&footprint, operands[i].reg);
    }
    return footprint;
}

bool replaces_buffer(const struct instruction *code, const struct operand *operand)
{
    return operand->writes && (covers(operand, REG_STACK_DESCRIPTOR + BUFFER_DWORDS - 1) ||
                               (covers(operand, REG_STACK_DESCRIPTOR) && isa_action(code) != DOES_ADD));
}

/* Only what may write a low SGPR is decoded. */
static bool makes_new_buffer(const struct target *target, const struct instruction *code)
{
    const uint64_t traits = isa_traits(code);
    if (traits & TRAIT_SALU ? isa_field(code, WORD_SDST) >= REG_STACK_DESCRIPTOR + BUFFER_DWORDS - REG_S0
                            : !(traits & TRAIT_SMEM) && isa_action(code) != DOES_READ_LANE &&
                                  isa_action(code) != DOES_READ_FIRST_LANE)
        return false;
    struct operand operands[MAX_OPERANDS];
    return isa_operands(target, code, operands) && replaces_buffer(code, operands);
}

void usage_add_decoded(struct usage *usage, const struct target *target, const struct instruction *code,
                       const struct item *item)
{
    add_instruction(usage, code, find_footprint(target, code), item);
    raise_peak(&usage->shift_vgprs, isa_vgprs_for_shift(target, code), item);
    if (!usage->new_buffer && makes_new_buffer(target, code))
        usage->new_buffer = item;
}

struct survey {
    const struct call_graph *graph;
    struct usage *usages;
    enum callees callees;
};

static void add_routine(struct survey *survey, struct usage *usage, const struct routine *routine)
{
    struct target target = routine->program->target;
    const struct item *items = routine->section->items.at;
    if (routine->words)
        *usage = routine->words->usage;
    VEC_EACH (call, &routine->calls)
        usage->jumps_anywhere |= call->callee == survey->graph->anywhere && !call->returns;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        if (item->kind == ITEM_INSTRUCTION) {
            target.wave_size = item->instruction.wave_size;
            usage_add_decoded(usage, &target, &item->instruction, item);
        }
    }
}

static bool pass_up(void *context, const struct call *call)
{
    const struct survey *survey = context;
    const enum certainty certainty = call_certainty(survey->graph, call);
    const bool counts = survey->callees == POSSIBLE_CALLEES
                            ? certainty != NEVER
                            : certainty == SURELY && call->callee != survey->graph->anywhere;
    return counts && usage_join(&survey->usages[call->caller], &survey->usages[call->callee]);
}

struct usage *find_usages(const struct call_graph *graph, enum callees callees)
{
    struct survey survey = {graph, ARENA_ARRAY(graph->arena, struct usage, graph->routines.count), callees};
    for (uint32_t index = 0; index < graph->anywhere; index++)
        add_routine(&survey, &survey.usages[index], &graph->routines.at[index]);
    call_graph_settle(graph, pass_up, &survey);
    return survey.usages;
}
