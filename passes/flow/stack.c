/* Tells stack accesses from other memory accesses, and numbers the dwords of those at known places. */
#include "base/number_map.h"
#include "passes/flow/code_map.h"
#include "passes/flow/values.h"

enum { NO_BASE = REG_COUNT, PROLOGUE_LENGTH = 64 };

static bool is_stack_pointer(const struct operand *operand)
{
    return operand && (covers(operand, REG_STACK_POINTER) || covers(operand, REG_FRAME_POINTER));
}

/* An entry point adds the wave's offset to the scratch descriptor's base: `s_add_u32`, `s_addc_u32 ..., 0`.
 * It does the same for flat scratch, so this has a bit for each group of four SGPRs. */
static uint32_t scratch_descriptors_of(const struct function *function)
{
    if (function->stage == STAGE_FUNC)
        return 1U << REG_STACK_DESCRIPTOR / 4;
    uint32_t found = 0;
    uint32_t end = function->node_count > PROLOGUE_LENGTH ? PROLOGUE_LENGTH : function->node_count;
    for (const struct node *node = function->nodes; node < function->nodes + end; node++) {
        if (node->action != DOES_ADD_WITH_CARRY || !(node->traits & TRAIT_SALU) ||
            node->operands[2].kind != OPERAND_CONSTANT || node->operands[2].constant ||
            node->operands[0].reg.first >= REG_VCC_LO || node->operands[0].reg.first % 4 != 1 ||
            !covers(&node->operands[1], node->operands[0].reg.first))
            continue;
        const struct node *add = writer_in_block(function, node, REG_SCC);
        if (add && add->action == DOES_ADD && covers(&add->operands[0], node->operands[0].reg.first - 1U) &&
            add->operands[2].kind == OPERAND_REGISTER)
            found |= 1U << add->operands[0].reg.first / 4;
    }
    bool may_be_chained = !found && function->stage == STAGE_ENTRY && function->target.os != OS_AMDHSA;
    return may_be_chained ? 1U << REG_CHAIN_DESCRIPTOR / 4 : found;
}

struct address {
    unsigned base;
    int64_t offset;
};

/* Large offsets come in a register. False if the address is not known. */
static bool read_base(const struct function *function, struct values **values, const struct node *access,
                      const struct operand *base, struct address *address)
{
    *address = (struct address){is_stack_pointer(base) ? base->reg.first : NO_BASE, 0};
    if (!base || covers(base, REG_NULL) || is_stack_pointer(base))
        return true;
    if (!*values)
        *values = values_analyse(function, VALUES_FROM_POINTERS);
    const struct scalar value = value_of_operand(*values, access, base);
    const bool is_relative =
        value.kind == SCALAR_ENTRY && (value.reg == REG_STACK_POINTER || value.reg == REG_FRAME_POINTER);
    *address = (struct address){is_relative ? value.reg : NO_BASE, value.offset};
    return is_relative || value.kind == SCALAR_CONSTANT;
}

static bool find_address(const struct function *function, struct values **values, const struct node *node,
                         struct address *address)
{
    bool is_buffer = node->traits & TRAIT_BUFFER;
    if (node_operand(node, WORD_VADDR) ||
        !read_base(function, values, node, node_operand(node, is_buffer ? WORD_SOFFSET : WORD_SADDR),
                   address))
        return false;
    if (is_buffer)
        address->offset /= function->target.wave_size; /* it counts the bytes of all lanes */
    address->offset += isa_memory_offset(node->code);
    return address->offset % 4 == 0;
}

void find_stack_accesses(struct function *function)
{
    if (!(function->traits & (TRAIT_SCRATCH | TRAIT_BUFFER)))
        return;
    uint32_t descriptors = scratch_descriptors_of(function);
    struct number_map slots = {.arena = function->arena};
    struct values *values = NULL; /* until an access needs them */
    function->slot_numbers.count = 0;
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            if (!(node->traits & TRAIT_VMEM))
                continue;
            const struct operand *resource =
                node->traits & TRAIT_BUFFER ? node_operand(node, WORD_SRSRC) : NULL;
            const struct operand *data = node_operand(node, WORD_VDATA);
            /* In a hand-written kernel, s32 and s33 are registers like any other. */
            bool at_pointer =
                is_stack_pointer(node_operand(node, WORD_SOFFSET)) && function->stage != STAGE_KERNEL;
            node->is_stack_access =
                node->traits & TRAIT_SCRATCH ||
                (resource && (descriptors >> resource->reg.first / 4 % 32 & 1 || at_pointer));
            struct address address;
            node->has_slot = node->is_stack_access && data && find_address(function, &values, node, &address);
            if (!node->has_slot)
                continue;
            if (!function->first_slots)
                function->first_slots = ARENA_ARRAY(function->arena, uint32_t, function->node_count);
            function->first_slots[node_index(function, node)] = function->slot_numbers.count;
            for (unsigned dword = 0; dword < data->reg.count; dword++) {
                uint32_t *slot = number_map_at(&slots, (uint64_t)address.base << 32 |
                                                           (uint32_t)(address.offset + 4 * dword));
                if (*slot == NUMBER_ABSENT)
                    *slot = function->slot_count++;
                *VEC_PUSH(function->arena, &function->slot_numbers) = *slot;
            }
        }
    }
}
