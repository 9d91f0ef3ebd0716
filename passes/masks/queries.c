#include "passes/masks/queries.h"

#include "passes/masks/idioms.h"
#include "passes/masks/steps.h"

const struct operand *mask_source(const struct node *node)
{
    EACH_OPERAND (operand, node) {
        if (node->writes_exec && node->traits & TRAIT_SALU && operand->reads &&
            operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
            return operand;
    }
    return NULL;
}

/* `s_xor S, exec, S` and `s_or B, vcc, B` keep a save up to date. */
static bool records_lanes(const struct node *node, unsigned reg)
{
    return saves_exec(node) || (node->traits & TRAIT_SALU && node->action == DOES_XOR &&
                                node_reads(node, reg) && node_reads(node, REG_EXEC_LO));
}

static bool passes_mask_on(const struct node *node, unsigned reg)
{
    return node_reads(node, reg) && (node->writes_exec || node->action == DOES_WRITE_LANE ||
                                     (node->action == DOES_MOVE && !node_writes(node, reg)));
}

const struct node *overwritten_save(struct masks *masks, const struct node *writer, unsigned reg)
{
    const struct function *function = masks->function;
    struct arena *arena = arena_child(function->arena);
    bool *seen = ARENA_ARRAY(arena, bool, function->blocks.count);
    VEC(uint32_t) waiting = {0};
    const struct node *save = NULL;
    for (uint32_t index = writer->block, end = node_index(function, writer); !save;
         index = waiting.at[--waiting.count], end = function->blocks.at[index].end) {
        const struct block *block = &function->blocks.at[index];
        bool goes_on = spend(masks, 1 + (end - block->first) / 4);
        for (uint32_t at = end; goes_on && at-- > block->first;) {
            const struct node *node = &function->nodes[at];
            const bool saves = node != writer && node_writes(node, reg) && records_lanes(node, reg);
            save = saves ? node : NULL;
            goes_on = !saves && !passes_mask_on(node, reg);
        }
        VEC_EACH (before, &block->predecessors) {
            if (goes_on && !seen[*before])
                *VEC_PUSH(arena, &waiting) = *before;
            seen[*before] |= goes_on;
        }
        if (!waiting.count)
            break;
    }
    arena_reset(arena);
    return save;
}

const struct node *earlier_exec_write(struct masks *masks, const struct node *node,
                                      bool (*matches)(struct masks *, const struct node *))
{
    const struct function *function = masks->function;
    for (uint32_t index = node->block; index > 0 && spend(masks, 1); index--) {
        const struct block *block = &function->blocks.at[index];
        if (index != node->block && block->exit != EXIT_NONE)
            continue;
        const struct node *write = index == node->block ? node : function->nodes + block->end;
        while (write-- > function->nodes + block->first) {
            if (write->writes_exec && matches(masks, write))
                return write;
        }
    }
    return NULL;
}

bool has_side_effect(const struct node *node)
{
    return node->traits & (TRAIT_STORE | TRAIT_ATOMIC) && node->traits & (TRAIT_VMEM | TRAIT_GDS) &&
           obeys_exec(node) && !node->is_stack_access;
}

bool exports_pixel(const struct function *function, const struct node *node)
{
    return exports_data(node) && isa_export_kind(&function->target, node->code) != EXPORT_GEOMETRY;
}
