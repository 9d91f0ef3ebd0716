/* What kind of file it is. */
#include "elf/bundle/bundle.h"
#include "elf/header.h"
#include "elf/object.h"

bool is_binary_input(const void *data, size_t size)
{
    struct span file = {data, size};
    return elf_is_object(data, size) || is_bundle(file) || is_archive(data, size) ||
           is_offload_binary(file) || is_windows_program(file) || span_starts_with(file, BITCODE_MAGIC);
}

static bool is_for_gpu(struct span bytes)
{
    return elf_is_object(bytes.data, bytes.size) &&
           span_number_at(bytes, offsetof(Elf64_Ehdr, e_machine), sizeof(Elf64_Half)) == EM_AMDGPU;
}

const char *code_object_processor(struct span bytes)
{
    uint32_t flags = (uint32_t)span_number_at(bytes, offsetof(Elf64_Ehdr, e_flags), sizeof(Elf64_Word));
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

static bool search_elf(struct search *search, struct span file)
{
    return is_for_gpu(file) || file.size < sizeof(Elf64_Ehdr) ? list_bare(search, file)
                                                              : host_elf_search(search, file);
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
    if (is_offload_binary(file))
        return offload_binaries_search(search, file);
    if (is_windows_program(file))
        return windows_program_search(search, file);
    if (span_starts_with(file, BITCODE_MAGIC))
        return list_bare(search, file); /* elf_read explains, as it does for bitcode in a bundle */
    return diag_error(&search->job->diags, NO_LOCATION,
                      "'%s' is %s; expected a code object, an offload bundle, or a host file with HIP code",
                      search->path, file.size ? "not an ELF file or a bundle" : "empty");
}

bool find_code_objects(struct job *job, const char *path, const void *data, size_t size,
                       const member_list *members, struct expansion *expansion, code_object_list *found)
{
    struct search search = {
        .job = job, .path = path, .found = found, .expansions = expansion ? expansion->arena : NULL};
    struct span file = {data, size};
    uint32_t earlier = found->count;
    if (!search_file(&search, file, members)) {
        libelf_check_memory(job);
        return false;
    }
    return found->count > earlier ||
           diag_error(
               &job->diags, NO_LOCATION, "'%s' holds no code for an AMD GPU: %s", path,
               is_bundle(file) || is_offload_binary(file)
                   ? "it has no entry for amdgcn"
                   : "it is for another machine, and has none in '.hip_fatbin' or an offloading section");
}
