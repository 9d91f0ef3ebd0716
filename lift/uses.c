/* What becomes of the addresses that code makes: jumps, loads, and arithmetic.
 *
 * Each is followed twice: to the jumps through it and the words that are loaded through it, and then, along
 * those jumps too, to the arithmetic on it. Where such a word is added to an address, it is from a table of
 * distances. Any other arithmetic on the address of code may rely on any distance. */
#include <stdlib.h>

#include "base/number_map.h"
#include "isa/effects/immediates.h"
#include "lift/operands.h"

/* An address takes few vector instructions on its way to a load. */
enum { MAX_VECTOR_STEPS = 16 };

enum state {
    EXACT,    /* the address, or a copy */
    COMPUTED, /* from it */
    ENTRY,    /* loaded through it */
    WIDE_ENTRY,
};

struct holding {
    const struct item *writer;
    unsigned reg;
    enum state state;
};

/* An instruction that adds what was loaded through a pointer. */
struct entry_use {
    struct code_pointer *table;
    bool is_wide;
};

struct tracer {
    struct lifter *lifter;
    struct number_map seen, entry_uses; /* by instruction; the latter into `uses` */
    VEC(struct entry_use) uses;
    VEC(struct holding) pending;
    uint32_t round;

    struct code_pointer *pointer;
    bool met_arithmetic;           /* on any pointer so far */
    bool seeks_entries;            /* the first of the two rounds */
    const struct item *arithmetic; /* the first on this pointer that is no table's */
    unsigned vector_steps, loads;
};

static uint64_t key_of(const struct tracer *tracer, const struct item *item)
{
    return lift_key(tracer->pointer->draft, item->offset);
}

static void hold(struct tracer *tracer, const struct item *writer, unsigned reg, enum state state)
{
    uint32_t *seen = number_map_at(&tracer->seen, key_of(tracer, writer) * (WIDE_ENTRY + 1) + state);
    if (*seen != tracer->round && (reg < REG_V0 || tracer->vector_steps++ < MAX_VECTOR_STEPS))
        *VEC_PUSH(tracer->lifter->scratch, &tracer->pending) = (struct holding){writer, reg, state};
    *seen = tracer->round;
}

/* Whether the instruction adds an entry of a table to the pointer. */
static bool adds_entry(struct tracer *tracer, const struct item *item, enum state state)
{
    const uint32_t index = *number_map_at(&tracer->entry_uses, key_of(tracer, item));
    if (index == NUMBER_ABSENT || (state != EXACT && tracer->uses.at[index].table != tracer->pointer))
        return false;
    const struct entry_use use = tracer->uses.at[index];
    return lift_table(tracer->lifter, use.table, use.is_wide, state == EXACT ? tracer->pointer : NULL, item);
}

static void note_entry_use(struct tracer *tracer, const struct item *item, enum state state)
{
    uint32_t *index = number_map_at(&tracer->entry_uses, key_of(tracer, item));
    tracer->pointer->is_ambiguous |=
        *index != NUMBER_ABSENT && tracer->uses.at[*index].table != tracer->pointer;
    *index = tracer->uses.count;
    *VEC_PUSH(tracer->lifter->scratch, &tracer->uses) =
        (struct entry_use){tracer->pointer, state == WIDE_ENTRY};
}

/* A number that is added to the address of data amid the code may lead past other code. */
static void pin_number(struct tracer *tracer, const struct item *user, int64_t number)
{
    const struct spot from = tracer->pointer->target;
    const uint64_t to = (uint64_t)from.offset + (uint64_t)number;
    if (tracer->seeks_entries || !number || tracer->pointer->is_pc || !is_code(from.draft))
        return;
    if ((uint64_t)from.offset > from.draft->section->size || to > from.draft->section->size)
        lift_lose_track(tracer->lifter, tracer->pointer->draft, user);
    else
        lift_pin_distance(tracer->lifter, tracer->pointer->draft, user,
                          lift_label_at(tracer->lifter, from.draft, (uint32_t)from.offset, NAMING_LOCAL),
                          (uint32_t)to);
}

