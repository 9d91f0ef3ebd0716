/* Takes each holder along branches, into callees and back. */
#include <stdlib.h>

#include "base/bisect.h"
#include "isa/effects/abi.h"
#include "lift/escapes/escapes.h"

/* In place of an instruction's number. Those above RETURNED stand for a return from a callee of `by_target`.
 */
enum { UNKNOWN_TARGET = 1 << 30, RETURNED };

struct arrival {
    struct site site;
    struct holder holder;
};

/* A callee, with one holder at its start. */
struct entry {
    VEC(struct site) calls;
    VEC(struct holder) results;
};

static uint64_t numbered(struct number_map *map, uint64_t key)
{
    uint32_t *number = number_map_at(map, key);
    if (*number == NUMBER_ABSENT)
        *number = map->count;
    return *number;
}

static uint64_t holder_number(struct escapes *escapes, struct holder holder)
{
    const unsigned flags = holder.depth << 3 | holder.is_inner << 2 | holder.is_hidden << 1 | holder.is_spent;
    return numbered(&escapes->holder_numbers, (uint64_t)(uint32_t)holder.cell << 32 |
                                                  (uint32_t)holder.reg << 16 | holder.lane << 8 | flags);
}

/* `place` is an instruction's number, or above all of them. */
static bool is_new(struct escapes *escapes, uint32_t place, uint32_t entry, struct holder holder)
{
    const uint64_t state = numbered(&escapes->state_numbers, holder_number(escapes, holder) << 32 | entry);
    const uint32_t known = escapes->seen.count;
    numbered(&escapes->seen, state << 32 | place);
    return escapes->seen.count != known;
}

static void hold_before(struct escapes *escapes, struct site site, struct holder holder)
{
    if (site.item && spend_step(escapes) && is_new(escapes, number_of(escapes, site), site.entry, holder))
        *VEC_PUSH(escapes->lifter->scratch, &escapes->pending) = (struct arrival){site, holder};
}

/* A function that ends in a call or a trap does not run on into the next. */
void hold_after(struct escapes *escapes, struct site site, struct holder holder)
{
    const uint32_t next = (uint32_t)(site.item - site.draft->code.at) + 1;
    if (next == site.draft->code.count)
        return;
    site.item = &site.draft->code.at[next];
    if (holder.is_inner || !escapes->is_landing[number_of(escapes, site)] ||
        !lift_starts_function(escapes->lifter, site.draft, site.draft->code.at[next].offset))
        hold_before(escapes, site, holder);
}

static void hold_anywhere(struct escapes *escapes, uint32_t entry, struct holder holder)
{
    if (!is_new(escapes, UNKNOWN_TARGET, entry, holder))
        return;
    VEC_EACH (site, &escapes->taken)
        hold_before(escapes, (struct site){site->draft, site->item, entry}, holder);
}

static int compare_jumps(const void *left, const void *right)
{
    const struct landing *a = left, *b = right;
    return compare_spots(a->from, b->from);
}

static int compare_targets(const void *left, const void *right)
{
    const struct landing *a = left, *b = right;
    return compare_spots(a->to, b->to);
}

static struct spot spot_of(struct site site)
{
    return (struct spot){site.draft, site.item->offset};
}

struct landings {
    const struct landing *first, *end;
};

static struct landings landings_of(const struct lifter *lifter, struct site jump)
{
    const struct landing *all = lifter->landings.at;
    uint32_t first = 0;
    BISECT(first, lifter->landings.count, i, compare_spots(all[i].from, spot_of(jump)) < 0);
    uint32_t end = first;
    BISECT(end, lifter->landings.count, i, compare_spots(all[i].from, spot_of(jump)) == 0);
    return first < end ? (struct landings){all + first, all + end} : (struct landings){0};
}

