/* The members of an archive. libelf reads the usual kind, but not a thin one. */
#include "elf/archive.h"

#include <ar.h>
#include <stdlib.h>

#include "base/prefix.h"
#include "elf/bundle/bundle.h"
#include "elf/file.h"

#define THIN_MAGIC "!<thin>\n"
#define BSD_NAME "#1/" /* and the length of the real one, which starts the member */

struct archive {
    struct search search;
    struct span file;
    member_list *members;
    Elf *elf, *member;
    bool sound;
};

bool is_archive(const void *data, size_t size)
{
    struct span file = {data, size};
    return span_starts_with(file, ARMAG) || span_starts_with(file, THIN_MAGIC);
}

static bool report_unreadable(const struct archive *archive, size_t offset)
{
    return search_corrupt(&archive->search, "the member at %#zx cannot be read; is it truncated?", offset);
}

static bool list_member(struct archive *archive, size_t *end)
{
    struct arena *arena = &archive->search.job->arena;
    size_t start = (size_t)elf_getbase(archive->member), size = 0;
    elf_rawfile(archive->member, &size);
    if (start > archive->file.size || size > archive->file.size - start)
        return search_corrupt(&archive->search, "a member reaches past the end; is it truncated?");
    const Elf_Arhdr *header = elf_getarhdr(archive->member);
    const char *name = header && header->ar_name ? header->ar_name : "";
    *end = start + size;
    if (header && starts_with(header->ar_rawname, BSD_NAME)) {
        const size_t length = strtoul(header->ar_rawname + strlen(BSD_NAME), NULL, 10);
        if (length > size)
            return report_unreadable(archive, start - sizeof(struct ar_hdr));
        name = arena_string(arena, (const char *)archive->file.data + start, length);
        start += length;
        size -= length;
    }
    if (*name == '/' || starts_with(name, "__.SYMDEF")) /* the index, or the table of names */
        return true;
    const char *path = arena_format(arena, "%s(%.255s)", archive->search.path, name);
    *VEC_PUSH(arena, archive->members) = (struct member){path, archive->file.data + start, size};
    return true;
}

static void list_members(void *context)
{
    struct archive *archive = context;
    size_t end = SARMAG;
    for (Elf_Cmd next = ELF_C_READ_MMAP; (archive->member = elf_begin(-1, next, archive->elf));) {
        if (!list_member(archive, &end))
            return;
        next = elf_next(archive->member);
        elf_end(archive->member);
    }
    archive->sound = round_up(end, 2) >= archive->file.size || report_unreadable(archive, end);
}

static bool list_usual(struct archive *archive)
{
    struct job *job = archive->search.job;
    libelf_start();
    archive->elf = elf_memory((char *)archive->file.data, archive->file.size);
    if (!archive->elf) {
        libelf_check_memory(job);
        return search_corrupt(&archive->search, "it cannot be read as an archive: %s", elf_errmsg(-1));
    }
    bool had_memory = arena_try(&job->arena, list_members, archive);
    elf_end(archive->member);
    elf_end(archive->elf);
    if (!had_memory)
        arena_exhausted(&job->arena);
    if (!archive->sound)
        libelf_check_memory(job);
    return archive->sound;
}

static size_t decimal_field(const char *field, size_t width)
{
    char text[sizeof(struct ar_hdr)] = {0};
    memcpy(text, field, width);
    return strtoull(text, NULL, 10);
}

/* `field` is "/OFFSET" into `names`, where each ends in "/\n" and counts from the archive's directory. */
static bool list_thin_member(struct archive *archive, const struct ar_hdr *header, struct span names)
{
    enum { LONGEST_PATH = 4096 };
    const char *path = archive->search.path, *slash = strrchr(path, '/');
    size_t offset = decimal_field(header->ar_name + 1, sizeof header->ar_name - 1);
    if (header->ar_name[0] != '/' || offset >= names.size)
        return false;
    const char *name = (const char *)names.data + offset;
    const char *end =
        memchr(name, '\n', names.size - offset < LONGEST_PATH ? names.size - offset : LONGEST_PATH);
    if (!end || end == name)
        return false;
    int directory = slash && *name != '/' ? (int)(slash + 1 - path) : 0;
    struct arena *arena = &archive->search.job->arena;
    path = arena_format(arena, "%.*s%.*s", directory, path, (int)(end - 1 - name), name);
    *VEC_PUSH(arena, archive->members) = (struct member){.path = path};
    return true;
}

/* Only the index and the table of names have contents. */
static bool list_thin(struct archive *archive)
{
    struct span names = {0};
    for (size_t at = SARMAG; at < archive->file.size;) {
        struct span rest = span_after(archive->file, at);
        const struct ar_hdr *header = (const struct ar_hdr *)rest.data;
        if (rest.size < sizeof *header || memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0)
            return report_unreadable(archive, at);
        const bool is_names = span_starts_with(rest, "// ");
        const bool is_table = is_names || span_starts_with(rest, "/ ") || span_starts_with(rest, "/SYM64/");
        const size_t size = is_table ? decimal_field(header->ar_size, sizeof header->ar_size) : 0;
        if (size > rest.size - sizeof *header || (!is_table && !list_thin_member(archive, header, names)))
            return report_unreadable(archive, at);
        if (is_names)
            names = (struct span){rest.data + sizeof *header, size};
        at += sizeof *header + round_up(size, 2);
    }
    return true;
}

bool archive_list(struct job *job, const char *path, const void *data, size_t size, member_list *members)
{
    struct archive archive = {.search = {.job = job, .path = path}, .file = {data, size}, .members = members};
    return span_starts_with(archive.file, THIN_MAGIC) ? list_thin(&archive) : list_usual(&archive);
}
