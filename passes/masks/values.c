/* Finds the values that can reach exec, by asking backwards what each place held: single assignment form,
 * built on demand. Copies and spills make no new value, so they vanish here. */
#include "passes/flow/values.h"
#include "base/number_map.h"
#include "passes/flow/callees.h"
#include "passes/masks/idioms.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"
#include "passes/masks/writers.h"

/* The question whether an SGPR equals a number, or passes another compare with it. Its answer is followed
 * like a mask of all lanes or none. */
struct condition {
    uint32_t reg, number;
    uint32_t form; /* of the compare; 0 for equality */
};

struct finder {
    struct masks *masks;
    struct function *function;
    const struct writer_list *writers;
    struct number_map known;
    struct values *scalars; /* once a mask is computed */
    struct condition conditions[MAX_CONDITIONS];
    unsigned condition_count;
    bool asks_selectors;
};

/* NONE if there are too many. */
static uint32_t condition_place(struct finder *finder, struct condition wanted)
{
    unsigned index = 0;
    while (index < finder->condition_count && memcmp(&finder->conditions[index], &wanted, sizeof wanted) != 0)
        index++;
    if (index == MAX_CONDITIONS)
        return NONE;
    finder->conditions[index] = wanted;
    finder->condition_count += index == finder->condition_count;
    return FIRST_CONDITION_PLACE + index;
}

static unsigned holder_of(const struct finder *finder, uint32_t place)
{
    return is_condition_place(place) ? finder->conditions[place - FIRST_CONDITION_PLACE].reg
                                     : place_holder(place);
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
    if (!call || !call_clobbers(function, call, reg))
        return false;
    const struct symbol *label = call->callee;
    const bool is_helper = label && label->kind == SYMBOL_LABEL && label->type != STT_FUNC;
    if (!is_helper && !function->program->managed.count)
        return true;
    const struct callee_use *use = callee_use(function, call);
    return use->follows_convention || registers_have(&use->named, reg);
}

static uint32_t value_held(struct finder *finder, uint32_t place, uint32_t block, uint32_t end)
{
    unsigned holder = holder_of(finder, place);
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
    return value_held(finder, place, user->block, user->node);
}

