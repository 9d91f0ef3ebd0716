/* Subsection 0 is the section itself. Any other is a stand-in with the section's name, flags and index, which
 * the program does not list. So nothing after the parser knows of subsections. */
#include <stdlib.h>

#include "parser/directives/section.h"
#include "program/managed.h"

struct subsection {
    struct section stand_in;
    uint32_t number;
};

static struct section *whole_of(const struct program *program, const struct section *part)
{
    return program->sections.at[part->index];
}

struct section *subsection_of(struct parser *parser, struct section *section, uint32_t number)
{
    struct arena *arena = &parser->program->job->arena;
    section = whole_of(parser->program, section);
    if (!number)
        return section;
    parser->subsection_places.arena = arena;
    uint32_t *place = number_map_at(&parser->subsection_places, (uint64_t)section->index << 32 | number);
    if (*place == NUMBER_ABSENT) {
        *place = parser->subsections.count;
        struct subsection added = {*section, number};
        memset(&added.stand_in.items, 0, sizeof added.stand_in.items);
        added.stand_in.size = 0;
        added.stand_in.fragment = 1; /* its start, and so any gap in it, is not known yet */
        *VEC_PUSH(arena, &parser->subsections) = arena_copy(arena, &added, sizeof added);
    }
    return &parser->subsections.at[*place]->stand_in;
}

static int compare_numbers(const void *one, const void *other)
{
    const struct subsection *const *first = one, *const *second = other;
    return ((*first)->number > (*second)->number) - ((*first)->number < (*second)->number);
}

static void join(struct program *program, const struct section *part)
{
    struct section *whole = whole_of(program, part);
    program->item_count -= part->items.count;
    if (part->alignment > whole->alignment)
        whole->alignment = part->alignment;
    VEC_EACH (item, &part->items) {
        if (item->kind == ITEM_LABEL) {
            item->label->section = whole;
            item->label->value = whole->size;
            item->label->fragment = whole->fragment;
        }
        section_append(program, whole, item);
    }
}

void join_subsections(struct parser *parser)
{
    struct program *program = parser->program;
    if (!parser->subsections.count)
        return;
    VEC_EACH (managed, &program->managed) {
        if ((*managed)->section != whole_of(program, (*managed)->section))
            diag_error(parser->diags, (*managed)->begin->where, "a managed function must be in subsection 0");
    }
    qsort(parser->subsections.at, parser->subsections.count, sizeof(struct subsection *), compare_numbers);
    VEC_EACH (subsection, &parser->subsections)
        join(program, &(*subsection)->stand_in);
}
