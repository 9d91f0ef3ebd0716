/* Which of some known words a mistyped one was meant to be. */
#ifndef BASE_SUGGESTION_H
#define BASE_SUGGESTION_H

#include "base/names.h"

struct suggestion {
    const char *typed;
    size_t length;
    size_t edits_to_beat;
};

struct suggestion suggestion_start(const char *typed, size_t length);
/* Whether `candidate` is close enough to suggest, and closer than all before it. Case is ignored. */
bool suggestion_consider(struct suggestion *suggestion, const char *candidate, size_t length);
/* Considers each name for which `fits` holds. Returns the best, or NULL. */
const struct name *suggestion_among(struct suggestion *suggestion, const struct names *names,
                                    bool (*fits)(const struct name *name));

#endif
