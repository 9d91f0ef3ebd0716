/* A program and its sections, as they grow. */
#include "program/program.h"

#include "base/bisect.h"
#include "program/layout.h"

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

/* NULL if the program has no room for it. The most frequent kinds are then filled in where they lie. */
static inline struct item *add_item(struct program *program, struct section *section, uint64_t size,
                                    location where)
{
    if (section->size + size > section_size_limit(section) || program->item_count == MAX_PROGRAM_ITEMS) {
        program_refuse_size(program, where);
        return NULL;
    }
    section->size += (uint32_t)size;
    program->item_count++;
    return VEC_PUSH(&program->job->arena, &section->items);
}

void section_append(struct program *program, struct section *section, const struct item *item)
{
    const uint32_t offset = section->size;
    struct item *added = add_item(program, section, item_size(item, offset), item->where);
    if (!added)
        return;
    *added = *item;
    added->offset = offset;
    if (item->kind == ITEM_ALIGN && item->align.boundary > section->alignment)
        section->alignment = item->align.boundary;
    /* A gap is certain for as long as everything before it is. */
    if (item_is_flexible(program, item) || (item->kind == ITEM_ALIGN && section->fragment))
        section->fragment++;
}

void section_append_instruction(struct program *program, struct section *section,
                                const struct instruction *instruction, struct expr *expr, location where)
{
    const uint32_t offset = section->size;
    struct item *added = add_item(program, section, instruction->size, where);
    if (!added)
        return;
    *added = (struct item){expr, where, offset, ITEM_INSTRUCTION, .instruction = *instruction};
    section->fragment += item_is_flexible(program, added);
}

/* Messages name a line of data only in code, and in a section that can hold none. */
static struct item *joinable_bytes(const struct program *program, const struct section *section)
{
    if (!program->joins_data || section->flags & SHF_EXECINSTR || section->type == SHT_NOBITS ||
        !section->items.count)
        return NULL;
    return VEC_LAST(&section->items)->kind == ITEM_BYTES ? VEC_LAST(&section->items) : NULL;
}

void section_append_bytes(struct program *program, struct section *section, const void *data, size_t size,
                          location where)
{
    enum { MOST_ROOM = 4096 };
    const uint32_t offset = section->size;
    if (size > MAX_PROGRAM_BYTES || offset + size > section_size_limit(section)) {
        program_refuse_size(program, where);
        return;
    }
    struct item *last = joinable_bytes(program, section);
    if (last && size && size <= last->bytes.room) {
        memcpy((uint8_t *)last->bytes.data + last->bytes.size, data, size);
        last->bytes.size += (uint32_t)size;
        last->bytes.room -= (uint32_t)size;
        section->size += (uint32_t)size;
        return;
    }
    const uint32_t room = !last ? 0 : last->bytes.size < MOST_ROOM / 2 ? 2 * last->bytes.size : MOST_ROOM;
    struct item *added = size ? add_item(program, section, size, where) : NULL;
    if (added)
        *added = (struct item){NULL, where, offset, ITEM_BYTES,
                               .bytes = {memcpy(arena_alloc(&program->job->arena, size + room), data, size),
                                         (uint32_t)size, room}};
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
