#include "program/kernel/info.h"

#include "base/prefix.h"

int64_t kernel_field(const struct kernel_info *info, enum descriptor_field field)
{
    int64_t value = 0;
    return kernel_value(info->program, info->kernel, field, &value) ? (uint32_t)value : 0;
}

unsigned kernel_wave_size(const struct kernel_info *info)
{
    return kernel_field(info, KD_WAVEFRONT_SIZE32) ? 32 : 64;
}

struct symbol *symbol_named(const struct program *program, const char *text)
{
    const struct name *name = names_find(&program->names, text);
    return name ? name->symbol : NULL;
}

size_t described_name_length(const struct symbol *symbol)
{
    const size_t suffix = strlen(DESCRIPTOR_SUFFIX), length = symbol->name ? symbol->name->length : 0;
    return length > suffix && strcmp(symbol->name->text + length - suffix, DESCRIPTOR_SUFFIX) == 0
               ? length - suffix
               : 0;
}

struct symbol *descriptor_for(const struct program *program, const struct symbol *entry)
{
    return symbol_named(program,
                        arena_format(&program->job->arena, "%s" DESCRIPTOR_SUFFIX, entry->name->text));
}

const char *hidden_argument_kind(const struct metadata_node *argument)
{
    static const char hidden[] = "hidden_";
    const char *kind = metadata_text(argument, ".value_kind");
    return starts_with(kind, hidden) ? kind + strlen(hidden) : NULL;
}

struct kernel_info *find_kernel_infos(struct program *program, struct arena *arena)
{
    struct kernel_info *infos = ARENA_ARRAY(arena, struct kernel_info, program->kernels.count);
    struct kernel_info **of_descriptor = ARENA_ARRAY(arena, struct kernel_info *, program->symbols.count);
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        struct kernel *kernel = program->kernels.at[i];
        infos[i] = (struct kernel_info){program, kernel, kernel->entry->name->text, NULL};
        of_descriptor[kernel->descriptor->index] = &infos[i];
    }
    for (uint32_t block = 0; block < metadata_block_count(program); block++) {
        METADATA_EACH (entry, metadata_find(metadata_block(program, block), "amdhsa.kernels")) {
            const struct symbol *descriptor = symbol_named(program, metadata_text(entry, ".symbol"));
            struct kernel_info *info = descriptor ? of_descriptor[descriptor->index] : NULL;
            if (info && !info->metadata)
                info->metadata = entry;
        }
    }
    return infos;
}

bool read_kernel_info(struct program *program, struct symbol *descriptor, struct kernel_info *info)
{
    const size_t length = descriptor ? described_name_length(descriptor) : 0;
    if (!length || descriptor->kind != SYMBOL_LABEL || descriptor->type != STT_OBJECT ||
        !descriptor->section->bytes || descriptor->value < 0 ||
        descriptor->value > (int64_t)descriptor->section->size - DESCRIPTOR_SIZE)
        return false;
    struct arena *arena = &program->job->arena;
    *info = (struct kernel_info){program, ARENA_ARRAY(arena, struct kernel, 1),
                                 arena_format(arena, "%.*s", (int)length, descriptor->name->text), NULL};
    *info->kernel = (struct kernel){.entry = descriptor, .descriptor = descriptor, .target = program->target};
    kernel_from_bytes(program, info->kernel, descriptor->section->bytes + descriptor->value);
    return true;
}
