/* Does an address that is added to the result of s_getpc_b64 come out at its symbol?
 *
 * A relocation measures from its own field, and s_getpc_b64 gives the address after itself. The addend has to
 * make up the difference: 4 for the low half and 12 for the high, in the usual three instructions. */
#include "passes/checks/checked.h"
#include "program/evaluate.h"
#include "program/fixup.h"
#include "program/pc_sequence.h"

struct half {
    const struct item *item;
    struct value value;
    int64_t gap;  /* from the program counter to its literal */
    int64_t miss; /* how far past the symbol the sum comes out */
};

static bool read_half(struct program *program, const struct pc_half *found, uint32_t pc, struct half *half)
{
    const struct item *item = found->holder;
    if (!item || item->instruction.pending != PENDING_LITERAL)
        return false;
    const struct value value = expr_evaluate(program, item->expr);
    const int64_t literal = literal_offset(item), from = value.minus ? value.minus->value : literal;
    *half = (struct half){item, value, literal - pc, (int32_t)value.constant + found->bias + pc - from};
    return value.plus && value.plus->name && !value.fault;
}

static bool is_low_half(const struct half *half)
{
    return half->value.specifier == SPECIFIER_REL32_LO || half->value.specifier == SPECIFIER_GOTPCREL32_LO;
}

static bool is_high_half(const struct half *half)
{
    return half->value.specifier == SPECIFIER_REL32_HI || half->value.specifier == SPECIFIER_GOTPCREL32_HI;
}

/* The high half of another symbol's distance is often the same, but a low half never is. */
static bool check_high_half(struct diags *diags, const struct half *low, const struct half *high)
{
    const enum specifier upper =
        low->value.specifier == SPECIFIER_GOTPCREL32_LO ? SPECIFIER_GOTPCREL32_HI : SPECIFIER_REL32_HI;
    if (high->value.plus == low->value.plus && high->value.specifier == upper)
        return true;
    diag_report(diags, is_low_half(high) ? LEVEL_HARM : LEVEL_DOUBT, WARNING_PC_RELATIVE_OFFSET,
                high->item->where, "this is not the high half of the address above; write %s@%s",
                low->value.plus->name->text, expr_specifier_name(upper));
    diag_note(diags, low->item->where, "the low half is added here");
    return false;
}

/* What lies near a GOT slot is the linker's, so the sum's readers have to make up for a miss. Returns whether
 * all of them do, and lowers the level if some may. */
static bool is_made_up(struct reader_search *search, const struct item *addition, int64_t miss,
                       enum fault_level *level)
{
    struct operand_list operands;
    item_operands(search->program, addition, &operands);
    const struct readers readers = find_readers(search, addition, operands.at[0].reg.first);
    bool is_unclear = readers.gave_up || readers.jump;
    VEC_EACH (reader, &readers.all) {
        const struct instruction *code = &(*reader)->instruction;
        item_operands(search->program, *reader, &operands);
        bool is_plain_load = isa_traits(code) & TRAIT_SMEM;
        for (unsigned i = 2; i < operands.count; i++)
            is_plain_load &= operands.at[i].kind == OPERAND_CONSTANT || covers(&operands.at[i], REG_NULL);
        if (is_plain_load ? isa_memory_offset(code) != -miss : isa_traits(code) & TRAIT_INDIRECT)
            return false;
        is_unclear |= !is_plain_load;
    }
    *level = is_unclear ? LEVEL_DOUBT : LEVEL_HARM;
    return readers.all.count && !is_unclear;
}

/* A sum may well mean a place near a symbol. */
static void check_addend(struct reader_search *search, const struct item *get_pc, const struct item *addition,
                         const struct half *low, const struct half *high)
{
    struct diags *diags = &search->program->job->diags;
    const bool through_got = low->value.specifier == SPECIFIER_GOTPCREL32_LO;
    const char *name = low->value.plus->name->text;
    enum fault_level level = through_got ? LEVEL_HARM : LEVEL_DOUBT;
    if (through_got ? !low->miss || is_made_up(search, addition, low->miss, &level)
                    : low->miss >= 0 || low->miss < -low->gap || (high && high->miss == low->miss))
        return;
    diag_report(diags, level, WARNING_PC_RELATIVE_OFFSET, low->item->where,
                "this misses %s'%s' by %" PRId64 " bytes; write %s@%s+%" PRId64,
                through_got ? "the GOT slot of " : "", name, imaxabs(low->miss), name,
                expr_specifier_name(low->value.specifier), low->gap);
    diag_note(diags, get_pc->where, "this gives the address of the instruction after it");
}

