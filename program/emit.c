/* Writes each item's bytes at the offset that layout gave it. */
#include "program/emit.h"

#include <inttypes.h>

#include "isa/effects/operands.h"
#include "program/fixup.h"
#include "program/layout.h"

static void store_pattern(uint8_t *out, uint64_t size, uint64_t pattern, unsigned width)
{
    for (uint64_t done = 0; pattern && done + width <= size; done += width)
        store_little_endian(out + done, pattern, width);
}

/* Disassemblers write a backward distance as a number above 32767, so only its landing shows a mistake. */
static void check_numbered_branch(struct program *program, const struct item *item)
{
    int64_t distance;
    if (isa_branch_distance(&item->instruction, &distance) &&
        item->offset + item->instruction.size + distance < 0)
        diag_harm(&program->job->diags, WARNING_BRANCH_OUTSIDE, item->where,
                  "the distance is signed, so this goes %" PRId64
                  " dwords back, to before the section's start; branch to a label, or use s_setpc_b64 to go "
                  "more than %d dwords forward",
                  -distance / 4, INT16_MAX);
}

static void emit_instruction(struct program *program, struct section *section, struct item *item)
{
    uint8_t *out = section->bytes + item->offset;
    if (item->expr)
        fixup_instruction(program, section, item);
    else if (isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL))
        check_numbered_branch(program, item);
    store_words(out, item->instruction.words, item->instruction.size / 4);
    if (item->padded)
        store_little_endian(out + item->instruction.size, isa_nop(&program->target).words[0], NOP_SIZE);
}

static void emit_alignment(struct program *program, const struct item *item, uint8_t *out, uint64_t size)
{
    if (!size)
        return;
    if (item->align.with_nops)
        store_pattern(out + size % NOP_SIZE, size - size % NOP_SIZE, isa_nop(&program->target).words[0],
                      NOP_SIZE);
    else if (size % item->align.width == 0)
        store_pattern(out, size, item->align.pattern, item->align.width);
    else
        diag_error(&program->job->diags, item->where,
                   "a gap of %" PRIu64 " bytes cannot be filled with a pattern of %u bytes", size,
                   item->align.width);
}

static void emit_item(struct program *program, struct section *section, struct item *item)
{
    uint8_t *out = section->bytes + item->offset;
    uint64_t size = item_size(item, item->offset);
    int64_t value;
    switch (item->kind) {
    case ITEM_INSTRUCTION:
        emit_instruction(program, section, item);
        break;
    case ITEM_BYTES:
        memcpy(out, item->bytes.data, size);
        break;
    case ITEM_VALUE:
        store_little_endian(out, (uint64_t)fixup_data(program, section, item), item->width);
        break;
    case ITEM_FILL:
        store_pattern(out, size, item->fill.pattern, item->fill.width);
        break;
    case ITEM_ALIGN:
        emit_alignment(program, item, out, size);
        break;
    case ITEM_DESCRIPTOR:
        kernel_emit(program, section, item);
        break;
    case ITEM_ORG:
        store_pattern(out, size, item->org.pattern, 1);
        break;
    case ITEM_LEB128:
        if (expr_require(program, item->expr, &value))
            encode_leb128(value, item->leb128.is_signed, item->leb128.size, out);
        break;
    case ITEM_RELOCATION:
        fixup_relocation(program, section, item);
        break;
    default:
        break;
    }
}

/* Layout took a size that makes no sense for 0. */
static void check_size(struct program *program, const struct section *section, const struct item *item)
{
    struct diags *diags = &program->job->diags;
    int64_t number;
    if (item->kind == ITEM_FILL) {
        if (expr_require(program, item->expr, &number) && number < 0)
            diag_error(diags, item->where, "the count is negative: %" PRId64, number);
        return;
    }
    struct value value = expr_evaluate(program, item->expr);
    if (!value_position_in(&value, section, &number))
        diag_error(diags, item->where, "expected an offset, or a label in this section");
    else if (number < item->offset)
        diag_error(diags, item->where, "cannot go back to offset %" PRId64 " from %u", number, item->offset);
}

static bool is_all_zeros(struct program *program, const struct item *item)
{
    int64_t value;
    switch (item->kind) {
    case ITEM_LABEL:
        return true;
    case ITEM_BYTES:
        for (uint32_t i = 0; i < item->bytes.size; i++) {
            if (item->bytes.data[i])
                return false;
        }
        return true;
    case ITEM_VALUE:
    case ITEM_LEB128:
        return expr_known(program, item->expr, &value) && value == 0;
    case ITEM_FILL:
        return !item->fill.pattern;
    case ITEM_ALIGN:
        return !item->align.pattern;
    case ITEM_ORG:
        return !item->org.pattern;
    default:
        return false;
    }
}

/* One warning covers all the code until the offsets are whole again. */
static void warn_of_misaligned_code(struct program *program, const struct section *section,
                                    const struct item *instruction)
{
    const struct item *culprit = instruction - 1;
    for (; culprit > section->items.at && culprit->offset % 4; culprit--) {
        if (culprit->kind == ITEM_INSTRUCTION)
            return;
    }
    struct diags *diags = &program->job->diags;
    diag_warning(diags, WARNING_MISALIGNED_CODE, instruction->where,
                 "this instruction starts %u byte%s past a dword boundary, where it cannot be run; write "
                 "'.p2align 2' before it",
                 instruction->offset % 4, instruction->offset % 4 == 1 ? "" : "s");
    diag_note(diags, culprit->where, "the offset stops being a multiple of 4 here");
}

void section_emit(struct program *program, struct section *section)
{
    struct diags *diags = &program->job->diags;
    if (section->type != SHT_NOBITS)
        section->bytes = arena_zeroed(&program->job->arena, section->size, 1);
    VEC_EACH (item, &section->items) {
        if (item->expr && (item->kind == ITEM_FILL || item->kind == ITEM_ORG))
            check_size(program, section, item);
        if (section->type != SHT_NOBITS) {
            if (item->offset % 4 && item->kind == ITEM_INSTRUCTION)
                warn_of_misaligned_code(program, section, item);
            emit_item(program, section, item);
        } else if (!is_all_zeros(program, item)) {
            diag_error(diags, item->where, "'%s' takes no room in the file, so it can hold only zeros",
                       section->name->text);
            return;
        }
    }
    VEC_EACH (relocation, &section->relocations)
        relocation_choose_target(relocation);
}
