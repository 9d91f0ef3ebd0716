/* `.debug_line`: rows as a program for DWARF's line machine. */
#include "program/dwarf/dwarf.h"
#include "program/layout.h"

/* With llvm-mc's parameters, the table has its bytes. */
enum { LINE_BASE = -5, LINE_RANGE = 14, CONSTANT_STEPS = (UINT8_MAX - FIRST_SPECIAL) / LINE_RANGE };

static const uint8_t operand_counts[FIRST_SPECIAL] = {
    [DW_LNS_ADVANCE_PC] = 1, [DW_LNS_ADVANCE_LINE] = 1,     [DW_LNS_SET_FILE] = 1,
    [DW_LNS_SET_COLUMN] = 1, [DW_LNS_FIXED_ADVANCE_PC] = 1, [DW_LNS_SET_ISA] = 1};

static const uint8_t flag_opcodes[LINE_FLAG_COUNT] = {DW_LNS_SET_BASIC_BLOCK, DW_LNS_SET_PROLOGUE_END,
                                                      DW_LNS_SET_EPILOGUE_BEGIN};

static void write_operation(struct dwarf_writer *out, enum line_opcode opcode, uint32_t operand)
{
    dwarf_byte(out, opcode);
    dwarf_unsigned(out, operand);
}

static void begin_extended(struct dwarf_writer *out, unsigned opcode, unsigned operand_size)
{
    write_operation(out, DW_LNS_EXTENDED, 1 + operand_size);
    dwarf_byte(out, opcode);
}

static void write_discriminator(struct dwarf_writer *out, uint32_t discriminator)
{
    uint8_t bytes[MAX_LEB128_SIZE];
    begin_extended(out, DW_LNE_SET_DISCRIMINATOR, encode_leb128(discriminator, false, 1, bytes));
    dwarf_unsigned(out, discriminator);
}

/* All but the line and the address. */
static void write_changes(struct dwarf_writer *out, const struct line_position *from,
                          const struct line_position *to)
{
    if (to->file != from->file)
        write_operation(out, DW_LNS_SET_FILE, to->file);
    if (to->column != from->column)
        write_operation(out, DW_LNS_SET_COLUMN, to->column);
    if (to->discriminator && debug_dwarf_version(out->program) >= 4)
        write_discriminator(out, to->discriminator);
    if (to->isa != from->isa)
        write_operation(out, DW_LNS_SET_ISA, to->isa);
    if (to->is_statement != from->is_statement)
        dwarf_byte(out, DW_LNS_NEGATE_STMT);
    for (unsigned flag = 0; flag < LINE_FLAG_COUNT; flag++) {
        if (to->flags >> flag & 1)
            dwarf_byte(out, flag_opcodes[flag]);
    }
}

/* Data can leave a distance that is no whole number of steps. Covers the odd bytes, and returns the steps. */
static uint32_t whole_steps(struct dwarf_writer *out, uint32_t distance)
{
    if (distance % DWARF_CODE_STEP) {
        dwarf_byte(out, DW_LNS_FIXED_ADVANCE_PC);
        dwarf_number(out, distance % DWARF_CODE_STEP, 2);
    }
    return distance / DWARF_CODE_STEP;
}

static void advance_and_add_row(struct dwarf_writer *out, int64_t lines, uint32_t steps)
{
    const bool is_near = lines >= LINE_BASE && lines < LINE_BASE + LINE_RANGE;
    if (!is_near) {
        dwarf_byte(out, DW_LNS_ADVANCE_LINE);
        dwarf_signed(out, lines);
        lines = 0;
    }
    const unsigned special = (unsigned)(lines - LINE_BASE) + FIRST_SPECIAL;
    const unsigned reach = (UINT8_MAX - special) / LINE_RANGE;
    if (!lines && !steps) {
        dwarf_byte(out, DW_LNS_COPY);
    } else if (steps <= reach) {
        dwarf_byte(out, special + steps * LINE_RANGE);
    } else if (steps <= reach + CONSTANT_STEPS) {
        dwarf_byte(out, DW_LNS_CONST_ADD_PC);
        dwarf_byte(out, special + (steps - CONSTANT_STEPS) * LINE_RANGE);
    } else {
        write_operation(out, DW_LNS_ADVANCE_PC, steps);
        dwarf_byte(out, is_near ? special : DW_LNS_COPY);
    }
}

