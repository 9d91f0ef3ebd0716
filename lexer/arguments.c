/* Cutting the text after a macro's name into arguments, and giving each to its parameter.
 *
 * Commas separate arguments. So do blanks, unless they touch an operator or stand in parentheses: `a + b c`
 * is two arguments. The blanks around an operator and the quotes around a string are dropped. */
#include "base/suggestion.h"
#include "lexer/input.h"

/* A part of `call->texts`, which may move while it grows. */
struct span {
    uint32_t start, size;
};

struct call {
    struct macro *macro; /* NULL for the values of a repetition */
    struct buffer texts;
    VEC(struct span) spans; /* one for each parameter or value */
    VEC(struct text) arguments;
    uint32_t position; /* how many arguments were read */
    uint32_t target;   /* the parameter that this one is for */
    bool saw_keyword, saw_expression;
    bool out_of_brackets; /* no `>` is left on the line */

    enum piece piece; /* the next one */
    const char *start, *end;
};

static void next_piece(struct lexer *lexer)
{
    struct call *call = lexer->call;
    struct token unused;
    call->start = call->end;
    call->piece = (enum piece)lexer_next(&unused, lexer->scanner);
    call->end = scanner_cursor(lexer);
}

static void skip_spacing(struct lexer *lexer)
{
    while (lexer->call->piece == PIECE_BLANK || lexer->call->piece == PIECE_COMMENT)
        next_piece(lexer);
}

static void read_from(struct lexer *lexer, const char *at)
{
    lexer->call->end = skip_blanks(at);
    scanner_seek(lexer, lexer->call->end, SCAN_PIECES);
    next_piece(lexer);
    skip_spacing(lexer);
}

static void give_back(struct lexer *lexer)
{
    scanner_seek(lexer, lexer->call->start, SCAN_OPERANDS);
}

static struct call *begin(struct lexer *lexer, struct macro *macro)
{
    if (!lexer->call) {
        lexer->call = ARENA_NEW(&lexer->job->arena, struct call);
        lexer->call->texts.arena = &lexer->job->arena;
        buffer_grow(&lexer->call->texts, 1);
    }
    struct call *call = lexer->call;
    call->macro = macro;
    call->texts.size = 0;
    call->spans.count = call->position = 0;
    call->saw_keyword = call->saw_expression = call->out_of_brackets = false;
    read_from(lexer, scanner_cursor(lexer));
    return call;
}

static void take_piece(struct lexer *lexer)
{
    struct call *call = lexer->call;
    size_t quote = call->piece == PIECE_STRING;
    buffer_add(&call->texts, call->start + quote, (size_t)(call->end - call->start) - 2 * quote);
    next_piece(lexer);
}

static void take_parentheses(struct lexer *lexer)
{
    struct call *call = lexer->call;
    const char *first = call->start;
    int depth = 0;
    do {
        depth += (call->piece == PIECE_OPEN) - (call->piece == PIECE_CLOSE);
        take_piece(lexer);
    } while (depth > 0 && call->piece != PIECE_END);
    if (depth > 0)
        lexer_error(lexer, lexer_location(lexer, first), "this '(' has no ')'");
}

/* As in LLVM, a blank after a comment is not part of the same gap, and so ends an empty argument. */
static bool skip_gap(struct lexer *lexer)
{
    if (lexer->call->piece != PIECE_BLANK)
        return false;
    do {
        next_piece(lexer);
    } while (lexer->call->piece == PIECE_COMMENT);
    return true;
}

static void take_argument(struct lexer *lexer)
{
    struct call *call = lexer->call;
    for (;;) {
        bool after_gap = skip_gap(lexer);
        if (call->piece == PIECE_OPERATOR) {
            take_piece(lexer);
            skip_gap(lexer);
        } else if (after_gap || call->piece == PIECE_COMMA || call->piece == PIECE_END) {
            return;
        } else if (call->piece == PIECE_OPEN) {
            take_parentheses(lexer);
        } else {
            take_piece(lexer);
        }
    }
}

