/* Directives that choose the section into which statements go. */
#include <stdlib.h>

#include "parser/directives/section.h"
#include "program/dwarf/debug.h"
#include "program/spelling.h"

/* What a `.section` line says. A type or flags of 0 were not stated. */
struct request {
    struct name *name;
    uint32_t type, flags, entry_size, unique;
    struct symbol *group, *linked_to;
    bool comdat, shares_group;
};

struct cursor {
    struct parser *parser;
    const struct argument *next, *end;
};

/* A name implies a type and flags if it is one of these, or one of these and then a dot. Notes need
 * no dot. */
static const struct well_known {
    const char *name;
    uint32_t type, flags;
} well_known_sections[] = {
    {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".init", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".fini", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".rodata", SHT_PROGBITS, SHF_ALLOC},
    {".rodata1", SHT_PROGBITS, SHF_ALLOC},
    {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".data1", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".tdata", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
    {".tbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
    {".init_array", SHT_INIT_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".fini_array", SHT_FINI_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".preinit_array", SHT_PREINIT_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".note", SHT_NOTE, 0},
};

static const struct spelling hash_flags[] = {
    {"#alloc", SHF_ALLOC}, {"#write", SHF_WRITE}, {"#execinstr", SHF_EXECINSTR}, {"#tls", SHF_TLS}, {0},
};

static struct well_known implied_by(const struct name *name)
{
    for (unsigned i = 0; i < COUNT_OF(well_known_sections); i++) {
        size_t length = strlen(well_known_sections[i].name);
        if (strncmp(name->text, well_known_sections[i].name, length) == 0 &&
            (name->text[length] == '\0' || name->text[length] == '.' ||
             well_known_sections[i].type == SHT_NOTE))
            return well_known_sections[i];
    }
    return (struct well_known){.type = SHT_PROGBITS};
}

/* Where the section is kept: under a name that starts with a zero byte, and says all that tells it apart. */
static struct section **slot_of(struct parser *parser, const struct request *request)
{
    uint32_t key[] = {0, request->name->number, request->unique,
                      request->group ? request->group->index + 1 : 0,
                      request->linked_to ? request->linked_to->index + 1 : 0};
    struct section **slot = &names_intern(&parser->program->names, (const char *)key, sizeof key)->section;
    bool plain = !request->group && !request->unique && !request->linked_to;
    /* A plain one may have been made without a directive. */
    for (struct section *made = request->name->section; plain && made && !*slot; made = made->namesake) {
        if (!made->group && !made->unique && !made->linked_to)
            *slot = made;
    }
    return slot;
}

static struct section *find_or_add(struct parser *parser, const struct request *request, location where)
{
    struct section **slot = slot_of(parser, request), *section = *slot;
    if (section && !request->type && !request->flags)
        return section;

    struct well_known implied = implied_by(request->name);
    uint32_t type = request->type ? request->type : implied.type, flags = request->flags | implied.flags;
    if (!section) {
        section = *slot = program_add_section(parser->program, request->name, type, flags);
        section->entry_size = request->entry_size;
        section->unique = request->unique;
        section->group = request->group;
        section->comdat = request->comdat;
        section->linked_to = request->linked_to;
    } else if ((request->type && section->type != type) || section->flags != flags ||
               section->entry_size != request->entry_size) {
        diag_error(
            parser->diags, where,
            "'%s' already has other flags, or another type or entry size; give its name alone to go back "
            "to it",
            request->name->text);
    }
    return section;
}

struct section *section_named(struct parser *parser, const char *name)
{
    return find_or_add(parser, &(struct request){.name = names_intern_string(&parser->program->names, name)},
                       NO_LOCATION);
}

const char *argument_word(const struct argument *argument)
{
    if (argument->kind == ARG_STRING)
        return argument->string;
    if (!argument->name)
        return "";
    const char *text = argument->name->text;
    return text + (text[0] == '@' || text[0] == '%' || text[0] == '#');
}

static bool expected(const struct cursor *cursor, const char *what)
{
    const struct argument *at = cursor->next < cursor->end ? cursor->next : cursor->end - 1;
    return diag_error(cursor->parser->diags, at->where, "expected %s%s", what,
                      cursor->next < cursor->end ? "" : " after this");
}

static bool take_word(struct cursor *cursor, const char *word)
{
    bool found = cursor->next < cursor->end && strcmp(argument_word(cursor->next), word) == 0;
    cursor->next += found;
    return found;
}

static bool take_number(struct cursor *cursor, const char *what, uint32_t *number)
{
    if (cursor->next == cursor->end || cursor->next->kind != ARG_INTEGER || cursor->next->integer < 0 ||
        cursor->next->integer >= UINT32_MAX)
        return expected(cursor, what);
    *number = (uint32_t)cursor->next++->integer;
    return true;
}

static bool take_flag_string(struct cursor *cursor, struct request *request)
{
    const char *letters = cursor->next->string;
    char *end;
    request->flags = (uint32_t)strtoul(letters, &end, 0);
    for (letters = end; *letters; letters++) {
        const struct spelling *flag = spelling_of_text(section_flag_letters, (char[]){*letters, 0});
        if (!flag && *letters != '?')
            return expected(cursor, "flags from a, e, o, w, x, G, M, R, S, T and ?");
        request->flags |= flag ? flag->value : 0;
        request->shares_group |= !flag;
    }
    cursor->next++;
    return true;
}

static bool take_flags(struct cursor *cursor, struct request *request)
{
    if (cursor->next->kind == ARG_STRING)
        return take_flag_string(cursor, request);
    const struct argument *first = cursor->next;
    for (; cursor->next < cursor->end && cursor->next->kind == ARG_NAME; cursor->next++) {
        const struct spelling *flag = spelling_of_text(hash_flags, cursor->next->name->text);
        if (!flag)
            break;
        request->flags |= flag->value;
    }
    return cursor->next > first ||
           expected(cursor, "flags in quotes, such as \"ax\", or #alloc, #write or #execinstr");
}

static bool take_type(struct cursor *cursor, struct request *request)
{
    const char *word = argument_word(cursor->next);
    const struct spelling *type = spelling_of_text(section_type_names, word);
    char *end;
    request->type = type ? type->value : (uint32_t)strtoul(word, &end, 0);
    if (!type && (*end || !request->type))
        return expected(cursor, "a section type, such as @progbits, @nobits or @note");
    cursor->next++;
    return true;
}

static bool take_group(struct cursor *cursor, struct request *request)
{
    if (cursor->next == cursor->end)
        return expected(cursor, "the name of the section's group");
    struct name *name = argument_name(cursor->parser, cursor->next);
    if (!name)
        return false;
    request->group = program_symbol(cursor->parser->program, name, cursor->next++->where);
    request->comdat = take_word(cursor, "comdat");
    return true;
}

static bool take_link(struct cursor *cursor, struct request *request)
{
    struct name *name = cursor->next < cursor->end && cursor->next->kind != ARG_INTEGER
                            ? argument_name(cursor->parser, cursor->next)
                            : NULL;
    bool names_place = name && (name->section || (name->symbol && name->symbol->kind == SYMBOL_LABEL));
    if (!names_place &&
        (cursor->next == cursor->end || cursor->next->kind != ARG_INTEGER || cursor->next->integer))
        return expected(cursor, "a label or a section from above, which this section is to follow");
    if (names_place)
        request->linked_to = program_symbol(cursor->parser->program, name, cursor->next->where);
    cursor->next++;
    return true;
}

/* The flag `?`: in the group of the current section, if that has one. */
static void share_group(const struct section *current, struct request *request)
{
    request->group = current->group;
    request->comdat = current->comdat;
    request->flags |= current->group ? SHF_GROUP : 0;
}

/* FLAGS[, TYPE[, ENTRY_SIZE][, LINK][, GROUP[, comdat]][, unique, NUMBER]] */
static bool take_details(struct cursor *cursor, struct request *request)
{
    if (!take_flags(cursor, request) || (cursor->next < cursor->end && !take_type(cursor, request)))
        return false;
    if (request->flags & SHF_MERGE && !take_number(cursor, "the size of an entry", &request->entry_size))
        return false;
    if (request->flags & SHF_LINK_ORDER && !take_link(cursor, request))
        return false;
    if (request->flags & SHF_GROUP && !take_group(cursor, request))
        return false;
    if (request->shares_group && !request->group)
        share_group(cursor->parser->section, request);
    if (take_word(cursor, "unique")) {
        if (!take_number(cursor, "a number for the section", &request->unique))
            return false;
        request->unique++;
    }
    return cursor->next == cursor->end || expected(cursor, "the end of the line");
}

static void go_to(struct parser *parser, struct section *section)
{
    if (section != parser->section)
        debug_leave_section(parser->program);
    parser->section = section;
}

static void enter(struct parser *parser, struct section *section, location where)
{
    if (!section->where)
        section->where = where;
    parser->previous_section = parser->section;
    go_to(parser, section);
}

/* `number` is the subsection, or NULL for the first. */
static void enter_part(struct parser *parser, struct section *section, const struct argument *number,
                       location where)
{
    int64_t value = 0;
    if (number && !argument_constant(parser, number, &value))
        return;
    if (value < 0 || value > INT32_MAX)
        diag_error(parser->diags, number->where, "expected a subsection from 0 to %d", INT32_MAX);
    else
        enter(parser, subsection_of(parser, section, (uint32_t)value), where);
}

/* The variant says whether to keep the current state for `.popsection`. */
static void section(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    if (!expect_arguments(parser, statement, 1, MAX_ARGUMENTS))
        return;
    if (directive->variant) {
        *VEC_PUSH(&parser->program->job->arena, &parser->section_stack) = parser->previous_section;
        *VEC_PUSH(&parser->program->job->arena, &parser->section_stack) = parser->section;
    }
    struct request request = {.name = argument_name(parser, statement->arguments)};
    struct cursor cursor = {parser, statement->arguments + 1, statement->arguments + statement->count};
    bool numbered = directive->variant && cursor.next < cursor.end && cursor.next->kind == ARG_INTEGER;
    const struct argument *number = numbered ? cursor.next++ : NULL;
    if (request.name && (cursor.next == cursor.end || take_details(&cursor, &request)))
        enter_part(parser, find_or_add(parser, &request, statement->arguments->where), number,
                   statement->where);
}

static void subsection(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    (void)directive;
    if (expect_arguments(parser, statement, 0, 1))
        enter_part(parser, parser->section, statement->count ? statement->arguments : NULL, statement->where);
}

/* `.text` and its like are named after their sections. */
static void shorthand(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    if (expect_arguments(parser, statement, 0, 1))
        enter_part(parser, section_named(parser, directive->name),
                   statement->count ? statement->arguments : NULL, statement->where);
}

static void pop_section(struct parser *parser, const struct directive *directive,
                        const struct statement *statement)
{
    (void)directive;
    if (!expect_arguments(parser, statement, 0, 0))
        return;
    if (!parser->section_stack.count) {
        diag_error(parser->diags, statement->where, "there is no .pushsection for this .popsection");
        return;
    }
    go_to(parser, parser->section_stack.at[--parser->section_stack.count]);
    parser->previous_section = parser->section_stack.at[--parser->section_stack.count];
}

static void previous(struct parser *parser, const struct directive *directive,
                     const struct statement *statement)
{
    (void)directive;
    if (!parser->previous_section)
        diag_error(parser->diags, statement->where, "there is no earlier section to go back to");
    else if (expect_arguments(parser, statement, 0, 0))
        enter(parser, parser->previous_section, statement->where);
}

/* .section_address ADDRESS */
static void state_address(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    (void)directive;
    struct section *whole = subsection_of(parser, parser->section, 0);
    int64_t address;
    if (!expect_arguments(parser, statement, 1, 1) ||
        !argument_constant(parser, statement->arguments, &address))
        return;
    if (!(whole->flags & SHF_ALLOC))
        diag_error(parser->diags, statement->where, "'%s' is not loaded, so it has no address",
                   whole->name->text);
    else if (!address || (uint64_t)address >> ADDRESS_BITS)
        diag_error(parser->diags, statement->arguments->where,
                   "expected an address above 0, of at most %d bits", ADDRESS_BITS);
    else if (whole->stated_address && whole->stated_address != (uint64_t)address)
        diag_error(parser->diags, statement->where, "'%s' has another address already", whole->name->text);
    else
        whole->stated_address = (uint64_t)address;
    parser->program->needs_own_linker =
        "only gfxas keeps .section_address; link with gfxas, or place the sections with a script";
}

/* .ident "TEXT": one more string in `.comment`, which starts with an empty one. */
static void ident(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    const struct argument *text = statement->arguments;
    if (!expect_arguments(parser, statement, 1, 1))
        return;
    if (text->kind != ARG_STRING) {
        diag_error(parser->diags, text->where, "expected a string in double quotes");
        return;
    }
    struct section *comment = section_named(parser, ".comment");
    if (!comment->size) {
        comment->flags |= SHF_MERGE | SHF_STRINGS;
        comment->entry_size = 1;
        section_append_bytes(parser->program, comment, "", 1, text->where);
    }
    section_append_bytes(parser->program, comment, text->string, (size_t)text->count + 1, text->where);
}

// clang-format off
const struct directive section_directives[] = {
    {".text",        shorthand,   .syntax = SYNTAX_VALUES},
    {".data",        shorthand,   .syntax = SYNTAX_VALUES},
    {".rodata",      shorthand,   .syntax = SYNTAX_VALUES},
    {".bss",         shorthand,   .syntax = SYNTAX_VALUES},
    {".tdata",       shorthand,   .syntax = SYNTAX_VALUES},
    {".tbss",        shorthand,   .syntax = SYNTAX_VALUES},
    {".section",     section,     .syntax = SYNTAX_WORDS},
    {".pushsection", section,     .syntax = SYNTAX_WORDS, .variant = true},
    {".popsection",  pop_section, .syntax = SYNTAX_VALUES},
    {".previous",    previous,    .syntax = SYNTAX_VALUES},
    {".subsection",  subsection,  .syntax = SYNTAX_VALUES},
    {".section_address", state_address, .syntax = SYNTAX_VALUES},
    {".ident",       ident,       .syntax = SYNTAX_VALUES},
    {0},
};
// clang-format on
