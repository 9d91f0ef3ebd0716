/* What kind of file it is, and where a host's ELF file or archive keeps its bundles. */
#include <gelf.h>

#include "elf/bundle/bundle.h"
#include "elf/header.h"
#include "elf/object.h"

bool is_binary_input(const void *data, size_t size)
{
    struct span file = {data, size};
    return elf_is_object(data, size) || is_bundle(file) || is_archive(data, size) ||
           span_starts_with(file, BITCODE_MAGIC);
}

/* 0 if the bytes end before it. */
static uint64_t number_at(struct span bytes, size_t offset, size_t width)
{
    uint64_t number = 0;
    struct span field = span_after(bytes, offset < bytes.size ? offset : bytes.size);
    span_take_number(&field, width, &number);
    return number;
}

static bool is_for_gpu(struct span bytes)
{
    return elf_is_object(bytes.data, bytes.size) &&
           number_at(bytes, offsetof(Elf64_Ehdr, e_machine), sizeof(Elf64_Half)) == EM_AMDGPU;
}

const char *code_object_processor(struct span bytes)
{
    uint32_t flags = (uint32_t)number_at(bytes, offsetof(Elf64_Ehdr, e_flags), sizeof(Elf64_Word));
    const struct processor *processor = is_for_gpu(bytes) ? header_processor(flags) : NULL;
    return processor ? processor->name : NULL;
}

static bool list_bare(struct search *search, struct span file)
{
    const char *processor = code_object_processor(file);
    *VEC_PUSH(&search->job->arena, search->found) =
        (struct code_object){.processor = processor ? processor : "", .data = file.data, .size = file.size};
    return true;
}

/* Leaves `fatbin` empty if there is no such section. Takes nothing from the arena, which could jump away from
 * the handle, and so returns what is wrong, or NULL. */
static const char *locate_fatbin(Elf *elf, struct span file, struct span *fatbin)
{
    GElf_Ehdr header;
    size_t names;
    if (!gelf_getehdr(elf, &header))
        return "its ELF header cannot be read";
    if (header.e_shoff && !elf_nextscn(elf, NULL))
        return "its section headers reach past the end of the file; is it truncated?";
    if (elf_getshdrstrndx(elf, &names))
        return "its section names cannot be found";
    for (Elf_Scn *handle = elf_nextscn(elf, NULL); handle; handle = elf_nextscn(elf, handle)) {
        GElf_Shdr section;
        const char *name = gelf_getshdr(handle, &section) ? elf_strptr(elf, names, section.sh_name) : NULL;
        if (!name)
            return "the name of a section lies outside the string table";
        if (strcmp(name, ".hip_fatbin") != 0 || section.sh_type == SHT_NOBITS)
            continue;
        if (section.sh_offset > file.size || section.sh_size > file.size - section.sh_offset)
            return "section '.hip_fatbin' reaches past the end of the file";
        *fatbin = (struct span){file.data + section.sh_offset, section.sh_size};
        break;
    }
    return NULL;
}

static bool search_elf(struct search *search, struct span file)
{
    if (is_for_gpu(file) || file.size < sizeof(Elf64_Ehdr))
        return list_bare(search, file);
    struct span fatbin = {0};
    Elf *elf = elf_memory((char *)file.data, file.size);
    const char *problem = locate_fatbin(elf, file, &fatbin);
    elf_end(elf);
    return problem ? search_corrupt(search, "%s", problem) : bundles_search(search, fatbin);
}

static bool search_members(struct search *search, const member_list *members)
{
    VEC_EACH (member, members) {
        if (elf_is_object(member->data, member->size) &&
            !search_elf(search, (struct span){member->data, member->size}))
            return false;
    }
    return true;
}

static bool search_file(struct search *search, struct span file, const member_list *members)
{
    libelf_start();
    if (elf_is_object(file.data, file.size))
        return search_elf(search, file);
    if (is_archive(file.data, file.size))
        return search_members(search, members);
    if (is_bundle(file))
        return bundles_search(search, file);
    if (span_starts_with(file, BITCODE_MAGIC))
        return list_bare(search, file); /* elf_read explains, as it does for bitcode in a bundle */
    return diag_error(&search->job->diags, NO_LOCATION,
                      "'%s' is %s; expected a code object, an offload bundle, or a host file with HIP code",
                      search->path, file.size ? "not an ELF file or a bundle" : "empty");
}

bool find_code_objects(struct job *job, const char *path, const void *data, size_t size,
                       const member_list *members, code_object_list *found)
{
    struct search search = {.job = job, .path = path, .found = found};
    struct span file = {data, size};
    uint32_t earlier = found->count;
    if (!search_file(&search, file, members)) {
        libelf_check_memory(job);
        return false;
    }
    return found->count > earlier ||
           diag_error(&job->diags, NO_LOCATION, "'%s' holds no code for an AMD GPU: %s", path,
                      is_bundle(file)
                          ? "the bundle has no entry for amdgcn"
                          : "it is for another machine, and has no '.hip_fatbin' section with any");
}
