#include "lib/lookup.h"

#include <stdlib.h>

#include "lexer/macro.h"

bool names_processor(const struct program *program)
{
    return program->target.processor;
}

static bool is_known(const struct name *name, struct known_name *found)
{
    const struct symbol *symbol = name->symbol;
    *found = (struct known_name){.text = name->text, .kind = NAME_MACRO};
    if (name->macro) {
        found->where = name->macro->where;
        return true;
    }
    if (!name->text[0] || !symbol || symbol->kind == SYMBOL_UNDEFINED)
        return false;
    found->kind = symbol->type == STT_FUNC       ? NAME_FUNCTION
                  : symbol->kind == SYMBOL_LABEL ? NAME_LABEL
                                                 : NAME_CONSTANT;
    found->where = symbol->where;
    found->is_local = symbol_is_temporary(symbol);
    return true;
}

bool find_known_name(const struct program *program, const char *text, struct known_name *found)
{
    const struct name *name = names_find(&program->names, text);
    return name && is_known(name, found);
}

static int compare_definitions(const void *left, const void *right)
{
    const struct known_name *a = left, *b = right;
    return a->where == b->where ? strcmp(a->text, b->text) : a->where < b->where ? -1 : 1;
}

known_names list_defined_names(const struct program *program, struct arena *arena)
{
    known_names names = {0};
    for (uint32_t i = 0; i < program->names.capacity; i++) {
        struct known_name found;
        if (program->names.table[i] && is_known(program->names.table[i], &found))
            *VEC_PUSH(arena, &names) = found;
    }
    if (names.count)
        qsort(names.at, names.count, sizeof *names.at, compare_definitions);
    return names;
}

void list_mnemonics(const struct program *program, struct arena *arena, known_names *names)
{
    const char *text;
    for (unsigned entry = 0;
         names_processor(program) && (text = isa_next_mnemonic(&program->target, &entry));)
        *VEC_PUSH(arena, names) = (struct known_name){.text = text, .kind = NAME_INSTRUCTION};
}
