/* Directives that put data into the current section: numbers, strings and files. */
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "parser/directives/data.h"
#include "parser/reader.h"
#include "program/emit.h"
#include "program/fixup.h"
#include "program/layout.h"

/* The constants of one statement become one item. */
struct run {
    struct parser *parser;
    location where;
    size_t size;
    uint8_t bytes[256];
};

static void end_run(struct run *run)
{
    section_append_bytes(run->parser->program, run->parser->section, run->bytes, run->size, run->where);
    run->size = 0;
}

static void add_to_run(struct run *run, uint64_t value, unsigned width)
{
    if (run->size + width > sizeof run->bytes)
        end_run(run);
    store_little_endian(run->bytes + run->size, value, width);
    run->size += width;
}

/* All of a line's values are read before the first is written, but `.` means the place of its own value. */
static void move_dot_here(struct parser *parser, struct expr *expr)
{
    if (expr->op == EXPR_SYMBOL) {
        if (!expr->symbol->name && expr->symbol->kind == SYMBOL_LABEL && expr->symbol->where == expr->where)
            expr->symbol = program_here(parser->program, parser->section, expr->where);
    } else if (expr->op == EXPR_FUNCTION) {
        for (uint32_t i = 0; i < expr->count; i++)
            move_dot_here(parser, expr->arguments[i]);
    } else if (expr->op != EXPR_CONSTANT) {
        move_dot_here(parser, expr->left);
        if (expr->right)
            move_dot_here(parser, expr->right);
    }
}

static bool check_fit(struct parser *parser, const struct directive *directive, location where, int64_t value)
{
    unsigned width = (unsigned)directive->variant;
    return fits_in_bytes(value, width) ||
           diag_error(parser->diags, where,
                      "%" PRId64 " does not fit in the %u bits of %s, which take %" PRId64 " to %" PRIu64,
                      value, 8 * width, directive->name, -(INT64_C(1) << (8 * width - 1)),
                      (UINT64_C(1) << 8 * width) - 1);
}

/* Tuned kernels are frozen as one `.long` for each line. Reading only the number of each line that starts
 * like this one saves half of their time. */
static void take_like_lines(struct parser *parser, const struct directive *directive, location first_value)
{
    struct reader *reader = reader_of(parser);
    struct text before = lexer_text_before(&reader->lexer, first_value);
    for (struct token number; lexer_next_number(&reader->lexer, &before, &number) &&
                              check_fit(parser, directive, number.where, number.integer);
         end_statement(reader)) {
        uint8_t bytes[sizeof number.integer];
        store_little_endian(bytes, (uint64_t)number.integer, sizeof bytes);
        section_append_bytes(parser->program, parser->section, bytes, (size_t)directive->variant,
                             reader->lexer.where);
    }
}

static void integers(struct parser *parser, const struct directive *directive,
                     const struct statement *statement)
{
    unsigned width = (unsigned)directive->variant;
    struct run run = {.parser = parser, .where = statement->where};
    for (unsigned i = 0; i < statement->count; i++) {
        const struct argument *argument = &statement->arguments[i];
        int64_t value;
        struct expr *later;
        if (!now_or_later(parser, argument, &value, &later))
            break;
        if (later) {
            end_run(&run);
            if (i > 0)
                move_dot_here(parser, later);
            append(parser,
                   &(struct item){
                       .kind = ITEM_VALUE, .where = argument->where, .expr = later, .width = (uint8_t)width});
        } else if (check_fit(parser, directive, argument->where, value)) {
            add_to_run(&run, (uint64_t)value, width);
        } else {
            break;
        }
    }
    end_run(&run);
    if (statement->count == 1 && statement->arguments->kind == ARG_INTEGER)
        take_like_lines(parser, directive, statement->arguments->where);
}

bool read_octa(const char *text, uint32_t words[4])
{
    static const char digits[] = "0123456789abcdef";
    unsigned base = text[0] != '0' ? 10 : (text[1] | ' ') == 'x' ? 16 : (text[1] | ' ') == 'b' ? 2 : 8;
    for (text += base == 16 || base == 2 ? 2 : 0; *text; text++) {
        const char *digit = memchr(digits, *text | ' ', base);
        if (!digit)
            return false;
        uint64_t carry = (uint64_t)(digit - digits);
        for (unsigned i = 0; i < 4; i++, carry >>= 32) {
            carry += (uint64_t)words[i] * base;
            words[i] = (uint32_t)carry;
        }
        if (carry)
            return false;
    }
    return true;
}

static void octas(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct run run = {.parser = parser, .where = statement->where};
    for (unsigned i = 0; i < statement->count; i++) {
        const struct argument *argument = &statement->arguments[i];
        uint32_t words[4] = {0};
        if (argument->kind == ARG_INTEGER) {
            words[0] = (uint32_t)argument->integer;
            words[1] = (uint32_t)((uint64_t)argument->integer >> 32);
        } else if (argument->kind != ARG_NAME || !read_octa(argument->name->text, words)) {
            diag_error(parser->diags, argument->where, "expected a plain number of at most 128 bits");
            break;
        }
        for (unsigned word = 0; word < COUNT_OF(words); word++)
            add_to_run(&run, words[word], 4);
    }
    end_run(&run);
}

