/* Chooses between a value and a relocation for each waiting field, as llvm-mc does. */
#include "program/fixup.h"

#include <inttypes.h>

struct field {
    struct program *program;
    struct section *section;
    location where;
    uint32_t offset;
    unsigned width;
    bool pc_relative;
};

static const uint8_t specified_types[] = {
    [SPECIFIER_ABS32_LO] = RELOC_ABS32_LO,
    [SPECIFIER_ABS32_HI] = RELOC_ABS32_HI,
    [SPECIFIER_ABS64] = RELOC_ABS64,
    [SPECIFIER_REL32_LO] = RELOC_REL32_LO,
    [SPECIFIER_REL32_HI] = RELOC_REL32_HI,
    [SPECIFIER_REL64] = RELOC_REL64,
    [SPECIFIER_GOTPCREL] = RELOC_GOTPCREL,
    [SPECIFIER_GOTPCREL32_LO] = RELOC_GOTPCREL32_LO,
    [SPECIFIER_GOTPCREL32_HI] = RELOC_GOTPCREL32_HI,
};

enum specifier relocation_specifier(enum relocation_type type)
{
    for (unsigned specifier = 0; specifier < COUNT_OF(specified_types); specifier++) {
        if (specified_types[specifier] == type)
            return specifier;
    }
    return SPECIFIER_NONE;
}