static void check_sum(struct reader_search *search, const struct pc_sequence *sequence,
                      const struct pc_sum *sum)
{
    struct program *program = search->program;
    struct diags *diags = &program->job->diags;
    struct half low, high;
    if (sum->subtracts || sum->low.is_doubtful || !read_half(program, &sum->low, sequence->pc, &low))
        return;
    const bool has_high = read_half(program, &sum->high, sequence->pc, &high);
    if (is_high_half(&low) && sum->high.addition)
        diag_harm(
            diags, WARNING_PC_RELATIVE_OFFSET, low.item->where,
            "this adds the high half of '%s' to the low half of the address; write @lo here and @hi below",
            low.value.plus->name->text);
    else if (is_low_half(&low) && (!has_high || check_high_half(diags, &low, &high)))
        check_addend(search, sequence->get_pc, sum->low.addition, &low, has_high ? &high : NULL);
}

/* A distance is of use only in a sum with the program counter. */
static void check_bare_name(struct program *program, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION)
        return;
    const enum action action = isa_action(&item->instruction);
    struct half use;
    const bool adds =
        isa_traits(&item->instruction) & TRAIT_SALU && (action == DOES_ADD || action == DOES_ADD_WITH_CARRY);
    if (!adds && read_half(program, &(struct pc_half){.holder = item}, 0, &use) &&
        use.value.plus->kind == SYMBOL_LABEL && !use.value.minus && !use.value.specifier)
        diag_warning(
            &program->job->diags, WARNING_PC_RELATIVE_OFFSET, item->where,
            "this takes the distance from here to '%s', not its address or contents; add @rel32@lo+4 and "
            "@rel32@hi+12 to the result of s_getpc_b64",
            use.value.plus->name->text);
}

/* An object names a local label by its section, so the label's offset is added to the address of the slot. */
static void check_got_slot(struct program *program, const struct item *item)
{
    const struct value value = expr_evaluate(program, item->expr);
    if (!value.plus || value.fault ||
        (value.specifier != SPECIFIER_GOTPCREL32_LO && value.specifier != SPECIFIER_GOTPCREL))
        return;
    struct relocation relocation = {.symbol = value.plus, .addend = value.constant};
    relocation_choose_target(&relocation);
    if (relocation.section && value.plus->value)
        diag_harm(&program->job->diags, WARNING_GOT_OF_LOCAL, item->where,
                  "a local label has no GOT slot, so this reads past the slot of '%s'; write @rel32 instead",
                  relocation.section->name->text);
}

static void check_section(struct program *program, const struct section *section, struct arena *arena)
{
    struct reader_search search =
        reader_search_start(program, section, section->items.at, section->items.count, arena);
    VEC_EACH (item, &section->items) {
        if (item->expr)
            check_got_slot(program, item);
        if (!is_get_pc(item))
            continue;
        const struct pc_sequence sequence = find_pc_sequence(&search, item);
        VEC_EACH (sum, &sequence.sums)
            check_sum(&search, &sequence, sum);
    }
    VEC_EACH (relocation, &section->relocations) {
        const struct item *after = first_item_from(section, relocation->offset);
        if (relocation->type == RELOC_REL32 && after != section->items.at)
            check_bare_name(program, after - 1);
    }
}

void check_addresses(struct program *program)
{
    struct arena *arena = arena_child(&program->job->arena);
    VEC_EACH (section, &program->sections) {
        if ((*section)->items.count && (*section)->relocations.count)
            check_section(program, *section, arena);
    }
    arena_reset(arena);
}
