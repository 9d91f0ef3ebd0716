/* What other directives need of the section directives. */
#ifndef PARSER_SECTION_H
#define PARSER_SECTION_H

#include "parser/directive.h"

/* The section that `.section NAME` means, made if there is none. */
struct section *section_named(struct parser *parser, const char *name);

/* The word in `@word`, `%word`, `#word`, `"word"` or `word`. Empty for a number. */
const char *argument_word(const struct argument *argument);

#endif
