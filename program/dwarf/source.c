/* For -g: the line that each instruction came from. */
#include "program/dwarf/dwarf.h"

struct row_finder {
    struct program *program;
    struct sources *sources;
    struct names paths; /* a file's number is 1 + its path's */

    /* Of the last instruction, since the next is likely to have the same. */
    const struct source *source;
    location call; /* the outermost macro call or repetition around it, or NO_LOCATION */
    const char *path;
    uint32_t file;
};

static void enter_file(struct row_finder *finder, const char *path)
{
    finder->path = path;
    finder->file = names_intern_string(&finder->paths, path)->number + 1;
    if (finder->file > finder->program->debug->files.count)
        debug_add_file(finder->program, &(struct debug_file){.number = finder->file,
                                                             .directory = "",
                                                             .name = *path ? path : "-",
                                                             .is_found = true});
}

static void enter_source(struct row_finder *finder, const struct source *source)
{
    finder->source = source;
    finder->call = NO_LOCATION;
    for (const struct source *each = source; each->parent;
         each = sources_find(finder->sources, each->parent)) {
        if (each->kind == SOURCE_EXPANSION)
            finder->call = each->parent;
    }
}

/* As in llvm-mc, all that a macro makes belongs to the line that called it. */
static struct line_position position_of(struct row_finder *finder, location where)
{
    const struct source *source = sources_find(finder->sources, where);
    if (source != finder->source)
        enter_source(finder, source);
    struct place place = sources_place(finder->sources, finder->call ? finder->call : where);
    if (place.file != finder->path)
        enter_file(finder, place.file);
    return (struct line_position){.file = finder->file, .line = place.line, .is_statement = true};
}

line_sequences dwarf_source_rows(struct program *program)
{
    struct arena *arena = &program->job->arena;
    struct row_finder finder = {.program = program, .sources = &program->job->sources, .paths.arena = arena};
    line_sequences sequences = {0};
    enter_file(&finder, program->path);
    VEC_EACH (section, &program->sections) {
        struct line_sequence sequence = {.section = *section, .end = (*section)->size};
        VEC_EACH (item, &(*section)->items) {
            if (item->kind == ITEM_INSTRUCTION && item->where)
                *VEC_PUSH(arena, &sequence.rows) =
                    (struct line_row){item->offset, position_of(&finder, item->where)};
        }
        if (sequence.rows.count)
            *VEC_PUSH(arena, &sequences) = sequence;
    }
    return sequences;
}
