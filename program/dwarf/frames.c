/* `.debug_frame` and `.eh_frame`: how to unwind each function, from its `.cfi_*` marks. */
#include <strings.h>

#include "program/dwarf/dwarf.h"

enum frame_opcode {
    DW_CFA_NOP = 0x00,
    DW_CFA_ADVANCE_LOC1 = 0x02, /* then those with operands of 2 and 4 bytes */
    DW_CFA_OFFSET_EXTENDED = 0x05,
    DW_CFA_RESTORE_EXTENDED = 0x06,
    DW_CFA_UNDEFINED = 0x07,
    DW_CFA_SAME_VALUE = 0x08,
    DW_CFA_REGISTER = 0x09,
    DW_CFA_REMEMBER_STATE = 0x0a,
    DW_CFA_RESTORE_STATE = 0x0b,
    DW_CFA_DEF_CFA = 0x0c,
    DW_CFA_DEF_CFA_REGISTER = 0x0d,
    DW_CFA_DEF_CFA_OFFSET = 0x0e,
    DW_CFA_OFFSET_EXTENDED_SF = 0x11,
    DW_CFA_VAL_OFFSET = 0x14,
    DW_CFA_VAL_OFFSET_SF = 0x15,
    DW_CFA_LLVM_DEF_ASPACE_CFA = 0x30,
    /* These hold an operand below SHORT_OPERAND_END in their low bits. */
    DW_CFA_ADVANCE_LOC = 0x40,
    DW_CFA_OFFSET = 0x80,
    DW_CFA_RESTORE = 0xc0,
};

enum { SHORT_OPERAND_END = 0x40, DATA_STEP = 4, DW_EH_PE_PCREL_SDATA4 = 0x1b };

// clang-format off
static const struct frame_directive frame_directives[] = {
    {".cfi_startproc",           "",    FRAME_START,           0},
    {".cfi_endproc",             "",    FRAME_END,             0},
    {".cfi_signal_frame",        "",    FRAME_SIGNAL,          0},
    {".cfi_return_column",       "r",   FRAME_RETURN_COLUMN,   0},
    {".cfi_def_cfa",             "rn",  FRAME_SET_CFA,         DW_CFA_DEF_CFA},
    {".cfi_llvm_def_aspace_cfa", "rnn", FRAME_SET_CFA,         DW_CFA_LLVM_DEF_ASPACE_CFA},
    {".cfi_def_cfa_offset",      "n",   FRAME_SET_CFA,         DW_CFA_DEF_CFA_OFFSET},
    {".cfi_adjust_cfa_offset",   "n",   FRAME_ADJUST_CFA,      DW_CFA_DEF_CFA_OFFSET},
    {".cfi_def_cfa_register",    "r",   FRAME_PLAIN,           DW_CFA_DEF_CFA_REGISTER},
    {".cfi_undefined",           "r",   FRAME_PLAIN,           DW_CFA_UNDEFINED},
    {".cfi_same_value",          "r",   FRAME_PLAIN,           DW_CFA_SAME_VALUE},
    {".cfi_register",            "rr",  FRAME_PLAIN,           DW_CFA_REGISTER},
    {".cfi_remember_state",      "",    FRAME_PLAIN,           DW_CFA_REMEMBER_STATE},
    {".cfi_restore_state",       "",    FRAME_PLAIN,           DW_CFA_RESTORE_STATE},
    {".cfi_offset",              "rn",  FRAME_OFFSET,          0},
    {".cfi_rel_offset",          "rn",  FRAME_RELATIVE_OFFSET, 0},
    {".cfi_val_offset",          "rn",  FRAME_VALUE_OFFSET,    0},
    {".cfi_restore",             "r",   FRAME_RESTORE,         0},
    {".cfi_escape",              NULL,  FRAME_ESCAPE,          0},
};
// clang-format on

const struct frame_directive *frame_directive_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(frame_directives); i++) {
        if (strcasecmp(frame_directives[i].name, name) == 0)
            return &frame_directives[i];
    }
    return NULL;
}

/* What frames share in a CIE. */
struct common_part {
    uint64_t return_column;
    bool is_signal;
};

struct frame_writer {
    struct dwarf_writer out;
    bool is_eh; /* the loaded kind, whose references are relative */
    struct common_part common;
    uint32_t common_start;

    /* Within one frame. */
    uint32_t offset;
    uint64_t cfa_offset;
};

