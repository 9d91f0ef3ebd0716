#include "passes/masks/spill_lanes.h"

#include "passes/flow/dataflow.h"
#include "passes/masks/lane_flow.h"
#include "passes/masks/transfers.h"

/* Each VGPR that a `v_writelane` writes has a word, with a bit for each lane. */
struct spill_lanes {
    const struct function *function;
    uint16_t word_of[REG_COUNT]; /* plus 1 */
    unsigned words;
    uint64_t *unfetched;   /* at the start of each block */
    uint64_t *overwritten; /* while unfetched, anywhere */
};

static uint64_t lanes_moved(const struct function *function, const struct node *node)
{
    unsigned lane;
    const bool moves_lane = node->action == DOES_WRITE_LANE || node->action == DOES_READ_LANE;
    return moves_lane && names_lane(function, node, &lane) ? UINT64_C(1) << lane : UINT64_MAX;
}

static void step(void *context, const struct node *node, void *state)
{
    struct spill_lanes *all = context;
    uint64_t *unfetched = state;
    const uint64_t moved = lanes_moved(all->function, node);
    if (node->action == DOES_READ_LANE && is_vector_register(&node->operands[1]) &&
        all->word_of[node->operands[1].reg.first])
        unfetched[all->word_of[node->operands[1].reg.first] - 1] &= ~moved;
    EACH_WRITTEN_VGPR (reg, operand, node) {
        if (reg >= REG_COUNT || !all->word_of[reg])
            continue;
        const unsigned word = all->word_of[reg] - 1U;
        all->overwritten[word] |= node->is_stack_access ? 0 : unfetched[word] & moved;
        unfetched[word] = node->action == DOES_WRITE_LANE ? unfetched[word] | moved : 0;
    }
}

static struct spill_lanes *follow_spills(const struct function *function)
{
    struct spill_lanes *all = ARENA_NEW(function->arena, struct spill_lanes);
    all->function = function;
    EACH_REACHED (node, function) {
        if (node->action == DOES_WRITE_LANE && !all->word_of[node->operands[0].reg.first])
            all->word_of[node->operands[0].reg.first] = (uint16_t)++all->words;
    }
    if (!all->words)
        return all;
    all->unfetched = ARENA_ARRAY(function->arena, uint64_t, (size_t)function->blocks.count * all->words);
    all->overwritten = ARENA_ARRAY(function->arena, uint64_t, all->words);
    const struct dataflow flow = {FORWARD, all->words * sizeof(uint64_t), step, .context = all};
    dataflow_solve(function, &flow, all->unfetched);
    return all;
}

struct search {
    const struct spill_lanes *all;
    unsigned reg;
    uint64_t lane; /* as a bit */
};

static enum verdict find_write(const struct node *node, const void *context)
{
    const struct search *search = context;
    if (!(lanes_moved(search->all->function, node) & search->lane))
        return WALK_ON;
    if (node_writes(node, search->reg))
        return node->is_stack_access ? WALK_NO_FURTHER : WALK_FOUND;
    return node->action == DOES_READ_LANE && node_reads(node, search->reg) ? WALK_NO_FURTHER : WALK_ON;
}

static enum verdict find_unfetched_write(const struct node *node, const void *context)
{
    const struct search *search = context;
    const struct spill_lanes *all = search->all;
    const enum verdict verdict = find_write(node, search);
    if (verdict != WALK_ON || node_index(all->function, node) != all->function->blocks.at[node->block].first)
        return verdict;
    const uint64_t above = all->unfetched[(size_t)node->block * all->words + all->word_of[search->reg] - 1];
    return above & search->lane ? WALK_ON : WALK_NO_FURTHER;
}

struct lost_spill find_lost_spill(struct masks *masks, const struct node *fetch, unsigned lane)
{
    if (!masks->spill_lanes)
        masks->spill_lanes = follow_spills(masks->function);
    const struct search search = {masks->spill_lanes, fetch->operands[1].reg.first, UINT64_C(1) << lane};
    const unsigned word = is_vector_register(&fetch->operands[1]) ? search.all->word_of[search.reg] : 0;
    if (!word || !(search.all->overwritten[word - 1] & search.lane))
        return (struct lost_spill){0};
    const struct node *writer = walk(&masks->walker, fetch, BACKWARD, find_write, &search);
    const struct node *spill =
        writer ? walk(&masks->walker, writer, BACKWARD, find_unfetched_write, &search) : NULL;
    return (struct lost_spill){spill && spill != writer && spill->action == DOES_WRITE_LANE ? spill : NULL,
                               writer};
}
