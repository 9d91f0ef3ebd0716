/* Distances in code become references to labels: those of branches, and those added to `s_getpc_b64`.
 *
 * The latter are written from a label after the `s_getpc_b64`, as in `f@rel32@lo-.Lpc0`. That makes the same
 * relocation as the compilers' `f@rel32@lo+4`, but stays right if the sequence itself is pulled apart. */
#include "isa/operands.h"
#include "program/fixup.h"
#include "program/lifter.h"

/* How many instructions may follow `s_getpc_b64` before its result is adjusted. */
enum { SEARCH_LENGTH = 64, HALF_BITS = 32 };

/* `s_add_u32 destination, base, amount` and its kin. */
struct addition {
    struct item *item;
    struct operand amount;
    bool subtracts;
};

struct sequence {
    struct draft *draft;
    struct item *get_pc;
    uint32_t pc;
    struct symbol *pc_label;
    struct addition low, high;
};

static void lift_branch(struct lifter *lifter, struct draft *draft, struct item *item)
{
    int64_t distance;
    if (!isa_branch_distance(&item->instruction, &distance) || lift_relocation_at(draft, item->offset))
        return;
    struct spot target = {draft, item->offset + item->instruction.size + distance};
    const struct target *machine = &lifter->program->target;
    if (target.offset >= 0 && target.offset <= draft->section->size) {
        struct symbol *label = lift_label_at(lifter, draft, (uint32_t)target.offset, NAMING_LOCAL);
        item->expr = lift_symbol_expr(lifter, label, SPECIFIER_NONE, 0);
        item->as_data = item->as_data || isa_branch_needs_padding(machine, &item->instruction, distance);
    } else {
        target = lift_locate(lifter, draft->section->address + (uint64_t)target.offset);
        if (!target.draft || !(target.draft->section->flags & SHF_EXECINSTR) ||
            (uint64_t)target.offset >= target.draft->section->size ||
            isa_branch_needs_padding(machine, &item->instruction, UNKNOWN_DISTANCE))
            return;
        item->expr = lift_spot_expr(lifter, target, SPECIFIER_NONE);
    }
    item->instruction.pending = PENDING_BRANCH;
}

static bool is_register(const struct operand *operand, unsigned number)
{
    return operand->kind == OPERAND_REGISTER && operand->reg.first == number;
}

static bool writes(const struct operand *operands, unsigned count, unsigned number)
{
    for (unsigned i = 0; i < count; i++) {
        if (operands[i].kind == OPERAND_REGISTER && operands[i].writes &&
            registers_overlap(operands[i].reg, (struct reg){.first = (uint16_t)number, .count = 1}))
            return true;
    }
    return false;
}

/* The first instruction after `from` that adds to register `base`, while that still holds its value. */
static struct addition find_addition(const struct lifter *lifter, const struct draft *draft,
                                     struct item *from, unsigned base, enum opcode add, enum opcode subtract)
{
    const struct item *end = draft->code.at + draft->code.count;
    for (struct item *item = from + 1; item < end && item - from <= SEARCH_LENGTH; item++) {
        struct operand operands[MAX_OPERANDS];
        unsigned count = isa_operands(&lifter->program->target, &item->instruction, operands);
        enum opcode opcode = isa_opcode(&item->instruction);
        uint64_t traits = isa_traits(&item->instruction);
        if ((opcode == add || opcode == subtract) && is_register(&operands[1], base))
            return (struct addition){item, operands[2], opcode == subtract};
        if (opcode == add && is_register(&operands[2], base))
            return (struct addition){item, operands[1], false};
        if (writes(operands, count, base) || traits & TRAIT_ENDS_PROGRAM ||
            (traits & TRAIT_BRANCH && !(traits & TRAIT_CONDITIONAL)))
            break;
    }
    return (struct addition){0};
}

static uint32_t literal_offset(const struct item *item)
{
    return item->offset + item->instruction.size - DWORD_SIZE;
}

static struct expr *from_pc(struct lifter *lifter, struct sequence *sequence, struct expr *target)
{
    if (!sequence->pc_label)
        sequence->pc_label = lift_new_label(lifter, sequence->draft, sequence->pc, RANK_END_LABEL,
                                            arena_format(lifter->arena, ".Lpc%u", lifter->pc_count++));
    return lift_distance(lifter, target, sequence->pc_label);
}

static const struct relocation *relocation_of(const struct sequence *sequence, const struct item *item)
{
    return item ? lift_relocation_at(sequence->draft, literal_offset(item)) : NULL;
}

