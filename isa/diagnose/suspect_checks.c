/* Operands and modifiers that are each allowed, but that together do not do what they say. The tables name
 * these checks like any other; none refuses a form. */
#include <inttypes.h>

#include "isa/diagnose/suspect.h"

check_function check_separate_result, check_separate_addend, check_early_low_half, check_wide_result,
    check_short_shift, check_clause_length, check_unswapped_halves, check_packed_literal, check_mixed_literal,
    check_dword_offset, check_unused_offset, check_independent_halves, check_pseudo_scalar,
    check_ignored_counts;

/* Results that are written while the sources are still being read */

static void warn_of_overlap(struct encoder *encoder, const struct placed *source, bool may_accumulate)
{
    struct reg result = encoder->placed[0].reg;
    bool is_addend = may_accumulate && source->slot->word == WORD_SRC2 && source->reg.count == result.count;
    if (source->kind != PLACED_REGISTER || !registers_overlap(source->reg, result) ||
        (is_addend && source->reg.first == result.first))
        return;
    encoder_warn(encoder, WARNING_UNDEFINED_RESULT, source->argument,
                 "%s on %s may write %s before it has read %s; %s", encoder_mnemonic(encoder),
                 encoder->target->processor->name, register_text(encoder, result),
                 register_text(encoder, source->reg),
                 is_addend ? "use exactly the same registers for both, or none in common"
                           : "give the result registers of its own");
}

/* But for an addend that is exactly the result. */
bool check_separate_result(struct encoder *encoder)
{
    for (unsigned i = 1; i < encoder->placed_count; i++)
        warn_of_overlap(encoder, &encoder->placed[i], true);
    return true;
}

bool check_separate_addend(struct encoder *encoder)
{
    warn_of_overlap(encoder, find_placed(encoder, WORD_SRC2), false);
    return true;
}

/* Only the result's low half is written early: AMD's own kernels put a factor in the high one. An addend
 * whose high half lies there spoils only the result's high half, so passes/checks looks for a use of that. */
bool check_early_low_half(struct encoder *encoder)
{
    const unsigned low = encoder->placed[0].reg.first;
    for (const struct placed *source = encoder->placed + 1; source < encoder->placed + encoder->placed_count;
         source++) {
        if (source->kind == PLACED_REGISTER && source->reg.first == low + (source->slot->word == WORD_SRC2))
            warn_of_overlap(encoder, source, true);
    }
    return true;
}

/* An MFMA that accumulates in place may take its factors from anywhere. */
bool check_wide_result(struct encoder *encoder)
{
    struct reg result = encoder->placed[0].reg;
    const struct placed *addend = find_placed(encoder, WORD_SRC2);
    bool in_place = addend->kind == PLACED_REGISTER && addend->reg.first == result.first;
    return result.count <= LARGEST_ATOMIC_RESULT || in_place || check_separate_result(encoder);
}

/* AMD's manual forbids this, but LLVM emits it. */
bool check_independent_halves(struct encoder *encoder)
{
    const struct reg result = encoder->placed[0].reg;
    bool is_second = false;
    for (const struct placed *each = encoder->placed + 1; each < encoder->placed + encoder->placed_count;
         each++) {
        is_second |= each->slot->writes;
        if (is_second && each->kind == PLACED_REGISTER && registers_overlap(each->reg, result))
            encoder_report(
                encoder, LEVEL_UNTIDY, WARNING_UNDEFINED_RESULT, each->argument,
                "on %s the first half of a pair may not write %s, which the second reads; exchange "
                "the halves",
                encoder->target->processor->name, register_text(encoder, result));
    }
    return true;
}

bool check_pseudo_scalar(struct encoder *encoder)
{
    const struct placed *result = find_placed(encoder, WORD_SDST), *source = find_placed(encoder, WORD_SRC0);
    if (result->reg.first == REG_VCC_LO || result->reg.first == REG_VCC_HI)
        encoder_warn(encoder, WARNING_UNDEFINED_RESULT, result->argument, "%s may not write vcc; use an SGPR",
                     encoder_mnemonic(encoder));
    if (source->reg.first >= REG_V0)
        encoder_warn(encoder, WARNING_UNDEFINED_RESULT, source->argument,
                     "%s computes one value, so its source cannot be a VGPR; copy it to an SGPR with "
                     "v_readfirstlane_b32",
                     encoder_mnemonic(encoder));
    return true;
}

bool check_ignored_counts(struct encoder *encoder)
{
    if (field_value(encoder->encoding, encoder->out.words, WORD_COUNTERS))
        encoder_warn(encoder, WARNING_IGNORED_MODIFIER, encoder->placed[0].argument,
                     "%s ignores these counts, and waits for everything; write s_wait_loadcnt, s_wait_dscnt, "
                     "s_wait_kmcnt or their kin",
                     encoder->target->processor->name);
    return true;
}

/* Counts whose range is not that of a few bits */

