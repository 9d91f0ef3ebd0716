/* Lets the search see across calls: beside each one it puts the callee's two excerpts.
 *
 * Each callee is read once, with its own calls spliced in. The members of a recursion are read until their
 * summaries reach no further. */
#include "passes/hazards/excerpts.h"

/* These keep time linear and the stack small. A callee above the free size draws on the program's share, at
 * each call. */
enum { FREE_SIZE = 1 << 12, SHARED_SIZE = 1 << 19, MAX_CALL_DEPTH = 256, MAX_ROUNDS = 64 };

struct callee {
    struct symbol *label;
    unsigned link;             /* where the return address is */
    struct excerpt head, tail; /* both empty if it has no code, or none has been read yet */
    uint32_t oldest; /* the first found of the unsettled callees that it leads to; NONE once it is settled */
    bool is_recursive;
    bool is_partial; /* some call in it was not followed */
};

/* Returns whether the summaries reach further than before. */
static bool read_excerpts(struct survey survey, struct callee *callee)
{
    struct arena *arena = arena_child(survey.function->arena);
    struct function function = read_callee(survey.function, callee->label, arena);
    VEC_EACH (block, &function.blocks) {
        const struct node *last = &function.nodes[block->end - (block->end > 0)];
        const bool leaves = block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL;
        block->exit = leaves && !node_callee(&function, last) && node_reads(last, callee->link) ? EXIT_RETURN
                                                                                                : EXIT_NONE;
    }
    survey.function = &function;
    survey.callee = callee;
    survey.depth++;
    survey.found.gave_up = NULL;
    const uint64_t old_reach = callee->head.reach + callee->tail.reach;
    if (function.node_count) {
        cast_function(&survey);
        callee->head = cut_excerpt(&survey, FORWARD, callee->is_recursive);
        callee->tail = cut_excerpt(&survey, BACKWARD, callee->is_recursive);
        callee->is_partial |= survey.found.gave_up != NULL;
    }
    arena_reset(arena);
    return callee->head.reach + callee->tail.reach != old_reach;
}

static bool any_is_partial(struct callee *const *members, uint32_t count)
{
    while (count && !members[count - 1]->is_partial)
        count--;
    return count;
}

static void settle(const struct survey *survey, uint32_t first)
{
    struct callees *callees = survey->callees;
    struct callee *const *members = callees->unsettled.at + first;
    const uint32_t count = callees->unsettled.count - first;
    bool changed = members[0]->is_recursive;
    for (unsigned round = 1; changed && !any_is_partial(members, count); round++) {
        changed = false;
        for (uint32_t i = 0; i < count; i++)
            changed |= read_excerpts(*survey, members[i]);
        members[0]->is_partial |= changed && round == MAX_ROUNDS;
    }
    const bool is_partial = any_is_partial(members, count);
    for (uint32_t i = 0; i < count; i++) {
        members[i]->is_partial = is_partial;
        members[i]->oldest = NONE;
    }
    callees->unsettled.count = first;
}

/* Recursions are found as in Tarjan's search for strongly connected components. */
static struct callee *add_callee(const struct survey *survey, struct symbol *label, unsigned link)
{
    struct callees *callees = survey->callees;
    const uint32_t number = callees->all.count, first = callees->unsettled.count;
    struct callee *callee = *VEC_PUSH(callees->arena, &callees->all) =
        ARENA_NEW(callees->arena, struct callee);
    *callee = (struct callee){label, link, .oldest = number};
    read_excerpts(*survey, callee);
    *VEC_PUSH(callees->arena, &callees->unsettled) = callee;
    if (callee->oldest == number)
        settle(survey, first);
    return callee;
}

static bool can_afford(struct callees *callees, const struct callee *callee)
{
    const uint32_t size = callee->head.nodes.count + callee->tail.nodes.count;
    return size <= FREE_SIZE || (callees->spent += size) <= SHARED_SIZE;
}

