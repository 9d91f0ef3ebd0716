/* Comments that speak to gfxas, such as `gfxas: allow(RULE, ...)`. The lexer drops comments, so these are
 * found in the source text, and only when they are asked for. */
#ifndef BASE_COMMENTS_H
#define BASE_COMMENTS_H

#include "base/source.h"

struct excerpt {
    const char *at, *end;
};

/* Steps over blanks, and over `word` if that is next. */
bool excerpt_take(struct excerpt *text, const char *word);
struct excerpt excerpt_take_name(struct excerpt *text);
bool excerpt_spells(struct excerpt text, const char *word);
/* Steps to just after the next "gfxas: REQUEST(". */
bool excerpt_find_request(struct excerpt *text, const char *request);

/* Whether the line at `where` allows the rule, or one of the lines that brought it in. */
bool comment_allows(struct sources *sources, location where, const char *rule);

#endif
