/* The directives that describe a program to a debugger. */
#include <inttypes.h>
#include <stdlib.h>

#include "parser/directives/data.h"
#include "program/dwarf/debug.h"

/* The arguments of `.file` or `.loc` that are still to be read. */
struct words {
    struct parser *parser;
    const struct argument *next, *end;
    location where; /* of the last one taken, or else of the directive */
};

static struct words words_of(struct parser *parser, const struct statement *statement)
{
    const struct argument *first = statement->arguments;
    return (struct words){parser, first, statement->count ? first + statement->count : first,
                          statement->where};
}

static bool next_is(const struct words *words, enum argument_kind kind)
{
    return words->next != words->end && words->next->kind == kind;
}

static const struct argument *take(struct words *words)
{
    words->where = words->next->where;
    return words->next++;
}

static bool expected(const struct words *words, const char *what)
{
    return diag_error(words->parser->diags, words->next != words->end ? words->next->where : words->where,
                      "expected %s", what);
}

static bool take_keyword(struct words *words, const char *keyword)
{
    return next_is(words, ARG_NAME) && strcmp(words->next->name->text, keyword) == 0 && take(words);
}

static bool take_number(struct words *words, const char *what, uint32_t most, uint32_t *number)
{
    const struct symbol *symbol = next_is(words, ARG_NAME) ? words->next->name->symbol : NULL;
    if (!next_is(words, ARG_INTEGER) && !(symbol && symbol->kind == SYMBOL_CONSTANT))
        return expected(words, what);
    const struct argument *argument = take(words);
    const int64_t value = symbol ? symbol->value : argument->integer;
    if (value < 0 || value > most)
        return diag_error(words->parser->diags, words->where, "expected %s from 0 to %u, not %" PRId64, what,
                          most, value);
    *number = (uint32_t)value;
    return true;
}

static bool take_string(struct words *words, const char *what, const char **text)
{
    if (!next_is(words, ARG_STRING))
        return expected(words, what);
    const struct argument *string = take(words);
    *text = string->string;
    return strlen(*text) == string->count ||
           diag_error(words->parser->diags, words->where, "a string in a line table cannot hold a zero byte");
}

static bool take_md5(struct words *words, uint8_t md5[MD5_SIZE])
{
    uint32_t parts[MD5_SIZE / 4] = {0};
    if (next_is(words, ARG_INTEGER)) {
        parts[0] = (uint32_t)words->next->integer;
        parts[1] = (uint32_t)((uint64_t)words->next->integer >> 32);
    } else if (!next_is(words, ARG_NAME) || !read_octa(words->next->name->text, parts)) {
        return expected(words, "a checksum: 0x and 32 hexadecimal digits");
    }
    take(words);
    for (unsigned byte = 0; byte < MD5_SIZE; byte++)
        md5[MD5_SIZE - 1 - byte] = (uint8_t)(parts[byte / 4] >> byte % 4 * 8);
    return true;
}

static bool take_file_option(struct words *words, struct debug_file *file)
{
    if (take_keyword(words, "md5")) {
        file->has_md5 = true;
        return take_md5(words, file->md5);
    }
    if (take_keyword(words, "source"))
        return take_string(words, "the file's text in double quotes", &file->source);
    return expected(words, "'md5', 'source' or the end of the line");
}

static bool take_file(struct words *words, struct debug_file *file)
{
    static const char path[] = "a path in double quotes";
    if (!take_number(words, "a file number", UINT32_MAX, &file->number) ||
        !take_string(words, path, &file->name))
        return false;
    if (next_is(words, ARG_STRING)) {
        file->directory = file->name;
        if (!take_string(words, path, &file->name))
            return false;
    }
    if (!*file->name)
        file->name = "<stdin>"; /* an empty name would end the list of files */
    while (words->next != words->end) {
        if (!take_file_option(words, file))
            return false;
    }
    return true;
}

/* Without a number, it means nothing for this target. */
static void file(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct words words = words_of(parser, statement);
    struct debug_file file = {.directory = "", .where = statement->where};
    if (!(statement->count == 1 && next_is(&words, ARG_STRING)) && take_file(&words, &file))
        debug_add_file(parser->program, &file);
}

static bool take_line_option(struct words *words, struct line_position *position)
{
    for (unsigned flag = 0; flag < LINE_FLAG_COUNT; flag++) {
        if (take_keyword(words, line_flag_names[flag])) {
            position->flags |= 1 << flag;
            return true;
        }
    }
    if (take_keyword(words, "is_stmt")) {
        uint32_t value = 0;
        const bool taken = take_number(words, "a number", 1, &value);
        position->is_statement = value;
        return taken;
    }
    if (take_keyword(words, "discriminator"))
        return take_number(words, "a discriminator", UINT32_MAX, &position->discriminator);
    if (take_keyword(words, "isa"))
        return take_number(words, "a number", UINT32_MAX, &position->isa);
    return expected(words,
                    "'is_stmt', 'prologue_end', 'epilogue_begin', 'basic_block', 'discriminator', 'isa' "
                    "or the end of the line");
}

static bool take_position(struct words *words, struct line_position *position)
{
    if (!take_number(words, "a file number", UINT32_MAX, &position->file))
        return false;
    if (next_is(words, ARG_INTEGER) && !take_number(words, "a line", UINT32_MAX, &position->line))
        return false;
    if (next_is(words, ARG_INTEGER) && !take_number(words, "a column", UINT32_MAX, &position->column))
        return false;
    while (words->next != words->end) {
        if (!take_line_option(words, position))
            return false;
    }
    return true;
}

