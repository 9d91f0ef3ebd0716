/* Directives that put data into the current section: numbers, strings, fills, alignment and files. */
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "parser/directive.h"
#include "program/emit.h"
#include "program/fixup.h"
#include "program/layout.h"

enum { MAX_ALIGNMENT_LOG2 = 31 };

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

static void append(struct parser *parser, const struct item *item)
{
    section_append(parser->program, parser->section, item);
}

/* Gives a constant, or else the expression to wait for in `*later`. False after an error. */
static bool now_or_later(struct parser *parser, const struct argument *argument, int64_t *value,
                         struct expr **later)
{
    *later = NULL;
    *value = 0;
    if (argument->kind == ARG_INTEGER) {
        *value = argument->integer;
        return true;
    }
    struct expr *expr = argument_expr(parser, argument);
    if (expr && !expr_known(parser->program, expr, value))
        *later = expr;
    return expr;
}

static bool is_given(const struct statement *statement, unsigned index)
{
    return index < statement->count &&
           (statement->arguments[index].kind != ARG_LIST || statement->arguments[index].count);
}

/* Leaves `*value` alone if the argument was left out. */
static bool optional_constant(struct parser *parser, const struct statement *statement, unsigned index,
                              int64_t *value)
{
    return !is_given(statement, index) || argument_constant(parser, &statement->arguments[index], value);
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
            append(parser,
                   &(struct item){
                       .kind = ITEM_VALUE, .where = argument->where, .expr = later, .width = (uint8_t)width});
        } else if (fits_in_bytes(value, width)) {
            add_to_run(&run, (uint64_t)value, width);
        } else {
            diag_error(parser->diags, argument->where, "%" PRId64 " does not fit in the %u bits of %s", value,
                       8 * width, directive->name);
            break;
        }
    }
    end_run(&run);
}

/* A 128-bit number in decimal, or in hexadecimal, binary or octal by its prefix. */
static bool read_octa(const char *text, uint32_t words[4])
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

