/* Operands, pushed on the reader's stack of arguments as they are parsed. Each function that pushes one notes
 * its place in `first` of the value that it is given. */
#ifndef PARSER_OPERAND_H
#define PARSER_OPERAND_H

#include "parser/value.h"

enum token_type classify_operand(struct name *name);

/* Whether naming the register would change a counter, and whether the name is one's. */
bool raises_counter(const struct reader *reader, struct reg reg);
bool is_counter(const struct reader *reader, const struct name *name);

/* Room that lasts until the statement ends. */
struct argument *new_items(struct reader *reader, uint32_t count);

void push_register(struct reader *reader, struct token *token);
void push_named_register(struct reader *reader, struct token *name);
void push_range(struct reader *reader, struct token *start, struct token *first, struct token *last,
                struct token *end);
/* `%name`, `%name[first:last]`, and a `%name` that is none. */
void push_wwm_vgpr(struct reader *reader, struct token *name);
void push_wwm_range(struct reader *reader, struct token *start, struct token *first, struct token *last,
                    struct token *end);
void push_undeclared(struct reader *reader, struct token *sign, struct token *name);
/* SGPRs that are named but not used. `first` and `last` are NULL if `start` is the whole range. */
void push_span(struct reader *reader, struct token *start, struct token *first, struct token *last);
void push_value(struct reader *reader, struct token *value);
/* As push_value, but a string is a symbol's name. */
void push_operand(struct reader *reader, struct token *value);
/* A register, a name or a number, which has a comma before it unless it is the first. */
void push_plain(struct reader *reader, struct token *token);
void push_word(struct reader *reader, struct token *word);
void push_expr(struct reader *reader, struct token *value);
void push_dual(struct reader *reader, struct token *colons, struct token *mnemonic);
/* An argument that was left out. */
void push_gap(struct reader *reader, struct token *comma);

/* Each takes what was pushed from `items` on as its items. `items` is NULL if there are none. */
void push_call(struct reader *reader, struct token *name, struct token *items);
void push_list(struct reader *reader, struct token *bracket, struct token *items);

/* Each changes the last argument, which then starts at the token given. */
void apply_key(struct reader *reader, struct token *key);
void apply_not(struct reader *reader, struct token *sign);
void apply_bars(struct reader *reader, struct token *bar);
void apply_named_modifier(struct reader *reader, struct token *name);
void apply_minus(struct reader *reader, struct token *minus);

static inline void note_comma(struct reader *reader, struct token *operand)
{
    reader->arguments.at[operand->first].after_comma = true;
}

#endif
