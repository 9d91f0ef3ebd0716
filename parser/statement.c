/* Carrying out a statement that has been parsed: a label, an assignment, an instruction or a directive. */
#include <strings.h>

#include "isa/effects/operands.h"
#include "parser/operand.h"
#include "program/kernel/legacy_header.h"

const struct directive *const directive_tables[] = {
    conditional_directives,
    macro_directives,
    input_directives,
    symbol_directives,
    alias_directives,
    data_directives,
    padding_directives,
    section_directives,
    kernel_directives,
    kernel_block_directives,
    managed_directives,
    debug_directives,
    NULL,
};

static const struct directive *find_directive(const struct name *name)
{
    const struct directive *family = NULL;
    for (const struct directive *const *table = directive_tables; *table; table++) {
        for (const struct directive *row = *table; row->name; row++) {
            if (row->name[1] != (name->text[1] | 0x20))
                continue;
            if (strcasecmp(row->name, name->text) == 0)
                return row;
            size_t stem = strlen(row->name) - 1;
            if (row->name[stem] == '*' && strncasecmp(row->name, name->text, stem) == 0)
                family = row;
        }
    }
    return family;
}

static const struct directive unknown_directive = {.handle = report_unknown_directive,
                                                   .syntax = SYNTAX_IGNORED};

