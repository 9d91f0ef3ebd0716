/* Is there LDS and scratch memory where the code reaches for it? */
#include "passes/checks/launch.h"

/* The launch may add LDS even if no argument says so, so reaching past the fixed size proves nothing. */
static bool declares_dynamic_lds(const struct launch *launch)
{
    METADATA_EACH (argument, metadata_find(launch->metadata, ".args")) {
        const char *kind = metadata_text(argument, ".value_kind");
        if (strcmp(kind, "dynamic_shared_pointer") == 0 || strcmp(kind, "hidden_dynamic_lds_size") == 0)
            return true;
    }
    return false;
}

/* HIP allots what the metadata says, and others what the descriptor says. */
static int64_t most_allotted(const struct launch *launch, enum descriptor_field field, const char *key)
{
    const int64_t size = launch_field(launch, field), listed = metadata_number(launch->metadata, key);
    return size > listed ? size : listed;
}

static int64_t lds_size(const struct launch *launch)
{
    return most_allotted(launch, KD_GROUP_SEGMENT_SIZE, ".group_segment_fixed_size");
}

static int64_t scratch_size(const struct launch *launch)
{
    return most_allotted(launch, KD_PRIVATE_SEGMENT_SIZE, ".private_segment_fixed_size");
}

static void note_lds(const struct launch *launch)
{
    note_field(launch, KD_GROUP_SEGMENT_SIZE);
    diag_note(launch->diags, NO_LOCATION,
              "if the launch adds LDS, list a dynamic_shared_pointer or hidden_dynamic_lds_size argument");
}

/* An instruction with two offsets counts them in dwords or larger steps. */
static int64_t lds_offset(const struct instruction *instruction)
{
    const uint32_t first = isa_field(instruction, WORD_OFFSET0),
                   second = isa_field(instruction, WORD_OFFSET1);
    return isa_field(instruction, WORD_OFFSET) + INT64_C(4) * (first > second ? first : second);
}

static bool is_lds_access(uint64_t traits)
{
    return traits & TRAIT_LDS && touches_lds(traits);
}

void check_lds(const struct launch *launch)
{
    if (!launch->usage.lds || !diags_keep(launch->diags, LEVEL_UNTIDY, WARNING_KERNEL_LDS) ||
        declares_dynamic_lds(launch))
        return;
    const int64_t size = lds_size(launch);
    if (!size) {
        diag_untidy(launch->diags, WARNING_KERNEL_LDS, launch->usage.lds->where,
                    "this uses LDS, but '%s' has none of its own", launch->name);
        note_lds(launch);
        return;
    }
    EACH_INSTRUCTION (item, launch) {
        if (!is_lds_access(isa_traits(&item->instruction)) || lds_offset(&item->instruction) < size)
            continue;
        diag_untidy(launch->diags, WARNING_KERNEL_LDS, item->where,
                    "an offset of %" PRId64 " is past the %" PRId64
                    " bytes of LDS that '%s' has, unless the address is negative",
                    lds_offset(&item->instruction), size, launch->name);
        note_lds(launch);
        return;
    }
}

/* Returns false after a report. */
static bool check_lds_address(const struct launch *launch, location where, int64_t address)
{
    const struct processor *processor = launch->kernel->target.processor;
    const int64_t size = lds_size(launch);
    if (address >= processor->lds_bytes) {
        diag_warning(launch->diags, WARNING_KERNEL_LDS, where,
                     "this reaches byte %" PRId64 " of LDS, but a work-group on %s has %u bytes at most",
                     address, processor->name, processor->lds_bytes);
        return false;
    }
    if (address < size || !size || declares_dynamic_lds(launch) ||
        !diags_keep(launch->diags, LEVEL_UNTIDY, WARNING_KERNEL_LDS))
        return true;
    diag_untidy(launch->diags, WARNING_KERNEL_LDS, where,
                "this reaches at least byte %" PRId64 " of LDS, but '%s' has %" PRId64 " bytes", address,
                launch->name, size);
    note_lds(launch);
    return false;
}

