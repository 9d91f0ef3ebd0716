#include "listing/debug.h"

static void print_string(const char *before, const char *text, struct buffer *out)
{
    buffer_add_string(out, before);
    print_quoted(text, strlen(text), out);
}

static void print_file(const struct debug_file *file, struct buffer *out)
{
    buffer_printf(out, "\t.file %u", file->number);
    if (*file->directory)
        print_string(" ", file->directory, out);
    print_string(" ", file->name, out);
    for (unsigned byte = 0; file->has_md5 && byte < MD5_SIZE; byte++)
        buffer_printf(out, "%s%02x", byte ? "" : " md5 0x", file->md5[byte]);
    if (file->source)
        print_string(" source ", file->source, out);
    buffer_add_char(out, '\n');
}

void listing_debug_heading(const struct debug_info *debug, struct buffer *out)
{
    if (debug->root.name)
        print_file(&debug->root, out);
    VEC_EACH (file, &debug->files) {
        if (!file->is_found)
            print_file(file, out);
    }
    if (debug->wants_unit)
        buffer_add_string(out, "\t.ifdef .gfxas\n\t.debug_unit\n\t.endif\n");
    if (debug->debug_frame)
        buffer_printf(out, "\t.cfi_sections %s.debug_frame\n", debug->eh_frame ? ".eh_frame, " : "");
    else if (!debug->eh_frame)
        buffer_add_string(out, "\t.cfi_sections\n");
}

/* `is_stmt` carries over, but the listing's order is not the source's, so every line states it. */
static void print_position(const struct line_position *position, struct buffer *out)
{
    buffer_printf(out, "\t.loc %u %u %u is_stmt %d", position->file, position->line, position->column,
                  position->is_statement);
    for (unsigned flag = 0; flag < LINE_FLAG_COUNT; flag++) {
        if (position->flags >> flag & 1)
            buffer_printf(out, " %s", line_flag_names[flag]);
    }
    if (position->isa)
        buffer_printf(out, " isa %u", position->isa);
    if (position->discriminator)
        buffer_printf(out, " discriminator %u", position->discriminator);
}

static void print_frame_step(const struct frame_step *step, struct buffer *out)
{
    buffer_printf(out, "\t%s", step->directive->name);
    for (uint32_t i = 0; i < step->count; i++) {
        buffer_add_string(out, i ? ", " : " ");
        buffer_add_decimal(out, step->operands[i]);
    }
}

void listing_debug_mark(const struct debug_mark *mark, struct buffer *out)
{
    switch (mark->kind) {
    case MARK_LOST_LINE: /* it still gives a `.loc` before it an address, so it is lost the same way again */
        print_position(&mark->position, out);
        buffer_add_string(out, "\n\t.pushsection .debug_line\n\t.popsection");
        break;
    case MARK_LINE:
        print_position(&mark->position, out);
        break;
    case MARK_SEQUENCE:
        buffer_add_string(out, "\t.loc_label ");
        symbol_print(mark->sequence_label, out);
        break;
    case MARK_FRAME:
        print_frame_step(&mark->step, out);
        break;
    }
    buffer_add_char(out, '\n');
}
