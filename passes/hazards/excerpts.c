#include "passes/hazards/excerpts.h"

enum { MAX_EXACT_SIZE = 1024 }; /* in nodes and blocks */

/* How far a hazard from the other side of the call may still reach. */
struct horizon {
    row_set open;     /* rows that no number of wait states ends */
    row_set unparted; /* of those, the ones to which an instruction between would be news */
    row_set parted;   /* all that have met one on some path */
    uint8_t wait_states, valus;
    bool met_transcendental;
};

struct cutter {
    const struct survey *survey;
    enum direction direction;
    struct horizon full;
    row_set by_states, by_valus;
    row_set by_roles; /* any first and any second make these, so the nearest will do */
    bool *is_kept;    /* by node */
    bool *is_passed;  /* by block: something reaches through it */
    struct horizon *at_nodes;
};

static bool reaches(const struct horizon *horizon)
{
    return horizon->open || horizon->wait_states;
}

static bool join(void *context, void *into_state, const void *from_state)
{
    (void)context;
    struct horizon *into = into_state;
    const struct horizon *from = from_state, old = *into;
    into->open |= from->open;
    into->unparted |= from->unparted;
    into->parted |= from->parted;
    into->met_transcendental |= from->met_transcendental;
    into->wait_states = from->wait_states > old.wait_states ? from->wait_states : old.wait_states;
    into->valus = from->valus > old.valus ? from->valus : old.valus;
    return into->open != old.open || into->unparted != old.unparted || into->wait_states != old.wait_states ||
           into->valus != old.valus || into->parted != old.parted ||
           into->met_transcendental != old.met_transcendental;
}

static row_set own_parts(const struct cutter *cutter, uint32_t index)
{
    const struct parts *parts = &cutter->survey->actors[index].parts;
    return cutter->direction == FORWARD ? parts->then : parts->first;
}

