/* The values of the tokens that the scanner has matched. Each takes the token's start. */
#ifndef LEXER_LITERAL_H
#define LEXER_LITERAL_H

#include "lexer/lexer.h"

/* For up to 18 digits, which cannot overflow. Moves `*at` past them. */
static inline int64_t literal_decimal(const char **at)
{
    int64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(**at - '0')) < 10; ++*at)
        number = 10 * number + digit;
    return number;
}

/* A decimal or hexadecimal number that fits, without a suffix. Returns its end, or NULL if none starts here.
 */
const char *literal_plain_integer(const char *text, int64_t *number);

/* Each of these returns the token's type, or reports an error. */
int literal_integer(struct lexer *lexer, struct token *value, const char *digits, unsigned base);
int literal_float(struct lexer *lexer, struct token *value, const char *text);
int literal_character(struct token *value, const char *text);
int literal_string(struct lexer *lexer, struct token *value, const char *text, size_t length);
/* An argument of a directive that takes words: a number if it reads as one, else a name. */
int literal_word(struct lexer *lexer, struct token *value, const char *text, size_t length);

#endif
