/* Raises the register counts and stack sizes of HSA kernels. The program is laid out by now, so every value
 * that will ever be known is known; one that is not is left for program_finish to report. */
#include "passes/edit/sizes.h"

#include "base/round.h"

struct raised_kernel {
    const struct kernel_info *info;
    struct demand demand;
    uint32_t new_stack_bytes; /* those that its source was not yet given */
};

struct raiser {
    struct arena *arena;
    struct demands *demands;
    VEC(struct raised_kernel) kernels;
    struct number_map described; /* from a descriptor's symbol to one of `kernels` */
};

void raise_field(const struct kernel_info *info, enum descriptor_field field, int64_t least)
{
    int64_t value = 0;
    location where = kernel_where(info->kernel, field);
    if (descriptor_has_field(info->kernel->target.processor, field) &&
        kernel_value(info->program, info->kernel, field, &value) && value < least)
        info->kernel->settings[field] =
            (struct kernel_setting){expr_constant(info->program, least, where), where};
}

/* Where AGPRs follow the VGPRs in one file, they move up with the offset. */
static void raise_vgprs(const struct kernel_info *info, const struct demand *demand)
{
    const int64_t offset = kernel_field(info, KD_ACCUM_OFFSET);
    const int64_t agprs = kernel_field(info, KD_NEXT_FREE_VGPR) - offset;
    raise_field(info, KD_ACCUM_OFFSET, (int64_t)round_up(demand->vgprs, ACCUM_GRANULE));
    const int64_t first_agpr = kernel_field(info, KD_ACCUM_OFFSET);
    raise_field(info, KD_NEXT_FREE_VGPR, demand->vgprs);
    if (agprs > 0)
        raise_field(info, KD_NEXT_FREE_VGPR, first_agpr + agprs);
    if (demand->agprs)
        raise_field(info, KD_NEXT_FREE_VGPR, first_agpr + demand->agprs);
}

/* Shared VGPRs are numbered on from the wave's own, so a higher count would make them private. */
static void keep_shared_vgprs(const struct kernel_info *info, struct demand *demand)
{
    const int64_t allotted = kernel_allotted_vgprs(info->program, info->kernel);
    if (!kernel_field(info, KD_SHARED_VGPR_COUNT) || demand->vgprs <= allotted)
        return;
    demand->vgprs = (uint32_t)allotted;
    if (demand->named_vgprs > allotted)
        diag_error(
            &info->program->job->diags, kernel_where(info->kernel, KD_SHARED_VGPR_COUNT),
            "gfxas needs v%u for '%s', but more VGPRs would renumber its shared ones; raise %s, and number "
            "those from there",
            demand->named_vgprs - 1, info->name, descriptor_rows[KD_NEXT_FREE_VGPR].directive);
}

/* Without the hardware's help, scratch memory arrives in SGPRs, and asking for it would move the others. */
static bool check_has_stack(const struct kernel_info *info)
{
    return !descriptor_has_field(info->kernel->target.processor, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET) ||
           kernel_field(info, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET) ||
           diag_error(
               &info->program->job->diags, info->kernel->where,
               "'%s' calls a function that saves registers on the stack, but has no stack; set %s and %s, "
               "and prepare s[0:3] and s32 before the call",
               info->name, descriptor_rows[KD_PRIVATE_SEGMENT_BUFFER].directive,
               descriptor_rows[KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET].directive);
}

/* A dynamic stack gets its size from the launch. */
static bool check_stack(const struct raiser *raiser, const struct kernel_info *info,
                        const struct demand *demand)
{
    return check_has_stack(info) &&
           (kernel_field(info, KD_USES_DYNAMIC_STACK) ||
            check_stack_is_bounded(demand, info->name, info->kernel->where)) &&
           check_stack_setup(raiser->demands, routine_of(raiser->demands->graph, info->kernel->entry),
                             kernel_field(info, KD_PRIVATE_SEGMENT_BUFFER));
}

