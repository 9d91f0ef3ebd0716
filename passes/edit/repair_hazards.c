/* Which waits does the inserted code need, towards the source and towards itself?
 *
 * Needs:   the control-flow graph, and the search in passes/hazards/search.c.
 * Tracks:  the cures so far, in address order, so that one cure serves all later hazards that it ends.
 * Limits:  a hazard between two of the source's own instructions is left to its author, unless a branch
 *          of ours joins them. */
#include "passes/edit/repair.h"
#include "passes/hazards/search.h"

struct placed_cure {
    struct instruction code;
    uint32_t node;
    enum edit_place place;
    const char *why;
};

struct curer {
    const struct function *function;
    struct hazard_search *search;
    VEC(struct placed_cure) cures;
    uint32_t head; /* where the sequence starts that the present node is part of; else that node */
};

static const char *reason_for(const struct hazard *hazard)
{
    switch (hazard->cure) {
    case CURE_NOPS:
        return "hazard: wait states";
    case CURE_COUNTER:
        return "hazard: an export or GDS access may still be reading exec";
    case CURE_DEPENDENCIES:
        return hazard->shape == HAZARD_CURED_AFTER
                   ? "hazard: this SGPR was read as a lane mask"
                   : "hazard: an earlier instruction must be done with its registers";
    case CURE_STORES:
        return "hazard: LDS and memory accesses on both sides of a branch";
    case CURE_SCALAR_MOVE:
        return "hazard: a scalar load may still be reading this SGPR";
    default:
        return "hazard: a lane permutation may not follow v_cmpx";
    }
}

static bool merge(struct curer *curer, const struct placed_cure *cure)
{
    for (uint32_t index = curer->cures.count; index-- > 0 && curer->cures.at[index].node >= cure->node;) {
        struct placed_cure *old = &curer->cures.at[index];
        if (old->node == cure->node && old->place == cure->place &&
            hazard_merge_cures(&old->code, &cure->code))
            return true;
    }
    return false;
}

/* A cure goes above a sequence, unless the hazard starts inside it. */
static uint32_t place_for(const struct curer *curer, uint32_t at, const struct violation *violation)
{
    uint32_t first = violation->first ? node_index(curer->function, violation->first) : NONE;
    return violation->cure_goes_after || (first >= curer->head && first < at) ? at : curer->head;
}

static void add_cure(struct curer *curer, uint32_t at, const struct violation *violation)
{
    for (unsigned i = 0; i < violation->cure_length; i++) {
        struct placed_cure cure = {violation->cure[i], place_for(curer, at, violation),
                                   violation->cure_goes_after ? EDIT_AFTER : EDIT_BEFORE,
                                   reason_for(violation->hazard)};
        bool is_new = !merge(curer, &cure);
        if (is_new)
            *VEC_PUSH(curer->function->arena, &curer->cures) = cure;
        if (cure.place == EDIT_BEFORE)
            hazard_search_add_cure(curer->search, cure.node, &cure.code, is_new);
    }
}

/* Any instruction is a wait state, so `s_nop` comes last, and then the longest first. */
static const struct violation *most_urgent(const struct violation *violations, unsigned count)
{
    const struct violation *best = NULL;
    for (const struct violation *each = violations; each < violations + count; each++) {
        if (each->cure_goes_after)
            continue;
        if (each->hazard->cure != CURE_NOPS)
            return each;
        if (!best || each->missing > best->missing)
            best = each;
    }
    return best;
}

static void cure_node(struct curer *curer, uint32_t at)
{
    const struct node *node = &curer->function->nodes[at];
    struct violation violations[MAX_HAZARDS];
    unsigned count = hazards_at(curer->search, node, violations);
    for (unsigned i = 0; i < count; i++) {
        if (violations[i].cure_goes_after)
            add_cure(curer, at, &violations[i]);
    }
    const struct violation *next;
    for (unsigned round = 0; round < MAX_HAZARDS && (next = most_urgent(violations, count)); round++) {
        add_cure(curer, at, next);
        curer->head = next->first ? place_for(curer, at, next) : at;
        count = hazards_at(curer->search, node, violations);
    }
}

static void cure_function(struct function *function, struct editable *editable, void *edits)
{
    editable->has_new_code = false;
    bool *chosen = ARENA_ARRAY(function->arena, bool, function->node_count);
    for (uint32_t at = 0; at < function->node_count; at++)
        chosen[at] = is_inserted(&function->nodes[at]);
    struct curer curer = {.function = function, .search = hazard_search_new(function, ALL_HAZARDS, chosen)};
    if (!curer.search)
        return;
    const uint32_t *heads = sequence_heads(function);
    for (uint32_t at = 0; at < function->node_count; at++) {
        curer.head = heads[at];
        if (function->nodes[at].item->kind == ITEM_INSTRUCTION)
            cure_node(&curer, at);
    }
    VEC_EACH (cure, &curer.cures) {
        const struct node *node = &function->nodes[cure->node];
        struct item item = inserted_item(function->program, &cure->code, node_where(node), cure->why);
        edit_add(edits, function->section, node->item, cure->place, &item);
        /* A cure that is a real instruction has hazards of its own. */
        editable->has_new_code |= (isa_traits(&cure->code) & TRAIT_VALU) != 0;
    }
}

static bool has_new_code(const struct editable *editable)
{
    return editable->has_new_code;
}

bool repair_hazards(struct program *program)
{
    for (struct edits edits = {.program = program};;) {
        visit_editable(program, has_new_code, cure_function, &edits);
        if (!edits.all.count)
            return true;
        if (!edits_apply(&edits))
            return false;
    }
}
