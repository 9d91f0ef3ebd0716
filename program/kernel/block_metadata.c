/* The metadata that kernel blocks stand for. Whatever the descriptor has too is taken from there. */
#include "program/kernel/block.h"

enum { FIRST_WITH_HIDDEN_BLOCK = 5, LEAST_KERNARG_ALIGNMENT = 4 };

struct map {
    struct arena *arena;
    location where;
    VEC(struct metadata_entry) entries;
};

static void put(struct map *map, const char *key, struct metadata_node value)
{
    *VEC_PUSH(map->arena, &map->entries) = (struct metadata_entry){metadata_string(key, map->where), value};
}

static void put_text(struct map *map, const char *key, const char *text)
{
    put(map, key, metadata_string(text, map->where));
}

static void put_number(struct map *map, const char *key, int64_t number)
{
    put(map, key, (struct metadata_node){METADATA_UNSIGNED, map->where, .number = (uint64_t)number});
}

static struct metadata_node *put_list(struct map *map, const char *key, uint32_t count)
{
    struct metadata_node *items = ARENA_ARRAY(map->arena, struct metadata_node, count);
    put(map, key, (struct metadata_node){METADATA_ARRAY, map->where, count, .items = items});
    return items;
}

static void put_numbers(struct map *map, const char *key, const uint32_t *numbers, uint32_t count)
{
    struct metadata_node *items = put_list(map, key, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (struct metadata_node){METADATA_UNSIGNED, map->where, .number = numbers[i]};
}

static struct metadata_node finish(const struct map *map)
{
    return metadata_map(map->entries.at, map->entries.count, map->where);
}

static struct metadata_node describe_argument(struct arena *arena, const struct block_argument *argument)
{
    struct map map = {.arena = arena, .where = argument->where};
    put_text(&map, ".name", argument->name->text);
    put_number(&map, ".offset", argument->offset);
    put_number(&map, ".size", argument->size);
    put_text(&map, ".value_kind", argument->is_buffer ? "global_buffer" : "by_value");
    if (argument->is_buffer)
        put_text(&map, ".address_space", "global");
    else if (argument->type)
        put_text(&map, ".type_name", argument->type);
    return finish(&map);
}

static void describe_launch(struct map *map, const struct kernel_block *block)
{
    const uint32_t *size = block->group_size;
    put_number(map, ".kernarg_segment_align",
               block->argument_alignment > LEAST_KERNARG_ALIGNMENT ? block->argument_alignment
                                                                   : LEAST_KERNARG_ALIGNMENT);
    struct metadata_node *arguments = put_list(map, ".args", block->arguments.count);
    VEC_EACH (argument, &block->arguments)
        *arguments++ = describe_argument(map->arena, argument);
    put_number(map, ".max_flat_workgroup_size",
               block->group_size_where ? (int64_t)size[0] * size[1] * size[2] : MAX_WORKGROUP_SIZE);
    if (block->group_size_where)
        put_numbers(map, ".reqd_workgroup_size", size, DIMENSIONS);
}

static void describe_resources(struct map *map, const struct kernel_info *info, uint32_t agprs)
{
    const struct target *target = &info->kernel->target;
    int64_t reserved = kernel_field(info, KD_RESERVE_VCC) ? VCC_SGPRS : 0;
    if (kernel_allocates_sgprs(info->kernel))
        kernel_reserved_sgprs(info->program, info->kernel, &reserved);
    put_number(map, ".sgpr_count", kernel_field(info, KD_NEXT_FREE_SGPR) + reserved);
    put_number(map, ".vgpr_count", kernel_field(info, KD_NEXT_FREE_VGPR));
    if (target_has(target, FEATURE_AGPRS))
        put_number(map, ".agpr_count", agprs);
    put_number(map, ".kernarg_segment_size", kernel_field(info, KD_KERNARG_SIZE));
    put_number(map, ".group_segment_fixed_size", kernel_field(info, KD_GROUP_SEGMENT_SIZE));
    put_number(map, ".private_segment_fixed_size", kernel_field(info, KD_PRIVATE_SEGMENT_SIZE));
    put_number(map, ".wavefront_size", kernel_wave_size(info));
    if (info->program->target.code_object_version < FIRST_WITH_HIDDEN_BLOCK)
        return;
    if (kernel_field(info, KD_USES_DYNAMIC_STACK))
        put(map, ".uses_dynamic_stack", (struct metadata_node){METADATA_BOOLEAN, map->where, .number = true});
    if (descriptor_has_field(target->processor, KD_WORKGROUP_PROCESSOR_MODE))
        put_number(map, ".workgroup_processor_mode", kernel_field(info, KD_WORKGROUP_PROCESSOR_MODE));
}

static struct metadata_node describe_kernel(struct program *program, struct kernel *kernel, uint32_t agprs)
{
    struct map map = {.arena = &program->job->arena, .where = kernel->where};
    put_text(&map, ".name", kernel->entry->name->text);
    put_text(&map, ".symbol", kernel->descriptor->name->text);
    describe_launch(&map, kernel->block);
    describe_resources(&map, &(struct kernel_info){.program = program, .kernel = kernel}, agprs);
    return finish(&map);
}

void describe_blocks(struct program *program, const uint32_t *agprs)
{
    struct arena *arena = &program->job->arena;
    VEC(struct metadata_node) kernels = {0};
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        if (program->kernels.at[i]->block)
            *VEC_PUSH(arena, &kernels) = describe_kernel(program, program->kernels.at[i], agprs[i]);
    }
    if (!kernels.count)
        return;
    struct buffer target = {.arena = arena};
    target_print_id(&program->target, &target);
    const uint32_t version[] = {1, program->target.code_object_version < FIRST_WITH_HIDDEN_BLOCK ? 1 : 2};

    struct map map = {.arena = arena, .where = kernels.at->where};
    put(&map, "amdhsa.kernels",
        (struct metadata_node){METADATA_ARRAY, map.where, kernels.count, .items = kernels.at});
    put_text(&map, "amdhsa.target", buffer_string(&target));
    put_numbers(&map, "amdhsa.version", version, COUNT_OF(version));
    struct metadata_node *root = ARENA_NEW(arena, struct metadata_node);
    *root = finish(&map);
    program->metadata = metadata_merge(arena, program->metadata, root);
}
