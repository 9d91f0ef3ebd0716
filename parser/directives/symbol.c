/* Directives that define symbols or give them attributes. */
#include <inttypes.h>

#include "parser/directives/section.h"
#include "parser/reader.h"
#include "program/spelling.h"

enum { DEFAULT_LDS_ALIGNMENT = 4, MAX_ALIGNMENT_LOG2 = 30 };

static struct symbol *argument_symbol(struct parser *parser, const struct argument *argument)
{
    struct name *name = argument_name(parser, argument);
    return name ? program_symbol(parser->program, name, argument->where) : NULL;
}

/* The symbol that a directive's first argument names, if it has from `least` to `most` of them. */
static struct symbol *subject(struct parser *parser, const struct statement *statement, unsigned least,
                              unsigned most)
{
    return expect_arguments(parser, statement, least, most) ? argument_symbol(parser, statement->arguments)
                                                            : NULL;
}

/* .set NAME, VALUE. The variant says whether NAME must be new. */
static void set(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    struct symbol *symbol = subject(parser, statement, 2, 2);
    if (!symbol)
        return;
    location where = statement->arguments[0].where;
    const struct argument *value = &statement->arguments[1];
    if (directive->variant && !symbol_require_undefined(parser->program, symbol, where))
        return;
    if (value->kind == ARG_INTEGER) {
        struct name *name = symbol->name; /* which may pass to a new symbol */
        program_assign_constant(parser->program, name, value->integer, where);
        name->symbol->is_pattern = value->hexadecimal || value->may_be_pattern;
        return;
    }
    struct expr *expr = argument_expr(parser, value);
    if (expr)
        program_assign(parser->program, symbol->name, expr, where);
}

bool assigns_symbol(const struct directive *directive)
{
    return directive->handle == set;
}

static void binding(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    static const char *const names[] = {[STB_LOCAL] = "local", [STB_GLOBAL] = "global", [STB_WEAK] = "weak"};
    for (unsigned i = 0; i < statement->count; i++) {
        location where = statement->arguments[i].where;
        struct symbol *symbol = argument_symbol(parser, &statement->arguments[i]);
        if (!symbol)
            return;
        if (symbol_is_temporary(symbol)) {
            diag_error(parser->diags, where,
                       "a name that starts with '.L' stays out of the object, so it cannot be %s",
                       names[directive->variant]);
        } else if (symbol->binding_stated && symbol->binding != directive->variant &&
                   directive->variant != STB_WEAK) {
            diag_error(parser->diags, where, "'%s' was already declared %s", symbol->name->text,
                       names[symbol->binding]);
        } else {
            symbol->binding = (uint8_t)directive->variant;
            symbol->binding_stated = symbol->used = true;
        }
    }
}

static void visibility(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    for (unsigned i = 0; i < statement->count; i++) {
        struct symbol *symbol = argument_symbol(parser, &statement->arguments[i]);
        if (!symbol)
            return;
        symbol->visibility = (uint8_t)directive->variant;
        symbol->used = true;
    }
}

/* .type NAME, @TYPE. A later type only ever adds to what is known: a function stays one. */
static void type(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct symbol *symbol = subject(parser, statement, 2, 2);
    if (!symbol)
        return;
    const struct spelling *found =
        spelling_of_text(symbol_type_names, argument_word(&statement->arguments[1]));
    if (!found)
        diag_error(parser->diags, statement->arguments[1].where, "expected @function, @object or @notype");
    else if (found->value > symbol->type)
        symbol->type = (uint8_t)found->value;
    symbol->used = true;
}

/* .size NAME, SIZE */
static void size(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct symbol *symbol = subject(parser, statement, 2, 2);
    if (symbol)
        symbol->size_expr = argument_expr(parser, &statement->arguments[1]);
}

static bool read_bounded(struct parser *parser, const struct argument *argument, const char *what,
                         int64_t most, int64_t *value)
{
    if (!argument_constant(parser, argument, value))
        return false;
    return (*value >= 0 && *value <= most) ||
           diag_error(parser->diags, argument->where, "expected %s from 0 to %" PRId64, what, most);
}

