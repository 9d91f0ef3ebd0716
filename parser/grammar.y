/* The grammar. It knows the shapes of statements and operands; what a mnemonic or a directive means is in tables.
 *
 * A statement is carried out when its END_OF_LINE has been read, and before any token after it is. So its action
 * is free to tell the lexer to include, replay or skip.
 *
 * Every rule's value points to a token, which lasts until its statement ends. Actions work in place on $1.
 * Copying the tokens themselves would take half of the parser's time, waiting for their fields to be stored.
 *
 * ACT(action, tokens...) calls an action in a way that can be recorded, and FINISH does so for a statement's last.
 * A line that comes again is then not parsed again (see recording.h). */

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
#define ACT(...) RECORDED_CALL(reader, false, __VA_ARGS__)
#define FINISH(...) (RECORDED_CALL(reader, true, __VA_ARGS__), recall_next_lines(reader))
#define grammar_error(reader, scanner, message) ((void)0)
#define YYMAXDEPTH MAX_GRAMMAR_DEPTH
#define YYMALLOC(size) arena_resize(reader->arena, NULL, size)
#define YYFREE(block) arena_release(reader->arena, block)
}

%token END_OF_LINE LABEL NUMERIC_LABEL ASSIGNMENT MNEMONIC MACRO
%token VALUE_DIRECTIVE WORD_DIRECTIVE MESSAGE_DIRECTIVE TEXT_DIRECTIVE RANGE_DIRECTIVE DEFINITION ITERATION
%token NAME NAMED_REGISTER FUNCTION MODIFIER
%token REGISTER REGISTER_RANGE RANGE_START WWM_VGPR WWM_RANGE_START INTEGER FLOAT STRING DOT LABEL_REFERENCE SPECIFIER
%token PLAIN_OPERAND LAST_PLAIN_OPERAND RECALLED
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
    | source LABEL                                      { read_label(reader, $2); recall_next_lines(reader); }
    | source NUMERIC_LABEL                              { read_numeric_label(reader, $2); }
    | source MNEMONIC LAST_PLAIN_OPERAND                { ACT(push_plain, $3); FINISH(read_instruction); }
    | source plain_start LAST_PLAIN_OPERAND             { ACT(push_plain, $3); FINISH(read_instruction); }
    | source operands "," LAST_PLAIN_OPERAND            { ACT(push_plain, $4); FINISH(read_instruction); }
    | source operands END_OF_LINE                       { FINISH(read_instruction); }
    | source operands "," END_OF_LINE                   { FINISH(read_instruction); }
    | source plain_start END_OF_LINE                    { FINISH(read_instruction); }
    | source MNEMONIC END_OF_LINE                       { FINISH(read_instruction); }
    | source ASSIGNMENT expr END_OF_LINE                { FINISH(read_assignment, $2, $3); }
    | source VALUE_DIRECTIVE LAST_PLAIN_OPERAND         { ACT(push_value, $3); FINISH(read_directive); }
    | source value_directive END_OF_LINE                { FINISH(read_directive); }
    | source directive END_OF_LINE                      { read_directive(reader); recall_next_lines(reader); }
    | source TEXT_DIRECTIVE                             { read_text_directive(reader); recall_next_lines(reader); }
    | source macro_call END_OF_LINE                     { read_call(reader); recall_next_lines(reader); }
    | source error END_OF_LINE                          { abandon_statement(reader); yyerrok; }
    | source error LAST_PLAIN_OPERAND                   { abandon_statement(reader); yyerrok; }
    ;

/* Instructions. The value of an operand is its place on the stack of arguments. */

plain_start
    : MNEMONIC PLAIN_OPERAND                            { ACT(push_plain, $2); }
    | plain_start PLAIN_OPERAND                         { ACT(push_plain, $2); }
    | operands "," PLAIN_OPERAND                        { ACT(push_plain, $3); }
    ;

