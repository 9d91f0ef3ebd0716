/* Which write is it that a register, or a lane of one, holds at some point?
 *
 * The search leaps over blocks that cannot write the place, so a mask that waits outside a deep nest costs
 * nothing inside it. */
#include "base/bisect.h"
#include "passes/flow/callees.h"
#include "passes/masks/loops.h"
#include "passes/masks/transfers.h"
#include "passes/masks/values/finder.h"

struct writer {
    uint32_t block, node;
};

struct writer_list {
    VEC(struct writer) all;      /* in the order of the blocks */
    struct writer_list *by_lane; /* those that name one lane; or NULL */
};

/* Every path to a block's start comes from the end of block `from`, through none after `last`. */
struct leap {
    uint32_t from, last;
};

/* The far leaps grow as the digits of a skew binary number do, so that few of them reach any distance. */
struct way_back {
    struct leap near, far;
    uint32_t depth;
};

/* The blocks before and after a point, from `first` and below `end`, in which nothing writes a place. */
struct gap {
    uint32_t first, end;
};

/* Most points are asked about few places. A hash map for them all missed the cache so often that it took a
 * fifteenth of the time of a large shader. */
enum { SEAT_COUNT = 3 };

struct seats {
    uint32_t places[SEAT_COUNT], values[SEAT_COUNT]; /* a free seat has the value 0, which is a fixed one */
};

static struct leap joined(struct leap a, struct leap b)
{
    return (struct leap){a.from < b.from ? a.from : b.from, a.last > b.last ? a.last : b.last};
}

static struct way_back *find_ways_back(const struct finder *finder)
{
    const struct function *function = finder->function;
    const struct loop_range *ranges = finder->masks->steps->loops;
    struct way_back *ways = ARENA_ARRAY(finder->arena, struct way_back, function->blocks.count);
    for (uint32_t block = 1; block < function->blocks.count; block++) {
        struct leap near = {ranges[block].entrance, ranges[block].last ? ranges[block].last : block - 1};
        for (uint32_t between = block - 1; between > near.from; between = ways[between].near.from)
            near = joined(near, ways[between].near);
        const struct way_back *first = &ways[near.from], *second = &ways[first->far.from];
        const bool are_equal = first->depth - second->depth == second->depth - ways[second->far.from].depth;
        ways[block] = (struct way_back){
            near, are_equal && second->depth ? joined(near, joined(first->far, second->far)) : near,
            first->depth + 1};
    }
    return ways;
}

static void add_to(struct finder *finder, struct writer_list *list, const struct node *node)
{
    *VEC_PUSH(finder->arena, &list->all) = (struct writer){node->block, node_index(finder->function, node)};
}

void add_writer(struct finder *finder, unsigned holder, const struct node *node)
{
    add_to(finder, &finder->writers[holder], node);
}

static void index_lane_writer(struct finder *finder, const struct node *node)
{
    unsigned lane;
    EACH_WRITTEN_HOLDER (holder, finder->function, node) {
        struct writer_list *list = &finder->writers[*holder];
        if (node->action == DOES_WRITE_LANE && names_lane(finder->function, node, &lane)) {
            if (!list->by_lane)
                list->by_lane = ARENA_ARRAY(finder->arena, struct writer_list, LANE_PLACES);
            list = &list->by_lane[lane];
        }
        add_to(finder, list, node);
    }
}

void index_writers(struct finder *finder)
{
    const struct function *function = finder->function;
    finder->ways_back = find_ways_back(finder);
    finder->writers = ARENA_ARRAY(finder->arena, struct writer_list, HOLDER_CALLS + 1);
    finder->seats = ARENA_ARRAY(finder->arena, struct seats, function->node_count + function->blocks.count);
    bool reads_lanes = false; /* no VGPR can hand back a mask without it */
    EACH_REACHED (node, function) {
        EACH_OPERAND (operand, node) {
            if (!operand->writes)
                continue;
            for (unsigned reg = operand->reg.first; reg <= REG_EXEC_HI && covers(operand, reg); reg++)
                add_writer(finder, reg, node);
        }
        if (node->traits & TRAIT_CALL)
            add_writer(finder, HOLDER_CALLS, node);
        reads_lanes |= node->action == DOES_READ_LANE;
        finder->masks->changes_exec |= node->writes_exec;
    }
    if (!reads_lanes)
        return;
    finder->writers =
        memcpy(ARENA_ARRAY(finder->arena, struct writer_list, FIRST_SLOT_HOLDER + function->slot_count),
               finder->writers, (HOLDER_CALLS + 1) * sizeof *finder->writers);
    EACH_REACHED (node, function)
        index_lane_writer(finder, node);
}

/* The last of the list in the block before node `end`, or NONE. If there is none, `gap` has lost the blocks
 * that lie beyond a writer. */
static uint32_t last_writer(const struct writer_list *list, uint32_t block, uint32_t end, struct gap *gap)
{
    const struct writer *all = list->all.at;
    uint32_t next = 0;
    BISECT(next, list->all.count, i, all[i].block < block || (all[i].block == block && all[i].node < end));
    if (next && all[next - 1].block == block)
        return all[next - 1].node;
    if (next && all[next - 1].block >= gap->first)
        gap->first = all[next - 1].block + 1;
    if (next < list->all.count && all[next].block < gap->end)
        gap->end = all[next].block;
    return NONE;
}

