/* The sections in which a host's ELF file keeps code for GPUs. */
#include <gelf.h>

#include "base/prefix.h"
#include "elf/bundle/bundle.h"

struct host_section {
    const char *name;
    struct span contents;
};

static bool holds_bundles(const char *name)
{
    return strcmp(name, ".hip_fatbin") == 0;
}

static bool holds_offload_binaries(const char *name)
{
    return starts_with(name, ".llvm.offloading");
}

/* An entry's ID follows this in the name of the section that it has to itself. */
static bool holds_entry(const char *name)
{
    return starts_with(name, BUNDLE_MAGIC);
}

/* Counts the sections, and fills `found` if it is given. Takes nothing from the arena, which could jump away
 * from the handle, and so returns what is wrong, or NULL. */
static const char *list_with(Elf *elf, struct span file, struct host_section *found, size_t *count)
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
        struct host_section each = {
            gelf_getshdr(handle, &section) ? elf_strptr(elf, names, section.sh_name) : NULL, {0}};
        if (!each.name || !span_holds(file, each.name))
            return "the name of a section lies outside the string table";
        if (section.sh_type == SHT_NOBITS ||
            !(holds_bundles(each.name) || holds_offload_binaries(each.name) || holds_entry(each.name)))
            continue;
        if (!span_part(file, section.sh_offset, section.sh_size, &each.contents))
            return "a section with GPU code reaches past the end of the file";
        if (found)
            found[*count] = each;
        ++*count;
    }
    return NULL;
}

static bool list_sections(struct search *search, struct span file, struct host_section *found, size_t *count)
{
    Elf *elf = elf_memory((char *)file.data, file.size);
    *count = 0;
    const char *problem = list_with(elf, file, found, count);
    elf_end(elf);
    return !problem || search_corrupt(search, "%s", problem);
}

static bool search_section(struct search *search, const struct host_section *section)
{
    if (holds_bundles(section->name))
        return bundles_search(search, section->contents);
    if (holds_offload_binaries(section->name))
        return offload_binaries_search(search, section->contents);
    return search_contents(search, section->name + strlen(BUNDLE_MAGIC), section->contents);
}

bool host_elf_search(struct search *search, struct span file)
{
    size_t count, claimed = 0;
    if (!list_sections(search, file, NULL, &count))
        return false;
    struct host_section *sections = ARENA_ARRAY(&search->job->arena, struct host_section, count);
    if (!list_sections(search, file, sections, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        claimed += sections[i].contents.size;
        if (claimed > file.size)
            return search_corrupt(search, "its sections with GPU code overlap");
        if (!search_section(search, &sections[i]))
            return false;
    }
    return true;
}
