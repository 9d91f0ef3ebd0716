/* Kernel blocks: `.kernel` to `.end_kernel`, with `.arg`, `.group_size` and `.lds`. */
#include <inttypes.h>

#include "base/round.h"
#include "parser/directives/section.h"
#include "parser/reader.h"
#include "program/kernel/block.h"

enum { MAX_PIECE_BYTES = 1 << 24, DEFAULT_LDS_ALIGNMENT = 4, POINTER_SIZE = 8 };

static const struct argument_type {
    const char *name;
    uint32_t size;
} argument_types[] = {{"u8", 1},  {"i8", 1},  {"u16", 2}, {"i16", 2}, {"f16", 2}, {"u32", 4},
                      {"i32", 4}, {"f32", 4}, {"u64", 8}, {"i64", 8}, {"f64", 8}, {"buffer", POINTER_SIZE}};

/* ---- The symbols KERNEL.NAME ---- */

static struct name *member_name(struct parser *parser, const char *member)
{
    struct program *program = parser->program;
    return names_intern_string(
        &program->names,
        arena_format(&program->job->arena, "%s.%s", parser->block->kernel->entry->name->text, member));
}

static void define_member(struct parser *parser, struct name *name, int64_t value, location where)
{
    if (!name->symbol || symbol_require_undefined(parser->program, name->symbol, where))
        program_assign_builtin(parser->program, name, value, where);
}

static void define_entry_symbols(struct parser *parser, location where)
{
    static const char *const members[ENTRY_VALUE_COUNT] = {"arguments", "group_x", "group_y", "group_z"};
    struct kernel_block *block = parser->block;
    for (enum entry_value value = 0; value < ENTRY_VALUE_COUNT; value++) {
        block->entry[value].name = member_name(parser, members[value]);
        block->entry[value].sgpr = (uint8_t)block_entry_sgpr(parser->program, block, value);
        define_member(parser, block->entry[value].name, block->entry[value].sgpr, where);
    }
}

void move_entry_symbols(struct parser *parser, location where)
{
    struct kernel_block *block = parser->block;
    for (enum entry_value value = 0; value < ENTRY_VALUE_COUNT; value++) {
        struct name *name = block->entry[value].name;
        const unsigned old = block->entry[value].sgpr, sgpr = block_entry_sgpr(parser->program, block, value);
        if (sgpr == old)
            continue;
        block->entry[value].sgpr = (uint8_t)sgpr;
        if (was_named(name))
            diag_error(parser->diags, where,
                       "this moves %s from s%u to s%u; write it above that name's first use", name->text, old,
                       sgpr);
        program_assign_builtin(parser->program, name, sgpr, block->kernel->where);
    }
}

/* ---- The block ---- */

static void align(struct parser *parser, struct section *section, uint32_t boundary, location where)
{
    struct item item = {.kind = ITEM_ALIGN, .where = where};
    item.align.boundary = boundary;
    item.align.width = 1;
    item.align.with_nops = section->flags & SHF_EXECINSTR;
    section_append(parser->program, section, &item);
}

void report_open_block(struct parser *parser)
{
    if (parser->block && parser->block->kernel)
        diag_error(parser->diags, parser->block->kernel->where, "this .kernel has no .end_kernel");
    parser->block = NULL;
}

static void define_entry(struct parser *parser, struct symbol *entry, location where)
{
    if (!(parser->section->flags & SHF_EXECINSTR)) {
        parser->previous_section = parser->section;
        parser->section = section_named(parser, ".text");
    }
    align(parser, parser->section, ENTRY_ALIGNMENT, where);
    parser->block->first_item = parser->section->items.count;
    program_define_label(parser->program, parser->section, entry->name, where);
    parser->section->fragment++; /* the ids may have to be copied here */
    entry->type = STT_FUNC;
    if (!entry->binding_stated)
        entry->binding = STB_GLOBAL;
    entry->binding_stated = true;
    if (entry->visibility == STV_DEFAULT)
        entry->visibility = STV_PROTECTED;
}

/* A block that starts badly has no kernel, and its other directives draw no further errors. */
static void begin(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    report_open_block(parser);
    report_open_kernel(parser);
    struct kernel_block *block = parser->block = ARENA_NEW(&parser->program->job->arena, struct kernel_block);
    if (!require_target(parser, statement->where) || !require_hsa(parser, statement, true) ||
        !expect_arguments(parser, statement, 1, 1))
        return;
    struct name *name = argument_name(parser, &statement->arguments[0]);
    if (!name || (name->symbol && !symbol_require_undefined(parser->program, name->symbol, statement->where)))
        return;
    block->kernel = kernel_new(parser->program, name, statement->where);
    block->kernel->block = block;
    define_entry(parser, block->kernel->entry, statement->arguments[0].where);
    block->section = parser->section;
    define_entry_symbols(parser, statement->where);
}

static bool inside_block(struct parser *parser, const struct statement *statement)
{
    if (!parser->block)
        return diag_error(parser->diags, statement->where, "%s needs a .kernel NAME before it",
                          statement->mnemonic->text);
    return parser->block->kernel;
}

static void define_kernel(struct parser *parser, struct kernel_block *block, location where)
{
    struct program *program = parser->program;
    struct kernel *kernel = block->kernel;
    kernel->end = where;
    kernel->entry->size_expr = expr_operator(
        program, EXPR_SUBTRACT,
        expr_symbol(program, program_here(program, block->section, where), SPECIFIER_NONE, where),
        expr_symbol(program, kernel->entry, SPECIFIER_NONE, where), where);
    block_complete(program, block);
    struct section *constants = section_named(parser, ".rodata");
    align(parser, constants, DESCRIPTOR_SIZE, where);
    kernel_define(program, constants, kernel);
}