static int64_t wrapping_sum(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static bool is_label_in(const struct symbol *symbol, const struct section *section)
{
    return symbol->kind == SYMBOL_LABEL && symbol->section == section;
}

bool value_position_in(const struct value *value, const struct section *section, int64_t *offset)
{
    if (value->fault || value->minus || value->specifier ||
        (value->plus && !is_label_in(value->plus, section)))
        return false;
    *offset = wrapping_sum(value->constant, value->plus ? value->plus->value : 0);
    return true;
}

bool value_offset_in(const struct value *value, const struct section *section, int64_t *offset)
{
    return value->plus && value->plus->binding == STB_LOCAL && value_position_in(value, section, offset);
}

static bool report_undefined(const struct field *field, const struct symbol *label)
{
    const char *message = arena_format(&field->program->job->arena, "the %slabel '%s' is not defined",
                                       symbol_is_temporary(label) ? "local " : "", label->name->text);
    return symbol_report_undefined(field->program, label, field->where, message);
}

/* Whether the linker could be told the value. Reports why not. */
static bool check_relocatable(const struct field *field, const struct value *value)
{
    struct diags *diags = &field->program->job->diags;
    const struct symbol *symbol = value->plus;
    if (value->fault || !symbol || (value->minus && value->minus->kind == SYMBOL_UNDEFINED))
        return value_report(field->program, value, field->where);
    if (value->minus && !is_label_in(value->minus, field->section))
        return diag_error(
            diags, field->where,
            "an address can be subtracted only if it is in this section, or in the same section "
            "as the address that it is taken from");
    if (symbol->kind == SYMBOL_UNDEFINED && !symbol->name)
        return diag_error(diags, field->where, "no numeric label of this number follows");
    if (symbol->kind == SYMBOL_UNDEFINED && symbol_is_temporary(symbol))
        return report_undefined(field, symbol);
    return true;
}

static void add_relocation(const struct field *field, const struct value *value, enum relocation_type type)
{
    int64_t from_minus = value->minus ? field->offset - value->minus->value : 0;
    *VEC_PUSH(&field->program->job->arena, &field->section->relocations) =
        (struct relocation){.offset = field->offset,
                            .type = type,
                            .symbol = value->plus,
                            .addend = wrapping_sum(value->constant, from_minus),
                            .where = field->where};
}

/* Mesa's driver fills in these two names with the words of the scratch buffer's descriptor. */
static bool is_scratch_descriptor(const struct symbol *symbol)
{
    return symbol->name && (strcmp(symbol->name->text, "SCRATCH_RSRC_DWORD0") == 0 ||
                            strcmp(symbol->name->text, "SCRATCH_RSRC_DWORD1") == 0);
}

static enum relocation_type relocation_type(const struct field *field, const struct value *value)
{
    bool relative = field->pc_relative || value->minus;
    if (is_scratch_descriptor(value->plus))
        return RELOC_ABS32_LO;
    if (value->specifier)
        return specified_types[value->specifier];
    if (field->width == 8)
        return relative ? RELOC_REL64 : RELOC_ABS64;
    return relative ? RELOC_REL32 : RELOC_ABS32;
}

static void warn_of_forward_constant(const struct field *field, int64_t constant)
{
    diag_warning(&field->program->job->diags, WARNING_FORWARD_CONSTANT, field->where,
                 "this value, %" PRId64
                 ", is not known until later in the source; it is used here, but LLVM would "
                 "write a PC-relative relocation instead",
                 constant);
}

static void warn_of_register_name(const struct field *field, const struct symbol *symbol)
{
    if (symbol->kind != SYMBOL_UNDEFINED || symbol->binding_stated)
        return;
    struct diags *diags = &field->program->job->diags;
    const char *meant = register_resembled(diags->arena, symbol->name);
    if (meant)
        diag_warning(
            diags, WARNING_REGISTER_LIKE_SYMBOL, field->where,
            "'%s' is taken as an undefined symbol, not as a register; write %s%s", symbol->name->text, meant,
            strcmp(meant, symbol->name->text) ? "" : " as the whole operand, outside any expression");
}

static int64_t resolve(const struct field *field, const struct expr *expr)
{
    struct diags *diags = &field->program->job->diags;
    struct value value = expr_evaluate(field->program, expr);
    int64_t target;
    if (value_is_constant(&value)) {
        if (field->pc_relative)
            warn_of_forward_constant(field, value.constant);
        if (!fits_in_bytes(value.constant, field->width))
            diag_harm(diags, WARNING_TRUNCATED_VALUE, field->where, "%" PRId64 " is cut to its low %u bits",
                      value.constant, 8 * field->width);
        return value.constant;
    }
    if (field->pc_relative && value_offset_in(&value, field->section, &target))
        return wrapping_sum(target, -(int64_t)field->offset);
    if (!check_relocatable(field, &value))
        return 0;
    if (field->pc_relative && !value.specifier)
        warn_of_register_name(field, value.plus);
    if (field->width < 4)
        value_report(field->program, &value, field->where);
    else
        add_relocation(field, &value, relocation_type(field, &value));
    return 0;
}

int64_t fixup_data(struct program *program, struct section *section, const struct item *item)
{
    struct field field = {program, section, item->where, item->offset, item->width, false};
    return resolve(&field, item->expr);
}

bool expr_is_pc_relative(const struct expr *expr)
{
    switch (expr->op) {
    case EXPR_SYMBOL:
        return expr->specifier != SPECIFIER_ABS32_LO && expr->specifier != SPECIFIER_ABS32_HI &&
               expr->specifier != SPECIFIER_ABS64;
    case EXPR_CONSTANT:
    case EXPR_FUNCTION:
    case EXPR_SUBTRACT:
        return false;
    default:
        return expr_is_pc_relative(expr->left) || (expr->right && expr_is_pc_relative(expr->right));
    }
}

static void set_branch(const struct field *field, struct instruction *instruction, int64_t distance)
{
    struct diags *diags = &field->program->job->diags;
    if (!isa_set_branch(instruction, distance))
        diag_error(diags, field->where,
                   "the target is %" PRId64
                   " dwords away, but a branch reaches from %d to %d; use s_setpc_b64, or --long-branches",
                   distance / 4, INT16_MIN, INT16_MAX);
    else if (distance % 4)
        diag_harm(diags, WARNING_MISALIGNED_BRANCH, field->where,
                  "the target is not a whole number of dwords away, so the branch misses it; write "
                  "'.p2align 2' before the label");
}

static void resolve_branch(const struct field *field, struct item *item)
{
    struct instruction *instruction = &item->instruction;
    struct value value = expr_evaluate(field->program, item->expr);
    int64_t target;
    if (value_offset_in(&value, field->section, &target)) {
        set_branch(field, instruction, wrapping_sum(target, -(int64_t)(item->offset + instruction->size)));
    } else if (value_is_constant(&value)) {
        warn_of_forward_constant(field, value.constant);
        int64_t dwords = fits_in_bytes(value.constant, 2) ? (int16_t)value.constant : value.constant;
        set_branch(field, instruction, fits_in_bytes(dwords, 4) ? 4 * dwords : dwords);
    } else if (!check_relocatable(field, &value)) {
        return;
    } else if (value.plus->kind == SYMBOL_UNDEFINED && !value.specifier) {
        report_undefined(field, value.plus);
    } else {
        isa_set_branch(instruction, -(int64_t)instruction->size);
        add_relocation(field, &value, value.specifier ? specified_types[value.specifier] : RELOC_REL16);
    }
}

void fixup_instruction(struct program *program, struct section *section, struct item *item)
{
    struct field field = {.program = program,
                          .section = section,
                          .where = item->expr->where ? item->expr->where : item->where,
                          .offset = item->offset + isa_pending_offset(&item->instruction),
                          .width = 4,
                          .pc_relative = expr_is_pc_relative(item->expr)};
    if (item->instruction.pending == PENDING_BRANCH)
        resolve_branch(&field, item);
    else
        isa_set_literal(&item->instruction, (uint32_t)resolve(&field, item->expr));
}

void fixup_relocation(struct program *program, struct section *section, const struct item *item)
{
    struct value place = expr_evaluate(program, item->relocation.offset);
    struct value value = item->expr ? expr_evaluate(program, item->expr) : (struct value){0};
    int64_t offset;
    if (!value_position_in(&place, section, &offset) || offset < 0 || offset > section->size) {
        diag_error(&program->job->diags, item->where, "expected a place inside this section");
        return;
    }
    struct field field = {
        .program = program, .section = section, .where = item->where, .offset = (uint32_t)offset};
    if (value_is_constant(&value) || check_relocatable(&field, &value))
        add_relocation(&field, &value, item->relocation.type);
}

/* A linker may move the pieces of a merged section apart, so only the symbol says which one is meant. */
static bool section_can_stand_in(const struct symbol *label, int64_t addend)
{
    uint64_t flags = label->section->flags;
    return label->type == STT_SECTION || !(flags & SHF_TLS || (flags & SHF_MERGE && addend));
}

void relocation_choose_target(struct relocation *relocation)
{
    struct symbol *symbol = relocation->symbol;
    if (!symbol)
        return;
    bool local = symbol->binding == STB_LOCAL;
    if (local && symbol->kind == SYMBOL_LABEL &&
        (!symbol->name || section_can_stand_in(symbol, relocation->addend))) {
        relocation->section = symbol->section;
    } else if (!local || symbol->kind != SYMBOL_CONSTANT) {
        symbol->exported = true;
        return;
    }
    relocation->symbol = NULL;
    relocation->addend = wrapping_sum(relocation->addend, symbol->value);
}
