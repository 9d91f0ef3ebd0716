/* The order in which the checks run. */
#include "passes/checks/checks.h"

#include "passes/checks/checked.h"
#include "passes/checks/words.h"

static void follow_function(struct function *function, void *context)
{
    const struct checked_kernels *kernels = context;
    if (!function->kernel)
        return;
    const struct checked_kernel *checked = kernels->of_symbol[function->kernel->entry->index];
    check_inputs(checked, function);
    check_constant_addresses(checked, function);
    check_paths_end(checked, function);
}

static void check_metadata_block(struct program *program, const struct metadata_node *root,
                                 struct arena *arena)
{
    struct diags *diags = &program->job->diags;
    check_metadata_root(program, root);
    METADATA_EACH (entry, metadata_find(root, "amdhsa.kernels")) {
        check_workgroup_size(diags, entry);
        check_argument_layout(diags, entry, arena);
    }
}

void check_kernels(struct program *program, bool follow_flow)
{
    check_overlaps(program);
    if (!program->kernels.count && !program->metadata)
        return;
    struct arena *arena = arena_child(&program->job->arena);
    const struct section *as_written = follow_flow ? show_words_as_instructions(program, arena) : NULL;
    struct checked_kernels kernels = find_checked_kernels(program, arena);
    VEC_EACH (checked, &kernels.all) {
        check_placement(checked);
        check_limits(checked);
        check_argument_pointer(checked);
        check_last_instruction(checked);
    }
    if (follow_flow && kernels.all.count)
        visit_functions(program, follow_function, &kernels);
    check_usage(program, &kernels, follow_flow, arena);
    VEC_EACH (checked, &kernels.all) {
        if (checked->info.metadata)
            check_metadata_agrees(checked);
    }
    for (uint32_t block = 0; block < metadata_block_count(program); block++)
        check_metadata_block(program, metadata_block(program, block), arena);
    restore_words(program, as_written);
    arena_reset(arena);
}

void check_object(struct program *program)
{
    program->job->diags.shows_only_harm = true;
    check_kernels(program, false);
    check_addresses(program);
    program->job->diags.shows_only_harm = false;
}

void check_linked(struct job *job, struct program *const *programs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (kernel, &programs[i]->kernels)
            check_exports(programs[i], *kernel);
        check_addresses(programs[i]);
    }
    struct arena *arena = arena_child(&job->arena);
    check_names(job, programs, count, arena);
    arena_reset(arena);
}
