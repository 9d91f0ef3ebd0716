/* Finds the values that can reach exec, by asking backwards what each place held: single assignment form,
 * built on demand. Copies and spills make no new value, so they vanish here. */
#include "base/number_map.h"
#include "passes/flow/callees.h"
#include "passes/masks/idioms.h"
#include "passes/masks/steps.h"
#include "passes/masks/writers.h"

/* A place is a scalar holder, or one lane of a VGPR or stack slot. */
enum { LANES = 64, FIRST_LANE_PLACE = FIRST_SLOT_HOLDER };

struct finder {
    struct masks *masks;
    struct function *function;
    const struct writer_list *writers;
    struct number_map known;
};

static uint32_t lane_place(unsigned holder, unsigned lane)
{
    return FIRST_LANE_PLACE + holder * LANES + lane;
}

static unsigned holder_of(uint32_t place)
{
    return place < FIRST_LANE_PLACE ? place : (place - FIRST_LANE_PLACE) / LANES;
}

static uint32_t add_value(struct finder *finder, struct mask_value value)
{
    *VEC_PUSH(finder->function->arena, &finder->masks->values) = value;
    return finder->masks->values.count - 1;
}

/* What `node` puts into `place`, or with NONE what it holds at the block's start. It is described later. */
static uint32_t value_of(struct finder *finder, uint32_t place, uint32_t block, uint32_t node)
{
    uint32_t *known =
        number_map_at(&finder->known, (uint64_t)place << 32 | (node == NONE ? ~block - 1 : node));
    if (*known == NUMBER_ABSENT)
        *known = add_value(
            finder,
            (struct mask_value){
                .kind = MASK_COPY, .place = place, .block = block, .node = node, .a = NONE, .b = NONE});
    return *known;
}

/* A function's summary says nothing of a helper that has only a label. */
static bool may_overwrite(const struct function *function, const struct node *call, unsigned reg)
{
    if (!call_clobbers(function, call, reg))
        return false;
    const struct symbol *label = call->callee;
    const bool is_helper = label && label->kind == SYMBOL_LABEL && label->type != STT_FUNC;
    if (!is_helper && !function->program->managed.count)
        return true;
    const struct callee_use *use = callee_use(function, call);
    return use->follows_convention || registers_have(&use->named, reg);
}

static uint32_t value_before(struct finder *finder, uint32_t place, uint32_t block, uint32_t end)
{
    unsigned holder = holder_of(place);
    uint32_t first = finder->function->blocks.at[block].first;
    uint32_t writer = last_writer(&finder->writers[holder], first, end);
    /* A callee keeps the lanes of a VGPR that are off, and which those are is not known. */
    for (uint32_t call = end;
         holder <= REG_EXEC_HI && (call = last_writer(&finder->writers[HOLDER_CALLS],
                                                      writer == NONE ? first : writer, call)) != NONE;) {
        if (may_overwrite(finder->function, &finder->function->nodes[call], holder))
            return value_of(finder, place, block, call);
    }
    return value_of(finder, place, block, writer);
}

static uint32_t input(struct finder *finder, const struct mask_value *user, uint32_t place)
{
    return value_before(finder, place, user->block, user->node);
}

static uint32_t operand_input(struct finder *finder, const struct mask_value *user,
                              const struct operand *operand, unsigned dword)
{
    if (operand->kind == OPERAND_REGISTER && operand->reg.first <= REG_EXEC_HI && operand->is_plain)
        return operand->reg.first == REG_NULL ? VALUE_ZERO : input(finder, user, operand->reg.first + dword);
    uint32_t bits = (uint32_t)((uint64_t)operand->constant >> 32 * dword);
    if (operand->kind == OPERAND_CONSTANT && (bits == 0 || bits == UINT32_MAX))
        return bits ? VALUE_ONES : VALUE_ZERO;
    return add_value(finder, (struct mask_value){.kind = MASK_DATA,
                                                 .place = user->place,
                                                 .block = user->block,
                                                 .node = user->node,
                                                 .a = NONE,
                                                 .b = NONE});
}

static uint8_t logic_of(enum action action)
{
    static const uint8_t tables[DOES_COUNT] = {
        [DOES_AND] = LOGIC_AND,
        [DOES_OR] = LOGIC_OR,
        [DOES_XOR] = LOGIC_XOR,
        [DOES_NAND] = LOGIC_TRUE ^ LOGIC_AND,
        [DOES_NOR] = LOGIC_TRUE ^ LOGIC_OR,
        [DOES_XNOR] = LOGIC_SAME,
        [DOES_AND_NOT1] = LOGIC_WITHOUT,
        [DOES_AND_NOT0] = LOGIC_B & ~LOGIC_A,
        [DOES_OR_NOT1] = LOGIC_A | (LOGIC_TRUE ^ LOGIC_B),
        [DOES_OR_NOT0] = LOGIC_B | (LOGIC_TRUE ^ LOGIC_A),
        [DOES_NOT] = LOGIC_TRUE ^ LOGIC_A,
    };
    return tables[action];
}

