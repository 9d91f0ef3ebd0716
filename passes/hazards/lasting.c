/* The hazards that last, at any distance, until a certain instruction ends them.
 *
 * Tracks:  for one row at a time, the registers that a first instruction has touched on some path, and those
 *          of them that have met the instruction between. A row that picks none uses one register's bit.
 * Joins:   by union. Where the row is violated, its cure is taken to stand there. */
#include "passes/flow/dataflow.h"
#include "passes/flow/register_set.h"
#include "passes/hazards/survey.h"

#define ALL_OPERANDS UINT32_MAX

struct danger {
    uint64_t is_open; /* else both sets are empty */
    struct register_set touched, parted;
};

/* A row that is only for our code keeps a second state, with what an inserted instruction had a part in. */
enum layer { BY_ANY, BY_OURS, LAYER_COUNT };

struct lasting {
    struct survey *survey;
    const struct hazard *hazard;
    row_set row;
    unsigned layers;
    uint32_t *at_risk; /* by node that needs a cure: a bit for each operand to blame, or all bits */
    struct arena *arena;
    struct danger now[LAYER_COUNT];
};

static const struct reg all_sgprs = {REG_S0, REG_M0, HALF_NONE}, stand_in = {REG_S0, 1, HALF_NONE};

static void put_picked(struct register_set *set, const struct hazard_side *side, const struct node *node,
                       bool by_pairs)
{
    if (!side->pick)
        registers_put_range(set, stand_in, true);
    EACH_OPERAND (operand, node) {
        if (hazard_picks(side, operand))
            registers_put_range(set, by_pairs ? aligned_pairs(operand->reg) : operand->reg, true);
    }
}

static uint32_t operands_at_risk(const struct lasting *lasting, uint32_t index, const struct danger *danger)
{
    const struct survey *survey = lasting->survey;
    const struct hazard *hazard = lasting->hazard;
    const struct node *node = &survey->function->nodes[index];
    const struct register_set *set = hazard->between.roles[0] ? &danger->parted : &danger->touched;
    /* What a jump leads to may read any register. */
    if (!hazard->then.pick ||
        (hazard->shape == HAZARD_REWRITTEN && survey->goal != REPORT_HAZARDS && survey->actors[index].leaves))
        return registers_meet(set, set) ? ALL_OPERANDS : 0;
    uint32_t operands = 0;
    EACH_OPERAND (operand, node) {
        if (hazard_picks(&hazard->then, operand) && registers_have_any(set, operand->reg))
            operands |= 1U << (operand - node->operands);
    }
    return operands;
}

/* Here `touched` holds what the run has read, and `parted` what it has written. */
static void extend_run(const struct lasting *lasting, const struct node *node, struct danger *run)
{
    EACH_OPERAND (operand, node) {
        if (!hazard_picks(&lasting->hazard->first, operand))
            continue;
        if (operand->reads)
            registers_put_range(&run->touched, operand->reg, true);
        if (operand->writes)
            registers_put_range(&run->parted, operand->reg, true);
    }
}

static bool spoils_run(const struct lasting *lasting, uint32_t index, struct danger run)
{
    if (!registers_meet(&run.parted, &run.parted))
        return false;
    extend_run(lasting, &lasting->survey->function->nodes[index], &run);
    return lasting->survey->actors[index].writes_memory || registers_meet(&run.touched, &run.parted);
}

static uint32_t risk_at(const struct lasting *lasting, uint32_t index, const struct danger *state)
{
    const struct survey *survey = lasting->survey;
    const struct danger *danger = &state[is_ours(survey, index) ? BY_ANY : lasting->layers - 1];
    if (!danger->is_open || !(survey->actors[index].parts.then & lasting->row))
        return 0;
    if (lasting->hazard->shape == HAZARD_REPLAYED)
        return spoils_run(lasting, index, state[BY_ANY]) ? ALL_OPERANDS : 0;
    return operands_at_risk(lasting, index, danger);
}

static void forget(const struct lasting *lasting, struct danger *state)
{
    if (state->is_open)
        memset(state, 0, lasting->layers * sizeof *state);
}

static void end(const struct lasting *lasting, struct danger *state)
{
    if (lasting->hazard->shape != HAZARD_REWRITTEN) {
        forget(lasting, state);
        return;
    }
    for (unsigned layer = 0; layer < lasting->layers; layer++)
        state[layer].parted = (struct register_set){0};
}

