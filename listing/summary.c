/* The descriptor is what the hardware obeys, so its figures win. Only register counts are better told by the
 * metadata, because the descriptor rounds them up to granules. */
#include "listing/summary.h"

/* clang-format off */
const struct figure_row figure_rows[FIGURE_COUNT] = {
    [FIGURE_SGPRS]     = {"SGPRs",   "sgprs",         ".sgpr_count",                 ".sgpr_count"},
    [FIGURE_VGPRS]     = {"VGPRs",   "vgprs",         ".vgpr_count",                 ".vgpr_count"},
    [FIGURE_AGPRS]     = {"AGPRs",   "agprs",         ".agpr_count",                 ".agpr_count"},
    [FIGURE_LDS]       = {"LDS",     "lds_bytes",     ".group_segment_fixed_size",   ".lds_size"},
    [FIGURE_SCRATCH]   = {"scratch", "scratch_bytes", ".private_segment_fixed_size", ".scratch_memory_size"},
    [FIGURE_WAVE_SIZE] = {"wave",    "wave_size",     ".wavefront_size",             ".wavefront_size"},
    [FIGURE_KERNARG]   = {"kernarg", "kernarg_bytes", ".kernarg_segment_size",       NULL},
};
/* clang-format on */

struct survey {
    struct program *program;
    kernel_summaries kernels;
    bool *described;         /* by symbol: whether metadata has named it as a descriptor */
    struct kernel **written; /* by symbol: the kernel that a source gave that descriptor */
};

int64_t summary_number(const struct metadata_node *map, const char *key)
{
    const struct metadata_node *node = key ? metadata_find(map, key) : NULL;
    return node && node->kind <= METADATA_UNSIGNED && node->number <= INT64_MAX ? (int64_t)node->number
                                                                                : UNKNOWN_FIGURE;
}

/* `entry` may be NULL. */
static struct kernel_summary *add_kernel(struct survey *survey, const char *name, size_t length,
                                         const struct metadata_node *entry)
{
    struct kernel_summary *summary = VEC_PUSH(&survey->program->job->arena, &survey->kernels);
    *summary = (struct kernel_summary){.name = name, .name_length = length};
    bool pal = survey->program->target.os == OS_AMDPAL;
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++)
        summary->figures[figure] =
            summary_number(entry, pal ? figure_rows[figure].pal_key : figure_rows[figure].hsa_key);
    const struct metadata_node *arguments = metadata_of_kind(entry, ".args", METADATA_ARRAY);
    if (arguments) {
        summary->arguments = arguments->items;
        summary->argument_count = arguments->count;
    }
    return summary;
}

static bool find_kernel(const struct survey *survey, struct symbol *descriptor, struct kernel_info *info)
{
    struct kernel *kernel = descriptor ? survey->written[descriptor->index] : NULL;
    if (kernel)
        *info = (struct kernel_info){survey->program, kernel, kernel->entry->name->text, NULL};
    return kernel || read_kernel_info(survey->program, descriptor, info);
}

static void read_descriptor(const struct kernel_info *info, struct kernel_summary *summary)
{
    int64_t *figures = summary->figures;
    summary->occupancy = kernel_occupancy(info);
    struct program *program = info->program;
    const struct kernel *kernel = info->kernel;
    figures[FIGURE_WAVE_SIZE] = kernel_wave_size(info);
    kernel_value(program, kernel, KD_GROUP_SEGMENT_SIZE, &figures[FIGURE_LDS]);
    kernel_value(program, kernel, KD_PRIVATE_SEGMENT_SIZE, &figures[FIGURE_SCRATCH]);
    /* Many descriptors leave this size at 0, and runtimes take it from the metadata. */
    if (figures[FIGURE_KERNARG] == UNKNOWN_FIGURE)
        kernel_value(program, kernel, KD_KERNARG_SIZE, &figures[FIGURE_KERNARG]);
    if (figures[FIGURE_VGPRS] == UNKNOWN_FIGURE)
        kernel_value(program, kernel, KD_NEXT_FREE_VGPR, &figures[FIGURE_VGPRS]);
    if (figures[FIGURE_SGPRS] == UNKNOWN_FIGURE && kernel_allocates_sgprs(kernel) &&
        kernel_stored_value(program, kernel, KD_NEXT_FREE_SGPR, &figures[FIGURE_SGPRS]))
        figures[FIGURE_SGPRS] = (figures[FIGURE_SGPRS] + 1) * SGPR_GRANULE;
}

static void add_hsa_kernel(struct survey *survey, const struct metadata_node *entry)
{
    const struct metadata_node *name = metadata_of_kind(entry, ".name", METADATA_STRING);
    const struct metadata_node *symbol = metadata_of_kind(entry, ".symbol", METADATA_STRING);
    if (!name || !symbol)
        return;
    struct kernel_summary *summary = add_kernel(survey, name->text, name->count, entry);
    struct kernel_info info;
    if (find_kernel(survey, symbol_named(survey->program, symbol->text), &info)) {
        survey->described[info.kernel->descriptor->index] = true;
        info.metadata = entry;
        read_descriptor(&info, summary);
    }
}

static void add_pal_stages(struct survey *survey, const struct metadata_node *pipeline)
{
    const struct metadata_node *stages = metadata_of_kind(pipeline, ".hardware_stages", METADATA_MAP);
    for (uint32_t i = 0; stages && i < stages->count; i++) {
        const struct metadata_entry *stage = &stages->entries[i];
        const struct metadata_node *name =
            metadata_of_kind(&stage->value, ".entry_point_symbol", METADATA_STRING);
        if (!name)
            name = metadata_of_kind(&stage->value, ".entry_point", METADATA_STRING);
        if (!name)
            name = &stage->key;
        if (name->kind == METADATA_STRING)
            add_kernel(survey, name->text, name->count, &stage->value);
    }
}

kernel_summaries summarize_kernels(struct program *program)
{
    struct survey survey = {
        program, .described = ARENA_ARRAY(&program->job->arena, bool, program->symbols.count),
        .written = ARENA_ARRAY(&program->job->arena, struct kernel *, program->symbols.count)};
    VEC_EACH (kernel, &program->kernels)
        survey.written[(*kernel)->descriptor->index] = *kernel;
    METADATA_EACH (entry, metadata_find(program->metadata, "amdhsa.kernels"))
        add_hsa_kernel(&survey, entry);
    METADATA_EACH (pipeline, metadata_find(program->pal_metadata, "amdpal.pipelines"))
        add_pal_stages(&survey, pipeline);

    VEC_EACH (each, &program->symbols) {
        struct kernel_info info;
        if (!survey.described[(*each)->index] && find_kernel(&survey, *each, &info))
            read_descriptor(&info, add_kernel(&survey, info.name, strlen(info.name), NULL));
    }
    return survey.kernels;
}
