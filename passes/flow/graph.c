/* Cuts the nodes that a function's entry leads to into blocks, and puts those in reverse postorder. */
#include "passes/flow/code_map.h"

static bool ends_block(const struct node *node)
{
    return !node->code || node->traits & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM);
}

static enum block_exit exit_by_branch(const struct function *function, const struct node *branch)
{
    const struct operand *address = node_operand(branch, WORD_SSRC0);
    if (address && covers(address, REG_RETURN_ADDRESS) && !node_callee(function, branch))
        return EXIT_RETURN;
    return branch->is_impossible ? EXIT_IMPOSSIBLE : EXIT_TAIL_CALL;
}

static struct block new_block(const struct function *function, uint32_t first, uint32_t edge_count)
{
    struct block block = {
        .first = first, .end = first, .edge_count = edge_count < FEWEST_EDGES ? FEWEST_EDGES : edge_count};
    block.successors = arena_alloc(function->arena, block.edge_count * sizeof *block.successors);
    for (uint32_t edge = 0; edge < block.edge_count; edge++)
        block.successors[edge] = NONE;
    return block;
}

/* Its successors are nodes for now. */
static struct block cut_block(const struct function *function, uint32_t first, uint32_t end)
{
    const struct node *last = &function->nodes[end - 1];
    const struct targets *targets = node_targets(function, last);
    struct block block = new_block(function, first, EDGE_TAKEN + targets->count);
    block.end = end;
    bool branches = last->traits & TRAIT_BRANCH,
         goes_on = !ends_block(last) || last->traits & TRAIT_CONDITIONAL;
    bool calls_itself = last->traits & TRAIT_INDIRECT && last->target == 0 && !function->kernel;
    if (branches && !calls_itself)
        block.successors[EDGE_TAKEN] = last->target;
    for (unsigned i = 0; branches && i < targets->count; i++)
        block.successors[EDGE_TAKEN + i] = targets->at[i];
    if (goes_on && !last->is_last)
        block.successors[EDGE_NEXT] = block.end;
    if (last->traits & TRAIT_ENDS_PROGRAM)
        block.exit = EXIT_END_PROGRAM;
    else if (branches && block.successors[EDGE_TAKEN] == NONE && !goes_on)
        block.exit = exit_by_branch(function, last);
    else if (block.successors[EDGE_NEXT] == NONE && (goes_on || !branches))
        block.exit = EXIT_FALLS_OFF;
    return block;
}

static const bool *find_leaders(struct function *function, struct arena *arena)
{
    bool *is_leader = ARENA_ARRAY(arena, bool, function->node_count + 1);
    is_leader[0] = is_leader[function->second_entry] = true;
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        node->block = NONE;
        is_leader[node_index(function, node) + 1] |= ends_block(node) || node->is_last;
        if (!(node->traits & TRAIT_BRANCH))
            continue;
        if (node->target != NONE)
            is_leader[node->target] = true;
        VEC_EACH (target, node_targets(function, node))
            is_leader[*target] = true;
    }
    return is_leader;
}

struct visit {
    uint32_t cut, edges_done;
};

/* The search jumps about, so it does that among blocks which are cut beforehand, and not among the nodes. */
struct search {
    struct arena *arena;
    VEC(struct block) cuts; /* block 0, and then all in address order */
    uint32_t *cut_at;       /* by leader */
    uint32_t *places;       /* by cut: 0 until it is found, and at last 1 + its place in postorder */
    VEC(struct visit) path;
    VEC(uint32_t) postorder;
};

static void cut_blocks(struct search *search, struct function *function)
{
    const bool *is_leader = find_leaders(function, search->arena);
    struct block start = new_block(function, 0, FEWEST_EDGES);
    start.successors[0] = 0;
    start.successors[1] = function->second_entry ? function->second_entry : NONE;
    *VEC_PUSH(search->arena, &search->cuts) = start;
    search->cut_at = ARENA_ARRAY(search->arena, uint32_t, function->node_count);
    for (uint32_t first = 0, end = 1; end <= function->node_count; end++) {
        if (!is_leader[end])
            continue;
        search->cut_at[first] = search->cuts.count;
        *VEC_PUSH(search->arena, &search->cuts) = cut_block(function, first, end);
        first = end;
    }
}

static void enter(struct search *search, uint32_t cut)
{
    search->places[cut] = NONE;
    *VEC_PUSH(search->arena, &search->path) = (struct visit){cut, 0};
}

