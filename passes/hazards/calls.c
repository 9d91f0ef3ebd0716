/* Lets the search see across calls: beside each one it puts two excerpts of the callee. The head has what an
 * instruction before the call can reach, and plays no first parts. The tail has what can reach an instruction
 * after the return, and plays no second parts. So every pair that is found has the call between its two.
 *
 * Each callee is read once, with its own calls spliced in. A call within a recursion stays closed. */
#include "passes/flow/dataflow.h"
#include "passes/hazards/survey.h"

/* These keep time linear and the stack small. */
enum { MAX_EXCERPT_SIZE = 1024, MAX_CALL_DEPTH = 256 };

/* Its blocks have no predecessors yet. Those that return have EXIT_RETURN. */
struct excerpt {
    VEC(struct node) nodes;
    VEC(struct actor) actors;
    VEC(struct block) blocks;
};

struct callee {
    struct excerpt head, tail; /* both empty if it cannot be followed */
};

/* Appends a block with no nodes, and with one edge more than `like` has. */
static struct block *add_block(struct arena *arena, struct excerpt *to, const struct block *like)
{
    struct block *block = VEC_PUSH(arena, &to->blocks);
    const uint32_t edge_count = like->edge_count + 1;
    *block = (struct block){to->nodes.count, to->nodes.count, ARENA_ARRAY(arena, uint32_t, edge_count),
                            edge_count, .exit = like->exit};
    memset(block->successors, 0xff, block->edge_count * sizeof *block->successors);
    return block;
}

static void add_node(struct arena *arena, struct excerpt *to, struct node node, struct actor actor)
{
    node.block = to->blocks.count - 1;
    *VEC_PUSH(arena, &to->nodes) = node;
    *VEC_PUSH(arena, &to->actors) = actor;
    VEC_LAST(&to->blocks)->end++;
}

/* How far a hazard from the other side of the call may still reach. */
struct horizon {
    row_set open;     /* rows that no number of wait states ends */
    row_set unparted; /* of those, the ones to which an instruction between would be news */
    uint8_t wait_states, valus;
};

struct cutter {
    const struct survey *survey;
    enum direction direction;
    row_set by_valus;
    row_set by_roles; /* any first and any second make these, so the nearest will do */
    bool *is_kept;    /* by node */
    bool *is_passed;  /* by block: something reaches through it */
};

static bool reaches(const struct horizon *horizon)
{
    return horizon->open || horizon->wait_states;
}

static void step(void *context, const struct node *node, void *state)
{
    const struct cutter *cutter = context;
    struct horizon *horizon = state;
    const uint32_t index = node_index(cutter->survey->function, node);
    const struct actor *actor = &cutter->survey->actors[index];
    const struct parts *parts = &actor->parts;
    const row_set own = cutter->direction == FORWARD ? parts->then : parts->first;
    const row_set played =
        own | (parts->between & horizon->unparted) | parts->ends | (actor->is_valu ? cutter->by_valus : 0);
    cutter->is_kept[index] = horizon->wait_states || horizon->open & played;
    horizon->wait_states -=
        horizon->wait_states < actor->wait_states ? horizon->wait_states : actor->wait_states;
    horizon->valus -= horizon->valus && actor->is_valu;
    horizon->open &=
        ~parts->ends & ~(own & cutter->by_roles) & (horizon->valus ? ~(row_set)0 : ~cutter->by_valus);
    horizon->unparted &= ~parts->between | cutter->by_valus;
    cutter->is_passed[node->block] = reaches(horizon);
}

static bool join(void *context, void *into_state, const void *from_state)
{
    (void)context;
    struct horizon *into = into_state;
    const struct horizon *from = from_state, old = *into;
    into->open |= from->open;
    into->unparted |= from->unparted;
    into->wait_states = from->wait_states > old.wait_states ? from->wait_states : old.wait_states;
    into->valus = from->valus > old.valus ? from->valus : old.valus;
    return into->open != old.open || into->unparted != old.unparted || into->wait_states != old.wait_states ||
           into->valus != old.valus;
}