static bool read_real(const struct argument *argument, double *real)
{
    if (argument->kind == ARG_FLOAT || argument->kind == ARG_INTEGER) {
        *real = argument->kind == ARG_FLOAT ? argument->real : (double)argument->integer;
        return true;
    }
    const struct name *name = argument->kind == ARG_NAME ? argument->name : NULL;
    bool negative = argument->modifiers & MODIFIER_NEG;
    if (argument->kind == ARG_EXPRESSION && argument->expr->op == EXPR_NEGATE &&
        argument->expr->left->op == EXPR_SYMBOL) {
        struct symbol *symbol = argument->expr->left->symbol;
        symbol->used = symbol->kind != SYMBOL_UNDEFINED; /* it was a word, not a symbol */
        name = symbol->name;
        negative = true;
    }
    if (name && (strcasecmp(name->text, "inf") == 0 || strcasecmp(name->text, "infinity") == 0))
        *real = INFINITY;
    else if (name && strcasecmp(name->text, "nan") == 0)
        memcpy(real, &(uint64_t){INT64_MAX}, sizeof *real);
    else
        return false;
    *real = negative ? -*real : *real;
    return true;
}

/* The bits of a float or a double. */
static bool argument_real(struct parser *parser, const struct argument *argument, unsigned width,
                          uint64_t *bits)
{
    union {
        double wide;
        uint64_t wide_bits;
        float narrow;
        uint32_t narrow_bits;
    } number;
    if (!read_real(argument, &number.wide))
        return diag_error(parser->diags, argument->where, "expected a number, 'inf' or 'nan'");
    const double written = number.wide, stored = width == sizeof(float) ? (float)written : written;
    if (argument->kind == ARG_FLOAT && (isinf(stored) || (stored == 0 && written != 0)))
        diag_report(parser->diags, stored == 0 ? LEVEL_DOUBT : LEVEL_HARM, WARNING_TRUNCATED_VALUE,
                    argument->where, "this is beyond the range of a %u-bit float, and is stored as %g",
                    8 * width, stored);
    if (width == sizeof(float))
        number.narrow = (float)written;
    *bits = width == sizeof(float) ? number.narrow_bits : number.wide_bits;
    return true;
}

static void reals(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    unsigned width = (unsigned)directive->variant;
    struct run run = {.parser = parser, .where = statement->where};
    uint64_t bits = 0;
    for (unsigned i = 0;
         i < statement->count && argument_real(parser, &statement->arguments[i], width, &bits); i++)
        add_to_run(&run, bits, width);
    end_run(&run);
}

/* .dcb.d COUNT, VALUE */
static void repeated_real(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    unsigned width = (unsigned)directive->variant;
    uint64_t bits = 0;
    if (expect_arguments(parser, statement, 2, 2) &&
        argument_real(parser, &statement->arguments[1], width, &bits))
        append_fill(parser, statement, width, bits);
}

/* .dcb.l COUNT, VALUE */
static void repeated_integer(struct parser *parser, const struct directive *directive,
                             const struct statement *statement)
{
    unsigned width = (unsigned)directive->variant;
    struct item item = {.kind = ITEM_VALUE, .where = statement->where, .width = (uint8_t)width};
    int64_t count, value;
    if (!expect_arguments(parser, statement, 2, 2) ||
        !argument_constant(parser, statement->arguments, &count) ||
        !now_or_later(parser, &statement->arguments[1], &value, &item.expr) ||
        !check_fit(parser, directive, statement->arguments[1].where, value))
        return;
    if (!item.expr || count < 0)
        append_fill(parser, statement, width, (uint64_t)value & UINT64_MAX >> (64 - 8 * width));
    else if (count > MAX_PROGRAM_ITEMS)
        program_refuse_size(parser->program, statement->where);
    else
        while (count--)
            append(parser, &item);
}

static bool expect_string(struct parser *parser, const struct argument *argument)
{
    return argument->kind == ARG_STRING ||
           diag_error(parser->diags, argument->where, "expected a string in double quotes");
}

/* The variant is the length of the terminator. */
static void strings(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    for (unsigned i = 0; i < statement->count && expect_string(parser, &statement->arguments[i]); i++) {
        const struct argument *argument = &statement->arguments[i];
        section_append_bytes(parser->program, parser->section, argument->string,
                             (size_t)argument->count + (size_t)directive->variant, argument->where);
    }
}