operands
    : MNEMONIC register
    | MNEMONIC operand
    | MNEMONIC "!" register                             { ACT(apply_not, $2); }
    | MNEMONIC "~" register                             { ACT(apply_not, $2); }
    | plain_start register                              { ACT(note_comma, $2); }
    | plain_start operand                               { ACT(note_comma, $2); }
    | operands register
    | operands operand
    | operands "," register                             { ACT(note_comma, $3); }
    | operands "," operand                              { ACT(note_comma, $3); }
    | MNEMONIC RECALLED
    | plain_start RECALLED
    | operands "," RECALLED
    ;

operand
    : value                 %prec SHORTEST              { ACT(push_operand, $1); }
    | float                                             { ACT(push_operand, $1); }
    | modified
    | calls                 %prec SHORTEST
    | key ":" expr          %prec SHORTEST              { ACT(push_value, $3); ACT(apply_key, $1); }
    | key ":" call                                      { ACT(apply_key, $1); }
    | key ":[" constants "]"                            { ACT(push_list, $2, $3); ACT(apply_key, $1); }
    | key ":[" "]"                                      { ACT(push_list, $2, NULL); ACT(apply_key, $1); }
    | "{" fields "}"                                    { ACT(push_list, $1, $2); }
    | "::" NAME                                         { ACT(push_dual, $1, $2); }
    ;

key : NAME | MODIFIER ;

fields : field | fields "," field ;

field
    : key ":" expr                                      { ACT(push_value, $3); ACT(apply_key, $1); }
    ;

register
    : REGISTER                                          { ACT(push_register, $1); }
    | REGISTER_RANGE                                    { ACT(push_register, $1); }
    | NAMED_REGISTER                                    { ACT(push_named_register, $1); }
    | RANGE_START expr "]"                              { ACT(push_range, $1, $2, $2, $3); }
    | RANGE_START expr CLOSE_HALF                       { ACT(push_range, $1, $2, $2, $3); }
    | RANGE_START expr ":" expr range_end               { ACT(push_range, $1, $2, $4, $5); }
    | WWM_VGPR                                          { ACT(push_wwm_vgpr, $1); }
    | WWM_RANGE_START expr range_end                    { ACT(push_wwm_range, $1, $2, $2, $3); }
    | WWM_RANGE_START expr ":" expr range_end           { ACT(push_wwm_range, $1, $2, $4, $5); }
    | "%" word                                          { ACT(push_undeclared, $1, $2); }
    | "%" range_like                                    { ACT(value_respell, $2); ACT(push_undeclared, $1, $2); }
    | "[" registers "]"                                 { ACT(push_list, $1, $2); }
    ;

range_end : "]" | CLOSE_HALF ;

range_like : REGISTER_RANGE | RANGE_START ;

registers : register | registers "," register ;

modified
    : "-" register                                      { ACT(apply_minus, $1); }
    | "-" modified                                      { ACT(apply_minus, $1); }
    | "|" magnitude "|"                                 { ACT(apply_bars, $1); }
    | MODIFIER "(" source_operand ")"                   { ACT(apply_named_modifier, $1); }
    ;

source_operand
    : register
    | modified
    | value                                             { ACT(push_operand, $1); }
    | float                                             { ACT(push_operand, $1); }
    ;

magnitude
    : register
    | modified
    | unit                                              { ACT(push_operand, $1); }
    | float                                             { ACT(push_operand, $1); }
    ;

float
    : FLOAT
    | "-" FLOAT                                         { ACT(value_unary, $1, $2); }
    ;

calls : call | calls "&" call | calls "|" call ;

/* `constants` covers a lone name too, but compilers write so many of those that they have a shorter way. */
call
    : NAME "(" constants ")"                            { ACT(push_call, $1, $3); }
    | NAME "(" NAME ")"                                 { ACT(push_value, $3); ACT(push_call, $1, $3); }
    | NAME "(" ")"                                      { ACT(push_call, $1, NULL); }
    ;

