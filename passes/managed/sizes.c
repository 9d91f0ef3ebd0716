/* Raises register counts and stack sizes. The program is laid out by now, so every value that will ever be
 * known is known; one that is not is left for program_finish to report. */
#include "passes/managed/sizes.h"

#include "passes/managed/demands.h"
#include "program/kernel.h"
#include "program/metadata.h"

enum { ACCUM_GRANULE = 4, VCC_SGPRS = 2 };

struct raiser {
    struct program *program;
    const struct demands *demands;
    const struct kernel **described; /* by the index of a descriptor's symbol */
};

static int64_t round_up(int64_t value, int64_t granule)
{
    return (value + granule - 1) / granule * granule;
}

static int64_t field_value(struct program *program, const struct kernel *kernel, enum descriptor_field field)
{
    int64_t value = 0;
    return kernel_value(program, kernel, field, &value) ? (uint32_t)value : 0;
}

static void raise_field(struct program *program, struct kernel *kernel, enum descriptor_field field,
                        int64_t least)
{
    int64_t value = 0;
    location where = kernel_where(kernel, field);
    if (descriptor_has_field(kernel->target.processor, field) &&
        kernel_value(program, kernel, field, &value) && value < least)
        kernel->settings[field] = (struct kernel_setting){expr_constant(program, least, where), where};
}

/* Where AGPRs follow the VGPRs in one file, they move up with the offset. */
static void raise_vgprs(struct program *program, struct kernel *kernel, int64_t vgprs)
{
    int64_t offset = field_value(program, kernel, KD_ACCUM_OFFSET);
    int64_t agprs = field_value(program, kernel, KD_NEXT_FREE_VGPR) - offset;
    if (offset && offset < vgprs) {
        raise_field(program, kernel, KD_ACCUM_OFFSET, round_up(vgprs, ACCUM_GRANULE));
        if (agprs > 0)
            vgprs = round_up(vgprs, ACCUM_GRANULE) + agprs;
    }
    raise_field(program, kernel, KD_NEXT_FREE_VGPR, vgprs);
}

/* Without the hardware's help, scratch memory arrives in SGPRs, and asking for it would move the others. */
static void raise_stack(struct program *program, struct kernel *kernel, uint32_t added)
{
    raise_field(program, kernel, KD_PRIVATE_SEGMENT_SIZE,
                field_value(program, kernel, KD_PRIVATE_SEGMENT_SIZE) + added);
    raise_field(program, kernel, KD_ENABLE_PRIVATE_SEGMENT, 1);
    if (descriptor_has_field(kernel->target.processor, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET) &&
        !field_value(program, kernel, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET))
        diag_error(
            &program->job->diags, kernel->where,
            "'%s' calls a function that saves registers on the stack, but has no stack; set %s and %s, "
            "and prepare s[0:3] and s32 before the call",
            kernel->entry->name->text, descriptor_rows[KD_PRIVATE_SEGMENT_BUFFER].directive,
            descriptor_rows[KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET].directive);
}

static void raise_descriptor(struct program *program, struct kernel *kernel, struct demand demand)
{
    raise_vgprs(program, kernel, demand.vgprs);
    raise_field(program, kernel, KD_NEXT_FREE_SGPR, demand.sgprs);
    raise_field(program, kernel, KD_RESERVE_VCC, demand.vcc);
    if (demand.stack_bytes)
        raise_stack(program, kernel, demand.stack_bytes);
}

static uint64_t number_in(const struct metadata_node *map, const char *key)
{
    const struct metadata_node *node = metadata_find(map, key);
    return node && node->kind <= METADATA_UNSIGNED ? node->number : 0;
}

/* A key that the source leaves out stays out. */
static void raise_number(const struct metadata_node *map, const char *key, uint64_t least)
{
    struct metadata_node *node = metadata_find(map, key);
    if (node && node->kind <= METADATA_UNSIGNED && node->number < least)
        node->number = least;
}