/* A function's summary says nothing of a helper that has only a label. */
static bool may_overwrite(const struct function *function, const struct node *call, unsigned reg)
{
    if (!call_clobbers(function, call, reg))
        return false;
    const struct symbol *label = node_callee(function, call);
    const bool is_helper = label && label->kind == SYMBOL_LABEL && label->type != STT_FUNC;
    if (!is_helper && !function->program->managed.count)
        return true;
    const struct callee_use *use = callee_use(function, call);
    return use->follows_convention || registers_have(&use->named, reg);
}

/* The same for all that write the place. */
static uint32_t writer_of(struct finder *finder, uint32_t place, uint32_t block, uint32_t end,
                          struct gap *gap)
{
    const unsigned holder = is_condition_place(place) ? finder->conditions[place - FIRST_CONDITION_PLACE].reg
                                                      : place_holder(place);
    const struct writer_list *list = &finder->writers[holder];
    *gap = (struct gap){0, NONE};
    const uint32_t writer = last_writer(list, block, end, gap);
    uint32_t other = list->by_lane ? last_writer(&list->by_lane[place_lane(place)], block, end, gap) : NONE;
    /* A callee keeps the lanes of a VGPR that are off, and which those are is not known. */
    while (holder <= REG_EXEC_HI &&
           (other = last_writer(&finder->writers[HOLDER_CALLS], block, end, gap)) != NONE &&
           (writer == NONE || other > writer) &&
           !may_overwrite(finder->function, &finder->function->nodes[other], holder))
        end = other;
    return writer == NONE || (other != NONE && other > writer) ? other : writer;
}

uint32_t add_value(struct finder *finder, struct mask_value value)
{
    *VEC_PUSH(finder->function->arena, &finder->masks->values) = value;
    return finder->masks->values.count - 1;
}

static uint32_t *known_value(struct finder *finder, uint32_t place, uint32_t point)
{
    struct seats *seats = &finder->seats[point];
    for (unsigned i = 0; i < SEAT_COUNT; i++) {
        if (!seats->values[i]) {
            seats->places[i] = place;
            seats->values[i] = NUMBER_ABSENT;
        }
        if (seats->places[i] == place)
            return &seats->values[i];
    }
    return number_map_at(&finder->unseated, (uint64_t)place << 32 | point);
}

/* With NONE for the node, what the place holds at the block's start. */
uint32_t value_of(struct finder *finder, uint32_t place, uint32_t block, uint32_t node)
{
    uint32_t *known = known_value(finder, place, node == NONE ? finder->function->node_count + block : node);
    if (*known == NUMBER_ABSENT)
        *known = add_value(
            finder,
            (struct mask_value){
                .kind = MASK_COPY, .place = place, .block = block, .node = node, .a = NONE, .b = NONE});
    return *known;
}

static bool fits(struct leap leap, struct gap gap)
{
    return leap.from >= gap.first && leap.last < gap.end;
}

uint32_t value_held(struct finder *finder, uint32_t place, uint32_t block, uint32_t end)
{
    struct gap gap;
    const uint32_t writer = writer_of(finder, place, block, end, &gap);
    for (const struct way_back *way;
         writer == NONE && block && fits((way = &finder->ways_back[block])->near, gap);)
        block = fits(way->far, gap) ? way->far.from : way->near.from;
    return value_of(finder, place, block, writer);
}

uint32_t value_at_end(struct finder *finder, uint32_t place, uint32_t block)
{
    return value_held(finder, place, block, finder->function->blocks.at[block].end);
}

/* The block whose end gives the value that `value` stands for on every path, or NONE. */
static uint32_t only_source(struct finder *finder, const struct mask_value *value)
{
    const struct block *block = &finder->function->blocks.at[value->block];
    if (block->predecessors.count < 2)
        return block->predecessors.count ? block->predecessors.at[0] : NONE;
    const struct leap near = finder->ways_back[value->block].near;
    struct gap gap;
    writer_of(finder, value->place, value->block, block->first, &gap);
    return near.from + 1 >= gap.first && near.last < gap.end ? near.from : NONE;
}

void describe_block_start(struct finder *finder, struct mask_value *value)
{
    const struct block *block = &finder->function->blocks.at[value->block];
    const uint32_t count = block->predecessors.count, source = only_source(finder, value);
    if (source != NONE) {
        value->a = value_at_end(finder, value->place, source);
    } else if (count) {
        value->kind = MASK_JOIN;
        value->inputs = ARENA_ARRAY(finder->function->arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++)
            value->inputs[i] = value_at_end(finder, value->place, block->predecessors.at[i]);
    } else if (value->place == REG_EXEC_LO + finder->masks->half) {
        value->a = VALUE_ENTRY;
    } else if (value->place == HOLDER_KILLED || value->place == HOLDER_OUTER) {
        value->a = VALUE_ZERO;
    } else {
        value->kind = MASK_ENTRY;
    }
}
