/* A search along branches and direct calls, which visits each item once. */
#include "program/readers.h"

#include "base/bisect.h"
#include "program/fixup.h"

enum { STEPS_PER_ITEM = 64, LEAST_STEPS = 1 << 16 };

struct reader_search reader_search_start(struct program *program, const struct section *section,
                                         const struct item *items, uint32_t count, struct arena *arena)
{
    return (struct reader_search){
        .program = program, .arena = arena, .section = section, .items = items, .count = count};
}

void item_operands(const struct program *program, const struct item *item, struct operand_list *out)
{
    out->count =
        item->kind == ITEM_INSTRUCTION ? isa_operands(&program->target, &item->instruction, out->at) : 0;
}

static const struct operand *operand_with(const struct operand_list *operands, unsigned reg, bool writes)
{
    for (const struct operand *each = operands->at; each < operands->at + operands->count; each++) {
        if (each->kind == OPERAND_REGISTER && (writes ? each->writes : each->reads) &&
            reg - each->reg.first < each->reg.count)
            return each;
    }
    return NULL;
}

const struct operand *operand_reading(const struct operand_list *operands, unsigned reg)
{
    return operand_with(operands, reg, false);
}

const struct operand *operand_writing(const struct operand_list *operands, unsigned reg)
{
    return operand_with(operands, reg, true);
}

const struct operand *result_of(const struct operand_list *operands, const struct operand *source)
{
    const struct operand *first = operands->at;
    while (first->in_second_half != source->in_second_half)
        first++;
    return first->kind == OPERAND_REGISTER && first->writes && first->field != WORD_NONE ? first : NULL;
}

bool branch_target(struct program *program, const struct section *section, const struct item *item,
                   int64_t *offset)
{
    int64_t distance;
    if (item->kind != ITEM_INSTRUCTION || !isa_branch_distance(&item->instruction, &distance))
        return false;
    if (item->expr) {
        const struct value value = expr_evaluate(program, item->expr);
        if (!value_is_constant(&value))
            return value_position_in(&value, section, offset);
        distance = (int64_t)(int16_t)value.constant * (int64_t)sizeof *item->instruction.words;
    }
    *offset = item->offset + item->instruction.size + distance;
    return true;
}

static void queue(struct reader_search *search, int64_t offset)
{
    uint32_t index = 0;
    BISECT(index, search->count, i, search->items[i].offset < offset);
    *VEC_PUSH(search->arena, &search->pending) = index;
}

static void queue_target(struct reader_search *search, const struct item *item)
{
    int64_t offset;
    if (branch_target(search->program, search->section, item, &offset) && offset >= search->items[0].offset)
        queue(search, offset);
    const struct jump *known = search->known_jumps.at;
    uint32_t next = 0;
    BISECT(next, search->known_jumps.count, i, known[i].from < item->offset);
    for (; next < search->known_jumps.count && known[next].from == item->offset; next++)
        queue(search, known[next].to);
}

static uint64_t register_bit(unsigned reg)
{
    enum { BITS = 32 };
    return (uint64_t)1 << (reg % BITS + (reg < REG_V0 ? 0 : BITS));
}

/* Where many searches pass an instruction, its operands are read again only if they may matter. */
static void relevant_operands(struct reader_search *search, const struct item *item, unsigned reg,
                              struct operand_list *out)
{
    uint64_t unkept = 0, *touched = search->touched ? &search->touched[item - search->items] : &unkept;
    out->count = 0;
    if (*touched && !(*touched & register_bit(reg)))
        return;
    item_operands(search->program, item, out);
    *touched = register_bit(REG_SCC);
    for (const struct operand *each = out->at; each < out->at + out->count; each++) {
        for (unsigned i = 0; each->kind == OPERAND_REGISTER && i < each->reg.count; i++)
            *touched |= register_bit(each->reg.first + i);
    }
}

/* Returns whether the value reaches the next item. */
static bool step(struct reader_search *search, const struct item *item, unsigned reg, struct readers *readers)
{
    if (item->kind != ITEM_INSTRUCTION)
        return true;
    struct operand_list operands;
    relevant_operands(search, item, reg, &operands);
    const uint64_t traits = isa_traits(&item->instruction);
    const bool reads = operand_reading(&operands, reg);
    if (reads)
        *VEC_PUSH(search->arena, &readers->all) = item;
    if (traits & TRAIT_ENDS_PROGRAM || (reads && traits & TRAIT_INDIRECT) ||
        (operand_writing(&operands, reg) && isa_action(&item->instruction) != DOES_CONDITIONAL_MOVE))
        return false;
    if (traits & TRAIT_INDIRECT && (!readers->jump || item < readers->jump))
        readers->jump = item;
    if (traits & (TRAIT_BRANCH | TRAIT_CALL))
        queue_target(search, item);
    return !(traits & TRAIT_BRANCH) || traits & TRAIT_CONDITIONAL;
}

struct readers find_readers(struct reader_search *search, const struct item *writer, unsigned reg)
{
    search->round++;
    return find_more_readers(search, writer, reg);
}

struct readers find_more_readers(struct reader_search *search, const struct item *writer, unsigned reg)
{
    struct readers readers = {0};
    if (!search->visits)
        search->visits = ARENA_ARRAY(search->arena, uint32_t, search->count);
    if (!search->touched && search->steps > search->count)
        search->touched = ARENA_ARRAY(search->arena, uint64_t, search->count);
    search->pending.count = 0;
    *VEC_PUSH(search->arena, &search->pending) = (uint32_t)(writer + 1 - search->items);
    queue_target(search, writer);
    while (search->pending.count) {
        uint32_t at = search->pending.at[--search->pending.count];
        for (; at < search->count && search->visits[at] != search->round; at++) {
            readers.gave_up = search->steps == LEAST_STEPS + (uint64_t)search->count * STEPS_PER_ITEM;
            if (readers.gave_up)
                return readers;
            search->steps++;
            search->visits[at] = search->round;
            if (!step(search, &search->items[at], reg, &readers))
                break;
        }
    }
    return readers;
}
