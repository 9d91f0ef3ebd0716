#include "passes/flow/values.h"

#include "passes/flow/code_map.h"
#include "passes/flow/worklist.h"
#include "program/evaluate.h"

enum { TRACKED = REG_M0 + 1, PLAIN_UNKNOWN = TRACKED, PLAIN_POINTER };

/* For each register, an index into `all`. That starts with the entry values, and then the plain unknowns. */
struct state {
    uint32_t held[TRACKED];
};

struct values {
    const struct function *function;
    enum values_mode mode;
    VEC(struct scalar) all;
    struct state **at_start; /* by block */
    struct state now;        /* before node `next` of `block` */
    uint32_t block, next;
};

static const struct scalar unknown = {.kind = SCALAR_UNKNOWN}, pointer = {.is_pointer = true};

static bool are_same(const struct scalar *a, const struct scalar *b)
{
    return a->kind == b->kind && a->reg == b->reg && a->via_got == b->via_got &&
           a->may_be_on_stack == b->may_be_on_stack && a->may_be_inside == b->may_be_inside &&
           a->is_pointer == b->is_pointer && a->offset == b->offset && a->level == b->level &&
           a->symbol == b->symbol && a->choices == b->choices;
}

static uint32_t keep(struct values *values, struct scalar value)
{
    if (are_same(&value, &unknown))
        return PLAIN_UNKNOWN;
    if (are_same(&value, &pointer))
        return PLAIN_POINTER;
    *VEC_PUSH(values->function->arena, &values->all) = value;
    return values->all.count - 1;
}

uint32_t node_at_address(const struct function *function, const struct scalar *address)
{
    const struct symbol *symbol = address->symbol;
    if (address->kind != SCALAR_ADDRESS || address->via_got ||
        (symbol && (symbol->kind != SYMBOL_LABEL || symbol->section != function->section)))
        return NONE;
    return node_at(function, (symbol ? symbol->value : 0) + address->offset);
}

/* An address of the function's start stands for the function, and a jump there is a tail call. */
bool may_be_inside(const struct function *function, const struct scalar *value)
{
    for (unsigned i = 0; i < value->choice_count; i++) {
        if (may_be_inside(function, &value->choices[i]))
            return true;
    }
    const uint32_t node = node_at_address(function, value);
    return value->may_be_inside || (node != NONE && node != 0);
}

/* Returns false if it is no address, or if there is no room for it. */
static bool add_choices(struct scalar *choices, uint8_t *count, const struct scalar *value)
{
    for (unsigned i = 0; i < value->choice_count; i++) {
        if (!add_choices(choices, count, &value->choices[i]))
            return false;
    }
    if (value->kind != SCALAR_ADDRESS)
        return value->kind == SCALAR_CHOICE;
    for (unsigned i = 0; i < *count; i++) {
        if (are_same(&choices[i], value))
            return true;
    }
    if (*count == MAX_CHOICES)
        return false;
    choices[(*count)++] = *value;
    return true;
}

/* `a` itself, if that covers `b`. */
static struct scalar either(const struct function *function, struct scalar a, struct scalar b)
{
    struct scalar choices[MAX_CHOICES];
    uint8_t count = 0;
    if (are_same(&a, &b))
        return a;
    if (!add_choices(choices, &count, &a) || !add_choices(choices, &count, &b))
        return (struct scalar){.may_be_on_stack = is_on_stack(a) || is_on_stack(b),
                               .is_pointer = is_pointer(&a) && is_pointer(&b),
                               .may_be_inside = may_be_inside(function, &a) || may_be_inside(function, &b)};
    if (count == a.choice_count)
        return a;
    return (struct scalar){.kind = SCALAR_CHOICE,
                           .choice_count = count,
                           .choices = arena_copy(function->arena, choices, count * sizeof *choices)};
}

static int32_t wrapped(int64_t number)
{
    return (int32_t)(uint32_t)number;
}

static struct scalar sum(const struct function *function, struct scalar a, struct scalar b)
{
    if (a.kind == SCALAR_CONSTANT && b.kind != SCALAR_CONSTANT)
        return sum(function, b, a);
    if (a.kind == SCALAR_DISTANCE && b.kind == SCALAR_ADDRESS)
        return sum(function, b, a);
    if (b.kind == SCALAR_CONSTANT && a.kind == SCALAR_UNKNOWN) {
        a.is_pointer = false;
        return a;
    }
    if (b.kind == SCALAR_DISTANCE && a.kind == SCALAR_ADDRESS && !a.symbol) {
        a.symbol = b.symbol;
        a.via_got = b.via_got;
    } else if (b.kind != SCALAR_CONSTANT || a.kind == SCALAR_CHOICE) {
        return (struct scalar){.may_be_inside = may_be_inside(function, &a) || may_be_inside(function, &b)};
    }
    a.offset = wrapped((int64_t)a.offset + b.offset);
    return a;
}