static void reals(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    struct run run = {.parser = parser, .where = statement->where};
    for (unsigned i = 0; i < statement->count; i++) {
        union {
            double wide;
            uint64_t wide_bits;
            float narrow;
            uint32_t narrow_bits;
        } number;
        if (!read_real(&statement->arguments[i], &number.wide)) {
            diag_error(parser->diags, statement->arguments[i].where, "expected a number, 'inf' or 'nan'");
            break;
        }
        if (directive->variant == sizeof(float))
            number.narrow = (float)number.wide;
        add_to_run(&run, directive->variant == sizeof(float) ? number.narrow_bits : number.wide_bits,
                   (unsigned)directive->variant);
    }
    end_run(&run);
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

/* The low `width` bytes of a pattern, with a warning if that is not all of it. */
static uint64_t cut_pattern(struct parser *parser, int64_t pattern, unsigned width, location where)
{
    if (!fits_in_bytes(pattern, width))
        diag_warning(parser->diags, "truncated-value", where,
                     "the pattern 0x%" PRIx64 " is cut to its low %u bits", (uint64_t)pattern, 8 * width);
    return (uint64_t)pattern & UINT64_MAX >> (64 - 8 * width);
}

static void append_fill(struct parser *parser, const struct statement *statement, unsigned width,
                        uint64_t pattern)
{
    struct item item = {.kind = ITEM_FILL, .where = statement->where, .fill = {pattern, 0, (uint8_t)width}};
    int64_t count;
    if (!now_or_later(parser, &statement->arguments[0], &count, &item.expr))
        return;
    if (count < 0) {
        diag_warning(parser->diags, "empty-fill", statement->arguments[0].where,
                     "the count is negative (%" PRId64 "), so nothing is written", count);
    } else if (count > UINT32_MAX) {
        program_refuse_size(parser->program, statement->where);
    } else {
        item.fill.count = (uint32_t)count;
        append(parser, &item);
    }
}

/* .fill COUNT[, WIDTH[, PATTERN]]. The pattern has four bytes at most, whatever the width. */
static void fill(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    int64_t width = 1, pattern = 0;
    if (!expect_arguments(parser, statement, 1, 3) || !optional_constant(parser, statement, 1, &width) ||
        !optional_constant(parser, statement, 2, &pattern) || width == 0)
        return;
    if (width < 0) {
        diag_warning(parser->diags, "empty-fill", statement->where,
                     "the width is negative, so nothing is written");
        return;
    }
    if (width > 8) {
        diag_warning(parser->diags, "truncated-value", statement->where, "the width is cut to 8 bytes");
        width = 8;
    }
    if (width > 4 && pattern < 0 && pattern >= INT32_MIN)
        diag_warning(parser->diags, "truncated-value", statement->where,
                     "the pattern is cut to its low 32 bits");
    append_fill(parser, statement, (unsigned)width,
                cut_pattern(parser, pattern, width < 4 ? (unsigned)width : 4, statement->where));
}

/* .space SIZE[, BYTE] */
static void space(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    int64_t pattern = 0;
    if (expect_arguments(parser, statement, 1, 2) && optional_constant(parser, statement, 1, &pattern))
        append_fill(parser, statement, 1, cut_pattern(parser, pattern, 1, statement->where));
}

/* .org OFFSET[, BYTE] */
static void org(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    int64_t pattern = 0;
    if (!expect_arguments(parser, statement, 1, 2) || !optional_constant(parser, statement, 1, &pattern))
        return;
    struct item item = {.kind = ITEM_ORG, .where = statement->where};
    item.expr = argument_expr(parser, &statement->arguments[0]);
    item.org.pattern = (uint8_t)cut_pattern(parser, pattern, 1, statement->where);
    if (item.expr)
        append(parser, &item);
}

/* The arguments after the boundary: [, PATTERN[, MOST]]. Without a pattern, code is padded with nops. */
static void align(struct parser *parser, const struct statement *statement, uint32_t boundary, unsigned width)
{
    int64_t pattern = 0, most = boundary;
    if (!optional_constant(parser, statement, 1, &pattern) || !optional_constant(parser, statement, 2, &most))
        return;
    if (most < 1) {
        diag_error(parser->diags, statement->arguments[2].where, "the most bytes to skip must be 1 or more");
        return;
    }
    struct item item = {.kind = ITEM_ALIGN, .where = statement->where};
    item.align.boundary = boundary;
    item.align.max_skip = most < boundary ? (uint32_t)most : 0;
    item.align.width = (uint8_t)width;
    if (parser->section->type != SHT_NOBITS)
        item.align.pattern = cut_pattern(parser, pattern, width, statement->where);
    item.align.with_nops = parser->section->flags & SHF_EXECINSTR && !is_given(statement, 1);
    if (!item.align.with_nops || !parser->section->size || require_target(parser, statement->where))
        append(parser, &item);
}

static void align_to_power(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    int64_t power;
    if (!expect_arguments(parser, statement, 1, 3) ||
        !argument_constant(parser, statement->arguments, &power))
        return;
    if (power < 0 || power > MAX_ALIGNMENT_LOG2)
        diag_error(parser->diags, statement->arguments->where,
                   "%s takes an exponent from 0 to %d; .balign takes a number of bytes", directive->name,
                   MAX_ALIGNMENT_LOG2);
    else
        align(parser, statement, UINT32_C(1) << power, (unsigned)directive->variant);
}

static void align_to_bytes(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    int64_t bytes;
    if (!expect_arguments(parser, statement, 1, 3) ||
        !argument_constant(parser, statement->arguments, &bytes))
        return;
    if (bytes < 0 || bytes > INT64_C(1) << MAX_ALIGNMENT_LOG2 || bytes & (bytes - 1))
        diag_error(
            parser->diags, statement->arguments->where,
            "%s takes a number of bytes that is a power of two, up to 2^%d; .p2align takes an exponent",
            directive->name, MAX_ALIGNMENT_LOG2);
    else
        align(parser, statement, bytes ? (uint32_t)bytes : 1, (unsigned)directive->variant);
}

/* The path of the file in which `where` was written. */
static const char *file_at(struct parser *parser, location where)
{
    return sources_place(&parser->program->job->sources, where).file;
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
    } else if (skip < 0 || (uint64_t)skip > file.size) {
        diag_error(parser->diags, path->where, "cannot skip %" PRId64 " bytes of a file of %zu", skip,
                   file.size);
    } else if (count < 0) {
        diag_warning(parser->diags, "empty-fill", path->where,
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
    {".ascii",    strings,        .variant = 0},
    {".asciz",    strings,        .variant = 1},
    {".string",   strings,        .variant = 1},
    {".uleb128",  leb128s,        .variant = false},
    {".sleb128",  leb128s,        .variant = true},
    {".fill",     fill,           .syntax = SYNTAX_VALUES},
    {".zero",     space,          .syntax = SYNTAX_VALUES},
    {".space",    space,          .syntax = SYNTAX_VALUES},
    {".skip",     space,          .syntax = SYNTAX_VALUES},
    {".org",      org,            .syntax = SYNTAX_VALUES},
    {".incbin",   incbin,         .syntax = SYNTAX_VALUES},
    {".p2align",  align_to_power, .variant = 1},
    {".p2alignw", align_to_power, .variant = 2},
    {".p2alignl", align_to_power, .variant = 4},
    {".align",    align_to_bytes, .variant = 1},
    {".align32",  align_to_bytes, .variant = 4},
    {".balign",   align_to_bytes, .variant = 1},
    {".balignw",  align_to_bytes, .variant = 2},
    {".balignl",  align_to_bytes, .variant = 4},
    {0},
};
// clang-format on
