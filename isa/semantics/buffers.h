/* Buffer resources: where an element lies, and whether it is in range. */
#ifndef ISA_SEMANTICS_BUFFERS_H
#define ISA_SEMANTICS_BUFFERS_H

#include "isa/target.h"

enum range_check {
    RANGE_ANY,
    RANGE_NOTHING,
    RANGE_START,  /* an access must start within `records` bytes */
    RANGE_BYTES,  /* it must end within them */
    RANGE_INDEX,  /* its index must be below `records` */
    RANGE_RECORD, /* and it must end within the stride */
};

struct buffer_resource {
    uint64_t base; /* with the instruction's scalar offset */
    uint32_t stride, records;
    uint32_t element_size, index_stride; /* 0 unless it is swizzled */
    bool adds_lane;
    enum range_check check;
};

/* As a vector instruction with this scalar offset, and with or without an index, sees the four dwords. */
struct buffer_resource buffer_resource(const struct target *target, const uint32_t *dwords,
                                       uint32_t scalar_offset, bool has_index);
/* As a scalar instruction does. */
struct buffer_resource scalar_buffer_resource(const uint32_t *dwords);
/* Of the resource that the runtime makes for scratch memory at `base`. */
uint32_t scratch_resource_dword(const struct target *target, uint64_t base, unsigned dword);

static inline uint64_t buffer_address(const struct buffer_resource *resource, uint64_t index, uint32_t offset)
{
    const uint32_t element = resource->element_size, indices = resource->index_stride;
    if (!element)
        return resource->base + index * resource->stride + offset;
    return resource->base + (index / indices * resource->stride + offset - offset % element) * indices +
           index % indices * element + offset % element;
}

static inline bool buffer_holds(const struct buffer_resource *resource, uint64_t index, uint64_t offset,
                                unsigned size)
{
    switch (resource->check) {
    case RANGE_START:
        return index * resource->stride + offset < resource->records;
    case RANGE_BYTES:
        return offset + size <= resource->records;
    case RANGE_INDEX:
        return index < resource->records;
    case RANGE_RECORD:
        return index < resource->records && offset + size <= resource->stride;
    default:
        return resource->check == RANGE_ANY;
    }
}

#endif