static struct horizon full_horizon(struct cutter *cutter)
{
    struct horizon horizon = {0};
    for (unsigned row = 0; row < cutter->survey->row_count; row++) {
        const struct hazard *hazard = cutter->survey->rows[row];
        const unsigned states = hazard_wait_states(hazard, NULL);
        if (!states && (hazard->shape == HAZARD_PAIR || hazard->valus))
            horizon.open |= ROW(row);
        horizon.wait_states = (uint8_t)(states > horizon.wait_states ? states : horizon.wait_states);
        horizon.valus = hazard->valus > horizon.valus ? hazard->valus : horizon.valus;
        cutter->by_roles |= hazard->then.pick || hazard->between.roles[0] ? 0 : ROW(row);
        cutter->by_valus |= hazard->valus ? ROW(row) : 0;
    }
    horizon.unparted = horizon.open;
    return horizon;
}

/* Rewritten SGPRs are left out: the convention is to wait for them before each call and return. */
static void keep_node(const struct survey *survey, struct excerpt *to, uint32_t index,
                      enum direction direction)
{
    struct arena *arena = survey->callees->arena;
    struct node node = survey->function->nodes[index];
    struct actor actor = survey->actors[index];
    node.operands = arena_copy(arena, node.operands, node.operand_count * sizeof *node.operands);
    node.code = node.code ? arena_copy(arena, node.code, sizeof *node.code) : NULL;
    actor.parts.first &= direction == BACKWARD ? ~survey->rewritten : 0;
    actor.parts.between &= ~survey->rewritten;
    actor.parts.then &= direction == FORWARD ? ~survey->rewritten : 0;
    add_node(arena, to, node, actor);
}

static uint32_t kept_edge(const struct cutter *cutter, uint32_t from, uint32_t edge)
{
    const uint32_t to = cutter->survey->function->blocks.at[from].successors[edge];
    return to != NONE && cutter->is_passed[cutter->direction == FORWARD ? from : to] ? to : NONE;
}

static bool returns(const struct cutter *cutter, uint32_t block)
{
    return cutter->survey->function->blocks.at[block].exit == EXIT_RETURN &&
           (cutter->direction == BACKWARD || cutter->is_passed[block]);
}

/* The block that stands for it in the excerpt: itself, or where it only leads on, a later one or NONE. */
static uint32_t stand_in(const struct cutter *cutter, const uint32_t *stand_ins, uint32_t index)
{
    const struct block *block = &cutter->survey->function->blocks.at[index];
    if (!index || returns(cutter, index) ||
        memchr(cutter->is_kept + block->first, true, block->end - block->first))
        return index;
    uint32_t only = NONE;
    for (uint32_t edge = 0; edge < block->edge_count; edge++) {
        const uint32_t to = kept_edge(cutter, index, edge), next = to == NONE ? NONE : stand_ins[to];
        if (to <= index || (next != NONE && only != NONE && next != only))
            return index;
        only = next == NONE ? only : next;
    }
    return only;
}

static struct excerpt copy_kept(const struct cutter *cutter, const struct horizon *horizons)
{
    const struct function *function = cutter->survey->function;
    const uint32_t count = function->blocks.count;
    uint32_t *stand_ins = ARENA_ARRAY(function->arena, uint32_t, count),
             *numbers = ARENA_ARRAY(function->arena, uint32_t, count);
    for (uint32_t i = count; i--;)
        stand_ins[i] = reaches(&horizons[i]) ? stand_in(cutter, stand_ins, i) : NONE;
    for (uint32_t i = 0, next = 0; i < count; i++)
        numbers[i] = stand_ins[i] == i ? next++ : NONE;
    struct excerpt excerpt = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] == NONE)
            continue;
        const struct block *whole = &function->blocks.at[i];
        struct block *block = add_block(cutter->survey->callees->arena, &excerpt, whole);
        block->exit = returns(cutter, i) ? EXIT_RETURN : EXIT_NONE;
        block->edge_count = FEWEST_EDGES;
        for (uint32_t edge = 0; edge < whole->edge_count; edge++) {
            const uint32_t to = kept_edge(cutter, i, edge);
            if (to == NONE || stand_ins[to] == NONE)
                continue;
            block->successors[edge] = numbers[stand_ins[to]];
            block->edge_count = edge < FEWEST_EDGES ? FEWEST_EDGES : edge + 1;
        }
        for (uint32_t index = whole->first; index < whole->end; index++) {
            if (cutter->is_kept[index])
                keep_node(cutter->survey, &excerpt, index, cutter->direction);
        }
    }
    return excerpt;
}

