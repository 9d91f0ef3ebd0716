/* Is there LDS and scratch memory where the code reaches for it? */
#include "passes/checks/launch.h"

/* The launch may add LDS, and the kernel need not say so. Compilers do not. */
static bool may_have_dynamic_lds(const struct launch *launch)
{
    METADATA_EACH (argument, metadata_find(launch->metadata, ".args")) {
        const char *kind = metadata_text(argument, ".value_kind");
        if (strcmp(kind, "dynamic_shared_pointer") == 0 || strcmp(kind, "hidden_dynamic_lds_size") == 0)
            return true;
    }
    return launch->is_compiled;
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
              "if the launch adds LDS, list a dynamic_shared_pointer or hidden_dynamic_lds_size argument, or "
              "pass -Wno-kernel-lds");
}

/* An instruction with two offsets counts them in dwords or larger steps. */
static int64_t least_lds_reach(const struct instruction *instruction)
{
    const uint32_t first = isa_field(instruction, WORD_OFFSET0),
                   second = isa_field(instruction, WORD_OFFSET1);
    return isa_field(instruction, WORD_OFFSET) + INT64_C(4) * (first > second ? first : second);
}

static bool is_lds_access(uint64_t traits)
{
    return traits & TRAIT_LDS && touches_lds(traits);
}

static bool check_lds_address(const struct launch *launch, location where, int64_t address, int64_t size)
{
    if (address < size)
        return true;
    diag_warning(launch->diags, WARNING_KERNEL_LDS, where,
                 "this reaches at least byte %" PRId64 " of LDS, but '%s' has %" PRId64 " bytes", address,
                 launch->name, size);
    note_lds(launch);
    return false;
}

void check_lds(const struct launch *launch)
{
    if (!launch->usage.lds || may_have_dynamic_lds(launch))
        return;
    const int64_t size = lds_size(launch);
    if (!size) {
        diag_warning(launch->diags, WARNING_KERNEL_LDS, launch->usage.lds->where,
                     "this uses LDS, but '%s' has none; reads give 0 and writes are lost", launch->name);
        note_lds(launch);
        return;
    }
    EACH_INSTRUCTION (item, launch) {
        if (is_lds_access(isa_traits(&item->instruction)) &&
            !check_lds_address(launch, item->where, least_lds_reach(&item->instruction), size))
            return;
    }
}

static bool require_scratch_field(const struct launch *launch, enum descriptor_field field)
{
    if (!descriptor_has_field(launch->kernel->target.processor, field) || launch_field(launch, field))
        return true;
    diag_warning(launch->diags, WARNING_KERNEL_SCRATCH, launch->usage.scratch->where,
                 "this uses scratch memory, which is not set up for '%s'; write %s 1", launch->name,
                 directive_of(field));
    note_field(launch, field);
    return false;
}

bool check_scratch_address(const struct launch *launch, location where, int64_t address)
{
    const int64_t size = scratch_size(launch);
    if (address < size || launch_field(launch, KD_USES_DYNAMIC_STACK))
        return true;
    if (size)
        diag_warning(launch->diags, WARNING_KERNEL_SCRATCH, where,
                     "this reaches at least byte %" PRId64 " of scratch memory, but '%s' has %" PRId64
                     " bytes for each lane",
                     address, launch->name, size);
    else
        diag_warning(launch->diags, WARNING_KERNEL_SCRATCH, where,
                     "this uses scratch memory, but '%s' has none", launch->name);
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

void check_scratch(const struct launch *launch)
{
    if (!launch->usage.scratch || launch->is_compiled ||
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

/* Addresses that were moved into a register just before. Those whose offset alone is too large are left to
 * check_lds. */
void check_constant_addresses(const struct launch *launch, const struct function *function)
{
    const int64_t size = lds_size(launch);
    if (!size || !launch->usage.lds || may_have_dynamic_lds(launch))
        return;
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            const struct operand *address =
                is_lds_access(node->traits) ? node_operand(node, WORD_ADDR) : NULL;
            int64_t base = 0;
            if (address && constant_in(function, node, address, &base) &&
                least_lds_reach(node->code) < size &&
                !check_lds_address(launch, node_where(node), base + least_lds_reach(node->code), size))
                return;
        }
    }
}
