/* A block's register counts cover all that it can run in its own source, inserted code included. */
#include "passes/edit/blocks.h"

#include "base/round.h"
#include "passes/edit/sizes.h"
#include "program/kernel/block.h"
#include "program/layout.h"

static void raise_unstated(const struct kernel_info *info, enum descriptor_field field, int64_t least)
{
    if (!info->kernel->block->states[field])
        raise_field(info, field, least);
}

static bool check_countable(const struct kernel_info *info, const struct usage *usage)
{
    const bool *states = info->kernel->block->states;
    const enum descriptor_field missing = !states[KD_NEXT_FREE_VGPR] ? KD_NEXT_FREE_VGPR : KD_NEXT_FREE_SGPR;
    return !usage->indexing || states[missing] ||
           (missing == KD_NEXT_FREE_SGPR && !kernel_allocates_sgprs(info->kernel)) ||
           diag_error(&info->program->job->diags, usage->indexing->where,
                      "this reaches registers by an index, so those of '%s' cannot be counted; write %s in "
                      "its block",
                      info->name, descriptor_rows[missing].directive);
}

static void count_registers(const struct kernel_info *info, const struct usage *usage)
{
    int64_t vgprs = usage->vgprs.count;
    raise_unstated(info, KD_ACCUM_OFFSET, (int64_t)round_up(usage->vgprs.count, ACCUM_GRANULE));
    /* Where the AGPRs have a file of their own, the offset is 0. */
    if (usage->agprs.count && kernel_field(info, KD_ACCUM_OFFSET) + usage->agprs.count > vgprs)
        vgprs = kernel_field(info, KD_ACCUM_OFFSET) + usage->agprs.count;
    raise_unstated(info, KD_NEXT_FREE_VGPR, vgprs);
    raise_unstated(info, KD_NEXT_FREE_SGPR, usage->sgprs.count);
}

static bool has_blocks(const struct program *program)
{
    VEC_EACH (kernel, &program->kernels) {
        if ((*kernel)->block)
            return true;
    }
    return false;
}

bool finish_kernel_blocks(struct program *program)
{
    if (!has_blocks(program))
        return true;
    if (!program_layout(program))
        return false;
    struct arena *arena = arena_child(&program->job->arena);
    struct call_graph *graph = call_graph_new(&program, 1, arena);
    const struct usage *usages = find_usages(graph, POSSIBLE_CALLEES);
    const struct kernel_info *infos = find_kernel_infos(program, arena);
    uint32_t *agprs = ARENA_ARRAY(arena, uint32_t, program->kernels.count);
    bool sound = true;
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        const uint32_t routine = routine_of(graph, infos[i].kernel->entry);
        if (!infos[i].kernel->block || routine == NONE)
            continue;
        count_registers(&infos[i], &usages[routine]);
        agprs[i] = usages[routine].agprs.count;
        sound &= check_countable(&infos[i], &usages[routine]) && kernel_check(program, infos[i].kernel);
    }
    describe_blocks(program, agprs);
    arena_reset(arena);
    return sound;
}
