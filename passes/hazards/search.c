#include "passes/hazards/search.h"

#include <string.h>

#include "passes/flow/register_set.h"
#include "passes/hazards/reach.h"

enum { MAX_STEPS = 256 };

/* What lies on a path between some point and the second instruction. It has no padding, for memcmp. */
struct gap {
    role_set waits;
    uint32_t between;     /* a node, or NONE */
    uint32_t overwritten; /* a bit for each operand of the second instruction */
    uint8_t wait_states, valus;
    uint16_t valus_after_write; /* when `overwritten` got its first bit */
    uint32_t has_chosen;
};

struct path {
    struct gap gap;
    uint32_t block, end; /* it goes on with the node before `end` */
};

struct block_visit {
    struct gap gap;
    uint32_t query;
};

/* The registers that a row's first instructions pick, anywhere in the function. */
struct row {
    const struct hazard *hazard;
    struct register_set picked, picked_by_chosen;
    bool has_chosen_first, has_chosen_between;
    const bool *reach; /* by node; NULL until a search has run out of steps */
};

/* The cures that are to stand before a node. */
struct padding {
    role_set roles;
    unsigned wait_states;
};

struct hazard_search {
    const struct function *function;
    const bool *chosen;
    enum hazard_rows scope;
    role_set *roles, then_roles;
    VEC(struct row) rows;
    VEC(struct path) paths;
    struct block_visit *visits;
    struct padding *padding; /* by node; NULL until there is some */
    bool has_chosen_branch;
    uint32_t query;
};

/* One row at one instruction. */
struct query {
    struct hazard_search *search;
    const struct hazard *hazard;
    const struct node *then;
    uint32_t picked; /* a bit for each of its operands */
    unsigned steps;
    struct violation found;
};

static bool is_chosen(const struct hazard_search *search, uint32_t node)
{
    return !search->chosen || search->chosen[node];
}

static void survey_row(const struct hazard_search *search, struct row *row)
{
    const struct function *function = search->function;
    for (uint32_t index = 0; index < function->node_count; index++) {
        bool chosen = is_chosen(search, index);
        row->has_chosen_between |= chosen && search->roles[index] & row->hazard->between;
        if (!(search->roles[index] & row->hazard->first.roles))
            continue;
        row->has_chosen_first |= chosen;
        EACH_OPERAND (operand, &function->nodes[index]) {
            if (!hazard_picks(&row->hazard->first, operand))
                continue;
            registers_put_range(&row->picked, operand->reg, true);
            if (chosen)
                registers_put_range(&row->picked_by_chosen, operand->reg, true);
        }
    }
}

static role_set find_roles(struct hazard_search *search)
{
    const struct function *function = search->function;
    role_set present = 0;
    search->roles = ARENA_ARRAY(function->arena, role_set, function->node_count);
    for (uint32_t index = 0; index < function->node_count; index++) {
        const struct node *node = &function->nodes[index];
        if (node->code && node->block != NONE)
            search->roles[index] =
                isa_roles(&function->target, node->code, node->operands, node->operand_count);
        present |= search->roles[index];
        search->has_chosen_branch |= node->traits & TRAIT_BRANCH && is_chosen(search, index);
    }
    return present;
}

static bool writes_exec_anywhere(const struct function *function)
{
    for (uint32_t index = 0; index < function->node_count; index++) {
        if (function->nodes[index].writes_exec)
            return true;
    }
    return false;
}

struct hazard_search *hazard_search_new(const struct function *function, enum hazard_rows rows,
                                        const bool *chosen)
{
    if (rows == LINT_HAZARDS && !writes_exec_anywhere(function))
        return NULL;
    struct hazard_search *search = ARENA_NEW(function->arena, struct hazard_search);
    *search = (struct hazard_search){.function = function, .chosen = chosen, .scope = rows};
    role_set present = find_roles(search);
    for (const struct hazard *hazard = isa_hazards; hazard < isa_hazards + isa_hazard_count; hazard++) {
        bool has_parts = present & hazard->first.roles && present & hazard->then.roles &&
                         (!hazard->between || present & hazard->between);
        if (!has_parts || !hazard_applies(hazard, &function->target) ||
            (rows == LINT_HAZARDS && !hazard->danger))
            continue;
        *VEC_PUSH(function->arena, &search->rows) = (struct row){.hazard = hazard};
        if (rows == ALL_HAZARDS)
            survey_row(search, VEC_LAST(&search->rows));
        search->then_roles |= hazard->then.roles;
    }
    if (!search->rows.count)
        return NULL;
    search->visits = ARENA_ARRAY(function->arena, struct block_visit, function->blocks.count);
    return search;
}

