#include "passes/flow/scalars/step.h"

#include "program/evaluate.h"

/* `all` starts with the entry values, and then has these. */
enum { PLAIN_UNKNOWN = TRACKED_SGPRS, PLAIN_POINTER, PLAIN_VALUES };

static const struct scalar unknown = {.kind = SCALAR_UNKNOWN}, pointer = {.is_pointer = true};

struct scalar_machine machine_new(const struct function *function, enum values_mode mode)
{
    struct scalar_machine machine = {.function = function, .mode = mode};
    VEC_RESERVE(function->arena, &machine.all, 2 * PLAIN_VALUES);
    for (unsigned reg = 0; reg < TRACKED_SGPRS; reg++) {
        *VEC_PUSH(function->arena, &machine.all) =
            (struct scalar){.kind = SCALAR_ENTRY, .reg = (uint16_t)reg};
        machine.now.held[reg] = reg;
    }
    *VEC_PUSH(function->arena, &machine.all) = unknown;
    *VEC_PUSH(function->arena, &machine.all) = pointer;
    for (unsigned lane = 0; lane < TRACKED_LANES; lane++)
        machine.now.held[TRACKED_SGPRS + lane] = PLAIN_POINTER;
    return machine;
}

static uint32_t keep(struct scalar_machine *machine, const struct scalar *value)
{
    if (value->kind == SCALAR_UNKNOWN && !value->may_be_inside && !value->may_be_on_stack)
        return value->is_pointer ? PLAIN_POINTER : PLAIN_UNKNOWN;
    machine->options_seen += value->choice_count;
    *VEC_PUSH(machine->function->arena, &machine->all) = *value;
    return machine->all.count - 1;
}

struct scalar machine_get(const struct scalar_machine *machine, unsigned reg)
{
    if (reg == REG_NULL)
        return scalar_constant(0);
    return reg < TRACKED_SGPRS ? machine->all.at[machine->now.held[reg]] : unknown;
}

void machine_put(struct scalar_machine *machine, unsigned reg, struct scalar value)
{
    const bool is_base = reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER;
    if (reg >= TRACKED_SGPRS || (is_base && machine->mode == VALUES_FROM_POINTERS))
        return;
    if (reg == REG_STACK_POINTER && value.kind == SCALAR_ENTRY)
        value.level = value.offset;
    machine->now.held[reg] = keep(machine, &value);
}

/* A symbol in a literal counts from the literal's own place, unless it is absolute or names another start. */
static struct scalar literal(const struct function *function, const struct node *node)
{
    const struct value value = expr_evaluate(function->program, node->item->expr);
    struct scalar result = scalar_constant(value.constant);
    if (value_is_constant(&value))
        return result;
    if (value.fault || !value.plus)
        return unknown;
    result.kind = value.specifier == SPECIFIER_ABS32_LO ? SCALAR_ADDRESS : SCALAR_DISTANCE;
    result.symbol = value.plus;
    result.from = value.minus;
    result.via_got = value.specifier == SPECIFIER_GOTPCREL || value.specifier == SPECIFIER_GOTPCREL32_LO;
    if (result.kind == SCALAR_DISTANCE && !value.minus)
        result.offset =
            scalar_constant(value.constant - node->offset - isa_pending_offset(node->code)).offset;
    return result;
}

static struct scalar read_dword(const struct scalar_machine *machine, const struct node *node,
                                const struct operand *operand, unsigned dword)
{
    if (!operand)
        return scalar_constant(0);
    if (operand->kind == OPERAND_REGISTER)
        return machine_get(machine, operand->reg.first + dword);
    if (operand->kind == OPERAND_PENDING)
        return dword ? unknown : literal(machine->function, node);
    return scalar_constant(operand->constant >> (dword ? 32 : 0));
}

struct scalar machine_read(const struct scalar_machine *machine, const struct node *node,
                           const struct operand *operand)
{
    return read_dword(machine, node, operand, 0);
}

