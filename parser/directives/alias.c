/* `.weakref` and `.symver` give a symbol a second name. What that means depends on whether the symbol is ever
 * defined, so they are carried out at the end of the input. */
#include "parser/directives/section.h"

struct alias {
    struct symbol *target;
    struct symbol *reference; /* of `.weakref` */
    const char *version;      /* of `.symver`: NAME@VERSION, with one to three signs */
    bool replaces;
    location where;
};

/* .weakref ALIAS, TARGET */
static void weak_reference(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    (void)directive;
    struct program *program = parser->program;
    const struct argument *arguments = statement->arguments;
    struct name *name =
        expect_arguments(parser, statement, 2, 2) ? argument_name(parser, &arguments[0]) : NULL;
    struct name *target_name = name ? argument_name(parser, &arguments[1]) : NULL;
    if (!target_name)
        return;
    struct alias alias = {.reference = program_symbol(program, name, arguments[0].where),
                          .target = program_symbol(program, target_name, arguments[1].where),
                          .where = arguments[1].where};
    if (!symbol_require_undefined(program, alias.reference, arguments[0].where))
        return;
    bool used = alias.target->used;
    program_assign(program, name, expr_symbol(program, alias.target, SPECIFIER_NONE, alias.where),
                   arguments[0].where);
    alias.target->used = used;
    *VEC_PUSH(&program->job->arena, &parser->aliases) = alias;
}

/* .symver TARGET, NAME@VERSION[, remove] */
static void symbol_version(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    (void)directive;
    const struct argument *arguments = statement->arguments;
    struct name *target =
        expect_arguments(parser, statement, 2, 3) ? argument_name(parser, &arguments[0]) : NULL;
    const struct name *version = target ? argument_name(parser, &arguments[1]) : NULL;
    if (!version)
        return;
    if (!strchr(version->text, '@'))
        diag_error(parser->diags, arguments[1].where, "expected NAME@VERSION");
    else if (statement->count == 3 && strcmp(argument_word(&arguments[2]), "remove") != 0)
        diag_error(parser->diags, arguments[2].where, "expected 'remove'");
    else
        *VEC_PUSH(&parser->program->job->arena, &parser->aliases) =
            (struct alias){.target = program_symbol(parser->program, target, arguments[0].where),
                           .version = version->text,
                           .replaces = statement->count == 3,
                           .where = arguments[1].where};
}

/* A target that is reached only by its alias may be missing. The alias stays out of the object. */
static void resolve_reference(struct program *program, const struct alias *alias)
{
    struct symbol *target = alias->target;
    if (alias->reference->used && target->kind == SYMBOL_UNDEFINED && !target->used) {
        target->binding = STB_WEAK;
        target->binding_stated = target->used = true;
    }
    if (alias->reference->name)
        alias->reference->name =
            names_intern_string(&program->names, arena_format(&program->job->arena, ".Lweakref.%s",
                                                              alias->reference->name->text));
}

static void resolve_version(struct program *program, const struct alias *alias)
{
    struct symbol *target = alias->target;
    bool undefined = target->kind == SYMBOL_UNDEFINED;
    const char *text = alias->version, *three = strstr(text, "@@@");
    if (three)
        text = arena_format(&program->job->arena, "%.*s%s", (int)(three - text), text,
                            three + (undefined ? 2 : 1));
    struct name *name = names_intern_string(&program->names, text);
    if (name->symbol && !symbol_require_undefined(program, name->symbol, alias->where))
        return;
    if (undefined || three || alias->replaces) {
        target->name = name;
        target->used = true;
        name->symbol = target;
        return;
    }
    program_assign(program, name, expr_symbol(program, target, SPECIFIER_NONE, alias->where), alias->where);
    name->symbol->binding = target->binding;
    name->symbol->binding_stated = target->binding_stated;
    name->symbol->visibility = target->visibility;
}

void resolve_aliases(struct parser *parser)
{
    VEC_EACH (alias, &parser->aliases) {
        if (alias->reference)
            resolve_reference(parser->program, alias);
        else
            resolve_version(parser->program, alias);
    }
}

const struct directive alias_directives[] = {
    {".weakref", weak_reference, .syntax = SYNTAX_VALUES},
    {".symver", symbol_version, .syntax = SYNTAX_WORDS},
    {0},
};