/* The head going forward, and the tail going backward. */
static struct excerpt cut(const struct survey *survey, enum direction direction)
{
    const struct function *function = survey->function;
    const struct block *blocks = function->blocks.at;
    const uint32_t count = function->blocks.count;
    struct cutter cutter = {survey, direction,
                            .is_kept = ARENA_ARRAY(function->arena, bool, function->node_count),
                            ARENA_ARRAY(function->arena, bool, count)};
    struct horizon *horizons = ARENA_ARRAY(function->arena, struct horizon, count),
                   full = full_horizon(&cutter);
    for (uint32_t i = 0; i < count; i++) {
        if (direction == FORWARD ? !i : blocks[i].exit == EXIT_RETURN)
            horizons[i] = full;
        cutter.is_passed[i] = true;
    }
    dataflow_solve(function, &(struct dataflow){direction, sizeof *horizons, step, join, &cutter}, horizons);

    return copy_kept(&cutter, horizons);
}

static bool leads_out(const struct node *node)
{
    return node->traits & (TRAIT_CALL | TRAIT_BRANCH) && node->block != NONE && node->callee &&
           node->callee->kind == SYMBOL_LABEL && (node->traits & TRAIT_CALL || node->target == NONE);
}

bool has_known_callee(const struct function *function)
{
    for (uint32_t index = 0; index < function->node_count; index++) {
        if (leads_out(&function->nodes[index]))
            return true;
    }
    return false;
}

static void read_excerpts(struct survey survey, struct symbol *label, struct callee *callee)
{
    struct arena *arena = arena_child(survey.function->arena);
    struct function function = read_callee(survey.function, label, arena);
    VEC_EACH (block, &function.blocks) {
        const struct node *last = &function.nodes[block->end - (block->end > 0)];
        const bool leaves = block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL;
        block->exit = leaves && !last->callee && node_reads(last, survey.link) ? EXIT_RETURN : EXIT_NONE;
    }
    survey.function = &function;
    survey.depth++;
    if (function.node_count) {
        cast_function(&survey);
        const struct callee whole = {cut(&survey, FORWARD), cut(&survey, BACKWARD)};
        if (whole.head.nodes.count + whole.head.blocks.count <= MAX_EXCERPT_SIZE &&
            whole.tail.nodes.count + whole.tail.blocks.count <= MAX_EXCERPT_SIZE)
            *callee = whole;
    }
    arena_reset(arena);
}

/* NULL unless the node leads to code that can be followed. */
static const struct callee *callee_of(const struct survey *survey, const struct node *node)
{
    struct callees *callees = survey->callees;
    if (!leads_out(node) || survey->depth == MAX_CALL_DEPTH)
        return NULL;
    struct survey inner = *survey;
    if (node->traits & TRAIT_CALL && node->operands[0].kind == OPERAND_REGISTER)
        inner.link = node->operands[0].reg.first;
    callees->indices.arena = callees->arena;
    uint32_t *index = number_map_at(&callees->indices, (uint64_t)node->callee->index << 32 | inner.link << 8 |
                                                           survey->function->target.wave_size);
    struct callee *callee = *index == NUMBER_ABSENT ? NULL : callees->all.at[*index];
    if (!callee) {
        *index = callees->all.count;
        *VEC_PUSH(callees->arena, &callees->all) = callee = ARENA_NEW(callees->arena, struct callee);
        read_excerpts(inner, node->callee, callee);
    }
    return callee->head.blocks.count ? callee : NULL;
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
static uint32_t splice_block(const struct survey *survey, struct excerpt *to, const struct block *block)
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
    survey->actors = all.actors.at;
}
