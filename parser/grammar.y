/* The grammar. It knows the shapes of statements and operands; what a mnemonic or a directive means is in tables.
 *
 * A statement is carried out when its END_OF_LINE has been read, and before any token after it is. So its action
 * is free to tell the lexer to include, replay or skip.
 *
 * Every rule's value points to a token, which lasts until its statement ends. Actions work in place on $1.
 * Copying the tokens themselves would take half of the parser's time, waiting for their fields to be stored. */

%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {GRAMMAR_}
%define api.token.raw
%define api.value.type {struct token *}
%define parse.error custom
%parse-param {struct reader *reader} {void *scanner}
%lex-param {void *scanner}
%expect 0
%initial-action { $$ = reader->tokens_start; }

%code requires {
#include "lexer/limits.h"
#include "parser/operand.h"
}

%code {
#define grammar_lex(value, scanner) lexer_next(*(value) = new_token(reader), scanner)
#define grammar_error(reader, scanner, message) ((void)0)
#define YYMAXDEPTH MAX_GRAMMAR_DEPTH
#define YYMALLOC(size) arena_resize(reader->arena, NULL, size)
#define YYFREE(block) arena_release(reader->arena, block)
}

%token END_OF_LINE LABEL NUMERIC_LABEL ASSIGNMENT MNEMONIC MACRO
%token VALUE_DIRECTIVE WORD_DIRECTIVE MESSAGE_DIRECTIVE TEXT_DIRECTIVE RANGE_DIRECTIVE DEFINITION ITERATION
%token NAME NAMED_REGISTER FUNCTION MODIFIER
%token REGISTER REGISTER_RANGE RANGE_START WWM_VGPR WWM_RANGE_START INTEGER FLOAT STRING DOT LABEL_REFERENCE SPECIFIER
%token PLAIN_OPERAND LAST_PLAIN_OPERAND
%token COMMA "," COLON ":" DOUBLE_COLON "::" COLON_BRACKET ":[" EQUALS "="
%token OPEN "(" CLOSE ")" OPEN_BRACE "{" CLOSE_BRACE "}" OPEN_BRACKET "[" CLOSE_BRACKET "]" CLOSE_HALF
%token LOGICAL_OR "||" LOGICAL_AND "&&" COMPARISON PLUS "+" MINUS "-" BAR "|" AMPERSAND "&" CARET "^" BANG "!"
%token PRODUCT PERCENT "%" TILDE "~"

/* Commas between operands may be left out, so an operand goes on for as long as it can: `1 -2` is one. */
%precedence SHORTEST
%precedence SPECIFIER
%left "||"
%left "&&"
%left COMPARISON
%left "+" "-"
%left "|" "&" "^" "!"
%left PRODUCT "%"
%precedence UNARY
%precedence "(" ")"

%%

source
    : %empty
    | source LABEL                                      { read_label(reader, $2); }
    | source NUMERIC_LABEL                              { read_numeric_label(reader, $2); }
    | source MNEMONIC LAST_PLAIN_OPERAND                { push_plain(reader, $3); read_instruction(reader); }
    | source plain_start LAST_PLAIN_OPERAND             { push_plain(reader, $3); read_instruction(reader); }
    | source VALUE_DIRECTIVE LAST_PLAIN_OPERAND         { push_value(reader, $3); read_directive(reader); }
    | source operands END_OF_LINE                       { read_instruction(reader); }
    | source operands "," END_OF_LINE                   { read_instruction(reader); }
    | source plain_start END_OF_LINE                    { read_instruction(reader); }
    | source MNEMONIC END_OF_LINE                       { read_instruction(reader); }
    | source ASSIGNMENT expr END_OF_LINE                { read_assignment(reader, $2, $3); }
    | source directive END_OF_LINE                      { read_directive(reader); }
    | source TEXT_DIRECTIVE                             { read_text_directive(reader); }
    | source macro_call END_OF_LINE                     { lexer_expand_call(&reader->lexer); end_statement(reader); }
    | source error END_OF_LINE                          { abandon_statement(reader); yyerrok; }
    ;

/* Instructions. The value of an operand is its place on the stack of arguments. */

plain_start
    : MNEMONIC PLAIN_OPERAND                            { push_plain(reader, $2); }
    | plain_start PLAIN_OPERAND                         { push_plain(reader, $2); }
    ;