static void describe_scalar(struct finder *finder, struct mask_value *value, const struct node *node,
                            unsigned dword)
{
    bool with_exec = node->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC);
    if (with_exec && value->place != REG_EXEC_LO + dword) {
        value->a = node->traits & TRAIT_SAVES_EXEC
                       ? input(finder, value, REG_EXEC_LO + dword)
                       : value_of(finder, REG_EXEC_LO + dword, value->block, value->node);
        return;
    }
    value->logic = logic_of(node->action);
    bool picks = node->action == DOES_SELECT || node->action == DOES_CONDITIONAL_MOVE;
    if (!value->logic && !picks && node->action != DOES_MOVE && node->action != DOES_WQM) {
        value->kind = MASK_DATA;
        return;
    }
    value->kind = value->logic               ? MASK_LOGIC
                  : picks                    ? MASK_EITHER
                  : node->action == DOES_WQM ? MASK_WQM
                                             : MASK_COPY;
    value->a = operand_input(finder, value, &node->operands[1], dword);
    const struct operand *second = node_operand(node, WORD_SSRC1);
    if (second)
        value->b = operand_input(finder, value, second, dword);
    else if (with_exec || picks)
        value->b = input(finder, value, value->place);
}

static bool constant_lane(const struct node *node, unsigned wave_size, unsigned *lane)
{
    const struct operand *index = node_operand(node, WORD_SRC1);
    *lane = (unsigned)index->constant % wave_size;
    return index->kind == OPERAND_CONSTANT;
}

static void describe_register(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const struct operand *result = NULL;
    EACH_OPERAND (operand, node)
        result = operand->writes && covers(operand, value->place) ? operand : result;
    unsigned dword = result ? value->place - result->reg.first : 0, lane;
    if (result && node->traits & TRAIT_SALU &&
        !(node->traits & (TRAIT_CALL | TRAIT_BRANCH | TRAIT_INDEXES_REGISTERS))) {
        describe_scalar(finder, value, node, dword);
    } else if (result && result->is_mask && node->writes_exec && result->reg.first != REG_EXEC_LO) {
        value->a = value_of(finder, REG_EXEC_LO + dword, value->block, value->node);
    } else if (result && result->is_mask) {
        value->kind = MASK_COMPARED;
        value->a = input(finder, value, REG_EXEC_LO + dword);
    } else if (node->action == DOES_READ_LANE &&
               constant_lane(node, finder->function->target.wave_size, &lane) &&
               is_vector_register(&node->operands[1])) {
        value->a = input(finder, value, lane_place(node->operands[1].reg.first, lane));
    } else {
        value->kind = MASK_DATA;
    }
}

/* A spill is taken to move every lane that matters, whatever exec is. */
static void describe_lane(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const struct function *function = finder->function;
    unsigned holder = holder_of(value->place), lane = (value->place - FIRST_LANE_PLACE) % LANES, written;
    const struct operand *data = node->slot != NONE ? node_operand(node, WORD_VDATA) : NULL;
    if (data && holder >= FIRST_SLOT_HOLDER) {
        unsigned dword = 0;
        while (slot_holder(function, node, dword) != holder)
            dword++;
        value->a = input(finder, value, lane_place(data->reg.first + dword, lane));
    } else if (data) {
        value->a =
            input(finder, value, lane_place(slot_holder(function, node, holder - data->reg.first), lane));
    } else if (node->action == DOES_WRITE_LANE && constant_lane(node, function->target.wave_size, &written)) {
        value->a = written == lane ? operand_input(finder, value, &node->operands[1], 0)
                                   : input(finder, value, value->place);
    } else if (node->action == DOES_MOVE && !node->code->partner && !(node->traits & TRAIT_CROSS_LANE) &&
               is_vector_register(&node->operands[1])) {
        value->a =
            input(finder, value,
                  lane_place(node->operands[1].reg.first + holder - node->operands[0].reg.first, lane));
    } else {
        value->kind = MASK_DATA;
    }
}

static void describe_kill(struct finder *finder, struct mask_value *value, const struct node *kill)
{
    unsigned half = finder->masks->half, result = kill->operands[0].reg.first;
    bool is_second = kill->action == DOES_AND && covers(&kill->operands[2], result);
    struct mask_value leaving = *value;
    leaving.kind = value->kind = MASK_LOGIC;
    leaving.logic = LOGIC_WITHOUT;
    leaving.a = operand_input(finder, value, &kill->operands[1 + is_second], half);
    leaving.b = value_of(finder, result + half, value->block, value->node);
    value->logic = LOGIC_OR;
    value->a = input(finder, value, HOLDER_KILLED);
    value->b = add_value(finder, leaving);
}

static uint32_t value_after(struct finder *finder, uint32_t place, uint32_t block)
{
    return value_before(finder, place, block, finder->function->blocks.at[block].end);
}

