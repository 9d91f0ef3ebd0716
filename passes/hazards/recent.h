/* Private to windows.c: which rows are worth a walk from each instruction? Going down straight code, it keeps
 * for each register the rows whose first instruction has touched it lately. It errs only towards a walk. */
#ifndef PASSES_HAZARDS_RECENT_H
#define PASSES_HAZARDS_RECENT_H

#include "passes/hazards/survey.h"

/* The rows that so many wait states, or so many VALUs, leave open. */
struct reach {
    row_set after_states[MAX_WAIT_STATES + 1], after_valus[MAX_VALUS + 1];
};

struct recent *recent_new(const struct survey *survey, row_set rows, const struct reach *reach);
/* For each node in turn: the rows that it may violate as their second instruction. */
row_set recent_rows(struct recent *recent, uint32_t index);

#endif
