/* Is scratch memory set up, and large enough, where the code reaches for it? */
#include "isa/effects/abi.h"
#include "passes/checks/checked.h"
#include "passes/flow/words.h"
#include "program/layout.h"

/* What the kernel's own instructions show. */
struct habits {
    bool keeps_buffer;    /* s[0:3] holds the scratch buffer throughout; code only adds to its first half */
    bool tests_flat;      /* it asks whether a flat pointer is private */
    bool sets_hardware;   /* which is how flat_scratch is written where it has no name */
    bool computes_stack;  /* so s32 and s33 may hold anything */
    int32_t lowest_stack; /* the lowest number that it moves there, if that is below 0 */
};

struct access {
    const struct item *item;
    int64_t reach;      /* the last byte that it touches if its address registers hold 0 */
    bool is_buffer;     /* through s[0:3] */
    bool is_by_pointer; /* its address is in a register, and not the stack's */
};

/* A place in the kernel's own code. */
struct cursor {
    const struct routine *routine; /* NULL without a call graph, which data always brings */
    const struct item *item;
    uint32_t at; /* how far into data */
    struct item decoded;
};

/* The next instruction, be it written as words, or NULL. The cursor stays on its item. */
static const struct item *next_instruction(const struct checked_kernel *checked, struct cursor *cursor)
{
    for (; cursor->item < checked->end; cursor->item++, cursor->at = 0) {
        const struct item *item = cursor->item;
        while (cursor->routine && item >= cursor->routine->section->items.at + cursor->routine->end_item)
            cursor->routine++;
        if (item->kind == ITEM_INSTRUCTION && !cursor->at++)
            return item;
        while (cursor->routine && item_has_words(item) && cursor->at < item_size(item, item->offset)) {
            const uint32_t at = item->offset + cursor->at;
            cursor->at += NOP_SIZE - at % NOP_SIZE;
            if (decode_entered(cursor->routine, item, at, &cursor->decoded))
                return &cursor->decoded;
        }
    }
    return NULL;
}

static bool is_stack_register(const struct operand *operand)
{
    return covers(operand, REG_STACK_POINTER) || covers(operand, REG_FRAME_POINTER);
}

/* For an instruction that writes s32 or s33. */
static void note_stack_setting(struct habits *habits, const struct instruction *code,
                               const struct operand *operands)
{
    const bool is_move = isa_action(code) == DOES_MOVE && operands[0].reg.count == 1;
    if (!is_move || (operands[1].kind != OPERAND_CONSTANT && !is_stack_register(&operands[1])))
        habits->computes_stack = true;
    else if (operands[1].kind == OPERAND_CONSTANT && (int32_t)operands[1].constant < habits->lowest_stack)
        habits->lowest_stack = (int32_t)operands[1].constant;
}

static struct habits habits_of(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    struct habits habits = {.keeps_buffer = kernel_field(&checked->info, KD_PRIVATE_SEGMENT_BUFFER) &&
                                            !usage->new_buffer && !usage->indexing && !usage->undecoded};
    struct cursor cursor = {checked->routine, .item = checked->first};
    for (const struct item *item; (item = next_instruction(checked, &cursor));) {
        struct operand operands[MAX_OPERANDS];
        const unsigned count = isa_operands(&checked->info.kernel->target, &item->instruction, operands);
        for (const struct operand *operand = operands; operand < operands + count; operand++) {
            habits.keeps_buffer &= !replaces_buffer(&item->instruction, operand);
            habits.sets_hardware |= isa_action(&item->instruction) == DOES_SET_HARDWARE_REGISTER &&
                                    operand->kind == OPERAND_REGISTER;
            habits.tests_flat |= covers(operand, REG_PRIVATE_BASE);
            if (operand->writes && is_stack_register(operand))
                note_stack_setting(&habits, &item->instruction, operands);
        }
    }
    return habits;
}

static struct access access_of(const struct checked_kernel *checked, struct habits habits,
                               const struct item *item)
{
    struct access access = {.item = item};
    if (item->kind != ITEM_INSTRUCTION)
        return access;
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(&checked->info.kernel->target, &item->instruction, operands);
    access.reach = isa_memory_offset(&item->instruction);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        if (operand->field == WORD_VDATA || operand->field == WORD_VDST)
            access.reach += operand->reg.count > 1 ? 4 * operand->reg.count - 1 : 0;
        else if (operand->field == WORD_SRSRC)
            access.is_buffer = covers(operand, REG_STACK_DESCRIPTOR);
        else if (operand->field == WORD_SADDR && is_stack_register(operand) && !habits.computes_stack)
            access.reach += habits.lowest_stack;
        else if (operand->field == WORD_VADDR || operand->field == WORD_SADDR)
            access.is_by_pointer = true;
    }
    return access;
}

