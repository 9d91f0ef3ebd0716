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

/* `s_xor S, exec, S` keeps a save up to date, and after `s_andn2 exec, exec, B` the break mask is one. */
static bool records_lanes(const struct node *node, unsigned reg)
{
    if (!node_writes(node, reg))
        return node->writes_exec && node->action == DOES_AND_NOT1 && covers(&node->operands[2], reg) &&
               reg < REG_VCC_LO && covers(&node->operands[1], node->operands[0].reg.first);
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
            const bool saves = node != writer && records_lanes(node, reg);
            save = saves ? node : NULL;
            goes_on = !saves && (!passes_mask_on(node, reg) || node == writer);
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

bool starts_wwm(struct masks *masks, const struct node *write)
{
    return !point_of(masks, write)->in_wwm && enters_wwm(masks->function, write);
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

const struct node *narrowing_before(struct masks *masks, const struct node *work)
{
    const struct function *function = masks->function;
    const uint32_t exec = point_of(masks, work)->exec;
    const struct node *latest = NULL;
    /* The first write that made this mask, since later ones only come back to it. */
    EACH_REACHED (node, function) {
        if (node == work || !spend(masks, node->writes_exec))
            return latest;
        if (!node->writes_exec || !turns_lanes_off(masks, node))
            continue;
        if (point_of(masks, node)->next_exec == exec)
            return node;
        latest = point_of(masks, node)->in_wwm ? latest : node;
    }
    return latest;
}

static bool splits_quads(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)joined;
    return value->kind == MASK_COMPARED || value->kind == MASK_DATA ||
           value == &masks->values.at[masks->entry];
}

bool has_whole_quads(struct masks *masks, const struct node *node)
{
    enum { DEEPEST = 8 };
    uint32_t exec = point_of(masks, node)->exec;
    if (!masks_exceed(masks, node, masks->quads, exec))
        return true;
    /* A demote ands exec with the quads that are left. */
    const struct mask_value *values = masks->values.at;
    for (unsigned depth = 0;
         depth < DEEPEST && values[exec].kind == MASK_LOGIC && values[exec].logic == LOGIC_AND; depth++) {
        if (values[values[exec].a].kind != MASK_WQM && values[values[exec].b].kind != MASK_WQM)
            return false;
        exec = values[values[exec].a].kind == MASK_WQM ? values[exec].b : values[exec].a;
    }
    return values[exec].kind == MASK_WQM || find_source(masks, exec, splits_quads) == NONE;
}

static bool is_constant(const struct masks *masks, uint32_t value)
{
    return value == VALUE_ZERO || masks->values.at[value].is_constant;
}

uint32_t mask_set_aside(struct masks *masks, const struct node *node)
{
    enum { REACH = 64 };
    const struct block *block = &masks->function->blocks.at[node->block];
    const uint32_t at = node_index(masks->function, node);
    uint32_t before = at, after = at;
    while (before > block->first && at - before < REACH && is_constant(masks, masks->points[before].exec))
        before--;
    const uint32_t mask = masks->points[before].exec;
    if (before == at || is_constant(masks, mask) || mask == VALUE_ONES)
        return NONE;
    while (!saves_exec(&masks->function->nodes[before])) {
        if (before == block->first || at - before >= REACH || masks->points[--before].exec != mask)
            return NONE;
    }
    while (after + 1 < block->end && after - at < REACH && is_constant(masks, masks->points[after].next_exec))
        after++;
    return masks->points[after].next_exec == mask ? mask : NONE;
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