static struct scalar negated(struct scalar value)
{
    if (value.kind != SCALAR_CONSTANT)
        return unknown;
    value.offset = wrapped(-(int64_t)value.offset);
    return value;
}

/* A symbol in a literal counts from the literal's own place, unless it is absolute or names another start. */
static struct scalar literal(const struct function *function, const struct node *node)
{
    const struct value value = expr_evaluate(function->program, node->item->expr);
    if (value_is_constant(&value))
        return (struct scalar){.kind = SCALAR_CONSTANT, .offset = wrapped(value.constant)};
    if (value.fault || !value.plus || (value.minus && value.minus->section != function->section))
        return unknown;
    if (value.specifier == SPECIFIER_ABS32_LO)
        return (struct scalar){
            .kind = SCALAR_ADDRESS, .symbol = value.plus, .offset = wrapped(value.constant)};
    const int64_t from = value.minus ? value.minus->value : node->offset + isa_pending_offset(node->code);
    return (struct scalar){.kind = SCALAR_DISTANCE,
                           .symbol = value.plus,
                           .via_got = value.specifier == SPECIFIER_GOTPCREL ||
                                      value.specifier == SPECIFIER_GOTPCREL32_LO,
                           .offset = wrapped((int64_t)wrapped(value.constant) - from)};
}

static struct scalar held_in(const struct values *values, unsigned reg)
{
    if (reg == REG_NULL)
        return (struct scalar){.kind = SCALAR_CONSTANT};
    return reg < TRACKED ? values->all.at[values->now.held[reg]] : unknown;
}

static struct scalar read_dword(const struct values *values, const struct node *node,
                                const struct operand *operand, unsigned dword)
{
    if (operand->kind == OPERAND_REGISTER)
        return held_in(values, operand->reg.first + dword);
    if (operand->kind == OPERAND_PENDING)
        return dword ? unknown : literal(values->function, node);
    return (struct scalar){.kind = SCALAR_CONSTANT, .offset = wrapped(operand->constant >> (dword ? 32 : 0))};
}

static struct scalar loaded(const struct values *values, const struct node *node)
{
    const struct operand *base = node_operand(node, WORD_SBASE), *more = node_operand(node, WORD_SOFFSET);
    if (!base || base->reg.count != 2)
        return pointer;
    struct scalar address = read_dword(values, node, base, 0);
    if (more)
        address = sum(values->function, address, read_dword(values, node, more, 0));
    if (address.kind != SCALAR_ADDRESS || !address.via_got || address.offset + isa_memory_offset(node->code))
        return pointer;
    return (struct scalar){.kind = SCALAR_ADDRESS, .symbol = address.symbol};
}

/* What the node leaves in a dword of its first operand. */
static struct scalar result_of(const struct values *values, const struct node *node, unsigned dword)
{
    const struct function *function = values->function;
    if (node->traits & TRAIT_SMEM && node->traits & TRAIT_LOAD)
        return dword ? pointer : loaded(values, node);
    if (node->action == DOES_READ_LANE || node->action == DOES_READ_FIRST_LANE)
        return pointer;
    if (!(node->traits & TRAIT_SALU) || node->traits & TRAIT_INDEXES_REGISTERS)
        return unknown;
    /* With two operands, as in `s_addk_i32`, the first is a source too. */
    const struct operand *first = &node->operands[!node->operands[0].reads], *second = first + 1;
    switch (node->action) {
    case DOES_GET_PC:
        return dword ? unknown
                     : (struct scalar){.kind = SCALAR_ADDRESS,
                                       .offset = wrapped(node->offset + node->code->size)};
    case DOES_MOVE:
        return read_dword(values, node, &node->operands[1], dword);
    case DOES_SELECT:
    case DOES_CONDITIONAL_MOVE:
        return either(function, read_dword(values, node, first, dword),
                      read_dword(values, node, second, dword));
    case DOES_ADD:
        return sum(function, read_dword(values, node, first, 0), read_dword(values, node, second, 0));
    case DOES_SUBTRACT:
        return sum(function, read_dword(values, node, first, 0),
                   negated(read_dword(values, node, second, 0)));
    default:
        return unknown;
    }
}

static void put(struct values *values, unsigned reg, struct scalar value)
{
    const bool is_base = reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER;
    if (reg >= TRACKED || (is_base && values->mode == VALUES_FROM_POINTERS))
        return;
    if (reg == REG_STACK_POINTER && value.kind == SCALAR_ENTRY)
        value.level = value.offset;
    values->now.held[reg] = keep(values, value);
}

