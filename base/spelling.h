/* Which of some known words a mistyped one was meant to be. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

struct spelling {
    const char *typed;
    size_t length;
    size_t edits_to_beat;
};

struct spelling spelling_start(const char *typed, size_t length);
/* Whether `candidate` is close enough to suggest, and closer than all before it. Case is ignored. */
bool spelling_consider(struct spelling *spelling, const char *candidate, size_t length);

#endif
