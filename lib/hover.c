/* What an editor shows for the name or the line under the pointer. */
#include <inttypes.h>

#include "lexer/macro.h"
#include "lib/lookup.h"
#include "listing/annotation.h"

enum { MOST_INSTRUCTIONS = 12 };

static void describe_macro(const struct macro *macro, struct buffer *out)
{
    buffer_printf(out, ".macro %s", macro->name->text);
    for (uint32_t i = 0; i < macro->parameter_count; i++) {
        const struct parameter *parameter = &macro->parameters[i];
        buffer_printf(out, "%s %s%s", i ? "," : "", parameter->name->text,
                      parameter->variadic   ? ":vararg"
                      : parameter->required ? ":req"
                                            : "");
        if (parameter->fallback.size)
            buffer_printf(out, "=%.*s", (int)parameter->fallback.size, parameter->fallback.at);
    }
}

static void describe_symbol(struct program *program, const struct symbol *symbol, struct buffer *out)
{
    symbol_print(symbol, out);
    if (symbol->kind == SYMBOL_CONSTANT) {
        buffer_printf(out, " = %" PRId64 " // 0x%" PRIx64, symbol->value, (uint64_t)symbol->value);
        const struct place place = sources_place(&program->job->sources, symbol->where);
        if (place.line)
            buffer_printf(out, ", as last set on line %u", place.line);
    } else if (symbol->kind == SYMBOL_VARIABLE) {
        buffer_add_string(out, " = ");
        expr_print(symbol->expr, out);
    } else if (symbol->kind == SYMBOL_LABEL) {
        buffer_printf(out, ": // %s + 0x%" PRIx64, symbol->section->name->text, (uint64_t)symbol->value);
    } else {
        buffer_printf(out, " // %" PRIu64 " bytes", symbol->size);
    }
}

bool describe_name(struct program *program, const char *text, struct buffer *out)
{
    struct known_name known;
    if (!find_known_name(program, text, &known))
        return false;
    const struct name *name = names_find(&program->names, text);
    buffer_add_string(out, "```asm\n");
    if (known.kind == NAME_MACRO)
        describe_macro(name->macro, out);
    else
        describe_symbol(program, name->symbol, out);
    buffer_add_string(out, "\n```\n");
    return true;
}

/* ---- Lines ---- */

struct line_query {
    struct buffer exec; /* first, since the linter hands back only this */
    struct sources *sources;
    const char *file;
    uint32_t line;
};

static bool comes_from(const struct line_query *query, location where)
{
    for (; where != NO_LOCATION; where = sources_find(query->sources, where)->parent) {
        const struct place place = sources_place(query->sources, where);
        if (place.line == query->line && strcmp(place.file, query->file) == 0)
            return true;
    }
    return false;
}

static void find_exec(struct function *function, struct masks *masks, struct buffer *exec)
{
    const struct line_query *query = (const struct line_query *)exec;
    for (uint32_t i = 0; i < function->node_count && !exec->size; i++) {
        const struct node *node = &function->nodes[i];
        if (node->item->reason || node->block == NONE || !comes_from(query, node_where(node)))
            continue;
        const struct annotation *annotation = &annotate_nodes(function, masks)[i];
        buffer_printf(exec, "- exec: %s%s%s\n", annotation->is_known ? mode_name(annotation->mode) : "",
                      annotation->is_known ? ", " : "", annotation->exec);
    }
}

/* The linter runs again, since keeping its analysis would slow down every change. */
static void describe_exec(struct program *program, const struct request *request, struct line_query *query)
{
    struct job *job = program->job;
    const struct diags reported = job->diags;
    job->diags = (struct diags){.arena = query->exec.arena, .sources = &job->sources};
    struct lint_options options = request->lint;
    options.list = find_exec;
    options.listing = &query->exec;
    lint_program(program, &options, &(struct lint_counts){0});
    job->diags = reported;
}

static void describe_operands(const struct program *program, const struct instruction *code, bool written,
                              struct buffer *out)
{
    struct target target = program->target;
    target.wave_size = code->wave_size;
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(&target, code, operands);
    const size_t start = out->size;
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind != OPERAND_REGISTER || !(written ? operand->writes : operand->reads))
            continue;
        buffer_add_string(out, out->size > start ? ", `" : written ? "- writes `" : "- reads `");
        register_print(operand->reg, out);
        buffer_add_char(out, '`');
        if (operand->field != WORD_NONE)
            buffer_printf(out, " (%s)", word_text(operand->field));
    }
    buffer_add_string(out, out->size > start ? "\n" : "");
}

static void print_instruction(struct listing *listing, const struct section *section, const struct item *item)
{
    struct item resolved = *item;
    listing_instruction(listing, item);
    if (section->bytes) {
        memcpy(resolved.instruction.words, section->bytes + item->offset, item->instruction.size);
        resolved.instruction.pending = PENDING_NONE;
    }
    buffer_add_string(listing->out, " ; ");
    listing_bytes(&resolved.instruction, listing->out);
    if (item->reason)
        buffer_printf(listing->out, " ; gfxas: %s", listing->program->reasons.at[item->reason - 1]);
    buffer_add_char(listing->out, '\n');
}

bool describe_line(struct program *program, const struct request *request, const char *file, uint32_t line,
                   struct buffer *out)
{
    struct line_query query = {{.arena = out->arena}, &program->job->sources, file, line};
    struct buffer code = {.arena = out->arena};
    struct listing listing = {.program = program, .out = &code, .operand.arena = out->arena};
    const struct item *written = NULL;
    unsigned count = 0, written_count = 0;
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (item->kind != ITEM_INSTRUCTION || isa_traits(&item->instruction) & TRAIT_PSEUDO ||
                !comes_from(&query, item->where))
                continue;
            if (count++ < MOST_INSTRUCTIONS)
                print_instruction(&listing, *section, item);
            written = item->reason ? written : item;
            written_count += !item->reason;
        }
    }
    if (!count)
        return false;
    if (count > MOST_INSTRUCTIONS)
        buffer_printf(&code, "; and %u more\n", count - MOST_INSTRUCTIONS);
    buffer_printf(out, "```asm\n%s```\n", buffer_string(&code));
    if (written_count == 1) {
        describe_operands(program, &written->instruction, true, out);
        describe_operands(program, &written->instruction, false, out);
    }
    if (program->laid_out && !program->job->diags.errors)
        describe_exec(program, request, &query);
    buffer_add(out, query.exec.data, query.exec.size);
    return true;
}