/* The place in a state of the lane that a `v_readlane` or `v_writelane` names, or 0. */
static unsigned lane_place(const struct scalar_machine *machine, const struct node *node)
{
    const struct operand *vgpr = &node->operands[node->action == DOES_READ_LANE], *lane = &node->operands[2];
    for (unsigned i = 0; i < machine->lane_count && lane->kind == OPERAND_CONSTANT; i++) {
        if (covers(vgpr, machine->lanes[i].vgpr) && lane->constant == machine->lanes[i].lane)
            return TRACKED_SGPRS + i;
    }
    return 0;
}

void machine_track_lane(struct scalar_machine *machine, const struct node *write)
{
    if (machine->lane_count == TRACKED_LANES || write->operands[2].kind != OPERAND_CONSTANT ||
        lane_place(machine, write))
        return;
    machine->lanes[machine->lane_count].vgpr = write->operands[0].reg.first;
    machine->lanes[machine->lane_count++].lane = (uint16_t)write->operands[2].constant;
}

/* A load is taken to bring back the lanes that were spilled. */
static void step_lanes(struct scalar_machine *machine, const struct node *node)
{
    if (node->action == DOES_WRITE_LANE) {
        const struct scalar value = machine_read(machine, node, &node->operands[1]);
        const unsigned place = lane_place(machine, node);
        if (place)
            machine->now.held[place] = keep(machine, &value);
        return;
    }
    for (unsigned i = 0; i < machine->lane_count && node->traits & TRAIT_VALU; i++) {
        if (node_writes(node, machine->lanes[i].vgpr))
            machine->now.held[TRACKED_SGPRS + i] = PLAIN_UNKNOWN;
    }
}

static struct scalar loaded(const struct scalar_machine *machine, const struct node *node)
{
    const struct function *function = machine->function;
    const struct operand *base = node_operand(node, WORD_SBASE);
    if (!base || base->reg.count != 2)
        return pointer;
    const struct scalar start = machine_read(machine, node, base),
                        fixed = scalar_constant(isa_memory_offset(node->code));
    if (start.kind != SCALAR_ADDRESS && start.kind != SCALAR_ELEMENT)
        return pointer;
    const struct scalar index = machine_read(machine, node, node_operand(node, WORD_SOFFSET));
    struct scalar address = scalar_sum(function, &start, &fixed);
    address = scalar_sum(function, &address, index.choice_count ? &unknown : &index);
    if (address.via_got)
        return address.offset ? pointer : (struct scalar){.kind = SCALAR_ADDRESS, .symbol = address.symbol};
    return machine->choosing != CHOOSE_FEW_ADDRESSES
               ? load_from_table(function, &address, 4U * node->operands[0].reg.count)
               : pointer;
}

/* As `s_lshl2_add_u32` does, after it has scaled the first. */
static bool adds_second(const struct function *function, const struct node *node)
{
    struct folded alone, sum;
    return isa_fold(&function->target, node->code, 1, 0, &alone) &&
           isa_fold(&function->target, node->code, 1, -1, &sum) && alone.result > 0 &&
           sum.result == alone.result - 1 && isa_fold(&function->target, node->code, 1, INT16_MAX, &sum) &&
           sum.result == alone.result + INT16_MAX;
}

static struct scalar compute_one(const struct function *function, const struct node *node,
                                 const struct scalar *a, const struct scalar *b)
{
    int32_t first, second;
    struct folded folded;
    if (node->action == DOES_ADD)
        return scalar_sum(function, a, b);
    if (node->action == DOES_SUBTRACT)
        return scalar_difference(function, a, b);
    if (scalar_number(function, a, &first) && scalar_number(function, b, &second) &&
        isa_fold(&function->target, node->code, first, second, &folded))
        return scalar_constant(folded.result);
    if (b->kind != SCALAR_ADDRESS || !adds_second(function, node))
        return scalar_mix(function, a, b);
    const bool is_known =
        scalar_number(function, a, &first) && isa_fold(&function->target, node->code, first, 0, &folded);
    const struct scalar scaled = is_known ? scalar_constant(folded.result) : scalar_mix(function, a, a);
    return scalar_sum(function, &scaled, b);
}