static bool add_base64(struct run *run, const char *text, uint32_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!length || length % 4)
        return false;
    length -= text[length - 1] != '=' ? 0 : text[length - 2] != '=' ? 1 : 2;
    for (uint32_t at = 0, bits = 0; at < length; at++) {
        const char *digit = text[at] ? strchr(digits, text[at]) : NULL;
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - digits);
        if (at % 4)
            add_to_run(run, bits >> (6 - 2 * (at % 4)), 1);
    }
    return true;
}

static void base64(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    (void)directive;
    struct run run = {.parser = parser, .where = statement->where};
    for (unsigned i = 0; i < statement->count && expect_string(parser, &statement->arguments[i]); i++) {
        const struct argument *text = &statement->arguments[i];
        if (!add_base64(&run, text->string, text->count)) {
            diag_error(parser->diags, text->where,
                       "expected Base64, padded with '=' to a multiple of 4 characters");
            break;
        }
    }
    end_run(&run);
}

static void leb128s(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    for (unsigned i = 0; i < statement->count; i++) {
        struct item item = {
            .kind = ITEM_LEB128, .where = statement->arguments[i].where, .leb128 = {1, directive->variant}};
        int64_t value;
        uint8_t bytes[MAX_LEB128_SIZE];
        if (!now_or_later(parser, &statement->arguments[i], &value, &item.expr))
            return;
        if (item.expr)
            append(parser, &item);
        else
            section_append_bytes(parser->program, parser->section, bytes,
                                 encode_leb128(value, item.leb128.is_signed, 1, bytes), item.where);
    }
}

/* The path of the file in which `where` was written. */
static const char *file_at(struct parser *parser, location where)
{
    return sources_physical_place(&parser->program->job->sources, where).file;
}

/* .incbin "FILE"[, SKIP[, COUNT]] */
static void incbin(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    (void)directive;
    const struct argument *path = statement->arguments;
    int64_t skip = 0, count = INT64_MAX;
    if (!expect_arguments(parser, statement, 1, 3) || !expect_string(parser, path) ||
        !optional_constant(parser, statement, 1, &skip) || !optional_constant(parser, statement, 2, &count))
        return;
    const struct parse_options *options = parser->options;
    struct file_contents file;
    const char *failure = options->find_file ? options->find_file(options->context, path->string,
                                                                  file_at(parser, path->where), &file)
                                             : "there is no way to read files";
    if (failure) {
        diag_error(parser->diags, path->where, "cannot read '%s': %s", path->string, failure);
    } else if (!lexer_charge_file(&reader_of(parser)->lexer, file.size)) {
        return;
    } else if (skip < 0 || (uint64_t)skip > file.size) {
        diag_error(parser->diags, path->where, "cannot skip %" PRId64 " bytes of a file of %zu", skip,
                   file.size);
    } else if (count < 0) {
        diag_warning(parser->diags, WARNING_EMPTY_FILL, path->where,
                     "the count is negative, so nothing is written");
    } else {
        size_t rest = file.size - (size_t)skip;
        section_append_bytes(parser->program, parser->section, file.data + skip,
                             (uint64_t)count < rest ? (size_t)count : rest, statement->where);
    }
}

// clang-format off
const struct directive data_directives[] = {
    {".byte",     integers,       .variant = 1},
    {".short",    integers,       .variant = 2},
    {".value",    integers,       .variant = 2},
    {".2byte",    integers,       .variant = 2},
    {".long",     integers,       .variant = 4},
    {".int",      integers,       .variant = 4},
    {".4byte",    integers,       .variant = 4},
    {".quad",     integers,       .variant = 8},
    {".8byte",    integers,       .variant = 8},
    {".octa",     octas,          .syntax = SYNTAX_WORDS},
    {".float",    reals,          .variant = 4},
    {".single",   reals,          .variant = 4},
    {".double",   reals,          .variant = 8},
    {".dc",       integers,       .variant = 2},
    {".dc.b",     integers,       .variant = 1},
    {".dc.w",     integers,       .variant = 2},
    {".dc.l",     integers,       .variant = 4},
    {".dc.a",     integers,       .variant = 8},
    {".dc.s",     reals,          .variant = 4},
    {".dc.d",     reals,          .variant = 8},
    {".dcb",      repeated_integer, .variant = 2},
    {".dcb.b",    repeated_integer, .variant = 1},
    {".dcb.w",    repeated_integer, .variant = 2},
    {".dcb.l",    repeated_integer, .variant = 4},
    {".dcb.s",    repeated_real,  .variant = 4},
    {".dcb.d",    repeated_real,  .variant = 8},
    {".base64",   base64,         .syntax = SYNTAX_VALUES},
    {".ascii",    strings,        .variant = 0},
    {".asciz",    strings,        .variant = 1},
    {".string",   strings,        .variant = 1},
    {".uleb128",  leb128s,        .variant = false},
    {".sleb128",  leb128s,        .variant = true},
    {".incbin",   incbin,         .syntax = SYNTAX_VALUES},
    {0},
};
// clang-format on
