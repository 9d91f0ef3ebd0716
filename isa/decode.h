/* From machine words to instructions, by the same table as the encoder. */
#ifndef ISA_DECODE_H
#define ISA_DECODE_H

#include "isa/isa.h"

/* One processor's forms, sorted by their opcode bits. */
struct decode_index *decode_index_new(struct arena *arena, const struct processor *processor);

enum decoding {
    DECODED_NOTHING,
    DECODED_LOOSELY, /* `out` says what the hardware would do, but its text would assemble to other bytes */
    DECODED_EXACTLY,
};

/* Reads the instruction at the start of `bytes`, for the target's wave size. */
enum decoding isa_decode(const struct decode_index *index, const struct target *target, const uint8_t *bytes,
                         size_t size, struct instruction *out);
/* Finds the same instruction in half the time, for those who will not print it: it may call an exact one
 * loose, and then does not tell whether it is suspect. */
enum decoding isa_skim(const struct decode_index *index, const struct target *target, const uint8_t *bytes,
                       size_t size, struct instruction *out);
/* At least the traits of every instruction that starts with this word. */
uint64_t isa_possible_traits(const struct decode_index *index, uint32_t word);

#endif
