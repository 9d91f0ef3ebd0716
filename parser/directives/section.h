/* What other directives need of the section directives. */
#ifndef PARSER_DIRECTIVES_SECTION_H
#define PARSER_DIRECTIVES_SECTION_H

#include "parser/directive.h"

/* The section that `.section NAME` means, made if there is none. */
struct section *section_named(struct parser *parser, const char *name);

/* The word in `@word`, `%word`, `#word`, `"word"` or `word`. Empty for a number. */
const char *argument_word(const struct argument *argument);

/* Where statements go that are to follow those of all lower numbers. `section` may be a subsection too. */
struct section *subsection_of(struct parser *parser, struct section *section, uint32_t number);
/* At the end of the input: moves each subsection's items into its section. */
void join_subsections(struct parser *parser);

#endif
