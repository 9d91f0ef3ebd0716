/* Finds each kernel's metadata and code. */
#include "passes/checks/launch.h"

#include "passes/flow/extents.h"

int64_t launch_field(const struct launch *launch, enum descriptor_field field)
{
    int64_t value = 0;
    return kernel_value(launch->program, launch->kernel, field, &value) ? (uint32_t)value : 0;
}

unsigned launch_wave_size(const struct launch *launch)
{
    return launch_field(launch, KD_WAVEFRONT_SIZE32) ? 32 : 64;
}

void note_field(const struct launch *launch, enum descriptor_field field)
{
    if (!launch->kernel->where) {
        diag_note(launch->diags, NO_LOCATION, "in %s, the descriptor of '%s' has %s %" PRId64,
                  launch->program->path, launch->name, directive_of(field), launch_field(launch, field));
        return;
    }
    diag_note(launch->diags, kernel_where(launch->kernel, field),
              launch->kernel->settings[field].expr ? "%s is %" PRId64 " here"
                                                   : "this descriptor leaves out %s, which makes it %" PRId64,
              directive_of(field), launch_field(launch, field));
}

static void attach_metadata(const struct launches *launches, const struct program *program,
                            const struct metadata_node *root)
{
    METADATA_EACH (entry, metadata_find(root, "amdhsa.kernels")) {
        const struct name *name = names_find(&program->names, metadata_text(entry, ".symbol"));
        struct launch *launch = name && name->symbol ? launches->of_symbol[name->symbol->index] : NULL;
        if (!launch || launch->metadata || launch->kernel->descriptor != name->symbol)
            continue;
        launch->metadata = entry;
    }
}

static void measure_code(struct launch *launch, const struct extent *extent)
{
    launch->first = extent->section->items.at + extent->first_item;
    launch->end = extent->section->items.at + extent->end_item;
    EACH_INSTRUCTION (item, launch)
        usage_add(&launch->usage, item);
}

struct launches find_launches(struct program *program, struct arena *arena)
{
    struct launches launches = {.of_symbol = ARENA_ARRAY(arena, struct launch *, program->symbols.count)};
    VEC_RESERVE(arena, &launches.all, program->kernels.count);
    VEC_EACH (kernel, &program->kernels) {
        struct launch *launch = VEC_PUSH(arena, &launches.all);
        *launch = (struct launch){.program = program,
                                  .diags = &program->job->diags,
                                  .kernel = *kernel,
                                  .name = (*kernel)->entry->name->text};
        launches.of_symbol[(*kernel)->entry->index] = launches.of_symbol[(*kernel)->descriptor->index] =
            launch;
    }
    for (uint32_t block = 0; block < metadata_block_count(program); block++)
        attach_metadata(&launches, program, metadata_block(program, block));

    const struct extents extents = find_extents(program, arena);
    const struct launch **measured = ARENA_ARRAY(arena, const struct launch *, extents.all.count);
    VEC_EACH (launch, &launches.all) {
        const struct symbol *entry = launch->kernel->entry;
        launch->has_code = entry->kind == SYMBOL_LABEL && entry->section->items.count;
        const struct extent *extent = extent_at(&extents, entry);
        /* An empty kernel shares its address with whatever follows it. */
        if (!launch->has_code || !extent || (entry->size_expr && !entry->size))
            continue;
        const struct launch **twin = &measured[extent - extents.all.at];
        if (!*twin) {
            *twin = launch;
            measure_code(launch, extent);
        }
        launch->first = (*twin)->first;
        launch->end = (*twin)->end;
        launch->usage = (*twin)->usage;
    }
    return launches;
}