/* NULL unless the node leads to code that can be followed. */
static const struct callee *callee_of(struct survey *survey, const struct node *node)
{
    struct callees *callees = survey->callees;
    struct callee *caller = survey->callee;
    if (!calls_label(survey->function, node))
        return NULL;
    const unsigned link = node->traits & TRAIT_CALL && node->operands[0].kind == OPERAND_REGISTER
                              ? node->operands[0].reg.first
                          : caller ? caller->link
                                   : REG_RETURN_ADDRESS;
    struct symbol *label = node_callee(survey->function, node);
    callees->indices.arena = callees->arena;
    uint32_t *index = number_map_at(&callees->indices, (uint64_t)label->index << 32 | link << 8 |
                                                           survey->function->target.wave_size);
    struct callee *callee = *index == NUMBER_ABSENT ? NULL : callees->all.at[*index];
    if (!callee && survey->depth < MAX_CALL_DEPTH) {
        *index = callees->all.count;
        callee = add_callee(survey, label, link);
    }
    if (callee && caller && callee->oldest != NONE) {
        caller->is_recursive = true;
        caller->oldest = callee->oldest < caller->oldest ? callee->oldest : caller->oldest;
    }
    const bool is_followed = callee && can_afford(callees, callee);
    if (!is_followed || callee->is_partial)
        give_up(survey, node, "the calls from here are too deep or too large to follow hazards through them");
    return is_followed && callee->head.blocks.count ? callee : NULL;
}

/* Its returns lead to the block `after`, unless that is NONE. */
static void add_excerpt(struct arena *arena, struct excerpt *to, const struct excerpt *from, uint32_t call,
                        uint32_t after)
{
    const uint32_t base = to->blocks.count;
    VEC_EACH (like, &from->blocks) {
        struct block *block = add_block(arena, to, like);
        for (uint32_t edge = 0; edge < like->edge_count; edge++)
            block->successors[edge] = like->successors[edge] == NONE ? NONE : base + like->successors[edge];
        if (like->exit == EXIT_RETURN && after != NONE) {
            block->successors[like->edge_count] = after;
            block->exit = EXIT_NONE;
        }
        for (uint32_t index = like->first; index < like->end; index++) {
            add_node(arena, to, from->nodes.at[index], from->actors.at[index]);
            VEC_LAST(&to->actors)->call = call;
        }
    }
}

/* Cuts a block after each of its calls, and puts the excerpts between the pieces. Returns the last piece. */
static uint32_t splice_block(struct survey *survey, struct excerpt *to, const struct block *block)
{
    struct arena *arena = survey->function->arena;
    uint32_t piece = to->blocks.count;
    add_block(arena, to, block)->first = block->first;
    for (uint32_t index = block->first; index < block->end; index++) {
        const struct node *node = &survey->function->nodes[index];
        const struct callee *callee = callee_of(survey, node);
        to->nodes.at[index].block = piece;
        if (!callee)
            continue;
        const uint32_t head = to->blocks.count,
                       after = node->traits & TRAIT_CALL
                                   ? head + callee->head.blocks.count + callee->tail.blocks.count
                                   : NONE;
        to->blocks.at[piece].successors[block->edge_count] = head;
        add_excerpt(arena, to, &callee->head, index, after);
        add_excerpt(arena, to, &callee->tail, index, after);
        if (after == NONE)
            continue;
        to->blocks.at[piece].end = index + 1;
        to->blocks.at[piece].exit = EXIT_NONE;
        /* Insertion relies on nothing in the callee, whose place another definition may take. */
        if (survey->goal == REPORT_HAZARDS)
            to->actors.at[index].parts.ends = to->actors.at[index].parts.forgets = survey->rewritten;
        else
            to->blocks.at[piece].successors[EDGE_NEXT] = after;
        piece = after;
        add_block(arena, to, block)->first = index + 1;
    }
    to->blocks.at[piece].end = block->end;
    return piece;
}

void splice_callees(struct survey *survey)
{
    const struct function *function = survey->function;
    struct arena *arena = function->arena;
    const uint32_t count = function->blocks.count;
    struct excerpt all = {0};
    for (uint32_t index = 0; index < function->node_count; index++) {
        *VEC_PUSH(arena, &all.nodes) = function->nodes[index];
        *VEC_PUSH(arena, &all.actors) = survey->actors[index];
    }
    uint32_t *firsts = ARENA_ARRAY(arena, uint32_t, count), *lasts = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        firsts[i] = all.blocks.count;
        lasts[i] = splice_block(survey, &all, &function->blocks.at[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct block *block = &function->blocks.at[i];
        for (uint32_t edge = 0; edge < block->edge_count; edge++) {
            if (block->successors[edge] != NONE)
                all.blocks.at[lasts[i]].successors[edge] = firsts[block->successors[edge]];
        }
    }
    struct function *spliced = arena_copy(arena, function, sizeof *function);
    spliced->nodes = all.nodes.at;
    spliced->node_count = all.nodes.count;
    spliced->blocks.at = all.blocks.at;
    spliced->blocks.count = all.blocks.count;
    list_predecessors(spliced);
    survey->function = spliced;
    arena_release(arena, survey->actors);
    survey->actors = all.actors.at;
}