static void step(void *context, const struct node *node, void *state)
{
    struct cutter *cutter = context;
    struct horizon *horizon = state;
    const uint32_t index = node_index(cutter->survey->function, node);
    const struct actor *actor = &cutter->survey->actors[index];
    const struct parts *parts = &actor->parts;
    const row_set own = own_parts(cutter, index);
    if (!reaches(horizon)) {
        cutter->is_passed[node->block] = false;
        return;
    }
    cutter->at_nodes[index] = *horizon;
    const row_set played =
        own | (parts->between & horizon->unparted) | parts->ends | (actor->valus ? cutter->by_valus : 0);
    cutter->is_kept[index] = horizon->wait_states || horizon->open & played;
    horizon->wait_states -=
        horizon->wait_states < actor->wait_states ? horizon->wait_states : actor->wait_states;
    horizon->valus -= horizon->valus < actor->valus ? horizon->valus : actor->valus;
    horizon->open &=
        ~parts->ends & ~(own & cutter->by_roles) & (horizon->valus ? ~(row_set)0 : ~cutter->by_valus);
    horizon->unparted &= ~parts->between | cutter->by_valus;
    horizon->parted |= parts->between;
    horizon->met_transcendental |= actor->is_transcendental;
    if (!reaches(horizon))
        *horizon = (struct horizon){0};
    cutter->is_passed[node->block] = reaches(horizon);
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
        cutter->by_states |= states ? ROW(row) : 0;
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

/* Empty if it would be too large. */
static struct excerpt copy_kept(const struct cutter *cutter, const struct horizon *horizons)
{
    const struct function *function = cutter->survey->function;
    const uint32_t count = function->blocks.count;
    uint32_t *stand_ins = ARENA_ARRAY(function->arena, uint32_t, count),
             *numbers = ARENA_ARRAY(function->arena, uint32_t, count);
    for (uint32_t i = count; i--;)
        stand_ins[i] = reaches(&horizons[i]) ? stand_in(cutter, stand_ins, i) : NONE;
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = stand_ins[i] == i ? size++ : NONE;
    for (uint32_t index = 0; index < function->node_count; index++)
        size += cutter->is_kept[index];
    struct excerpt excerpt = {0};
    for (uint32_t i = 0; i < count && size <= MAX_EXACT_SIZE; i++) {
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

/* An instruction of a summary, or the way right through the callee. */
struct landmark {
    uint32_t node;
    struct horizon horizon;
};

static struct actor actor_for_paths(const struct horizon *full, const struct horizon *left)
{
    return (struct actor){.parts = {.between = left->parted, .ends = full->open & ~left->open},
                          .wait_states = full->wait_states - left->wait_states,
                          .valus = full->valus - left->valus,
                          .is_summary = true};
}

/* A transcendental between two instructions makes some hazards better and one worse, so it gets a block too.
 */
static void add_landmark(const struct cutter *cutter, struct excerpt *to, const struct landmark *landmark)
{
    struct arena *arena = cutter->survey->callees->arena;
    const struct horizon *left = &landmark->horizon;
    const bool is_through = landmark->node == NONE, is_head = cutter->direction == FORWARD;
    const struct node *like = &cutter->survey->function->nodes[is_through ? 0 : landmark->node];
    const struct node paths = {.item = like->item, .is_inserted = like->is_inserted};
    struct actor actor = actor_for_paths(&cutter->full, left);
    for (unsigned turn = 0; turn <= left->met_transcendental; turn++) {
        if (is_head)
            to->blocks.at->successors[to->blocks.at->edge_count++] = to->blocks.count;
        add_block(arena, to,
                  &(struct block){.edge_count = FEWEST_EDGES,
                                  .exit = is_head && !is_through ? EXIT_NONE : EXIT_RETURN});
        actor.is_transcendental = turn;
        if (!is_head)
            keep_node(cutter->survey, to, landmark->node, BACKWARD);
        add_node(arena, to, paths, actor);
        if (is_head && !is_through)
            keep_node(cutter->survey, to, landmark->node, FORWARD);
        to->reach += 1U + left->wait_states + left->valus +
                     (unsigned)(__builtin_popcountll(left->open) + __builtin_popcountll(left->parted));
    }
}

static struct horizon at_returns(struct cutter *cutter, const struct horizon *at_blocks)
{
    const struct function *function = cutter->survey->function;
    struct horizon all = {0};
    VEC_EACH (block, &function->blocks) {
        if (block->exit != EXIT_RETURN)
            continue;
        struct horizon horizon = at_blocks[block - function->blocks.at];
        EACH_NODE (node, function, block)
            step(cutter, node, &horizon);
        join(NULL, &all, &horizon);
    }
    return all;
}

/* Nested excerpts have copies of one instruction, which become one landmark. */
static struct excerpt summarise(struct cutter *cutter, const struct horizon *at_blocks)
{
    enum { ADDRESS_BITS = 48 };
    const struct function *function = cutter->survey->function;
    struct landmark *landmarks = ARENA_ARRAY(function->arena, struct landmark, function->node_count + 1);
    uint32_t count = 0;
    struct number_map indices = {.arena = function->arena};
    for (uint32_t index = 0; index < function->node_count; index++) {
        const struct node *node = &function->nodes[index];
        const struct horizon *horizon = &cutter->at_nodes[index];
        const row_set own = own_parts(cutter, index);
        if (!(own & (horizon->open | (horizon->wait_states ? cutter->by_states : 0))))
            continue;
        uint32_t *at = number_map_at(&indices, (uint64_t)(node->offset - node->item->offset) << ADDRESS_BITS ^
                                                   (uintptr_t)node->item);
        if (*at == NUMBER_ABSENT) {
            *at = count++;
            landmarks[*at].node = index;
        }
        join(NULL, &landmarks[*at].horizon, horizon);
    }
    const struct horizon through =
        cutter->direction == FORWARD ? at_returns(cutter, at_blocks) : (struct horizon){0};
    if (reaches(&through))
        landmarks[count++] = (struct landmark){NONE, through};
    struct excerpt excerpt = {0};
    add_block(cutter->survey->callees->arena, &excerpt,
              &(struct block){.edge_count = FEWEST_EDGES + 2 * count})
        ->edge_count = FEWEST_EDGES;
    for (uint32_t i = 0; i < count; i++)
        add_landmark(cutter, &excerpt, &landmarks[i]);
    return excerpt;
}

struct excerpt cut_excerpt(const struct survey *survey, enum direction direction, bool as_summary)
{
    const struct function *function = survey->function;
    const struct block *blocks = function->blocks.at;
    const uint32_t count = function->blocks.count;
    struct cutter cutter = {survey, direction,
                            .is_kept = ARENA_ARRAY(function->arena, bool, function->node_count),
                            ARENA_ARRAY(function->arena, bool, count),
                            ARENA_ARRAY(function->arena, struct horizon, function->node_count)};
    struct horizon *horizons = ARENA_ARRAY(function->arena, struct horizon, count);
    cutter.full = full_horizon(&cutter);
    for (uint32_t i = 0; i < count; i++) {
        if (direction == FORWARD ? !i : blocks[i].exit == EXIT_RETURN)
            horizons[i] = cutter.full;
        cutter.is_passed[i] = true;
    }
    dataflow_solve(function, &(struct dataflow){direction, sizeof *horizons, step, join, &cutter}, horizons);
    const struct excerpt exact = as_summary ? (struct excerpt){0} : copy_kept(&cutter, horizons);
    return exact.blocks.count ? exact : summarise(&cutter, horizons);
}