static void express_relocation(struct lifter *lifter, struct sequence *sequence, struct addition addition)
{
    const struct relocation *relocation = relocation_of(sequence, addition.item);
    if (!relocation || relocation->type < RELOC_GOTPCREL || relocation->type > RELOC_REL32_HI ||
        !(relocation->symbol || relocation->section) || addition.subtracts ||
        !lift_takes_expr(lifter, addition.item) || addition.amount.constant)
        return;
    struct expr *target = lift_relocation_expr(lifter, relocation, relocation->offset - sequence->pc);
    lift_set_literal(addition.item, from_pc(lifter, sequence, target));
    lift_set_expressed(sequence->draft, relocation);
}

static struct expr *operate(struct lifter *lifter, enum expr_op op, struct expr *left, int64_t right)
{
    return expr_operator(lifter->program, op, left, expr_constant(lifter->program, right, NO_LOCATION),
                         NO_LOCATION);
}

static struct expr *distance_within(struct lifter *lifter, struct sequence *sequence, uint32_t target)
{
    struct symbol *label = lift_label_at(lifter, sequence->draft, target, NAMING_LOCAL);
    return from_pc(lifter, sequence, lift_symbol_expr(lifter, label, SPECIFIER_NONE, 0));
}

/* A long branch, which needs no linker. */
static void express_within(struct lifter *lifter, struct sequence *sequence, uint32_t target)
{
    struct expr *distance = distance_within(lifter, sequence, target);
    if (sequence->low.subtracts)
        distance = lift_distance(lifter, distance->right, distance->left->symbol);
    lift_set_literal(sequence->low.item, operate(lifter, EXPR_AND, distance, UINT32_MAX));
    if (sequence->high.item && lift_takes_expr(lifter, sequence->high.item))
        lift_set_literal(sequence->high.item, operate(lifter, EXPR_SHIFT_RIGHT, distance, HALF_BITS));
}

/* Only a global symbol has a GOT slot. One that is hidden turns local again when it is linked. */
static struct symbol *got_symbol(struct lifter *lifter, struct draft *got, uint32_t slot)
{
    const struct relocation *relocation = lift_relocation_at(got, slot);
    if (relocation && relocation->symbol)
        return relocation->addend ? NULL : relocation->symbol;
    const char *name = arena_format(lifter->arena, "got_target%u", slot / ADDRESS_SIZE);
    struct symbol *symbol = names_intern_string(&lifter->program->names, name)->symbol;
    if (symbol && symbol->index >= lifter->file_symbol_count)
        return symbol;
    if (!relocation || !relocation->section) {
        symbol = lift_new_symbol(lifter, name);
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = relocation ? relocation->addend
                                   : (int64_t)load_little_endian(got->section->bytes + slot, ADDRESS_SIZE);
    } else if ((uint64_t)relocation->addend > relocation->section->size) {
        return NULL;
    } else {
        struct draft *draft = draft_of(lifter, relocation->section);
        symbol = lift_symbol_at(draft, (uint32_t)relocation->addend, NAMING_FIXED);
        if (symbol && symbol->binding != STB_LOCAL)
            return symbol;
        /* A branch to the symbol would need a relocation once that is global. */
        if (!symbol || symbol_is_temporary(symbol) || symbol->type == STT_FUNC)
            symbol = lift_new_label(lifter, draft, (uint32_t)relocation->addend, RANK_SYMBOL, name);
    }
    symbol->binding = STB_GLOBAL;
    symbol->visibility = STV_HIDDEN;
    symbol->binding_stated = symbol->exported = true;
    return symbol;
}

static bool is_got_slot(struct spot spot)
{
    const struct section *section = spot.draft->section;
    return strcmp(section->name->text, ".got") == 0 && section->bytes && spot.offset >= 0 &&
           spot.offset % ADDRESS_SIZE == 0 && spot.offset <= (int64_t)section->size - ADDRESS_SIZE;
}

static void express_linked(struct lifter *lifter, struct sequence *sequence, struct spot target)
{
    struct symbol *symbol =
        is_got_slot(target) ? got_symbol(lifter, target.draft, (uint32_t)target.offset) : NULL;
    if (symbol)
        target.draft->dropped = true;
    struct expr *low = symbol ? lift_symbol_expr(lifter, symbol, SPECIFIER_GOTPCREL32_LO, 0)
                              : lift_spot_expr(lifter, target, SPECIFIER_REL32_LO);
    lift_set_literal(sequence->low.item, from_pc(lifter, sequence, low));
    if (!sequence->high.item || !lift_takes_expr(lifter, sequence->high.item))
        return;
    struct expr *high = symbol ? lift_symbol_expr(lifter, symbol, SPECIFIER_GOTPCREL32_HI, 0)
                               : lift_spot_expr(lifter, target, SPECIFIER_REL32_HI);
    lift_set_literal(sequence->high.item, from_pc(lifter, sequence, high));
}