constants
    : expr                                              { ACT(push_value, $1); }
    | constants "," expr                                { ACT(push_value, $3); }
    ;

/* Expressions. In an `expr`, `v1` and `vcc` are symbols. A `value` is an expression that does not start with one
 * of those, nor with a float or a bracket, so that it can stand wherever a register can. */

expr
    : INTEGER
    | NAME                  %prec SHORTEST
    | FLOAT
    | NAMED_REGISTER
    | REGISTER                                          { ACT(value_respell, $1); }
    | term
    | "[" expr "]"                                      { ACT(value_group, $1, $2); }
    | "(" expr ")"                                      { ACT(value_group, $1, $2); }
    | "+" expr              %prec UNARY                 { $$ = $2; }
    | "-" expr              %prec UNARY                 { ACT(value_unary, $1, $2); }
    | "~" expr              %prec UNARY                 { ACT(value_unary, $1, $2); }
    | "!" expr              %prec UNARY                 { ACT(value_unary, $1, $2); }
    | expr "||" expr                                    { ACT(value_binary, $1, $2, $3); }
    | expr "&&" expr                                    { ACT(value_binary, $1, $2, $3); }
    | expr COMPARISON expr                              { ACT(value_binary, $1, $2, $3); }
    | expr "+" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr "-" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr "|" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr "&" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr "^" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr "!" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr PRODUCT expr                                 { ACT(value_binary, $1, $2, $3); }
    | expr "%" expr                                     { ACT(value_binary, $1, $2, $3); }
    | expr SPECIFIER                                    { ACT(value_specify, $1, $2); }
    ;

value
    : unit
    | value "||" expr                                   { ACT(value_binary, $1, $2, $3); }
    | value "&&" expr                                   { ACT(value_binary, $1, $2, $3); }
    | value COMPARISON expr                             { ACT(value_binary, $1, $2, $3); }
    | value "+" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value "-" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value "|" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value "&" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value "^" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value "!" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value PRODUCT expr                                { ACT(value_binary, $1, $2, $3); }
    | value "%" expr                                    { ACT(value_binary, $1, $2, $3); }
    | value SPECIFIER                                   { ACT(value_specify, $1, $2); }
    ;

unit
    : INTEGER
    | NAME                  %prec SHORTEST
    | term
    | "(" expr ")"                                      { ACT(value_group, $1, $2); }
    | "+" unit                                          { ACT(value_group, $1, $2); }
    | "-" unit                                          { ACT(value_unary, $1, $2); }
    | "~" unit                                          { ACT(value_unary, $1, $2); }
    | "!" unit                                          { ACT(value_unary, $1, $2); }
    ;

/* The rarer leaves. */
term
    : STRING                %prec SHORTEST
    | FUNCTION              %prec SHORTEST
    | MODIFIER              %prec SHORTEST
    | DOT                                               { ACT(value_here, $1); }
    | LABEL_REFERENCE                                   { ACT(value_numeric_label, $1); }
    | NAME SPECIFIER                                    { ACT(value_specify, $1, $2); }
    | STRING SPECIFIER                                  { ACT(value_specify, $1, $2); }
    | FUNCTION "(" exprs ")"                            { ACT(value_function, $1, $3); }
    ;

exprs
    : expr                                              { ACT(push_expr, $1); }
    | exprs "," expr                                    { ACT(push_expr, $3); }
    ;

/* Directives. */

value_directive
    : VALUE_DIRECTIVE
    | values
    | values ","                                        { ACT(push_gap, $2); }
    ;

directive
    : words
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
    : VALUE_DIRECTIVE expr                              { ACT(push_value, $2); }
    | VALUE_DIRECTIVE "%" word                          { ACT(admit_sign, $2); ACT(push_word, $3); }
    | values_and_comma expr                             { ACT(push_value, $2); ACT(note_comma, $2); }
    | values STRING                                     { ACT(push_value, $2); }
    ;

values_and_comma
    : values ","
    | values_and_comma ","                              { ACT(push_gap, $2); }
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