/* Each check returns false after a report. */
static bool check_field(const struct checked_kernel *checked, enum fault_level level, location where,
                        enum descriptor_field field)
{
    if (!descriptor_has_field(checked->info.kernel->target.processor, field) ||
        kernel_field(&checked->info, field))
        return true;
    diag_report(checked->diags, level, WARNING_KERNEL_SCRATCH, where,
                "this uses scratch memory, which is not set up for '%s'; write %s 1", checked->info.name,
                directive_of(field));
    note_field(checked, field);
    return false;
}

/* A wave gets whole blocks, so only an address past those is certainly another wave's. */
static bool check_size(const struct checked_kernel *checked, enum fault_level level,
                       const struct access *access)
{
    const int64_t size = allotted_scratch(checked);
    const int64_t block =
        checked->info.kernel->target.processor->scratch_block_bytes / kernel_wave_size(&checked->info);
    if ((size && access->reach < size) || kernel_field(&checked->info, KD_USES_DYNAMIC_STACK))
        return true;
    if (size && level == LEVEL_HARM && (access->is_by_pointer || access->reach / block == (size - 1) / block))
        level = LEVEL_DOUBT;
    if (size)
        diag_report(checked->diags, level, WARNING_KERNEL_SCRATCH, access->item->where,
                    "this reaches at least byte %" PRId64 " of scratch memory, but '%s' has %" PRId64
                    " bytes for each lane",
                    access->reach, checked->info.name, size);
    else
        diag_report(checked->diags, level, WARNING_KERNEL_SCRATCH, access->item->where,
                    "this uses scratch memory, but '%s' has none; give it a size with %s", checked->info.name,
                    directive_of(KD_PRIVATE_SEGMENT_SIZE));
    note_field(checked, KD_PRIVATE_SEGMENT_SIZE);
    return false;
}

/* Code that serves any flat pointer has a path for private ones, which a kernel without scratch never takes.
 * So may a function that is given a pointer. */
static bool check_access(const struct checked_kernel *checked, const struct access *access,
                         bool may_be_unused)
{
    const enum fault_level level =
        may_be_unused && access->is_by_pointer ? LEVEL_UNTIDY : trespass_level(checked);
    const location where = access->item->where;
    return !diags_keep(checked->diags, level, WARNING_KERNEL_SCRATCH) ||
           (check_field(checked, level, where, KD_ENABLE_PRIVATE_SEGMENT) &&
            check_field(checked, level, where, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET) &&
            (access->is_buffer || check_field(checked, level, where, KD_FLAT_SCRATCH_INIT)) &&
            check_size(checked, level, access));
}

/* Where the hardware does not set flat_scratch, a kernel may aim it at memory of its own. */
static bool brings_own_scratch(const struct checked_kernel *checked, struct habits habits)
{
    return descriptor_has_field(checked->info.kernel->target.processor, KD_FLAT_SCRATCH_INIT) &&
           !kernel_field(&checked->info, KD_FLAT_SCRATCH_INIT) && !allotted_scratch(checked) &&
           (checked->usage.flat_scratch || habits.sets_hardware);
}

static bool may_use_buffer(const struct checked_kernel *checked)
{
    if (!kernel_field(&checked->info, KD_PRIVATE_SEGMENT_BUFFER))
        return false;
    struct cursor cursor = {checked->routine, .item = checked->first};
    for (const struct item *item; (item = next_instruction(checked, &cursor));) {
        if (isa_traits(&item->instruction) & TRAIT_BUFFER)
            return true;
    }
    return false;
}

void check_scratch(const struct checked_kernel *checked)
{
    const struct item *elsewhere = checked->usage.scratch;
    const struct stack_depth *deepest = &checked->callees_stack;
    if (!elsewhere && !deepest->item && !may_use_buffer(checked))
        return;
    const struct habits habits = habits_of(checked);
    const uint64_t wanted =
        (brings_own_scratch(checked, habits) ? 0 : TRAIT_SCRATCH) | (habits.keeps_buffer ? TRAIT_BUFFER : 0);
    struct cursor cursor = {checked->routine, .item = checked->first};
    for (const struct item *item; (item = next_instruction(checked, &cursor));) {
        const uint64_t traits = isa_traits(&item->instruction) & wanted;
        if (!traits || (checked->is_run && !checked->is_run[cursor.routine - checked->routine]))
            continue;
        elsewhere = cursor.item == elsewhere ? NULL : elsewhere;
        const struct access access = access_of(checked, habits, item);
        if ((traits & TRAIT_SCRATCH || access.is_buffer) &&
            !check_access(checked, &access, habits.tests_flat))
            return;
    }
    if (deepest->item && wanted & (deepest->scale > 1 ? TRAIT_BUFFER : TRAIT_SCRATCH)) {
        const struct access access = {deepest->item, last_byte_of(deepest), .is_buffer = deepest->scale > 1};
        check_access(checked, &access, false);
    } else if (elsewhere && wanted & TRAIT_SCRATCH) {
        const struct access access = access_of(checked, habits, elsewhere);
        check_access(checked, &access, true);
    }
}
