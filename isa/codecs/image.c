/* The data and address operands of image instructions. Their sizes follow from modifiers that come later, so
 * the codecs take any size and the checks judge it. */
#include "isa/effects/image.h"
#include "isa/codecs/codec.h"
#include "isa/effects/operands.h"

enum { GATHERED_TEXELS = 4, PADDED_ADDRESS = 8, VECTOR_DWORDS = 3, RAY_PARTS = 5, MOST_ENTRIES = 13 };

/* Data */

/* `with=1` on d16 gives each 16-bit value a register. */
static bool packs_halves(const struct instruction *instruction)
{
    return isa_field(instruction, WORD_D16) &&
           !encoding_slot(form_encoding(instruction->form), WORD_D16)->parameter;
}

static unsigned data_dwords(const struct instruction *instruction, unsigned values)
{
    return (packs_halves(instruction) ? (values + 1) / 2 : values) + isa_field(instruction, WORD_TFE);
}

static unsigned channels(const struct instruction *instruction)
{
    uint32_t dmask = isa_field(instruction, WORD_DMASK);
    return dmask ? (unsigned)__builtin_popcount(dmask) : 1;
}

static bool encode_data(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return encode_vector(encoder, slot, argument, 0);
}

static bool decode_data(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot, data_dwords(decoder->instruction, channels(decoder->instruction)));
}

static bool decode_gathered(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot, data_dwords(decoder->instruction, GATHERED_TEXELS));
}

const struct codec codec_image_data = {encode_data, decode_data, NULL};
const struct codec codec_gather_data = {encode_data, decode_gathered, NULL};

static bool has_data_for(struct encoder *encoder, unsigned values)
{
    const struct placed *data = find_placed(encoder, WORD_VDATA);
    unsigned dwords = data_dwords(&encoder->out, values);
    return data->reg.count == dwords ||
           refuse(encoder, data->argument, "with this dmask, d16 and tfe, vdata is %u register%s, not %u",
                  dwords, dwords == 1 ? "" : "s", data->reg.count);
}

static const struct argument *argument_for(const struct encoder *encoder, enum word word)
{
    const struct placed *placed = find_placed(encoder, word);
    return placed ? placed->argument : NULL;
}

bool check_image_data(struct encoder *encoder)
{
    return has_data_for(encoder, channels(&encoder->out));
}

bool check_gather_data(struct encoder *encoder)
{
    if (__builtin_popcount(isa_field(&encoder->out, WORD_DMASK)) != 1)
        return refuse(encoder, argument_for(encoder, WORD_DMASK),
                      "dmask must pick one channel here: 0x1, 0x2, 0x4 or 0x8");
    if (packs_halves(&encoder->out) && isa_field(&encoder->out, WORD_TFE) && find_placed(encoder, WORD_SSAMP))
        return refuse(encoder, argument_for(encoder, WORD_D16), "a gather takes tfe or d16, not both");
    return has_data_for(encoder, GATHERED_TEXELS);
}

bool check_image_atomic(struct encoder *encoder)
{
    const struct placed *data = find_placed(encoder, WORD_VDATA);
    unsigned narrow = data->slot->dwords;
    uint32_t dmask = isa_field(&encoder->out, WORD_DMASK);
    bool is_whole = dmask == 0x1 || dmask == 0x3 || dmask == 0xf;
    if (is_whole && data->reg.count >= narrow && data->reg.count <= 2 * narrow + 1)
        return true;
    return refuse(encoder, argument_for(encoder, WORD_DMASK), "dmask must be %s for this atomic",
                  narrow == 1 ? "0x1 or 0x3" : "0x3 or 0xf");
}

bool check_multisampled(struct encoder *encoder)
{
    return image_is_multisampled(&encoder->out) ||
           refuse(encoder, argument_for(encoder, WORD_DIM), "dim must be 2D_MSAA or 2D_MSAA_ARRAY here");
}

/* Addresses: one range of VGPRs, or an NSA list of them. */

/* 1 where there is no NSA. */
static unsigned most_entries(const struct slot *slot)
{
    return slot->parameter ? slot->parameter : 1 + 4 * ((1U << slot->bits.pieces[1].width) - 1);
}

static bool is_listed(const struct instruction *instruction, const struct slot *slot)
{
    return slot->parameter || image_nsa_words(instruction);
}

static bool has_wide_entries(const struct slot *slot)
{
    return most_entries(slot) <= RAY_PARTS;
}