static void raise_stack(const struct kernel_info *info, uint32_t added)
{
    const int64_t size = kernel_field(info, KD_PRIVATE_SEGMENT_SIZE) + added;
    const int64_t lanes = kernel_wave_size(info);
    if (size * lanes > (int64_t)info->kernel->target.processor->scratch_blocks *
                           info->kernel->target.processor->scratch_block_bytes) {
        diag_error(
            &info->program->job->diags, kernel_where(info->kernel, KD_PRIVATE_SEGMENT_SIZE),
            "with its callees' saved registers, '%s' needs %lld bytes of stack for each lane, which is more "
            "than %s has; use smaller frames or less recursion",
            info->name, (long long)size, info->kernel->target.processor->name);
        return;
    }
    raise_field(info, KD_PRIVATE_SEGMENT_SIZE, size);
    raise_field(info, KD_ENABLE_PRIVATE_SEGMENT, 1);
}

/* `given` is the stack that was added when its source was assembled. Returns whether the descriptor runs
 * managed code and is sound. */
static bool raise_descriptor(struct raiser *raiser, const struct kernel_info *info, uint32_t given)
{
    struct demand demand =
        demand_of(raiser->demands, routine_of(raiser->demands->graph, info->kernel->entry));
    if (demand.is_managed && !info->kernel->faulty)
        keep_shared_vgprs(info, &demand);
    const uint32_t added = demand.stack_bytes > given ? demand.stack_bytes - given : 0;
    *number_map_at(&raiser->described, (uintptr_t)info->kernel->descriptor) = raiser->kernels.count;
    *VEC_PUSH(raiser->arena, &raiser->kernels) = (struct raised_kernel){info, demand, added};
    if (!demand.is_managed || info->kernel->faulty)
        return false;
    raise_vgprs(info, &demand);
    raise_field(info, KD_NEXT_FREE_SGPR, demand.sgprs);
    raise_field(info, KD_RESERVE_VCC, demand.vcc);
    if (demand.stack_bytes && check_stack(raiser, info, &demand))
        raise_stack(info, added);
    return kernel_check(info->program, info->kernel);
}

static void refuse_data_descriptors(struct raiser *raiser, const struct program *program)
{
    VEC_EACH (each, &program->symbols) {
        const struct symbol *entry = *each;
        if (!entry->name || !demand_of(raiser->demands, routine_of(raiser->demands->graph, entry)).is_managed)
            continue;
        const struct symbol *descriptor = descriptor_for(program, entry);
        if (descriptor && descriptor->kind == SYMBOL_LABEL &&
            *number_map_at(&raiser->described, (uintptr_t)descriptor) == NUMBER_ABSENT)
            diag_error(
                &program->job->diags, descriptor->where,
                "'%s' runs managed code, but the sizes in a descriptor that is plain data cannot be raised; "
                "write it as an .amdhsa_kernel block",
                entry->name->text);
    }
}

bool raise_number(const struct metadata_node *map, const char *key, uint64_t least)
{
    struct metadata_node *node = metadata_find(map, key);
    if (!node || node->kind > METADATA_UNSIGNED || node->number >= least)
        return false;
    node->number = least;
    return true;
}

/* The metadata counts the reserved SGPRs and the AGPRs in. Returns whether it changed. */
static bool raise_entry(const struct raised_kernel *raised, const struct metadata_node *entry, uint32_t added)
{
    static const char stack_key[] = ".private_segment_fixed_size";
    const struct demand *demand = &raised->demand;
    bool changed = raise_number(entry, ".agpr_count", demand->agprs);
    const uint64_t stated = (uint64_t)metadata_number(entry, ".agpr_count"),
                   agprs = stated > demand->agprs ? stated : demand->agprs;
    const bool is_unified = agprs && target_has(&raised->info->kernel->target, FEATURE_UNIFIED_VGPRS);
    int64_t reserved = demand->vcc ? VCC_SGPRS : 0;
    if (kernel_allocates_sgprs(raised->info->kernel))
        kernel_reserved_sgprs(raised->info->program, raised->info->kernel, &reserved);
    changed |= raise_number(entry, ".vgpr_count", demand->vgprs);
    changed |=
        raise_number(entry, ".vgpr_count", (is_unified ? round_up(demand->vgprs, ACCUM_GRANULE) : 0) + agprs);
    changed |= raise_number(entry, ".sgpr_count", demand->sgprs + reserved);
    changed |= raise_number(entry, stack_key, (uint64_t)metadata_number(entry, stack_key) + added);
    return changed;
}

