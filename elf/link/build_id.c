/* The note by which debuggers and caches tell one build from another. */
#define _DEFAULT_SOURCE /* NOLINT: for getentropy */

#include <errno.h>
#include <sha1.h>
#include <unistd.h>

#include "elf/link/link.h"
#include "elf/note.h"

static const char section_name[] = ".note.gnu.build-id";
enum { ID_OFFSET = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU };

/* A listing of an earlier build brings that build's note along. */
static void discard_earlier_ids(struct link *link)
{
    VEC_EACH (input, &link->inputs) {
        for (uint32_t index = 0; index < input->program->sections.count; index++)
            input->pieces[index].discarded |=
                strcmp(input->pieces[index].section->name->text, section_name) == 0;
    }
}

void link_add_build_id(struct link *link, const struct build_id *id)
{
    if (id->style == BUILD_ID_NONE)
        return;
    discard_earlier_ids(link);
    struct buffer note = {.arena = link->arena};
    const uint32_t header[] = {sizeof ELF_NOTE_GNU, id->size, NT_GNU_BUILD_ID};
    for (size_t at = 0; at < sizeof header; at++)
        buffer_add_char(&note, (char)(header[at / 4] >> at % 4 * 8));
    buffer_add(&note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
    const size_t room = round_up(id->size, NOTE_ALIGNMENT);
    buffer_add(&note, arena_zeroed(link->arena, room, 1), room);

    link->build_id = link_own_piece(link, section_name, SHT_NOTE, SHF_ALLOC);
    link->build_id->section->alignment = NOTE_ALIGNMENT;
    link_set_contents(link, link->build_id, &note);
    *VEC_PUSH(link->arena, &link->own_pieces) = link->build_id;
}

bool link_fill_build_id(struct link *link, const struct build_id *id, char *file, size_t size)
{
    if (id->style == BUILD_ID_NONE)
        return true;
    char *field =
        file + link->build_id->output->section->header.sh_offset + link->build_id->offset + ID_OFFSET;
    if (id->style == BUILD_ID_RANDOM)
        return getentropy(field, id->size) == 0 ||
               diag_error(&link->job->diags, NO_LOCATION, "cannot make a random build ID: %s",
                          strerror(errno));
    uint8_t digest[SHA1_DIGEST_LENGTH];
    if (id->style == BUILD_ID_HASH) {
        SHA1_CTX hash;
        SHA1Init(&hash);
        SHA1Update(&hash, (const uint8_t *)file, size);
        SHA1Final(digest, &hash);
    }
    memcpy(field, id->style == BUILD_ID_HASH ? digest : id->bytes, id->size);
    return true;
}