static void touch(const struct lasting *lasting, uint32_t index, struct danger *state)
{
    const struct hazard *hazard = lasting->hazard;
    const struct node *node = &lasting->survey->function->nodes[index];
    for (unsigned layer = 0; layer < (is_ours(lasting->survey, index) ? lasting->layers : 1); layer++) {
        state[layer].is_open = true;
        if (hazard->shape == HAZARD_REPLAYED)
            extend_run(lasting, node, &state[layer]);
        else
            put_picked(&state[layer].touched, &hazard->first, node, hazard->watches_pairs);
    }
}

/* A write to vcc takes the place of an earlier one; writes to other SGPRs pile up. */
static void rewrite(const struct lasting *lasting, uint32_t index, const struct register_set *touched,
                    struct danger *danger)
{
    const struct hazard *hazard = lasting->hazard;
    const bool is_between = lasting->survey->actors[index].parts.between & lasting->row;
    EACH_OPERAND (operand, &lasting->survey->function->nodes[index]) {
        if (!operand->writes || operand->kind != OPERAND_REGISTER || operand->reg.first >= REG_M0)
            continue;
        for (unsigned reg = operand->reg.first; reg < operand->reg.first + operand->reg.count; reg++) {
            if (is_between && hazard_picks(&hazard->between, operand)) {
                const bool is_parted = registers_have(touched, reg) || registers_have(&danger->parted, reg);
                registers_put(&danger->parted, reg, is_parted);
                danger->is_open |= is_parted;
            } else if (reg == REG_VCC_LO || reg == REG_VCC_HI) {
                registers_put(&danger->parted, reg, false);
            }
            if (!hazard->watches_pairs)
                registers_put(&danger->touched, reg, false);
        }
    }
}

static void pass_between(const struct lasting *lasting, uint32_t index, struct danger *state)
{
    const struct survey *survey = lasting->survey;
    for (unsigned layer = lasting->layers; layer-- > 0;) {
        const struct register_set *touched = &state[is_ours(survey, index) ? BY_ANY : layer].touched;
        if (lasting->hazard->shape == HAZARD_REWRITTEN)
            rewrite(lasting, index, touched, &state[layer]);
        else if (survey->actors[index].parts.between & lasting->row)
            state[layer].is_open |= registers_join(&state[layer].parted, touched);
    }
}

/* Another function may have read any SGPR. */
static void watch_all(const struct lasting *lasting, struct danger *state)
{
    if (!lasting->hazard->watches_pairs || lasting->survey->goal == REPORT_HAZARDS)
        return;
    state->is_open = true;
    registers_put_range(&state->touched, all_sgprs, true);
}

static void pass_padding(const struct lasting *lasting, uint32_t index, struct danger *state)
{
    const struct padding *padding = lasting->survey->padding;
    if (padding && (lasting->hazard->shape == HAZARD_REPLAYED ? padding[index].cures
                                                              : padding[index].ends & lasting->row))
        end(lasting, state);
}

static void pass_node(const struct lasting *lasting, uint32_t index, struct danger *state)
{
    const struct survey *survey = lasting->survey;
    const struct parts *parts = &survey->actors[index].parts;
    const struct node *node = &survey->function->nodes[index];
    const bool is_first = parts->first & lasting->row, pairs = lasting->hazard->watches_pairs;
    if (parts->forgets & lasting->row || (lasting->hazard->shape == HAZARD_REPLAYED && !is_first))
        forget(lasting, state);
    else if (parts->ends & lasting->row)
        end(lasting, state);
    if (node->traits & TRAIT_CALL)
        watch_all(lasting, state);
    if (is_first && pairs)
        touch(lasting, index, state);
    if (state->is_open && lasting->hazard->between.roles[0])
        pass_between(lasting, index, state);
    if (is_first && !pairs)
        touch(lasting, index, state);
    /* A branch of ours may skip what ends the hazard. */
    if (lasting->layers == LAYER_COUNT && node->traits & TRAIT_BRANCH && is_ours(survey, index))
        state[BY_OURS] = state[BY_ANY];
}