static void add_results(const struct function *function, const struct scalar *callee,
                        struct register_set *results)
{
    for (unsigned i = 0; i < callee->choice_count; i++)
        add_results(function, &callee->choices[i], results);
    if (callee->kind == SCALAR_ADDRESS && !callee->via_got)
        add_call_results(function, callee->symbol, callee->offset, results);
    else if (callee->kind != SCALAR_CHOICE)
        add_call_results(function, NULL, -1, results);
}

static void step_over_callee(struct values *values, const struct node *call)
{
    const struct function *function = values->function;
    struct scalar callee = {SCALAR_ADDRESS, .symbol = call->callee};
    if (call->traits & TRAIT_INDIRECT)
        callee = read_dword(values, call, node_operand(call, WORD_SSRC0), 0);
    else if (!call->callee)
        callee.offset = call->target == NONE ? -1 : (int32_t)function->nodes[call->target].offset;
    struct register_set results = {0};
    add_results(function, &callee, &results);
    for (unsigned reg = 0; reg < TRACKED; reg++) {
        if (registers_have(&results, reg) && reg != REG_STACK_POINTER)
            put(values, reg, either(function, unknown, held_in(values, reg)));
    }
}

static void step(struct values *values, const struct node *node)
{
    for (unsigned reg = 0;
         node->traits & TRAIT_PSEUDO && values->mode == VALUES_UNSTRUCTURED && reg < TRACKED; reg++)
        put(values, reg, either(values->function, unknown, held_in(values, reg)));
    if (node->traits & TRAIT_CALL && node_index(values->function, node) + 1 < values->function->node_count)
        step_over_callee(values, node);
    EACH_OPERAND (operand, node) {
        if (!operand->writes || operand->kind != OPERAND_REGISTER || operand->reg.first >= TRACKED)
            continue;
        const struct scalar rest = node->traits & TRAIT_SMEM ? pointer : unknown;
        struct scalar results[2] = {rest, rest};
        for (unsigned dword = 0;
             operand == node->operands && operand->reg.count <= 2 && dword < operand->reg.count; dword++)
            results[dword] = result_of(values, node, dword);
        for (unsigned dword = 0; dword < operand->reg.count; dword++)
            put(values, operand->reg.first + dword, dword < 2 ? results[dword] : rest);
    }
}

static void go_to(struct values *values, uint32_t block, uint32_t node)
{
    if (block != values->block || node < values->next) {
        values->now = *values->at_start[block];
        values->block = block;
        values->next = values->function->blocks.at[block].first;
    }
    while (values->next < node)
        step(values, &values->function->nodes[values->next++]);
}

/* Returns whether `into` changed. */
static bool join(struct values *values, struct state *into)
{
    bool changed = false;
    for (unsigned reg = 0; reg < TRACKED; reg++) {
        if (into->held[reg] == values->now.held[reg])
            continue;
        const struct scalar old = values->all.at[into->held[reg]],
                            joined = either(values->function, old, held_in(values, reg));
        if (!are_same(&old, &joined)) {
            into->held[reg] = keep(values, joined);
            changed = true;
        }
    }
    return changed;
}

struct values *values_analyse(const struct function *function, enum values_mode mode)
{
    struct arena *arena = function->arena;
    struct values *values = ARENA_NEW(arena, struct values);
    values->function = function;
    values->mode = mode;
    values->block = NONE;
    values->at_start = ARENA_ARRAY(arena, struct state *, function->blocks.count);
    values->at_start[0] = ARENA_NEW(arena, struct state);
    for (unsigned reg = 0; reg < TRACKED; reg++)
        values->at_start[0]->held[reg] =
            keep(values, (struct scalar){.kind = SCALAR_ENTRY, .reg = (uint16_t)reg});
    *VEC_PUSH(arena, &values->all) = unknown;
    *VEC_PUSH(arena, &values->all) = pointer;

    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index); values->block = NONE) {
        const struct block *block = &function->blocks.at[index];
        go_to(values, index, block->end);
        for (const uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next == NONE)
                continue;
            if (!values->at_start[*next])
                values->at_start[*next] = arena_copy(arena, &values->now, sizeof values->now);
            else if (join(values, values->at_start[*next]))
                worklist_add(&list, *next);
        }
    }
    return values;
}

struct scalar value_before(struct values *values, const struct node *node, unsigned reg)
{
    go_to(values, node->block, node_index(values->function, node));
    return held_in(values, reg);
}

struct scalar value_after(struct values *values, const struct node *node, unsigned reg)
{
    go_to(values, node->block, node_index(values->function, node) + 1);
    return held_in(values, reg);
}

struct scalar value_of_operand(struct values *values, const struct node *node, const struct operand *operand)
{
    go_to(values, node->block, node_index(values->function, node));
    return read_dword(values, node, operand, 0);
}