/* Without an item, the callee is any whose address is taken. */
static void enter(struct escapes *escapes, struct site call, struct site callee, struct holder holder)
{
    struct arena *arena = escapes->lifter->scratch;
    const uint32_t place = callee.item ? number_of(escapes, callee) : UNKNOWN_TARGET;
    callee.entry = (uint32_t)numbered(&escapes->entry_numbers, holder_number(escapes, holder) << 32 | place);
    while (escapes->entries.count <= callee.entry)
        *VEC_PUSH(arena, &escapes->entries) = (struct entry){0};
    if (callee.item)
        hold_before(escapes, callee, holder);
    else
        hold_anywhere(escapes, callee.entry, holder);
    if (!callee.item && !holder.is_inner)
        return;
    struct entry *entry = &escapes->entries.at[callee.entry];
    *VEC_PUSH(arena, &entry->calls) = call;
    VEC_EACH (result, &entry->results)
        hold_after(escapes, call, *result);
}

static void enter_callees(struct escapes *escapes, struct site call, struct holder holder, bool goes_anywhere)
{
    const struct landings known = landings_of(escapes->lifter, call);
    for (const struct landing *each = known.first; each != known.end; each++) {
        const struct site callee = site_at(each->to, 0);
        if (callee.item)
            enter(escapes, call, callee, holder);
    }
    if (!known.first && goes_anywhere)
        enter(escapes, call, (struct site){0}, holder);
}

static struct holder hidden(struct holder holder)
{
    holder.is_hidden = true;
    return holder;
}

void hold_at_call(struct escapes *escapes, struct site call, struct holder holder)
{
    hold_after(escapes, call, holder);
    enter_callees(escapes, call, hidden(holder), true);
}

/* The function is taken to start at the last place that something calls. */
static void return_to_known_callers(struct escapes *escapes, struct site from, struct holder holder)
{
    const struct landing *all = escapes->by_target.at;
    uint32_t end = 0;
    BISECT(end, escapes->by_target.count, i, compare_spots(all[i].to, spot_of(from)) <= 0);
    const uint32_t last = end - 1;
    if (!end || all[last].to.draft != from.draft ||
        all[last].to.offset < lift_function_start(from.draft, from.item->offset) ||
        !is_new(escapes, RETURNED + end, 0, holder))
        return;
    while (end-- && !compare_targets(&all[end], &all[last])) {
        const struct site call = {all[end].from.draft, all[end].jump, 0};
        if (isa_traits(&call.item->instruction) & TRAIT_CALL)
            hold_after(escapes, call, holder);
        else
            *VEC_PUSH(escapes->lifter->scratch, &escapes->tail_calls) = (struct arrival){call, holder};
    }
}

static void return_to_callers(struct escapes *escapes, struct site from, struct holder holder)
{
    if (from.entry && is_new(escapes, RETURNED, from.entry, holder)) {
        struct entry *entry = &escapes->entries.at[from.entry];
        *VEC_PUSH(escapes->lifter->scratch, &entry->results) = holder;
        VEC_EACH (call, &entry->calls)
            hold_after(escapes, *call, holder);
    } else if (!from.entry) {
        return_to_known_callers(escapes, from, holder);
        if (!holder.is_inner || !is_new(escapes, RETURNED, 0, holder))
            return;
        VEC_EACH (call, &escapes->unknown_calls)
            hold_after(escapes, *call, holder);
    }
}

/* A callee's frame, and what it saved for its caller, end with it. */
static bool may_be_returned(struct holder holder)
{
    if (has_cell(holder))
        return may_be_result(holder.reg) || holder.reg == LDS_ORIGIN;
    return holder.is_inner || (!holder.is_spent && holder.lane == ALL_LANES);
}

/* A callee only saves the lanes of its caller's spills, and does not look below s32. */
static bool may_be_passed(struct holder holder, bool is_kept)
{
    if (has_cell(holder))
        return holder.cell >= 0;
    return holder.is_inner || (!holder.is_spent && (holder.lane == ALL_LANES || !is_kept));
}

