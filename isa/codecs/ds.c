/* The data share's own operand rules: ds_swizzle_b32's patterns, and which registers carry data. */
#include "isa/codecs/call.h"
#include "isa/codecs/lane_patterns.h"

struct lane_masks {
    uint32_t keep, set, flip;
};

static uint32_t masks_offset(struct lane_masks masks)
{
    return masks.keep | masks.set << LANE_BITS | masks.flip << 2 * LANE_BITS;
}

static bool is_power_of_two(uint32_t value)
{
    return value && !(value & (value - 1));
}

static bool take_up_to(struct encoder *encoder, const struct argument *item, uint32_t most, const char *what,
                       uint32_t *value)
{
    int64_t number = 0;
    bool fits = take_integer(encoder, item, 0, most, what, &number);
    *value = (uint32_t)number;
    return fits;
}

static bool take_group_size(struct encoder *encoder, const struct argument *item, uint32_t least,
                            uint32_t most, uint32_t *size)
{
    return take_up_to(encoder, item, most, "the group size", size) &&
           ((*size >= least && is_power_of_two(*size)) ||
            refuse(encoder, item, "the group size must be a power of two from %u to %u", least, most));
}

/* Each mode reads the items after its name. */

static bool read_quad(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    *offset = QUAD_MODE;
    for (uint32_t i = 0, lane = 0; i < QUAD_LANES; i++) {
        if (!take_up_to(encoder, &items[i], QUAD_LANES - 1, "the lane", &lane))
            return false;
        *offset |= lane << 2 * i;
    }
    return true;
}

static bool read_bitmask(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    if (items->kind != ARG_STRING || items->count != LANE_BITS || strspn(items->string, "01pi") != LANE_BITS)
        return refuse(encoder, items,
                      "expected five of 0, 1, p (preserve) and i (invert) in quotes, such as \"01pip\"");
    *offset = 0;
    for (const char *letter = items->string; *letter; letter++)
        *offset = *offset << 1 | masks_offset((struct lane_masks){*letter == 'p' || *letter == 'i',
                                                                  *letter == '1', *letter == 'i'});
    return true;
}

static bool read_broadcast(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    uint32_t size = 0, lane = 0;
    if (!take_group_size(encoder, items, 2, LANES, &size) ||
        !take_up_to(encoder, items + 1, size - 1, "the lane", &lane))
        return false;
    *offset = masks_offset((struct lane_masks){LANES - size, lane, 0});
    return true;
}

static bool read_swap(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    uint32_t size = 0;
    if (!take_group_size(encoder, items, 1, LANES / 2, &size))
        return false;
    *offset = masks_offset((struct lane_masks){LAST_LANE, 0, size});
    return true;
}

static bool read_reverse(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    uint32_t size = 0;
    if (!take_group_size(encoder, items, 2, LANES, &size))
        return false;
    *offset = masks_offset((struct lane_masks){LAST_LANE, 0, size - 1});
    return true;
}

static bool read_rotate(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    uint32_t direction = 0, distance = 0;
    if (!take_up_to(encoder, items, 1, "the direction", &direction) ||
        !take_up_to(encoder, items + 1, LAST_LANE, "the distance", &distance))
        return false;
    *offset = ROTATE_MODE | direction << DIRECTION_SHIFT | distance << LANE_BITS;
    return true;
}

static bool read_fft(struct encoder *encoder, const struct argument *items, uint32_t *offset)
{
    if (!take_up_to(encoder, items, LAST_LANE, "the FFT pattern", offset))
        return false;
    *offset |= FFT_MODE;
    return true;
}

static const struct {
    enum word word;
    unsigned count;
    const char *usage;
    bool (*read)(struct encoder *encoder, const struct argument *items, uint32_t *offset);
} modes[] = {
    {WORD_QUAD_PERM_CAPITALS, QUAD_LANES, "LANE, LANE, LANE, LANE", read_quad},
    {WORD_BITMASK_PERM, 1, "\"MASK\"", read_bitmask},
    {WORD_BROADCAST, 2, "GROUP_SIZE, LANE", read_broadcast},
    {WORD_SWAP, 1, "GROUP_SIZE", read_swap},
    {WORD_REVERSE, 1, "GROUP_SIZE", read_reverse},
    {WORD_ROTATE, 2, "DIRECTION, DISTANCE", read_rotate},
    {WORD_FFT, 1, "PATTERN", read_fft},
};

static bool read_swizzle(struct encoder *encoder, const struct argument *call, uint32_t *offset)
{
    for (unsigned i = 0; call->count && i < COUNT_OF(modes); i++) {
        if (!is_word(call->items, modes[i].word))
            continue;
        if (call->count != 1 + modes[i].count)
            return refuse(encoder, call, "expected swizzle(%s, %s)", word_text(modes[i].word),
                          modes[i].usage);
        return modes[i].read(encoder, call->items + 1, offset);
    }
    return refuse(
        encoder, call,
        "expected a swizzle mode: QUAD_PERM, BITMASK_PERM, BROADCAST, SWAP, REVERSE, ROTATE or FFT");
}

