/* What the directives for data and for padding share. */
#ifndef PARSER_DIRECTIVES_DATA_H
#define PARSER_DIRECTIVES_DATA_H

#include "parser/directive.h"

/* A 128-bit number in decimal, or in hexadecimal, binary or octal by its prefix. `words` start as zeros. */
bool read_octa(const char *text, uint32_t words[4]);

/* As many copies of a pattern as the first argument says. */
void append_fill(struct parser *parser, const struct statement *statement, unsigned width, uint64_t pattern);

static inline void append(struct parser *parser, const struct item *item)
{
    section_append(parser->program, parser->section, item);
}

/* Gives a constant, or else the expression to wait for in `*later`. False after an error. */
static inline bool now_or_later(struct parser *parser, const struct argument *argument, int64_t *value,
                                struct expr **later)
{
    *later = NULL;
    *value = 0;
    if (argument->kind == ARG_INTEGER) {
        *value = argument->integer;
        return true;
    }
    struct expr *expr = argument_expr(parser, argument);
    if (expr && !expr_known(parser->program, expr, value))
        *later = expr;
    return expr;
}

static inline bool is_given(const struct statement *statement, unsigned index)
{
    return index < statement->count &&
           (statement->arguments[index].kind != ARG_LIST || statement->arguments[index].count);
}

/* Leaves `*value` alone if the argument was left out. */
static inline bool optional_constant(struct parser *parser, const struct statement *statement, unsigned index,
                                     int64_t *value)
{
    return !is_given(statement, index) || argument_constant(parser, &statement->arguments[index], value);
}

#endif
