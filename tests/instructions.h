/* Single instructions for unit tests: from text, at random, and at work on one lane's values. */
#ifndef TESTS_INSTRUCTIONS_H
#define TESTS_INSTRUCTIONS_H

#include "isa/semantics/operation.h"

/* Round to nearest, with all denormals, in IEEE mode. */
enum { USUAL_MODE = MODE_DENORM_32 | MODE_DENORM_16_64 | MODE_DX10_CLAMP | MODE_IEEE };

uint32_t next_random(uint64_t *state);
/* The form's own bits, with likely values in its operands and in the modifiers that it needs. */
void fill_form(unsigned form, uint64_t *state, uint32_t words[MAX_INSTRUCTION_WORDS]);
/* In all but `is_suspect`. */
bool are_alike(const struct instruction *a, const struct instruction *b);

/* `processor` may be followed by a blank and features. Of a dual instruction, this is the second half. */
struct operation operation_from_text(const char *processor, const char *text);

/* Rows for all that an operation reads and writes. They start as zeros, or as its constants. */
struct operation_rows {
    lane_row sources[MAX_SOURCES][MAX_OPERAND_DWORDS], previous[MAX_OPERAND_DWORDS],
        result[MAX_OPERAND_DWORDS];
    struct lane_values values;
};
void prepare_rows(const struct operation *operation, unsigned wave_size, struct operation_rows *rows);

#endif