static void take_rest_of_line(struct lexer *lexer)
{
    struct call *call = lexer->call;
    const char *end = statement_end(call->start);
    buffer_add(&call->texts, call->start, (size_t)(end - call->start));
    read_from(lexer, end);
}

/* `<text>` under `.altmacro`, in which `!` protects the next character. */
static bool take_bracketed(struct lexer *lexer)
{
    struct call *call = lexer->call;
    size_t size = call->texts.size;
    const char *at = call->start + 1;
    for (; *at != '>' && *at != '\n'; at++) {
        at += at[0] == '!' && at[1] != '\n';
        buffer_add_char(&call->texts, *at);
    }
    if (*at == '>')
        read_from(lexer, at + 1);
    else
        call->texts.size = size;
    call->out_of_brackets = *at != '>';
    return *at == '>';
}

static void report_keyword(struct lexer *lexer, const struct name *typed, location where)
{
    const struct macro *macro = lexer->call->macro;
    if (lexer_failed(lexer))
        return;
    struct suggestion suggestion = suggestion_start(typed->text, typed->length);
    const struct name *nearest = NULL;
    for (uint32_t index = 0; index < macro->parameter_count; index++) {
        const struct name *name = macro->parameters[index].name;
        if (suggestion_consider(&suggestion, name->text, name->length))
            nearest = name;
    }
    lexer_error(lexer, where, "macro '%s' has no parameter %s", macro->name->text,
                lexer_describe(lexer, where));
    if (nearest)
        diag_hint(&lexer->job->diags, "did you mean '%s'?", nearest->text);
    diag_note(&lexer->job->diags, macro->where, "its parameters are here");
}

/* Reads `name=` if that comes next, and makes that parameter the target. */
static bool read_keyword(struct lexer *lexer)
{
    struct call *call = lexer->call;
    const char *sign = skip_blanks(call->end);
    if (call->piece != PIECE_TEXT || sign[0] != '=' || sign[1] == '=' || skip_name(call->start) != call->end)
        return false;
    location where = lexer_location(lexer, call->start);
    const struct name *name = lexer_name_at(lexer, where);
    const struct macro *macro = call->macro;
    call->target = 0;
    while (call->target < macro->parameter_count && macro->parameters[call->target].name != name)
        call->target++;
    if (call->target == macro->parameter_count)
        report_keyword(lexer, name, where);
    read_from(lexer, sign + 1);
    return call->saw_keyword = true;
}

static void report_excess(struct lexer *lexer, location where)
{
    const struct macro *macro = lexer->call->macro;
    if (lexer_failed(lexer))
        return;
    lexer_error(lexer, where, "too many arguments: macro '%s' takes %u", macro->name->text,
                macro->parameter_count);
    diag_note(&lexer->job->diags, macro->where, "its parameters are here");
}

static bool choose_target(struct lexer *lexer)
{
    struct call *call = lexer->call;
    const struct macro *macro = call->macro;
    location where = lexer_location(lexer, call->start);
    call->target = call->position;
    if (!macro)
        *VEC_PUSH(&lexer->job->arena, &call->spans) = (struct span){0};
    else if (call->position == macro->parameter_count)
        report_excess(lexer, where);
    else if (!read_keyword(lexer) && call->saw_keyword)
        lexer_error(lexer, where, "after an argument given by name, write NAME=VALUE for the others too");
    call->position++;
    return !lexer_failed(lexer);
}

/* Gives the target the text from `start` on. Returns whether another argument follows. */
static bool end_argument(struct lexer *lexer, size_t start)
{
    struct call *call = lexer->call;
    if (call->texts.size > start)
        call->spans.at[call->target] = (struct span){(uint32_t)start, (uint32_t)(call->texts.size - start)};
    if (call->piece == PIECE_END)
        return false;
    if (call->piece == PIECE_COMMA)
        read_from(lexer, call->end);
    return true;
}

