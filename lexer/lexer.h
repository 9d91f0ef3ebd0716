/* Tokens from a stack of inputs: files, macro expansions and repetitions. The lexer evaluates nothing; the
 * parser tells it what to include, replay or skip, always at the start of a line. */
#ifndef LEXER_LEXER_H
#define LEXER_LEXER_H

#include "base/buffer.h"
#include "base/file_contents.h"
#include "base/job.h"
#include "lexer/token.h"

struct text {
    const char *at;
    uint32_t size;
};

/* What the lines that start with `#` have shown so far. */
struct hash_lines {
    location opening; /* the last that may be an `#if` */
    bool had_directive, reported, doubted;
};

/* Where skipping from a place in a conditional has led. */
struct known_skip {
    const char *from, *to;
    uint8_t role;
};

enum { KNOWN_SKIPS = 64, RECENT_TEXTS = 256, MOST_NOTED_NAMES = 6, LONGEST_OPERAND = 96 };

struct lexer {
    struct job *job;
    struct names *names;

    /* The parser says what a name is, at the start of a statement and elsewhere. It is asked once. */
    enum token_type (*classify_head)(struct lexer *lexer, struct name *name);
    enum token_type (*classify_operand)(struct name *name);
    /* It may know the operands that come next. It then takes them itself, and returns the end of the last. */
    const char *(*recall_operands)(struct lexer *lexer, const char *at);

    /* The statement being read. */
    struct name *head;     /* its first word, or NULL */
    struct name *assigned; /* by the last `NAME = VALUE` */
    location where;
    uint32_t earlier_errors;
    uint32_t open_parentheses;
    bool named_symbol;
    const struct name *noted_names[MOST_NOTED_NAMES]; /* see lexer_note_names_in */
    uint32_t noted_name_count;

    bool alternate_macros; /* `.altmacro` */
    bool needs_backslash;  /* even then, as in LLVM 14 */
    bool ignores_macros;   /* `.macros_off` */
    bool lost;             /* after this statement's error, later ones would only follow from it */
    bool stopped;

    /* Private to lexer/. */
    void *scanner;
    char **cursor; /* the scanner's */
    VEC(struct input) inputs;
    uintptr_t origin;            /* a byte's address less its location, in the innermost input */
    const char *plain_operand;   /* where one may start */
    const char *recallable;      /* the same, until the parser has been asked for it */
    location notes_names_before; /* the end of the operand that it did not know */
    bool has_list;               /* so a comma may not be between operands */
    const char *condition;       /* the `.elseif` that comes next, if skipping stopped at one */
    uint64_t expanded_bytes;
    struct text_release *release; /* of the first file, if that is scanned as it came */
    uint32_t macro_calls;
    struct hash_lines hash_lines;
    struct known_skip skips[KNOWN_SKIPS];
    struct text recent_texts[RECENT_TEXTS]; /* of expansions, by hash */
    VEC(struct arena *) repetition_arenas;  /* by depth */
    struct call *call;
    struct buffer scratch;
};

/* The caller has set `job`, `names` and the three functions. */
void lexer_start(struct lexer *lexer);
/* Drops all input. */
void lexer_stop(struct lexer *lexer);

int lexer_next(struct token *value, void *scanner);
/* Where the last token starts. */
location lexer_token_location(const struct lexer *lexer);

static inline location lexer_location(const struct lexer *lexer, const char *at)
{
    return (location)((uintptr_t)at - lexer->origin);
}

static inline void lexer_note_name(struct lexer *lexer, const struct name *name, location where)
{
    if (where < lexer->notes_names_before)
        lexer->noted_names[lexer->noted_name_count++ % MOST_NOTED_NAMES] = name;
}

static inline void lexer_begin_statement(struct lexer *lexer, struct name *head, location where)
{
    lexer->head = head;
    lexer->where = where;
    lexer->earlier_errors = lexer->job->diags.errors;
    lexer->open_parentheses = 0;
    lexer->named_symbol = lexer->has_list = false;
    lexer->plain_operand = NULL;
}

static inline bool lexer_failed(const struct lexer *lexer)
{
    return lexer->job->diags.errors != lexer->earlier_errors;
}

