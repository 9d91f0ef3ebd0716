/* The vector ALU's rules that span several operands. */
#include "isa/codecs/codec.h"

check_function check_constant_bus, check_no_literal, check_dpp_src1, check_class_mask, check_halves,
    check_fixed_halves, check_dropped_literal;

static unsigned bus_width(const struct encoder *encoder)
{
    const bool narrowed = encoder->encoding->traits & TRAIT_ONE_SCALAR_SOURCE;
    return target_has(encoder->target, FEATURE_TWO_SCALAR_SOURCES) && !narrowed ? 2 : 1;
}

static bool uses_bus(const struct encoder *encoder, const struct placed *placed)
{
    if (placed->kind != PLACED_REGISTER || placed->reg.first >= REG_LDS_DIRECT)
        return placed->kind == PLACED_LITERAL;
    /* A vcc without bits is counted as a hidden operand. v_writelane takes its lane from m0 by
     * another path. */
    return placed->slot->reads && bits_width(placed->slot->bits) && placed->reg.first != REG_NULL &&
           !(placed->reg.first == REG_M0 && placed->slot->word == WORD_SRC1 &&
             isa_forms[encoder->out.form].action == DOES_WRITE_LANE);
}

/* What tells values on the bus apart. The literal counts once for each size that it is read in. */
static uint32_t bus_value(const struct placed *placed)
{
    if (placed->kind == PLACED_LITERAL)
        return (uint32_t)REG_COUNT << 8 | placed->slot->dwords;
    return (uint32_t)placed->reg.first << 8 | placed->reg.count;
}

/* `users` are in source order, and the last is one too many. NULL stands for a hidden operand. */
static bool refuse_bus(struct encoder *encoder, const struct placed *const *users, unsigned count,
                       unsigned hidden)
{
    const char *first = users[0] ? placed_text(encoder, users[0]) : hidden & HIDDEN_VCC ? "vcc" : "m0";
    const char *middle = count > 2 ? message_part(encoder, ", %s", placed_text(encoder, users[1])) : "";
    return refuse(encoder, users[count - 1]->argument,
                  "%s%s and %s %s need the constant bus, which carries %s here; move one to a VGPR", first,
                  middle, placed_text(encoder, users[count - 1]), count > 2 ? "all" : "both",
                  count > 2 ? "two values" : "one value");
}

bool check_constant_bus(struct encoder *encoder)
{
    uint32_t values[MAX_PLACED + 1];
    const struct placed *users[MAX_PLACED + 1];
    users[0] = NULL;
    unsigned count = 0;
    unsigned hidden = encoder->encoding->reads | form_encoding(encoder->out.form)->reads; /* both of a pair */
    if (hidden & (HIDDEN_VCC | HIDDEN_M0))
        values[count++] = hidden & HIDDEN_VCC ? REG_VCC_LO << 8 | 2 : REG_M0 << 8 | 1;
    for (const struct placed *placed = encoder->placed; placed < encoder->placed + encoder->placed_count;
         placed++) {
        if (!uses_bus(encoder, placed))
            continue;
        unsigned seen = 0;
        for (values[count] = bus_value(placed); values[seen] != values[count];)
            seen++;
        users[count] = placed;
        count += seen == count;
        if (count > bus_width(encoder))
            return refuse_bus(encoder, users, count, hidden);
    }
    return true;
}

bool check_no_literal(struct encoder *encoder)
{
    for (unsigned i = 0; encoder->has_literal && i < encoder->placed_count; i++) {
        if (encoder->placed[i].kind == PLACED_LITERAL)
            return refuse(encoder, encoder->placed[i].argument,
                          "this encoding has no literal on %s, only -16 to 64 and a few floats; move the "
                          "value to a register",
                          encoder->target->processor->name);
    }
    return true;
}

bool check_dpp_src1(struct encoder *encoder)
{
    const struct placed *source = find_placed(encoder, WORD_SRC1);
    if (!source || source->reg.first >= REG_V0 || target_has(encoder->target, FEATURE_DPP_SCALAR_SRC1))
        return true;
    return refuse(encoder, source->argument, "with DPP, src1 must be a vector register on %s",
                  encoder->target->processor->name);
}

/* LLVM takes a float's 32 bits for an inline constant here, and then encodes s0. */
bool check_class_mask(struct encoder *encoder)
{
    const struct argument *mask = find_placed(encoder, WORD_SRC1)->argument;
    return mask->kind != ARG_INTEGER || mask->integer <= UINT16_MAX ||
           refuse(encoder, mask, "a class mask has only ten bits");
}

bool check_halves(struct encoder *encoder)
{
    for (const struct placed *placed = encoder->placed; placed < encoder->placed + encoder->placed_count;
         placed++) {
        if (placed->reg.half &&
            (placed->reg.half == HALF_HIGH) != get_side_bit(encoder->out.words, placed->slot->high_bit))
            return refuse(encoder, placed->argument, "op_sel picks the other half of this operand");
    }
    return true;
}

bool check_fixed_halves(struct encoder *encoder)
{
    return !field_value(encoder->encoding, encoder->out.words, WORD_OP_SEL) ||
           refuse(encoder, find_placed(encoder, WORD_OP_SEL)->argument,
                  "a dot product cannot swap halves on %s; leave out op_sel",
                  encoder->target->processor->name);
}

/* DPP leaves no room for a literal, yet LLVM takes one here and writes its operand code alone. The value
 * stays in the word after the instruction, for listings. */
bool check_dropped_literal(struct encoder *encoder)
{
    if (!encoder->has_literal || encoder->awaited)
        return check_no_literal(encoder);
    encoder_harm(encoder, WARNING_LITERAL_DROPPED, find_placed(encoder, WORD_SRC2)->argument,
                 "DPP has no room for a literal, so this value is lost; move it to a register");
    encoder->out.words[encoder->out.size / 4] = encoder->literal;
    encoder->has_literal = false;
    return true;
}
