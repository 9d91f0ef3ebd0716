/* The parser's whole state, and the actions that the grammar calls. */
#ifndef PARSER_READER_H
#define PARSER_READER_H

#include "lexer/macro.h"
#include "parser/directive.h"
#include "parser/recording.h"
#include "parser/text_table.h"
#include "program/managed.h"

struct conditional {
    location where;
    bool seeking; /* no branch has been taken yet */
    bool saw_else;
};

/* The highest register of one file that was named so far, for `.amdgcn.next_free_vgpr` and its like. */
struct register_counter {
    struct name *name;
    int64_t used; /* outside HSA, where assigning to the symbol does not reset it */
};

enum { STATEMENTS_PER_RELEASE = 1024 };

/* See line_cache.c. */
struct line_cache {
    struct text_table table;
    uint16_t *recent_misses; /* tags, by hash */
    struct known_place *places;
    struct line line;
    bool is_condition;        /* that line */
    struct text_slot *missed; /* if the statement being read is that line, and was not recalled */
    struct remembered *entry; /* in that slot, or NULL */
    uint32_t hash, next_hash;
    uint32_t reports, assignments; /* before that statement */
    uint32_t tries, hits, lines_to_rest;
};

/* See operand_cache.c. */
struct operand_cache {
    struct text_table table;
    struct text_slot *missed; /* if the grammar is reading `operand`, which was not recalled */
    struct operand_text operand;
    uint32_t index;   /* that its argument will have */
    uint32_t reports; /* before it */
};

struct reader {
    struct parser parser; /* first, so that a directive's handler can find the rest */
    struct lexer lexer;
    struct arena *arena;
    VEC(const struct directive *) directives; /* by `name->directive` less 1 */

    /* The statement being read. */
    VEC(struct argument) arguments;
    struct argument *free_items, *items_start, *items_end; /* room for the items of its calls and lists */
    struct token *free_token, *tokens_start, *tokens_end;
    struct macro definition;
    VEC(struct parameter) parameters;

    uint32_t statement_count;

    struct line_cache line_cache;
    struct operand_cache operand_cache;
    struct recorder recorder;
    VEC(struct conditional) conditionals;
    struct register_counter counters[FILE_SPECIAL];

    struct managed *managed; /* between `.exec_begin` and `.exec_end` */
    uint32_t unclosed;       /* managed functions that were reported to have no end before the next */
};

static inline struct reader *reader_of(struct parser *parser)
{
    return (struct reader *)parser;
}

static inline struct reader *reader_of_lexer(struct lexer *lexer)
{
    return (struct reader *)((char *)lexer - offsetof(struct reader, lexer));
}

/* What drew a message, or was allowed one, is not remembered, so that each repeat is judged too. */
static inline uint32_t count_reports(const struct reader *reader)
{
    return reader->parser.diags->warnings + reader->parser.diags->errors + reader->parser.diags->allowed;
}

/* parse.c. Earlier tokens stay where they are. */
void make_room_for_tokens(struct reader *reader);

static inline struct token *new_token(struct reader *reader)
{
    if (reader->free_token == reader->tokens_end)
        make_room_for_tokens(reader);
    return reader->free_token++;
}

/* grammar.y. Returns false if it ran out of room, in which case it may be called again. */
bool grammar_read(struct reader *reader);

/* mistakes.c */
void report_unexpected(struct reader *reader, location where, const char *expected);
void report_unknown_directive(struct parser *parser, const struct directive *directive,
                              const struct statement *statement);
/* After an error in the number of a directive's arguments: says what they are. */
void hint_at_form(struct diags *diags, const char *directive);
void report_no_macro(struct reader *reader, const struct name *name, location where);
/* After an instruction's error: if no processor has it, points to a macro that may have been meant. */
void note_nearest_macro(struct reader *reader, struct name *mnemonic);

/* line_cache.c. Between statements: carries out the known lines that come next, and passes over them. */
void recall_next_lines(struct reader *reader);
void remember_instruction(struct reader *reader, const struct instruction *instruction);
void remember_recording(struct reader *reader, struct recording recording);
void read_call(struct reader *reader);

/* operand_cache.c */
const char *recall_operands(struct lexer *lexer, const char *at);
/* After a miss. All operands before `next` have been pushed; NO_LOCATION is the end of the line. */
void remember_operand(struct reader *reader, location next);

/* statement.c */
extern const struct directive *const directive_tables[]; /* ends with NULL */
enum token_type classify_head(struct lexer *lexer, struct name *name);
const struct directive *current_directive(const struct reader *reader);
void read_label(struct reader *reader, const struct token *name);
void read_numeric_label(struct reader *reader, const struct token *number);
void read_assignment(struct reader *reader, struct token *name, struct token *value);
void read_instruction(struct reader *reader);
void read_directive(struct reader *reader);
void read_text_directive(struct reader *reader);
/* After a syntax error. Keeps track of the block that the statement would have opened. */
void abandon_statement(struct reader *reader);

static inline void end_statement(struct reader *reader)
{
    reader->arguments.count = 0;
    reader->line_cache.missed = NULL;
    reader->operand_cache.missed = NULL;
    reader->recorder.is_on = false;
    reader->free_items = reader->items_start;
    reader->free_token = reader->tokens_start;
    if (++reader->statement_count % STATEMENTS_PER_RELEASE == 0)
        lexer_release_passed(&reader->lexer);
    if (reader->lexer.lost || diags_full(reader->parser.diags))
        lexer_stop(&reader->lexer);
}

/* conditional.c */
extern const struct directive conditional_directives[];
void abandon_conditional(struct reader *reader, const struct directive *directive);
void leave_conditionals(struct reader *reader, location from);
void report_open_conditionals(struct reader *reader);

/* macro.c */
extern const struct directive macro_directives[];
void begin_definition(struct reader *reader, const struct token *name);
void add_parameter(struct reader *reader, const struct token *name);
void qualify_parameter(struct reader *reader, const struct token *qualifier);
void read_default(struct reader *reader);
void begin_iteration(struct reader *reader, const struct token *name);
void continue_call(struct reader *reader, struct token *value, location next);
void abandon_body(struct reader *reader, const struct directive *directive);

/* managed.c */
extern const struct directive managed_directives[];
const struct wwm_name *find_wwm_name(const struct managed *managed, const struct name *name);
/* Whether a pseudo-instruction may stand here. Reports why not. */
bool admit_pseudo(struct reader *reader, const struct statement *statement, const struct instruction *pseudo);
/* If the statement has a `%name`, keeps it until that has a place, and returns true. */
bool defer_statement(struct reader *reader, const struct statement *statement);
/* Only `.wwm_vgpr` may have a `%` before its first argument. Reports any other directive. */
void admit_sign(struct reader *reader, struct token *sign);
void report_open_managed(struct reader *reader);

/* input.c */
extern const struct directive input_directives[];
/* Reports an argument that is not a string. */
bool argument_quoted_text(struct parser *parser, const struct argument *argument, struct text *text);

#endif
