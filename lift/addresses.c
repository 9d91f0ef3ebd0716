/* Distances in code become references to labels: those of branches, and those added to `s_getpc_b64`.
 *
 * The latter are written from a label after the `s_getpc_b64`, as in `f@rel32@lo-.Lpc0`. That makes the same
 * relocation as the compilers' `f@rel32@lo+4`, but stays right if the sequence itself is pulled apart. */
#include "lift/operands.h"
#include "program/fixup.h"

enum { HALF_BITS = 32 };

struct sequence {
    struct draft *draft;
    struct pc_sequence found;
};

static void lift_branch(struct lifter *lifter, struct draft *draft, struct item *item)
{
    int64_t distance;
    const struct relocation *relocation = lift_relocation_at(draft, item->offset);
    if (relocation)
        lift_add_landing(lifter, draft, item, lift_relocation_target(lifter, relocation, 0));
    if (relocation || !isa_branch_distance(&item->instruction, &distance))
        return;
    struct spot target = {draft, item->offset + item->instruction.size + distance};
    const struct target *machine = &lifter->program->target;
    if (target.offset >= 0 && target.offset <= draft->section->size) {
        struct symbol *label = lift_label_at(lifter, draft, (uint32_t)target.offset, NAMING_LOCAL);
        item->expr = lift_symbol_expr(lifter, label, SPECIFIER_NONE, 0);
        lift_add_jump(lifter, draft, item->offset, (uint32_t)target.offset);
        item->as_data = item->as_data || isa_branch_needs_padding(machine, &item->instruction, distance);
        if (item->as_data)
            lift_pin_distance(lifter, draft, item, lift_pin_instruction(lifter, draft, item),
                              (uint32_t)target.offset);
    } else {
        target = lift_locate(lifter, draft->section->address + (uint64_t)target.offset);
        if (!target.draft || !(target.draft->section->flags & SHF_EXECINSTR) ||
            (uint64_t)target.offset >= target.draft->section->size ||
            isa_branch_needs_padding(machine, &item->instruction, UNKNOWN_DISTANCE)) {
            lift_lose_track(lifter, draft, item);
            return;
        }
        item->expr = lift_spot_expr(lifter, target, SPECIFIER_NONE);
    }
    item->instruction.pending = PENDING_BRANCH;
    if (target.draft != draft || isa_traits(&item->instruction) & TRAIT_CALL)
        lift_add_landing(lifter, draft, item, target);
}

static struct item *holder_of(const struct sequence *sequence, const struct pc_half *half)
{
    return half->holder ? sequence->draft->code.at + (half->holder - sequence->draft->code.at) : NULL;
}

static bool takes_expr(const struct lifter *lifter, const struct pc_half *half)
{
    return half->holder && lift_takes_expr(lifter, half->holder);
}

/* The holder then gives `amount`, with its bias. */
static void set_amount(struct lifter *lifter, const struct sequence *sequence, const struct pc_half *half,
                       struct expr *amount)
{
    lift_set_literal(holder_of(sequence, half), lift_sum(lifter, amount, -half->bias));
}

static struct symbol *pc_label(struct lifter *lifter, const struct sequence *sequence)
{
    return lift_pc_label(lifter, sequence->draft, sequence->found.pc);
}

static struct expr *from_pc(struct lifter *lifter, struct sequence *sequence, struct expr *target)
{
    return lift_distance(lifter, target, pc_label(lifter, sequence));
}

static const struct relocation *relocation_of(const struct sequence *sequence, const struct pc_half *half)
{
    return half->holder ? lift_relocation_at(sequence->draft, literal_offset(half->holder)) : NULL;
}

/* What is loaded from a GOT slot is an address like any sum. */
static void add_loaded_pointers(struct lifter *lifter, struct draft *draft, const struct item *addition,
                                struct spot target)
{
    const struct readers readers = find_readers(&draft->search, addition, result_register(lifter, addition));
    VEC_EACH (reader, &readers.all) {
        if (target.draft && isa_traits(&(*reader)->instruction) & TRAIT_LOAD)
            *VEC_PUSH(lifter->arena, &lifter->pointers) =
                (struct code_pointer){draft, *reader, .target = target};
    }
    arena_release(lifter->scratch, readers.all.at);
}

