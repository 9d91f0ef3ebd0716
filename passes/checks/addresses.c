/* Does an address that is added to the result of s_getpc_b64 come out at its symbol?
 *
 * A relocation measures from its own field, and s_getpc_b64 gives the address after itself. The addend has to
 * make up the difference: 4 for the low half and 12 for the high, in the usual three instructions. */
#include "passes/checks/launch.h"
#include "program/evaluate.h"

enum { LOOK_BACK = 8 };

struct half {
    const struct item *item;
    struct value value;
    int64_t field; /* its offset in the section */
};

static bool read_half(struct program *program, const struct item *item, enum action action, struct half *half)
{
    if (item->kind != ITEM_INSTRUCTION || item->instruction.pending != PENDING_LITERAL ||
        isa_action(&item->instruction) != action)
        return false;
    *half = (struct half){item, expr_evaluate(program, item->expr),
                          item->offset + isa_pending_offset(&item->instruction)};
    half->value.constant = (int32_t)half->value.constant;
    return half->value.plus && half->value.plus->name && !half->value.minus && !half->value.fault;
}

/* The s_getpc_b64 just before that gives the addition its other source, or NULL. */
static const struct item *find_get_pc(const struct target *target, const struct section *section,
                                      const struct item *addition)
{
    struct operand sources[MAX_OPERANDS], results[MAX_OPERANDS];
    isa_operands(target, &addition->instruction, sources);
    const struct operand *base = &sources[sources[1].kind == OPERAND_REGISTER ? 1 : 2];
    for (const struct item *item = addition; item > section->items.at && addition - item < LOOK_BACK;) {
        item--;
        if (item->kind == ITEM_INSTRUCTION && isa_operands(target, &item->instruction, results) &&
            results[0].writes && base->kind == OPERAND_REGISTER && covers(results, base->reg.first))
            return isa_action(&item->instruction) == DOES_GET_PC ? item : NULL;
    }
    return NULL;
}

static void check_pair(struct program *program, const struct section *section, const struct half *low)
{
    struct diags *diags = &program->job->diags;
    const bool through_got = low->value.specifier == SPECIFIER_GOTPCREL32_LO;
    const enum specifier upper = through_got ? SPECIFIER_GOTPCREL32_HI : SPECIFIER_REL32_HI;
    const char *name = low->value.plus->name->text;
    struct half high = {0};
    const bool has_high = low->item < VEC_LAST(&section->items) &&
                          read_half(program, low->item + 1, DOES_ADD_WITH_CARRY, &high);
    if (has_high && (high.value.plus != low->value.plus || high.value.specifier != upper)) {
        diag_warning(diags, WARNING_PC_RELATIVE_OFFSET, high.item->where,
                     "this is not the high half of the address above; write %s@%s", name,
                     expr_specifier_name(upper));
        diag_note(diags, low->item->where, "the low half is added here");
        return;
    }
    /* Halves that agree may well mean a place before the symbol, though not before its slot. */
    if (!through_got && has_high && high.value.constant - high.field == low->value.constant - low->field)
        return;
    const struct item *get_pc = find_get_pc(&program->target, section, low->item);
    if (!get_pc)
        return;
    const int64_t needed = low->field - (get_pc->offset + get_pc->instruction.size);
    if (through_got ? low->value.constant == needed
                    : low->value.constant >= needed || low->value.constant < 0)
        return;
    diag_warning(diags, WARNING_PC_RELATIVE_OFFSET, low->item->where,
                 "this misses %s'%s' by %" PRId64 " bytes; write %s@%s+%" PRId64,
                 through_got ? "the GOT slot of " : "", name, imaxabs(needed - low->value.constant), name,
                 expr_specifier_name(low->value.specifier), needed);
    diag_note(diags, get_pc->where, "this gives the address of the instruction after it");
}

/* The first addition starts the carry, so it must be the one with the low half. */
static void check_order(struct program *program, const struct section *section, const struct half *high)
{
    if (high->item < VEC_LAST(&section->items) && high->item[1].kind == ITEM_INSTRUCTION &&
        isa_action(&high->item[1].instruction) == DOES_ADD_WITH_CARRY)
        diag_warning(
            &program->job->diags, WARNING_PC_RELATIVE_OFFSET, high->item->where,
            "this adds the high half of '%s' to the low half of the address; write @lo here and @hi below",
            high->value.plus->name->text);
}

/* A distance is of use only in a sum with the program counter. */
static void check_bare_name(struct program *program, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION)
        return;
    const enum action action = isa_action(&item->instruction);
    struct half use;
    if (action != DOES_ADD && action != DOES_ADD_WITH_CARRY && read_half(program, item, action, &use) &&
        use.value.plus->kind == SYMBOL_LABEL && !use.value.specifier)
        diag_warning(
            &program->job->diags, WARNING_PC_RELATIVE_OFFSET, item->where,
            "this takes the distance from here to '%s', not its address or contents; add @rel32@lo+4 and "
            "@rel32@hi+12 to the result of s_getpc_b64",
            use.value.plus->name->text);
}

static void check_relocation(struct program *program, const struct section *section,
                             const struct relocation *relocation)
{
    const enum relocation_type type = relocation->type;
    const struct item *after = first_item_from(section, relocation->offset);
    if (after == section->items.at)
        return;
    struct half half;
    if (type == RELOC_REL32)
        check_bare_name(program, after - 1);
    if (!read_half(program, after - 1, DOES_ADD, &half))
        return;
    if (type == RELOC_REL32_LO || type == RELOC_GOTPCREL32_LO)
        check_pair(program, section, &half);
    else if (type == RELOC_REL32_HI || type == RELOC_GOTPCREL32_HI)
        check_order(program, section, &half);
}

void check_addresses(struct program *program)
{
    VEC_EACH (each, &program->sections) {
        const struct section *section = *each;
        if (!section->items.count)
            continue;
        VEC_EACH (relocation, &section->relocations)
            check_relocation(program, section, relocation);
    }
}
