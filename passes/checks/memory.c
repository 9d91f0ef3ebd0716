/* Is there LDS where the code reaches for it? */
#include "passes/checks/checked.h"

/* The launch may add LDS even if no argument says so, so reaching past the fixed size proves nothing. */
static bool declares_dynamic_lds(const struct checked_kernel *checked)
{
    METADATA_EACH (argument, metadata_find(checked->info.metadata, ".args")) {
        const char *kind = metadata_text(argument, ".value_kind");
        if (strcmp(kind, "dynamic_shared_pointer") == 0 || strcmp(kind, "hidden_dynamic_lds_size") == 0)
            return true;
    }
    return false;
}

/* HIP allots what the metadata says, and others what the descriptor says. */
static int64_t most_allotted(const struct checked_kernel *checked, enum descriptor_field field,
                             const char *key)
{
    const int64_t size = kernel_field(&checked->info, field),
                  listed = metadata_number(checked->info.metadata, key);
    return size > listed ? size : listed;
}

static int64_t lds_size(const struct checked_kernel *checked)
{
    return most_allotted(checked, KD_GROUP_SEGMENT_SIZE, ".group_segment_fixed_size");
}

int64_t allotted_scratch(const struct checked_kernel *checked)
{
    return most_allotted(checked, KD_PRIVATE_SEGMENT_SIZE, ".private_segment_fixed_size");
}

static void note_lds(const struct checked_kernel *checked)
{
    note_field(checked, KD_GROUP_SEGMENT_SIZE);
    diag_note(checked->diags, NO_LOCATION,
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

void check_lds(const struct checked_kernel *checked)
{
    if (!checked->usage.lds || !diags_keep(checked->diags, LEVEL_UNTIDY, WARNING_KERNEL_LDS) ||
        declares_dynamic_lds(checked))
        return;
    const int64_t size = lds_size(checked);
    if (!size) {
        diag_untidy(checked->diags, WARNING_KERNEL_LDS, checked->usage.lds->where,
                    "this uses LDS, but '%s' has none of its own", checked->info.name);
        note_lds(checked);
        return;
    }
    EACH_INSTRUCTION (item, checked) {
        if (!is_lds_access(isa_traits(&item->instruction)) || lds_offset(&item->instruction) < size)
            continue;
        diag_untidy(checked->diags, WARNING_KERNEL_LDS, item->where,
                    "an offset of %" PRId64 " is past the %" PRId64
                    " bytes of LDS that '%s' has, unless the address is negative",
                    lds_offset(&item->instruction), size, checked->info.name);
        note_lds(checked);
        return;
    }
}

/* Returns false after a report. */
static bool check_lds_address(const struct checked_kernel *checked, location where, int64_t address)
{
    const struct processor *processor = checked->info.kernel->target.processor;
    const int64_t size = lds_size(checked);
    if (address >= processor->lds_bytes) {
        diag_warning(checked->diags, WARNING_KERNEL_LDS, where,
                     "this reaches byte %" PRId64 " of LDS, but a work-group on %s has %u bytes at most",
                     address, processor->name, processor->lds_bytes);
        return false;
    }
    if (address < size || !size || declares_dynamic_lds(checked) ||
        !diags_keep(checked->diags, LEVEL_UNTIDY, WARNING_KERNEL_LDS))
        return true;
    diag_untidy(checked->diags, WARNING_KERNEL_LDS, where,
                "this reaches at least byte %" PRId64 " of LDS, but '%s' has %" PRId64 " bytes", address,
                checked->info.name, size);
    note_lds(checked);
    return false;
}

/* Whether the same block has moved a constant into the VGPR. */
static bool vgpr_is_constant(const struct function *function, const struct node *node, unsigned reg,
                             int64_t *value)
{
    const struct node *writer = writer_in_block(function, node, reg);
    if (!writer || writer->action != DOES_MOVE || writer->operand_count < 2 || writer->code->partner ||
        writer->operands[0].reg.count != 1 || writer->operands[1].kind != OPERAND_CONSTANT)
        return false;
    *value = (int32_t)writer->operands[1].constant;
    return true;
}

/* A load from beyond LDS gives 0. An address that no slip would make is a generator's way to clear registers.
 */
static bool reads_zeros(const struct node *node, int64_t base)
{
    enum { FAR_BEYOND = 1 << 20 };
    return node->traits & TRAIT_LOAD && base >= FAR_BEYOND;
}

/* Addresses that were moved into a register just before. */
void check_constant_addresses(const struct checked_kernel *checked, const struct function *function)
{
    if (!checked->usage.lds)
        return;
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            const struct operand *address =
                is_lds_access(node->traits) ? node_operand(node, WORD_ADDR) : NULL;
            int64_t base = 0;
            if (address && vgpr_is_constant(function, node, address->reg.first, &base) &&
                !reads_zeros(node, base) &&
                !check_lds_address(checked, node_where(node), base + lds_offset(node->code)))
                return;
        }
    }
}