/* Returns the place that the sum leads to. */
static struct spot express_relocation(struct lifter *lifter, struct sequence *sequence,
                                      const struct pc_half *half)
{
    const struct relocation *relocation = relocation_of(sequence, half);
    if (!relocation)
        return (struct spot){0};
    const int64_t bias = (int64_t)relocation->offset - sequence->found.pc - half->bias;
    const struct spot target = lift_relocation_target(lifter, relocation, bias);
    /* Without a specifier, a distance within the section would make no relocation. */
    const bool is_spelt =
        (relocation->type >= RELOC_GOTPCREL && relocation->type <= RELOC_REL32_HI) ||
        (relocation->type == RELOC_REL32 && target.draft && target.draft != sequence->draft);
    if (is_spelt && (relocation->symbol || relocation->section) && takes_expr(lifter, half) &&
        !half->number) {
        set_amount(lifter, sequence, half,
                   from_pc(lifter, sequence, lift_relocation_expr(lifter, relocation, bias)));
        lift_set_expressed(sequence->draft, relocation);
    } else {
        lift_pin_instruction(lifter, sequence->draft, half->holder);
        lift_pin_distance(lifter, sequence->draft, half->holder, pc_label(lifter, sequence),
                          half->holder->offset);
    }
    if (relocation->type == RELOC_GOTPCREL32_LO || relocation->type == RELOC_GOTPCREL)
        add_loaded_pointers(lifter, sequence->draft, half->addition, target);
    return relocation->type == RELOC_REL32_LO || relocation->type == RELOC_REL32 ? target : (struct spot){0};
}

static struct expr *operate(struct lifter *lifter, enum expr_op op, struct expr *left, int64_t right)
{
    return expr_operator(lifter->program, op, left, expr_constant(lifter->program, right, NO_LOCATION),
                         NO_LOCATION);
}

/* The two directions of a long branch share their distance. */
static bool goes_both_ways(const struct sequence *sequence, const struct pc_sum *sum)
{
    VEC_EACH (other, &sequence->found.sums) {
        if (other->low.holder == sum->low.holder && other->loses_sign)
            return true;
    }
    return false;
}

