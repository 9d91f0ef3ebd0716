/* Which members of archives a link needs. As with ld.lld, an archive serves the inputs on both sides of it,
 * and the first member that defines a name supplies it. */
#include "elf/object.h"

struct selection {
    struct arena *arena;
    struct names names;
    VEC(uint32_t) suppliers; /* by the number of a name */
    VEC(uint32_t) unvisited;
};

static bool is_global(const struct symbol *symbol)
{
    return symbol->exported && symbol->binding != STB_LOCAL;
}

static void offer(struct selection *selection, const struct program *program, uint32_t index)
{
    VEC_EACH (each, &program->symbols) {
        if (is_global(*each) && (*each)->kind != SYMBOL_UNDEFINED &&
            names_intern_string(&selection->names, (*each)->name->text)->number == selection->suppliers.count)
            *VEC_PUSH(selection->arena, &selection->suppliers) = index;
    }
}

static void take_suppliers(struct selection *selection, const struct program *program, bool *needed)
{
    VEC_EACH (each, &program->symbols) {
        if (!is_global(*each) || (*each)->kind != SYMBOL_UNDEFINED || (*each)->binding == STB_WEAK)
            continue;
        const struct name *name = names_find(&selection->names, (*each)->name->text);
        if (!name || needed[selection->suppliers.at[name->number]])
            continue;
        const uint32_t supplier = selection->suppliers.at[name->number];
        needed[supplier] = true;
        *VEC_PUSH(selection->arena, &selection->unvisited) = supplier;
    }
}

void elf_mark_needed(struct arena *arena, struct program *const *programs, uint32_t count, bool *needed)
{
    struct selection selection = {.arena = arena, .names.arena = arena};
    for (uint32_t index = 0; index < count; index++) {
        if (!needed[index])
            continue;
        offer(&selection, programs[index], index);
        *VEC_PUSH(arena, &selection.unvisited) = index;
    }
    for (uint32_t index = 0; index < count; index++) {
        if (!needed[index])
            offer(&selection, programs[index], index);
    }
    while (selection.unvisited.count)
        take_suppliers(&selection, programs[selection.unvisited.at[--selection.unvisited.count]], needed);
}
