#include "passes/masks/lane_flow.h"

#include "passes/flow/register_set.h"
#include "passes/masks/queries.h"
#include "passes/masks/slot_seats.h"
#include "passes/masks/steps.h"
#include "passes/masks/sweeps.h"

static unsigned facts_each(const struct lane_flow *flow)
{
    return flow->facts_per_holder ? flow->facts_per_holder : 1;
}

static uint32_t give_facts(struct lane_flow *flow, uint32_t *first)
{
    if (!*first) {
        *first = 1 + flow->fact_count;
        flow->fact_count += facts_each(flow);
    }
    return *first;
}

void flow_follow(struct lane_flow *flow, unsigned holder)
{
    const struct function *function = flow->masks->function;
    if (!flow->first_fact)
        flow->first_fact = ARENA_ARRAY(function->arena, uint32_t, FIRST_SLOT_HOLDER + function->slot_count);
    if (holder < FIRST_SLOT_HOLDER) {
        give_facts(flow, &flow->first_fact[holder]);
        return;
    }
    const struct slot_seats *seats = slot_seats(flow->masks);
    if (!flow->seat_fact)
        flow->seat_fact = ARENA_ARRAY(function->arena, uint32_t, seats->count);
    give_facts(flow, &flow->seat_fact[UNTOUCHED_SEAT]);
    flow->first_fact[holder] = give_facts(flow, &flow->seat_fact[seats->of_slot[holder - FIRST_SLOT_HOLDER]]);
}

void flow_follow_writes(struct lane_flow *flow, const struct node *node)
{
    EACH_WRITTEN_VGPR (reg, operand, node)
        flow_follow(flow, reg);
}

static struct register_set read_as_vectors(const struct function *function)
{
    struct register_set read = {0};
    EACH_REACHED (node, function) {
        EACH_OPERAND (operand, node) {
            if (operand->reads && is_vector_register(operand) && node->action != DOES_READ_LANE &&
                node->action != DOES_WRITE_LANE)
                registers_put_range(&read, operand->reg, true);
        }
    }
    return read;
}

void flow_follow_vectors(struct lane_flow *flow)
{
    const struct function *function = flow->masks->function;
    const struct register_set read = read_as_vectors(function);
    EACH_REACHED (node, function) {
        if (node->action != DOES_WRITE_LANE || registers_have(&read, node->operands[0].reg.first))
            flow_follow_writes(flow, node);
    }
    flow_follow_slots(flow);
}

void flow_follow_slots(struct lane_flow *flow)
{
    for (uint32_t slot = 0; flow->fact_count && slot < flow->masks->function->slot_count; slot++)
        flow_follow(flow, FIRST_SLOT_HOLDER + slot);
}

void flow_forget_slots(struct lane_flow *flow)
{
    for (uint32_t seat = 0; flow->seat_fact && seat < flow->masks->slot_seats->count; seat++) {
        for (unsigned i = 0; flow->seat_fact[seat] && i < facts_each(flow); i++)
            flow->facts[flow->seat_fact[seat] - 1 + i] = (struct lane_fact){NO_LANES, NONE};
    }
}

struct lane_fact flow_join(struct lane_flow *flow, struct lane_fact fact, struct lane_fact more)
{
    bool keeps_cause = !more.set || (fact.set && fact.cause != NONE);
    return (struct lane_fact){lanes_or(&flow->masks->space, fact.set, more.set),
                              keeps_cause ? fact.cause : more.cause};
}

struct lane_fact flow_read(struct lane_flow *flow, const struct operand *operand)
{
    struct lane_fact all = {NO_LANES, NONE};
    for (unsigned reg = operand->reg.first; covers(operand, reg) && reg < REG_COUNT; reg++) {
        if (flow_fact(flow, reg))
            all = flow_join(flow, all, *flow_fact(flow, reg));
    }
    return all;
}

void flow_write(struct lane_flow *flow, struct lane_fact *fact, lanes written, struct lane_fact with)
{
    if (!fact)
        return;
    struct lane_space *space = &flow->masks->space;
    fact->set = lanes_without(space, fact->set, written);
    *fact = flow_join(flow, *fact, (struct lane_fact){lanes_and(space, with.set, written), with.cause});
}

/* Many holders share one set, and often stand side by side. */
static void move_facts(struct lane_flow *flow, struct step_range steps, const struct lane_fact *from,
                       struct lane_fact *to)
{
    lanes before = NO_LANES, after = NO_LANES;
    for (uint32_t i = 0; i < flow->fact_count; i++) {
        if (from[i].set && from[i].set != before) {
            before = from[i].set;
            after = run_steps(flow->masks, steps, before, flow->direction);
        }
        to[i] = (struct lane_fact){from[i].set ? after : NO_LANES, from[i].cause};
    }
    spend(flow->masks, flow->fact_count / 16);
}