static void write_sequence(struct dwarf_writer *out, const struct line_sequence *sequence)
{
    struct line_row last = {sequence->rows.at[0].offset, {.file = 1, .line = 1, .is_statement = true}};
    VEC_EACH (row, &sequence->rows) {
        write_changes(out, &last.position, &row->position);
        if (row == sequence->rows.at) {
            begin_extended(out, DW_LNE_SET_ADDRESS, DWARF_ADDRESS_SIZE);
            dwarf_reference(out, RELOC_ABS64, sequence->section, row->offset);
        }
        advance_and_add_row(out, (int64_t)row->position.line - last.position.line,
                            whole_steps(out, row->offset - last.offset));
        last = *row;
    }
    const uint32_t steps = whole_steps(out, sequence->end - last.offset);
    if (steps == CONSTANT_STEPS)
        dwarf_byte(out, DW_LNS_CONST_ADD_PC);
    else if (steps)
        write_operation(out, DW_LNS_ADVANCE_PC, steps);
    begin_extended(out, DW_LNE_END_SEQUENCE, 0);
}

static void write_header(struct dwarf_writer *out)
{
    const unsigned version = debug_dwarf_version(out->program);
    dwarf_number(out, version, 2);
    if (version >= 5) {
        dwarf_byte(out, DWARF_ADDRESS_SIZE);
        dwarf_byte(out, 0); /* the size of a segment selector */
    }
    const uint32_t length = dwarf_begin_length(out);
    dwarf_byte(out, DWARF_CODE_STEP);
    if (version >= 4)
        dwarf_byte(out, 1); /* operations in an instruction */
    dwarf_byte(out, true);  /* rows start as statements */
    dwarf_byte(out, (uint8_t)LINE_BASE);
    dwarf_byte(out, LINE_RANGE);
    dwarf_byte(out, FIRST_SPECIAL);
    buffer_add(&out->bytes, operand_counts + DW_LNS_COPY, FIRST_SPECIAL - DW_LNS_COPY);
    dwarf_write_files(out);
    dwarf_end_length(out, length);
}

static void define_sequence_label(struct dwarf_writer *out, const struct debug_mark *mark)
{
    struct symbol *label = mark->sequence_label;
    if (!symbol_require_undefined(out->program, label, mark->place->where))
        return;
    label->kind = SYMBOL_LABEL;
    label->section = out->section;
    label->value = dwarf_position(out);
}

uint32_t dwarf_write_lines(struct program *program, const line_sequences *sequences)
{
    struct dwarf_writer out = dwarf_open(program, ".debug_line", 0);
    const uint32_t start = dwarf_begin_length(&out);
    write_header(&out);
    VEC_EACH (sequence, sequences) {
        if (sequence->label)
            define_sequence_label(&out, sequence->label);
        if (sequence->rows.count)
            write_sequence(&out, sequence);
    }
    dwarf_end_length(&out, start);
    dwarf_close(&out);
    return start;
}

/* A `.loc` gets the address of the next item that it can describe, or else that of the next `.loc`. */
static void collect_stated_rows(struct arena *arena, struct section *section, line_sequences *sequences)
{
    struct line_sequence sequence = {.section = section};
    const struct debug_mark *waiting = NULL;
    VEC_EACH (item, &section->items) {
        const struct debug_mark *mark = item->kind == ITEM_LABEL ? item->mark : NULL;
        if (mark && mark->kind == MARK_SEQUENCE) {
            sequence.end = item->offset;
            *VEC_PUSH(arena, sequences) = sequence;
            sequence = (struct line_sequence){.section = section, .label = mark};
        } else if (mark ? mark->kind != MARK_FRAME : item_takes_line(item)) {
            if (waiting)
                *VEC_PUSH(arena, &sequence.rows) = (struct line_row){item->offset, waiting->position};
            waiting = mark && mark->kind == MARK_LINE ? mark : NULL;
        }
    }
    sequence.end = section->size;
    *VEC_PUSH(arena, sequences) = sequence;
}

line_sequences dwarf_stated_rows(struct program *program)
{
    line_sequences sequences = {0};
    bool *collected = ARENA_ARRAY(&program->job->arena, bool, program->sections.count);
    VEC_EACH (run, &program->debug->line_runs) {
        struct section *section = (*run)->section;
        if (!collected[section->index])
            collect_stated_rows(&program->job->arena, section, &sequences);
        collected[section->index] = true;
    }
    return sequences;
}