static bool is_nsa(const struct slot *slot, const struct argument *argument)
{
    return argument->kind == ARG_LIST && argument->count && most_entries(slot) > 1;
}

static bool encode_entry(struct encoder *encoder, const struct slot *slot, const struct argument *item,
                         unsigned entry)
{
    if (item->key)
        return mismatch(encoder, item, "expected a VGPR");
    if (!encode_vector(encoder, slot, item, 0))
        return false;
    set_bits(encoder->out.words, image_entry_bits(slot, entry), get_bits(encoder->out.words, slot->bits));
    encoder->out.address_dwords += current_placed(encoder)->reg.count;
    return true;
}

static unsigned added_words(const struct slot *slot, unsigned entries)
{
    return slot->parameter ? 0 : (entries + 2) / 4;
}

/* Leaves the total size in `address_dwords`. */
static bool encode_address(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!is_nsa(slot, argument))
        return encode_entry(encoder, slot, argument, 0) &&
               (!slot->parameter || encoder->out.address_dwords == 1 ||
                refuse(encoder, argument, "on %s an address is a list, such as [v0, v1], and not a range",
                       encoder->target->processor->name));
    if (argument->count > most_entries(slot))
        return refuse(encoder, argument, "an address list has at most %u entries on %s%s", most_entries(slot),
                      encoder->target->processor->name,
                      has_wide_entries(slot) ? "; the last may be a range" : "");
    /* Each passes through the slot's own field, so the first goes last. */
    for (unsigned entry = argument->count; entry-- > 0;) {
        if (!encode_entry(encoder, slot, &argument->items[entry], entry))
            return false;
    }
    unsigned words = added_words(slot, argument->count);
    set_bits(encoder->out.words, slot->bits, words * REG_V0 + get_bits(encoder->out.words, slot->bits));
    encoder->out.size += 4 * words;
    return true;
}

/* The size of each entry of an NSA list. */
struct entries {
    unsigned count;
    uint8_t dwords[MOST_ENTRIES];
};

/* A dword each, and all that is left in the last that the encoding has. */
static struct entries image_entries(const struct slot *slot, unsigned dwords)
{
    struct entries entries = {.count = dwords < most_entries(slot) ? dwords : most_entries(slot)};
    memset(entries.dwords, 1, entries.count);
    entries.dwords[entries.count - 1] += dwords - entries.count;
    return entries;
}

static bool has_entries(const struct argument *list, struct entries entries)
{
    if (list->count != entries.count)
        return false;
    for (unsigned i = 0; i < entries.count; i++) {
        struct reg reg;
        if (!argument_register(&list->items[i], &reg) || reg.count != entries.dwords[i])
            return false;
    }
    return true;
}

static bool decode_entries(struct decoder *decoder, const struct slot *slot, struct entries entries)
{
    unsigned words = image_nsa_words(decoder->instruction);
    decoder->size = decoder->encoding->size + 4 * words;
    struct argument *items = decoder_add_items(decoder, decoder_add(decoder, ARG_LIST), entries.count);
    bool fits = words == added_words(slot, entries.count);
    for (unsigned i = 0; i < entries.count; i++) {
        struct reg reg = {(uint16_t)image_address_vgpr(decoder->instruction, i), entries.dwords[i],
                          HALF_NONE};
        items[i] = (struct argument){.kind = ARG_REGISTER, .reg = reg, .after_comma = true};
        fits = fits && reg.first + reg.count <= REG_A0;
    }
    return fits;
}

/* A range may be padded to four or eight registers, as older assemblers required. */
static bool has_form_for(struct dword_bounds bounds, unsigned dwords, bool is_list)
{
    unsigned padded = bounds.most <= 4 ? 4 : PADDED_ADDRESS;
    return dwords >= bounds.least && (dwords <= bounds.most || (dwords == padded && !is_list));
}

