/* Global memory. The address space is cut into slots, and each region lies in the middle of one. */
#ifndef SIM_REGIONS_H
#define SIM_REGIONS_H

#include "base/vec.h"

#define SHARED_APERTURE (UINT64_C(0x1000) << 48)
#define PRIVATE_APERTURE (UINT64_C(0x2000) << 48)

/* The sections share the slot of the image. That of scratch is empty: only a lane's own accesses reach it. */
enum { SLOT_NULL, SLOT_IMAGE, SLOT_PACKET, SLOT_QUEUE, SLOT_KERNARG, SLOT_SCRATCH, SLOT_FIRST_ARGUMENT };
enum { SLOT_BITS = 34 };

struct region {
    uint64_t address, size;
    uint8_t *bytes;
    const char *name;    /* for messages */
    const uint8_t *code; /* if it is an executable section, its bytes as they were loaded */
    struct step **steps; /* for each of its dwords, once a wave has entered it */
};

struct regions {
    VEC(struct region) slots;
    VEC(struct region) sections; /* by address */
};

/* No region crosses a multiple of 4 GiB, and none starts at one. */
static inline uint64_t slot_address(uint64_t slot)
{
    return slot << SLOT_BITS | UINT64_C(0x240000000);
}

/* The region that holds the address, or else the nearest in its slot, or else one without size or name. */
struct region *region_near(const struct regions *regions, uint64_t address);

/* NULL unless the region holds them all. */
static inline uint8_t *region_bytes(const struct region *region, uint64_t address, unsigned size)
{
    const uint64_t offset = address - region->address;
    return offset < region->size && size <= region->size - offset ? region->bytes + offset : NULL;
}

static inline uint32_t load_dword(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline void store_dword(uint8_t *bytes, uint32_t value)
{
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
    bytes[2] = (uint8_t)(value >> 16);
    bytes[3] = (uint8_t)(value >> 24);
}

#endif
