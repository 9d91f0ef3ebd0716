/* The two halves of a v_dual pair share the register file's ports, which limits the registers that
 * they name. */
#include "isa/codecs/codec.h"

check_function check_banks, check_known_literal;

/* The second result's field lacks the lowest bit, which is the opposite of the first result's. */

static unsigned second_parity(unsigned first_form, const uint32_t *words)
{
    return ~field_value(form_encoding(first_form), words, WORD_VDST) & 1;
}

static bool encode_second_result(struct encoder *encoder, const struct slot *slot,
                                 const struct argument *argument)
{
    if (!encode_vector(encoder, slot, argument, 1))
        return false;
    unsigned index = current_placed(encoder)->reg.first - REG_V0;
    set_bits(encoder->out.words, slot->bits, index / 2);
    return index % 2 == second_parity(encoder->out.form, encoder->out.words) ||
           refuse(encoder, argument, "a pair writes one even and one odd VGPR, but %s and %s are both %s",
                  placed_text(encoder, &encoder->placed[0]), placed_text(encoder, current_placed(encoder)),
                  index % 2 ? "odd" : "even");
}

static bool decode_second_result(struct decoder *decoder, const struct slot *slot)
{
    unsigned index =
        get_bits(decoder->words, slot->bits) * 2 + second_parity(decoder->instruction->form, decoder->words);
    decoder_add(decoder, ARG_REGISTER)->reg = (struct reg){(uint16_t)(REG_V0 + index), 1, HALF_NONE};
    return true;
}

const struct codec codec_second_result = {encode_second_result, decode_second_result, NULL};

enum port { PORT_SRC0, PORT_SRC1, PORT_ADDEND, PORT_COUNT };

static const int bank_counts[PORT_COUNT] = {[PORT_SRC0] = 4, [PORT_SRC1] = 4, [PORT_ADDEND] = 2};

/* Of an operand that is read. A result that accumulates comes in as the addend. */
static enum port port_of(const struct slot *slot)
{
    return slot->word == WORD_SRC0 ? PORT_SRC0 : slot->word == WORD_SRC1 ? PORT_SRC1 : PORT_ADDEND;
}

enum { NO_BANK = -1, LDS_DIRECT_BANK = 1 /* where LLVM counts it */ };

static int bank_of(const struct placed *placed)
{
    if (placed->reg.first == REG_LDS_DIRECT)
        return LDS_DIRECT_BANK;
    if (!placed->slot->reads || placed->reg.first < REG_V0)
        return NO_BANK;
    return placed->reg.first % bank_counts[port_of(placed->slot)];
}

static bool are_two_moves(const struct encoder *encoder)
{
    return isa_forms[encoder->out.form].opcode == OP_V_DUAL_MOV_B32 &&
           isa_forms[encoder->out.partner].opcode == OP_V_DUAL_MOV_B32;
}

bool check_banks(struct encoder *encoder)
{
    if (target_has(encoder->target, FEATURE_PAIRED_MOVES) && are_two_moves(encoder))
        return true;
    const struct placed *used[PORT_COUNT] = {NULL};
    for (unsigned i = 0; i < encoder->placed_count; i++) {
        const struct placed *placed = &encoder->placed[i];
        enum port port = port_of(placed->slot);
        int bank = bank_of(placed);
        if (bank == NO_BANK)
            continue;
        if (used[port] && bank_of(used[port]) == bank)
            return refuse(encoder, placed->argument,
                          "%s and %s are in the same bank; the VGPR numbers of the two halves' %s must "
                          "differ modulo %d",
                          placed_text(encoder, used[port]), placed_text(encoder, placed),
                          port == PORT_ADDEND ? "addends" : word_text(placed->slot->word), bank_counts[port]);
        used[port] = placed;
    }
    return true;
}

bool check_known_literal(struct encoder *encoder)
{
    return !encoder->awaited ||
           refuse(encoder, encoder->awaited, "a pair takes only constants that are defined above this line");
}
