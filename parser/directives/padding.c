/* Directives that fill a stretch of the current section with a pattern: fills, `.org` and alignment. */
#include <inttypes.h>

#include "parser/directives/data.h"
#include "program/fixup.h"
#include "program/kernel/kernel.h"
#include "program/packing.h"

enum { MAX_ALIGNMENT_LOG2 = 31 };

/* The low `width` bytes of a pattern, which must be all of it. */
static uint64_t cut_pattern(struct parser *parser, int64_t pattern, unsigned width, location where)
{
    if (!fits_in_bytes(pattern, width))
        diag_harm(parser->diags, WARNING_TRUNCATED_VALUE, where,
                  "the pattern 0x%" PRIx64 " is cut to its low %u bits", (uint64_t)pattern, 8 * width);
    return (uint64_t)pattern & UINT64_MAX >> (64 - 8 * width);
}

void append_fill(struct parser *parser, const struct statement *statement, unsigned width, uint64_t pattern)
{
    struct item item = {.kind = ITEM_FILL, .where = statement->where, .fill = {pattern, 0, (uint8_t)width}};
    int64_t count;
    if (!now_or_later(parser, &statement->arguments[0], &count, &item.expr))
        return;
    if (count < 0) {
        diag_warning(parser->diags, WARNING_EMPTY_FILL, statement->arguments[0].where,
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
        diag_warning(parser->diags, WARNING_EMPTY_FILL, statement->where,
                     "the width is negative, so nothing is written");
        return;
    }
    if (width > 8) {
        diag_harm(parser->diags, WARNING_TRUNCATED_VALUE, statement->where,
                  "the width is cut to 8 bytes; raise the count instead");
        width = 8;
    }
    if (width > 4 && pattern < 0 && pattern >= INT32_MIN)
        diag_harm(parser->diags, WARNING_TRUNCATED_VALUE, statement->where,
                  "the pattern is cut to its low 32 bits; repeat a .quad instead");
    append_fill(parser, statement, (unsigned)width,
                cut_pattern(parser, pattern, width < 4 ? (unsigned)width : 4, statement->where));
}

/* .space SIZE[, BYTE] */
static void space(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    int64_t pattern = 0;
    if (!expect_arguments(parser, statement, 1, 2) || !optional_constant(parser, statement, 1, &pattern))
        return;
    if (statement->arguments->kind == ARG_INTEGER && statement->arguments->integer < 0)
        diag_error(parser->diags, statement->arguments->where, "the size is negative");
    else
        append_fill(parser, statement, 1, cut_pattern(parser, pattern, 1, statement->where));
}

/* .ds.l COUNT. The variant is the size of one element. */
static void storage(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    int64_t count;
    if (!expect_arguments(parser, statement, 1, 1) ||
        !argument_constant(parser, statement->arguments, &count))
        return;
    struct argument size = {.kind = ARG_INTEGER, .where = statement->arguments->where, .integer = count};
    if (count > 0 && count <= UINT32_MAX)
        size.integer *= directive->variant;
    append_fill(parser, &(struct statement){statement->mnemonic, statement->where, &size, 1}, 1, 0);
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
    /* A kernel is likely to start here, and unpacking it at its descriptor would cost a tenth of its time. */
    if (boundary >= ENTRY_ALIGNMENT && parser->section->flags & SHF_EXECINSTR)
        program_unpack(parser->program);
    if (!item.align.with_nops || !parser->section->size || require_target(parser, statement->where))
        append(parser, &item);
}

static void align_to_power(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    int64_t power;
    if (!statement->count && directive->variant == 1) {
        diag_warning(parser->diags, WARNING_EMPTY_FILL, statement->where,
                     "%s has no exponent, so it aligns nothing", directive->name);
        return;
    }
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

// clang-format off
const struct directive padding_directives[] = {
    {".fill",     fill,           .syntax = SYNTAX_VALUES},
    {".zero",     space,          .syntax = SYNTAX_VALUES},
    {".space",    space,          .syntax = SYNTAX_VALUES},
    {".skip",     space,          .syntax = SYNTAX_VALUES},
    {".ds",       storage,        .variant = 2},
    {".ds.b",     storage,        .variant = 1},
    {".ds.w",     storage,        .variant = 2},
    {".ds.l",     storage,        .variant = 4},
    {".ds.s",     storage,        .variant = 4},
    {".ds.d",     storage,        .variant = 8},
    {".ds.p",     storage,        .variant = 12},
    {".ds.x",     storage,        .variant = 12},
    {".org",      org,            .syntax = SYNTAX_VALUES},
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
