/* PAL metadata. It has no schema, but its blocks add up to one note, and its registers are keyed by number.
 */
#include "program/metadata.h"

static struct metadata_node overlay(struct arena *arena, const struct metadata_node *under,
                                    const struct metadata_node *over)
{
    if (!under || under->kind != over->kind || over->kind < METADATA_ARRAY)
        return *over;
    if (over->kind == METADATA_MAP) {
        struct metadata_node map = metadata_union(arena, over, under);
        for (uint32_t i = 0; i < over->count; i++) {
            const struct metadata_entry *entry = &over->entries[i];
            *metadata_find_key(&map, &entry->key) =
                overlay(arena, metadata_find_key(under, &entry->key), &entry->value);
        }
        return map;
    }
    struct metadata_node list = over->count > under->count ? *over : *under;
    list.items = arena_copy(arena, list.items, list.count * sizeof *list.items);
    for (uint32_t i = 0; i < over->count && i < under->count; i++)
        list.items[i] = overlay(arena, &under->items[i], &over->items[i]);
    return list;
}

static struct metadata_node map_of_one(struct arena *arena, const char *key, struct metadata_node value)
{
    struct metadata_entry entry = {{METADATA_STRING, .count = strlen(key), .text = key}, value};
    return metadata_map(arena_copy(arena, &entry, sizeof entry), 1, NO_LOCATION);
}

/* What every note holds: `amdpal.pipelines: [{.registers: {}}]`. */
static struct metadata_node *empty_pipeline(struct arena *arena)
{
    struct metadata_node pipeline = map_of_one(arena, ".registers", metadata_map(NULL, 0, NO_LOCATION));
    struct metadata_node list = {METADATA_ARRAY, .count = 1,
                                 .items = arena_copy(arena, &pipeline, sizeof pipeline)};
    struct metadata_node root = map_of_one(arena, "amdpal.pipelines", list);
    return arena_copy(arena, &root, sizeof root);
}

static struct metadata_node *find_registers(const struct metadata_node *root)
{
    const struct metadata_node *pipelines = metadata_find(root, "amdpal.pipelines");
    if (!pipelines || pipelines->kind != METADATA_ARRAY || !pipelines->count)
        return NULL;
    struct metadata_node *registers = metadata_find(&pipelines->items[0], ".registers");
    return registers && registers->kind == METADATA_MAP ? registers : NULL;
}

/* Compilers write a register as '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)'. Only the number counts. */
static bool number_registers(struct metadata_node *registers, struct diags *diags)
{
    for (uint32_t i = 0; i < registers->count; i++) {
        struct metadata_node *key = &registers->entries[i].key;
        uint64_t number = 0;
        if (key->kind != METADATA_STRING)
            continue;
        if (!metadata_scan_unsigned(key->text, &number))
            return diag_error(diags, key->where, "a PAL register's key must start with its number");
        *key = (struct metadata_node){METADATA_UNSIGNED, key->where, .number = number};
    }
    *registers = metadata_map(registers->entries, registers->count, registers->where);
    return true;
}

void metadata_add_pal(struct program *program, struct metadata_node *root)
{
    struct arena *arena = &program->job->arena;
    struct metadata_node *registers = find_registers(root);
    if (registers && !number_registers(registers, &program->job->diags))
        return;
    if (!program->pal_metadata)
        program->pal_metadata = empty_pipeline(arena);
    if (root->kind == METADATA_MAP)
        *program->pal_metadata = overlay(arena, program->pal_metadata, root);
    else if (root->kind != METADATA_ARRAY || root->count)
        diag_error(&program->job->diags, root->where, "the metadata must be a map of keys and values");
}

void metadata_add_pal_registers(struct program *program, struct metadata_entry *pairs, uint32_t count)
{
    struct arena *arena = &program->job->arena;
    metadata_sort(pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct metadata_node *earlier = i && pairs[i - 1].key.number == pairs[i].key.number
                                                  ? &pairs[i - 1].value
                                                  : metadata_find_key(program->pal_registers, &pairs[i].key);
        pairs[i].value.number |= earlier ? earlier->number : 0;
    }
    struct metadata_node registers = metadata_map(pairs, count, pairs[0].key.where);
    registers = overlay(arena, program->pal_registers, &registers);
    program->pal_registers = arena_copy(arena, &registers, sizeof registers);
}
