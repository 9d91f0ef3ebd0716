#include "passes/flow/extents.h"

#include <stdlib.h>

#include "program/kernel/kernel.h"

static void close_extent(struct extent *extent, uint32_t end, uint32_t end_item)
{
    const struct section *section = extent->section;
    const struct symbol *symbol = extent->symbol;
    const bool is_shorter = symbol && symbol->size && symbol->size < end - extent->start;
    extent->end = is_shorter ? extent->start + (uint32_t)symbol->size : end;
    extent->end_item =
        is_shorter ? (uint32_t)(first_item_from(section, extent->end) - section->items.at) : end_item;
}

static void cut_section(struct extents *extents, struct section *section, const struct kernel *const *kernels,
                        struct arena *arena)
{
    struct extent *extent = VEC_PUSH(arena, &extents->all);
    *extent = (struct extent){.section = section};
    for (uint32_t i = 0; i < section->items.count; i++) {
        const struct item *item = &section->items.at[i];
        if (item->kind != ITEM_LABEL)
            continue;
        const struct kernel *kernel = kernels[item->label->index];
        const bool starts = kernel || item->label->type == STT_FUNC;
        if (starts && item->offset != extent->start) {
            close_extent(extent, item->offset, i);
            extent = VEC_PUSH(arena, &extents->all);
            *extent = (struct extent){.section = section, .start = item->offset, .first_item = i};
        }
        const bool names = item->offset == extent->start && !symbol_is_temporary(item->label);
        if (!extent->kernel && (starts || (names && !extent->symbol))) {
            extent->symbol = item->label;
            extent->kernel = kernel;
        }
    }
    close_extent(extent, section->size, section->items.count);
}

struct extents find_extents(const struct program *program, struct arena *arena)
{
    struct extents extents = {0};
    const struct kernel **kernels = ARENA_ARRAY(arena, const struct kernel *, program->symbols.count);
    bool *has_kernel = ARENA_ARRAY(arena, bool, program->sections.count);
    VEC_EACH (kernel, &program->kernels) {
        const struct symbol *entry = (*kernel)->entry;
        kernels[entry->index] = *kernel;
        if (entry->kind == SYMBOL_LABEL)
            has_kernel[entry->section->index] = true;
    }
    VEC_EACH (section, &program->sections) {
        if ((*section)->flags & SHF_EXECINSTR || has_kernel[(*section)->index])
            cut_section(&extents, *section, kernels, arena);
    }
    return extents;
}

static int compare_start(const void *key, const void *element)
{
    const struct symbol *symbol = key;
    const struct extent *extent = element;
    if (symbol->section != extent->section)
        return symbol->section->index < extent->section->index ? -1 : 1;
    return (symbol->value > extent->start) - (symbol->value < extent->start);
}

const struct extent *extent_at(const struct extents *extents, const struct symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_LABEL || !extents->all.count)
        return NULL;
    return bsearch(symbol, extents->all.at, extents->all.count, sizeof *extents->all.at, compare_start);
}
