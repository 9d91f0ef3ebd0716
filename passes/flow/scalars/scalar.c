#include "passes/flow/scalars/scalar.h"

#include <stdlib.h>

#include "passes/flow/code_map.h"
#include "program/layout.h"

bool scalars_are_same(const struct scalar *a, const struct scalar *b)
{
    return a->kind == b->kind && a->offset == b->offset && a->reg == b->reg && a->via_got == b->via_got &&
           a->may_be_on_stack == b->may_be_on_stack && a->may_be_inside == b->may_be_inside &&
           a->is_pointer == b->is_pointer && a->level == b->level && a->symbol == b->symbol &&
           a->from == b->from && a->choices == b->choices;
}

static const struct section *place_of(const struct function *function, const struct symbol *symbol,
                                      int64_t *offset)
{
    *offset = symbol ? symbol->value : 0;
    return !symbol ? function->section : symbol->kind == SYMBOL_LABEL ? symbol->section : NULL;
}

const struct section *scalar_place(const struct function *function, const struct scalar *address,
                                   int64_t *offset)
{
    const struct section *section = place_of(function, address->symbol, offset);
    *offset += address->offset;
    return (address->kind == SCALAR_ADDRESS || address->kind == SCALAR_ELEMENT) && !address->via_got ? section
                                                                                                     : NULL;
}

uint32_t node_at_address(const struct function *function, const struct scalar *address)
{
    int64_t offset;
    const bool is_here =
        address->kind == SCALAR_ADDRESS && scalar_place(function, address, &offset) == function->section;
    return is_here ? node_at(function, offset) : NONE;
}

/* An address of the function's start stands for the function, and a jump there is a tail call. */
bool may_be_inside(const struct function *function, const struct scalar *value)
{
    EACH_OPTION (option, value) {
        int64_t offset;
        if (scalar_place(function, option, &offset) == function->section &&
            offset > function->nodes[0].offset && offset <= last_node(function)->offset)
            return true;
    }
    return value->may_be_inside;
}

bool is_pointer(const struct scalar *value)
{
    EACH_OPTION (option, value) {
        const bool is_whole =
            option->kind == SCALAR_ENTRY || (option->kind == SCALAR_ADDRESS && option->symbol);
        if (!option->is_pointer && (!is_whole || option->offset))
            return false;
    }
    return true;
}