enum { LONGEST_SHORT_SHIFT = 4 };

bool check_short_shift(struct encoder *encoder)
{
    const struct argument *count = find_placed(encoder, WORD_SRC1)->argument;
    if ((count->kind == ARG_INTEGER && (uint32_t)count->integer > LONGEST_SHORT_SHIFT) ||
        (count->kind == ARG_FLOAT && count->real != 0))
        encoder_warn(
            encoder, WARNING_TRUNCATED_VALUE, count,
            "%s shifts by 0 to %d, and takes any other count as 0; shift with v_lshlrev_b64, then add",
            encoder_mnemonic(encoder), LONGEST_SHORT_SHIFT);
    return true;
}

bool check_clause_length(struct encoder *encoder)
{
    const uint32_t longest = names_mask(NAMES_CLAUSE_FIELD, encoder->target, WORD_MORE);
    const uint32_t more = field_value(encoder->encoding, encoder->out.words, WORD_SIMM16) & longest;
    if (more == 0 || more == longest)
        encoder_warn(encoder, WARNING_UNDEFINED_RESULT, encoder->placed[0].argument,
                     "a clause has 2 to %u instructions, and this gives it %u; write its length less one",
                     longest, more + 1);
    return true;
}

/* Packed operands */

bool check_unswapped_halves(struct encoder *encoder)
{
    for (unsigned i = 0; i < encoder->placed_count; i++) {
        const struct slot *slot = encoder->placed[i].slot;
        if ((slot->word == WORD_OP_SEL || slot->word == WORD_OP_SEL_HI) &&
            get_bits(encoder->out.words, slot->bits) != slot->preset)
            encoder_warn(encoder, WARNING_UNDEFINED_RESULT, encoder->placed[i].argument,
                         "with DPP, the low result must come from low halves and the high one from high "
                         "halves; leave out %s, or move the lanes with v_mov_b32 first",
                         word_text(slot->word));
    }
    return true;
}

/* A literal that was written as a value and not as bits. Its source's number goes to `index`. */
static const struct argument *literal_value(const struct encoder *encoder, unsigned *index)
{
    for (*index = 0; encoder->has_literal && *index + 1 < encoder->placed_count; ++*index) {
        const struct placed *source = &encoder->placed[*index + 1];
        const struct argument *argument = source->argument;
        if (source->kind == PLACED_LITERAL && !argument->hexadecimal && !argument->name &&
            !is_unresolved(argument))
            return argument;
    }
    return NULL;
}

bool check_packed_literal(struct encoder *encoder)
{
    unsigned index;
    const struct argument *literal = literal_value(encoder, &index);
    if (!literal || isa_types[encoder->placed[index + 1].slot->type].element_bits != 16 ||
        (literal->kind == ARG_INTEGER && (literal->integer < INT16_MIN || literal->integer > UINT16_MAX)) ||
        find_placed(encoder, WORD_OP_SEL_HI))
        return true;
    uint32_t low = encoder->literal & UINT16_MAX;
    encoder_warn(encoder, WARNING_HALF_CONSTANT, literal,
                 "this value fills only the low half, and the high half reads %#x; write 0x%04x%04x for both "
                 "halves",
                 encoder->literal >> 16, low, low);
    return true;
}

bool check_mixed_literal(struct encoder *encoder)
{
    unsigned index;
    const struct argument *literal = literal_value(encoder, &index);
    if (literal && literal->kind == ARG_FLOAT &&
        !(field_value(encoder->encoding, encoder->out.words, WORD_OP_SEL_HI) >> index & 1))
        encoder_harm(encoder, WARNING_HALF_CONSTANT, literal,
                     "%g is encoded as the half %#x, but this source is read as a single, which is nearly 0; "
                     "set its bit in op_sel_hi",
                     literal->real, encoder->literal);
    return true;
}

/* Addresses */

bool check_dword_offset(struct encoder *encoder)
{
    const struct placed *offset = find_placed(encoder, WORD_OFFSET);
    int64_t bytes = offset && offset->argument->kind == ARG_INTEGER ? offset->argument->integer : 0;
    if (bytes % 4)
        encoder_warn(encoder, WARNING_MISALIGNED_OFFSET, offset->argument,
                     "scalar memory ignores the low two bits of an address, so offset %" PRId64
                     " acts as %" PRId64 "; the offset counts bytes, and should be a multiple of 4",
                     bytes, bytes & ~INT64_C(3));
    return true;
}

bool check_unused_offset(struct encoder *encoder)
{
    if (field_value(encoder->encoding, encoder->out.words, WORD_OFFSET))
        encoder_warn(encoder, WARNING_IGNORED_MODIFIER, find_placed(encoder, WORD_OFFSET)->argument,
                     "%s ignores a flat instruction's offset when the address is global; add it to the "
                     "address, or use a global_* instruction",
                     encoder->target->processor->name);
    return true;
}