bool check_image_address(struct encoder *encoder)
{
    const struct placed *vaddr = find_placed(encoder, WORD_VADDR);
    struct dword_bounds bounds = image_address_bounds(&encoder->out);
    unsigned written = encoder->out.address_dwords, needed = image_address_dwords(&encoder->out);
    bool is_list = is_listed(&encoder->out, vaddr->slot) && written > 1;
    if (!encoding_slot(encoder->encoding, WORD_DIM))
        return has_form_for(bounds, written, false) ||
               refuse(encoder, vaddr->argument, "this instruction's address is %u to %u VGPRs, not %u",
                      bounds.least, bounds.most, written);
    if (is_list && !has_entries(vaddr->argument, image_entries(vaddr->slot, written)))
        return refuse(encoder, vaddr->argument, "each entry of an address list is one VGPR%s",
                      has_wide_entries(vaddr->slot) ? ", but the last of a full list may be a range" : "");
    bool is_padded = is_list ? needed == vaddr->argument->count : written == PADDED_ADDRESS && needed > 4;
    if (written != needed && !(is_padded && written > needed))
        return refuse(encoder, vaddr->argument, "with this dim and a16, the address is %u VGPR%s, not %u",
                      needed, needed == 1 ? "" : "s", written);
    if (!has_form_for(bounds, written, is_list))
        return refuse(encoder, vaddr->argument, "this instruction's address is at most %u VGPRs, not %u",
                      bounds.most, written);
    if (written == needed)
        encoder->out.address_dwords = 0;
    return true;
}

/* Where the size is unknown, a range that no source could have named gives way to the shortest one. */
static unsigned decoded_address_dwords(const struct decoder *decoder)
{
    const struct instruction *instruction = decoder->instruction;
    if (instruction->address_dwords)
        return instruction->address_dwords;
    unsigned dwords = image_address_dwords(instruction), first = image_address_vgpr(instruction, 0);
    if (encoding_slot(decoder->encoding, WORD_DIM))
        return dwords;
    bool misaligned = first % 2 && target_has(decoder->target, FEATURE_UNIFIED_VGPRS);
    return misaligned || first + dwords > REG_A0 ? image_address_bounds(instruction).least : dwords;
}

static bool decode_image_address(struct decoder *decoder, const struct slot *slot)
{
    unsigned dwords = decoded_address_dwords(decoder);
    struct dword_bounds bounds = image_address_bounds(decoder->instruction);
    if (image_nsa_words(decoder->instruction) || (slot->parameter && dwords > 1))
        return decode_entries(decoder, slot, image_entries(slot, dwords)) &&
               has_form_for(bounds, dwords, true);
    if (dwords > bounds.most && dwords > 4 && dwords < PADDED_ADDRESS)
        dwords = PADDED_ADDRESS;
    return decode_vector(decoder, slot, dwords) && has_form_for(bounds, dwords, false);
}

const struct codec codec_image_address = {encode_address, decode_image_address, NULL};

/* Rays. With a16, the direction and its inverse share one vector. */

static unsigned ray_dwords(const struct instruction *instruction, const struct slot *slot)
{
    return slot->dwords - VECTOR_DWORDS * isa_field(instruction, WORD_A16);
}

static struct entries ray_entries(const struct instruction *instruction, const struct slot *slot)
{
    if (!has_wide_entries(slot))
        return image_entries(slot, ray_dwords(instruction, slot));
    if (slot->writes)
        return (struct entries){
            RAY_PARTS, {2, 2, VECTOR_DWORDS, VECTOR_DWORDS, (uint8_t)(slot->dwords - 4 - 2 * VECTOR_DWORDS)}};
    uint8_t node = (uint8_t)(slot->dwords - 1 - 3 * VECTOR_DWORDS);
    return (struct entries){RAY_PARTS - isa_field(instruction, WORD_A16),
                            {node, 1, VECTOR_DWORDS, VECTOR_DWORDS, VECTOR_DWORDS}};
}

bool check_ray_address(struct encoder *encoder)
{
    const struct placed *vaddr = find_placed(encoder, WORD_VADDR);
    unsigned written = encoder->out.address_dwords, needed = ray_dwords(&encoder->out, vaddr->slot);
    encoder->out.address_dwords = 0;
    if (written != needed)
        return refuse(encoder, vaddr->argument, "%s a16, the ray is %u VGPRs, not %u",
                      isa_field(&encoder->out, WORD_A16) ? "with" : "without", needed, written);
    if (!is_listed(&encoder->out, vaddr->slot) ||
        has_entries(vaddr->argument, ray_entries(&encoder->out, vaddr->slot)))
        return true;
    return refuse(encoder, vaddr->argument, "expected a list of %s",
                  has_wide_entries(vaddr->slot) ? "the node, the extent and each vector of three VGPRs"
                                                : "single VGPRs");
}

static bool decode_ray_address(struct decoder *decoder, const struct slot *slot)
{
    if (is_listed(decoder->instruction, slot))
        return decode_entries(decoder, slot, ray_entries(decoder->instruction, slot));
    return decode_vector(decoder, slot, ray_dwords(decoder->instruction, slot));
}

const struct codec codec_ray_address = {encode_address, decode_ray_address, NULL};
