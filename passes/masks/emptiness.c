#include "passes/masks/emptiness.h"

#include "passes/masks/loops.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/waterfalls.h"

static const struct edge_facts *edge_between(const struct masks *masks, uint32_t from, uint32_t to)
{
    unsigned edge = 0;
    while (masks->function->blocks.at[from].successors[edge] != to)
        edge++;
    return &masks->steps->edges[from][edge];
}

/* The states at `node` of a lane that the branch of block `path[count]` has found in the mask that it tests.
 * The blocks before it in `path` lead on to the node. */
static lanes follow_witness(struct masks *masks, const uint32_t *path, unsigned count,
                            const struct node *node)
{
    const struct function *function = masks->function;
    const struct mask_point *branch = &masks->points[function->blocks.at[path[count]].end - 1];
    lanes witness = lanes_and(&masks->space, branch->states,
                              masks_in(masks, masks->steps->edges[path[count]][EDGE_NEXT].tested));
    witness = run_steps(masks, branch->steps, witness, FORWARD);
    for (; count; count--) {
        const struct block *block = &function->blocks.at[path[count - 1]];
        witness =
            run_steps(masks, edge_between(masks, path[count], path[count - 1])->steps, witness, FORWARD);
        for (uint32_t at = block->first; at < block->end && at != node_index(function, node); at++)
            witness = run_steps(masks, masks->points[at].steps, witness, FORWARD);
    }
    return lanes_and(&masks->space, witness, point_of(masks, node)->states);
}

/* Whether a branch on the only way to the write has found a lane that the write leaves on. */
static bool is_proven(struct masks *masks, const struct node *write)
{
    enum { MOST_BLOCKS = 4, MOST_NODES = 256 };
    const struct block *blocks = masks->function->blocks.at;
    uint32_t path[MOST_BLOCKS + 1] = {write->block};
    uint32_t distance = node_index(masks->function, write) - blocks[write->block].first;
    for (unsigned i = 0; i < MOST_BLOCKS && distance < MOST_NODES && blocks[path[i]].predecessors.count == 1;
         i++) {
        path[i + 1] = blocks[path[i]].predecessors.at[0];
        const struct edge_facts *edge = edge_between(masks, path[i + 1], path[i]);
        if (edge->tested != NONE && !edge->is_zero &&
            !lanes_without(&masks->space, follow_witness(masks, path, i + 1, write),
                           masks_in(masks, point_of(masks, write)->next_exec)))
            return true;
        distance += blocks[path[i + 1]].end - blocks[path[i + 1]].first;
    }
    return false;
}

/* Whether the write may take the last lane: it drops live lanes, or helpers where they may be alone. */
static bool may_empty(struct masks *masks, const struct node *node)
{
    struct lane_space *space = &masks->space;
    const struct mask_point *point = point_of(masks, node);
    if (point->in_wwm)
        return false;
    const lanes lost = lanes_without(space, lanes_on(masks, node), masks_in(masks, point->next_exec));
    const lanes live = lanes_without(space, masks_in(masks, masks->entry), masks_in(masks, point->killed));
    if (lanes_and(space, lost, live))
        return true;
    return lost && masks->has_wqm && masks->values.at[point->exec].kind != MASK_WQM &&
           !turns_lanes_on(masks, node) && lanes_and(space, lanes_off(masks, node), live);
}

/* A mask that a loop has gathered holds the lanes that entered it. */
static const struct node *of_saved(const struct emptiness *emptiness, uint32_t saved,
                                   const struct node *restore)
{
    const struct masks *masks = emptiness->masks;
    const struct node *narrowing = emptiness->of_value[saved];
    uint32_t head = masks->values.at[saved].was_exec ? 0 : masks->values.at[saved].block;
    if (head && !is_loop_head(masks->function, head))
        head = emptiness->loops[head];
    for (; head && !is_in_loop(emptiness->loops, restore->block, head); head = emptiness->loops[head])
        narrowing = emptiness->on_entry[head];
    return narrowing;
}

static const struct node *after_write(const struct emptiness *emptiness, const struct node *node,
                                      const struct node *narrowing)
{
    struct masks *masks = emptiness->masks;
    const struct function *function = masks->function;
    const struct mask_point *point = point_of(masks, node);
    const struct mask_value *result = &masks->values.at[point->next_exec];
    if (point->enters_wwm)
        return narrowing;
    const bool is_computed = result->kind == MASK_LOGIC || result->kind == MASK_COMPARED;
    /* A mask that was made for this write is a narrowing, however far ahead of it. */
    const bool is_new = result->node == node_index(function, node) ||
                        (is_computed && !turns_lanes_on(masks, node) &&
                         point_of(masks, &function->nodes[result->node])->next_exec != point->next_exec);
    if (!is_new || result->kind == MASK_DATA)
        return emptiness->of_value[point->next_exec];
    if (is_proven(masks, node))
        return NULL;
    if (may_empty(masks, node))
        return narrowing || keeps_first_lane(masks, node) ? narrowing : node;
    if (!turns_lanes_on(masks, node) || result->kind == MASK_WQM)
        return narrowing;
    const uint32_t saved = result->a == point->exec ? result->b : result->a;
    /* The end of an else adds only the other arm's lanes, which tell nothing of the whole. */
    return saved == NONE || masks_exceed(masks, node, point->exec, saved) ? NULL
                                                                          : of_saved(emptiness, saved, node);
}