/* What the holder is once a jump or call has gone through `reg`. */
static struct holder after_jump(const struct escapes *escapes, struct holder holder, unsigned reg)
{
    if (holder.reg != reg || holder.depth)
        return holder;
    return (struct holder){.reg = holder.reg,
                           .lane = ALL_LANES,
                           .is_inner = has_unreached(escapes),
                           .is_hidden = true,
                           .is_spent = true};
}

static void take_call(struct escapes *escapes, struct site call, struct holder holder, unsigned through)
{
    const struct holder after = after_jump(escapes, holder, through);
    struct holder passed = hidden(after);
    const bool is_kept = is_callee_saved(&escapes->lifter->program->target, holder.reg);
    passed.is_spent |= is_kept && !holder.is_inner;
    if (holder.reg == through || may_be_passed(holder, is_kept))
        enter_callees(escapes, call, passed, holder.is_inner);
    if (holder.is_inner || is_kept || (!may_be_result(holder.reg) && !after.is_spent))
        hold_after(escapes, call, after);
}

static void take_jump(struct escapes *escapes, struct site jump, struct holder holder, unsigned through)
{
    const struct holder after = after_jump(escapes, holder, through);
    const struct landings known = landings_of(escapes->lifter, jump);
    int64_t distance;
    for (const struct landing *each = known.first; each != known.end; each++) {
        const struct site target = site_at(each->to, jump.entry);
        const bool stays = target.item && target.draft == jump.draft &&
                           !lift_starts_function(escapes->lifter, target.draft, target.item->offset);
        hold_before(escapes, target, stays ? after : hidden(after));
    }
    if (known.first)
        return;
    if (isa_branch_distance(&jump.item->instruction, &distance)) {
        const struct spot target = {jump.draft, jump.item->offset + jump.item->instruction.size + distance};
        hold_before(escapes, site_at(target, jump.entry), holder);
        return;
    }
    if (may_be_returned(after))
        return_to_callers(escapes, jump, hidden(after));
    if (holder.is_inner && !escapes->holds_returns[through])
        hold_anywhere(escapes, jump.entry, hidden(after));
}

/* Returns whether the holder reaches the next instruction by that alone. */
static bool step(struct escapes *escapes, struct site site, struct holder holder)
{
    const uint64_t traits = isa_traits(&site.item->instruction);
    if (!(traits & (TRAIT_BRANCH | TRAIT_CALL)))
        return traits_run_on(traits) &&
               (!may_name(site.item, holder.reg) || take_instruction(escapes, site, holder));
    /* Past a branch on exec, compilers use a function pointer's VGPR for the values of other lanes. */
    if (traits & TRAIT_ON_EXEC && holder.reg >= REG_V0 && holder.lane == ALL_LANES && !holder.is_inner)
        return false;
    struct operand_list operands;
    item_operands(escapes->lifter->program, site.item, &operands);
    const struct operand *address = traits & TRAIT_INDIRECT ? jump_address(&operands) : NULL;
    const unsigned through = address && address->reg.first < REG_V0 ? address->reg.first : REG_NULL;
    if (!(traits & TRAIT_CALL))
        take_jump(escapes, site, holder, through);
    else if (!operand_writing(&operands, holder.reg))
        take_call(escapes, site, holder, through);
    return !(traits & TRAIT_CALL) && traits_run_on(traits);
}

/* Goes to the end of the block. */
static void walk(struct escapes *escapes, struct site site, struct holder holder)
{
    const struct item *last = VEC_LAST(&site.draft->code);
    const bool *is_landing = &escapes->is_landing[number_of(escapes, site)];
    for (; spend_step(escapes) && step(escapes, site, holder) && site.item < last; site.item++) {
        if (*++is_landing) {
            hold_after(escapes, site, holder);
            return;
        }
    }
}

struct site follow_paths(struct escapes *escapes)
{
    while (!escapes->lifter->lost_at && (escapes->pending.count || escapes->tail_calls.count)) {
        const bool returns = !escapes->pending.count;
        const struct arrival next = returns ? escapes->tail_calls.at[--escapes->tail_calls.count]
                                            : escapes->pending.at[--escapes->pending.count];
        (returns ? return_to_callers : walk)(escapes, next.site, next.holder);
        if (!escapes->steps_left)
            return next.site;
    }
    return (struct site){0};
}