static void take_arithmetic(struct tracer *tracer, const struct item *item,
                            const struct operand_list *operands, unsigned result, enum state state)
{
    const struct draft *draft = tracer->pointer->draft;
    const enum action action = isa_action(&item->instruction);
    bool *is_followed = &draft->is_followed[item - draft->code.at];
    if (state >= ENTRY) {
        if (action == DOES_ADD || !(isa_traits(&item->instruction) & TRAIT_SALU))
            note_entry_use(tracer, item, state);
    } else if (!tracer->seeks_entries && adds_entry(tracer, item, state)) {
        *is_followed = true;
    } else if (!(*is_followed && tracer->pointer->is_pc && state == EXACT)) {
        if (action == DOES_ADD || action == DOES_SUBTRACT)
            pin_number(tracer, item, action == DOES_ADD ? number_in(operands) : -number_in(operands));
        tracer->arithmetic = tracer->arithmetic ? tracer->arithmetic : item;
        tracer->met_arithmetic = tracer->pointer->is_indexed = true;
        hold(tracer, item, result, COMPUTED);
    }
}

static bool is_address(const struct operand *operand)
{
    return operand->field == WORD_SBASE || operand->field == WORD_SADDR || operand->field == WORD_VADDR ||
           operand->field == WORD_SRSRC;
}

/* A store has no result. */
static void take_access(struct tracer *tracer, const struct item *item, const struct operand_list *operands,
                        const struct operand *result)
{
    const int64_t number = isa_traits(&item->instruction) & TRAIT_SMEM ? number_in(operands) : 0;
    unsigned sources = 0;
    for (const struct operand *each = operands->at; each < operands->at + operands->count; each++)
        sources += is_source(each) && each->reg.first != REG_NULL;
    tracer->pointer->is_indexed |= sources > 1;
    tracer->loads++;
    tracer->lifter->keeps_addresses |= is_code(tracer->pointer->target.draft);
    pin_number(tracer, item, number ? number : isa_memory_offset(&item->instruction));
    if (!tracer->seeks_entries || !result)
        return;
    tracer->pointer->is_ambiguous |= result->reg.count > 2 || isa_forms[item->instruction.form].data;
    hold(tracer, item, result->reg.first, result->reg.count == 2 ? WIDE_ENTRY : ENTRY);
}

static bool points_to_function(const struct tracer *tracer)
{
    const struct spot target = tracer->pointer->target;
    return (uint64_t)target.offset < target.draft->section->size &&
           lift_starts_function(tracer->lifter, target.draft, (uint32_t)target.offset);
}

/* Past a call or a branch, compilers use the VGPR of a function pointer for a result, or for other lanes. */
static bool may_be_stale(const struct tracer *tracer, struct holding held, const struct item *reader)
{
    if (held.reg < REG_V0 || !points_to_function(tracer))
        return false;
    const struct item *item = held.writer;
    while (item < reader && !(isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL)))
        item++;
    return item != reader;
}

/* What functions pass to each other is left to the calling convention. */
static void take_jump(struct tracer *tracer, const struct item *jump)
{
    struct draft *draft = tracer->pointer->draft;
    const struct spot target = tracer->pointer->target;
    if (!tracer->seeks_entries && !(isa_traits(&tracer->pointer->writer->instruction) & TRAIT_CALL))
        lift_add_landing(tracer->lifter, draft, jump, target);
    if (target.draft != draft || (uint64_t)target.offset >= draft->section->size ||
        points_to_function(tracer))
        return;
    const struct jump known = {jump->offset, (uint32_t)target.offset};
    lift_add_jump(tracer->lifter, draft, known.from, known.to);
    if (tracer->seeks_entries)
        *VEC_PUSH(tracer->lifter->scratch, &draft->known_jumps) = known;
}

static void take_reader(struct tracer *tracer, struct holding held, const struct item *item)
{
    const uint64_t traits = isa_traits(&item->instruction);
    struct operand_list operands;
    item_operands(tracer->lifter->program, item, &operands);
    const struct operand *source = operand_reading(&operands, held.reg),
                         *result = result_of(&operands, source);
    unsigned copy;
    if (traits & TRAIT_INDIRECT) {
        if (held.state == EXACT)
            take_jump(tracer, item);
    } else if (traits & (TRAIT_STORE | TRAIT_ATOMIC)) {
        if (held.state < ENTRY && is_address(source) && !may_be_stale(tracer, held, item))
            take_access(tracer, item, &operands, NULL);
    } else if (!result || (held.state == EXACT && adds_no_distance(item, &operands)) ||
               may_be_stale(tracer, held, item)) {
        return;
    } else if (copies_register(item, &operands, held.reg, &copy)) {
        hold(tracer, item, copy, held.state);
    } else if (traits & TRAIT_LOAD) {
        if (held.state < ENTRY)
            take_access(tracer, item, &operands, result);
    } else if (traits & (TRAIT_SALU | TRAIT_VALU) && !(traits & (TRAIT_COMPARE | TRAIT_IGNORES_EXEC))) {
        take_arithmetic(tracer, item, &operands, result->reg.first, held.state);
    }
}