static void advance_to(struct frame_writer *writer, const struct symbol *place)
{
    const uint32_t steps = ((uint32_t)place->value - writer->offset) / DWARF_CODE_STEP;
    writer->offset += steps * DWARF_CODE_STEP;
    if (steps >= SHORT_OPERAND_END) {
        const unsigned exponent = (steps > UINT8_MAX) + (steps > UINT16_MAX);
        dwarf_byte(&writer->out, DW_CFA_ADVANCE_LOC1 + exponent);
        dwarf_number(&writer->out, steps, 1U << exponent);
    } else if (steps) {
        dwarf_byte(&writer->out, DW_CFA_ADVANCE_LOC | steps);
    }
}

static void write_register(struct dwarf_writer *out, enum frame_opcode opcode, int64_t number)
{
    dwarf_byte(out, opcode);
    dwarf_unsigned(out, (uint64_t)number);
}

static void write_register_briefly(struct dwarf_writer *out, enum frame_opcode short_opcode,
                                   enum frame_opcode long_opcode, int64_t number)
{
    if (number < SHORT_OPERAND_END)
        dwarf_byte(out, short_opcode | (unsigned)number);
    else
        write_register(out, long_opcode, number);
}

static void write_offset_rule(struct frame_writer *writer, const struct frame_step *step)
{
    struct dwarf_writer *out = &writer->out;
    const enum frame_action action = step->directive->action;
    const uint64_t base = action == FRAME_RELATIVE_OFFSET ? writer->cfa_offset : 0;
    const int64_t number = step->operands[0],
                  steps = (int64_t)((uint64_t)step->operands[1] - base) / DATA_STEP;
    if (action == FRAME_VALUE_OFFSET)
        write_register(out, steps < 0 ? DW_CFA_VAL_OFFSET_SF : DW_CFA_VAL_OFFSET, number);
    else if (steps < 0)
        write_register(out, DW_CFA_OFFSET_EXTENDED_SF, number);
    else
        write_register_briefly(out, DW_CFA_OFFSET, DW_CFA_OFFSET_EXTENDED, number);
    if (steps < 0)
        dwarf_signed(out, steps);
    else
        dwarf_unsigned(out, (uint64_t)steps);
}

/* As in llvm-mc, `.cfi_restore_state` leaves this offset alone. */
static void follow_cfa(struct frame_writer *writer, const struct frame_step *step)
{
    const struct frame_directive *directive = step->directive;
    if (directive->action == FRAME_SET_CFA)
        writer->cfa_offset = (uint64_t)step->operands[strcspn(directive->operands, "n")];
    else if (directive->action == FRAME_ADJUST_CFA)
        writer->cfa_offset += (uint64_t)step->operands[0];
}

static void write_step(struct frame_writer *writer, const struct frame_step *step)
{
    struct dwarf_writer *out = &writer->out;
    follow_cfa(writer, step);
    switch (step->directive->action) {
    case FRAME_OFFSET:
    case FRAME_RELATIVE_OFFSET:
    case FRAME_VALUE_OFFSET:
        write_offset_rule(writer, step);
        break;
    case FRAME_RESTORE:
        write_register_briefly(out, DW_CFA_RESTORE, DW_CFA_RESTORE_EXTENDED, step->operands[0]);
        break;
    case FRAME_ESCAPE:
        for (uint32_t i = 0; i < step->count; i++)
            dwarf_byte(out, (uint8_t)step->operands[i]);
        break;
    case FRAME_ADJUST_CFA:
        dwarf_byte(out, step->directive->opcode);
        dwarf_unsigned(out, writer->cfa_offset);
        break;
    default:
        dwarf_byte(out, step->directive->opcode);
        for (uint32_t i = 0; i < step->count; i++)
            dwarf_unsigned(out, (uint64_t)step->operands[i]);
    }
}

static void end_entry(struct frame_writer *writer, uint32_t length, bool is_last)
{
    const unsigned alignment = writer->is_eh && !is_last ? DWARF_OFFSET_SIZE : DWARF_ADDRESS_SIZE;
    while (dwarf_position(&writer->out) % alignment)
        dwarf_byte(&writer->out, DW_CFA_NOP);
    dwarf_end_length(&writer->out, length);
}