/* Storage that the linker or the loader finds. It may be declared again in the same words. */
static void declare_storage(struct parser *parser, struct symbol *symbol, enum symbol_kind kind,
                            int64_t bytes, int64_t alignment, location where)
{
    bool repeated = symbol->kind == kind && symbol->size == (uint64_t)bytes && symbol->value == alignment;
    if (repeated || !symbol_require_undefined(parser->program, symbol, where))
        return;
    symbol->kind = kind;
    symbol->where = where;
    symbol->type = STT_OBJECT;
    symbol->size = (uint64_t)bytes;
    symbol->value = alignment;
}

static void allocate_in_bss(struct parser *parser, struct symbol *symbol, uint32_t bytes, uint32_t alignment,
                            location where)
{
    struct program *program = parser->program;
    struct section *bss = section_named(parser, ".bss");
    section_append(
        program, bss,
        &(struct item){.kind = ITEM_ALIGN, .where = where, .align = {.boundary = alignment, .width = 1}});
    program_define_label(program, bss, symbol->name, where);
    section_append(program, bss,
                   &(struct item){.kind = ITEM_FILL, .where = where, .fill = {.count = bytes, .width = 1}});
    symbol->type = STT_OBJECT;
    symbol->size = bytes;
}

/* .comm NAME, SIZE[, EXPONENT], and .lcomm NAME, SIZE. The variant says whether NAME is local. */
static void common(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    const struct argument *arguments = statement->arguments;
    struct symbol *symbol = subject(parser, statement, 2, directive->variant ? 2 : 3);
    int64_t bytes, power = 0;
    if (!symbol || !read_bounded(parser, &arguments[1], "a size", UINT32_MAX, &bytes) ||
        (statement->count == 3 &&
         !read_bounded(parser, &arguments[2], "an alignment's exponent", MAX_ALIGNMENT_LOG2, &power)))
        return;
    if (directive->variant || (symbol->binding_stated && symbol->binding == STB_LOCAL)) {
        symbol->binding = STB_LOCAL;
        allocate_in_bss(parser, symbol, (uint32_t)bytes, UINT32_C(1) << power, arguments->where);
    } else {
        declare_storage(parser, symbol, SYMBOL_COMMON, bytes, INT64_C(1) << power, arguments->where);
    }
}

/* .amdgpu_lds NAME, SIZE[, ALIGNMENT] */
static void lds(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    const struct argument *arguments = statement->arguments;
    struct symbol *symbol = subject(parser, statement, 2, 3);
    int64_t bytes, alignment = DEFAULT_LDS_ALIGNMENT;
    if (!symbol || !read_bounded(parser, &arguments[1], "a size", UINT32_MAX, &bytes) ||
        (statement->count == 3 &&
         !read_bounded(parser, &arguments[2], "an alignment", 1 << MAX_ALIGNMENT_LOG2, &alignment)))
        return;
    if (!alignment || alignment & (alignment - 1))
        diag_error(parser->diags, arguments[2].where, "the alignment must be a power of two");
    else
        declare_storage(parser, symbol, SYMBOL_LDS, bytes, alignment, arguments->where);
}

static bool read_relocation_type(struct parser *parser, const struct argument *argument,
                                 enum relocation_type *found)
{
    static const struct spelling generic_names[] = {
        {"BFD_RELOC_NONE", RELOC_NONE}, {"BFD_RELOC_32", RELOC_ABS32}, {"BFD_RELOC_64", RELOC_ABS64}, {0}};
    const struct spelling *generic = spelling_of_text(generic_names, argument_word(argument));
    if (generic) {
        *found = generic->value;
        return true;
    }
    for (unsigned number = RELOC_NONE; number <= RELOC_REL16; number++) {
        if (relocation_name(number) && strcmp(relocation_name(number), argument_word(argument)) == 0) {
            *found = number;
            return true;
        }
    }
    return diag_error(parser->diags, argument->where, "expected a relocation type, such as R_AMDGPU_ABS32");
}

/* .reloc PLACE, TYPE[, VALUE] */
static void reloc(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct item item = {.kind = ITEM_RELOCATION, .where = statement->where};
    if (!expect_arguments(parser, statement, 2, 3) ||
        !read_relocation_type(parser, &statement->arguments[1], &item.relocation.type))
        return;
    item.relocation.offset = argument_expr(parser, &statement->arguments[0]);
    item.expr = statement->count == 3 ? argument_expr(parser, &statement->arguments[2]) : NULL;
    if (item.relocation.offset)
        section_append(parser->program, parser->section, &item);
}