/* Whether the edge is taken only with a lane on, or by the lanes that a kill has left. */
static bool shows_a_lane(struct masks *masks, const struct block *block, const struct edge_facts *edge)
{
    if (edge->tested == NONE || edge->is_zero)
        return false;
    const struct node *branch = &masks->function->nodes[block->end - 1];
    const uint32_t exec = point_of(masks, branch)->exec;
    return !masks_exceed(masks, branch, edge->tested, exec) || kill_in(masks, branch->block);
}

struct emptiness find_emptiness(struct masks *masks)
{
    const struct function *function = masks->function;
    struct emptiness emptiness = {masks, find_loops(function),
                                  ARENA_ARRAY(function->arena, const struct node *, function->node_count),
                                  ARENA_ARRAY(function->arena, const struct node *, function->blocks.count),
                                  ARENA_ARRAY(function->arena, const struct node *, masks->values.count)};
    const struct node **at_start = ARENA_ARRAY(function->arena, const struct node *, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        const struct node *narrowing = at_start[index];
        EACH_NODE (node, function, block) {
            emptiness.at_node[node_index(function, node)] = narrowing;
            if (saves_exec(node))
                emptiness.of_value[point_of(masks, node)->exec] = narrowing;
            if (node->writes_exec)
                narrowing = after_write(&emptiness, node, narrowing);
        }
        for (unsigned edge = 0; narrowing && masks->steps->at_start[index] && edge < block->edge_count;
             edge++) {
            const uint32_t next = block->successors[edge];
            if (next == NONE || shows_a_lane(masks, block, &masks->steps->edges[index][edge]))
                continue;
            if (next > index)
                emptiness.on_entry[next] = narrowing;
            if (!at_start[next]) {
                at_start[next] = narrowing;
                worklist_add(&list, next);
            }
        }
    }
    return emptiness;
}

bool is_surely_empty(struct masks *masks, const struct node *node)
{
    return point_of(masks, node)->states && !lanes_on(masks, node) && !lane_numbers_at(masks, node, true);
}

/* The states that cross an edge if `states` are all that the wave has. */
static lanes cross_with_all(struct masks *masks, const struct edge_facts *edge, lanes states)
{
    if (edge->tested == NONE)
        return run_steps(masks, edge->steps, states, FORWARD);
    if (!edge->is_zero && !lanes_and(&masks->space, states, masks_in(masks, edge->tested)))
        return NO_LANES;
    return run_steps(masks, (struct step_range){edge->steps.first + 1, edge->steps.end}, states, FORWARD);
}

/* Runs the loop again, from the states in which exec is off. */
const struct node *exit_needing_lanes(const struct emptiness *emptiness, uint32_t head)
{
    struct masks *masks = emptiness->masks;
    const struct function *function = masks->function;
    if (!spend(masks, function->blocks.count / 16))
        return NULL;
    struct arena *arena = arena_child(function->arena);
    lanes *at_start = ARENA_ARRAY(arena, lanes, function->blocks.count);
    VEC(uint32_t) waiting = {0};
    *VEC_PUSH(arena, &waiting) = head;
    at_start[head] = lanes_without(&masks->space, masks->steps->at_start[head],
                                   masks_in(masks, masks->points[function->blocks.at[head].first].exec));
    const struct node *exit = NULL;
    bool leaves = !at_start[head];
    for (uint32_t taken = 0; !leaves && taken < waiting.count; taken++) {
        const uint32_t index = waiting.at[taken];
        const struct block *block = &function->blocks.at[index];
        lanes states = at_start[index];
        for (uint32_t node = block->first; node < block->end; node++)
            states = run_steps(masks, masks->points[node].steps, states, FORWARD);
        leaves = !spend(masks, 1 + (block->end - block->first) / 4);
        for (unsigned edge = 0; edge < block->edge_count; edge++) {
            const uint32_t next = block->successors[edge];
            const lanes crossing =
                next == NONE ? NO_LANES : cross_with_all(masks, &masks->steps->edges[index][edge], states);
            if (next != NONE && !is_in_loop(emptiness->loops, next, head)) {
                leaves |= crossing != NO_LANES;
                exit = masks->steps->at_start[next] ? &function->nodes[block->end - 1] : exit;
            } else if (crossing && lanes_without(&masks->space, crossing, at_start[next])) {
                at_start[next] = lanes_or(&masks->space, at_start[next], crossing);
                *VEC_PUSH(arena, &waiting) = next;
            }
        }
    }
    arena_reset(arena);
    return leaves ? NULL : exit;
}
