/* The blocks that an analysis has yet to visit. They come out in sweeps, so a forward analysis sees a block
 * after its predecessors, and a backward one after its successors, wherever loops allow. A sweep takes all
 * loops round once; settling inner loops first would repeat that work for each loop around them. */
#ifndef PASSES_FLOW_WORKLIST_H
#define PASSES_FLOW_WORKLIST_H

#include "passes/flow/function.h"

enum direction { FORWARD, BACKWARD };

struct worklist {
    uint64_t *waiting;
    uint32_t count, position, next_sweep;
    enum direction direction;
};

/* Starts with every block waiting. */
struct worklist worklist_new(const struct function *function, enum direction direction);
void worklist_add(struct worklist *list, uint32_t block);
/* False once there is none. */
bool worklist_take(struct worklist *list, uint32_t *block);

#endif
