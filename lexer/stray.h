/* Text that looks as if it meant something, and does not. */
#ifndef LEXER_STRAY_H
#define LEXER_STRAY_H

#include "lexer/lexer.h"

/* Reports the character at `text`, which has no place in a statement. */
void report_stray_character(struct lexer *lexer, const char *text);
/* Warns if the comment at `hash` is meant for the C preprocessor. */
void check_hash_comment(struct lexer *lexer, const char *hash);
/* Warns of the first character in a block of YAML that only looks like its punctuation. */
void check_block_characters(struct lexer *lexer, struct text block);

#endif
