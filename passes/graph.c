/* Cuts the nodes that a function's entry leads to into blocks, and puts those in reverse postorder. */
#include "passes/code_map.h"

static bool ends_block(const struct node *node)
{
    return !node->code || node->traits & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM);
}

static enum block_exit exit_by_branch(const struct node *branch)
{
    const struct operand *address = node_operand(branch, WORD_SSRC0);
    return address && covers(address, REG_RETURN_ADDRESS) && !branch->callee ? EXIT_RETURN : EXIT_TAIL_CALL;
}

/* Its successors are nodes for now. */
static struct block cut_block(const struct function *function, const bool *is_leader, uint32_t first)
{
    struct block block = {.first = first, .end = first + 1, .successors = {NONE, NONE}};
    while (!ends_block(&function->nodes[block.end - 1]) && block.end < function->node_count &&
           !is_leader[block.end])
        block.end++;
    const struct node *last = &function->nodes[block.end - 1];
    bool branches = last->traits & TRAIT_BRANCH,
         goes_on = !ends_block(last) || last->traits & TRAIT_CONDITIONAL;
    bool calls_itself = last->traits & TRAIT_INDIRECT && last->target == 0;
    if (branches && !calls_itself)
        block.successors[EDGE_TAKEN] = last->target;
    if (goes_on && block.end < function->node_count)
        block.successors[EDGE_NEXT] = block.end;
    if (last->traits & TRAIT_ENDS_PROGRAM)
        block.exit = EXIT_END_PROGRAM;
    else if (branches && block.successors[EDGE_TAKEN] == NONE && !goes_on)
        block.exit = exit_by_branch(last);
    else if (block.successors[EDGE_NEXT] == NONE && (goes_on || !branches))
        block.exit = EXIT_FALLS_OFF;
    return block;
}

struct visit {
    struct block block;
    unsigned edges_done;
};

/* Leaves the blocks in postorder. The taken edge goes first, which keeps the final order close to the
 * source's. */
static void search(struct function *function, bool *is_leader)
{
    VEC(struct visit) path = {0};
    bool *seen = ARENA_ARRAY(function->arena, bool, function->node_count);
    *VEC_PUSH(function->arena, &path) = (struct visit){
        {.successors = {function->entry, function->second_entry ? function->second_entry : NONE}}, 0};
    while (path.count) {
        struct visit *top = VEC_LAST(&path);
        if (top->edges_done == EDGE_COUNT) {
            *VEC_PUSH(function->arena, &function->blocks) = top->block;
            path.count--;
            continue;
        }
        const uint32_t *successors = top->block.successors;
        bool taken_first = successors[EDGE_TAKEN] > top->block.first;
        uint32_t next = successors[top->edges_done++ ^ taken_first];
        if (next != NONE && !seen[next]) {
            seen[next] = true;
            struct visit visit = {cut_block(function, is_leader, next), 0};
            *VEC_PUSH(function->arena, &path) = visit;
        }
    }
}

static void link_blocks(struct function *function)
{
    struct block *blocks = function->blocks.at;
    uint32_t count = function->blocks.count;
    int32_t *loops_opened = ARENA_ARRAY(function->arena, int32_t, count + 1);
    for (uint32_t index = 0; index < count; index++) {
        EACH_NODE (node, function, &blocks[index])
            node->block = index;
    }
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t *next = blocks[index].successors; next < blocks[index].successors + EDGE_COUNT;
             next++) {
            if (*next == NONE)
                continue;
            *next = function->nodes[*next].block;
            *VEC_PUSH(function->arena, &blocks[*next].predecessors) = index;
            loops_opened[*next] += *next <= index;
            loops_opened[index + 1] -= *next <= index;
        }
    }
    int32_t open = 0;
    for (uint32_t index = 0; index < count; index++)
        blocks[index].in_loop = (open += loops_opened[index]) > 0;
}

static bool has_unreached_code(const struct function *function)
{
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        if (node->block == NONE && node->item->kind == ITEM_INSTRUCTION && node->action != DOES_NOP &&
            !(node->traits & (TRAIT_ENDS_PROGRAM | TRAIT_PSEUDO)))
            return true;
    }
    return false;
}

/* A jump to no known place is taken for a tail call, unless there is code that only such a jump can reach. */
static void note_blind_spots(struct function *function)
{
    const struct node *jump = NULL;
    for (const struct block *block = function->blocks.at + 1;
         block < function->blocks.at + function->blocks.count; block++) {
        const struct node *last = &function->nodes[block->end - 1];
        bool is_lost = last->traits & TRAIT_BRANCH && last->target == NONE && !last->callee &&
                       block->exit != EXIT_RETURN;
        if (!last->code)
            function_give_up(function, node_where(last), "control reaches bytes that are no instruction");
        else if (last->traits & TRAIT_BRANCH && last->writes_exec)
            function_give_up(function, node_where(last),
                             "this branch changes exec in a way that is not modelled");
        else if (is_lost && !(last->traits & TRAIT_INDIRECT))
            function_give_up(function, node_where(last),
                             "this branch leads to no instruction of the function");
        else if (is_lost)
            jump = last;
    }
    bool is_subroutine = function->entry > 0; /* its jump is a return, through a register of its own choice */
    if (jump && !is_subroutine && (function->kernel || has_unreached_code(function)))
        function_give_up(function, node_where(jump), "the target of this indirect jump is not known");
}

void build_graph(struct function *function)
{
    bool *is_leader = ARENA_ARRAY(function->arena, bool, function->node_count);
    is_leader[function->entry] = true;
    is_leader[function->second_entry] |= function->second_entry != 0;
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        node->block = NONE;
        if (node->traits & TRAIT_BRANCH && node->target != NONE)
            is_leader[node->target] = true;
    }
    search(function, is_leader);
    for (struct block *low = function->blocks.at, *high = VEC_LAST(&function->blocks); low < high;
         low++, high--) {
        struct block swap = *low;
        *low = *high;
        *high = swap;
    }
    link_blocks(function);
    note_blind_spots(function);
}