static void loc(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct words words = words_of(parser, statement);
    struct line_position position = {.is_statement = program_debug(parser->program)->is_statement};
    if (take_position(&words, &position))
        debug_add_line(parser->program, parser->section, &position, statement->where);
}

static void loc_label(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    (void)directive;
    struct name *name =
        expect_arguments(parser, statement, 1, 1) ? argument_name(parser, &statement->arguments[0]) : NULL;
    if (name)
        debug_add_sequence(parser->program, parser->section,
                           program_symbol(parser->program, name, statement->where), statement->where);
}

static void debug_unit(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    (void)directive;
    if (expect_arguments(parser, statement, 0, 0))
        program_debug(parser->program)->wants_unit = true;
}

static void cfi_sections(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    struct debug_info *debug = program_debug(parser->program);
    debug->eh_frame = debug->debug_frame = false;
    for (struct words words = words_of(parser, statement); words.next != words.end;) {
        if (take_keyword(&words, ".eh_frame")) {
            debug->eh_frame = true;
        } else if (take_keyword(&words, ".debug_frame")) {
            debug->debug_frame = true;
        } else {
            expected(&words, "'.eh_frame' or '.debug_frame'");
            return;
        }
    }
}

/* The numbers of AMD's ABI. Like llvm-mc, these give vector registers 64 lanes whatever the wave size. */
static const struct numbered_registers {
    const char *prefix;
    unsigned first, count; /* a count of 0: the prefix is the whole name */
    uint16_t number;
} numbered_registers[] = {
    {"exec_lo", 0, 0, 1}, {"pc", 0, 0, DWARF_REGISTER_PC},
    {"exec", 0, 0, 17},   {"s", 0, 64, 32},
    {"s", 64, 42, 1088},  {"v", 0, 256, 2560},
    {"a", 0, 256, 3072},
};

static bool find_register_number(const char *name, int64_t *number)
{
    const size_t letters = strcspn(name, "0123456789");
    char *end = NULL;
    const unsigned long index = strtoul(name + letters, &end, 10);
    for (size_t i = 0; i < COUNT_OF(numbered_registers) && !*end; i++) {
        const struct numbered_registers *row = &numbered_registers[i];
        if (strlen(row->prefix) == letters && strncmp(name, row->prefix, letters) == 0 &&
            (name[letters] ? index - row->first < row->count : !row->count)) {
            *number = row->number + (int64_t)(index - row->first);
            return true;
        }
    }
    return false;
}

static bool argument_register_number(struct parser *parser, const struct argument *argument, int64_t *number)
{
    if (argument->name && find_register_number(argument->name->text, number))
        return true;
    *number = argument->kind == ARG_INTEGER ? argument->integer : -1;
    return *number >= 0 || diag_error(parser->diags, argument->where,
                                      "expected a DWARF register: a number, s0 to s105, v0 to v255, a0 to "
                                      "a255, exec, exec_lo or pc");
}

static bool read_frame_operands(struct parser *parser, const struct statement *statement,
                                struct frame_step *step)
{
    const char *kinds = step->directive->operands;
    const unsigned count = kinds ? (unsigned)strlen(kinds) : 1;
    if (!expect_arguments(parser, statement, count, kinds ? count : UINT32_MAX))
        return false;
    int64_t *operands = ARENA_ARRAY(&parser->program->job->arena, int64_t, statement->count);
    step->operands = operands;
    for (; step->count < statement->count; step->count++) {
        const bool is_register = kinds && kinds[step->count] == 'r';
        if (!(is_register ? argument_register_number : argument_constant)(
                parser, &statement->arguments[step->count], &operands[step->count]))
            return false;
    }
    return true;
}

/* `.cfi_startproc simple` leaves out the target's initial rules, and this target has none. */
static bool is_simple_start(const struct frame_step *step, const struct statement *statement)
{
    return step->directive->action == FRAME_START && statement->count == 1 && statement->arguments[0].name &&
           strcmp(statement->arguments[0].name->text, "simple") == 0;
}

static void cfi(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct frame_step step = {.directive = frame_directive_named(statement->mnemonic->text)};
    if (!step.directive)
        diag_error(parser->diags, statement->where, "unknown directive '%.60s'", statement->mnemonic->text);
    else if (is_simple_start(&step, statement) || read_frame_operands(parser, statement, &step))
        debug_add_frame_step(parser->program, parser->section, &step, statement->where);
}

// clang-format off
const struct directive debug_directives[] = {
    {".file",            file,             .syntax = SYNTAX_WORDS},
    {".loc",             loc,              .syntax = SYNTAX_WORDS},
    {".loc_label",       loc_label,        .syntax = SYNTAX_VALUES},
    {".debug_unit",      debug_unit,       .syntax = SYNTAX_VALUES},
    {".line",            ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cfi_sections",    cfi_sections,     .syntax = SYNTAX_WORDS},
    {".cfi_personality", ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cfi_label",       ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cfi_lsda",        ignore_directive, .syntax = SYNTAX_IGNORED},
    {".cfi_*",           cfi,              .syntax = SYNTAX_VALUES},
    {0},
};
// clang-format on
