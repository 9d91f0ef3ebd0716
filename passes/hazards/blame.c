/* Finds the instructions that a report of a lasting hazard names: the nearest on some path. */
#include "passes/hazards/survey.h"

struct blame {
    const struct survey *survey;
    row_set row;
    uint32_t operands;
    struct violation *found;
};

static bool goes_past(const struct blame *blame, uint32_t index)
{
    const struct survey *survey = blame->survey;
    const row_set ends =
        survey->actors[index].parts.ends | (survey->padding ? survey->padding[index].ends : 0);
    return !(ends & blame->row);
}

static bool seek_first(void *context, uint32_t index, struct gap *gap)
{
    const struct blame *blame = context;
    struct violation *found = blame->found;
    const struct hazard *hazard = found->hazard;
    const struct parts *parts = &blame->survey->actors[index].parts;
    const struct node *nodes = blame->survey->function->nodes;
    if (!found->first && parts->first & blame->row && (gap->parted || !hazard->between.roles[0]) &&
        (!hazard->first.pick || share_register(hazard, &nodes[index], found->then, &found->reg))) {
        found->first = &nodes[index];
        found->between = gap->parted ? &nodes[gap->between] : NULL;
    }
    if (parts->between & blame->row) {
        gap->parted = blame->row;
        gap->between = index;
    }
    return !found->first && goes_past(blame, index);
}

static bool touches(const struct hazard_side *side, const struct node *node, struct reg reg)
{
    EACH_OPERAND (operand, node) {
        if (hazard_picks(side, operand) && registers_overlap(operand->reg, reg))
            return true;
    }
    return false;
}

/* It counts instructions as wait states. */
static bool seek_write(void *context, uint32_t index, struct gap *gap)
{
    const struct blame *blame = context;
    struct violation *found = blame->found;
    const struct node *node = &blame->survey->function->nodes[index];
    const bool is_between = blame->survey->actors[index].parts.between & blame->row;
    for (uint32_t rest = is_between ? blame->operands : 0; rest && !found->between; rest &= rest - 1) {
        found->reg = found->then->operands[__builtin_ctz(rest)].reg;
        found->between = touches(&found->hazard->between, node, found->reg) ? node : NULL;
    }
    return !found->between && goes_past(blame, index) && gap->wait_states++ < REPORTED_READ_GAP;
}

static bool seek_read(void *context, uint32_t index, struct gap *gap)
{
    const struct blame *blame = context;
    struct violation *found = blame->found;
    const struct node *node = &blame->survey->function->nodes[index];
    (void)gap;
    if (!found->first && blame->survey->actors[index].parts.first & blame->row &&
        touches(&found->hazard->first, node,
                found->hazard->watches_pairs ? aligned_pairs(found->reg) : found->reg))
        found->first = node;
    return !found->first;
}

bool find_blame(struct survey *survey, unsigned row, uint32_t operands, struct violation *violation)
{
    struct blame blame = {survey, ROW(row), operands, violation};
    const struct gap start = {.alive = ROW(row), .between = NONE};
    if (violation->hazard->shape != HAZARD_REWRITTEN) {
        walk_paths(survey, violation->then, start, seek_first, &blame);
        return true;
    }
    walk_paths(survey, violation->then, start, seek_write, &blame);
    if (violation->between)
        walk_paths(survey, violation->between, start, seek_read, &blame);
    return violation->between;
}
