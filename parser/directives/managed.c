/* The directives that mark out a managed function, and the statements that only such a function may hold. */
#include "isa/effects/operands.h"
#include "parser/reader.h"
#include "program/kernel/block.h"
#include "program/packing.h"

enum { MAX_WWM_COUNT = 32, MAX_WWM_NAMES = REG_A0 - REG_V0 };

static const struct stage_name {
    const char *name;
    enum stage stage;
} stages[] = {{"kernel", STAGE_KERNEL}, {"ps", STAGE_PS}, {"func", STAGE_FUNC}};

static enum stage read_stage(struct parser *parser, const struct statement *statement)
{
    const struct name *name = statement->count == 1 ? statement->arguments[0].name : NULL;
    for (size_t index = 0; name && index < COUNT_OF(stages); index++) {
        if (strcmp(stages[index].name, name->text) == 0)
            return stages[index].stage;
    }
    diag_error(parser->diags, statement->count ? statement->arguments[0].where : statement->where,
               "expected one stage: ps for a pixel shader, kernel for any other entry point, or func");
    return STAGE_UNKNOWN;
}

static void leave_function(struct reader *reader)
{
    VEC_EACH (declared, &reader->managed->wwm_names)
        declared->name->operand_token = 0;
    reader->managed = NULL;
}

static void begin(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    if (!require_target(parser, statement->where))
        return;
    if (reader->managed) {
        diag_error(parser->diags, statement->where,
                   "managed functions do not nest; write .exec_end after the one before");
        diag_note(parser->diags, reader->managed->where, "that one begins here");
        leave_function(reader);
        reader->unclosed++;
    }
    program_unpack(parser->program);
    struct managed *managed = reader->managed = ARENA_NEW(reader->arena, struct managed);
    *managed = (struct managed){
        .stage = read_stage(parser, statement), .where = statement->where, .section = parser->section};
    managed->begin = program_here(parser->program, parser->section, statement->where);
    parser->section->fragment++;
    if (parser->section->type == SHT_NOBITS)
        diag_error(parser->diags, statement->where, "%.60s cannot hold code; write .text before the function",
                   parser->section->name->text);
}

static void end(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    struct managed *managed = reader->managed;
    if (!managed) {
        if (reader->unclosed)
            reader->unclosed--;
        else
            diag_error(parser->diags, statement->where,
                       "no managed function is open; write .exec_begin STAGE after the function's label");
        return;
    }
    leave_function(reader);
    if (parser->section != managed->section) {
        diag_error(parser->diags, statement->where,
                   "the function began in %.60s; write .exec_end before leaving that section",
                   managed->section->name->text);
        return;
    }
    expect_arguments(parser, statement, 0, 0);
    struct item last = {.kind = ITEM_INSTRUCTION, .where = statement->where};
    isa_build(&parser->program->target, OP_P_EXEC_END, NULL, 0, &last.instruction);
    section_append(parser->program, managed->section, &last);
    managed->section->fragment++;
    managed->end = program_here(parser->program, managed->section, statement->where);
    *VEC_PUSH(reader->arena, &parser->program->managed) = managed;
}

void report_open_managed(struct reader *reader)
{
    if (reader->managed)
        diag_error(reader->parser.diags, reader->managed->where,
                   "this function never ends; write .exec_end after its last instruction");
}

static bool require_function(struct reader *reader, const struct statement *statement)
{
    return reader->managed ||
           diag_error(
               reader->parser.diags, statement->where,
               "'%s' needs a managed function; write .exec_begin STAGE after the function's label, and "
               ".exec_end after its last instruction",
               statement->mnemonic->text);
}

static bool require_its_section(struct reader *reader, const struct statement *statement)
{
    const struct section *section = reader->managed->section;
    return reader->parser.section == section ||
           diag_error(reader->parser.diags, statement->where,
                      "the managed function is in %.60s; return to that section before this line",
                      section->name->text);
}

bool admit_pseudo(struct reader *reader, const struct statement *statement, const struct instruction *pseudo)
{
    if (isa_action(pseudo) == DOES_P_EXEC_END)
        return diag_error(reader->parser.diags, statement->where, "'%s' is not for source; write .exec_end",
                          statement->mnemonic->text);
    return require_function(reader, statement) && require_its_section(reader, statement);
}

static bool has_sgpr(const struct target *target, unsigned number)
{
    struct argument sgpr = {
        .kind = ARG_REGISTER, .key = WORD_NONE, .word = WORD_NONE, .reg = {(uint16_t)number, 1, HALF_NONE}};
    return isa_build(target, OP_S_MOV_B32, (struct argument[]){sgpr, sgpr}, 2, &(struct instruction){0});
}

static void set_scratch(struct parser *parser, const struct directive *directive,
                        const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    if (!require_function(reader, statement))
        return;
    struct reg range = statement->count ? statement->arguments[0].reg : (struct reg){0};
    unsigned last = range.first + range.count - 1U;
    if (!range.count || register_file(last) != FILE_SGPR)
        diag_error(parser->diags, statement->where, "expected a range of SGPRs, such as s[20:27]");
    else if (!has_sgpr(&parser->program->target, last))
        diag_error(parser->diags, statement->arguments[0].where, "%s has no s%u; end the range lower",
                   parser->program->target.processor->name, last);
    else if (reader->managed->scratch.count)
        diag_error(parser->diags, statement->where,
                   "this function already has an .exec_scratch; write one range for both");
    else
        reader->managed->scratch = range;
}