operands
    : MNEMONIC register
    | MNEMONIC operand
    | MNEMONIC "!" register                             { apply_not(reader, $2); }
    | MNEMONIC "~" register                             { apply_not(reader, $2); }
    | plain_start register                              { note_comma(reader, $2); }
    | plain_start operand                               { note_comma(reader, $2); }
    | operands register
    | operands operand
    | operands "," register                             { note_comma(reader, $3); }
    | operands "," operand                              { note_comma(reader, $3); }
    ;

operand
    : value                 %prec SHORTEST              { push_operand(reader, $1); }
    | float                                             { push_operand(reader, $1); }
    | modified
    | calls                 %prec SHORTEST
    | key ":" expr          %prec SHORTEST              { push_value(reader, $3); apply_key(reader, $1); }
    | key ":" call                                      { apply_key(reader, $1); }
    | key ":[" constants "]"                            { push_list(reader, $2, $3); apply_key(reader, $1); }
    | key ":[" "]"                                      { push_list(reader, $2, NULL); apply_key(reader, $1); }
    | "{" fields "}"                                    { push_list(reader, $1, $2); }
    | "::" NAME                                         { push_dual(reader, $1, $2); }
    ;

key : NAME | MODIFIER ;

fields : field | fields "," field ;

field
    : key ":" expr                                      { push_value(reader, $3); apply_key(reader, $1); }
    ;

register
    : REGISTER                                          { push_register(reader, $1); }
    | REGISTER_RANGE                                    { push_register(reader, $1); }
    | NAMED_REGISTER                                    { push_named_register(reader, $1); }
    | RANGE_START expr "]"                              { push_range(reader, $1, $2, $2, $3); }
    | RANGE_START expr CLOSE_HALF                       { push_range(reader, $1, $2, $2, $3); }
    | RANGE_START expr ":" expr range_end               { push_range(reader, $1, $2, $4, $5); }
    | WWM_VGPR                                          { push_wwm_vgpr(reader, $1); }
    | WWM_RANGE_START expr range_end                    { push_wwm_range(reader, $1, $2, $2, $3); }
    | WWM_RANGE_START expr ":" expr range_end           { push_wwm_range(reader, $1, $2, $4, $5); }
    | "%" word                                          { push_undeclared(reader, $1, $2); }
    | "%" range_like                                    { value_respell(reader, $2); push_undeclared(reader, $1, $2); }
    | "[" registers "]"                                 { push_list(reader, $1, $2); }
    ;

range_end : "]" | CLOSE_HALF ;

range_like : REGISTER_RANGE | RANGE_START ;

registers : register | registers "," register ;

modified
    : "-" register                                      { apply_minus(reader, $1); }
    | "-" modified                                      { apply_minus(reader, $1); }
    | "|" magnitude "|"                                 { apply_bars(reader, $1); }
    | MODIFIER "(" source_operand ")"                   { apply_named_modifier(reader, $1); }
    ;

source_operand
    : register
    | modified
    | value                                             { push_operand(reader, $1); }
    | float                                             { push_operand(reader, $1); }
    ;

magnitude
    : register
    | modified
    | unit                                              { push_operand(reader, $1); }
    | float                                             { push_operand(reader, $1); }
    ;

float
    : FLOAT
    | "-" FLOAT                                         { value_unary(reader, $1, EXPR_NEGATE, $2); }
    ;

calls : call | calls "&" call | calls "|" call ;

/* `constants` covers a lone name too, but compilers write so many of those that they have a shorter way. */
call
    : NAME "(" constants ")"                            { push_call(reader, $1, $3); }
    | NAME "(" NAME ")"                                 { push_value(reader, $3); push_call(reader, $1, $3); }
    | NAME "(" ")"                                      { push_call(reader, $1, NULL); }
    ;

constants
    : expr                                              { push_value(reader, $1); }
    | constants "," expr                                { push_value(reader, $3); }
    ;

/* Expressions. In an `expr`, `v1` and `vcc` are symbols. A `value` is an expression that does not start with one
 * of those, nor with a float or a bracket, so that it can stand wherever a register can. */

