/* Which of some known words a mistyped one was meant to be. */
#ifndef BASE_SUGGESTION_H
#define BASE_SUGGESTION_H

#include <stdbool.h>
#include <stddef.h>

struct suggestion {
    const char *typed;
    size_t length;
    size_t edits_to_beat;
};

struct suggestion suggestion_start(const char *typed, size_t length);
/* Whether `candidate` is close enough to suggest, and closer than all before it. Case is ignored. */
bool suggestion_consider(struct suggestion *suggestion, const char *candidate, size_t length);

#endif
