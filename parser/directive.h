/* What a directive's handler sees: the parser's state, and its arguments in the shape that it asked for. */
#ifndef PARSER_DIRECTIVE_H
#define PARSER_DIRECTIVE_H

#include "parser/parse.h"

struct parser {
    struct program *program;
    const struct parse_options *options;
    struct diags *diags;
    struct section *section; /* where statements go */
    struct section *previous_section;
    VEC(struct section *) section_stack;
    VEC(struct subsection *) subsections;
    struct number_map subsection_places; /* in `subsections` */
    VEC(struct alias) aliases;
    struct kernel *kernel;           /* between `.amdhsa_kernel` and its end */
    struct kernel_block *block;      /* between `.kernel` and its end */
    struct kernel_code *kernel_code; /* inside `.amd_kernel_code_t`, where an assignment sets a field */
};

enum directive_syntax {
    /* Comma-separated expressions, floats and strings. A bare name has its `name` set, whatever it looks like
     * (`.globl v1`). An argument left out, as in `.p2align 4,,8`, is an ARG_LIST of nothing. */
    SYNTAX_VALUES,
    /* As SYNTAX_VALUES, but each argument is a string, a number, or else an ARG_NAME of all the characters up
     * to a comma or blank: `.section .note.GNU-stack,"",@progbits`, `.type f,@function`, `.loc 1 2 3 is_stmt
     * 0`. */
    SYNTAX_WORDS,
    /* The rest of the line is skipped. */
    SYNTAX_IGNORED,
    /* One ARG_STRING of the lines up to `terminator`, untouched; `where` is the location of its
     * first byte. */
    SYNTAX_BLOCK,
    /* As SYNTAX_WORDS, but a backslash in a string is kept as it is. */
    SYNTAX_MESSAGE,
    /* No arguments: the handler takes the rest of the line from the lexer. */
    SYNTAX_TEXT,
    /* One ARG_REGISTER, which may be longer than any operand. */
    SYNTAX_RANGE,
    /* The grammar has rules of their own for `.macro`, and for `.irp` and `.irpc`. */
    SYNTAX_DEFINITION,
    SYNTAX_ITERATION,
};

struct directive {
    const char *name;
    void (*handle)(struct parser *parser, const struct directive *directive,
                   const struct statement *statement);
    enum directive_syntax syntax;
    int variant; /* for a handler that serves several directives */
    const char *terminator;
};

/* Each list ends with a row without a name. A name that ends in `*` stands for all that start so and have no
 * row. */
extern const struct directive data_directives[], padding_directives[], section_directives[],
    symbol_directives[], alias_directives[], kernel_directives[], kernel_block_directives[],
    debug_directives[];

bool assigns_symbol(const struct directive *directive);
void ignore_directive(struct parser *parser, const struct directive *directive,
                      const struct statement *statement);

/* Each reports an argument of the wrong kind. `argument_expr` then returns NULL. */
struct expr *argument_expr(struct parser *parser, const struct argument *argument);
bool argument_constant(struct parser *parser, const struct argument *argument, int64_t *value);
struct name *argument_name(struct parser *parser, const struct argument *argument); /* bare or quoted */
bool expect_arguments(struct parser *parser, const struct statement *statement, unsigned least,
                      unsigned most);

/* Reports that no processor is chosen yet, if so. */
bool require_target(struct parser *parser, location where);
/* Reports a directive that is only for HSA code, or only for other code, in the wrong kind. */
bool require_hsa(struct parser *parser, const struct statement *statement, bool wanted);
/* Defines the `.amdgcn.*` symbols, once `program->target` has its processor. */
void define_target_symbols(struct parser *parser);
/* At the end of the input: carries out `.weakref` and `.symver`. */
void resolve_aliases(struct parser *parser);
/* At the end of the input: reports a descriptor block that was never closed. */
void report_open_kernel(struct parser *parser);
void report_open_block(struct parser *parser);
/* After a field in a kernel block, which may move what KERNEL.arguments and its kin stand for. */
void move_entry_symbols(struct parser *parser, location where);

#endif
