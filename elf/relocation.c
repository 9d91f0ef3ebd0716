#include "elf/relocation.h"

#include "base/little_endian.h"

enum { BRANCH_SIZE = 4 };

static const struct relocation_kind kinds[] = {
    [RELOC_NONE] = {"NONE", REACH_NOTHING, .width = 0},
    [RELOC_ABS32_LO] = {"ABS32_LO", REACH_ABSOLUTE, .width = 4},
    [RELOC_ABS32_HI] = {"ABS32_HI", REACH_ABSOLUTE, .width = 4, .high_half = true},
    [RELOC_ABS32] = {"ABS32", REACH_ABSOLUTE, .width = 4},
    [RELOC_ABS64] = {"ABS64", REACH_ABSOLUTE, .width = 8},
    [RELOC_REL16] = {"REL16", REACH_RELATIVE, .width = 2, .branch = true},
    [RELOC_REL32_LO] = {"REL32_LO", REACH_RELATIVE, .width = 4},
    [RELOC_REL32_HI] = {"REL32_HI", REACH_RELATIVE, .width = 4, .high_half = true},
    [RELOC_REL32] = {"REL32", REACH_RELATIVE, .width = 4},
    [RELOC_REL64] = {"REL64", REACH_RELATIVE, .width = 8},
    [RELOC_GOTPCREL32_LO] = {"GOTPCREL32_LO", REACH_GOT, .width = 4},
    [RELOC_GOTPCREL32_HI] = {"GOTPCREL32_HI", REACH_GOT, .width = 4, .high_half = true},
    [RELOC_GOTPCREL] = {"GOTPCREL", REACH_GOT, .width = 4},
};

const struct relocation_kind *relocation_kind(uint64_t type)
{
    return type < COUNT_OF(kinds) && kinds[type].name[0] ? &kinds[type] : NULL;
}

void relocation_store(const struct relocation_kind *kind, uint8_t *field, int64_t value)
{
    store_little_endian(field, (uint64_t)(kind->branch ? value / BRANCH_SIZE - 1 : value), kind->width);
}

int64_t relocation_load(const struct relocation_kind *kind, const uint8_t *field)
{
    if (!kind->width)
        return 0;
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * kind->width - 1);
    for (unsigned i = 0; i < kind->width; i++)
        bits |= (uint64_t)field[i] << 8 * i;
    int64_t value = (int64_t)((bits ^ sign) - sign);
    return kind->branch ? (value + 1) * BRANCH_SIZE : value;
}