/* A long branch, which needs no linker. An inline constant has no room for another distance. */
static void express_within(struct lifter *lifter, struct sequence *sequence, const struct pc_sum *sum,
                           uint32_t target)
{
    if (!takes_expr(lifter, &sum->low)) {
        lift_pin_distance(lifter, sequence->draft, sum->low.holder, pc_label(lifter, sequence), target);
        return;
    }
    struct symbol *label = lift_label_at(lifter, sequence->draft, target, NAMING_LOCAL);
    struct expr *distance = from_pc(lifter, sequence, lift_symbol_expr(lifter, label, SPECIFIER_NONE, 0));
    if (sum->subtracts)
        distance = lift_distance(lifter, distance->right, label);
    const bool is_direct = sum->low.holder == sum->low.addition;
    set_amount(lifter, sequence, &sum->low,
               is_direct ? operate(lifter, EXPR_AND, distance, UINT32_MAX) : distance);
    if (is_direct && takes_expr(lifter, &sum->high))
        set_amount(lifter, sequence, &sum->high, operate(lifter, EXPR_SHIFT_RIGHT, distance, HALF_BITS));
    else if (!goes_both_ways(sequence, sum))
        lift_pin_order(lifter, sequence->draft, sum->low.addition, pc_label(lifter, sequence), target);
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

static void express_linked(struct lifter *lifter, struct sequence *sequence, const struct pc_sum *sum,
                           struct spot target)
{
    struct symbol *symbol =
        is_got_slot(target) ? got_symbol(lifter, target.draft, (uint32_t)target.offset) : NULL;
    if (symbol) {
        lifter->got = target.draft;
        lifter->got->dropped = true;
        const struct relocation *slot = lift_relocation_at(target.draft, (uint32_t)target.offset);
        if (slot)
            add_loaded_pointers(lifter, sequence->draft, sum->low.addition,
                                lift_relocation_target(lifter, slot, 0));
    }
    struct expr *low = symbol ? lift_symbol_expr(lifter, symbol, SPECIFIER_GOTPCREL32_LO, 0)
                              : lift_spot_expr(lifter, target, SPECIFIER_REL32_LO);
    set_amount(lifter, sequence, &sum->low, from_pc(lifter, sequence, low));
    if (!takes_expr(lifter, &sum->high)) {
        if (target.draft == sequence->draft && (uint64_t)target.offset <= target.draft->section->size)
            lift_pin_order(lifter, target.draft, sum->low.addition, pc_label(lifter, sequence),
                           (uint32_t)target.offset);
        else if (symbol) /* the new GOT may lie on the other side */
            lift_lose_track(lifter, sequence->draft, sum->low.addition);
        lifter->keeps_addresses |= target.draft != sequence->draft;
        return;
    }
    struct expr *high = symbol ? lift_symbol_expr(lifter, symbol, SPECIFIER_GOTPCREL32_HI, 0)
                               : lift_spot_expr(lifter, target, SPECIFIER_REL32_HI);
    set_amount(lifter, sequence, &sum->high, from_pc(lifter, sequence, high));
}

/* Returns the place that the sum leads to. */
static struct spot express_numbers(struct lifter *lifter, struct sequence *sequence, const struct pc_sum *sum)
{
    struct draft *draft = sequence->draft;
    const int64_t distance = pc_sum_distance(sum, sum->low.number, sum->high.number);
    const uint64_t offset = sequence->found.pc + (uint64_t)distance;
    const bool within = offset <= draft->section->size;
    /* An address beyond any file is arithmetic of another kind. */
    const bool linkable = lifter->program->linked && !sum->subtracts && distance == (int32_t)distance &&
                          takes_expr(lifter, &sum->low);
    const struct symbol *named = within ? lift_symbol_at(draft, (uint32_t)offset, NAMING_FIXED) : NULL;
    struct spot target = linkable ? lift_locate(lifter, draft->section->address + offset) : (struct spot){0};
    if (target.draft && (target.draft != draft || (named && named->type != STT_NOTYPE))) {
        express_linked(lifter, sequence, sum, target);
        return target.draft->dropped ? (struct spot){0} : target;
    }
    if (!within) {
        lift_lose_track(lifter, draft, sum->low.addition);
        return (struct spot){0};
    }
    express_within(lifter, sequence, sum, (uint32_t)offset);
    return (struct spot){draft, (int64_t)offset};
}

static void lift_sum_of_pc(struct lifter *lifter, struct sequence *sequence, const struct pc_sum *sum)
{
    struct draft *draft = sequence->draft;
    struct code_pointer pointer = {.draft = draft, .writer = sum->low.addition};
    const struct pc_sum *first = first_sum_with_holder(&sequence->found, sum);
    if (!sum->low.holder)
        return;
    draft->is_followed[sum->low.addition - draft->code.at] = true;
    if (first != sum && first->subtracts == sum->subtracts)
        return;
    if (sum->low.holder->expr || sum->low.is_doubtful) {
        lift_lose_track(lifter, draft, sum->low.addition);
    } else if (relocation_of(sequence, &sum->low) || relocation_of(sequence, &sum->high)) {
        pointer.target = express_relocation(lifter, sequence, &sum->low);
        express_relocation(lifter, sequence, &sum->high);
    } else {
        pointer.target = express_numbers(lifter, sequence, sum);
    }
    if (pointer.target.draft)
        *VEC_PUSH(lifter->arena, &lifter->pointers) = pointer;
}

static void lift_sequence(struct lifter *lifter, struct draft *draft, const struct item *get_pc)
{
    struct sequence sequence = {.draft = draft, .found = find_pc_sequence(&draft->search, get_pc)};
    if (sequence.found.is_lost || (sequence.found.other_uses.count && is_get_pc(get_pc)))
        lift_lose_track(lifter, draft, get_pc);
    *VEC_PUSH(lifter->arena, &lifter->pointers) =
        (struct code_pointer){draft, get_pc, {draft, sequence.found.pc}, .is_pc = true};
    VEC_EACH (sum, &sequence.found.sums)
        lift_sum_of_pc(lifter, &sequence, sum);
}

void lift_addresses(struct lifter *lifter, struct draft *draft)
{
    draft->is_followed = ARENA_ARRAY(lifter->scratch, bool, draft->code.count);
    draft->search = reader_search_start(lifter->program, draft->section, draft->code.at, draft->code.count,
                                        lifter->scratch);
    VEC_EACH (item, &draft->code) {
        const uint64_t traits = isa_traits(&item->instruction);
        if (traits & TRAIT_CALL)
            *VEC_PUSH(lifter->scratch, &draft->calls) = item;
        if (traits & TRAIT_INDIRECT)
            *VEC_PUSH(lifter->scratch, &draft->indirect_jumps) = item;
        else if (traits & (TRAIT_BRANCH | TRAIT_CALL))
            lift_branch(lifter, draft, item);
        if (is_get_pc(item) || (traits & TRAIT_CALL && !(traits & TRAIT_INDIRECT)))
            lift_sequence(lifter, draft, item);
    }
}
