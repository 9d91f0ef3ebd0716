/* A line that starts with `#` is a comment to an assembler, even if it was written for the C preprocessor. */
#ifndef LEXER_HASH_LINE_H
#define LEXER_HASH_LINE_H

#include "lexer/lexer.h"

/* Reports the comment at `hash` if it is meant for the preprocessor. */
void check_hash_comment(struct lexer *lexer, const char *hash);

#endif