bool raise_metadata(struct raiser *raiser, const struct program *program, const struct metadata_node *root)
{
    bool changed = false;
    METADATA_EACH (entry, metadata_find(root, "amdhsa.kernels")) {
        const char *text = metadata_text(entry, ".symbol");
        const struct symbol *descriptor = symbol_named(program, text);
        const struct name *global = names_find(&raiser->demands->graph->globals, text);
        if (global && (!descriptor || descriptor->kind == SYMBOL_UNDEFINED))
            descriptor = global->symbol;
        const uint32_t index = *number_map_at(&raiser->described, (uintptr_t)descriptor);
        const struct raised_kernel *raised = index == NUMBER_ABSENT ? NULL : &raiser->kernels.at[index];
        if (raised && raised->demand.is_managed)
            changed |= raise_entry(raised, entry,
                                   raised->info->program == program ? raised->new_stack_bytes
                                                                    : raised->demand.stack_bytes);
    }
    return changed;
}

static struct raiser new_raiser(struct program *const *programs, size_t count, struct arena *arena)
{
    return (struct raiser){
        .arena = arena, .demands = find_demands(programs, count, arena), .described.arena = arena};
}

void raise_sizes(struct program *program)
{
    struct arena *arena = arena_child(&program->job->arena);
    struct raiser raiser = new_raiser(&program, 1, arena);
    const struct kernel_info *infos = find_kernel_infos(program, arena);
    for (uint32_t i = 0; i < program->kernels.count; i++)
        raise_descriptor(&raiser, &infos[i], 0);
    refuse_data_descriptors(&raiser, program);
    for (uint32_t block = 0; block < metadata_block_count(program); block++)
        raise_metadata(&raiser, program, metadata_block(program, block));
    raise_graphics_sizes(program, raiser.demands);
    record_demands(program, raiser.demands);
    arena_reset(arena);
}

/* The entry's offset is still a relocation, so its bytes are zero. */
static void raise_input(struct raiser *raiser, const struct program *input, struct program *program)
{
    const struct demands *alone = NULL;
    const struct kernel_info *infos = find_kernel_infos(program, raiser->arena);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        const struct kernel *kernel = infos[i].kernel;
        alone = alone ? alone : find_demands(&program, 1, raiser->arena);
        const struct symbol *stored = input->symbols.at[kernel->descriptor->index];
        const uint32_t given = demand_of(alone, routine_of(alone->graph, kernel->entry)).stack_bytes;
        if (raise_descriptor(raiser, &infos[i], given) && stored->section->bytes)
            kernel_encode(program, kernel, stored->section->bytes + stored->value);
    }
    refuse_data_descriptors(raiser, program);
    refuse_linked_graphics(program, raiser->demands);
}

struct raiser *raise_linked_sizes(struct program *const *inputs, struct program *const *programs,
                                  size_t count, struct arena *arena)
{
    bool has_managed = false;
    for (size_t i = 0; i < count; i++)
        has_managed |= has_managed_code(programs[i]);
    if (count < 2 || !has_managed)
        return NULL;
    struct raiser raiser = new_raiser(programs, count, arena);
    for (size_t i = 0; i < count; i++)
        raise_input(&raiser, inputs[i], programs[i]);
    return arena_copy(arena, &raiser, sizeof raiser);
}
