/* The values that the analysis starts from: exec, what branches test and selects pick by, and what a function
 * leaves in its caller's SGPRs. */
#include "passes/flow/register_set.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"
#include "passes/masks/values/finder.h"

static void ask_about_selectors(struct finder *finder)
{
    struct masks *masks = finder->masks;
    if (!function_does(finder->function, DOES_SELECT) && !(finder->function->traits & TRAIT_DUAL_FIRST))
        return;
    EACH_REACHED (node, finder->function) {
        if (!(node->traits & TRAIT_VALU) ||
            (node->action != DOES_SELECT && !(node->traits & TRAIT_DUAL_FIRST)))
            continue;
        const uint32_t at = node_index(finder->function, node);
        EACH_OPERAND (mask, node) {
            if (mask->is_mask && action_on(node, mask) == DOES_SELECT && mask->kind == OPERAND_REGISTER &&
                mask->reg.first < REG_M0)
                masks->points[at].selector =
                    value_held(finder, mask->reg.first + masks->half, node->block, at);
        }
    }
}

static void ask_about_block(struct finder *finder, uint32_t index)
{
    struct masks *masks = finder->masks;
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    const uint32_t exec = REG_EXEC_LO + masks->half;
    struct mask_point point = {.next_exec = value_held(finder, exec, index, block->first),
                               .outer = NONE,
                               .selector = NONE,
                               .logic = NONE};
    for (uint32_t at = block->first; at < block->end; at++) {
        const struct node *node = &function->nodes[at];
        point.exec = point.next_exec;
        if (node->writes_exec)
            point.next_exec = value_held(finder, exec, index, at + 1);
        masks->points[at] = point;
    }
    bool on_zero = false;
    const bool decides = (masks->changes_exec || function->stage == STAGE_PS) && block->first < block->end &&
                         function->nodes[block->end - 1].traits & TRAIT_CONDITIONAL;
    const uint32_t tested = decides ? tested_value(finder, index, &on_zero) : NONE;
    struct edge_facts *edges = masks->steps->edges[index] =
        arena_alloc(function->arena, block->edge_count * sizeof *edges);
    for (uint32_t edge = 0; edge < block->edge_count; edge++)
        edges[edge] = (struct edge_facts){.tested = tested, .is_zero = (edge != EDGE_NEXT) == on_zero};
}

static void ask_about_returns(struct finder *finder, const struct node *user, unsigned reg)
{
    const struct function *function = finder->function;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        if (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL)
            *VEC_PUSH(function->arena, &finder->masks->returned) = (struct returned_mask){
                user, &function->nodes[block->end - 1], reg, value_at_end(finder, reg, index)};
    }
}

static void ask_about_callers_sgprs(struct finder *finder)
{
    const struct function *function = finder->function;
    struct register_set asked = {0};
    EACH_REACHED (node, function) {
        const struct operand *mask = saves_exec(node)    ? &node->operands[0]
                                     : node->writes_exec ? mask_source(node)
                                                         : NULL;
        const unsigned reg = mask ? mask_dword(finder->masks, mask) : REG_NULL;
        if (reg > REG_FRAME_POINTER && reg < REG_VCC_LO &&
            is_surely_callee_saved(&function->target, true, reg) && !registers_have(&asked, reg)) {
            registers_put(&asked, reg, true);
            ask_about_returns(finder, node, reg);
        }
    }
}

void trace_exec(struct finder *finder, struct masks *masks)
{
    struct function *function = masks->function;
    struct arena *arena = arena_child(function->arena);
    *finder = (struct finder){masks, function, arena, .unseated.arena = arena, .described = FIXED_VALUES};
    static const uint8_t fixed_kinds[FIXED_VALUES] = {MASK_ZERO, MASK_ONES, MASK_ENTRY, MASK_QUADS};
    for (unsigned i = 0; i < FIXED_VALUES; i++)
        add_value(finder, (struct mask_value){.kind = fixed_kinds[i],
                                              .place = REG_EXEC_LO + masks->half,
                                              .node = NONE,
                                              .a = NONE,
                                              .b = NONE});
    index_writers(finder);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        ask_about_block(finder, block);
    if (masks->changes_exec && function->stage == STAGE_FUNC)
        ask_about_callers_sgprs(finder);
    else if (masks->changes_exec)
        ask_about_selectors(finder);
    describe_values(finder);
}

void find_mask_values(struct masks *masks)
{
    struct finder finder;
    trace_exec(&finder, masks);
    VEC_EACH (value, &masks->values)
        masks->has_wqm |= value->kind == MASK_WQM && (value->was_exec || masks->function->stage == STAGE_PS);
    if (masks->space.work_left && masks->function->stage == STAGE_PS)
        find_kills(&finder);
    if (masks->space.work_left && masks->changes_exec)
        find_wwm(&finder);
    if (masks->has_wwm && masks->function->stage == STAGE_FUNC)
        ask_about_selectors(&finder);
    if (masks->has_wwm || masks->has_kill)
        describe_values(&finder);
    arena_reset(finder.arena);
}