/* Returns false if the search gave up. */
static bool trace(struct tracer *tracer, struct code_pointer *pointer)
{
    const uint32_t earlier_uses = tracer->uses.count;
    tracer->round++;
    tracer->pointer = pointer;
    tracer->arithmetic = NULL;
    tracer->pending.count = tracer->vector_steps = tracer->loads = 0;
    hold(tracer, pointer->writer, result_register(tracer->lifter, pointer->writer), EXACT);
    while (tracer->pending.count) {
        const struct holding held = tracer->pending.at[--tracer->pending.count];
        const struct readers readers = find_readers(&pointer->draft->search, held.writer, held.reg);
        if (readers.gave_up)
            return false;
        VEC_EACH (reader, &readers.all)
            take_reader(tracer, held, *reader);
        arena_release(tracer->lifter->scratch, readers.all.at);
    }
    /* Some of the words are then no distances, and nothing tells which. */
    pointer->is_ambiguous |= tracer->seeks_entries && tracer->loads > tracer->uses.count - earlier_uses;
    return true;
}

/* An index into data amid the code leads to data. One that counts from an instruction may lead to any. */
static void judge(struct tracer *tracer, struct code_pointer *pointer)
{
    const bool is_whole = trace(tracer, pointer);
    pointer->is_read = tracer->loads;
    pointer->is_indexed |= !is_whole;
    if (is_code(pointer->target.draft) &&
        (tracer->loads ? pointer->is_pc || lift_is_executed(tracer->lifter, pointer->target)
                       : tracer->arithmetic || !is_whole))
        lift_lose_track(tracer->lifter, pointer->draft,
                        tracer->arithmetic ? tracer->arithmetic : pointer->writer);
}

static int compare_sources(const void *left, const void *right)
{
    const struct jump *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static void use_known_jumps(struct draft *draft)
{
    if (draft->known_jumps.count)
        qsort(draft->known_jumps.at, draft->known_jumps.count, sizeof(struct jump), compare_sources);
    draft->search.known_jumps.at = draft->known_jumps.at;
    draft->search.known_jumps.count = draft->known_jumps.count;
}

/* Compiled code has many calls and reads the return address of none, so one search serves a run of them. */
static void judge_return_addresses(struct tracer *tracer, struct draft *draft)
{
    unsigned searched = REG_SCC;
    VEC_EACH (each, &draft->calls) {
        const struct item *call = *each;
        if (!(isa_traits(&call->instruction) & TRAIT_INDIRECT))
            continue;
        const unsigned reg = result_register(tracer->lifter, call);
        const struct readers readers =
            (reg == searched ? find_more_readers : find_readers)(&draft->search, call, reg);
        searched = reg;
        if (readers.all.count || readers.gave_up) {
            judge(tracer, &(struct code_pointer){
                              draft, call, {draft, call->offset + call->instruction.size}, .is_pc = true});
            searched = REG_SCC;
        }
    }
}

void lift_uses(struct lifter *lifter)
{
    struct tracer tracer = {.lifter = lifter,
                            .seen.arena = lifter->scratch,
                            .entry_uses.arena = lifter->scratch,
                            .seeks_entries = true};
    struct draft *end = lifter->drafts + lifter->program->sections.count;
    lift_sort_pointers(lifter);
    VEC_EACH (pointer, &lifter->pointers) {
        if (is_code(pointer->target.draft))
            trace(&tracer, pointer);
    }
    /* Most other addresses are those of plain arrays, and not worth following unless code may be their base.
     */
    const bool adds_to_code = tracer.met_arithmetic;
    VEC_EACH (pointer, &lifter->pointers) {
        if (!is_code(pointer->target.draft) && (adds_to_code || lift_may_be_table(lifter, pointer->target)))
            trace(&tracer, pointer);
    }
    tracer.seeks_entries = false;
    for (struct draft *draft = lifter->drafts; draft < end; draft++)
        use_known_jumps(draft);
    VEC_EACH (pointer, &lifter->pointers) {
        if (is_code(pointer->target.draft) || tracer.uses.count)
            judge(&tracer, pointer);
    }
    for (struct draft *draft = lifter->drafts; draft < end && lifter->options->is_for_editing; draft++)
        judge_return_addresses(&tracer, draft);
    lift_check_tables(lifter);
}