static void take_address(struct escapes *escapes, struct spot spot)
{
    const struct site site = site_at(spot, 0);
    if (site.item)
        *VEC_PUSH(escapes->lifter->scratch, &escapes->taken) = site;
    else if (lift_is_swallowed(spot))
        lift_lose_track(escapes->lifter, spot.draft, lift_instruction_over(spot));
}

static void survey(struct escapes *escapes, struct draft *draft)
{
    struct lifter *lifter = escapes->lifter;
    VEC_EACH (jump, &draft->jumps) {
        const struct site site = site_at((struct spot){draft, jump->to}, 0);
        if (site.item)
            escapes->is_landing[number_of(escapes, site)] = true;
        if (jump->from == FROM_ANYWHERE && jump->to)
            take_address(escapes, (struct spot){draft, jump->to});
    }
    VEC_EACH (symbol, &draft->symbols) {
        if ((*symbol)->type == STT_FUNC && (*symbol)->binding != STB_LOCAL &&
            !lifter->kernel_waves[(*symbol)->index])
            take_address(escapes, (struct spot){draft, (*symbol)->value});
    }
    VEC_EACH (relocation, &draft->section->relocations) {
        if (draft->section->flags & SHF_ALLOC && is_absolute(relocation))
            take_address(escapes, lift_relocation_target(lifter, relocation, 0));
    }
    VEC_EACH (call, &draft->calls) {
        const struct site site = {draft, *call, 0};
        escapes->holds_returns[result_register(lifter, *call) % REG_V0] = true;
        if (!landings_of(lifter, site).first)
            *VEC_PUSH(lifter->scratch, &escapes->unknown_calls) = site;
    }
}

static void sort_landings(struct escapes *escapes)
{
    struct lifter *lifter = escapes->lifter;
    VEC_EACH (landing, &lifter->landings) {
        const struct site to = site_at(landing->to, 0);
        if (to.item && (isa_traits(&landing->jump->instruction) & TRAIT_CALL ||
                        lift_starts_function(lifter, to.draft, to.item->offset)))
            *VEC_PUSH(lifter->scratch, &escapes->by_target) = *landing;
    }
    if (lifter->landings.count)
        qsort(lifter->landings.at, lifter->landings.count, sizeof(struct landing), compare_jumps);
    if (escapes->by_target.count)
        qsort(escapes->by_target.at, escapes->by_target.count, sizeof(struct landing), compare_targets);
}

void start_paths(struct escapes *escapes)
{
    enum { STEPS_PER_INSTRUCTION = 256, LEAST_STEPS = 1 << 20 };
    struct lifter *lifter = escapes->lifter;
    const uint32_t sections = lifter->program->sections.count;
    uint32_t count = 0;
    escapes->holder_numbers.arena = escapes->state_numbers.arena = escapes->entry_numbers.arena =
        escapes->seen.arena = lifter->scratch;
    escapes->first_numbers = ARENA_ARRAY(lifter->scratch, uint32_t, sections);
    for (uint32_t i = 0; i < sections; count += lifter->drafts[i++].code.count)
        escapes->first_numbers[i] = count;
    escapes->instruction_count = count;
    escapes->is_landing = ARENA_ARRAY(lifter->scratch, bool, count);
    escapes->steps_left = LEAST_STEPS + (uint64_t)count * STEPS_PER_INSTRUCTION;
    escapes->holds_returns[REG_RETURN_ADDRESS] = true;
    sort_landings(escapes);
    for (uint32_t i = 0; i < sections; i++)
        survey(escapes, &lifter->drafts[i]);
    VEC_EACH (pointer, &lifter->pointers) {
        if (!pointer->is_pc && !pointer->is_read)
            take_address(escapes, pointer->target);
    }
}
