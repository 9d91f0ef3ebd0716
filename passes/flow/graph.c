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
static struct block cut_block(const struct function *function, const bool *is_leader, uint32_t first)
{
    uint32_t end = first + 1;
    while (!is_leader[end])
        end++;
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

struct visit {
    struct block block;
    unsigned edges_done;
    bool taken_first;
};

struct search {
    struct function *function;
    bool *is_leader;
    bool *is_found; /* by leader */
    VEC(uint32_t) roots;
    VEC(struct visit) path;
};

static struct search start_search(struct function *function)
{
    struct search search = {.function = function,
                            .is_leader = ARENA_ARRAY(function->arena, bool, function->node_count + 1),
                            .is_found = ARENA_ARRAY(function->arena, bool, function->node_count)};
    search.is_leader[0] = true;
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        node->block = NONE;
        search.is_leader[node_index(function, node) + 1] |= ends_block(node) || node->is_last;
        if (!(node->traits & TRAIT_BRANCH))
            continue;
        if (node->target != NONE)
            search.is_leader[node->target] = true;
        VEC_EACH (target, node_targets(function, node))
            search.is_leader[*target] = true;
    }
    return search;
}

static void enter(struct search *search, uint32_t leader)
{
    struct visit visit = {cut_block(search->function, search->is_leader, leader), 0, false};
    visit.taken_first = visit.block.successors[EDGE_TAKEN] > leader;
    search->is_found[leader] = true;
    *VEC_PUSH(search->function->arena, &search->path) = visit;
}

/* Adds blocks in postorder. The taken edge goes first, which keeps the final order close to the source's. */
static void search_from(struct search *search, uint32_t root)
{
    struct function *function = search->function;
    *VEC_PUSH(function->arena, &search->roots) = root;
    if (!search->is_found[root])
        enter(search, root);
    while (search->path.count) {
        struct visit *top = VEC_LAST(&search->path);
        if (top->edges_done == top->block.edge_count) {
            *VEC_PUSH(function->arena, &function->blocks) = top->block;
            search->path.count--;
            continue;
        }
        uint32_t *successors = top->block.successors;
        uint32_t *next = &successors[top->edges_done ^ (top->edges_done < FEWEST_EDGES && top->taken_first)];
        top->edges_done++;
        if (*next != NONE && !search->is_found[*next])
            enter(search, *next);
    }
}

static void link_blocks(struct function *function)
{
    struct block *blocks = function->blocks.at;
    uint32_t count = function->blocks.count;
    int32_t *loops_opened = ARENA_ARRAY(function->arena, int32_t, count + 1);
    for (uint32_t index = 0; index < count; index++) {
        EACH_NODE (node, function, &blocks[index]) {
            node->block = index;
            function->has_known_callee |= calls_label(function, node);
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t *next = blocks[index].successors;
             next < blocks[index].successors + blocks[index].edge_count; next++) {
            if (*next == NONE)
                continue;
            *next = function->nodes[*next].block;
            loops_opened[*next] += *next <= index;
            loops_opened[index + 1] -= *next <= index;
        }
    }
    int32_t open = 0;
    for (uint32_t index = 0; index < count; index++)
        blocks[index].in_loop = (open += loops_opened[index]) > 0;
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

static void note_blind_spots(struct function *function)
{
    const struct node *jump = NULL;
    for (const struct block *block = function->blocks.at + 1;
         block < function->blocks.at + function->blocks.count; block++) {
        const struct node *last = &function->nodes[block->end - 1];
        bool is_lost = last->traits & TRAIT_BRANCH && last->target == NONE && !last->has_targets &&
                       !node_callee(function, last) && block->exit != EXIT_RETURN &&
                       block->exit != EXIT_IMPOSSIBLE;
        EACH_NODE (node, function, block) {
            if (node->traits & TRAIT_CALL && node->is_lost && function->local_calls != CALLS_RETURN)
                function_give_up(function, node_where(node), "a target of this indirect call is not known");
        }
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
            function_give_up(function, node_where(last),
                             "this branch leads to no instruction of the function");
        else if (is_lost)
            jump = last;
    }
    if (jump && (function->kernel || has_unreached_code(function) || !jumps_lead_out(function)))
        function_give_up(function, node_where(jump), "the target of this indirect jump is not known");
}

/* Block 0 leads to each root. */
static void finish_search(const struct search *search)
{
    struct function *function = search->function;
    struct block start = new_block(function, 0, search->roots.count);
    for (uint32_t i = 0; i < search->roots.count; i++)
        start.successors[i] = search->roots.at[i];
    *VEC_PUSH(function->arena, &function->blocks) = start;
    for (struct block *low = function->blocks.at, *high = VEC_LAST(&function->blocks); low < high;
         low++, high--) {
        struct block swap = *low;
        *low = *high;
        *high = swap;
    }
    link_blocks(function);
    list_predecessors(function);
}

void build_graph(struct function *function)
{
    struct search search = start_search(function);
    search.is_leader[function->second_entry] |= function->second_entry != 0;
    search_from(&search, 0);
    if (function->second_entry)
        search_from(&search, function->second_entry);
    finish_search(&search);
    note_blind_spots(function);
}
