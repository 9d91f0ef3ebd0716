/* The scanner. The first word of a statement chooses how the rest of it is read:
 *
 *   INITIAL     labels, and the first word
 *   OPERANDS    registers, expressions and punctuation
 *   WORDS       the loose words of `.section` and its like
 *   MESSAGE     the same, with strings taken as they are written
 *   PIECES      the raw text of macro arguments, blanks included
 *
 * Where an instruction's operand starts, the parser is asked first whether it has met that text before.
 *
 * It never fills a buffer, and leaves its text as it is, so `yytext` has no terminator. Each text is whole in memory
 * and ends in a mark of its own (see input.h).
 *
 * It never backs up either, which would cost a test at every character: whatever starts a token and then breaks
 * off has a rule that gives the excess back. `flex -b` lists any that is missing. */

%option reentrant fast 8bit never-interactive nodefault noyywrap noinput nounput nounistd warn
%option noyyalloc noyyrealloc noyyfree prefix="scanner_" outfile="lex.yy.c" extra-type="struct lexer *"

%top{
#include "lexer/hash_line.h"
#include "lexer/input.h"
#include "lexer/limits.h"
#include "lexer/literal.h"
#include "lexer/stray.h"
}

%{
#define YY_DECL int lexer_next(struct token *value, yyscan_t yyscanner)
#define YY_USER_ACTION *value = (struct token){.where = lexer_location(yyextra, yytext)};
#define YY_INPUT(buffer, result, size) ((result) = 0)

/* Flex would end each token with a zero. Without that, a large file can be scanned where the system has it. */
#undef YY_DO_BEFORE_ACTION
#define YY_DO_BEFORE_ACTION yyg->yytext_ptr = yy_bp, yyleng = (int)(yy_cp - yy_bp), yyg->yy_c_buf_p = yy_cp;
#undef yyless
#define yyless(length) do { yy_cp = yy_bp + (length); YY_DO_BEFORE_ACTION } while (0)

/* Flex gives up only when it has no memory. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_exhausted(&yyget_extra(yyscanner)->job->arena))

#define DETAILED(type, which) (value->detail = (which), (type))
#define OPERATOR(name) DETAILED(TOKEN_##name, DETAIL_##name)
#define PLAIN(type) (yytext == yyextra->plain_operand ? take_separator(yyscanner, type) : (type))
#define LENGTH ((size_t)yyleng)

static inline const char *begin_statement(struct lexer *lexer, struct token *value, const char *text);
static inline const char *end_of_name(const char *at);
static inline int first_word(yyscan_t scanner, struct token *value);
static inline struct name *classified_head(struct lexer *lexer, struct name *word);
static inline int name(struct lexer *lexer, struct token *value, const char *text, size_t length);
static inline int named(struct lexer *lexer, struct token *value, const char *text, size_t length);
static int definition(yyscan_t scanner, const struct token *name, const char *sign);
static inline int registers(struct token *value, const char *text, size_t length, enum token_type type);
static int wwm_vgpr(struct lexer *lexer, struct token *value, const char *text, size_t length);
static int open_parenthesis(struct lexer *lexer, location where);
static inline int open_list(struct lexer *lexer, int type);
static inline int comma(struct lexer *lexer, const char *next);
static inline int take_separator(yyscan_t scanner, int type);
static inline int recalled(yyscan_t scanner, struct token *value);
static void finish_line(yyscan_t scanner);
static int stray(yyscan_t scanner);
static size_t trimmed(const char *text, size_t length);
static int before_comment(const char *text, int length);
%}

%x CONDITION OPERANDS WORDS MESSAGE PIECES

blank           [ \t]
_               [ \t]*
name_start      [A-Za-z_.$]
name_character  [A-Za-z0-9_.$?]
name            {name_start}{name_character}*
/* An operand's name, by whether its first two characters could also start a register or a number. */
sure_name_start [A-Zb-ruw-z_$]|[.vs][A-Za-z_.$?]|a[A-Zabd-z_.$?]|t[A-Za-su-z0-9_.$?]
doubtful_name   [vsat]|([.vsa][0-9]|ac|tt){name_character}*
string          \"([^"\\\n\r]|\\[^\n\r])*\"
open_string     \"([^"\\\n\r]|\\[^\n\r])*\\?
open_character  '([^\\\n\r]|\\[^\n\r]?)
character       '([^\\\n\r]|\\[^\n\r])'
remark          ";"|"//"
open_comment    "/*"([^*\r]|"*"+[^*/\r])*"*"*
comment         {open_comment}"*/"
small           0|[1-9][0-9]{0,8}
suffix          [uU]?[lL]{0,2}
exponent        [eE][-+]?[0-9]+
hex             [0-9A-Fa-f]
fraction        [0-9]+"."[0-9]*|"."[0-9]+
hex_mantissa    0[xX]({hex}+"."?|{hex}*"."{hex}+)
file            [vsa]|acc|ttmp
half            "."[lh]
word_character  [^\x00-\x20\x7f-\xff,";/]

%%

%{
/* What flex would put back in the zero's place is there already. */
#define yy_hold_char yy_c_buf_p[0]

    if (yyg->yy_c_buf_p == yyextra->recallable) {
        const int type = recalled(yyscanner, value);
        if (type)
            return type;
    }
%}

<INITIAL>{
    {_}\n               |
    {_}{comment}        ;
    {_}{remark}         finish_line(yyscanner);
    {_}"#"              { check_hash_comment(yyextra, scanner_cursor(yyextra) - 1); finish_line(yyscanner); }

    {_}[0-9]{1,18}{_}":" {
                            const char *digits = begin_statement(yyextra, value, yytext);
                            value->integer = literal_decimal(&digits);
                            return TOKEN_NUMERIC_LABEL;
                        }
    {_}{name_start}     return first_word(yyscanner, value);
    {_}{string}{_}[:=]  {
                            const char *start = begin_statement(yyextra, value, yytext), *sign = yytext + yyleng - 1;
                            int spelling = literal_string(yyextra, value, start, trimmed(start, (size_t)(sign - start)));
                            int type = definition(yyscanner, value, sign);
                            return spelling == TOKEN_REPORTED_ERROR ? spelling : type;
                        }
    {blank}+            ;
    {blank}+{open_comment}  yyless((int)(skip_blanks(yytext) - yytext));
}

<CONDITION>{name}       {
                            BEGIN(OPERANDS);
                            yyextra->condition = NULL;
                            named(yyextra, value, begin_statement(yyextra, value, yytext), LENGTH);
                            yyextra->head = classified_head(yyextra, value->name);
                            return TOKEN_VALUE_DIRECTIVE;
                        }

<INITIAL>{_}("/"|[0-9]{1,18}{_}|{open_string}|{string}{_}) |
<INITIAL,CONDITION>[^\r] {
                            BEGIN(OPERANDS);
                            begin_statement(yyextra, value, yytext);
                            yyless(0);
                        }

<MESSAGE>{string}       { named(yyextra, value, yytext + 1, LENGTH - 2); value->kind = VALUE_STRING; return TOKEN_STRING; }

<OPERANDS,WORDS,MESSAGE>{
    {blank}+            |
    {comment}           ;
    {blank}+"/"         yyless(yyleng - 1);
    {_}\n               { BEGIN(INITIAL); return TOKEN_END_OF_LINE; }
    {_}{remark}         { finish_line(yyscanner); BEGIN(INITIAL); return TOKEN_END_OF_LINE; }
    ","{_}              return comma(yyextra, yytext + yyleng);
    {string}            return literal_string(yyextra, value, yytext, LENGTH);
}

<WORDS,MESSAGE>({word_character}|"/"{word_character})+"/"? {
                            yyless(before_comment(yytext, yyleng - (yytext[yyleng - 1] == '/')));
                            return literal_word(yyextra, value, yytext, LENGTH);
                        }

<OPERANDS>{
    {file}[0-9]{1,9}{half}?                     return PLAIN(registers(value, yytext, LENGTH, TOKEN_REGISTER));
    {file}"["{small}(":"{small})?"]"{half}?     return PLAIN(registers(value, yytext, LENGTH, TOKEN_REGISTER_RANGE));
    {file}{_}"["        { value->letter = *yytext; return TOKEN_RANGE_START; }

    {small}             { const char *digits = yytext; value->integer = literal_decimal(&digits); return PLAIN(TOKEN_INTEGER); }
    [1-9][0-9]*{suffix} return literal_integer(yyextra, value, yytext, 10);
    0[0-9]*{suffix}     return literal_integer(yyextra, value, yytext, 8);
    0[xX]{hex}+{suffix} return PLAIN(literal_integer(yyextra, value, yytext + 2, 16));
    0[bB][0-9]+{suffix} return literal_integer(yyextra, value, yytext + 2, 2);
    {character}         return literal_character(value, yytext);

    {fraction}{exponent}?           |
    [0-9]+{exponent}                |
    {hex_mantissa}[pP][-+]?[0-9]+   return PLAIN(literal_float(yyextra, value, yytext));

    [0-9]{1,18}[bf]     {
                            const char *digits = yytext;
                            value->integer = literal_decimal(&digits);
                            return DETAILED(TOKEN_LABEL_REFERENCE, *digits == 'f' ? DETAIL_FORWARD : DETAIL_NONE);
                        }
    "."                 return TOKEN_DOT;
    [1-3]D[A-Z_]*       |
    {doubtful_name}     return PLAIN(name(yyextra, value, yytext, LENGTH));
    {sure_name_start}   {
                            yyless((int)(end_of_name(yytext + yyleng) - yytext));
                            return PLAIN(name(yyextra, value, yytext, LENGTH));
                        }
    "@"[A-Za-z0-9_@]+   { named(yyextra, value, yytext + 1, LENGTH - 1); return TOKEN_SPECIFIER; }

    ":"                 return TOKEN_COLON;
    "::"{_}             return TOKEN_DOUBLE_COLON;
    ":"{_}"["           return open_list(yyextra, TOKEN_COLON_BRACKET);
    "="                 return TOKEN_EQUALS;
    "("                 return open_parenthesis(yyextra, value->where);
    ")"{_}              { yyextra->open_parentheses--; return TOKEN_CLOSE; }
    "["                 return open_list(yyextra, TOKEN_OPEN_BRACKET);
    "]"                 return TOKEN_CLOSE_BRACKET;
    "{"                 return open_list(yyextra, TOKEN_OPEN_BRACE);
    "}"                 return TOKEN_CLOSE_BRACE;
    "].l"               return DETAILED(TOKEN_CLOSE_HALF, DETAIL_LOW_HALF);
    "].h"               return DETAILED(TOKEN_CLOSE_HALF, DETAIL_HIGH_HALF);

    {_}"||"{_}          return OPERATOR(LOGICAL_OR);
    {_}"&&"{_}          return OPERATOR(LOGICAL_AND);
    {_}"=="{_}          return DETAILED(TOKEN_COMPARISON, DETAIL_EQUAL);
    {_}("!="|"<>"){_}   return DETAILED(TOKEN_COMPARISON, DETAIL_NOT_EQUAL);
    {_}"<"{_}           return DETAILED(TOKEN_COMPARISON, DETAIL_LESS);
    {_}"<="{_}          return DETAILED(TOKEN_COMPARISON, DETAIL_LESS_EQUAL);
    {_}">"{_}           return DETAILED(TOKEN_COMPARISON, DETAIL_GREATER);
    {_}">="{_}          return DETAILED(TOKEN_COMPARISON, DETAIL_GREATER_EQUAL);
    {_}"+"{_}           return OPERATOR(PLUS);
    "-"{_}              return OPERATOR(MINUS);
    "|"{_}              return OPERATOR(BAR);
    {_}"&"{_}           return OPERATOR(AMPERSAND);
    "^"                 return OPERATOR(CARET);
    "!"                 return OPERATOR(BANG);
    {_}"*"{_}           return DETAILED(TOKEN_PRODUCT, DETAIL_MULTIPLY);
    "/"                 return DETAILED(TOKEN_PRODUCT, DETAIL_DIVIDE);
    {_}"<<"{_}          return DETAILED(TOKEN_PRODUCT, DETAIL_SHIFT_LEFT);
    {_}">>"{_}          return DETAILED(TOKEN_PRODUCT, DETAIL_SHIFT_RIGHT);
    "%"                 return OPERATOR(PERCENT);
    "%"{name}"["?       {
                            int type = wwm_vgpr(yyextra, value, yytext, LENGTH);
                            if (type != TOKEN_PERCENT)
                                return type;
                            yyless(1);
                            return OPERATOR(PERCENT);
                        }
    "~"                 return OPERATOR(TILDE);

    /* Tokens that break off. */
    {blank}+[|=!]       yyless(yyleng - 1);
    ":"{blank}+         return TOKEN_COLON;
    "]."                { yyless(1); return TOKEN_CLOSE_BRACKET; }
    {file}{blank}+      { yyless((int)trimmed(yytext, LENGTH)); return PLAIN(name(yyextra, value, yytext, LENGTH)); }
    {file}"["{small}(":"{small}?)?          { yyless((int)strcspn(yytext, "[") + 1); value->letter = *yytext; return TOKEN_RANGE_START; }
    {file}"["{small}(":"{small})?"]."       { yyless(yyleng - 1); return registers(value, yytext, LENGTH, TOKEN_REGISTER_RANGE); }
    "."[0-9]+[eE][-+]                       { yyless(yyleng - 1); return name(yyextra, value, yytext, LENGTH); }
    {fraction}[eE][-+]?                     { yyless((int)strcspn(yytext, "eE")); return literal_float(yyextra, value, yytext); }
    [0-9]+[eE][-+]?                         |
    0[xX]("."{hex}*([pP][-+]?)?)?           |
    0B                                      { yyless((int)strspn(yytext, "0123456789")); return literal_integer(yyextra, value, yytext, *yytext == '0' ? 8 : 10); }
    {hex_mantissa}([pP][-+]?)?              { yyless((int)strcspn(yytext, ".pP")); return literal_integer(yyextra, value, yytext + 2, 16); }
}

<PIECES>{
    {remark}|\n         return PIECE_END;
    {blank}+            return PIECE_BLANK;
    {comment}           return PIECE_COMMENT;
    ","                 return PIECE_COMMA;
    "("                 return PIECE_OPEN;
    ")"                 return PIECE_CLOSE;
    {string}            return PIECE_STRING;
    [-+~/*.=|^&!<>]     return PIECE_OPERATOR;
    {open_character}    { yyless(1); return PIECE_TEXT; }
    {character}|"'"     |
    [A-Za-z0-9_.$?@#%:\[\]{}\\`]+   return PIECE_TEXT;
}

<INITIAL,OPERANDS,WORDS,MESSAGE,PIECES>{open_comment} {
                            if (YY_START == INITIAL)
                                begin_statement(yyextra, value, yytext);
                            report_open_comment(yyextra, value->where);
                            if (YY_START == PIECES)
                                return PIECE_END;
                            yyless(yyleng - 1);
                        }

<OPERANDS>{open_character}                                  |
<OPERANDS,WORDS,MESSAGE,PIECES>{open_string}                { yyless(1); return stray(yyscanner); }
<OPERANDS,WORDS,MESSAGE,PIECES>[^\r]                        return stray(yyscanner);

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

static int before_comment(const char *text, int length)
{
    for (int at = 0; at + 1 < length; at++) {
        if (text[at] == '/' && text[at + 1] == '*')
            return at ? at : length;
    }
    return length;
}

/* Returns the statement's start, after the indentation. */
static inline const char *begin_statement(struct lexer *lexer, struct token *value, const char *text)
{
    text = skip_blanks(text);
    value->where = lexer_location(lexer, text);
    lexer_begin_statement(lexer, NULL, value->where);
    return text;
}

static inline int named(struct lexer *lexer, struct token *value, const char *text, size_t length)
{
    value->name = names_intern(lexer->names, text, length);
    value->kind = VALUE_NAME;
    return TOKEN_NAME;
}

static inline struct name *classified_head(struct lexer *lexer, struct name *word)
{
    if (!word->head_token)
        word->head_token = (uint8_t)lexer->classify_head(lexer, word);
    return word;
}

static inline int name(struct lexer *lexer, struct token *value, const char *text, size_t length)
{
    named(lexer, value, text, length);
    lexer_note_name(lexer, value->name, value->where);
    lexer->named_symbol |= value->name->symbol != NULL;
    if (!value->name->operand_token)
        value->name->operand_token = (uint8_t)lexer->classify_operand(value->name);
    return value->name->operand_token;
}

static inline int registers(struct token *value, const char *text, size_t length, enum token_type type)
{
    const char *at = text + 1;
    while (*at > '9')
        at++;
    value->first = value->last = (uint32_t)literal_decimal(&at);
    if (type == TOKEN_REGISTER_RANGE && *at == ':') {
        at++;
        value->last = (uint32_t)literal_decimal(&at);
    }
    if (text[length - 2] == '.')
        value->detail = text[length - 1] == 'l' ? DETAIL_LOW_HALF : DETAIL_HIGH_HALF;
    value->kind = VALUE_REGISTER;
    value->letter = *text;
    return type;
}

/* Before a name that no `.wwm_vgpr` has declared, the sign is an operator. */
static int wwm_vgpr(struct lexer *lexer, struct token *value, const char *text, size_t length)
{
    char last = text[length - 1];
    bool is_half = text[length - 2] == '.' && (last == 'l' || last == 'h');
    struct name *word = names_intern(lexer->names, text, length - (is_half ? 2 : last == '['));
    if (word->operand_token != TOKEN_WWM_VGPR)
        return TOKEN_PERCENT;
    value->name = word;
    if (is_half)
        value->detail = last == 'l' ? DETAIL_LOW_HALF : DETAIL_HIGH_HALF;
    return last == '[' ? TOKEN_WWM_RANGE_START : TOKEN_WWM_VGPR;
}

static int open_parenthesis(struct lexer *lexer, location where)
{
    if ((int32_t)++lexer->open_parentheses <= MAX_PARENTHESES)
        return TOKEN_OPEN;
    lexer_error(lexer, where, "this expression nests more than %d deep", MAX_PARENTHESES);
    return TOKEN_REPORTED_ERROR;
}

static inline int open_list(struct lexer *lexer, int type)
{
    lexer->has_list = true;
    return type;
}

static inline int comma(struct lexer *lexer, const char *next)
{
    if (lexer->head && lexer->head->head_token == TOKEN_MNEMONIC && !lexer->head->macro && !lexer->open_parentheses &&
        !lexer->has_list)
        lexer->plain_operand = lexer->recallable = next;
    return TOKEN_COMMA;
}

static int stray(yyscan_t scanner)
{
    struct yyguts_t *yyg = scanner;
    report_stray_character(yyextra, yytext);
    bool in_pieces = YY_START == PIECES;
    scanner_seek(yyextra, statement_end(scanner_cursor(yyextra)), in_pieces ? SCAN_PIECES : SCAN_OPERANDS);
    return in_pieces ? (int)PIECE_TEXT : (int)TOKEN_REPORTED_ERROR;
}

/* Switching buffers through flex's public functions would cost more than a short macro's tokens do, so the functions
 * below move its cursor themselves. */

static inline void move_cursor(struct yyguts_t *yyg, const char *at)
{
    yyg->yy_c_buf_p = (char *)at;
}

/* A name before a colon or an equals sign. */
static int definition(yyscan_t scanner, const struct token *name, const char *sign)
{
    struct yyguts_t *yyg = scanner;
    const bool is_label = *sign == ':';
    yyextra->assigned = is_label ? NULL : name->name;
    move_cursor(yyg, is_label ? sign + 1 : skip_blanks(sign + 1));
    BEGIN(is_label ? INITIAL : OPERANDS);
    return is_label ? TOKEN_LABEL : TOKEN_ASSIGNMENT;
}

/* Each step through flex's tables waits for the one before. Passing over the rest of a name without them takes a
 * twentieth off most runs. */
static inline const char *end_of_name(const char *at)
{
    while (is_name_character(*at) || *at == '?')
        at++;
    return at;
}

static inline int first_word(yyscan_t scanner, struct token *value)
{
    struct yyguts_t *yyg = scanner;
    struct lexer *lexer = yyextra;
    const char *start = yyg->yy_c_buf_p - 1, *end = end_of_name(start + 1);
    const char *next = skip_blanks(end);
    named(lexer, value, begin_statement(lexer, value, start), (size_t)(end - start));
    if (*next == ':' || *next == '=')
        return definition(scanner, value, next);

    lexer->head = value->name;
    const int type = lexer->head->macro && !lexer->ignores_macros ? TOKEN_MACRO : classified_head(lexer, lexer->head)->head_token;
    if (type == TOKEN_MNEMONIC || type == TOKEN_VALUE_DIRECTIVE)
        lexer->plain_operand = next;
    lexer->recallable = type == TOKEN_MNEMONIC ? next : NULL;
    move_cursor(yyg, next);
    BEGIN(type == TOKEN_WORD_DIRECTIVE ? WORDS : type == TOKEN_MESSAGE_DIRECTIVE ? MESSAGE : OPERANDS);
    return type;
}

static inline int take_separator(yyscan_t scanner, int type)
{
    struct yyguts_t *yyg = scanner;
    const bool in_directive = yyextra->head->head_token != TOKEN_MNEMONIC;
    if (type == TOKEN_REPORTED_ERROR || (in_directive && type != TOKEN_INTEGER))
        return type;
    const char *next = yyg->yy_c_buf_p;
    if (is_blank(*next))
        next += 1 + strspn(next + 1, " \t");
    if (*next == ',' && !in_directive) {
        move_cursor(yyg, yyextra->plain_operand = yyextra->recallable = skip_blanks(next + 1));
        return TOKEN_PLAIN_OPERAND;
    }
    if (!(next = after_line_end(next)))
        return type;
    move_cursor(yyg, next);
    BEGIN(INITIAL);
    return TOKEN_LAST_PLAIN_OPERAND;
}

/* 0 if the parser does not know the next operand. */
static inline int recalled(yyscan_t scanner, struct token *value)
{
    struct lexer *lexer = yyget_extra(scanner);
    const char *end = lexer->recall_operands(lexer, lexer->recallable);
    int type = 0;
    if (end) {
        *value = (struct token){.kind = VALUE_RECALLED};
        move_cursor(scanner, end);
        type = take_separator(scanner, TOKEN_RECALLED);
    }
    lexer->recallable = NULL;
    return type;
}

/* Compilers write long comments, which the C library passes over faster than the tables do. */
static void finish_line(yyscan_t scanner)
{
    move_cursor(scanner, strchr(scanner_cursor(yyget_extra(scanner)), '\n') + 1);
}

void scanner_seek(struct lexer *lexer, const char *at, enum scan_mode mode)
{
    static const int conditions[] = {
        [SCAN_STATEMENT] = INITIAL, [SCAN_CONDITION] = CONDITION, [SCAN_OPERANDS] = OPERANDS, [SCAN_PIECES] = PIECES};
    struct yyguts_t *yyg = lexer->scanner;
    move_cursor(yyg, at);
    BEGIN(conditions[mode]);
}

location lexer_token_location(const struct lexer *lexer)
{
    const char *token = yyget_text(lexer->scanner), *start = skip_blanks(token);
    return lexer_location(lexer, strchr(";/\n", *start) ? token : start);
}

void scanner_create(struct lexer *lexer)
{
    yylex_init_extra(lexer, &lexer->scanner);
    lexer->cursor = &((struct yyguts_t *)lexer->scanner)->yy_c_buf_p;
    yy_scan_string(END_OF_TEXT, lexer->scanner);
    /* Flex sets itself up in its first call, which must not undo a seek. */
    struct token nothing;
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
