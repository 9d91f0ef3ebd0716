/* Follows the low half of the address through copies to each addition. The high half's addition is the one
 * that takes its carry. */
#include "program/pc_sequence.h"

/* How many items may stand between an addition and what gives it its amount, or takes its carry. */
enum { WINDOW = 256, MAX_COPIES = 64, MAX_SUMS = 4096, HALF_BITS = 32 };

struct copy {
    const struct item *writer;
    unsigned reg;
};

struct finder {
    struct reader_search *search;
    struct pc_sequence sequence;
    struct copy copies[MAX_COPIES];
    unsigned copy_count;
};

static bool has_trait(const struct item *item, uint64_t traits)
{
    return item->kind == ITEM_INSTRUCTION && isa_traits(&item->instruction) & traits;
}

static bool scalar_does(const struct item *item, enum action action)
{
    return has_trait(item, TRAIT_SALU) && isa_action(&item->instruction) == action;
}

static bool is_magnitude_of(const struct item *item, const struct operand_list *operands, unsigned reg)
{
    return scalar_does(item, DOES_ABSOLUTE) && operand_reading(operands, reg);
}

static void take_number(struct pc_half *half, const struct item *holder, const struct operand *number)
{
    half->holder = holder;
    half->number = number->kind == OPERAND_CONSTANT ? (int32_t)number->constant : 0;
}

/* Takes `s_mov_b32 reg, NUMBER` or `s_add_i32 reg, NUMBER, BIAS`. */
static void take_setter(struct pc_half *half, const struct item *item, const struct operand_list *operands)
{
    const struct operand *first = &operands->at[1], *second = &operands->at[2];
    if (operands->at[0].reg.count != 1 || operands->count < 2 || first->kind == OPERAND_REGISTER)
        return;
    if (scalar_does(item, DOES_MOVE)) {
        take_number(half, item, first);
    } else if (scalar_does(item, DOES_ADD) && second->kind != OPERAND_REGISTER) {
        const uint32_t last_word = item->instruction.words[item->instruction.size / sizeof last_word - 1];
        const bool swapped = second->kind == OPERAND_PENDING ||
                             (first->kind == OPERAND_CONSTANT && (uint32_t)second->constant == last_word);
        take_number(half, item, swapped ? second : first);
        half->bias = (int32_t)(swapped ? first : second)->constant;
    }
}

/* Returns whether the amount loses its sign on the way, as in a long branch that can go in both directions.
 */
static bool find_setter(const struct finder *finder, struct pc_half *half, unsigned reg)
{
    const struct item *get_pc = finder->sequence.get_pc, *item = half->addition;
    struct operand_list operands;
    bool loses_sign = false;
    for (;;) {
        if (item == finder->search->items || half->addition - item == WINDOW)
            return false;
        item_operands(finder->search->program, --item, &operands);
        if (!operand_writing(&operands, reg))
            continue;
        if (!is_magnitude_of(item, &operands, reg))
            break;
        loses_sign = true;
    }
    take_setter(half, item, &operands);
    half->is_doubtful = item < get_pc;
    for (; item > get_pc && !half->is_doubtful; item--)
        half->is_doubtful = has_trait(item, TRAIT_BRANCH);
    return loses_sign;
}

static bool read_half(const struct finder *finder, struct pc_half *half, const struct item *addition,
                      const struct operand *amount)
{
    half->addition = addition;
    if (amount->kind == OPERAND_REGISTER)
        return find_setter(finder, half, amount->reg.first);
    take_number(half, addition, amount);
    return false;
}

static void find_high_half(const struct finder *finder, struct pc_sum *sum, unsigned low)
{
    const struct item *end = finder->search->items + finder->search->count, *item = sum->low.addition;
    struct operand_list operands;
    do {
        if (++item == end || item - sum->low.addition > WINDOW)
            return;
        item_operands(finder->search->program, item, &operands);
    } while (!operand_writing(&operands, REG_SCC));
    if (!scalar_does(item, sum->subtracts ? DOES_SUBTRACT_WITH_BORROW : DOES_ADD_WITH_CARRY))
        return;
    const bool swapped =
        operands.at[1].kind != OPERAND_REGISTER || operand_reading(&operands, low + 1) == &operands.at[2];
    read_half(finder, &sum->high, item, &operands.at[swapped ? 1 : 2]);
}

static bool add_sum(struct finder *finder, const struct item *item, const struct operand_list *operands,
                    unsigned reg)
{
    struct pc_sum sum = {.subtracts = scalar_does(item, DOES_SUBTRACT)};
    const struct operand *base = operand_reading(operands, reg);
    const bool swapped = base == &operands->at[2];
    if (sum.subtracts ? swapped : !scalar_does(item, DOES_ADD))
        return false;
    sum.loses_sign = read_half(finder, &sum.low, item, swapped ? base - 1 : base + 1);
    find_high_half(finder, &sum, reg);
    sum.subtracts = sum.subtracts && !sum.loses_sign;
    if (sum.loses_sign)
        sum.high.holder = NULL;
    *VEC_PUSH(finder->search->arena, &finder->sequence.sums) = sum;
    return true;
}

