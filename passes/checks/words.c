#include "passes/checks/words.h"

#include "base/number_map.h"
#include "passes/flow/function.h"
#include "program/layout.h"

struct decoded {
    struct arena *arena;
    VEC(struct item) instructions;
    struct number_map index_at; /* by code_address */
};

static bool has_data_in_code(const struct section *section)
{
    for (uint32_t i = 0; section->flags & SHF_EXECINSTR && section->bytes && i < section->items.count; i++) {
        if (item_is_data(&section->items.at[i]))
            return true;
    }
    return false;
}

static void collect(struct function *function, void *context)
{
    struct decoded *decoded = context;
    EACH_NODE_OF (node, function) {
        if (node->block == NONE || !node->code || !item_is_data(node->item))
            continue;
        *number_map_at(&decoded->index_at, code_address(function->section, node->offset)) =
            decoded->instructions.count;
        *VEC_PUSH(decoded->arena, &decoded->instructions) = (struct item){.kind = ITEM_INSTRUCTION,
                                                                          .where = node_where(node),
                                                                          .offset = node->offset,
                                                                          .as_data = true,
                                                                          .instruction = *node->code};
    }
}

static const struct item *instruction_at(struct decoded *decoded, const struct section *section,
                                         uint32_t offset)
{
    const uint32_t index = *number_map_at(&decoded->index_at, code_address(section, offset));
    return index == NUMBER_ABSENT ? NULL : &decoded->instructions.at[index];
}

static void replace_words(struct decoded *decoded, struct section *section)
{
    const struct section old = *section;
    memset(&section->items, 0, sizeof section->items);
    uint32_t at = 0;
    VEC_EACH (item, &old.items) {
        const uint32_t end = item_end(item);
        at = at > item->offset ? at : item->offset;
        for (const struct item *found;
             item_is_data(item) && at < end && (found = instruction_at(decoded, section, at));
             at += found->instruction.size)
            *VEC_PUSH(decoded->arena, &section->items) = *found;
        if (!item_is_data(item) || at == item->offset)
            *VEC_PUSH(decoded->arena, &section->items) = *item;
        else if (at < end)
            *VEC_PUSH(decoded->arena, &section->items) =
                (struct item){.kind = ITEM_BYTES,
                              .where = item->where,
                              .offset = at,
                              .bytes = {.data = section->bytes + at, .size = end - at}};
    }
}

const struct section *show_words_as_instructions(struct program *program, struct arena *arena)
{
    bool has_data = false;
    VEC_EACH (section, &program->sections)
        has_data = has_data || has_data_in_code(*section);
    if (!has_data)
        return NULL;
    struct decoded decoded = {arena, .index_at.arena = arena};
    visit_functions(program, collect, &decoded);
    struct section *before = ARENA_ARRAY(arena, struct section, program->sections.count);
    VEC_EACH (section, &program->sections) {
        before[(*section)->index] = **section;
        if (has_data_in_code(*section))
            replace_words(&decoded, *section);
    }
    return before;
}

void restore_words(struct program *program, const struct section *before)
{
    for (uint32_t index = 0; before && index < program->sections.count; index++)
        program->sections.at[index]->items = before[index].items;
}