static uint32_t operand_input(struct finder *finder, const struct mask_value *user,
                              const struct operand *operand, unsigned dword)
{
    if (operand->kind == OPERAND_REGISTER && operand->reg.first <= REG_EXEC_HI && operand->is_plain)
        return operand->reg.first == REG_NULL ? VALUE_ZERO : input(finder, user, operand->reg.first + dword);
    uint32_t bits = (uint32_t)((uint64_t)operand->constant >> 32 * dword);
    if (operand->kind == OPERAND_CONSTANT && (bits == 0 || bits == UINT32_MAX))
        return bits ? VALUE_ONES : VALUE_ZERO;
    finder->masks->steps->halves_differ |= operand->kind == OPERAND_CONSTANT;
    return add_value(finder, (struct mask_value){.kind = MASK_DATA,
                                                 .is_constant = operand->kind == OPERAND_CONSTANT,
                                                 .bits = bits,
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

static struct values *scalars_of(struct finder *finder)
{
    if (!finder->scalars)
        finder->scalars = values_analyse(finder->function, VALUES_PLAIN);
    return finder->scalars;
}

static void describe_computed(struct finder *finder, struct mask_value *value, const struct node *node,
                              unsigned dword)
{
    const struct operand *operands = node->operands;
    value->kind = MASK_DATA;
    if (node->action == DOES_BIT_MASK && operands[1].kind == OPERAND_CONSTANT &&
        operands[2].kind == OPERAND_CONSTANT) {
        const unsigned bits = 32U * operands[0].reg.count;
        const uint64_t ones = (UINT64_C(1) << (uint64_t)operands[1].constant % bits) - 1;
        value->is_constant = true;
        value->bits = (uint32_t)(ones << (uint64_t)operands[2].constant % bits >> 32 * dword);
    } else if (value->place < REG_M0 && finder->masks->changes_exec) {
        const struct scalar result = value_after(scalars_of(finder), node, value->place);
        value->is_constant = result.kind == SCALAR_CONSTANT;
        value->bits = (uint32_t)result.offset;
    }
    finder->masks->steps->halves_differ |= value->is_constant;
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
    finder->masks->steps->halves_differ |= node->operands[0].reg.count == 1;
    value->logic = logic_of(node->action);
    bool picks = node->action == DOES_SELECT || node->action == DOES_CONDITIONAL_MOVE;
    if (!value->logic && !picks && node->action != DOES_MOVE && node->action != DOES_WQM) {
        describe_computed(finder, value, node, dword);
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
    } else if (node->action == DOES_READ_LANE && names_lane(finder->function, node, &lane) &&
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
    unsigned holder = place_holder(value->place), lane = place_lane(value->place), written;
    if (node->action == DOES_WRITE_LANE && names_lane(function, node, &written)) {
        value->a = written == lane ? operand_input(finder, value, &node->operands[1], 0)
                                   : input(finder, value, value->place);
    } else if (copied_holder(function, node, holder) != NONE) {
        value->a = input(finder, value, lane_place(copied_holder(function, node, holder), lane));
    } else {
        value->kind = MASK_DATA;
    }
}

static uint32_t condition_input(struct finder *finder, const struct mask_value *user,
                                const struct operand *source)
{
    const struct condition *asked = &finder->conditions[user->place - FIRST_CONDITION_PLACE];
    if (source->kind == OPERAND_CONSTANT && !asked->form)
        return (uint32_t)source->constant == asked->number ? VALUE_ONES : VALUE_ZERO;
    const bool is_sgpr = source->kind == OPERAND_REGISTER && source->reg.first < REG_M0;
    const uint32_t place =
        is_sgpr ? condition_place(finder, (struct condition){source->reg.first, asked->number, asked->form})
                : NONE;
    return place == NONE ? NONE : input(finder, user, place);
}

static void describe_condition(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const bool picks = node->traits & TRAIT_SALU && node->action == DOES_SELECT;
    const bool is_known =
        (picks || is_scalar_move(node)) && node->operands[0].reg.first == holder_of(finder, value->place);
    const uint32_t a = is_known ? condition_input(finder, value, &node->operands[1]) : NONE;
    const uint32_t b = is_known && picks ? condition_input(finder, value, &node->operands[2]) : NONE;
    value->kind = a == NONE || (picks && b == NONE) ? MASK_DATA : picks ? MASK_EITHER : MASK_COPY;
    if (value->kind != MASK_DATA) {
        value->a = a;
        value->b = b;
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

static uint32_t value_at_end(struct finder *finder, uint32_t place, uint32_t block)
{
    return value_held(finder, place, block, finder->function->blocks.at[block].end);
}

static void describe_block_start(struct finder *finder, struct mask_value *value)
{
    const struct block *block = &finder->function->blocks.at[value->block];
    uint32_t count = block->predecessors.count;
    if (count == 1) {
        value->a = value_at_end(finder, value->place, block->predecessors.at[0]);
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
    else if (is_condition_place(value.place))
        describe_condition(finder, &value, node);
    else if (value.place >= FIRST_LANE_PLACE)
        describe_lane(finder, &value, node);
    else
        describe_register(finder, &value, node);
    finder->masks->values.at[index] = value;
}

/* Whether the registers that `compare` reads are a mask. One of wave32 may have a dword of zeros above it. */
static bool holds_mask(struct finder *finder, const struct node *compare, struct reg reg)
{
    if (finder->function->target.wave_size > HALF_LANES)
        return reg.count > 1;
    const struct node *writer = writer_in_block(finder->function, compare, reg.first);
    bool is_mask =
        reg.first == REG_EXEC_LO || (writer && writer->traits & TRAIT_SALU && logic_of(writer->action));
    for (unsigned i = 0; writer && i < writer->operand_count; i++) {
        const struct operand *operand = &writer->operands[i];
        is_mask |= writer->traits & TRAIT_VALU ? operand->is_mask && operand->writes
                                               : is_scalar_move(writer) && (covers(operand, REG_EXEC_LO) ||
                                                                            covers(operand, REG_VCC_LO));
    }
    if (!is_mask || reg.count == 1)
        return is_mask;
    const struct scalar high = value_before(scalars_of(finder), compare, reg.first + 1U);
    return high.kind == SCALAR_CONSTANT && !high.offset;
}

/* The mask whose lanes the node counts, or NONE. */
static uint32_t counted_mask(struct finder *finder, const struct node *node)
{
    if (!node || !(node->traits & TRAIT_SALU) || node->action != DOES_COUNT_ONES ||
        node->operands[1].kind != OPERAND_REGISTER ||
        node->operands[1].reg.count != finder->function->target.wave_size / 32)
        return NONE;
    return value_held(finder, mask_dword(finder->masks, &node->operands[1]), node->block,
                      node_index(finder->function, node));
}

/* What a scalar compare tests: a mask against zero, or a condition. Flips `on_zero` if scc is set where that
 * value is zero. */
static uint32_t compared_value(struct finder *finder, const struct node *compare, bool *on_zero)
{
    const struct function *function = finder->function;
    const bool is_equality = compare->action == DOES_COMPARE_EQUAL || compare->action == DOES_COMPARE_UNEQUAL;
    const bool is_swapped = is_equality && compare->operands[0].kind == OPERAND_CONSTANT;
    const struct operand *reg = &compare->operands[is_swapped], *number = &compare->operands[!is_swapped];
    if (reg->kind != OPERAND_REGISTER || reg->reg.first > REG_EXEC_HI || number->kind != OPERAND_CONSTANT)
        return NONE;
    const uint32_t at = node_index(function, compare);
    if (is_equality && !number->constant) {
        const uint32_t mask =
            holds_mask(finder, compare, reg->reg)
                ? value_held(finder, reg->reg.first + finder->masks->half, compare->block, at)
                : counted_mask(finder, writer_in_block(function, compare, reg->reg.first));
        *on_zero ^= mask != NONE && compare->action == DOES_COMPARE_EQUAL;
        if (mask != NONE)
            return mask;
    }
    const struct condition condition = {reg->reg.first, (uint32_t)number->constant,
                                        is_equality ? 0 : compare->code->form};
    const uint32_t place = reg->reg.count == 1 ? condition_place(finder, condition) : NONE;
    *on_zero ^= compare->action == DOES_COMPARE_UNEQUAL;
    return place == NONE ? NONE : value_held(finder, place, compare->block, at);
}

/* The value on which the block's branch decides, or NONE. `on_zero` tells when it is taken. */
static uint32_t tested_value(struct finder *finder, uint32_t index, bool *on_zero)
{
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    const uint64_t traits = function->nodes[block->end - 1].traits;
    const unsigned half = finder->masks->half;
    *on_zero = traits & TRAIT_ON_ZERO;
    if (traits & (TRAIT_ON_EXEC | TRAIT_ON_VCC))
        return value_at_end(finder, (traits & TRAIT_ON_EXEC ? REG_EXEC_LO : REG_VCC_LO) + half, index);
    const struct node *test = branch_condition(function, block);
    if (test && test->action == DOES_COUNT_ONES)
        return counted_mask(finder, test);
    if (test && test->traits & TRAIT_COMPARE)
        return compared_value(finder, test, on_zero);
    if (!test || !logic_of(test->action) || test->operands[0].reg.count != function->target.wave_size / 32 ||
        test->operands[0].reg.first == REG_NULL)
        return NONE;
    return value_of(finder,
                    (test->traits & TRAIT_SAVES_EXEC ? REG_EXEC_LO : test->operands[0].reg.first) + half,
                    index, node_index(function, test));
}

static uint32_t selector_of(struct finder *finder, const struct node *node)
{
    EACH_OPERAND (mask, node) {
        if (node->traits & TRAIT_VALU && action_on(node, mask) == DOES_SELECT && mask->is_mask &&
            mask->kind == OPERAND_REGISTER && mask->reg.first < REG_M0)
            return value_held(finder, mask->reg.first + finder->masks->half, node->block,
                              node_index(finder->function, node));
    }
    return NONE;
}

static void ask_about_block(struct finder *finder, uint32_t index)
{
    struct masks *masks = finder->masks;
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    uint32_t exec = REG_EXEC_LO + masks->half;
    struct mask_point point = {
        .next_exec = value_of(finder, exec, index, NONE), .selector = NONE, .logic = NONE};
    /* A kill takes effect at its branch: LLVM moves stores between the two. */
    if (masks->has_kill)
        point.killed = value_of(finder, HOLDER_KILLED, index, NONE);
    for (uint32_t at = block->first; at < block->end; at++) {
        const struct node *node = &function->nodes[at];
        point.exec = point.next_exec;
        if (node->writes_exec)
            point.next_exec = value_held(finder, exec, index, at + 1);
        if (masks->has_wwm)
            point.outer = value_held(finder, HOLDER_OUTER, index, at + 1);
        if (finder->asks_selectors)
            point.selector = selector_of(finder, node);
        masks->has_wqm |= node->writes_exec && node->action == DOES_WQM;
        masks->points[at] = point;
    }
    struct edge_facts *edges = masks->steps->edges[index];
    bool on_zero = false;
    const bool decides = masks->changes_exec && block->first < block->end &&
                         function->nodes[block->end - 1].traits & TRAIT_CONDITIONAL;
    const uint32_t tested = decides ? tested_value(finder, index, &on_zero) : NONE;
    for (uint32_t edge = 0; edge < block->edge_count; edge++)
        edges[edge] = (struct edge_facts){.tested = tested, .is_zero = (edge != EDGE_NEXT) == on_zero};
}

static void ask_about_returns(struct finder *finder, const struct node *user, unsigned reg)
{
    const struct function *function = finder->function;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        if (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL)
            *VEC_PUSH(function->arena, &finder->masks->returned) = (struct returned_mask){
                user, &function->nodes[block->end - 1], reg, value_at_end(finder, reg, index)};
    }
}

static void ask_about_callers_sgprs(struct finder *finder)
{
    const struct function *function = finder->function;
    struct register_set asked = {0};
    EACH_REACHED (node, function) {
        const struct operand *mask = saves_exec(node)    ? &node->operands[0]
                                     : node->writes_exec ? mask_source(node)
                                                         : NULL;
        const unsigned reg = mask ? mask_dword(finder->masks, mask) : REG_NULL;
        if (reg > REG_FRAME_POINTER && reg < REG_VCC_LO &&
            is_surely_callee_saved(&function->target, true, reg) && !registers_have(&asked, reg)) {
            registers_put(&asked, reg, true);
            ask_about_returns(finder, node, reg);
        }
    }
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
    masks->changes_exec = finder.writers[REG_EXEC_LO].nodes.count || finder.writers[REG_EXEC_HI].nodes.count;
    finder.asks_selectors = masks->has_wwm || (masks->changes_exec && function->stage != STAGE_FUNC);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        ask_about_block(&finder, block);
    if (function->stage == STAGE_FUNC && masks->changes_exec)
        ask_about_callers_sgprs(&finder);
    for (uint32_t index = FIXED_VALUES; index < masks->values.count && spend(masks, 1); index++)
        describe(&finder, index);
    masks->steps->halves_differ &= function->target.wave_size > HALF_LANES;
    if (masks->space.work_left)
        drop_copies(masks);
}