static void describe_block_start(struct finder *finder, struct mask_value *value)
{
    const struct block *block = &finder->function->blocks.at[value->block];
    uint32_t count = block->predecessors.count;
    if (count == 1) {
        value->a = value_after(finder, value->place, block->predecessors.at[0]);
    } else if (count) {
        value->kind = MASK_JOIN;
        value->inputs = ARENA_ARRAY(finder->function->arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++)
            value->inputs[i] = value_after(finder, value->place, block->predecessors.at[i]);
    } else if (value->place == REG_EXEC_LO + finder->masks->half) {
        value->a = VALUE_ENTRY;
    } else if (value->place == HOLDER_KILLED || value->place == HOLDER_OUTER) {
        value->a = VALUE_ZERO;
    } else {
        value->kind = MASK_ENTRY;
    }
}

static void describe(struct finder *finder, uint32_t index)
{
    struct mask_value value = finder->masks->values.at[index];
    if (value.kind != MASK_COPY)
        return;
    const struct node *node = value.node == NONE ? NULL : &finder->function->nodes[value.node];
    if (!node)
        describe_block_start(finder, &value);
    else if (value.place == HOLDER_KILLED)
        describe_kill(finder, &value, node);
    else if (value.place == HOLDER_OUTER)
        value.a = input(finder, &value, REG_EXEC_LO + finder->masks->half);
    else if (value.place >= FIRST_LANE_PLACE)
        describe_lane(finder, &value, node);
    else
        describe_register(finder, &value, node);
    finder->masks->values.at[index] = value;
}

/* The mask that a scalar operation before the branch made, or exec, if the branch tests that for zero. */
static uint32_t tested_value(struct finder *finder, uint32_t index)
{
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    unsigned half = finder->masks->half;
    if (function->nodes[block->end - 1].traits & TRAIT_ON_EXEC)
        return value_after(finder, REG_EXEC_LO + half, index);
    const struct node *test = branch_condition(function, block);
    if (!test || !logic_of(test->action) || test->operands[0].reg.count != function->target.wave_size / 32 ||
        test->operands[0].reg.first == REG_NULL)
        return NONE;
    bool sets_scc_by_exec =
        test->traits & TRAIT_SAVES_EXEC && function->nodes[block->end - 1].traits & TRAIT_ON_SCC;
    return value_of(finder, (sets_scc_by_exec ? REG_EXEC_LO : test->operands[0].reg.first) + half, index,
                    node_index(function, test));
}

static uint32_t selector_of(struct finder *finder, const struct node *node)
{
    if (node->action != DOES_SELECT || !(node->traits & TRAIT_VALU) || node->code->partner)
        return NONE;
    const struct operand *mask = node_operand(node, WORD_CONDITION);
    if (!mask || mask->reg.first + finder->masks->half > REG_EXEC_HI)
        return NONE;
    return value_before(finder, mask->reg.first + finder->masks->half, node->block,
                        node_index(finder->function, node));
}

static void ask_about_block(struct finder *finder, uint32_t index)
{
    struct masks *masks = finder->masks;
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    uint32_t exec = REG_EXEC_LO + masks->half;
    struct mask_point point = {.next_exec = value_of(finder, exec, index, NONE), .selector = NONE};
    /* A kill takes effect at its branch: LLVM moves stores between the two. */
    if (masks->has_kill)
        point.killed = value_of(finder, HOLDER_KILLED, index, NONE);
    for (uint32_t at = block->first; at < block->end; at++) {
        const struct node *node = &function->nodes[at];
        point.exec = point.next_exec;
        if (node->writes_exec)
            point.next_exec = value_before(finder, exec, index, at + 1);
        if (masks->has_wwm) {
            point.outer = value_before(finder, HOLDER_OUTER, index, at + 1);
            point.selector = selector_of(finder, node);
        }
        masks->has_wqm |= node->writes_exec && node->action == DOES_WQM;
        masks->points[at] = point;
    }
    struct edge_facts *edges = masks->steps->edges[index];
    for (uint32_t edge = 0; edge < block->edge_count; edge++)
        edges[edge].known_empty = NONE;
    if (block->first < block->end && function->nodes[block->end - 1].traits & TRAIT_CONDITIONAL)
        edges[edge_if_zero(&function->nodes[block->end - 1])].known_empty = tested_value(finder, index);
}

void find_mask_values(struct masks *masks)
{
    struct function *function = masks->function;
    struct finder finder = {.masks = masks,
                            .function = function,
                            .writers = list_writers(function),
                            .known.arena = function->arena};
    static const uint8_t fixed_kinds[FIXED_VALUES] = {MASK_ZERO, MASK_ONES, MASK_ENTRY, MASK_QUADS};
    for (unsigned i = 0; i < FIXED_VALUES; i++)
        add_value(&finder, (struct mask_value){.kind = fixed_kinds[i],
                                               .place = REG_EXEC_LO + masks->half,
                                               .node = NONE,
                                               .a = NONE,
                                               .b = NONE});
    masks->has_kill = finder.writers[HOLDER_KILLED].nodes.count;
    masks->has_wwm = finder.writers[HOLDER_OUTER].nodes.count;
    for (uint32_t block = 0; block < function->blocks.count; block++)
        ask_about_block(&finder, block);
    for (uint32_t index = FIXED_VALUES; index < masks->values.count && spend(masks, 1); index++)
        describe(&finder, index);
    if (masks->space.work_left)
        drop_copies(masks);
}
