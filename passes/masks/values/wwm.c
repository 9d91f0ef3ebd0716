/* Where does WWM begin?
 *
 * At a write of exec that turns on every lane that was off, whatever its sources hold, while the old mask is
 * kept. The same write without a save is how code that takes its wave to be full ends a branch. */
#include "passes/masks/queries.h"
#include "passes/masks/values/finder.h"

enum { OPERATIONS = 4, SEVERAL = NONE - 1 };

struct survey {
    struct masks *masks, *other_half;
    bool *is_saved;     /* by value: exec has been copied while it held it */
    bool has_bare_fill; /* so that all ones in a register may be a saved mask */
    uint32_t kept;      /* the mask that is looked for */
};

static enum bit bit_where(struct masks *masks, uint32_t value, uint32_t given, enum bit bit)
{
    return lane_bit(masks, value, &(struct supposition){.value = given, .bit = bit}, OPERATIONS);
}

static bool is_full(struct masks *masks, uint32_t value)
{
    return bit_where(masks, value, NONE, BIT_EITHER) == BIT_ON;
}

/* The write of the other half of exec that goes with `write`; or `write` itself. */
static const struct node *partner_of(const struct masks *masks, const struct node *write)
{
    const struct node *end = masks->function->nodes + masks->function->blocks.at[write->block].end;
    const unsigned other = REG_EXEC_HI - masks->half;
    for (const struct node *node = write; node < end && (node == write || !obeys_exec(node)); node++) {
        if (node_writes(node, other))
            return node == write || !node_writes(node, other ^ 1) ? node : write;
    }
    return write;
}

static bool fills_other_half(struct survey *survey, const struct node *write)
{
    struct masks *masks = survey->masks;
    if (!masks->steps->halves_differ)
        return true;
    if (!survey->other_half) {
        struct finder finder;
        trace_exec(&finder, survey->other_half = masks_new(masks->function, !masks->half));
    }
    const struct mask_point *point = point_of(survey->other_half, partner_of(masks, write));
    return survey->other_half->space.work_left &&
           bit_where(survey->other_half, point->next_exec, point->exec, BIT_OFF) == BIT_ON;
}

static enum verdict find_return(const struct node *node, const void *context)
{
    const struct survey *survey = context;
    struct masks *masks = survey->masks;
    const uint32_t exec = point_of(masks, node)->next_exec;
    const struct mask_value *kept = &masks->values.at[survey->kept];
    const uint32_t maker =
        kept->kind == MASK_JOIN ? masks->function->blocks.at[kept->block].first : kept->node;
    if (node_index(masks->function, node) == maker)
        return WALK_NO_FURTHER; /* round a loop, the value is made anew */
    if (!node->writes_exec || exec <= VALUE_ONES || masks->values.at[exec].is_constant ||
        is_full(masks, exec))
        return WALK_ON;
    return bit_where(masks, exec, survey->kept, BIT_OFF) == BIT_OFF ? WALK_FOUND : WALK_NO_FURTHER;
}

/* Kernels that take their wave to be full copy exec for other ends, and reach for a saveexec only to turn
 * every lane on. So a save counts by itself only right before a plain constant, or in code that cannot know
 * its lanes. Otherwise the mask has to come back, and after a distant save even that proves nothing unless
 * the mask at entry is saved too. */
static bool keeps_mask(struct survey *survey, const struct node *write, bool is_just_saved)
{
    const enum stage stage = survey->masks->function->stage;
    if (is_just_saved &&
        (write->operands[1].kind == OPERAND_CONSTANT || stage == STAGE_FUNC || stage == STAGE_PS))
        return true;
    survey->kept = point_of(survey->masks, write)->exec;
    return (is_just_saved || (survey->is_saved[survey->kept] && survey->is_saved[VALUE_ENTRY])) &&
           walk(&survey->masks->walker, write, FORWARD, find_return, survey);
}

static bool enters(struct survey *survey, const struct node *write, bool is_just_saved)
{
    struct masks *masks = survey->masks;
    const struct mask_point *point = point_of(masks, write);
    if (point->next_exec == point->exec || bit_where(masks, point->next_exec, point->exec, BIT_OFF) != BIT_ON)
        return false;
    /* Entering again, from within, leaves the mask to return to as it was. */
    const uint32_t maker = masks->values.at[point->exec].node;
    if (is_full(masks, point->exec) || (maker != NONE && masks->points[maker].enters_wwm))
        return false;
    if ((!survey->has_bare_fill || !mask_source(write)) && keeps_mask(survey, write, is_just_saved))
        return fills_other_half(survey, write);
    survey->has_bare_fill |= is_full(masks, point->next_exec);
    return false;
}

static void find_entries(struct finder *finder)
{
    struct masks *masks = finder->masks;
    const unsigned exec = REG_EXEC_LO + masks->half;
    struct survey survey = {masks,
                            .is_saved = ARENA_ARRAY(finder->function->arena, bool, masks->values.count)};
    VEC_EACH (block, &finder->function->blocks) {
        bool is_just_saved = false;
        EACH_NODE (node, finder->function, block) {
            struct mask_point *point = &masks->points[node_index(finder->function, node)];
            if (obeys_exec(node))
                is_just_saved = false;
            else if ((saves_exec(node) || node->action == DOES_WRITE_LANE) && node_reads(node, exec))
                is_just_saved = survey.is_saved[point->exec] = true;
            if (!node->writes_exec || !node_writes(node, exec))
                continue;
            point->enters_wwm = enters(&survey, node, is_just_saved);
            if (point->enters_wwm)
                add_writer(finder, HOLDER_OUTER, node);
            masks->has_wwm |= point->enters_wwm;
            is_just_saved = false;
        }
    }
}

/* Asks for the outer mask until exec surely is that mask again. The lane states then tell where WWM ends. */
static void ask_about_outer(struct finder *finder)
{
    const struct function *function = finder->function;
    uint32_t *at_start = arena_alloc(function->arena, function->blocks.count * sizeof *at_start);
    memset(at_start, 0xff, function->blocks.count * sizeof *at_start);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        uint32_t kept = at_start[index];
        uint32_t outer = kept == NONE ? NONE : value_held(finder, HOLDER_OUTER, index, block->first);
        for (uint32_t at = block->first; at < block->end; at++) {
            struct mask_point *point = &finder->masks->points[at];
            if (point->enters_wwm)
                kept = outer = point->exec;
            point->outer = kept == NONE ? NONE : outer;
            kept = point->next_exec == kept ? NONE : kept;
        }
        for (unsigned edge = 0; kept != NONE && edge < block->edge_count; edge++) {
            const uint32_t next = block->successors[edge];
            if (next != NONE && at_start[next] != kept && at_start[next] != SEVERAL) {
                at_start[next] = at_start[next] == NONE ? kept : SEVERAL;
                worklist_add(&list, next);
            }
        }
    }
}

void find_wwm(struct finder *finder)
{
    find_entries(finder);
    if (finder->masks->has_wwm)
        ask_about_outer(finder);
}