/* The results for all small values of the operand that is not known, which are all that a mask or a cap has.
 */
static struct scalar bounded(const struct function *function, const struct node *node, int32_t bound)
{
    struct scalar *options = ARENA_ARRAY(function->arena, struct scalar, bound + 1);
    for (int32_t index = 0; index <= bound; index++) {
        options[index] = scalar_constant(node->action == DOES_AND ? index & bound : index);
        options[index].may_count = true;
    }
    return scalar_choice(function, options, (uint32_t)bound + 1);
}

/* Whether it acts as a mask or a cap does. */
static bool keeps_within(const struct function *function, const struct node *node, int32_t bound)
{
    const int32_t samples[] = {bound, INT32_MAX, -1};
    struct folded folded;
    for (unsigned i = 0; i < COUNT_OF(samples); i++) {
        if (!isa_fold(&function->target, node->code, samples[i], bound, &folded) || folded.result != bound)
            return false;
    }
    return bound;
}

static bool is_small(const struct scalar *value)
{
    return value->kind == SCALAR_CONSTANT && (uint32_t)value->offset <= SMALL_INDEX;
}

/* An address of data and a choice of indices make an element, since a mask may allow more than the table has.
 */
static struct scalar computed(const struct scalar_machine *machine, const struct node *node)
{
    const struct function *function = machine->function;
    const struct operand *first = first_source(node), *second = second_source(node);
    const struct scalar a = machine_read(machine, node, first), b = machine_read(machine, node, second);
    const bool may_count = first->kind == OPERAND_REGISTER || (second && second->kind == OPERAND_REGISTER);
    const int32_t bound = (is_small(&a) ? a : b).offset;
    if (machine->choosing == CHOOSE_MANY && is_small(&a) != is_small(&b) &&
        keeps_within(function, node, bound))
        return bounded(function, node, bound);
    if (!a.choice_count && !b.choice_count) {
        struct scalar result = compute_one(function, node, &a, &b);
        result.may_count = may_count && result.kind == SCALAR_CONSTANT;
        return result;
    }
    const struct scalar *single = a.choice_count ? &b : &a, *several = a.choice_count ? &a : &b;
    const bool indexes = single->kind == SCALAR_ADDRESS && several->may_count &&
                         (node->action == DOES_ADD || adds_second(function, node));
    const struct scalar element = indexes ? scalar_sum(function, single, &unknown) : unknown;
    const uint32_t room = (uint32_t)several->choice_count * (single->choice_count ? single->choice_count : 1);
    if (element.kind == SCALAR_ELEMENT)
        return element;
    if (room > MAX_CHOICES || single->kind == SCALAR_UNKNOWN || single->kind == SCALAR_ENTRY)
        return scalar_mix(function, &a, &b);
    struct scalar *options = ARENA_ARRAY(function->arena, struct scalar, room), *next = options;
    EACH_OPTION (x, &a) {
        EACH_OPTION (y, &b) {
            *next = compute_one(function, node, x, y);
            next->may_count = next->kind == SCALAR_CONSTANT;
            next++;
        }
    }
    return scalar_choice(function, options, room);
}