enum token_type classify_head(struct lexer *lexer, struct name *name)
{
    static const uint8_t tokens[] = {
        [SYNTAX_VALUES] = TOKEN_VALUE_DIRECTIVE, [SYNTAX_WORDS] = TOKEN_WORD_DIRECTIVE,
        [SYNTAX_IGNORED] = TOKEN_TEXT_DIRECTIVE, [SYNTAX_BLOCK] = TOKEN_TEXT_DIRECTIVE,
        [SYNTAX_TEXT] = TOKEN_TEXT_DIRECTIVE,    [SYNTAX_DEFINITION] = TOKEN_DEFINITION,
        [SYNTAX_ITERATION] = TOKEN_ITERATION,    [SYNTAX_MESSAGE] = TOKEN_MESSAGE_DIRECTIVE,
        [SYNTAX_RANGE] = TOKEN_RANGE_DIRECTIVE,
    };
    if (name->text[0] != '.')
        return TOKEN_MNEMONIC;
    const struct directive *directive = find_directive(name);
    if (!directive)
        return TOKEN_TEXT_DIRECTIVE;
    struct reader *reader = (struct reader *)((char *)lexer - offsetof(struct reader, lexer));
    uint32_t index = 0;
    while (index < reader->directives.count && reader->directives.at[index] != directive)
        index++;
    if (index == reader->directives.count)
        *VEC_PUSH(reader->arena, &reader->directives) = directive;
    name->directive = (uint16_t)(index + 1);
    name->has_capitals = strpbrk(name->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return tokens[directive->syntax];
}

const struct directive *current_directive(const struct reader *reader)
{
    const struct name *head = reader->lexer.head;
    return head && head->directive ? reader->directives.at[head->directive - 1] : &unknown_directive;
}

static struct statement current_statement(const struct reader *reader)
{
    return (struct statement){reader->lexer.head, reader->lexer.where, reader->arguments.at,
                              reader->arguments.count};
}

static bool is_dot(const struct name *name)
{
    return name->length == 1 && name->text[0] == '.';
}

void read_label(struct reader *reader, const struct token *name)
{
    if (is_dot(name->name))
        lexer_error(&reader->lexer, name->where, "'.' is the current place, and cannot be a label");
    else
        program_define_label(reader->parser.program, reader->parser.section, name->name, name->where);
    end_statement(reader);
}

void read_numeric_label(struct reader *reader, const struct token *number)
{
    program_define_numeric_label(reader->parser.program, reader->parser.section, number->integer,
                                 number->where);
}

/* `. = place` means `.org place`. */
static void move_dot(struct reader *reader, struct token *place)
{
    struct lexer *lexer = &reader->lexer;
    lexer->head = names_intern_string(lexer->names, ".org");
    classify_head(lexer, lexer->head);
    push_value(reader, place);
    read_directive(reader);
}

static void assign_value(struct reader *reader, const struct token *name, struct token *value)
{
    struct program *program = reader->parser.program;
    const struct symbol *alias = value->kind == VALUE_NAME ? value->name->symbol : NULL;
    const bool is_pattern = alias ? alias->is_pattern : value->detail == DETAIL_HEXADECIMAL;
    if (value_settle(value))
        program_assign_constant(program, name->name, value->integer, name->where);
    else
        program_assign(program, name->name, value_expr(reader, value), name->where);
    name->name->symbol->is_pattern = is_pattern;
}

void read_assignment(struct reader *reader, struct token *name, struct token *value)
{
    struct program *program = reader->parser.program;
    if (lexer_failed(&reader->lexer))
        diag_covers(reader->parser.diags, name->name);
    else if (reader->parser.kernel_code)
        kernel_code_set(program, reader->parser.kernel_code, name->name->text, value_expr(reader, value),
                        name->where);
    else if (is_dot(name->name))
        move_dot(reader, value);
    else
        assign_value(reader, name, value);
    end_statement(reader);
}

static void assemble(struct reader *reader, const struct statement *statement)
{
    struct parser *parser = &reader->parser;
    struct instruction instruction;
    const struct argument *awaited = NULL;
    if (reader->managed) {
        reader->managed->section->fragment++; /* the passes may insert code on either side */
        if (defer_statement(reader, statement))
            return;
    }
    if (!isa_assemble(&parser->program->target, statement, &instruction, &awaited, parser->diags)) {
        note_nearest_macro(reader, statement->mnemonic);
        return;
    }
    if (isa_traits(&instruction) & TRAIT_PSEUDO && !admit_pseudo(reader, statement, &instruction))
        return;
    section_append_instruction(parser->program, parser->section, &instruction,
                               instruction.pending ? argument_expr(parser, awaited) : NULL, statement->where);
    remember_instruction(reader, &instruction);
}

void read_instruction(struct reader *reader)
{
    struct statement statement = current_statement(reader);
    if (reader->operand_cache.missed)
        remember_operand(reader, NO_LOCATION);
    if (statement.count > MAX_ARGUMENTS)
        lexer_error(&reader->lexer, statement.arguments[MAX_ARGUMENTS].where, "too many operands");
    if (!lexer_failed(&reader->lexer) &&
        (reader->parser.program->target.processor || require_target(&reader->parser, statement.where)))
        assemble(reader, &statement);
    end_statement(reader);
}

static struct name *in_lower_case(struct reader *reader, const struct name *name)
{
    return names_intern_string(reader->lexer.names,
                               arena_lower_case(reader->arena, name->text, name->length));
}

void read_directive(struct reader *reader)
{
    if (lexer_failed(&reader->lexer)) {
        abandon_statement(reader);
        return;
    }
    const struct directive *directive = current_directive(reader);
    struct statement statement = current_statement(reader);
    if (statement.mnemonic && statement.mnemonic->has_capitals)
        statement.mnemonic = in_lower_case(reader, statement.mnemonic);
    if (directive->handle)
        directive->handle(&reader->parser, directive, &statement);
    end_statement(reader);
}

static void push_block(struct reader *reader, const struct directive *directive)
{
    struct text block;
    location where;
    lexer_capture_block(&reader->lexer, directive->terminator, &block, &where);
    *VEC_PUSH(reader->arena, &reader->arguments) =
        (struct argument){.kind = ARG_STRING,
                          .where = where,
                          .string = arena_string(reader->arena, block.at, block.size),
                          .count = block.size};
}

void read_text_directive(struct reader *reader)
{
    const struct directive *directive = current_directive(reader);
    lexer_check_word_end(&reader->lexer);
    if (directive->syntax != SYNTAX_TEXT)
        lexer_rest_of_line(&reader->lexer);
    if (directive->syntax == SYNTAX_BLOCK)
        push_block(reader, directive);
    read_directive(reader);
}

void abandon_statement(struct reader *reader)
{
    /* A symbol that it would have defined is not to be missed at every use. */
    if (!reader->lexer.head && reader->lexer.assigned)
        diag_covers(reader->parser.diags, reader->lexer.assigned);
    else if (reader->arguments.count && reader->arguments.at->name &&
             assigns_symbol(current_directive(reader)))
        diag_covers(reader->parser.diags, reader->arguments.at->name);
    abandon_conditional(reader, current_directive(reader));
    abandon_body(reader, current_directive(reader));
    end_statement(reader);
}