bool copies_register(const struct item *item, const struct operand_list *operands, unsigned reg, unsigned *to)
{
    const struct operand *source = operand_reading(operands, reg);
    const struct operand *result = source ? result_of(operands, source) : NULL;
    if (!result)
        return false;
    const enum action action =
        isa_forms[source->in_second_half ? item->instruction.partner : item->instruction.form].action;
    if (action != DOES_MOVE && action != DOES_CONDITIONAL_MOVE && action != DOES_SELECT &&
        action != DOES_READ_FIRST_LANE)
        return false;
    *to = result->reg.first + reg - source->reg.first;
    return true;
}

static void add_copy(struct finder *finder, struct copy copy)
{
    for (unsigned i = 0; i < finder->copy_count; i++) {
        if (finder->copies[i].writer == copy.writer)
            return;
    }
    if (finder->copy_count < MAX_COPIES)
        finder->copies[finder->copy_count++] = copy;
    else
        finder->sequence.is_lost = true;
}

/* A jump through a register is likely to lead to the code after it. */
static bool is_added_to_after(const struct finder *finder, const struct item *jump, unsigned reg)
{
    const struct item *end = finder->search->items + finder->search->count;
    struct operand_list operands;
    for (const struct item *item = jump + 1; item < end && item - jump <= WINDOW; item++) {
        item_operands(finder->search->program, item, &operands);
        if (operand_reading(&operands, reg) &&
            (scalar_does(item, DOES_ADD) || scalar_does(item, DOES_SUBTRACT)))
            return true;
        if (operand_writing(&operands, reg))
            break;
    }
    return false;
}

static bool is_known_sum(const struct pc_sequence *sequence, const struct item *item)
{
    for (uint32_t i = 0; i < sequence->sums.count; i++) {
        if (sequence->sums.at[i].low.addition == item)
            return true;
    }
    return false;
}

static void follow(struct finder *finder, struct copy copy)
{
    struct pc_sequence *sequence = &finder->sequence;
    const struct readers readers = find_readers(finder->search, copy.writer, copy.reg);
    if (readers.gave_up || (readers.jump && has_trait(readers.jump, TRAIT_BRANCH) &&
                            is_added_to_after(finder, readers.jump, copy.reg)))
        sequence->is_lost = true;
    VEC_EACH (reader, &readers.all) {
        struct operand_list operands;
        unsigned to;
        item_operands(finder->search->program, *reader, &operands);
        sequence->is_jumped_to |= has_trait(*reader, TRAIT_INDIRECT);
        if (sequence->sums.count == MAX_SUMS)
            sequence->is_lost = true;
        else if (copies_register(*reader, &operands, copy.reg, &to))
            add_copy(finder, (struct copy){*reader, to});
        else if (!has_trait(*reader, TRAIT_INDIRECT) && !is_known_sum(sequence, *reader) &&
                 !add_sum(finder, *reader, &operands, copy.reg))
            *VEC_PUSH(finder->search->arena, &sequence->other_uses) = *reader;
    }
}

struct pc_sequence find_pc_sequence(struct reader_search *search, const struct item *get_pc)
{
    struct finder finder = {.search = search,
                            .sequence = {.get_pc = get_pc, .pc = get_pc->offset + get_pc->instruction.size}};
    struct operand_list operands;
    item_operands(search->program, get_pc, &operands);
    add_copy(&finder, (struct copy){get_pc, operands.at[0].reg.first});
    for (unsigned i = 0; i < finder.copy_count; i++)
        follow(&finder, finder.copies[i]);
    return finder.sequence;
}

const struct pc_sum *first_sum_with_holder(const struct pc_sequence *sequence, const struct pc_sum *sum)
{
    const struct pc_sum *first = sequence->sums.at;
    while (first->low.holder != sum->low.holder)
        first++;
    return first;
}

int64_t pc_sum_distance(const struct pc_sum *sum, int64_t low, int64_t high)
{
    uint64_t amount = (uint64_t)(int64_t)(int32_t)((uint64_t)low + (uint64_t)sum->low.bias);
    /* A distance in a register is taken with its sign, whatever follows: generators add 0 to the high half.
     */
    if (sum->high.holder && sum->low.holder == sum->low.addition)
        amount = ((uint64_t)high + (uint64_t)sum->high.bias) << HALF_BITS | (uint32_t)amount;
    return (int64_t)(sum->subtracts ? -amount : amount);
}
