/* Macros and repetitions: text that is captured once and replayed with arguments filled in. */
#ifndef LEXER_MACRO_H
#define LEXER_MACRO_H

#include "lexer/lexer.h"

struct parameter {
    struct name *name;
    struct text fallback;
    bool required, variadic;
};

/* The body of a repetition is a macro too, named after its directive. */
struct macro {
    struct arena *arena; /* which holds it, and all that is made for it but its expansions */
    struct name *name;
    location where;
    struct parameter *parameters;
    uint32_t parameter_count;
    uint32_t uses; /* `\+` */
    bool faulty;   /* its first line had an error, so it has no body and takes any arguments */
    struct text body;
    location body_where;
    const struct template *templates[2]; /* without and with `.altmacro`; each made on first use */
};

enum body_kind { BODY_MACRO, BODY_REPETITION };

/* Takes the lines up to the matching `.endm` or `.endr` as the body. Reports if there is none. */
bool lexer_capture_body(struct lexer *lexer, struct macro *macro, enum body_kind kind);

/* Each reads on from the last token, and leaves what ends the text for the next one. */
struct text lexer_read_default(struct lexer *lexer);
void lexer_read_values(struct lexer *lexer);     /* of `.irp` */
void lexer_read_characters(struct lexer *lexer); /* of `.irpc` */

/* A call's arguments are read up to the end of the line, or up to a `%` under `.altmacro`. The parser then
 * gives the value of the expression after it, and the place where that ended. */
void lexer_begin_call(struct lexer *lexer, struct macro *macro);
void lexer_continue_call(struct lexer *lexer, int64_t value, location next);

/* A call's text, which another call that is spelt alike may share. */
struct expansion {
    struct macro *macro; /* NULL if the text depends on a counter or an expression */
    const struct template *template;
    struct text text;
};

struct expansion lexer_expand_call(struct lexer *lexer);
/* For the statement that has just been begun. */
void lexer_expand_again(struct lexer *lexer, const struct expansion *expansion);

/* For the body of a repetition that starts here. It is emptied for the next one at this depth. */
struct arena *lexer_repetition_arena(struct lexer *lexer);
void lexer_repeat(struct lexer *lexer, struct macro *body, uint64_t count);
/* Once for each of the values or characters last read. */
void lexer_iterate(struct lexer *lexer, struct macro *body);

#endif
