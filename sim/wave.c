#include "sim/wave.h"

#include "sim/regions.h"

static struct scalar is_zero(const struct wave *wave, unsigned mask)
{
    const uint64_t value = pair_at(&wave->scalars[mask]) & wave->all_lanes;
    const uint64_t unwritten = pair_at(&wave->unwritten_scalars[mask]) & wave->all_lanes;
    return (struct scalar){!value, unwritten && !(value & ~unwritten)};
}

struct scalar read_special(const struct wave *wave, struct reg reg)
{
    const uint64_t width = reg.count == 1 ? UINT32_MAX : UINT64_MAX;
    switch (reg.first) {
    case REG_SHARED_BASE:
    case REG_SHARED_LIMIT:
        return (struct scalar){(SHARED_APERTURE | (reg.first == REG_SHARED_LIMIT ? UINT32_MAX : 0)) & width,
                               0};
    case REG_PRIVATE_BASE:
    case REG_PRIVATE_LIMIT:
        return (struct scalar){(PRIVATE_APERTURE | (reg.first == REG_PRIVATE_LIMIT ? UINT32_MAX : 0)) & width,
                               0};
    case REG_VCCZ:
        return is_zero(wave, REG_VCC_LO);
    case REG_EXECZ:
        return is_zero(wave, REG_EXEC_LO);
    case REG_SCC:
    case REG_LDS_DIRECT:
        return (struct scalar){wave->scalars[reg.first], wave->unwritten_scalars[reg.first]};
    default:
        return (struct scalar){0, 0};
    }
}

void read_row(const struct wave *wave, unsigned row, struct row *out)
{
    memcpy(out->values, wave->vectors[row], sizeof out->values);
    memset(out->unwritten, 0, sizeof out->unwritten);
    EACH_LANE (lane, wave->doubts[row].lanes & wave->all_lanes)
        out->unwritten[lane] = wave->unwritten[row][lane];
    out->padded = wave->doubts[row].padded;
}

void write_row(struct wave *wave, unsigned row, const struct row *from, uint64_t lanes)
{
    mark_written(wave, row, lanes);
    EACH_LANE (lane, lanes) {
        wave->vectors[row][lane] = from->values[lane];
        if (from->unwritten[lane])
            mark_unwritten(wave, row, lane, from->unwritten[lane], from->padded >> lane & 1);
    }
}