/* How many cures the sequence at `head` needs inside it. */
static unsigned cures_inside(const struct lasting *lasting, uint32_t head, const struct danger *at_head,
                             bool is_cured_before)
{
    const struct survey *survey = lasting->survey;
    struct danger state[LAYER_COUNT];
    memcpy(state, at_head, lasting->layers * sizeof *state);
    if (is_cured_before)
        end(lasting, state);
    unsigned count = 0;
    for (uint32_t index = head; head_of(survey, index) == head; index++) {
        pass_padding(lasting, index, state);
        if (risk_at(lasting, index, state)) {
            end(lasting, state);
            count++;
        }
        pass_node(lasting, index, state);
    }
    return count;
}

static bool heads_sequence(const struct survey *survey, uint32_t index)
{
    return head_of(survey, index + 1) == index;
}

/* Whether the node can neither start the hazard, nor meet it, nor change what is known of it. */
static bool is_bystander(const struct lasting *lasting, const struct node *node, uint32_t index, bool is_open)
{
    const struct survey *survey = lasting->survey;
    const struct actor *actor = &survey->actors[index];
    if (actor->parts.first & lasting->row || node->traits & TRAIT_CALL)
        return false;
    if (!is_open)
        return true;
    const row_set parts = actor->parts.between | actor->parts.then | actor->parts.ends | actor->parts.forgets;
    return survey->goal == REPORT_HAZARDS && !survey->padding && !(parts & lasting->row) &&
           !(lasting->row & survey->rewritten && actor->may_write_sgprs);
}

/* The solver keeps a pointer for each block, which is NULL if it starts in no danger. Whole states would take
 * up to 400 bytes for each. */
static struct danger *resume(struct lasting *lasting, struct danger **kept)
{
    if (!*kept)
        forget(lasting, lasting->now);
    else if (*kept != lasting->now)
        memcpy(lasting->now, *kept, lasting->layers * sizeof **kept);
    return *kept = lasting->now;
}

static bool join(void *context, void *into_state, const void *from_state)
{
    const struct lasting *lasting = context;
    struct danger **into = into_state;
    const struct danger *from = *(struct danger *const *)from_state;
    if (!from || !from->is_open)
        return false;
    if (!*into)
        *into = ARENA_ARRAY(lasting->arena, struct danger, lasting->layers);
    return dataflow_unite(*into, from, lasting->layers * sizeof *from);
}

static void step(void *context, const struct node *node, void *kept)
{
    struct lasting *lasting = context;
    const uint32_t index = node_index(lasting->survey->function, node);
    struct danger *state = resume(lasting, kept);
    uint32_t at_risk = lasting->at_risk[index] = 0;
    if (is_bystander(lasting, node, index, state->is_open))
        return;
    if (state->is_open) {
        pass_padding(lasting, index, state);
        at_risk = risk_at(lasting, index, state);
        if (heads_sequence(lasting->survey, index) &&
            cures_inside(lasting, index, state, true) < cures_inside(lasting, index, state, false))
            at_risk = ALL_OPERANDS;
        /* Lint has yet to see how far back such a write is. */
        if (at_risk &&
            !(lasting->survey->goal == REPORT_HAZARDS && lasting->hazard->shape == HAZARD_REWRITTEN))
            end(lasting, state);
    }
    lasting->at_risk[index] = at_risk;
    pass_node(lasting, index, state);
}

void find_lasting_hazards(struct survey *survey, unsigned row)
{
    const struct function *function = survey->function;
    struct arena *arena = arena_child(function->arena);
    struct lasting lasting = {survey,
                              survey->rows[row],
                              ROW(row),
                              survey->only_ours & ROW(row) ? LAYER_COUNT : 1,
                              ARENA_ARRAY(arena, uint32_t, function->node_count),
                              .arena = arena};
    struct danger **at_start = ARENA_ARRAY(arena, struct danger *, function->blocks.count);
    at_start[0] = ARENA_ARRAY(arena, struct danger, lasting.layers);
    if (function->stage == STAGE_FUNC)
        watch_all(&lasting, at_start[0]);
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *at_start, step, join, &lasting}, at_start);
    for (uint32_t index = 0; index < function->node_count; index++) {
        if (!lasting.at_risk[index])
            continue;
        struct violation violation = {.hazard = lasting.hazard,
                                      .then = &function->nodes[index],
                                      .place = index,
                                      .missing = lasting.hazard->cure == CURE_NOPS};
        if (survey->goal != REPORT_HAZARDS || find_blame(survey, row, lasting.at_risk[index], &violation))
            add_violation(survey, violation);
    }
    arena_reset(arena);
}
