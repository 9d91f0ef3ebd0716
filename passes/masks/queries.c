#include "passes/masks/queries.h"

#include "passes/masks/steps.h"

enum logic logic_of(enum action action)
{
    static const uint8_t tables[DOES_COUNT] = {
        [DOES_AND] = LOGIC_AND,
        [DOES_OR] = LOGIC_OR,
        [DOES_XOR] = LOGIC_XOR,
        [DOES_NAND] = LOGIC_TRUE ^ LOGIC_AND,
        [DOES_NOR] = LOGIC_TRUE ^ LOGIC_OR,
        [DOES_XNOR] = LOGIC_SAME,
        [DOES_AND_NOT1] = LOGIC_WITHOUT,
        [DOES_AND_NOT0] = LOGIC_B & ~LOGIC_A,
        [DOES_OR_NOT1] = LOGIC_A | (LOGIC_TRUE ^ LOGIC_B),
        [DOES_OR_NOT0] = LOGIC_B | (LOGIC_TRUE ^ LOGIC_A),
        [DOES_NOT] = LOGIC_TRUE ^ LOGIC_A,
    };
    return tables[action];
}

/* The operand as a function of exec, if it is exec, 0 or -1; else NONE. */
static uint32_t in_terms_of_exec(const struct operand *operand)
{
    if (operand->kind == OPERAND_CONSTANT)
        return operand->constant == 0 ? 0 : operand->constant == -1 ? LOGIC_TRUE : NONE;
    return covers(operand, REG_EXEC_LO) || covers(operand, REG_EXEC_HI) ? LOGIC_A : NONE;
}

bool saves_exec(const struct node *node)
{
    if (node->traits & TRAIT_SAVES_EXEC)
        return true;
    if (!(node->traits & TRAIT_SALU) || node->writes_exec)
        return false;
    if (node->action == DOES_MOVE)
        return in_terms_of_exec(&node->operands[1]) == LOGIC_A;
    const enum logic logic = node->action == DOES_NOT ? 0 : logic_of(node->action);
    const uint32_t a = logic ? in_terms_of_exec(&node->operands[1]) : NONE;
    const uint32_t b = a != NONE ? in_terms_of_exec(&node->operands[2]) : NONE;
    return b != NONE && !(logic >> (2 * (a & 1) + (b & 1)) & 1) && logic >> (2 * !!a + !!b) & 1;
}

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
static bool records_lanes(const struct function *function, const struct node *node, unsigned reg)
{
    if (!node_writes(node, reg))
        return node->writes_exec && node->action == DOES_AND_NOT1 && covers(&node->operands[2], reg) &&
               reg < REG_VCC_LO && covers(&node->operands[1], node->operands[0].reg.first);
    /* A copy of a save that has just been made takes its place. */
    if (is_scalar_move(node) && node > function->nodes && saves_exec(node - 1) &&
        covers(&node->operands[1], node[-1].operands[0].reg.first))
        return true;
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
            const bool saves = node != writer && records_lanes(function, node, reg);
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

bool starts_wqm(struct masks *masks, const struct node *write)
{
    return masks->values.at[point_of(masks, write)->next_exec].kind == MASK_WQM &&
           masks_mode(masks, write) == MODE_EXACT;
}

bool starts_wwm(struct masks *masks, const struct node *write)
{
    return !point_of(masks, write)->in_wwm && point_of(masks, write)->enters_wwm;
}

bool ends_wwm(struct masks *masks, const struct node *write)
{
    const struct mask_point *point = point_of(masks, write);
    return write->writes_exec && point->in_wwm && !masks_exceed(masks, write, point->next_exec, point->outer);
}

const struct node *later_node(struct masks *masks, const struct node *node,
                              bool (*matches)(struct masks *, const struct node *))
{
    enum { REACH = 256 };
    for (unsigned left = REACH; left-- && node_goes_on(node) && !node->is_last && node[1].block != NONE;) {
        if (matches(masks, ++node))
            return node;
    }
    return NULL;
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

bool is_live_mask(struct masks *masks, uint32_t value)
{
    struct mask_value *values = masks->values.at;
    uint32_t first = value;
    while (!values[first].is_live && values[first].kind == MASK_JOIN && spend(masks, 1))
        first = values[first].inputs[0];
    return values[value].is_live = values[first].is_live;
}

static enum bit bit_within(struct masks *masks, uint32_t value, const struct supposition *given,
                           unsigned *left)
{
    if (value <= VALUE_ONES)
        return value == VALUE_ONES ? BIT_ON : BIT_OFF;
    if (value == given->value)
        return given->bit;
    const struct mask_value *mask = value == NONE ? NULL : &masks->values.at[value];
    if (mask && mask->is_constant)
        return (mask->bits != UINT32_MAX ? BIT_OFF : 0) | (mask->bits ? BIT_ON : 0);
    if (!mask || (mask->kind != MASK_LOGIC && mask->kind != MASK_COMPARED) || !*left)
        return BIT_EITHER;
    --*left;
    const bool is_compare = mask->kind == MASK_COMPARED;
    const enum logic logic = is_compare ? LOGIC_AND : mask->logic;
    const enum bit a = bit_within(masks, mask->a, given, left);
    const enum bit b = !is_compare      ? bit_within(masks, mask->b, given, left)
                       : given->outcome ? given->outcome(masks, &masks->function->nodes[mask->node])
                                        : BIT_EITHER;
    const unsigned rows =
        ((a & BIT_OFF ? b : 0) | (a & BIT_ON ? b << 2 : 0)) & (mask->a == mask->b ? LOGIC_SAME : LOGIC_TRUE);
    return (rows & ~logic ? BIT_OFF : 0) | (rows & logic ? BIT_ON : 0);
}

enum bit lane_bit(struct masks *masks, uint32_t value, const struct supposition *given, unsigned operations)
{
    return bit_within(masks, value, given, &operations);
}

bool exports_data(const struct node *node)
{
    return node->traits & TRAIT_EXPORT && node->operand_count && is_vector_register(&node->operands[0]);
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