/* The picked operands of the second instruction that `node` touches as a first one. */
static uint32_t shared_operands(const struct query *query, const struct node *node)
{
    uint32_t shared = 0;
    EACH_OPERAND (operand, node) {
        if (!hazard_picks(&query->hazard->first, operand))
            continue;
        for (uint32_t left = query->picked; left; left &= left - 1) {
            if (registers_overlap(operand->reg, query->then->operands[__builtin_ctz(left)].reg))
                shared |= left & -left;
        }
    }
    return shared;
}

/* Whether a node with the first instruction's role completes the hazard. */
static bool completes(const struct query *query, uint32_t index, struct gap *gap)
{
    const struct hazard *hazard = query->hazard;
    const struct hazard_search *search = query->search;
    uint32_t shared = hazard->first.pick ? shared_operands(query, &search->function->nodes[index]) : 1;
    if (hazard->shape == HAZARD_UNFINISHED &&
        gap->waits & roles_awaiting(&search->function->target, search->function->nodes[index].code))
        return false;
    if (hazard->shape == HAZARD_FORWARDING && shared && gap->between == NONE) {
        if (!gap->overwritten)
            gap->valus_after_write = gap->valus;
        gap->overwritten |= shared;
        gap->has_chosen |= is_chosen(search, index);
    }
    return shared & ~gap->overwritten && (!hazard->between || gap->between != NONE) &&
           (gap->has_chosen || is_chosen(search, index));
}

static bool forwarding_is_over(const struct gap *gap)
{
    return gap->overwritten ? gap->valus > gap->valus_after_write + 1 + FORWARDING_WRITE_GAP
                            : gap->valus > FORWARDING_READ_GAP;
}

/* Adds a node to the gap, counting only what the row asks about. Returns whether that ends the hazard. */
static bool widen(const struct query *query, uint32_t index, struct gap *gap)
{
    const struct hazard *hazard = query->hazard;
    const struct node *node = &query->search->function->nodes[index];
    role_set roles = query->search->roles[index];
    if (roles & hazard->ended_by || (node->traits & TRAIT_CALL && query->search->scope == LINT_HAZARDS))
        return true;
    if (roles & hazard->between && (hazard->shape != HAZARD_FORWARDING || gap->overwritten)) {
        gap->between = gap->between == NONE ? index : gap->between;
        gap->has_chosen |= is_chosen(query->search, index);
    }
    if (hazard->wait_states)
        return (gap->wait_states += isa_wait_states(node->code)) >= hazard->wait_states;
    if (hazard->valus || hazard->shape == HAZARD_FORWARDING) {
        gap->valus += (roles & ROLE(VALU)) != 0;
        return hazard->valus ? gap->valus >= hazard->valus : forwarding_is_over(gap);
    }
    if (hazard->shape == HAZARD_UNFINISHED)
        gap->waits |= roles & (ROLE(AWAITS_VMCNT) | ROLE(AWAITS_VSCNT) | ROLE(AWAITS_LGKMCNT));
    return false;
}

/* Likewise for the cures before a node. */
static bool widen_by_padding(const struct query *query, uint32_t index, struct gap *gap)
{
    const struct hazard *hazard = query->hazard;
    if (!query->search->padding)
        return false;
    struct padding padding = query->search->padding[index];
    if (hazard->wait_states)
        return (gap->wait_states += padding.wait_states) >= hazard->wait_states;
    return padding.roles & (hazard->ended_by | role_awaiting_counter(hazard->counter));
}

/* Keeps the worst. */
static void record(struct query *query, const struct node *first, const struct gap *gap)
{
    unsigned missing = query->hazard->wait_states - gap->wait_states;
    if (query->found.hazard && missing <= query->found.missing)
        return;
    const struct node *between = gap->between == NONE ? NULL : &query->search->function->nodes[gap->between];
    query->found =
        (struct violation){.hazard = query->hazard, .first = first, .between = between, .missing = missing};
}

/* A chosen branch may skip what kept two other instructions apart. Nothing keeps apart those whose cure
 * follows them. */
static bool heeds_branches(const struct query *query)
{
    return query->search->has_chosen_branch && query->hazard->shape != HAZARD_CURED_AFTER;
}

static void branch_out(const struct query *query, uint32_t block, struct gap so_far)
{
    struct hazard_search *search = query->search;
    const struct function *function = search->function;
    VEC_EACH (before, &function->blocks.at[block].predecessors) {
        const struct block *from = &function->blocks.at[*before];
        struct gap gap = so_far;
        gap.has_chosen |= heeds_branches(query) && from->successors[EDGE_TAKEN] == block &&
                          is_chosen(search, from->end - 1);
        struct block_visit *visit = &search->visits[*before];
        if (visit->query == search->query && !memcmp(&visit->gap, &gap, sizeof gap))
            continue;
        *visit = (struct block_visit){gap, search->query};
        *VEC_PUSH(function->arena, &search->paths) = (struct path){gap, *before, from->end};
    }
}