static void end(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    if (inside_block(parser, statement) && expect_arguments(parser, statement, 0, 0)) {
        if (reader_of(parser)->managed)
            diag_error(parser->diags, statement->where,
                       "the managed function is still open; write .exec_end first");
        else
            define_kernel(parser, parser->block, statement->where);
    }
    parser->block = NULL;
}

/* ---- What it holds ---- */

static bool read_number(struct parser *parser, const struct argument *argument, const char *what,
                        int64_t most, uint32_t *number)
{
    int64_t value = 0;
    if (!argument_constant(parser, argument, &value))
        return false;
    *number = (uint32_t)value;
    return (value >= 1 && value <= most) ||
           diag_error(parser->diags, argument->where, "%s must be 1 to %" PRId64 ", not %" PRId64, what, most,
                      value);
}

static bool read_alignment(struct parser *parser, const struct argument *argument, uint32_t *alignment)
{
    return read_number(parser, argument, "an alignment", MAX_PIECE_BYTES, alignment) &&
           (!(*alignment & (*alignment - 1)) ||
            diag_error(parser->diags, argument->where, "an alignment must be a power of two, not %u",
                       *alignment));
}

/* Gives KERNEL.NAME the next offset in a segment, whose size so far is `*used`. */
static uint32_t place_member(struct parser *parser, const struct argument *member, uint32_t *used,
                             uint32_t size, uint32_t alignment)
{
    const uint32_t offset = (uint32_t)round_up(*used, alignment);
    define_member(parser, member_name(parser, argument_name(parser, member)->text), offset, member->where);
    if (offset + size > MAX_PIECE_BYTES)
        diag_error(parser->diags, member->where, "this passes the limit of %d bytes", MAX_PIECE_BYTES);
    else
        *used = offset + size;
    return offset;
}

static bool read_type(struct parser *parser, const struct statement *statement,
                      struct block_argument *argument, uint32_t *alignment)
{
    const char *word = argument_word(&statement->arguments[1]);
    if (strcmp(word, "bytes") == 0)
        return expect_arguments(parser, statement, 4, 4) &&
               read_number(parser, &statement->arguments[2], "a size", MAX_PIECE_BYTES, &argument->size) &&
               read_alignment(parser, &statement->arguments[3], alignment);
    for (const struct argument_type *type = argument_types; type < argument_types + COUNT_OF(argument_types);
         type++) {
        if (strcmp(word, type->name) == 0) {
            argument->type = type->name;
            argument->is_buffer = strcmp(word, "buffer") == 0;
            argument->size = *alignment = type->size;
            return expect_arguments(parser, statement, 2, 2);
        }
    }
    return diag_error(parser->diags, statement->arguments[1].where,
                      "expected a type: buffer, u8 to u64, i8 to i64, f16, f32, f64, or bytes, SIZE, ALIGN");
}

/* After an error the name is still declared. */
static void add_argument(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    if (!inside_block(parser, statement) || !expect_arguments(parser, statement, 2, 4))
        return;
    struct kernel_block *block = parser->block;
    const struct argument *member = &statement->arguments[0];
    struct block_argument argument = {.name = argument_name(parser, member), .where = member->where};
    uint32_t alignment = 1;
    if (!argument.name)
        return;
    if (!read_type(parser, statement, &argument, &alignment))
        argument.size = alignment = 1;
    argument.offset = place_member(parser, member, &block->argument_bytes, argument.size, alignment);
    if (alignment > block->argument_alignment)
        block->argument_alignment = alignment;
    *VEC_PUSH(&parser->program->job->arena, &block->arguments) = argument;
}

static void add_lds(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    (void)directive;
    if (!inside_block(parser, statement) || !expect_arguments(parser, statement, 2, 3) ||
        !argument_name(parser, &statement->arguments[0]))
        return;
    uint32_t size = 0, alignment = DEFAULT_LDS_ALIGNMENT;
    if (!read_number(parser, &statement->arguments[1], "a size", MAX_PIECE_BYTES, &size) ||
        (statement->count == 3 && !read_alignment(parser, &statement->arguments[2], &alignment)))
        size = alignment = 1;
    place_member(parser, &statement->arguments[0], &parser->block->lds_bytes, size, alignment);
}

static void set_group_size(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    (void)directive;
    if (!inside_block(parser, statement) || !expect_arguments(parser, statement, 1, DIMENSIONS))
        return;
    struct kernel_block *block = parser->block;
    if (block->group_size_where) {
        diag_error(parser->diags, statement->where, "this kernel already has a .group_size");
        diag_note(parser->diags, block->group_size_where, "it is set here");
        return;
    }
    uint32_t total = 1;
    for (unsigned i = 0; i < DIMENSIONS; i++) {
        block->group_size[i] = 1;
        if (i < statement->count && !read_number(parser, &statement->arguments[i], "a group's size",
                                                 MAX_WORKGROUP_SIZE, &block->group_size[i]))
            return;
        total *= block->group_size[i];
    }
    if (total > MAX_WORKGROUP_SIZE)
        diag_error(parser->diags, statement->where, "a work-group has at most %d work-items, not %u",
                   MAX_WORKGROUP_SIZE, total);
    block->group_size_where = statement->where;
}

const struct directive kernel_block_directives[] = {
    {".kernel", begin, SYNTAX_VALUES, 0, NULL},
    {".end_kernel", end, SYNTAX_VALUES, 0, NULL},
    {".arg", add_argument, SYNTAX_VALUES, 0, NULL},
    {".lds", add_lds, SYNTAX_VALUES, 0, NULL},
    {".group_size", set_group_size, SYNTAX_VALUES, 0, NULL},
    {0},
};