static void express_constants(struct lifter *lifter, struct sequence *sequence)
{
    const struct addition *low = &sequence->low, *high = &sequence->high;
    if (!lift_takes_expr(lifter, low->item) ||
        (high->item && (high->amount.kind != OPERAND_CONSTANT || high->subtracts != low->subtracts)))
        return;
    uint64_t amount = high->item
                          ? (uint64_t)high->amount.constant << HALF_BITS | (uint32_t)low->amount.constant
                          : (uint64_t)(int64_t)low->amount.constant;
    uint64_t offset = low->subtracts ? sequence->pc - amount : sequence->pc + amount;
    const struct section *section = sequence->draft->section;
    bool within = offset <= section->size;
    /* An address beyond any file is arithmetic of another kind. */
    bool linkable = lifter->program->linked && !low->subtracts && (int64_t)amount == (int32_t)amount;
    const struct symbol *named =
        within ? lift_symbol_at(sequence->draft, (uint32_t)offset, NAMING_FIXED) : NULL;
    struct spot target = linkable ? lift_locate(lifter, section->address + offset) : (struct spot){0};
    if (target.draft && (target.draft != sequence->draft || (named && named->type != STT_NOTYPE)))
        express_linked(lifter, sequence, target);
    else if (within)
        express_within(lifter, sequence, (uint32_t)offset);
}

/* Kernel generators put the distance in a register first: `s_add_i32 s2, label, 4`. */
static void express_through_register(struct lifter *lifter, struct sequence *sequence)
{
    for (struct item *item = sequence->get_pc + 1; item < sequence->low.item; item++) {
        struct operand operands[MAX_OPERANDS];
        if (isa_opcode(&item->instruction) != OP_S_ADD_I32)
            continue;
        isa_operands(&lifter->program->target, &item->instruction, operands);
        if (!is_register(&operands[0], sequence->low.amount.reg.first) ||
            operands[1].kind != OPERAND_CONSTANT || operands[2].kind != OPERAND_CONSTANT ||
            relocation_of(sequence, item) || !lift_takes_expr(lifter, item))
            continue;
        int64_t distance = (int64_t)operands[1].constant + operands[2].constant;
        int64_t literal =
            (int32_t)load_little_endian(sequence->draft->section->bytes + literal_offset(item), DWORD_SIZE);
        int64_t target = sequence->pc + distance;
        if (target >= 0 && target <= sequence->draft->section->size &&
            (!sequence->low.subtracts || distance < 0))
            lift_set_literal(item, lift_sum(lifter, distance_within(lifter, sequence, (uint32_t)target),
                                            literal - distance));
    }
}

static void lift_sequence(struct lifter *lifter, struct draft *draft, struct item *get_pc)
{
    struct operand operands[MAX_OPERANDS];
    isa_operands(&lifter->program->target, &get_pc->instruction, operands);
    unsigned base = operands[0].reg.first;
    struct sequence sequence = {
        .draft = draft,
        .get_pc = get_pc,
        .pc = get_pc->offset + get_pc->instruction.size,
        .low = find_addition(lifter, draft, get_pc, base, OP_S_ADD_U32, OP_S_SUB_U32),
        .high = find_addition(lifter, draft, get_pc, base + 1, OP_S_ADDC_U32, OP_S_SUBB_U32),
    };
    if (!sequence.low.item)
        return;
    if (relocation_of(&sequence, sequence.low.item) || relocation_of(&sequence, sequence.high.item)) {
        express_relocation(lifter, &sequence, sequence.low);
        express_relocation(lifter, &sequence, sequence.high);
    } else if (sequence.low.amount.kind == OPERAND_REGISTER) {
        express_through_register(lifter, &sequence);
    } else {
        express_constants(lifter, &sequence);
    }
}

void lift_addresses(struct lifter *lifter, struct draft *draft)
{
    VEC_EACH (item, &draft->code) {
        if (isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL))
            lift_branch(lifter, draft, item);
        else if (isa_opcode(&item->instruction) == OP_S_GETPC_B64)
            lift_sequence(lifter, draft, item);
    }
}
