/* The `.note` section of a code object.
 *
 * The inputs' metadata is joined into one note. Given several, HIP loses the kernels of all but the first
 * as soon as two of them list printf formats. */
#include "elf/link/link.h"
#include "elf/note.h"

/* An input's section, less the metadata. */
struct remainder {
    struct piece *piece;
    struct buffer notes;
};

struct found_notes {
    VEC(struct description) metadata;
    VEC(struct remainder) remainders;
};

static void find_metadata(struct link *link, struct piece *piece, struct found_notes *found)
{
    const struct section *section = piece->section;
    const uint32_t earlier = found->metadata.count;
    struct buffer others = {.arena = link->arena};
    struct note note;
    uint32_t at = 0;
    for (; at < section->size && note_parse(section->bytes + at, section->size - at, &note);
         at += note.size) {
        const struct metadata_node *root = note_metadata(link->arena, &note);
        if (root && root->kind == METADATA_MAP)
            *VEC_PUSH(link->arena, &found->metadata) = (struct description){root, piece->input};
        else
            buffer_add(&others, section->bytes + at, note.size);
    }
    if (at < section->size || section->relocations.count)
        found->metadata.count = earlier; /* written by hand, and not ours to rearrange */
    else
        *VEC_PUSH(link->arena, &found->remainders) = (struct remainder){piece, others};
}

/* The notes of a single input stay as they were written, if HIP can read them so. */
static bool needs_joining(const struct found_notes *found)
{
    uint32_t printf_lists = 0;
    VEC_EACH (each, &found->metadata) {
        printf_lists += metadata_find(each->node, "amdhsa.printf") != NULL;
        if (each->input != found->metadata.at[0].input)
            return true;
    }
    return printf_lists > 1;
}

void link_join_notes(struct link *link)
{
    /* Even if it stays empty: some releases of ROCr crash on a file without the section. */
    struct piece *joined =
        link_own_piece(link, ".note", SHT_NOTE, link->file.target.os == OS_AMDHSA ? SHF_ALLOC : 0);
    joined->section->alignment = NOTE_ALIGNMENT;
    *VEC_PUSH(link->arena, &link->own_pieces) = joined;
    if (link->file.target.os == OS_AMDPAL)
        return;

    struct found_notes found = {0};
    VEC_EACH (input, &link->inputs) {
        for (uint32_t index = 0; index < input->program->sections.count; index++) {
            if (holds_our_notes(input->pieces[index].section))
                find_metadata(link, &input->pieces[index], &found);
        }
    }
    if (!needs_joining(&found)) {
        VEC_EACH (root, &found.metadata)
            link_check_formats(link, root);
        return;
    }
    VEC_EACH (remainder, &found.remainders)
        link_set_contents(link, remainder->piece, &remainder->notes);
    const struct metadata_node root = link_join_metadata(link, found.metadata.at, found.metadata.count);
    struct buffer note = {.arena = link->arena};
    metadata_write_note(&root, &note);
    link_set_contents(link, joined, &note);
}
