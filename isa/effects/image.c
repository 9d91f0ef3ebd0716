/* The layout of an image address: offset, bias and compare value, gradients, coordinates, level of detail. */
#include "isa/effects/image.h"

#include "isa/codecs/codec.h"
#include "isa/effects/operands.h"

struct dimension {
    uint8_t axes;        /* the coordinates that have derivatives */
    uint8_t coordinates; /* with the slice, face and sample */
    bool multisampled;
};

enum { FIRST_NSA_WORD = 2, DIM_1D_ARRAY = 4, MOST_AXES = 3 };

/* By the value of `dim`. */
static const struct dimension dimensions[] = {{1, 1, false}, {2, 2, false}, {3, 3, false}, {2, 3, false},
                                              {1, 2, false}, {2, 3, false}, {2, 3, true},  {2, 4, true}};

static unsigned has_trait(const struct instruction *instruction, uint64_t trait)
{
    return (form_encoding(instruction->form)->traits & trait) != 0;
}

/* gfx9 only says whether it is an array, so this is the smallest that it may be. */
static struct dimension dimension_of(const struct instruction *instruction)
{
    return dimensions[isa_field(instruction, WORD_DA) ? DIM_1D_ARRAY : isa_field(instruction, WORD_DIM)];
}

bool image_is_multisampled(const struct instruction *instruction)
{
    return dimension_of(instruction).multisampled;
}

static unsigned leading_dwords(const struct instruction *instruction)
{
    return has_trait(instruction, TRAIT_TAKES_OFFSET) + has_trait(instruction, TRAIT_TAKES_BIAS) +
           has_trait(instruction, TRAIT_TAKES_COMPARE);
}

static unsigned packed(unsigned values, bool halves)
{
    return halves ? (values + 1) / 2 : values;
}

/* The horizontal ones, then the vertical ones. */
static unsigned gradient_dwords(const struct instruction *instruction, unsigned axes)
{
    return 2 * has_trait(instruction, TRAIT_TAKES_GRADIENTS) *
           packed(axes, has_trait(instruction, TRAIT_HALF_GRADIENTS));
}

unsigned image_address_dwords(const struct instruction *instruction)
{
    struct dimension dimension = dimension_of(instruction);
    unsigned coordinates = has_trait(instruction, TRAIT_NO_COORDINATES) ? 0 : dimension.coordinates;
    return leading_dwords(instruction) + gradient_dwords(instruction, dimension.axes) +
           packed(coordinates + has_trait(instruction, TRAIT_TAKES_LOD), isa_field(instruction, WORD_A16));
}

struct dword_bounds image_address_bounds(const struct instruction *instruction)
{
    if (!encoding_slot(form_encoding(instruction->form), WORD_SSAMP))
        return (struct dword_bounds){1, 4};
    unsigned leading = leading_dwords(instruction);
    return (struct dword_bounds){leading + has_trait(instruction, TRAIT_TAKES_GRADIENTS) + 1,
                                 leading + gradient_dwords(instruction, MOST_AXES) + MOST_AXES +
                                     has_trait(instruction, TRAIT_TAKES_LOD)};
}

unsigned image_nsa_words(const struct instruction *instruction)
{
    return isa_field(instruction, WORD_VADDR) / REG_V0;
}

struct bits image_entry_bits(const struct slot *vaddr, unsigned entry)
{
    const unsigned first = vaddr->bits.pieces[0].low;
    const unsigned low = vaddr->parameter ? (entry < 4 ? first + 8 * entry : first - 8)
                                          : (entry ? 32 * FIRST_NSA_WORD + 8 * (entry - 1) : first);
    return (struct bits){{{(uint8_t)low, 8}}};
}

unsigned image_address_vgpr(const struct instruction *instruction, unsigned entry)
{
    const struct slot *vaddr = encoding_slot(form_encoding(instruction->form), WORD_VADDR);
    const unsigned last = vaddr->parameter ? vaddr->parameter - 1U : 4 * image_nsa_words(instruction);
    const unsigned listed = entry < last ? entry : last;
    return REG_V0 + get_bits(instruction->words, image_entry_bits(vaddr, listed)) + entry - listed;
}

/* gfx9: what is left of the written address without its other parts. */
static unsigned written_axes(const struct instruction *instruction)
{
    int array = (int)isa_field(instruction, WORD_DA), per_dword = isa_field(instruction, WORD_A16) ? 2 : 1;
    int axes = (instruction->address_dwords - (int)leading_dwords(instruction)) * per_dword - array -
               (int)has_trait(instruction, TRAIT_TAKES_LOD);
    return axes < 1 ? 1 : (unsigned)(axes < MOST_AXES - array ? axes : MOST_AXES - array);
}

unsigned image_derived_vgprs(const struct instruction *instruction, uint16_t vgprs[MAX_DERIVED_DWORDS])
{
    if (!has_trait(instruction, TRAIT_DERIVATIVE))
        return 0;
    bool has_dim = encoding_slot(form_encoding(instruction->form), WORD_DIM);
    unsigned axes = has_dim ? dimension_of(instruction).axes : written_axes(instruction);
    unsigned count = 0, first = leading_dwords(instruction);
    for (unsigned i = 0; i < packed(axes, isa_field(instruction, WORD_A16)); i++) {
        unsigned vgpr = image_address_vgpr(instruction, first + i);
        if (vgpr < REG_A0)
            vgprs[count++] = (uint16_t)vgpr;
    }
    return count;
}
