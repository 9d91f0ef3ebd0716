/* Between addresses and what the user wrote: a line or a label where there is source, or else
 * FUNCTION+OFFSET. */
#include "sim/machine.h"

static location source_line(const struct executable *executable, uint64_t address)
{
    VEC_EACH (placement, &executable->placements) {
        const struct section *section = placement->section;
        const uint64_t offset = address - placement->address;
        if (offset >= section->size || !section->items.count)
            continue;
        const struct item *item = first_item_from(section, (int64_t)offset + 1);
        return item > section->items.at ? item[-1].where : NO_LOCATION;
    }
    return NO_LOCATION;
}

/* A function whose size covers the offset, or else the last label before it. NULL if there is neither. */
static const struct symbol *holder_of(const struct program *program, const struct section *section,
                                      int64_t offset)
{
    const struct symbol *last = NULL;
    VEC_EACH (each, &program->symbols) {
        const struct symbol *symbol = *each;
        if (symbol->kind != SYMBOL_LABEL || symbol->section != section || !symbol->name ||
            symbol->value < 0 || symbol->value > offset)
            continue;
        if (symbol->type == STT_FUNC && (uint64_t)(offset - symbol->value) < symbol->size)
            return symbol;
        if (!last || symbol->value > last->value ||
            (symbol->value == last->value && symbol->type == STT_FUNC))
            last = symbol;
    }
    return last;
}

static location code_place(struct machine *machine, uint64_t address)
{
    const struct program *program = machine->executable->program;
    VEC_EACH (each, &program->sections) {
        const struct section *section = *each;
        const uint64_t offset = address - section->address;
        if (!(section->flags & SHF_EXECINSTR) || offset >= section->size)
            continue;
        const struct symbol *holder = holder_of(program, section, (int64_t)offset);
        const uint32_t start = holder ? (uint32_t)holder->value : 0;
        location *where = number_map_at(&machine->places, section->address + start);
        if (*where == NUMBER_ABSENT) {
            const char *name = arena_format(&program->job->arena, "%s:%s", program->path,
                                            (holder ? holder->name : section->name)->text);
            *where = sources_add(
                &program->job->sources,
                (struct source){.name = name, .size = section->size - start, .kind = SOURCE_CODE});
        }
        return *where ? *where + (uint32_t)offset - start : NO_LOCATION;
    }
    return NO_LOCATION;
}

location step_where(struct machine *machine, struct step *step)
{
    const uint64_t address = step->address - slot_address(SLOT_IMAGE);
    if (!step->where)
        step->where = source_line(machine->executable, address);
    if (!step->where)
        step->where = code_place(machine, address);
    return step->where;
}

static const struct symbol *code_label(const struct program *program, const char *name)
{
    const struct symbol *symbol = symbol_named(program, name);
    return symbol && symbol->kind == SYMBOL_LABEL && symbol->section->flags & SHF_EXECINSTR ? symbol : NULL;
}

bool label_address(const struct machine *machine, const char *name, uint64_t *address)
{
    VEC_EACH (placement, &machine->executable->placements) {
        const struct symbol *label = code_label(placement->program, name);
        if (label && label->section->index == placement->section->index) {
            *address = slot_address(SLOT_IMAGE) + placement->address + (uint64_t)label->value;
            return true;
        }
    }
    const struct symbol *label = code_label(machine->executable->program, name);
    if (label)
        *address = slot_address(SLOT_IMAGE) + label->section->address + (uint64_t)label->value;
    return label;
}