static void follow(struct query *query, struct path path)
{
    struct hazard_search *search = query->search;
    const struct block *block = &search->function->blocks.at[path.block];
    for (uint32_t index = path.end; index-- > block->first && ++query->steps <= MAX_STEPS;) {
        if (search->roles[index] & query->hazard->first.roles && completes(query, index, &path.gap)) {
            record(query, &search->function->nodes[index], &path.gap);
            return;
        }
        if (widen(query, index, &path.gap) || widen_by_padding(query, index, &path.gap))
            return;
    }
    query->steps += block->predecessors.count;
    if (query->steps <= MAX_STEPS)
        branch_out(query, path.block, path.gap);
    else if (search->scope == ALL_HAZARDS)
        record(query, NULL, &path.gap);
}

/* Sets `picked`. False if no first instruction anywhere in the function can make a pair that counts. */
static bool pick_operands(struct query *query, const struct row *row)
{
    const struct hazard_search *search = query->search;
    bool is_surveyed = search->scope == ALL_HAZARDS;
    bool any_first = is_chosen(search, node_index(search->function, query->then)) ||
                     row->has_chosen_between || heeds_branches(query);
    if (!query->hazard->then.pick)
        return !is_surveyed || any_first || row->has_chosen_first;
    bool is_forwarding = query->hazard->shape == HAZARD_FORWARDING;
    const struct register_set *firsts = any_first || is_forwarding ? &row->picked : &row->picked_by_chosen;
    EACH_OPERAND (operand, query->then) {
        if (hazard_picks(&query->hazard->then, operand) &&
            (!is_surveyed || registers_have_any(firsts, operand->reg)))
            query->picked |= 1U << (operand - query->then->operands);
    }
    return is_forwarding ? query->picked & (query->picked - 1) : query->picked;
}

/* Some instructions carry a wait of their own, and some cures follow the instruction. */
static bool is_cured_in_place(const struct query *query)
{
    const struct hazard_search *search = query->search;
    const struct function *function = search->function;
    const struct hazard *hazard = query->hazard;
    uint32_t index = node_index(function, query->then);
    if (hazard->shape != HAZARD_CURED_AFTER)
        return search->roles[index] & hazard->ended_by & ROLE(AWAITS_VA_VDST);
    role_set wait = search->roles[index] & ROLE(VALU) ? ROLE(AWAITS_VA_SDST) : ROLE(AWAITS_SA_SDST);
    return index + 1 < function->node_count && search->roles[index + 1] & wait;
}

static bool is_out_of_reach(const struct row *row, uint32_t node)
{
    return row->reach && !row->reach[node];
}

static bool violates(struct hazard_search *search, struct row *row, const struct node *node,
                     struct violation *out)
{
    uint32_t index = node_index(search->function, node);
    struct query query = {.search = search, .hazard = row->hazard, .then = node};
    struct gap gap = {.between = NONE, .has_chosen = is_chosen(search, index)};
    if (is_out_of_reach(row, index) || !pick_operands(&query, row) || is_cured_in_place(&query) ||
        widen_by_padding(&query, index, &gap))
        return false;
    search->query++;
    follow(&query, (struct path){gap, node->block, index});
    while (search->paths.count)
        follow(&query, search->paths.at[--search->paths.count]);
    if (query.found.hazard && !query.found.first && !row->reach)
        row->reach = hazard_reach(search->function, row->hazard, search->roles);
    if (!query.found.hazard || is_out_of_reach(row, index))
        return false;
    *out = query.found;
    out->cure_length =
        hazard_cure(row->hazard, &search->function->target, node->operands, out->missing, out->cure);
    out->cure_goes_after = row->hazard->shape == HAZARD_CURED_AFTER;
    return true;
}

unsigned hazards_at(struct hazard_search *search, const struct node *node, struct violation out[MAX_HAZARDS])
{
    role_set roles = search->roles[node_index(search->function, node)];
    if (!(roles & search->then_roles))
        return 0;
    unsigned count = 0;
    VEC_EACH (row, &search->rows) {
        if (roles & row->hazard->then.roles)
            count += violates(search, row, node, &out[count]);
    }
    return count;
}

void hazard_search_add_cure(struct hazard_search *search, uint32_t before, const struct instruction *cure,
                            bool takes_time)
{
    const struct function *function = search->function;
    struct operand operands[MAX_OPERANDS];
    unsigned count = isa_operands(&function->target, cure, operands);
    if (!search->padding)
        search->padding = ARENA_ARRAY(function->arena, struct padding, function->node_count);
    search->padding[before].roles |= isa_roles(&function->target, cure, operands, count);
    search->padding[before].wait_states += takes_time ? isa_wait_states(cure) : 0;
}
