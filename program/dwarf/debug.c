/* Collecting a source's files and marks. */
#include "program/dwarf/debug.h"

#include "program/dwarf/dwarf.h"

enum { DEFAULT_DWARF_VERSION = 4 };

const char *const line_flag_names[LINE_FLAG_COUNT] = {"basic_block", "prologue_end", "epilogue_begin"};

struct debug_info *program_debug(struct program *program)
{
    struct arena *arena = &program->job->arena;
    if (!program->debug) {
        program->debug = ARENA_NEW(arena, struct debug_info);
        *program->debug =
            (struct debug_info){.file_places.arena = arena, .is_statement = true, .eh_frame = true};
    }
    return program->debug;
}

unsigned debug_dwarf_version(const struct program *program)
{
    if (program->debug && program->debug->root.name)
        return 5; /* the first to have a file 0 */
    const unsigned asked = program->debug_options.dwarf_version;
    return asked ? asked : DEFAULT_DWARF_VERSION;
}

void debug_add_file(struct program *program, const struct debug_file *file)
{
    struct debug_info *debug = program_debug(program);
    if (file->number == 0) {
        debug->root = *file;
        return;
    }
    uint32_t *place = number_map_at(&debug->file_places, file->number);
    if (*place != NUMBER_ABSENT) {
        diag_error(&program->job->diags, file->where, "there is already a file %u", file->number);
        diag_note(&program->job->diags, debug->files.at[*place].where, "it is declared here");
        return;
    }
    *place = debug->files.count;
    *VEC_PUSH(&program->job->arena, &debug->files) = *file;
}

static struct debug_mark *add_mark(struct program *program, struct section *section, struct debug_mark mark,
                                   location where)
{
    mark.place = program_here(program, section, where);
    struct debug_mark *added = arena_copy(&program->job->arena, &mark, sizeof mark);
    if (!program->too_large)
        VEC_LAST(&section->items)->mark = added;
    return added;
}

static struct debug_mark *add_line_mark(struct program *program, struct section *section,
                                        struct debug_mark mark, location where)
{
    struct debug_info *debug = program_debug(program);
    struct debug_mark *added = add_mark(program, section, mark, where);
    if (!debug->line_runs.count || (*VEC_LAST(&debug->line_runs))->section != section)
        *VEC_PUSH(&program->job->arena, &debug->line_runs) = added->place;
    return added;
}

static bool require_file(struct program *program, uint32_t number, location where)
{
    struct debug_info *debug = program_debug(program);
    if (number ? *number_map_at(&debug->file_places, number) != NUMBER_ABSENT
               : debug_dwarf_version(program) >= 5 && (debug->root.name || debug->files.count))
        return true;
    return diag_error(&program->job->diags, where,
                      "there is no file %u; declare it above this line, as in .file %u \"kernel.cl\"", number,
                      number);
}

void debug_add_line(struct program *program, struct section *section, const struct line_position *position,
                    location where)
{
    if (!require_file(program, position->file, where))
        return;
    program->debug->is_statement = position->is_statement;
    program->debug->last_line =
        add_line_mark(program, section, (struct debug_mark){.kind = MARK_LINE, .position = *position}, where);
}

void debug_add_sequence(struct program *program, struct section *section, struct symbol *label,
                        location where)
{
    add_line_mark(program, section, (struct debug_mark){.kind = MARK_SEQUENCE, .sequence_label = label},
                  where);
}

bool item_takes_line(const struct item *item)
{
    switch (item->kind) {
    case ITEM_LABEL:
    case ITEM_ALIGN:
    case ITEM_ORG:
    case ITEM_RELOCATION:
        return false;
    case ITEM_FILL:
        return !item->expr && item->fill.width > 1;
    default:
        return true;
    }
}

void debug_leave_section(struct program *program)
{
    struct debug_mark *mark = program->debug ? program->debug->last_line : NULL;
    if (!mark || program->too_large)
        return;
    program->debug->last_line = NULL;
    for (const struct item *item = VEC_LAST(&mark->place->section->items); !item_takes_line(item); item--) {
        if (item->kind == ITEM_LABEL && item->mark == mark) {
            mark->kind = MARK_LOST_LINE;
            if (*VEC_LAST(&program->debug->line_runs) == mark->place)
                program->debug->line_runs.count--;
            return;
        }
    }
}

/* The innermost open frame, if it is in `section`. */
static struct call_frame *open_frame(const struct debug_info *debug, const struct section *section)
{
    if (!debug->open_frames.count)
        return NULL;
    struct call_frame *frame = &debug->frames.at[*VEC_LAST(&debug->open_frames)];
    return frame->marks.at[0]->place->section == section ? frame : NULL;
}

void debug_add_frame_step(struct program *program, struct section *section, const struct frame_step *step,
                          location where)
{
    struct arena *arena = &program->job->arena;
    struct debug_info *debug = program_debug(program);
    struct call_frame *frame = open_frame(debug, section);
    if (step->directive->action == FRAME_START) {
        if (frame) {
            diag_error(&program->job->diags, where, "expected .cfi_endproc before another .cfi_startproc");
            return;
        }
        *VEC_PUSH(arena, &debug->open_frames) = debug->frames.count;
        frame = VEC_PUSH(arena, &debug->frames);
        *frame = (struct call_frame){0};
    } else if (!frame) {
        diag_error(&program->job->diags, where, "'%s' needs a .cfi_startproc above it, in the same section",
                   step->directive->name);
        return;
    }
    *VEC_PUSH(arena, &frame->marks) =
        add_mark(program, section, (struct debug_mark){.kind = MARK_FRAME, .step = *step}, where);
    if (step->directive->action == FRAME_END)
        debug->open_frames.count--;
}

static bool has_own_unit(const struct program *program)
{
    const struct section *info = program_find_section(program, ".debug_info");
    return info && info->size;
}

void debug_write_tables(struct program *program)
{
    const struct debug_info *debug = program_debug(program);
    const bool is_asked = program->debug_options.describe_source;
    const bool is_stated = debug->root.name || debug->files.count;
    dwarf_write_frames(program);
    if (!is_stated && !is_asked)
        return;
    const line_sequences sequences = is_stated ? dwarf_stated_rows(program) : dwarf_source_rows(program);
    if (!is_stated && !sequences.count)
        return;
    const uint32_t lines = dwarf_write_lines(program, &sequences);
    if ((is_asked || debug->wants_unit) && !(is_stated && has_own_unit(program)))
        dwarf_write_unit(program, &sequences, lines);
}
