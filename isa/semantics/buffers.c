#include "isa/semantics/buffers.h"

/* Of the second dword. */
enum { BASE_HIGH_BITS = 0xffff, STRIDE_SHIFT = 16, STRIDE_BITS = 0x3fff, SWIZZLE_SHIFT = 30 };
/* Of the last. */
enum {
    FORMAT_BITS = 0x7f << 12,
    DATA_FORMAT_BITS = 0xf << 15,
    ELEMENT_SHIFT = 19,
    INDEX_STRIDE_SHIFT = 21,
    ADDS_LANE = 1 << 23,
    CHECK_SHIFT = 28
};
enum { CHECKS_RECORD, CHECKS_INDEX, CHECKS_EMPTY, CHECKS_RAW };

static uint32_t element_size(const struct target *target, const uint32_t *dwords)
{
    const uint32_t swizzle = dwords[1] >> SWIZZLE_SHIFT;
    if (target_has(target, FEATURE_WIDE_SWIZZLES))
        return swizzle ? 2U << swizzle : 0;
    if (swizzle < 2)
        return 0;
    return target_has(target, FEATURE_RECORDS_ARE_BYTES) ? 2U << (dwords[3] >> ELEMENT_SHIFT & 3) : 4;
}

static enum range_check selected_check(const struct buffer_resource *resource, unsigned select)
{
    if (select == CHECKS_EMPTY)
        return resource->records ? RANGE_ANY : RANGE_NOTHING;
    if (select == CHECKS_RAW && !(resource->element_size && resource->stride))
        return RANGE_BYTES;
    return select == CHECKS_INDEX ? RANGE_INDEX : RANGE_RECORD;
}

static enum range_check implied_check(const struct target *target, const struct buffer_resource *resource,
                                      bool has_index)
{
    if (resource->adds_lane && !has_index)
        return RANGE_ANY;
    if (has_index && resource->stride)
        return target_has(target, FEATURE_RECORDS_ARE_BYTES) && !resource->element_size ? RANGE_START
                                                                                        : RANGE_INDEX;
    return target_has(target, FEATURE_RECORDS_ARE_BYTES) || resource->adds_lane ? RANGE_START : RANGE_BYTES;
}

struct buffer_resource scalar_buffer_resource(const uint32_t *dwords)
{
    return (struct buffer_resource){.base = dwords[0] | (uint64_t)(dwords[1] & BASE_HIGH_BITS) << 32,
                                    .stride = dwords[1] >> STRIDE_SHIFT & STRIDE_BITS,
                                    .records = dwords[2]};
}

struct buffer_resource buffer_resource(const struct target *target, const uint32_t *dwords,
                                       uint32_t scalar_offset, bool has_index)
{
    struct buffer_resource resource = scalar_buffer_resource(dwords);
    resource.base += scalar_offset;
    resource.adds_lane = dwords[3] & ADDS_LANE;
    resource.element_size = element_size(target, dwords);
    resource.index_stride = resource.element_size ? 8U << (dwords[3] >> INDEX_STRIDE_SHIFT & 3) : 0;
    resource.check = target_has(target, FEATURE_SELECTED_RANGE_CHECK)
                         ? selected_check(&resource, dwords[3] >> CHECK_SHIFT & 3)
                         : implied_check(target, &resource, has_index);
    /* gfx9's manuals leave the scalar offset out, but the hardware counts it, and Tensile and MIOpen rely on
     * that. */
    if (resource.check == RANGE_BYTES ||
        (resource.check == RANGE_START && target_has(target, FEATURE_RECORDS_ARE_BYTES)))
        resource.records -= scalar_offset < resource.records ? scalar_offset : resource.records;
    /* One without a format is unbound. */
    if (!resource.adds_lane &&
        !(dwords[3] & (target_has(target, FEATURE_SPLIT_BUFFER_FORMAT) ? DATA_FORMAT_BITS : FORMAT_BITS)))
        resource.check = RANGE_NOTHING;
    return resource;
}

uint32_t scratch_resource_dword(const struct target *target, uint64_t base, unsigned dword)
{
    const uint32_t swizzle = target_has(target, FEATURE_WIDE_SWIZZLES) ? 1 : 2,
                   index_stride = target->wave_size == 64 ? 3 : 2;
    const uint32_t dwords[] = {
        (uint32_t)base, (uint32_t)(base >> 32) | swizzle << SWIZZLE_SHIFT, UINT32_MAX,
        ADDS_LANE | index_stride << INDEX_STRIDE_SHIFT |
            (uint32_t)target_has(target, FEATURE_RECORDS_ARE_BYTES) << ELEMENT_SHIFT |
            (target_has(target, FEATURE_SELECTED_RANGE_CHECK) ? CHECKS_EMPTY << CHECK_SHIFT : 0)};
    return dwords[dword % 4];
}