/* The metadata counts the reserved SGPRs and the AGPRs in. */
static void raise_entry(const struct raiser *raiser, const struct metadata_node *entry, const char *stack_key,
                        struct demand demand, int64_t reserved_sgprs)
{
    uint64_t agprs =
        target_has(&raiser->program->target, FEATURE_UNIFIED_VGPRS) ? number_in(entry, ".agpr_count") : 0;
    if (!demand.is_managed)
        return;
    raise_number(entry, ".vgpr_count", agprs ? round_up(demand.vgprs, ACCUM_GRANULE) + agprs : demand.vgprs);
    raise_number(entry, ".sgpr_count", demand.sgprs + reserved_sgprs);
    raise_number(entry, stack_key, number_in(entry, stack_key) + demand.stack_bytes);
}

static const struct symbol *symbol_named(const struct raiser *raiser, const struct metadata_node *text)
{
    const struct name *name =
        text && text->kind == METADATA_STRING ? names_find(&raiser->program->names, text->text) : NULL;
    return name ? name->symbol : NULL;
}

static uint32_t count_of(const struct metadata_node *node, enum metadata_kind kind)
{
    return node && node->kind == kind ? node->count : 0;
}

static void raise_hsa_metadata(const struct raiser *raiser, const struct metadata_node *root)
{
    const struct metadata_node *kernels = metadata_find(root, "amdhsa.kernels");
    for (uint32_t i = 0; i < count_of(kernels, METADATA_ARRAY); i++) {
        const struct symbol *descriptor = symbol_named(raiser, metadata_find(&kernels->items[i], ".symbol"));
        const struct kernel *kernel = descriptor ? raiser->described[descriptor->index] : NULL;
        if (!kernel)
            continue;
        struct demand demand = demand_of(raiser->demands, kernel->entry);
        int64_t reserved = demand.vcc ? VCC_SGPRS : 0;
        if (kernel_allocates_sgprs(kernel))
            kernel_reserved_sgprs(raiser->program, kernel, &reserved);
        raise_entry(raiser, &kernels->items[i], ".private_segment_fixed_size", demand, reserved);
    }
}

static void raise_pal_entry(const struct raiser *raiser, const struct metadata_node *entry,
                            const struct metadata_node *name, const char *stack_key)
{
    struct demand demand = demand_of(raiser->demands, symbol_named(raiser, name));
    raise_entry(raiser, entry, stack_key, demand, demand.vcc ? VCC_SGPRS : 0);
}

static void raise_pipeline(const struct raiser *raiser, const struct metadata_node *pipeline)
{
    const struct metadata_node *stages = metadata_find(pipeline, ".hardware_stages");
    for (uint32_t i = 0; i < count_of(stages, METADATA_MAP); i++) {
        const struct metadata_node *stage = &stages->entries[i].value;
        const struct metadata_node *name = metadata_find(stage, ".entry_point_symbol");
        raise_pal_entry(raiser, stage, name ? name : metadata_find(stage, ".entry_point"),
                        ".scratch_memory_size");
    }
    const struct metadata_node *functions = metadata_find(pipeline, ".shader_functions");
    for (uint32_t i = 0; i < count_of(functions, METADATA_MAP); i++)
        raise_pal_entry(raiser, &functions->entries[i].value, &functions->entries[i].key,
                        ".stack_frame_size_in_bytes");
}

void raise_sizes(struct program *program)
{
    if (!program->kernels.count && !program->pal_metadata)
        return;
    struct arena *arena = arena_child(&program->job->arena);
    struct raiser raiser = {program, find_demands(program, arena), NULL};
    raiser.described = ARENA_ARRAY(arena, const struct kernel *, program->symbols.count);
    VEC_EACH (kernel, &program->kernels) {
        raiser.described[(*kernel)->descriptor->index] = *kernel;
        raise_descriptor(program, *kernel, demand_of(raiser.demands, (*kernel)->entry));
    }
    raise_hsa_metadata(&raiser, program->metadata);
    VEC_EACH (later, &program->later_metadata)
        raise_hsa_metadata(&raiser, *later);
    const struct metadata_node *pipelines = metadata_find(program->pal_metadata, "amdpal.pipelines");
    for (uint32_t i = 0; i < count_of(pipelines, METADATA_ARRAY); i++)
        raise_pipeline(&raiser, &pipelines->items[i]);
    arena_reset(arena);
}
