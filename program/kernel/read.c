/* The table of descriptor fields read backwards: from 64 bytes to the directives that give them. */
#include "program/kernel/kernel.h"

static int64_t stored_bits(const uint8_t *bytes, enum descriptor_field field)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    uint32_t word = 0;
    for (unsigned i = 0; i < 4; i++)
        word |= (uint32_t)bytes[row->first_bit / 32 * 4 + i] << 8 * i;
    return word >> row->first_bit % 32 & descriptor_field_limit(row);
}

static int64_t most_sgprs(struct program *program, const struct kernel *kernel, int64_t stored)
{
    const int64_t limit = kernel_most_sgprs(program, kernel);
    int64_t reserved = 0;
    if (!kernel_allocates_sgprs(kernel))
        return limit;
    kernel_reserved_sgprs(program, kernel, &reserved);
    int64_t count = (stored + 1) * SGPR_GRANULE - reserved;
    return count < limit ? count : limit;
}

/* Granules lose the exact register counts, so each becomes the most that the kernel may use. */
static int64_t written_value(struct program *program, const struct kernel *kernel,
                             enum descriptor_field field, int64_t stored)
{
    switch (descriptor_rows[field].form) {
    case FORM_VGPR_GRANULES:
        return (stored + 1) * kernel_vgpr_granule(program, kernel);
    case FORM_SGPR_GRANULES:
        return most_sgprs(program, kernel, stored);
    case FORM_QUADS:
        return (stored + 1) * 4;
    default:
        return stored;
    }
}

static void set_if_present(struct program *program, struct kernel *kernel, enum descriptor_field field,
                           int64_t value)
{
    if (descriptor_has_field(kernel->target.processor, field))
        kernel_set(program, kernel, field, expr_constant(program, value, kernel->where), kernel->where);
}

static bool read_settings(struct program *program, struct kernel *kernel, const uint8_t *bytes)
{
    /* Reservations are not stored. Only a kernel that is given flat scratch has a use for its registers. */
    set_if_present(program, kernel, KD_RESERVE_VCC, 1);
    set_if_present(program, kernel, KD_RESERVE_FLAT_SCRATCH, stored_bits(bytes, KD_FLAT_SCRATCH_INIT));
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++) {
        if (descriptor_rows[field].form != FORM_NOT_STORED)
            set_if_present(program, kernel, field,
                           written_value(program, kernel, field, stored_bits(bytes, field)));
    }
    return kernel_check(program, kernel);
}

static bool gives_bytes(struct program *program, const struct kernel *kernel, const uint8_t *bytes)
{
    uint8_t encoded[DESCRIPTOR_SIZE];
    kernel_encode(program, kernel, encoded);
    memcpy(encoded + DESCRIPTOR_ENTRY_OFFSET, bytes + DESCRIPTOR_ENTRY_OFFSET, sizeof(uint64_t));
    return memcmp(encoded, bytes, DESCRIPTOR_SIZE) == 0;
}

bool kernel_from_bytes(struct program *program, struct kernel *kernel, const uint8_t *bytes)
{
    bool wave32 = descriptor_has_field(kernel->target.processor, KD_WAVEFRONT_SIZE32) &&
                  stored_bits(bytes, KD_WAVEFRONT_SIZE32);
    kernel->target.wave_size = wave32 ? 32 : 64;

    /* The directives' own checks judge the settings, but what they say is not for the user. */
    struct diags *diags = &program->job->diags;
    const struct diags users = *diags;
    *diags = (struct diags){.arena = users.arena};
    bool expressible = read_settings(program, kernel, bytes) && gives_bytes(program, kernel, bytes);
    *diags = users;
    return expressible;
}