/* A table may also stand among the code. */
static bool leads_to_data(const struct function *function, const struct scalar *address)
{
    int64_t offset;
    const struct section *section = scalar_place(function, address, &offset);
    if (!section || !(section->flags & SHF_EXECINSTR))
        return section;
    const struct item *item = first_item_from(section, offset),
                      *end = section->items.at + section->items.count;
    while (item < end && !item_size(item, item->offset))
        item++;
    return item < end && item->offset == offset && item->kind == ITEM_VALUE &&
           item->expr->op != EXPR_CONSTANT;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int64_t rank_of(const struct symbol *symbol)
{
    return symbol ? (int64_t)symbol->index : -1;
}

static int compare_options(const void *left, const void *right)
{
    const struct scalar *a = left, *b = right;
    int order = compare_numbers(2 * a->kind + a->via_got, 2 * b->kind + b->via_got);
    order = order ? order : compare_numbers(rank_of(a->symbol), rank_of(b->symbol));
    order = order ? order : compare_numbers(rank_of(a->from), rank_of(b->from));
    return order ? order : compare_numbers(a->offset, b->offset);
}

static bool can_be_chosen(const struct scalar *value)
{
    return value->kind != SCALAR_UNKNOWN && value->kind != SCALAR_ENTRY && value->kind != SCALAR_ELEMENT;
}

static struct scalar unknown_of(const struct function *function, const struct scalar *a,
                                const struct scalar *b)
{
    return (struct scalar){.may_be_on_stack = is_on_stack(*a) || is_on_stack(*b),
                           .may_be_inside = may_be_inside(function, a) || may_be_inside(function, b),
                           .is_pointer = is_pointer(a) && is_pointer(b)};
}

struct scalar scalar_choice(const struct function *function, struct scalar *options, uint32_t count)
{
    qsort(options, count, sizeof *options, compare_options);
    struct scalar choice = {.kind = SCALAR_CHOICE, .choices = options}, vague = options[0];
    bool is_vague = false;
    for (uint32_t i = 0; i < count; i++) {
        vague = unknown_of(function, &vague, &options[i]);
        is_vague |= !can_be_chosen(&options[i]) || choice.choice_count == MAX_CHOICES;
        choice.may_count |= options[i].may_count;
        if (!is_vague && (!i || compare_options(&options[choice.choice_count - 1], &options[i])))
            options[choice.choice_count++] = options[i];
    }
    return count == 1 ? options[0] : is_vague ? vague : choice.choice_count == 1 ? options[0] : choice;
}

static bool includes(const struct scalar *all, const struct scalar *some)
{
    const struct scalar *next = all->choices, *end = next + all->choice_count;
    EACH_OPTION (option, some) {
        while (next < end && compare_options(next, option) < 0)
            next++;
        if (next == end || compare_options(next, option))
            return false;
    }
    return true;
}

static bool has_number(const struct scalar *value)
{
    return (value->choice_count ? value->choices : value)->kind == SCALAR_CONSTANT;
}

struct scalar scalar_either(const struct function *function, const struct scalar *a, const struct scalar *b,
                            enum choosing choosing)
{
    if (scalars_are_same(a, b) || (a->choice_count && includes(a, b)))
        return *a;
    if (b->choice_count && includes(b, a) && !b->may_count && choosing == CHOOSE_MANY)
        return *b;
    /* A pointer that walks through a table. */
    if (a->symbol && a->symbol == b->symbol && leads_to_data(function, a) && leads_to_data(function, b))
        return (struct scalar){SCALAR_ELEMENT, .symbol = a->symbol,
                               .offset = a->offset == b->offset ? a->offset : 0};
    const uint32_t room = (uint32_t)a->choice_count + b->choice_count + 2;
    if (!can_be_chosen(a) || !can_be_chosen(b) ||
        (choosing == CHOOSE_FEW_ADDRESSES && (has_number(a) || has_number(b))))
        return unknown_of(function, a, b);
    struct scalar *options = ARENA_ARRAY(function->arena, struct scalar, room);
    uint32_t count = 0;
    EACH_OPTION (option, a)
        options[count++] = *option;
    EACH_OPTION (option, b)
        options[count++] = *option;
    const struct scalar choice = scalar_choice(function, options, count);
    /* A counter would take a round of its loop for each of its values. */
    const bool takes_many = choosing == CHOOSE_MANY && !choice.may_count;
    return choice.choice_count > FEW_CHOICES && !takes_many ? unknown_of(function, a, b) : choice;
}

struct scalar scalar_mix(const struct function *function, const struct scalar *a, const struct scalar *b)
{
    return (struct scalar){.may_be_inside = may_be_inside(function, a) || may_be_inside(function, b)};
}

static struct scalar moved(struct scalar value, int64_t amount)
{
    value.offset = (int32_t)(uint32_t)(value.offset + amount);
    return value;
}

bool scalar_number(const struct function *function, const struct scalar *value, int32_t *number)
{
    *number = value->offset;
    if (value->kind != SCALAR_DISTANCE || value->via_got)
        return value->kind == SCALAR_CONSTANT;
    int64_t to, from;
    const struct section *section = place_of(function, value->symbol, &to);
    if (!section || section != place_of(function, value->from, &from))
        return false;
    *number = moved(*value, to - from).offset;
    return true;
}

/* An element's own entry may count from itself. */
static struct scalar reached(const struct function *function, const struct scalar *start,
                             const struct scalar *distance)
{
    int64_t at, from;
    int32_t number;
    const struct section *section = scalar_place(function, start, &at);
    if (!section || section != place_of(function, distance->from, &from))
        return scalar_number(function, distance, &number) ? moved(*start, number)
                                                          : scalar_mix(function, start, distance);
    const struct scalar target = {SCALAR_ADDRESS, .via_got = distance->via_got, .symbol = distance->symbol,
                                  .offset = distance->offset};
    return start->kind == SCALAR_ELEMENT ? target : moved(target, at - from);
}

struct scalar scalar_sum(const struct function *function, const struct scalar *a, const struct scalar *b)
{
    const bool is_address = a->kind == SCALAR_ADDRESS || a->kind == SCALAR_ELEMENT;
    if (b->kind != SCALAR_CONSTANT &&
        (a->kind == SCALAR_CONSTANT ||
         (!is_address && (b->kind == SCALAR_ADDRESS || b->kind == SCALAR_ELEMENT))))
        return scalar_sum(function, b, a);
    if (b->kind == SCALAR_CONSTANT && a->kind == SCALAR_UNKNOWN)
        return (struct scalar){.may_be_on_stack = a->may_be_on_stack, .may_be_inside = a->may_be_inside};
    if (b->kind == SCALAR_CONSTANT)
        return moved(*a, b->offset);
    if (is_address && b->kind == SCALAR_DISTANCE)
        return reached(function, a, b);
    if (is_address && !b->symbol && !may_be_inside(function, b) && leads_to_data(function, a))
        return (struct scalar){SCALAR_ELEMENT, .symbol = a->symbol, .offset = a->offset};
    int32_t number;
    if (a->kind == SCALAR_DISTANCE && scalar_number(function, b, &number))
        return moved(*a, number);
    return scalar_mix(function, a, b);
}

struct scalar scalar_difference(const struct function *function, const struct scalar *a,
                                const struct scalar *b)
{
    int32_t number;
    if (scalar_number(function, b, &number)) {
        const struct scalar negated = scalar_constant(-(int64_t)number);
        return scalar_sum(function, a, &negated);
    }
    if (a->kind == SCALAR_ADDRESS && b->kind == SCALAR_ADDRESS && !a->via_got && !b->via_got)
        return moved(
            (struct scalar){SCALAR_DISTANCE, .symbol = a->symbol, .from = b->symbol, .offset = a->offset},
            -(int64_t)b->offset);
    return scalar_mix(function, a, b);
}
