/* Setting up for a source, and the helpers that directives share. */
#include "parser/directives/section.h"
#include "parser/operand.h"

static void assign(struct program *program, const char *name, int64_t value)
{
    program_assign_constant(program, names_intern_string(&program->names, name), value, NO_LOCATION);
}

static void name_counters(struct reader *reader)
{
    struct program *program = reader->parser.program;
    struct register_counter *counters = reader->counters;
    bool hsa = program->target.os == OS_AMDHSA;
    counters[FILE_SGPR].name =
        names_intern_string(&program->names, hsa ? ".amdgcn.next_free_sgpr" : ".kernel.sgpr_count");
    counters[FILE_VGPR].name =
        names_intern_string(&program->names, hsa ? ".amdgcn.next_free_vgpr" : ".kernel.vgpr_count");
    counters[FILE_AGPR].name = hsa ? NULL : names_intern_string(&program->names, ".kernel.agpr_count");
}

static void predefine(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    program_assign_builtin(parser->program, names_intern_string(&parser->program->names, ".gfxas"), 1,
                           NO_LOCATION);
    for (size_t index = 0; index < parser->options->definition_count; index++)
        assign(parser->program, parser->options->definitions[index].name,
               parser->options->definitions[index].value);
    if (parser->program->target.processor)
        define_target_symbols(parser);
    name_counters(reader);
}

static struct section *text_section(struct program *program)
{
    struct section *text = program_find_section(program, ".text");
    if (text)
        return text;
    return program_add_section(program, names_intern_string(&program->names, ".text"), SHT_PROGBITS,
                               SHF_ALLOC | SHF_EXECINSTR);
}

void make_room_for_tokens(struct reader *reader)
{
    enum { FEWEST_TOKENS = 256 };
    const size_t count =
        reader->tokens_start ? 2 * (size_t)(reader->tokens_end - reader->tokens_start) : FEWEST_TOKENS;
    reader->free_token = reader->tokens_start = arena_alloc(reader->arena, count * sizeof(struct token));
    reader->tokens_end = reader->tokens_start + count;
}

void parse_source(struct program *program, const struct file_contents *file,
                  const struct parse_options *options)
{
    struct job *job = program->job;
    struct reader reader = {
        .parser = {.program = program,
                   .options = options,
                   .diags = &job->diags,
                   .section = text_section(program)},
        .lexer = {.job = job,
                  .names = &program->names,
                  .classify_head = classify_head,
                  .classify_operand = classify_operand,
                  .recall_operands = recall_operands,
                  .needs_backslash = options->llvm14_macros},
        .arena = &job->arena,
    };
    VEC_RESERVE(reader.arena, &reader.arguments, MAX_ARGUMENTS);
    predefine(&reader);
    lexer_start(&reader.lexer);
    lexer_push_file(&reader.lexer, file);
    while (!grammar_read(&reader)) {
        lexer_error(&reader.lexer, reader.lexer.where, "an expression here nests too deeply");
        lexer_rest_of_line(&reader.lexer);
        abandon_statement(&reader);
    }
    if (!reader.lexer.stopped && !reader.lexer.lost) {
        report_open_conditionals(&reader);
        report_open_kernel(&reader.parser);
        report_open_block(&reader.parser);
        report_open_managed(&reader);
    }
    lexer_stop(&reader.lexer);
    arena_release(reader.arena, reader.line_cache.table.slots);
    arena_release(reader.arena, reader.operand_cache.table.slots);
    join_subsections(&reader.parser);
    resolve_aliases(&reader.parser);
}

struct expr *argument_expr(struct parser *parser, const struct argument *argument)
{
    struct program *program = parser->program;
    switch (argument->kind) {
    case ARG_INTEGER:
        return expr_constant(program, argument->integer, argument->where);
    case ARG_FLOAT: { /* its bits; a minus sign negates those */
        struct token number = {.kind = argument->integer < 0 ? VALUE_NEGATED_FLOAT : VALUE_FLOAT,
                               .integer = argument->integer & INT64_MAX,
                               .where = argument->where};
        return value_expr(reader_of(parser), &number);
    }
    case ARG_EXPRESSION:
        return argument->expr;
    case ARG_NAME:
    case ARG_STRING:
        return expr_symbol(program, program_symbol(program, argument_name(parser, argument), argument->where),
                           SPECIFIER_NONE, argument->where);
    default:
        diag_error(parser->diags, argument->where, "expected an expression");
        return NULL;
    }
}

bool argument_constant(struct parser *parser, const struct argument *argument, int64_t *value)
{
    if (argument->kind == ARG_INTEGER) {
        *value = argument->integer;
        return true;
    }
    const struct expr *expr = argument_expr(parser, argument);
    return expr && expr_require(parser->program, expr, value);
}

struct name *argument_name(struct parser *parser, const struct argument *argument)
{
    if (argument->kind == ARG_STRING)
        return names_intern(&parser->program->names, argument->string, argument->count);
    if (!argument->name)
        diag_error(parser->diags, argument->where, "expected a name");
    return argument->name;
}

bool expect_arguments(struct parser *parser, const struct statement *statement, unsigned least, unsigned most)
{
    if (statement->count >= least && statement->count <= most)
        return true;
    bool too_many = statement->count > most;
    location where = too_many ? statement->arguments[most].where : statement->where;
    unsigned bound = too_many ? most : least;
    if (!bound)
        return diag_error(parser->diags, where, "'%s' takes no arguments", statement->mnemonic->text);
    const char *qualifier = too_many ? "at most " : "at least ";
    diag_error(parser->diags, where, "'%s' takes %s%u argument%s", statement->mnemonic->text,
               least == most ? "" : qualifier, bound, bound == 1 ? "" : "s");
    hint_at_form(parser->diags, statement->mnemonic->text);
    return false;
}

bool require_target(struct parser *parser, location where)
{
    if (parser->program->target.processor)
        return true;
    diag_error(parser->diags, where,
               "no processor is chosen; give one as -mcpu=gfx1100, or with .amdgcn_target before this line");
    lexer_stop(&reader_of(parser)->lexer);
    return false;
}
