#include "passes/flow/usage.h"

#include "isa/effects/roles.h"
#include "passes/flow/data.h"
#include "program/layout.h"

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

struct survey {
    const struct call_graph *graph;
    struct usage *usages;
    enum callees callees;
};

static bool is_word(const struct item *item)
{
    return item_is_data(item) || (item->kind == ITEM_FILL && item->fill.pattern);
}

/* Reads the data from `item` on as instructions, for as long as they run on. Returns the item after it. */
static const struct item *add_words(struct usage *usage, const struct routine *routine,
                                    const struct item *item, struct target target)
{
    const struct section *section = routine->section;
    const struct item *const last = section->items.at + routine->end_item, *end = item;
    while (end < last && is_word(end))
        end++;
    const uint32_t limit = end[-1].offset + (uint32_t)item_size(&end[-1], end[-1].offset);
    struct item decoded = {.kind = ITEM_INSTRUCTION};
    struct instruction *code = &decoded.instruction;
    for (uint32_t at = item->offset; at < limit; at += code->size) {
        while (item + 1 < end && item[1].offset <= at)
            item++;
        if (!decode_data(routine->map, section, &target, item, at, code) || code->size > limit - at)
            break;
        add_instruction(usage, code, find_footprint(&target, code), item);
        if (!item_runs_on(&decoded))
            break;
    }
    return end;
}

static void add_routine(struct survey *survey, struct usage *usage, const struct routine *routine)
{
    struct target target = routine->program->target;
    const struct item *items = routine->section->items.at;
    VEC_EACH (call, &routine->calls)
        usage->jumps_anywhere |= call->callee == survey->graph->anywhere && !call->returns;
    /* After a jump, data is most likely a table. */
    bool is_code = routine->starts_function || routine->callers.count;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        if (item->kind == ITEM_INSTRUCTION) {
            target.wave_size = item->instruction.wave_size;
            add_instruction(usage, &item->instruction, find_footprint(&target, &item->instruction), item);
            raise_peak(&usage->shift_vgprs, isa_vgprs_for_shift(&target, &item->instruction), item);
            is_code = item_runs_on(item);
        } else if (item->kind == ITEM_LABEL) {
            is_code |= routine->managed && item->label->used;
        } else if (is_code && is_word(item)) {
            item = add_words(usage, routine, item, target) - 1;
        }
    }
}

static bool pass_up(void *context, const struct call *call)
{
    const struct survey *survey = context;
    return (survey->callees == POSSIBLE_CALLEES || call->callee != survey->graph->anywhere) &&
           usage_join(&survey->usages[call->caller], &survey->usages[call->callee]);
}

struct usage *find_usages(const struct call_graph *graph, enum callees callees)
{
    struct survey survey = {graph, ARENA_ARRAY(graph->arena, struct usage, graph->routines.count), callees};
    for (uint32_t index = 0; index < graph->anywhere; index++)
        add_routine(&survey, &survey.usages[index], &graph->routines.at[index]);
    call_graph_settle(graph, pass_up, &survey);
    return survey.usages;
}
