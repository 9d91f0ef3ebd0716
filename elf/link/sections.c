/* Which output each input section goes into, and where in it. */
#include <stdlib.h>

#include "elf/link/link.h"

/* NAME.anything goes into NAME. The first match counts. */
static const char families[][16] = {".text",       ".rodata", ".data.rel.ro", ".data",
                                    ".bss.rel.ro", ".bss",    ".init_array",  ".fini_array"};

enum { KEPT_FLAGS = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR, MERGE_FLAGS = SHF_MERGE | SHF_STRINGS };

static const char *output_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        size_t length = strlen(families[i]);
        if (strncmp(name, families[i], length) == 0 && name[length] == '.')
            return families[i];
    }
    return name;
}

struct output *link_find_output(const struct link *link, const char *name)
{
    const struct name *found = names_find(&link->output_names, name);
    return found ? link->outputs.at[found->number] : NULL;
}

struct piece *link_own_piece(struct link *link, const char *name, uint32_t type, uint64_t flags)
{
    struct piece *piece = ARENA_NEW(link->arena, struct piece);
    piece->section = ARENA_NEW(link->arena, struct section);
    *piece->section = (struct section){
        .name = names_intern_string(&link->own_names, name), .type = type, .flags = flags, .alignment = 1};
    return piece;
}

void link_set_contents(struct link *link, struct piece *piece, const struct buffer *contents)
{
    piece->section = arena_copy(link->arena, piece->section, sizeof *piece->section);
    piece->section->bytes = (uint8_t *)contents->data;
    piece->section->size = (uint32_t)contents->size;
}

static void join_attributes(Elf64_Shdr *header, const struct section *section)
{
    if (header->sh_type != section->type)
        header->sh_type = SHT_PROGBITS;
    if (header->sh_entsize != section->entry_size || (header->sh_flags ^ section->flags) & MERGE_FLAGS) {
        header->sh_entsize = 0;
        header->sh_flags &= KEPT_FLAGS;
    }
    header->sh_flags |= section->flags & KEPT_FLAGS;
    if (header->sh_addralign < section->alignment)
        header->sh_addralign = section->alignment;
}

static struct output *output_for(struct link *link, const struct section *section)
{
    const char *text = section->stated_address ? section->name->text : output_name(section->name->text);
    const struct name *name = names_intern_string(&link->output_names, text);
    if (name->number < link->outputs.count)
        return link->outputs.at[name->number];
    struct output *output = ARENA_NEW(link->arena, struct output);
    output->section =
        elf_file_section_new(link->arena, name->text, section->type, section->flags & MERGE_FLAGS, 1);
    output->section->header.sh_entsize = section->entry_size;
    return *VEC_PUSH(link->arena, &link->outputs) = output;
}

static void assign_to_output(struct link *link, struct piece *piece)
{
    piece->output = output_for(link, piece->section);
    join_attributes(&piece->output->section->header, piece->section);
    *VEC_PUSH(link->arena, &piece->output->pieces) = piece;
}

static void place_at_end(struct piece *piece)
{
    Elf64_Shdr *header = &piece->output->section->header;
    piece->offset = round_up(header->sh_size, piece->section->alignment);
    header->sh_size = piece->offset + piece->section->size;
}

void link_append_piece(struct link *link, struct piece *piece)
{
    assign_to_output(link, piece);
    place_at_end(piece);
}

/* The number in `.init_array.N`. A section without one comes last. */
static unsigned long priority_of(const struct piece *piece)
{
    enum { LAST = 65536 };
    const char *dot = strrchr(piece->section->name->text, '.');
    char *end = NULL;
    unsigned long priority = dot ? strtoul(dot + 1, &end, 10) : 0;
    return dot && dot[1] && !*end ? priority : LAST;
}

static int compare_priorities(const void *left, const void *right)
{
    const struct piece *one = *(struct piece *const *)left, *other = *(struct piece *const *)right;
    if (priority_of(one) != priority_of(other))
        return priority_of(one) < priority_of(other) ? -1 : 1;
    return one->offset < other->offset ? -1 : one->offset > other->offset;
}

static void sort_by_priority(struct output *output)
{
    for (uint32_t i = 0; i < output->pieces.count; i++)
        output->pieces.at[i]->offset = i; /* so that equals keep their order */
    qsort(output->pieces.at, output->pieces.count, sizeof(struct piece *), compare_priorities);
}

static void place_pieces(struct link *link, struct output *output)
{
    uint32_t type = output->section->header.sh_type;
    if (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY)
        sort_by_priority(output);
    link_merge_constants(link, output);
    VEC_EACH (piece, &output->pieces)
        place_at_end(*piece);
}

static bool is_wanted(const struct piece *piece)
{
    const struct section *section = piece->section;
    return !piece->discarded && !(section->flags & SHF_EXCLUDE) &&
           section->type != SHT_LLVM_DEPENDENT_LIBRARIES &&
           strcmp(section->name->text, ".note.GNU-stack") != 0;
}

void link_gather_sections(struct link *link)
{
    VEC_EACH (input, &link->inputs) {
        for (uint32_t index = 0; index < input->program->sections.count; index++) {
            if (is_wanted(&input->pieces[index]))
                assign_to_output(link, &input->pieces[index]);
        }
    }
    VEC_EACH (piece, &link->own_pieces)
        assign_to_output(link, *piece);
    VEC_EACH (output, &link->outputs)
        place_pieces(link, *output);
}

static void copy_pieces(struct link *link, struct output *output)
{
    const struct section *first = output->pieces.at[0]->section;
    uint64_t size = output->section->header.sh_size;
    if (first->bytes && first->size == size && output->pieces.count == 1 && !first->relocations.count) {
        output->bytes = first->bytes; /* nothing will change them */
        return;
    }
    output->bytes = arena_zeroed(link->arena, size, 1);
    VEC_EACH (piece, &output->pieces) {
        const struct section *section = (*piece)->section;
        if (section->bytes)
            memcpy(output->bytes + (*piece)->offset, section->bytes, section->size);
    }
}

void link_copy_sections(struct link *link)
{
    VEC_EACH (each, &link->outputs) {
        struct output *output = *each;
        if (output->section->header.sh_type == SHT_NOBITS)
            continue;
        copy_pieces(link, output);
        output->section->data = output->bytes;
    }
}