static void write_common_part(struct frame_writer *writer)
{
    static const uint8_t versions[] = {[2] = 1, [3] = 3, [4] = 4, [5] = 4};
    struct dwarf_writer *out = &writer->out;
    const unsigned version = writer->is_eh ? 1 : versions[debug_dwarf_version(out->program)];
    writer->common_start = dwarf_begin_length(out);
    dwarf_number(out, writer->is_eh ? 0 : UINT32_MAX, DWARF_OFFSET_SIZE); /* what tells a CIE from an FDE */
    dwarf_byte(out, version);
    dwarf_string(out, !writer->is_eh ? "" : writer->common.is_signal ? "zRS" : "zR");
    if (version >= 4) {
        dwarf_byte(out, DWARF_ADDRESS_SIZE);
        dwarf_byte(out, 0); /* the size of a segment selector */
    }
    dwarf_unsigned(out, DWARF_CODE_STEP);
    dwarf_signed(out, DATA_STEP);
    if (version == 1)
        dwarf_byte(out, (uint8_t)writer->common.return_column);
    else
        dwarf_unsigned(out, writer->common.return_column);
    if (writer->is_eh) {
        dwarf_unsigned(out, 1); /* the size of what "zR" announced */
        dwarf_byte(out, DW_EH_PE_PCREL_SDATA4);
    }
    end_entry(writer, writer->common_start, false);
}

static struct common_part common_part_of(const struct call_frame *frame)
{
    struct common_part common = {.return_column = DWARF_REGISTER_PC};
    VEC_EACH (mark, &frame->marks) {
        const struct frame_step *step = &(*mark)->step;
        common.is_signal |= step->directive->action == FRAME_SIGNAL;
        if (step->directive->action == FRAME_RETURN_COLUMN)
            common.return_column = (uint64_t)step->operands[0];
    }
    return common;
}

static void write_extent(struct frame_writer *writer, const struct symbol *start, const struct symbol *end)
{
    struct dwarf_writer *out = &writer->out;
    const uint64_t size = (uint64_t)(end->value - start->value);
    if (writer->is_eh) {
        dwarf_number(out, dwarf_position(out) - writer->common_start, DWARF_OFFSET_SIZE);
        dwarf_reference(out, RELOC_REL32, start->section, (uint32_t)start->value);
        dwarf_number(out, size, DWARF_OFFSET_SIZE);
        dwarf_unsigned(out, 0); /* the size of further data */
    } else {
        dwarf_reference(out, RELOC_ABS32, out->section, writer->common_start);
        dwarf_reference(out, RELOC_ABS64, start->section, (uint32_t)start->value);
        dwarf_number(out, size, DWARF_ADDRESS_SIZE);
    }
}

static void write_frame(struct frame_writer *writer, const struct call_frame *frame, bool is_last)
{
    const struct common_part common = common_part_of(frame);
    if (!writer->out.bytes.size || common.return_column != writer->common.return_column ||
        common.is_signal != writer->common.is_signal) {
        writer->common = common;
        write_common_part(writer);
    }
    const struct symbol *start = frame->marks.at[0]->place;
    const uint32_t length = dwarf_begin_length(&writer->out);
    write_extent(writer, start, (*VEC_LAST(&frame->marks))->place);
    writer->offset = (uint32_t)start->value;
    writer->cfa_offset = 0;
    VEC_EACH (mark, &frame->marks) {
        if ((*mark)->step.directive->action >= FRAME_PLAIN) {
            advance_to(writer, (*mark)->place);
            write_step(writer, &(*mark)->step);
        }
    }
    end_entry(writer, length, is_last);
}

static void write_table(struct program *program, const char *name, bool is_eh)
{
    struct frame_writer writer = {.out = dwarf_open(program, name, is_eh ? SHF_ALLOC : 0), .is_eh = is_eh};
    if (writer.out.section->alignment < DWARF_ADDRESS_SIZE)
        writer.out.section->alignment = DWARF_ADDRESS_SIZE;
    VEC_EACH (frame, &program->debug->frames)
        write_frame(&writer, frame, frame == VEC_LAST(&program->debug->frames));
    dwarf_close(&writer.out);
}

void dwarf_write_frames(struct program *program)
{
    const struct debug_info *debug = program->debug;
    VEC_EACH (open, &debug->open_frames)
        diag_error(&program->job->diags, debug->frames.at[*open].marks.at[0]->place->where,
                   "'.cfi_startproc' has no '.cfi_endproc'");
    if (debug->frames.count && debug->eh_frame)
        write_table(program, ".eh_frame", true);
    if (debug->frames.count && debug->debug_frame)
        write_table(program, ".debug_frame", false);
}