/* A taken edge that leads on goes first, which keeps the final order close to the source's. */
static void find_postorder(struct search *search)
{
    search->places = ARENA_ARRAY(search->arena, uint32_t, search->cuts.count);
    enter(search, 0);
    while (search->path.count) {
        struct visit *top = VEC_LAST(&search->path);
        const struct block *block = &search->cuts.at[top->cut];
        if (top->edges_done == block->edge_count) {
            *VEC_PUSH(search->arena, &search->postorder) = top->cut;
            search->places[top->cut] = search->postorder.count;
            search->path.count--;
            continue;
        }
        const bool swaps =
            top->cut && top->edges_done < FEWEST_EDGES && block->successors[EDGE_TAKEN] > block->first;
        const uint32_t next = block->successors[top->edges_done++ ^ swaps];
        if (next != NONE && !search->places[search->cut_at[next]])
            enter(search, search->cut_at[next]);
    }
}

static void link_blocks(const struct search *search, struct function *function)
{
    const uint32_t count = search->postorder.count;
    int32_t *loops_opened = ARENA_ARRAY(search->arena, int32_t, count + 1);
    VEC_RESERVE(function->arena, &function->blocks, count);
    function->blocks.count = count;
    for (uint32_t index = 0; index < count; index++) {
        struct block *block = &function->blocks.at[index];
        *block = search->cuts.at[search->postorder.at[count - 1 - index]];
        for (uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next == NONE)
                continue;
            *next = count - search->places[search->cut_at[*next]];
            loops_opened[*next] += *next <= index;
            loops_opened[index + 1] -= *next <= index;
        }
    }
    int32_t open = 0;
    for (uint32_t index = 0; index < count; index++)
        function->blocks.at[index].in_loop = (open += loops_opened[index]) > 0;
}

void list_predecessors(struct function *function)
{
    struct block *blocks = function->blocks.at;
    VEC_EACH (block, &function->blocks) {
        for (uint32_t edge = 0; edge < block->edge_count; edge++) {
            if (block->successors[edge] != NONE)
                blocks[block->successors[edge]].predecessors.count++;
        }
    }
    VEC_EACH (block, &function->blocks) {
        block->predecessors.at = arena_alloc(function->arena, block->predecessors.count * sizeof(uint32_t));
        block->predecessors.count = 0;
    }
    VEC_EACH (block, &function->blocks) {
        for (uint32_t edge = 0; edge < block->edge_count; edge++) {
            if (block->successors[edge] == NONE)
                continue;
            struct block *next = &blocks[block->successors[edge]];
            next->predecessors.at[next->predecessors.count++] = (uint32_t)(block - blocks);
        }
    }
}

static bool has_unreached_code(const struct function *function)
{
    EACH_NODE_OF (node, function) {
        if (node->block == NONE && node->item->kind == ITEM_INSTRUCTION && node->action != DOES_NOP &&
            !(node->traits & (TRAIT_ENDS_PROGRAM | TRAIT_PSEUDO)))
            return true;
    }
    return false;
}

/* Returns whether it is a jump to no known place, which may yet prove to be a tail call. */
static bool note_blind_end(struct function *function, const struct block *block)
{
    const struct node *last = &function->nodes[block->end - 1];
    const bool is_lost = last->traits & TRAIT_BRANCH && last->target == NONE && !last->has_targets &&
                         !node_callee(function, last) && block->exit != EXIT_RETURN &&
                         block->exit != EXIT_IMPOSSIBLE;
    if (!last->code)
        function_give_up(function, node_where(last), "control reaches bytes that are no instruction");
    else if (last->traits & TRAIT_BRANCH && last->writes_exec)
        function_give_up(function, node_where(last),
                         "this branch changes exec in a way that is not modelled");
    else if (last->traits & TRAIT_BRANCH && last->is_lost)
        function_give_up(function, node_where(last), "a target of this indirect jump is not known");
    else if (last->traits & TRAIT_BRANCH && last->has_targets && function->first_item)
        function_give_up(function, node_where(last), "this jump has several targets");
    else if (is_lost && !(last->traits & TRAIT_INDIRECT))
        function_give_up(function, node_where(last), "this branch leads to no instruction of the function");
    else
        return is_lost;
    return false;
}

/* Gives the nodes their blocks, and notes where control cannot be followed. */
static void settle_nodes(struct function *function)
{
    const struct node *jump = NULL;
    for (uint32_t index = 1; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        EACH_NODE (node, function, block) {
            node->block = index;
            function->has_known_callee |= calls_label(function, node);
            if (node->traits & TRAIT_CALL && node->is_lost && function->local_calls != CALLS_RETURN)
                function_give_up(function, node_where(node), "a target of this indirect call is not known");
        }
        if (note_blind_end(function, block))
            jump = &function->nodes[block->end - 1];
    }
    if (jump && (function->kernel || has_unreached_code(function) || !jumps_lead_out(function)))
        function_give_up(function, node_where(jump), "the target of this indirect jump is not known");
}

void build_graph(struct function *function)
{
    struct search search = {.arena = arena_child(function->arena)};
    cut_blocks(&search, function);
    find_postorder(&search);
    link_blocks(&search, function);
    arena_reset(search.arena);
    list_predecessors(function);
    settle_nodes(function);
}
