/* A program and its list of sections. */
#include "program/program.h"

#include "base/bisect.h"

struct program *program_new(struct job *job, const char *path, const struct target *target)
{
    struct program *program = ARENA_NEW(&job->arena, struct program);
    program->job = job;
    program->path = path;
    program->target = *target;
    program->names.arena = &job->arena;
    return program;
}

struct section *program_add_section(struct program *program, struct name *name, uint32_t type, uint64_t flags)
{
    struct section *section = ARENA_NEW(&program->job->arena, struct section);
    *section = (struct section){.name = name,
                                .type = type,
                                .flags = flags,
                                .alignment = strcmp(name->text, ".text") == 0 ? sizeof(uint32_t) : 1,
                                .namesake = name->section,
                                .index = program->sections.count};
    name->section = section;
    *VEC_PUSH(&program->job->arena, &program->sections) = section;
    return section;
}

struct section *program_find_section(const struct program *program, const char *name)
{
    VEC_EACH (section, &program->sections) {
        if (strcmp((*section)->name->text, name) == 0)
            return *section;
    }
    return NULL;
}

bool program_refuse_size(struct program *program, location where)
{
    if (program->too_large)
        return false;
    struct diags *diags = &program->job->diags;
    program->too_large = true;
    diag_error(diags, where, "the output is too large: one source may make %d MiB, from %d statements",
               MAX_PROGRAM_BYTES >> 20, MAX_PROGRAM_ITEMS);
    diags_end(diags);
    return false;
}

const char *relocation_name(unsigned type)
{
    static const char *const names[] = {
        [RELOC_NONE] = "R_AMDGPU_NONE",
        [RELOC_ABS32_LO] = "R_AMDGPU_ABS32_LO",
        [RELOC_ABS32_HI] = "R_AMDGPU_ABS32_HI",
        [RELOC_ABS64] = "R_AMDGPU_ABS64",
        [RELOC_REL32] = "R_AMDGPU_REL32",
        [RELOC_REL64] = "R_AMDGPU_REL64",
        [RELOC_ABS32] = "R_AMDGPU_ABS32",
        [RELOC_GOTPCREL] = "R_AMDGPU_GOTPCREL",
        [RELOC_GOTPCREL32_LO] = "R_AMDGPU_GOTPCREL32_LO",
        [RELOC_GOTPCREL32_HI] = "R_AMDGPU_GOTPCREL32_HI",
        [RELOC_REL32_LO] = "R_AMDGPU_REL32_LO",
        [RELOC_REL32_HI] = "R_AMDGPU_REL32_HI",
        [RELOC_RELATIVE64] = "R_AMDGPU_RELATIVE64",
        [RELOC_REL16] = "R_AMDGPU_REL16",
    };
    return type < COUNT_OF(names) ? names[type] : NULL;
}

const struct item *first_item_from(const struct section *section, int64_t offset)
{
    uint32_t low = 0;
    BISECT(low, section->items.count, i, section->items.at[i].offset < offset);
    return section->items.at + low;
}