static void run_block(struct lane_flow *flow, const struct block *block, const struct lane_fact *incoming)
{
    memcpy(flow->facts, incoming, flow->fact_count * sizeof *incoming);
    for (uint32_t i = 0; i < block->end - block->first; i++) {
        uint32_t at = flow->direction == FORWARD ? block->first + i : block->end - 1 - i;
        struct step_range steps = flow->masks->points[at].steps;
        if (flow->direction == FORWARD)
            flow->step(flow, &flow->masks->function->nodes[at]);
        if (steps.first < steps.end)
            move_facts(flow, steps, flow->facts, flow->facts);
        if (flow->direction == BACKWARD)
            flow->step(flow, &flow->masks->function->nodes[at]);
    }
}

struct solver {
    struct lane_flow *flow;
    struct sweeps list;
    struct lane_fact *incoming; /* for each block, at the end where the flow enters it */
    struct lane_fact *moved;
};

/* A seat that changes hands between the two blocks starts anew. */
static void reseat(const struct lane_flow *flow, struct lane_fact *facts, size_t from, size_t to)
{
    const struct slot_seats *seats = flow->masks->slot_seats;
    const uint32_t *before = &seats->tenants[from * seats->count],
                   *after = &seats->tenants[to * seats->count];
    for (uint32_t seat = 0; seat < seats->count; seat++) {
        if (before[seat] != after[seat] && flow->seat_fact[seat])
            memcpy(&facts[flow->seat_fact[seat] - 1], &facts[flow->seat_fact[UNTOUCHED_SEAT] - 1],
                   facts_each(flow) * sizeof *facts);
    }
}

static void cross_edge(struct solver *solver, uint32_t source, enum edge edge, uint32_t into)
{
    struct lane_flow *flow = solver->flow;
    struct lane_fact *facts = &solver->incoming[(size_t)into * flow->fact_count];
    move_facts(flow, flow->masks->steps->edges[source][edge].steps, flow->facts, solver->moved);
    if (flow->seat_fact)
        reseat(flow, solver->moved, source, flow->masks->function->blocks.at[source].successors[edge]);
    for (uint32_t i = 0; i < flow->fact_count; i++) {
        struct lane_fact joined = flow_join(flow, facts[i], solver->moved[i]);
        if (joined.set != facts[i].set || joined.cause != facts[i].cause)
            sweeps_add(&solver->list, into);
        facts[i] = joined;
    }
}

static void leave_block(struct solver *solver, uint32_t index)
{
    const struct block *blocks = solver->flow->masks->function->blocks.at;
    const bool is_forward = solver->flow->direction == FORWARD;
    for (unsigned edge = 0; is_forward && edge < blocks[index].edge_count; edge++) {
        if (blocks[index].successors[edge] != NONE)
            cross_edge(solver, index, edge, blocks[index].successors[edge]);
    }
    VEC_EACH (before, &blocks[index].predecessors) {
        for (unsigned edge = 0; !is_forward && edge < blocks[*before].edge_count; edge++) {
            if (blocks[*before].successors[edge] == index)
                cross_edge(solver, *before, edge, *before);
        }
    }
}

void flow_run(struct lane_flow *flow)
{
    const struct function *function = flow->masks->function;
    size_t total = (size_t)function->blocks.count * flow->fact_count;
    if (!total || !spend(flow->masks, total / 4))
        return;
    struct arena *arena = arena_child(function->arena);
    struct solver solver = {flow, sweeps_new(function, flow->direction),
                            ARENA_ARRAY(arena, struct lane_fact, total),
                            ARENA_ARRAY(arena, struct lane_fact, flow->fact_count)};
    flow->facts = solver.incoming;
    if (flow->start)
        flow->start(flow, flow->masks->steps->at_start[0]);
    flow->facts = ARENA_ARRAY(arena, struct lane_fact, flow->fact_count);
    for (uint32_t index; spend(flow->masks, 1) && sweeps_take(&solver.list, &index);) {
        run_block(flow, &function->blocks.at[index], &solver.incoming[(size_t)index * flow->fact_count]);
        leave_block(&solver, index);
    }
    flow->settled = true;
    for (uint32_t index = 0; index < function->blocks.count && flow->masks->space.work_left; index++)
        run_block(flow, &function->blocks.at[index], &solver.incoming[(size_t)index * flow->fact_count]);
    arena_reset(arena);
}