/* Reports an error, unless the statement has one already. Returns false. */
bool lexer_error(struct lexer *lexer, location where, const char *format, ...) PRINTF_LIKE(3);

/* The word or mark at a place in this statement, shortened and quoted for a message. */
const char *lexer_describe(struct lexer *lexer, location where);
/* The name at a place in this statement, for `v1` used as a symbol. */
struct name *lexer_name_at(struct lexer *lexer, location where);

/* Reports a character beyond ASCII that has cut the last word short. */
void lexer_check_word_end(struct lexer *lexer);

struct line {
    struct text text; /* without its indentation */
    location where;
    const char *end;  /* after its newline */
    struct text next; /* the line after it; empty at the end of a text */
};

/* In a macro, a repetition or an included file. */
static inline bool lexer_is_nested(const struct lexer *lexer)
{
    return lexer->inputs.count > 1;
}

/* Between statements: moves on to the next line that may hold one. False at the end of all input. `line` is
 * zeroed, or as an earlier call left it. */
bool lexer_peek_line(struct lexer *lexer, struct line *line);
/* The same, but it only returns the line's start, and NULL once the input is no longer nested. */
const char *lexer_inner_line(struct lexer *lexer);
/* `end` is after the newline of the line that was moved to. */
void lexer_skip_line(struct lexer *lexer, const char *end);

/* Whether that line is an `.elseif` that is to be tested. */
static inline bool lexer_at_condition(const struct lexer *lexer)
{
    return *lexer->cursor == lexer->condition;
}

/* Whether the statement, now read, was that line and no more. */
static inline bool lexer_has_read(const struct lexer *lexer, const struct line *line)
{
    return lexer->where == line->where && *lexer->cursor == line->end;
}

/* What may be one operand. Only the grammar can tell whether it is. */
struct operand_text {
    struct text text; /* with its comma */
    uint32_t hash;
    location where;
    bool has_comma;
    const char *next; /* NULL at the end of the line */
};

/* Cuts the line at the first blank from `start` on that no operand can go on after. False if that is more
 * than LONGEST_OPERAND away. */
bool lexer_peek_operand(const struct lexer *lexer, const char *start, struct operand_text *operand);

/* Its names will be in `noted_names` once it is scanned, as far as they fit. */
static inline void lexer_note_names_in(struct lexer *lexer, const struct operand_text *operand)
{
    lexer->noted_name_count = 0;
    lexer->notes_names_before = operand->where + operand->text.size;
}

/* This statement up to a place in it. */
struct text lexer_text_before(const struct lexer *lexer, location where);
/* Between statements: reads the next line if it is that text, the same directive, and one number. */
bool lexer_next_number(struct lexer *lexer, struct text *before, struct token *number);

/* Moves to the next line, and returns what was left of this one without its comment and outer blanks. */
struct text lexer_rest_of_line(struct lexer *lexer);
/* The same, cut at the first comma outside a string. False if there is none. */
bool lexer_split_rest_of_line(struct lexer *lexer, struct text *first, struct text *second);

/* Reads this file next. */
void lexer_push_file(struct lexer *lexer, const struct file_contents *file);
/* Lets what has been scanned of the first file leave memory, but for the latest lines. */
void lexer_release_passed(struct lexer *lexer);
/* Counts a file that the source reads against the limit on expansion. Past it, reports and stops. */
bool lexer_charge_file(struct lexer *lexer, size_t size);
const char *lexer_current_file(const struct lexer *lexer);
/* Leaves the innermost macro or repetition. Returns the location at which it began, below those of all text
 * that it led to, or NO_LOCATION if there is none. */
location lexer_leave_expansion(struct lexer *lexer);

enum skip { SKIP_TO_NEXT_BRANCH, SKIP_TO_ENDIF };

/* Passes over lines, up to a directive of the same conditional. Reports if the one that starts at
 * `opening` has no end. */
void lexer_skip(struct lexer *lexer, enum skip skip, location opening);
/* Takes the lines before one that starts with `terminator`. Reports if there is none. */
void lexer_capture_block(struct lexer *lexer, const char *terminator, struct text *block, location *where);

#endif