/* .assert_distance FROM, TO, BYTES[, "WHY"], .assert_order FROM, TO[, "WHY"], .assert_offsets BASE[, "WHY"]
 */
static void assertion(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    static const unsigned counts[] = {[ASSERT_DISTANCE] = 3, [ASSERT_ORDER] = 2, [ASSERT_OFFSETS] = 1};
    const struct argument *arguments = statement->arguments;
    struct assertion made = {.where = statement->where, .kind = directive->variant};
    const unsigned count = counts[made.kind];
    struct text why = {"", 0};
    if (!expect_arguments(parser, statement, count, count + 1) ||
        (made.kind == ASSERT_DISTANCE && !argument_constant(parser, &arguments[2], &made.distance)) ||
        (statement->count > count && !argument_quoted_text(parser, &arguments[count], &why)))
        return;
    struct arena *arena = &parser->program->job->arena;
    made.from = argument_expr(parser, &arguments[0]);
    made.to = count > 1 ? argument_expr(parser, &arguments[1]) : made.from;
    made.why = arena_string(arena, why.at, why.size);
    if (made.from && made.kind == ASSERT_OFFSETS && made.from->op != EXPR_SYMBOL)
        diag_error(&parser->program->job->diags, arguments[0].where, "expected the name of a label");
    else if (made.from && made.to)
        *VEC_PUSH(arena, &parser->program->assertions) = made;
}

static void assert_pc_labels(struct parser *parser, const struct directive *directive,
                             const struct statement *statement)
{
    (void)directive;
    struct arena *arena = &parser->program->job->arena;
    struct text prefix;
    if (expect_arguments(parser, statement, 1, 1) &&
        argument_quoted_text(parser, &statement->arguments[0], &prefix))
        *VEC_PUSH(arena, &parser->program->assertions) =
            (struct assertion){.why = arena_string(arena, prefix.at, prefix.size),
                               .where = statement->where,
                               .kind = ASSERT_PC_LABELS};
}

void ignore_directive(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    (void)parser, (void)directive, (void)statement;
}

// clang-format off
const struct directive symbol_directives[] = {
    {".set",         set,        .variant = false},
    {".equ",         set,        .variant = false},
    {".equiv",       set,        .variant = true},
    {".globl",       binding,    .variant = STB_GLOBAL},
    {".global",      binding,    .variant = STB_GLOBAL},
    {".weak",        binding,    .variant = STB_WEAK},
    {".weak_reference", binding, .variant = STB_WEAK},
    {".local",       binding,    .variant = STB_LOCAL},
    {".hidden",      visibility, .variant = STV_HIDDEN},
    {".protected",   visibility, .variant = STV_PROTECTED},
    {".internal",    visibility, .variant = STV_INTERNAL},
    {".type",        type,       .syntax = SYNTAX_WORDS},
    {".size",        size,       .syntax = SYNTAX_VALUES},
    {".comm",        common,     .variant = false},
    {".common",      common,     .variant = false},
    {".lcomm",       common,     .variant = true},
    {".amdgpu_lds",  lds,        .syntax = SYNTAX_VALUES},
    {".reloc",       reloc,      .syntax = SYNTAX_VALUES},
    {".assert_distance", assertion, .syntax = SYNTAX_VALUES, .variant = ASSERT_DISTANCE},
    {".assert_order",    assertion, .syntax = SYNTAX_VALUES, .variant = ASSERT_ORDER},
    {".assert_offsets",  assertion, .syntax = SYNTAX_VALUES, .variant = ASSERT_OFFSETS},
    {".assert_pc_labels", assert_pc_labels, .syntax = SYNTAX_VALUES},
    {".extern",      ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cg_profile",  ignore_directive, .syntax = SYNTAX_IGNORED},
    {".addrsig",     ignore_directive, .syntax = SYNTAX_IGNORED},
    {".addrsig_sym", ignore_directive, .syntax = SYNTAX_IGNORED},
    {0},
};
// clang-format on
