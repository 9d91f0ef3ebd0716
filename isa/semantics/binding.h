/* An instruction on its way to an operation. bind.c finds its operands, and a planner decides the rest. */
#ifndef ISA_SEMANTICS_BINDING_H
#define ISA_SEMANTICS_BINDING_H

#include "isa/codecs/codec.h"
#include "isa/semantics/operation.h"

struct bound_source {
    const struct slot *slot; /* NULL for exec */
    struct argument argument;
};

struct binding {
    const struct target *target;
    const struct instruction *instruction;
    const struct encoding *encoding;
    enum action action;
    struct signature signature;
    const struct slot *result; /* or NULL */
    struct bound_source sources[MAX_SOURCES];
    struct operation *operation;
};

static inline uint32_t bound_field(const struct binding *binding, enum word field)
{
    return field_value(binding->encoding, binding->instruction->words, field);
}

static inline bool bound_bit(const struct binding *binding, enum word field, unsigned bit)
{
    return bound_field(binding, field) >> bit & 1;
}

/* If the source is a constant, gives it the bits that it has when it is read as `number`. */
void bind_constant(const struct binding *binding, unsigned source, struct number number);

/* Each is false if the manuals do not say what these modifiers do. */
bool plan_lanes(const struct binding *binding);
bool plan_matrix(const struct binding *binding);

/* Runs any lane_plan. The other two put a quicker way in its place, if they have one. */
void run_formulas(const struct operation *operation, struct lane_values *values);
void choose_scalar_function(struct operation *operation, enum action action);
void choose_row_function(struct operation *operation, enum action action, unsigned lanes);

static inline const lane_row *input_rows(const struct input *input, const struct lane_values *values)
{
    return input->source == FROM_RESULT ? values->previous : values->sources[input->source];
}

/* The bits from `offset` on in one lane's operand. Those above `width` are not cleared. */
static inline uint64_t lane_bits(const lane_row *rows, unsigned lane, unsigned offset, unsigned width)
{
    const uint64_t high = offset % 32 + width > 32 ? rows[offset / 32 + 1][lane] : 0;
    return (high << 32 | rows[offset / 32][lane]) >> offset % 32;
}

static inline void set_lane_bits(lane_row *rows, unsigned lane, unsigned offset, unsigned width,
                                 uint64_t bits)
{
    const uint64_t mask = low_bits(width) << offset % 32, placed = bits << offset % 32 & mask;
    rows += offset / 32;
    rows[0][lane] = (uint32_t)((rows[0][lane] & ~mask) | placed);
    if (mask >> 32)
        rows[1][lane] = (uint32_t)((rows[1][lane] & ~(mask >> 32)) | placed >> 32);
}

#endif
