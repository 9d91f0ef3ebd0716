/* Saying what was meant by a statement that cannot be read. */
#include <strings.h>

#include "base/suggestion.h"
#include "parser/reader.h"

/* What other assemblers call our directives. */
static const struct foreign_directive {
    const char *theirs, *ours;
} foreign_directives[] = {
    {".word", ".long"},  {".dword", ".long"},  {".hword", ".short"},  {".half", ".short"},
    {".xword", ".quad"}, {".elif", ".elseif"}, {".elsif", ".elseif"}, {".endrept", ".endr"},
    {".define", ".set"}, {".eqv", ".set"},     {".repeat", ".rept"},  {".endrep", ".endr"},
};

static const char *const forms[] = {
    ".set NAME, VALUE",
    ".equ NAME, VALUE",
    ".equiv NAME, VALUE",
    ".type NAME, @function",
    ".size NAME, SIZE",
    ".lcomm NAME, SIZE",
    ".comm NAME, SIZE[, EXPONENT]",
    ".amdgpu_lds NAME, SIZE[, ALIGNMENT]",
    ".weakref ALIAS, NAME",
    ".symver NAME, NAME@VERSION[, remove]",
    ".reloc PLACE, TYPE[, VALUE]",
    ".assert_distance FROM, TO, BYTES[, \"WHY\"]",
    ".assert_order FROM, TO[, \"WHY\"]",
    ".assert_offsets BASE[, \"WHY\"]",
    ".assert_pc_labels \"PREFIX\"",
    ".fill COUNT[, WIDTH[, PATTERN]]",
    ".space SIZE[, BYTE]",
    ".skip SIZE[, BYTE]",
    ".zero SIZE[, BYTE]",
    ".org OFFSET[, BYTE]",
    ".p2align EXPONENT[, PATTERN[, MOST]]",
    ".align BYTES[, PATTERN[, MOST]]",
    ".balign BYTES[, PATTERN[, MOST]]",
    ".incbin \"FILE\"[, SKIP[, COUNT]]",
    ".include \"FILE\"",
    ".section NAME[, \"FLAGS\"[, @TYPE]]",
    ".section_address ADDRESS",
    ".pushsection NAME[, \"FLAGS\"[, @TYPE]]",
    ".rept COUNT",
    ".kernel NAME",
    ".arg NAME, TYPE or .arg NAME, bytes, SIZE, ALIGN",
    ".group_size X[, Y[, Z]]",
    ".lds NAME, SIZE[, ALIGN]",
};

void hint_at_form(struct diags *diags, const char *directive)
{
    size_t length = strlen(directive);
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        if (strncmp(forms[index], directive, length) == 0 && forms[index][length] == ' ')
            diag_hint(diags, "write %s", forms[index]);
    }
}

static bool is_macro(const struct name *name)
{
    return name->macro;
}

static const struct name *nearest_macro(struct reader *reader, struct suggestion *suggestion)
{
    return diag_wants_hint(reader->parser.diags) ? suggestion_among(suggestion, reader->lexer.names, is_macro)
                                                 : NULL;
}

void report_no_macro(struct reader *reader, const struct name *name, location where)
{
    diag_error(reader->parser.diags, where, "there is no macro '%.60s'", name->text);
    struct suggestion suggestion = suggestion_start(name->text, name->length);
    const struct name *nearest = nearest_macro(reader, &suggestion);
    if (nearest)
        diag_hint(reader->parser.diags, "did you mean '%s'?", nearest->text);
}

void note_nearest_macro(struct reader *reader, struct name *mnemonic)
{
    struct suggestion suggestion = suggestion_start(mnemonic->text, mnemonic->length);
    const struct name *nearest = isa_mnemonic(mnemonic) ? NULL : nearest_macro(reader, &suggestion);
    if (nearest)
        diag_note(reader->parser.diags, nearest->macro->where, "did you mean the macro '%s'?", nearest->text);
}

/* `V[0:1]` reads as a symbol and then a list. */
static void hint_at_capitals(struct reader *reader)
{
    static const char *const files[] = {"v", "s", "a", "acc", "ttmp"};
    const struct name *last = reader->arguments.count ? VEC_LAST(&reader->arguments)->name : NULL;
    for (size_t index = 0; last && index < COUNT_OF(files); index++) {
        if (strcasecmp(last->text, files[index]) == 0 && strcmp(last->text, files[index]) != 0)
            diag_hint(reader->parser.diags, "register names are lower case, so write %s[...]", files[index]);
    }
}

void report_unexpected(struct reader *reader, location where, const char *expected)
{
    struct lexer *lexer = &reader->lexer;
    struct name *head = lexer->head;
    if (lexer_failed(lexer))
        return;
    if (!head || head->macro || head->head_token != TOKEN_MNEMONIC || isa_mnemonic(head)) {
        lexer_error(lexer, where, "expected %s, not %s", expected, lexer_describe(lexer, where));
        hint_at_capitals(reader);
        return;
    }
    /* A macro's arguments need not be operands, so the name is the mistake. */
    lexer_error(lexer, lexer->where, "unknown instruction or macro '%.60s'", head->text);
    note_nearest_macro(reader, head);
}

static const char *translate(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(foreign_directives); index++) {
        if (strcasecmp(foreign_directives[index].theirs, name) == 0)
            return foreign_directives[index].ours;
    }
    return name;
}

/* Whether the lines after a directive are misread if it is lost. */
static bool shapes_source(const struct directive *table, const struct directive *row)
{
    return table == conditional_directives || table == macro_directives || table == managed_directives ||
           row->syntax == SYNTAX_BLOCK || strcmp(row->name, ".include") == 0;
}

void report_unknown_directive(struct parser *parser, const struct directive *directive,
                              const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    const struct name *typed = statement->mnemonic;
    diag_error_about(parser->diags, &typed->macro, statement->where, "unknown directive or macro '%.60s'",
                     typed->text);
    if (!diag_wants_hint(parser->diags))
        return;
    const char *sought = translate(typed->text), *nearest = NULL;
    struct suggestion suggestion = suggestion_start(sought, strlen(sought));
    bool misleads = false;
    for (const struct directive *const *table = directive_tables; *table; table++) {
        for (const struct directive *row = *table; row->name; row++) {
            if (strchr(row->name, '*') || !suggestion_consider(&suggestion, row->name, strlen(row->name)))
                continue;
            nearest = row->name;
            misleads = shapes_source(*table, row);
        }
    }
    const struct name *macro = nearest_macro(reader, &suggestion);
    if (macro || nearest)
        diag_hint(parser->diags, "did you mean '%s'?", macro ? macro->text : nearest);
    reader->lexer.lost |= misleads && !macro;
}
