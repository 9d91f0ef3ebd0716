/* The `.note` section of a code object.
 *
 * The inputs' metadata is joined into one note. Given several, HIP loses the kernels of all but the first
 * as soon as two of them list printf formats. */
#include "elf/link.h"
#include "elf/note.h"
#include "program/metadata.h"

/* A weak or COMDAT kernel is described by each input that has it, but only one of them supplies it. */
static bool is_supplied_by(struct link *link, const struct metadata_node *kernel, const struct input *input)
{
    const struct metadata_node *name = metadata_find(kernel, ".symbol");
    const struct link_symbol *symbol =
        name && name->kind == METADATA_STRING ? link_find_global(link, name->text) : NULL;
    return !symbol || symbol->symbol.kind == SYMBOL_UNDEFINED || symbol->input == input;
}

static struct metadata_node *supplied_metadata(struct link *link, const struct input *input)
{
    struct metadata_node *root = arena_copy(link->arena, input->program->metadata, sizeof *root);
    if (root->kind == METADATA_MAP)
        root->entries = arena_copy(link->arena, root->entries, root->count * sizeof *root->entries);
    struct metadata_node *kernels = metadata_find(root, "amdhsa.kernels");
    if (!kernels || kernels->kind != METADATA_ARRAY)
        return root;
    const struct metadata_node all = *kernels;
    kernels->items = ARENA_ARRAY(link->arena, struct metadata_node, all.count);
    kernels->count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (is_supplied_by(link, &all.items[i], input))
            kernels->items[kernels->count++] = all.items[i];
    }
    return root;
}

static void set_contents(struct piece *piece, const struct buffer *contents)
{
    piece->section->bytes = (uint8_t *)contents->data;
    piece->section->size = (uint32_t)contents->size;
}

static void remove_metadata(struct link *link, struct piece *piece)
{
    const struct section *section = piece->section;
    struct buffer others = {.arena = link->arena};
    struct note note;
    uint32_t at = 0;
    for (; at < section->size && note_parse(section->bytes + at, section->size - at, &note);
         at += note.size) {
        if (!note.is_metadata)
            buffer_add(&others, section->bytes + at, note.size);
    }
    if (at < section->size || section->relocations.count)
        return; /* written by hand, and not ours to rearrange */
    piece->section = arena_copy(link->arena, section, sizeof *section);
    set_contents(piece, &others);
}

static void join_metadata(struct link *link, struct piece *joined)
{
    VEC(struct metadata_node *) trees = {0};
    VEC_EACH (input, &link->inputs) {
        if (!input->program->metadata)
            continue;
        *VEC_PUSH(link->arena, &trees) = supplied_metadata(link, input);
        for (uint32_t index = 0; index < input->program->sections.count; index++) {
            if (holds_our_notes(input->pieces[index].section))
                remove_metadata(link, &input->pieces[index]);
        }
    }
    struct buffer note = {.arena = link->arena};
    metadata_write_note(notes_merge(link->arena, trees.at, trees.count), &note);
    set_contents(joined, &note);
}

void link_join_notes(struct link *link)
{
    /* Even if it stays empty: some releases of ROCr crash on a file without the section. */
    struct piece *piece =
        link_own_piece(link, ".note", SHT_NOTE, link->image.target.os == OS_AMDHSA ? SHF_ALLOC : 0);
    piece->section->alignment = NOTE_ALIGNMENT;
    *VEC_PUSH(link->arena, &link->own_pieces) = piece;

    uint32_t described = 0;
    VEC_EACH (input, &link->inputs)
        described += input->program->metadata != NULL;
    if (described > 1)
        join_metadata(link, piece);
}
