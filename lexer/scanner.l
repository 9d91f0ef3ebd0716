/* The scanner. The first word of a statement chooses how the rest of it is read:
 *
 *   INITIAL     labels, and the first word
 *   OPERANDS    registers, expressions and punctuation
 *   WORDS       the loose words of `.section` and its like
 *   PIECES      the raw text of macro arguments, blanks included
 *
 * It never fills a buffer. Each text is whole in memory and ends in a mark of its own (see input.h). */

%option reentrant full 8bit never-interactive nodefault noyywrap noinput nounput nounistd warn
%option noyyalloc noyyrealloc noyyfree prefix="scanner_" outfile="lex.yy.c" extra-type="struct lexer *"

%top{
#include "lexer/input.h"
#include "lexer/limits.h"
#include "lexer/literal.h"
}

%{
#define YY_DECL int lexer_next(struct value *value, yyscan_t yyscanner)
#define YY_USER_ACTION *value = (struct value){.where = location_of(yyextra, yytext)};
#define YY_INPUT(buffer, result, size) ((result) = 0)

/* Flex gives up only when it has no memory. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_exhausted(&yyget_extra(yyscanner)->job->arena))

#define DETAILED(type, which) (value->detail = (which), (type))
#define LENGTH ((size_t)yyleng)

static void begin_statement(struct lexer *lexer, location where);
static int head(struct lexer *lexer, struct value *value, const char *text, size_t length);
static int name(struct lexer *lexer, struct value *value, const char *text, size_t length);
static int named(struct lexer *lexer, struct value *value, const char *text, size_t length);
static int quoted_head(struct lexer *lexer, struct value *value, const char *text, size_t length);
static int registers(struct value *value, const char *text, size_t length, enum token_type type);
static int open_parenthesis(struct lexer *lexer, location where);
static size_t trimmed(const char *text, size_t length);
%}

%x CONDITION OPERANDS WORDS PIECES

blank           [ \t]
_               [ \t]*
name            [A-Za-z_.$][A-Za-z0-9_.$?]*
string          \"([^"\\\n\r]|\\[^\n\r])*\"
character       '([^\\\n\r]|\\[^\n\r])'
end_of_line     ((";"|"//")[^\n\r]*)?\n
open_comment    "/*"([^*\r]|"*"+[^*/\r])*"*"*
comment         {open_comment}"*/"
small           0|[1-9][0-9]{0,8}
suffix          [uU]?[lL]{0,2}
exponent        [eE][-+]?[0-9]+
hex             [0-9A-Fa-f]
file            [vsa]|acc|ttmp
half            "."[lh]
utf8            [\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}
word_character  [^\x00-\x20\x7f-\xff,";/]

%%

<INITIAL>{
    ({blank}|{end_of_line})+  |
    "#"[^\n\r]*         |
    {comment}           ;

    [0-9]{1,18}{_}":"   {
                            const char *digits = yytext;
                            begin_statement(yyextra, value->where);
                            value->integer = literal_decimal(&digits);
                            return TOKEN_NUMERIC_LABEL;
                        }
    {name}{_}":"        {
                            begin_statement(yyextra, value->where);
                            named(yyextra, value, yytext, trimmed(yytext, LENGTH - 1));
                            return TOKEN_LABEL;
                        }
    {name}{_}"="{_}     {
                            BEGIN(OPERANDS);
                            begin_statement(yyextra, value->where);
                            named(yyextra, value, yytext, trimmed(yytext, trimmed(yytext, LENGTH) - 1));
                            return TOKEN_ASSIGNMENT;
                        }
    {string}{_}[:=]     {
                            int type = quoted_head(yyextra, value, yytext, LENGTH);
                            BEGIN(type == TOKEN_LABEL ? INITIAL : OPERANDS);
                            return type;
                        }
    {name}{_}           {
                            int type = head(yyextra, value, yytext, LENGTH);
                            BEGIN(type == TOKEN_WORD_DIRECTIVE ? WORDS : OPERANDS);
                            return type;
                        }
}

<CONDITION>{name}       { BEGIN(OPERANDS); head(yyextra, value, yytext, LENGTH); return TOKEN_VALUE_DIRECTIVE; }

<INITIAL,CONDITION>[^\r] {
                            BEGIN(OPERANDS);
                            begin_statement(yyextra, value->where);
                            yyless(0);
                        }

<OPERANDS,WORDS>{
    {blank}+            |
    {comment}           ;
    {_}{end_of_line}    { BEGIN(INITIAL); return TOKEN_END_OF_LINE; }
    ","{_}              return TOKEN_COMMA;
    {string}            return literal_string(yyextra, value, yytext, LENGTH);
}

<WORDS>({word_character}|"/"{word_character})+ {
                            const char *comment = strstr(yytext, "/*");
                            if (comment && comment > yytext)
                                yyless((int)(comment - yytext));
                            return literal_word(yyextra, value, yytext, LENGTH);
                        }

<OPERANDS>{
    {file}[0-9]{1,9}{half}?                     return registers(value, yytext, LENGTH, TOKEN_REGISTER);
    {file}"["{small}(":"{small})?"]"{half}?     return registers(value, yytext, LENGTH, TOKEN_REGISTER_RANGE);
    {file}{_}"["        { value->letter = *yytext; return TOKEN_RANGE_START; }

    {small}             { const char *digits = yytext; value->integer = literal_decimal(&digits); return TOKEN_INTEGER; }
    [1-9][0-9]*{suffix} return literal_integer(yyextra, value, yytext, 10);
    0[0-9]*{suffix}     return literal_integer(yyextra, value, yytext, 8);
    0[xX]{hex}+{suffix} return literal_integer(yyextra, value, yytext + 2, 16);
    0[bB][0-9]+{suffix} return literal_integer(yyextra, value, yytext + 2, 2);
    {character}         return literal_character(value, yytext);

    ([0-9]+"."[0-9]*|"."[0-9]+){exponent}?      |
    [0-9]+{exponent}                            |
    0[xX]({hex}+"."?|{hex}*"."{hex}+)[pP][-+]?[0-9]+    return literal_float(yyextra, value, yytext);

    [0-9]{1,18}[bf]     {
                            const char *digits = yytext;
                            value->integer = literal_decimal(&digits);
                            return DETAILED(TOKEN_LABEL_REFERENCE, *digits == 'f' ? DETAIL_FORWARD : DETAIL_NONE);
                        }
    "."                 return TOKEN_DOT;
    [1-3]D[A-Z_]*       |
    {name}              return name(yyextra, value, yytext, LENGTH);
    "@"[A-Za-z0-9_@]+   { named(yyextra, value, yytext + 1, LENGTH - 1); return TOKEN_SPECIFIER; }

    ":"                 return TOKEN_COLON;
    "::"                return TOKEN_DOUBLE_COLON;
    ":"{_}"["           return TOKEN_COLON_BRACKET;
    "="                 return TOKEN_EQUALS;
    "("                 return open_parenthesis(yyextra, value->where);
    ")"                 { yyextra->open_parentheses--; return TOKEN_CLOSE; }
    "["                 return TOKEN_OPEN_BRACKET;
    "]"                 return TOKEN_CLOSE_BRACKET;
    "].l"               return DETAILED(TOKEN_CLOSE_HALF, DETAIL_LOW_HALF);
    "].h"               return DETAILED(TOKEN_CLOSE_HALF, DETAIL_HIGH_HALF);

    "||"{_}             return TOKEN_LOGICAL_OR;
    "&&"{_}             return TOKEN_LOGICAL_AND;
    "=="{_}             return DETAILED(TOKEN_COMPARISON, DETAIL_EQUAL);
    ("!="|"<>"){_}      return DETAILED(TOKEN_COMPARISON, DETAIL_NOT_EQUAL);
    "<"{_}              return DETAILED(TOKEN_COMPARISON, DETAIL_LESS);
    "<="{_}             return DETAILED(TOKEN_COMPARISON, DETAIL_LESS_EQUAL);
    ">"{_}              return DETAILED(TOKEN_COMPARISON, DETAIL_GREATER);
    ">="{_}             return DETAILED(TOKEN_COMPARISON, DETAIL_GREATER_EQUAL);
    "+"{_}              return TOKEN_PLUS;
    "-"{_}              return TOKEN_MINUS;
    "|"                 return TOKEN_BAR;
    "&"{_}              return TOKEN_AMPERSAND;
    "^"                 return TOKEN_CARET;
    "!"                 return TOKEN_BANG;
    "*"{_}              return DETAILED(TOKEN_PRODUCT, DETAIL_MULTIPLY);
    "/"                 return DETAILED(TOKEN_PRODUCT, DETAIL_DIVIDE);
    "<<"{_}             return DETAILED(TOKEN_PRODUCT, DETAIL_SHIFT_LEFT);
    ">>"{_}             return DETAILED(TOKEN_PRODUCT, DETAIL_SHIFT_RIGHT);
    "%"                 return TOKEN_PERCENT;
    "~"                 return TOKEN_TILDE;
}

<PIECES>{
    ";"|"//"|\n         return PIECE_END;
    {blank}+            return PIECE_BLANK;
    {comment}           return PIECE_COMMENT;
    ","                 return PIECE_COMMA;
    "("                 return PIECE_OPEN;
    ")"                 return PIECE_CLOSE;
    {string}            return PIECE_STRING;
    [-+~/*.=|^&!<>]     return PIECE_OPERATOR;
    {character}|"'"     |
    [A-Za-z0-9_.$?@#%:\[\]{}\\`]+   return PIECE_TEXT;
}

<INITIAL,OPERANDS,WORDS,PIECES>{open_comment} {
                            if (YY_START == INITIAL)
                                begin_statement(yyextra, value->where);
                            lexer_error(yyextra, value->where, "this comment has no closing '*/'");
                            if (YY_START == PIECES)
                                return PIECE_END;
                            yyless(yyleng - 1);
                        }

<OPERANDS,WORDS,PIECES>{utf8}|[^\r] {
                            report_stray_character(yyextra, yytext, LENGTH);
                            if (YY_START == PIECES)
                                return PIECE_TEXT;
                            scanner_seek(yyextra, statement_end(scanner_cursor(yyextra)), SCAN_OPERANDS);
                            return TOKEN_REPORTED_ERROR;
                        }

<*>\r                   {
                            yyless(0);
                            if (YY_START == PIECES)
                                return PIECE_END;
                            if (YY_START != INITIAL) {
                                BEGIN(INITIAL);
                                return TOKEN_END_OF_LINE;
                            }
                            if (!input_advance(yyextra))
                                return TOKEN_END_OF_INPUT;
                        }

%%

static size_t trimmed(const char *text, size_t length)
{
    while (is_blank(text[length - 1]))
        length--;
    return length;
}

static void begin_statement(struct lexer *lexer, location where)
{
    lexer->head = NULL;
    lexer->where = where;
    lexer->earlier_errors = lexer->job->diags.errors;
    lexer->open_parentheses = 0;
}

static int named(struct lexer *lexer, struct value *value, const char *text, size_t length)
{
    value->name = names_intern(lexer->names, text, length);
    value->kind = VALUE_NAME;
    return TOKEN_NAME;
}

static int head(struct lexer *lexer, struct value *value, const char *text, size_t length)
{
    begin_statement(lexer, value->where);
    named(lexer, value, text, trimmed(text, length));
    struct name *word = lexer->head = value->name;
    if (word->macro)
        return TOKEN_MACRO;
    if (!word->head_token)
        word->head_token = (uint8_t)lexer->classify_head(lexer, word);
    return word->head_token;
}

static int quoted_head(struct lexer *lexer, struct value *value, const char *text, size_t length)
{
    begin_statement(lexer, value->where);
    if (literal_string(lexer, value, text, trimmed(text, length - 1)) != TOKEN_STRING)
        return TOKEN_REPORTED_ERROR;
    return text[length - 1] == ':' ? TOKEN_LABEL : TOKEN_ASSIGNMENT;
}

static int name(struct lexer *lexer, struct value *value, const char *text, size_t length)
{
    named(lexer, value, text, length);
    if (!value->name->operand_token)
        value->name->operand_token = (uint8_t)lexer->classify_operand(value->name);
    return value->name->operand_token;
}

static int registers(struct value *value, const char *text, size_t length, enum token_type type)
{
    const char *at = text + 1;
    while (*at > '9')
        at++;
    value->first = value->last = (uint32_t)literal_decimal(&at);
    if (*at == ':') {
        at++;
        value->last = (uint32_t)literal_decimal(&at);
    }
    if (text[length - 2] == '.')
        value->detail = text[length - 1] == 'l' ? DETAIL_LOW_HALF : DETAIL_HIGH_HALF;
    value->kind = VALUE_REGISTER;
    value->letter = *text;
    return type;
}

static int open_parenthesis(struct lexer *lexer, location where)
{
    if ((int32_t)++lexer->open_parentheses <= MAX_PARENTHESES)
        return TOKEN_OPEN;
    lexer_error(lexer, where, "this expression nests more than %d deep", MAX_PARENTHESES);
    return TOKEN_REPORTED_ERROR;
}

/* Flex ends each token with a zero, and holds the character that belongs there. Switching buffers through its
 * public functions would cost more than a short macro's tokens do, so these two move its cursor themselves. */

char *scanner_cursor(struct lexer *lexer)
{
    struct yyguts_t *yyg = lexer->scanner;
    *yyg->yy_c_buf_p = yyg->yy_hold_char;
    return yyg->yy_c_buf_p;
}

void scanner_seek(struct lexer *lexer, const char *at, enum scan_mode mode)
{
    static const int conditions[] = {
        [SCAN_STATEMENT] = INITIAL, [SCAN_CONDITION] = CONDITION, [SCAN_OPERANDS] = OPERANDS, [SCAN_PIECES] = PIECES};
    struct yyguts_t *yyg = lexer->scanner;
    scanner_cursor(lexer);
    yyg->yy_c_buf_p = (char *)at;
    yyg->yy_hold_char = *at;
    BEGIN(conditions[mode]);
}

location lexer_token_location(const struct lexer *lexer)
{
    return location_of(lexer, yyget_text(lexer->scanner));
}

void scanner_create(struct lexer *lexer)
{
    yylex_init_extra(lexer, &lexer->scanner);
    yy_scan_string(END_OF_TEXT, lexer->scanner);
    /* Flex sets itself up in its first call, which must not undo a seek. */
    struct value nothing;
    lexer_next(&nothing, lexer->scanner);
}

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return yyrealloc(NULL, size, scanner);
}

void *yyrealloc(void *block, yy_size_t size, yyscan_t scanner)
{
    return arena_resize(&yyget_extra(scanner)->job->arena, block, size);
}

void yyfree(void *block, yyscan_t scanner)
{
    arena_release(&yyget_extra(scanner)->job->arena, block);
}