expr
    : INTEGER
    | NAME                  %prec SHORTEST
    | FLOAT
    | NAMED_REGISTER
    | REGISTER                                          { value_respell(reader, $1); }
    | term
    | "[" expr "]"                                      { value_group(reader, $1, $2); }
    | "(" expr ")"                                      { value_group(reader, $1, $2); }
    | "+" expr              %prec UNARY                 { $$ = $2; }
    | "-" expr              %prec UNARY                 { value_unary(reader, $1, EXPR_NEGATE, $2); }
    | "~" expr              %prec UNARY                 { value_unary(reader, $1, EXPR_COMPLEMENT, $2); }
    | "!" expr              %prec UNARY                 { value_unary(reader, $1, EXPR_LOGICAL_NOT, $2); }
    | expr "||" expr                                    { value_binary(reader, $1, EXPR_LOGICAL_OR, $3); }
    | expr "&&" expr                                    { value_binary(reader, $1, EXPR_LOGICAL_AND, $3); }
    | expr COMPARISON expr                              { value_binary(reader, $1, operator_of($2), $3); }
    | expr "+" expr                                     { value_binary(reader, $1, EXPR_ADD, $3); }
    | expr "-" expr                                     { value_binary(reader, $1, EXPR_SUBTRACT, $3); }
    | expr "|" expr                                     { value_binary(reader, $1, EXPR_OR, $3); }
    | expr "&" expr                                     { value_binary(reader, $1, EXPR_AND, $3); }
    | expr "^" expr                                     { value_binary(reader, $1, EXPR_XOR, $3); }
    | expr "!" expr                                     { value_binary(reader, $1, EXPR_OR_NOT, $3); }
    | expr PRODUCT expr                                 { value_binary(reader, $1, operator_of($2), $3); }
    | expr "%" expr                                     { value_binary(reader, $1, EXPR_REMAINDER, $3); }
    | expr SPECIFIER                                    { value_specify(reader, $1, $2); }
    ;

value
    : unit
    | value "||" expr                                   { value_binary(reader, $1, EXPR_LOGICAL_OR, $3); }
    | value "&&" expr                                   { value_binary(reader, $1, EXPR_LOGICAL_AND, $3); }
    | value COMPARISON expr                             { value_binary(reader, $1, operator_of($2), $3); }
    | value "+" expr                                    { value_binary(reader, $1, EXPR_ADD, $3); }
    | value "-" expr                                    { value_binary(reader, $1, EXPR_SUBTRACT, $3); }
    | value "|" expr                                    { value_binary(reader, $1, EXPR_OR, $3); }
    | value "&" expr                                    { value_binary(reader, $1, EXPR_AND, $3); }
    | value "^" expr                                    { value_binary(reader, $1, EXPR_XOR, $3); }
    | value "!" expr                                    { value_binary(reader, $1, EXPR_OR_NOT, $3); }
    | value PRODUCT expr                                { value_binary(reader, $1, operator_of($2), $3); }
    | value "%" expr                                    { value_binary(reader, $1, EXPR_REMAINDER, $3); }
    | value SPECIFIER                                   { value_specify(reader, $1, $2); }
    ;

unit
    : INTEGER
    | NAME                  %prec SHORTEST
    | term
    | "(" expr ")"                                      { value_group(reader, $1, $2); }
    | "+" unit                                          { value_group(reader, $1, $2); }
    | "-" unit                                          { value_unary(reader, $1, EXPR_NEGATE, $2); }
    | "~" unit                                          { value_unary(reader, $1, EXPR_COMPLEMENT, $2); }
    | "!" unit                                          { value_unary(reader, $1, EXPR_LOGICAL_NOT, $2); }
    ;

/* The rarer leaves. */
term
    : STRING                %prec SHORTEST
    | FUNCTION              %prec SHORTEST
    | MODIFIER              %prec SHORTEST
    | DOT                                               { value_here(reader, $1); }
    | LABEL_REFERENCE                                   { value_numeric_label(reader, $1); }
    | NAME SPECIFIER                                    { value_specify(reader, $1, $2); }
    | STRING SPECIFIER                                  { value_specify(reader, $1, $2); }
    | FUNCTION "(" exprs ")"                            { value_function(reader, $1, $3); }
    ;

exprs
    : expr                                              { push_expr(reader, $1); }
    | exprs "," expr                                    { push_expr(reader, $3); }
    ;

/* Directives. */