/* What the node leaves in a dword of its first operand. */
static struct scalar result_of(const struct scalar_machine *machine, const struct node *node, unsigned dword)
{
    if (node->traits & TRAIT_SMEM)
        return dword || !(node->traits & TRAIT_LOAD) ? pointer : loaded(machine, node);
    if (node->action == DOES_READ_LANE && lane_place(machine, node))
        return machine->all.at[machine->now.held[lane_place(machine, node)]];
    if (node->action == DOES_READ_LANE || node->action == DOES_READ_FIRST_LANE)
        return pointer;
    if (!(node->traits & TRAIT_SALU) || node->traits & (TRAIT_INDEXES_REGISTERS | TRAIT_SAVES_EXEC))
        return unknown;
    if (node->action == DOES_GET_PC || isa_traits(node->code) & TRAIT_CALL)
        return dword ? unknown
                     : (struct scalar){SCALAR_ADDRESS, .offset = (int32_t)(node->offset + node->code->size)};
    if (node->action == DOES_MOVE)
        return read_dword(machine, node, &node->operands[1], dword);
    if (node->action == DOES_SELECT || node->action == DOES_CONDITIONAL_MOVE) {
        const struct scalar a = read_dword(machine, node, first_source(node), dword),
                            b = read_dword(machine, node, second_source(node), dword);
        return scalar_either(machine->function, &a, &b, machine->choosing);
    }
    const bool has_source = node->operands[0].reads || (node->operand_count > 1 && node->operands[1].reads);
    const bool has_own_low_half = !dword && (node->action == DOES_ADD || node->action == DOES_SUBTRACT);
    return has_source && (node->operands[0].reg.count == 1 || has_own_low_half) &&
                   !isa_computes_floats(node->code)
               ? computed(machine, node)
               : unknown;
}

static void forget(struct scalar_machine *machine, unsigned reg)
{
    const struct scalar old = machine_get(machine, reg);
    machine_put(machine, reg, scalar_either(machine->function, &unknown, &old, machine->choosing));
}

static void step_over_callee(struct scalar_machine *machine, const struct node *call)
{
    const struct function *function = machine->function;
    struct scalar callee = unknown;
    if (call->traits & TRAIT_INDIRECT)
        callee = machine_read(machine, call, node_operand(call, WORD_SSRC0));
    else if (node_callee(function, call))
        callee = (struct scalar){SCALAR_ADDRESS, .symbol = node_callee(function, call)};
    else if (call->target != NONE)
        callee = (struct scalar){SCALAR_ADDRESS, .offset = (int32_t)function->nodes[call->target].offset};
    struct register_set results = {0};
    EACH_OPTION (option, &callee)
        add_call_results(function, option, &results);
    for (unsigned reg = 0; reg < TRACKED_SGPRS; reg++) {
        if (registers_have(&results, reg) && reg != REG_STACK_POINTER)
            forget(machine, reg);
    }
}

static bool is_tracked_result(const struct operand *operand)
{
    return operand->writes && operand->kind == OPERAND_REGISTER && operand->reg.first < TRACKED_SGPRS;
}

void machine_step(struct scalar_machine *machine, const struct node *node, bool call_returns)
{
    if (node->traits & TRAIT_PSEUDO && machine->mode == VALUES_UNSTRUCTURED) {
        for (unsigned reg = 0; reg < TRACKED_SGPRS; reg++)
            forget(machine, reg);
    }
    if (node->traits & TRAIT_CALL && call_returns && !node->is_last)
        step_over_callee(machine, node);
    if (machine->lane_count)
        step_lanes(machine, node);
    EACH_OPERAND (operand, node) {
        if (!is_tracked_result(operand))
            continue;
        const struct scalar rest = node->traits & TRAIT_SMEM ? pointer : unknown;
        struct scalar results[2] = {rest, rest};
        for (unsigned dword = 0;
             operand == node->operands && operand->reg.count <= 2 && dword < operand->reg.count; dword++)
            results[dword] = result_of(machine, node, dword);
        for (unsigned dword = 0; dword < operand->reg.count; dword++)
            machine_put(machine, operand->reg.first + dword, dword < 2 ? results[dword] : rest);
    }
}

bool machine_join(struct scalar_machine *machine, struct scalar_state *into)
{
    bool changed = false;
    for (unsigned place = 0; place < TRACKED_SGPRS + machine->lane_count; place++) {
        if (into->held[place] == machine->now.held[place])
            continue;
        const struct scalar *old = &machine->all.at[into->held[place]],
                            joined =
                                scalar_either(machine->function, old,
                                              &machine->all.at[machine->now.held[place]], machine->choosing);
        machine->options_seen +=
            (uint64_t)old->choice_count + machine->all.at[machine->now.held[place]].choice_count;
        if (!scalars_are_same(old, &joined)) {
            into->held[place] = keep(machine, &joined);
            changed = true;
        }
    }
    return changed;
}