static bool require_scratch_field(const struct launch *launch, enum descriptor_field field)
{
    if (!descriptor_has_field(launch->kernel->target.processor, field) || launch_field(launch, field))
        return true;
    diag_report(launch->diags, trespass_level(launch), WARNING_KERNEL_SCRATCH, launch->usage.scratch->where,
                "this uses scratch memory, which is not set up for '%s'; write %s 1", launch->name,
                directive_of(field));
    note_field(launch, field);
    return false;
}

/* A wave gets whole blocks, so only an address past those is certainly another wave's. */
bool check_scratch_address(const struct launch *launch, location where, int64_t address)
{
    const int64_t size = scratch_size(launch);
    const int64_t block = launch->kernel->target.processor->scratch_block_bytes / launch_wave_size(launch);
    if (address < size || launch_field(launch, KD_USES_DYNAMIC_STACK))
        return true;
    if (size)
        diag_report(launch->diags, address / block > (size - 1) / block ? LEVEL_HARM : LEVEL_DOUBT,
                    WARNING_KERNEL_SCRATCH, where,
                    "this reaches at least byte %" PRId64 " of scratch memory, but '%s' has %" PRId64
                    " bytes for each lane",
                    address, launch->name, size);
    else
        diag_report(launch->diags, trespass_level(launch), WARNING_KERNEL_SCRATCH, where,
                    "this uses scratch memory, but '%s' has none; give it a size with %s", launch->name,
                    directive_of(KD_PRIVATE_SEGMENT_SIZE));
    note_field(launch, KD_PRIVATE_SEGMENT_SIZE);
    return false;
}

int64_t least_scratch_reach(const struct target *target, const struct instruction *instruction)
{
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(target, instruction, operands);
    int64_t reach = isa_memory_offset(instruction);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->field == WORD_VDATA && operand->kind == OPERAND_REGISTER && operand->reg.count > 1)
            reach += 4 * operand->reg.count - 1;
    }
    return reach > 0 ? reach : 0;
}

/* Where the hardware does not set flat_scratch, a kernel may aim it at memory of its own. */
static bool brings_own_scratch(const struct launch *launch)
{
    if (!descriptor_has_field(launch->kernel->target.processor, KD_FLAT_SCRATCH_INIT) ||
        launch_field(launch, KD_FLAT_SCRATCH_INIT) || scratch_size(launch))
        return false;
    EACH_INSTRUCTION (item, launch) {
        if (isa_opcode(&item->instruction) == OP_S_SETREG_B32)
            return true;
    }
    return launch->usage.flat_scratch;
}

void check_scratch(const struct launch *launch)
{
    if (!launch->usage.scratch || brings_own_scratch(launch) ||
        !require_scratch_field(launch, KD_ENABLE_PRIVATE_SEGMENT) ||
        !require_scratch_field(launch, KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET) ||
        !require_scratch_field(launch, KD_FLAT_SCRATCH_INIT) ||
        !check_scratch_address(launch, launch->usage.scratch->where, 0))
        return;
    EACH_INSTRUCTION (item, launch) {
        if (isa_traits(&item->instruction) & TRAIT_SCRATCH &&
            !check_scratch_address(launch, item->where,
                                   least_scratch_reach(&launch->kernel->target, &item->instruction)))
            return;
    }
}

bool constant_in(const struct function *function, const struct node *node, const struct operand *operand,
                 int64_t *value)
{
    if (operand->kind != OPERAND_REGISTER) {
        *value = operand->constant;
        return operand->kind == OPERAND_CONSTANT;
    }
    const struct node *writer = previous_writer(function, node, operand->reg.first);
    if (!writer || writer->block != node->block || writer->action != DOES_MOVE || writer->operand_count < 2 ||
        writer->code->partner || writer->operands[0].reg.count != 1 ||
        writer->operands[1].kind != OPERAND_CONSTANT)
        return false;
    *value = (int32_t)writer->operands[1].constant;
    return true;
}

/* Addresses that were moved into a register just before. */
void check_constant_addresses(const struct launch *launch, const struct function *function)
{
    if (!launch->usage.lds)
        return;
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            const struct operand *address =
                is_lds_access(node->traits) ? node_operand(node, WORD_ADDR) : NULL;
            int64_t base = 0;
            if (address && constant_in(function, node, address, &base) &&
                !check_lds_address(launch, node_where(node), base + lds_offset(node->code)))
                return;
        }
    }
}
