/* PAL metadata. It has no schema, but it always has a map of registers, which are keyed by number. */
#include "program/metadata/metadata.h"

/* A key with no value reads as an empty list, and may stand for either kind. */
static bool require_kind(struct metadata_node *node, enum metadata_kind kind, struct diags *diags)
{
    if (node->kind == METADATA_ARRAY && !node->count)
        node->kind = kind;
    return node->kind == kind || diag_error(diags, node->where, "PAL metadata needs %s here",
                                            kind == METADATA_MAP ? "a map of keys and values" : "a list");
}

/* The value of `key`, which is added if `map` lacks it. NULL after an error. */
static struct metadata_node *member(struct job *job, struct metadata_node *map, const char *key,
                                    enum metadata_kind kind)
{
    if (!require_kind(map, METADATA_MAP, &job->diags))
        return NULL;
    struct metadata_entry empty = {metadata_string(key, NO_LOCATION), {.kind = kind}};
    *map = metadata_union(&job->arena, map,
                          &(struct metadata_node){METADATA_MAP, .count = 1, .entries = &empty});
    struct metadata_node *value = metadata_find(map, key);
    return require_kind(value, kind, &job->diags) ? value : NULL;
}

static struct metadata_node *first_pipeline_registers(struct job *job, struct metadata_node *root)
{
    struct metadata_node *pipelines = member(job, root, "amdpal.pipelines", METADATA_ARRAY);
    if (!pipelines)
        return NULL;
    if (!pipelines->count) {
        pipelines->count = 1;
        pipelines->items = ARENA_NEW(&job->arena, struct metadata_node);
        pipelines->items->kind = METADATA_MAP;
    }
    return member(job, &pipelines->items[0], ".registers", METADATA_MAP);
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

static void drop_earlier(struct program *program, struct metadata_node **earlier, location where)
{
    if (*earlier)
        diag_harm(&program->job->diags, WARNING_PAL_METADATA_REPLACED, where,
                  "this replaces the earlier PAL metadata; join the two to keep both");
    *earlier = NULL;
}

void metadata_set_pal(struct program *program, struct metadata_node *root)
{
    struct metadata_node *registers = first_pipeline_registers(program->job, root);
    if (!registers || !number_registers(registers, &program->job->diags))
        return;
    drop_earlier(program, &program->pal_metadata, root->where);
    drop_earlier(program, &program->pal_registers, root->where);
    program->pal_metadata = root;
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
    if (program->pal_registers)
        registers = metadata_union(arena, &registers, program->pal_registers);
    drop_earlier(program, &program->pal_metadata, registers.where);
    program->pal_registers = arena_copy(arena, &registers, sizeof registers);
}