static void read_arguments(struct lexer *lexer)
{
    struct call *call = lexer->call;
    const struct macro *macro = call->macro;
    while (choose_target(lexer)) {
        size_t start = call->texts.size;
        if (lexer->alternate_macros && *call->start == '%' && macro)
            return;
        if (lexer->alternate_macros && *call->start == '<' && !call->out_of_brackets && take_bracketed(lexer))
            ;
        else if (macro && macro->parameters[call->position - 1].variadic)
            take_rest_of_line(lexer);
        else
            take_argument(lexer);
        if (!end_argument(lexer, start))
            return;
    }
    call->start = statement_end(call->start);
}

void lexer_begin_call(struct lexer *lexer, struct macro *macro)
{
    struct call *call = begin(lexer, macro);
    VEC_RESERVE(&lexer->job->arena, &call->spans, macro->parameter_count);
    while (call->spans.count < macro->parameter_count)
        call->spans.at[call->spans.count++] = (struct span){0};
    if (macro->faulty)
        call->start = statement_end(call->start);
    else if (call->piece != PIECE_END)
        read_arguments(lexer);
    give_back(lexer);
}

void lexer_continue_call(struct lexer *lexer, int64_t value, location next)
{
    size_t start = lexer->call->texts.size;
    buffer_add_decimal(&lexer->call->texts, value);
    lexer->call->saw_expression = true;
    read_from(lexer, text_at(lexer, next));
    if (end_argument(lexer, start))
        read_arguments(lexer);
    give_back(lexer);
}

/* The spans as texts, given where their bytes now are. */
static void place_texts(const struct call *call, const char *bytes, struct text *texts)
{
    VEC_EACH (span, &call->spans)
        *texts++ = (struct text){bytes + span->start, span->size};
}

struct expansion lexer_expand_call(struct lexer *lexer)
{
    struct call *call = lexer->call;
    struct macro *macro = call->macro;
    VEC_RESERVE(&lexer->job->arena, &call->arguments, macro->parameter_count);
    place_texts(call, call->texts.data, call->arguments.at);
    for (uint32_t index = 0; index < macro->parameter_count; index++) {
        const struct parameter *parameter = &macro->parameters[index];
        if (call->arguments.at[index].size)
            continue;
        call->arguments.at[index] = parameter->fallback;
        if (parameter->required)
            lexer_error(lexer, lexer->where, "macro '%s' needs a value for its required parameter '%s'",
                        macro->name->text, parameter->name->text);
    }
    if (lexer_failed(lexer))
        return (struct expansion){0};
    const struct expansion expansion = expand_macro(lexer, macro, call->arguments.at);
    return call->saw_expression ? (struct expansion){0} : expansion;
}

struct text lexer_read_default(struct lexer *lexer)
{
    struct call *call = begin(lexer, NULL);
    take_argument(lexer);
    give_back(lexer);
    return (struct text){arena_copy(&lexer->job->arena, call->texts.data, call->texts.size),
                         (uint32_t)call->texts.size};
}

void lexer_read_values(struct lexer *lexer)
{
    struct call *call = begin(lexer, NULL);
    read_arguments(lexer);
    while (call->spans.count && !VEC_LAST(&call->spans)->size)
        call->spans.count--;
    give_back(lexer);
}

void lexer_read_characters(struct lexer *lexer)
{
    struct call *call = begin(lexer, NULL);
    take_argument(lexer);
    for (uint32_t index = 0; index < call->texts.size; index++)
        *VEC_PUSH(&lexer->job->arena, &call->spans) = (struct span){index, 1};
    give_back(lexer);
}

void lexer_iterate(struct lexer *lexer, struct macro *body)
{
    struct arena *arena = body->arena;
    const struct call *call = lexer->call;
    if (!input_charge(lexer, 1, call->texts.size + call->spans.count * sizeof(struct text), lexer->where))
        return;
    struct text *values = arena_alloc(arena, call->spans.count * sizeof *values);
    place_texts(call, arena_copy(arena, call->texts.data, call->texts.size), values);
    expand_for_each(lexer, body, values, call->spans.count);
}
