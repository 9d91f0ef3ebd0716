/* Instructions that are written as data. They are decoded from each place where control enters them, so a
 * table that is jumped over counts for nothing, and a branch among them is an edge like any other. */
#ifndef PASSES_FLOW_WORDS_H
#define PASSES_FLOW_WORDS_H

#include "passes/flow/usage.h"

/* Of one routine. */
struct words {
    struct usage usage;
    uint8_t *states; /* by dword; private to words.c */
    uint8_t wave_size;
    bool steer; /* one that is entered makes an address, branches or calls */
};

/* Gives each routine that has data its `words`, and enters those that its own code runs into. */
void start_words(struct call_graph *graph);
/* Control may come to that offset of the routine's section. */
void enter_words(struct call_graph *graph, uint32_t routine, uint32_t offset);
/* Decodes from all that were entered. `visit` gets each instruction, and may enter more. */
typedef void word_visitor(struct call_graph *graph, uint32_t routine, const struct item *data,
                          const struct item *decoded);
void follow_words(struct call_graph *graph, word_visitor *visit);

/* The instruction that control enters at that offset of the routine's `data`, if there is one. */
bool decode_entered(const struct routine *routine, const struct item *data, uint32_t at,
                    struct item *decoded);

/* Data amid the code that no known path enters, or NULL. */
const struct item *first_unentered_data(const struct call_graph *graph);

#endif
