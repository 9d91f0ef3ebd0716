/* What data says about code: the instructions that were written as numbers, and the addresses that are taken.
 */
#ifndef PASSES_FLOW_DATA_H
#define PASSES_FLOW_DATA_H

#include "passes/flow/code_map.h"

enum data_reading {
    DATA_ONLY,
    DATA_DECODED,
    DATA_DECODED_IN_PART /* with 0 for bytes that only layout or the linker can tell */
};

/* Decodes what stands at offset `at`, which is in `item`. The section needs no bytes yet. */
enum data_reading decode_data(struct code_map *map, const struct section *section,
                              const struct target *target, const struct item *item, uint32_t at,
                              struct instruction *code);
/* The same by `isa_skim`, for an instruction that is not kept. */
enum data_reading skim_data(struct code_map *map, const struct section *section, const struct target *target,
                            const struct item *item, uint32_t at, struct instruction *code);
/* False if what stands there certainly has none of the traits. That takes no decoding. */
bool data_may_have(struct code_map *map, const struct item *item, uint32_t at, uint64_t traits);

/* Calls `visit` for each symbol whose address the item's expression is made from. */
void each_address_in(struct program *program, const struct item *item,
                     void (*visit)(void *context, const struct item *item, struct symbol *symbol),
                     void *context);
/* The same for all that is loaded with the program. */
void each_taken_address(struct program *program,
                        void (*visit)(void *context, const struct item *item, struct symbol *symbol),
                        void *context);

#endif
