#include "elf/note.h"

#include "program/metadata/metadata.h"

bool note_parse(const uint8_t *bytes, size_t size, struct note *note)
{
    Elf64_Nhdr header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    Elf_Data words = {
        .d_buf = &header, .d_type = ELF_T_WORD, .d_size = sizeof header, .d_version = EV_CURRENT};
    libelf_start();
    elf64_xlatetom(&words, &words, ELFDATA2LSB);
    uint64_t payload = sizeof header + round_up(header.n_namesz, NOTE_ALIGNMENT);
    if (payload + header.n_descsz > size)
        return false;
    uint64_t end = payload + round_up(header.n_descsz, NOTE_ALIGNMENT);
    *note = (struct note){
        .is_metadata = header.n_type == METADATA_NOTE_TYPE && header.n_namesz == sizeof METADATA_NOTE_OWNER &&
                       memcmp(bytes + sizeof header, METADATA_NOTE_OWNER, sizeof METADATA_NOTE_OWNER) == 0,
        .payload = bytes + payload,
        .payload_size = header.n_descsz,
        .size = (uint32_t)(end < size ? end : size),
    };
    return true;
}

struct metadata_node *note_metadata(struct arena *arena, const struct note *note)
{
    const char *problem = NULL;
    return note->is_metadata ? metadata_read_note(arena, note->payload, note->payload_size, &problem) : NULL;
}

struct metadata_node *notes_merge(struct arena *arena, struct metadata_node *const *trees, size_t count)
{
    if (count <= 1)
        return count ? trees[0] : NULL;
    /* By halves, because each merge copies its lists. */
    size_t half = count / 2;
    return metadata_merge(arena, notes_merge(arena, trees, half),
                          notes_merge(arena, trees + half, count - half));
}

bool notes_read(const struct elf_file *file, struct program *program)
{
    struct arena *arena = &file->job->arena;
    VEC(struct metadata_node *) trees = {0};
    VEC_EACH (each, &program->sections) {
        const struct section *section = *each;
        struct note note;
        for (uint32_t at = 0; holds_our_notes(section) && at < section->size; at += note.size) {
            if (!note_parse(section->bytes + at, section->size - at, &note))
                return elf_file_corrupt(file, "the note at %#x reaches past the end of '.note'", at);
            if (!note.is_metadata)
                continue;
            const char *problem = NULL;
            struct metadata_node *tree = metadata_read_note(arena, note.payload, note.payload_size, &problem);
            if (!tree)
                return elf_file_corrupt(file, "its metadata cannot be read: %s", problem);
            *VEC_PUSH(arena, &trees) = tree;
        }
    }
    struct metadata_node *tree = notes_merge(arena, trees.at, trees.count);
    *(program->target.os == OS_AMDPAL ? &program->pal_metadata : &program->metadata) = tree;
    return true;
}

void notes_edit_metadata(struct program *program,
                         bool (*edit)(void *context, const struct metadata_node *root), void *context)
{
    struct arena *arena = &program->job->arena;
    VEC_EACH (each, &program->sections) {
        struct section *section = *each;
        if (!holds_our_notes(section))
            continue;
        struct buffer edited = {.arena = arena};
        struct note note;
        uint32_t at = 0;
        for (; at < section->size && note_parse(section->bytes + at, section->size - at, &note);
             at += note.size) {
            const struct metadata_node *root = note_metadata(arena, &note);
            if (root && edit(context, root))
                metadata_write_note(root, &edited);
            else
                buffer_add(&edited, section->bytes + at, note.size);
        }
        if (at == section->size && at) {
            section->bytes = (uint8_t *)edited.data;
            section->size = (uint32_t)edited.size;
        }
    }
}