const struct wwm_name *find_wwm_name(const struct managed *managed, const struct name *name)
{
    for (uint32_t index = 0; index < managed->wwm_names.count; index++) {
        if (managed->wwm_names.at[index].name == name)
            return &managed->wwm_names.at[index];
    }
    return NULL;
}

/* After an error the name is still declared, with one register. */
static uint8_t read_count(struct parser *parser, const struct statement *statement)
{
    int64_t count = 1;
    if (statement->count < 2 || !argument_constant(parser, &statement->arguments[1], &count))
        return 1;
    if (count >= 1 && count <= MAX_WWM_COUNT)
        return (uint8_t)count;
    diag_error(parser->diags, statement->arguments[1].where, "a name stands for 1 to %d VGPRs",
               MAX_WWM_COUNT);
    return 1;
}

static void declare_vgprs(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    if (!require_function(reader, statement) || !expect_arguments(parser, statement, 1, 2))
        return;
    const struct name *bare = argument_name(parser, &statement->arguments[0]);
    if (!bare)
        return;
    location where = statement->arguments[0].where;
    struct name *name =
        names_intern_string(&parser->program->names, arena_format(reader->arena, "%%%s", bare->text));
    const struct wwm_name *earlier = find_wwm_name(reader->managed, name);
    if (earlier) {
        diag_error(parser->diags, where, "%.60s is already declared; choose another name", name->text);
        diag_note(parser->diags, earlier->where, "it is declared here");
    } else if (reader->managed->wwm_names.count == MAX_WWM_NAMES) {
        diag_error(parser->diags, where, "there are more names than VGPRs; use one name for several values");
    } else {
        name->operand_token = TOKEN_WWM_VGPR;
        struct wwm_name declared = {name, where, read_count(parser, statement)};
        *VEC_PUSH(reader->arena, &reader->managed->wwm_names) = declared;
    }
}

void admit_sign(struct reader *reader, struct token *sign)
{
    if (current_directive(reader)->handle != declare_vgprs)
        report_unexpected(reader, sign->where, "an expression");
}

/* Lists nest no deeper than the grammar allows. */
static bool has_wwm_name(const struct argument *arguments, unsigned count)
{
    for (unsigned index = 0; index < count; index++) {
        const struct argument *argument = &arguments[index];
        if ((argument->kind == ARG_REGISTER && argument->count) ||
            (argument->kind == ARG_LIST && has_wwm_name(argument->items, argument->count)))
            return true;
    }
    return false;
}

static const struct argument *keep_arguments(struct arena *arena, const struct argument *arguments,
                                             unsigned count)
{
    struct argument *kept = arena_copy(arena, arguments, count * sizeof *kept);
    for (struct argument *argument = kept; argument < kept + count; argument++) {
        if ((argument->kind == ARG_LIST || argument->kind == ARG_CALL) && argument->count)
            argument->items = keep_arguments(arena, argument->items, argument->count);
    }
    return kept;
}

/* What an instruction is, and which operand waits for a symbol, do not depend on the registers. The symbol
 * must be looked up now, since its name may pass to another. */
static struct expr *try_statement(struct parser *parser, struct deferred *deferred)
{
    struct diags unheard = {.arena = parser->diags->arena, .silence_warnings = true};
    struct instruction trial = {0};
    const struct argument *awaited = NULL;
    bool fits = isa_assemble(&parser->program->target, &deferred->statement, &trial, &awaited, &unheard);
    deferred->indexes_registers = trial.form && isa_traits(&trial) & TRAIT_INDEXES_REGISTERS;
    return fits && trial.pending ? argument_expr(parser, awaited) : NULL;
}

bool defer_statement(struct reader *reader, const struct statement *statement)
{
    struct parser *parser = &reader->parser;
    if (!has_wwm_name(statement->arguments, statement->count))
        return false;
    if (!require_its_section(reader, statement))
        return true;
    struct deferred *deferred = VEC_PUSH(reader->arena, &reader->managed->deferred);
    *deferred = (struct deferred){.statement = *statement,
                                  .item = parser->section->items.count,
                                  .wave_size = parser->program->target.wave_size};
    deferred->statement.arguments = keep_arguments(reader->arena, statement->arguments, statement->count);
    section_append(parser->program, parser->section,
                   &(struct item){.kind = ITEM_INSTRUCTION,
                                  .where = statement->where,
                                  .expr = try_statement(parser, deferred),
                                  .instruction = isa_nop(&parser->program->target)});
    return true;
}

static void insert_waits(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    (void)directive;
    struct program *program = parser->program;
    if (!expect_arguments(parser, statement, 0, 0) || program->inserts_waits)
        return;
    program_unpack(program);
    program->inserts_waits = true;
    program->insert_waits_where = statement->where;
    VEC_EACH (section, &program->sections)
        (*section)->items_before_insertion = (*section)->items.count;
    if (parser->block && parser->block->kernel)
        parser->block->section->items_before_insertion = parser->block->first_item;
}

const struct directive managed_directives[] = {
    {".exec_begin", begin, SYNTAX_WORDS, 0, NULL},
    {".exec_end", end, SYNTAX_WORDS, 0, NULL},
    {".exec_scratch", set_scratch, SYNTAX_RANGE, 0, NULL},
    {".insert_waits", insert_waits, SYNTAX_VALUES, 0, NULL},
    {".wwm_vgpr", declare_vgprs, SYNTAX_VALUES, 0, NULL},
    {0},
};
