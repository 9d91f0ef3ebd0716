/* Is the high half of a 64-bit multiply-add used, where the processor may spoil it?
 *
 * On gfx11.0 the low half is written before the addend's high half is read. Compilers let the two share a
 * VGPR when they want 32 bits, and the spoilt half may then ride along in other 64-bit operands. */
#include "passes/checks/checked.h"
#include "program/packing.h"
#include "program/readers.h"

static bool uses_for_certain(const struct program *program, const struct item *reader, unsigned reg)
{
    struct operand_list operands;
    item_operands(program, reader, &operands);
    return !(isa_traits(&reader->instruction) & TRAIT_VALU) ||
           operand_reading(&operands, reg)->reg.count == 1;
}

/* The register that is both the result's low half and the addend's high half, or 0. */
static unsigned shared_register(const struct program *program, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION || isa_action(&item->instruction) != DOES_WIDE_MULTIPLY_ADD)
        return 0;
    struct operand_list operands;
    item_operands(program, item, &operands);
    const unsigned low = operands.at[0].reg.first;
    const struct operand *addend = operand_reading(&operands, low - 1);
    return addend && addend->field == WORD_SRC2 && covers(addend, low) ? low : 0;
}

static bool has_overlap(const struct program *program)
{
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (shared_register(program, item))
                return true;
        }
    }
    return false;
}

static void check_overlap(struct reader_search *search, const struct item *item, unsigned low)
{
    const struct readers readers = find_readers(search, item, low + 1);
    VEC_EACH (reader, &readers.all) {
        if (!uses_for_certain(search->program, *reader, low + 1))
            continue;
        struct diags *diags = &search->program->job->diags;
        diag_warning(diags, WARNING_UNDEFINED_RESULT, item->where,
                     "%s may write v%u before it has read it as the addend's high half; use exactly the same "
                     "registers for addend and result, or none in common",
                     search->program->target.processor->name, low - REG_V0);
        diag_note(diags, (*reader)->where, "the result's high half is used here");
        return;
    }
}

void check_overlaps(struct program *program)
{
    if (!target_has(&program->target, FEATURE_WIDE_MAD_BUG) || !has_overlap(program))
        return;
    program_unpack(program);
    struct arena *arena = arena_child(&program->job->arena);
    VEC_EACH (section, &program->sections) {
        struct reader_search search =
            reader_search_start(program, *section, (*section)->items.at, (*section)->items.count, arena);
        VEC_EACH (item, &(*section)->items) {
            const unsigned low = shared_register(program, item);
            if (low)
                check_overlap(&search, item, low);
        }
    }
    arena_reset(arena);
}
