/* Text that looks as if it meant something, and does not. */
#ifndef LEXER_STRAY_H
#define LEXER_STRAY_H

#include "lexer/lexer.h"

/* Reports the character at `text`, which has no place in a statement. */
void report_stray_character(struct lexer *lexer, const char *text);
/* Reports a preprocessor's line in a block of YAML, and the first character that only looks like its
 * punctuation. */
void check_block_characters(struct lexer *lexer, struct text block);

#endif