static bool encode_swizzle(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!argument->key)
        return refuse(encoder, argument, "expected ':' and a value after offset");
    uint32_t offset = 0;
    if (is_call(argument, WORD_SWIZZLE) ? !read_swizzle(encoder, argument, &offset)
                                        : !take_up_to(encoder, argument, UINT16_MAX, "offset", &offset))
        return false;
    if (slot->parameter && offset >= ROTATE_MODE && is_call(argument, WORD_SWIZZLE))
        return refuse(encoder, argument, "%s has no ROTATE or FFT mode", encoder->target->processor->name);
    set_bits(encoder->out.words, slot->bits, offset);
    return true;
}

/* Returns the items after the mode's name. */
static struct argument *add_swizzle(struct decoder *decoder, enum word mode, unsigned count,
                                    const uint32_t *values)
{
    struct argument *items = add_call(decoder, WORD_SWIZZLE, 1 + count, false);
    decoder->arguments[decoder->count - 1].key = WORD_OFFSET;
    items[0] = (struct argument){.kind = ARG_NAME, .word = (uint16_t)mode};
    for (unsigned i = 0; i < count; i++)
        items[1 + i].integer = values[i];
    return items + 1;
}

static bool add_bitmask(struct decoder *decoder, struct lane_masks masks)
{
    if (masks.set & masks.keep || masks.flip & ~masks.keep)
        return false;
    for (unsigned i = 0; i < LANE_BITS; i++) {
        uint32_t bit = LANES / 2 >> i;
        decoder->string[i] = masks.keep & bit ? "pi"[!!(masks.flip & bit)] : "01"[!!(masks.set & bit)];
    }
    decoder->string[LANE_BITS] = '\0';
    *add_swizzle(decoder, WORD_BITMASK_PERM, 1, (uint32_t[]){0}) =
        (struct argument){.kind = ARG_STRING, .count = LANE_BITS, .string = decoder->string};
    return true;
}

static bool add_lane_masks(struct decoder *decoder, struct lane_masks masks)
{
    bool only_flips = masks.keep == LAST_LANE && !masks.set && masks.flip;
    uint32_t group = LANES - masks.keep;
    if (only_flips && is_power_of_two(masks.flip))
        return add_swizzle(decoder, WORD_SWAP, 1, &masks.flip);
    if (only_flips && is_power_of_two(masks.flip + 1))
        return add_swizzle(decoder, WORD_REVERSE, 1, (uint32_t[]){masks.flip + 1});
    if (group > 1 && is_power_of_two(group) && masks.set < group && !masks.flip)
        return add_swizzle(decoder, WORD_BROADCAST, 2, (uint32_t[]){group, masks.set});
    return add_bitmask(decoder, masks);
}

/* False if no swizzle(...) gives exactly this offset. */
static bool add_pattern(struct decoder *decoder, uint32_t offset)
{
    uint32_t low = offset & LAST_LANE, middle = offset >> LANE_BITS & LAST_LANE;
    if (offset < QUAD_MODE)
        return add_lane_masks(decoder, (struct lane_masks){low, middle, offset >> 2 * LANE_BITS});
    if (offset == (QUAD_MODE | (offset & QUAD_FIELD)))
        return add_swizzle(decoder, WORD_QUAD_PERM_CAPITALS, QUAD_LANES,
                           (uint32_t[]){offset & 3, offset >> 2 & 3, offset >> 4 & 3, offset >> 6 & 3});
    if (offset == (FFT_MODE | low))
        return add_swizzle(decoder, WORD_FFT, 1, &low);
    uint32_t direction = offset >> DIRECTION_SHIFT & 1;
    return offset == (ROTATE_MODE | direction << DIRECTION_SHIFT | middle << LANE_BITS) &&
           add_swizzle(decoder, WORD_ROTATE, 2, (uint32_t[]){direction, middle});
}

static bool decode_swizzle(struct decoder *decoder, const struct slot *slot)
{
    uint32_t offset = get_bits(decoder->words, slot->bits);
    const bool has_mode = !slot->parameter || offset < ROTATE_MODE;
    return !offset || (has_mode && add_pattern(decoder, offset)) ||
           add_integer(decoder, WORD_OFFSET, offset, false);
}

const struct codec codec_swizzle = {encode_swizzle, decode_swizzle, NULL};

/* One bit makes all data registers AGPRs. The wave-sync instructions read their count as half of a pair. */
bool check_share_registers(struct encoder *encoder)
{
    for (const struct placed *placed = encoder->placed; placed < encoder->placed + encoder->placed_count;
         placed++) {
        unsigned agpr_bit = placed->slot->agpr_bit;
        if (agpr_bit && get_side_bit(encoder->out.words, agpr_bit) && placed->reg.first < REG_A0)
            return refuse(encoder, placed->argument,
                          "the data and the result must be all VGPRs or all AGPRs");
        if (placed->slot->word == WORD_WAVES && placed->reg.first % 2)
            return refuse(encoder, placed->argument, "this register must have an even number on %s",
                          encoder->target->processor->name);
    }
    return true;
}
