/* The notes of a section, and the metadata in them. */
#ifndef ELF_NOTE_H
#define ELF_NOTE_H

#include "elf/file.h"

enum { NOTE_ALIGNMENT = 4 };

struct note {
    bool is_metadata;
    const uint8_t *payload;
    uint32_t payload_size;
    uint32_t size; /* of the whole, with its padding */
};

/* The note at the start of `bytes`. False if it does not end within `size`. */
bool note_parse(const uint8_t *bytes, size_t size, struct note *note);
/* NULL if the note is of another kind, or corrupt. */
struct metadata_node *note_metadata(struct arena *arena, const struct note *note);

/* Other sections of type SHT_NOTE may hold whatever a source put there. */
static inline bool holds_our_notes(const struct section *section)
{
    return section->type == SHT_NOTE && strcmp(section->name->text, ".note") == 0;
}

/* Sets the metadata of `program`, which was read from `file`, from its notes. */
bool notes_read(const struct elf_file *file, struct program *program);
/* Lets `edit` change each tree in the metadata notes of a finished program. It returns whether it did. */
void notes_edit_metadata(struct program *program,
                         bool (*edit)(void *context, const struct metadata_node *root), void *context);
/* One tree for the metadata of several notes. NULL if there is none. */
struct metadata_node *notes_merge(struct arena *arena, struct metadata_node *const *trees, size_t count);

#endif