directive
    : VALUE_DIRECTIVE
    | values
    | values ","                                        { push_gap(reader, $2->where); }
    | words
    | RANGE_DIRECTIVE
    | RANGE_DIRECTIVE NAMED_REGISTER                    { push_named_register(reader, $2); }
    | RANGE_DIRECTIVE REGISTER                          { push_span(reader, $2, NULL, NULL); }
    | RANGE_DIRECTIVE REGISTER_RANGE                    { push_span(reader, $2, NULL, NULL); }
    | RANGE_DIRECTIVE RANGE_START expr ":" expr "]"     { push_span(reader, $2, $3, $5); }
    | definition
    | definition ","
    | ITERATION word ","                                { begin_iteration(reader, $2); }
    ;

values
    : VALUE_DIRECTIVE expr                              { push_value(reader, $2); }
    | VALUE_DIRECTIVE "%" word                          { admit_sign(reader, $2->where); push_word(reader, $3); }
    | values_and_comma expr                             { push_value(reader, $2); note_comma(reader, $2); }
    | values STRING                                     { push_value(reader, $2); }
    ;

values_and_comma
    : values ","
    | values_and_comma ","                              { push_gap(reader, $2->where); }
    ;

words
    : WORD_DIRECTIVE
    | MESSAGE_DIRECTIVE
    | words loose_word
    | words "," loose_word                              { note_comma(reader, $3); }
    ;

loose_word
    : NAME                                              { push_word(reader, $1); }
    | INTEGER                                           { push_value(reader, $1); }
    | STRING                                            { push_value(reader, $1); }
    ;

/* Macros. Their arguments are text, which the lexer cuts up; only `%expr` comes back here. */

definition
    : DEFINITION word                                   { begin_definition(reader, $2); }
    | definition parameter
    | definition "," parameter
    ;

parameter
    : qualified
    | qualified "="                                     { read_default(reader); }
    ;

qualified
    : word                                              { add_parameter(reader, $1); }
    | word ":" NAME                                     { add_parameter(reader, $1); qualify_parameter(reader, $3); }
    ;

word
    : NAME | NAMED_REGISTER | FUNCTION | MODIFIER | STRING
    | REGISTER                                          { value_respell(reader, $1); }
    ;

macro_call
    : MACRO                                             { lexer_begin_call(&reader->lexer, $1->name->macro); }
    | macro_call "%" expr   %prec SHORTEST              { continue_call(reader, $3, yylval->where); yyclearin; }
    ;

%%

#define SAME(name) ((int)GRAMMAR_##name == (int)TOKEN_##name)
_Static_assert((int)GRAMMAR_GRAMMAR_error == (int)TOKEN_REPORTED_ERROR && SAME(END_OF_LINE) && SAME(NAME) &&
                   SAME(REGISTER) && SAME(COMMA) && SAME(OPEN) && SAME(LOGICAL_OR) && SAME(TILDE),
               "lexer/token.h lists the tokens in this file's order");

/* The first of these that may come next describes what is missing. */
static const struct expectation {
    yysymbol_kind_t token;
    const char *words;
} expectations[] = {
    {YYSYMBOL_LABEL, "an instruction, a directive or a label"},
    {YYSYMBOL_RANGE_START, NULL},
    {YYSYMBOL_INTEGER, "an expression"},
    {YYSYMBOL_CLOSE, "')'"},
    {YYSYMBOL_CLOSE_BRACKET, "']'"},
    {YYSYMBOL_END_OF_LINE, "a comma or the end of the line"},
    {YYSYMBOL_NAME, "a name"},
    {YYSYMBOL_BAR, "'|'"},
    {YYSYMBOL_COMMA, "a comma"},
    {YYSYMBOL_OPEN, "'('"},
};

static const char *describe_expected(const yypcontext_t *context)
{
    yysymbol_kind_t tokens[YYNTOKENS];
    bool expected[YYNTOKENS] = {false};
    for (int count = yypcontext_expected_tokens(context, tokens, YYNTOKENS); count > 0; count--)
        expected[tokens[count - 1]] = true;
    for (size_t index = 0; index < COUNT_OF(expectations); index++) {
        if (!expected[expectations[index].token])
            continue;
        if (expectations[index].words)
            return expectations[index].words;
        return expected[YYSYMBOL_INTEGER] ? "an operand" : "a register";
    }
    return "something else";
}

static int yyreport_syntax_error(const yypcontext_t *context, struct reader *reader, void *scanner)
{
    (void)scanner;
    report_unexpected(reader, lexer_token_location(&reader->lexer), describe_expected(context));
    return 0;
}

bool grammar_read(struct reader *reader)
{
    return grammar_parse(reader, reader->lexer.scanner) != 2;
}
