/* The `.note` section of a code object. */
#include "elf/link.h"
#include "elf/note.h"

void link_join_notes(struct link *link)
{
    /* Some releases of ROCr crash on a file without one. */
    bool hsa = link->image.target.os == OS_AMDHSA;
    struct piece *piece = link_own_piece(link, ".note", SHT_NOTE, hsa ? SHF_ALLOC : 0);
    piece->section->alignment = 4;
    *VEC_PUSH(link->arena, &link->own_pieces) = piece;
}
