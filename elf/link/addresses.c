/* Do the sections that state an address, as those of a listing may, still fit there? */
#include <inttypes.h>
#include <stdlib.h>

#include "elf/link/link.h"

static bool refuse(struct link *link, const struct piece *piece, const char *why)
{
    struct diags *diags = &link->job->diags;
    const struct section *section = piece->section;
    diag_error(diags, section->where, "section '%s' of '%s' cannot keep its address %#" PRIx64 ": %s",
               section->name->text, piece->input->program->path, section->stated_address, why);
    diag_note(diags, NO_LOCATION,
              "a number in the file may be a distance between sections; if none is, or once each is written "
              "with labels, delete every .section_address");
    return false;
}

static bool anchor_output(struct link *link, struct output *output, const struct piece *piece)
{
    const uint64_t stated = piece->section->stated_address, start = stated - piece->offset;
    if (stated <= piece->offset || (output->anchor && output->stated_address != start))
        return refuse(link, piece, "it follows another section of its name");
    if (start % output->section->header.sh_addralign)
        return refuse(link, piece,
                      arena_format(link->arena, "it needs an alignment of %" PRIu64,
                                   output->section->header.sh_addralign));
    if (!output->anchor) {
        output->anchor = piece;
        output->stated_address = start;
        *VEC_PUSH(link->arena, &link->anchored) = output;
    }
    return true;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct output *a = *(struct output *const *)left, *b = *(struct output *const *)right;
    if (a->stated_address != b->stated_address)
        return a->stated_address < b->stated_address ? -1 : 1;
    return strcmp(a->section->name, b->section->name);
}

bool link_gather_addresses(struct link *link)
{
    VEC_EACH (output, &link->outputs) {
        VEC_EACH (piece, &(*output)->pieces) {
            if ((*piece)->section->stated_address && (*piece)->section->size &&
                !anchor_output(link, *output, *piece))
                return false;
        }
    }
    if (link->anchored.count)
        qsort(link->anchored.at, link->anchored.count, sizeof(struct output *), compare_addresses);
    for (uint32_t i = 1; i < link->anchored.count; i++) {
        const struct output *before = link->anchored.at[i - 1], *output = link->anchored.at[i];
        const uint64_t end = before->stated_address + before->section->header.sh_size;
        if (end > output->stated_address)
            return refuse(link, output->anchor,
                          arena_format(link->arena, "'%s' before it is %" PRIu64 " bytes too long",
                                       before->section->name, end - output->stated_address));
    }
    return true;
}
