/* Inserts the cures that passes/hazards/search.h finds, and tightens the fields that serve as one.
 *
 * Unless a function has its waits inserted, a hazard between two of the source's own instructions is left to
 * its author. */
#include <stdlib.h>

#include "passes/edit/computed_jumps.h"
#include "passes/edit/editable.h"
#include "passes/edit/repair.h"
#include "passes/hazards/search.h"

static int rank_of(const struct violation *violation)
{
    const int cure = violation->hazard->cure;
    return cure == CURE_COUNTERS || cure == CURE_EXPORTS ? cure - CURE_NONE : cure;
}

static int compare_violations(const void *left, const void *right)
{
    const struct violation *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->hazard->cure != b->hazard->cure)
        return rank_of(a) < rank_of(b) ? -1 : 1;
    if (a->missing != b->missing)
        return a->missing > b->missing ? -1 : 1;
    return (a->hazard > b->hazard) - (a->hazard < b->hazard);
}

/* The cures of one kind for one place. */
struct remedy {
    const struct violation *first; /* that needs an instruction; else NULL */
    struct instruction code[MAX_CURE_LENGTH];
    unsigned length, wait_states;
};

static void add_to_remedy(const struct function *function, const struct violation *violation,
                          struct remedy *remedy)
{
    const struct instruction earlier = remedy->code[0];
    remedy->wait_states += violation->missing;
    remedy->length = hazard_cure(violation->hazard, &function->target, violation->then->code,
                                 remedy->wait_states, remedy->code);
    if (!remedy->first)
        remedy->first = violation;
    else if (violation->hazard->cure == CURE_DEPENDENCIES)
        hazard_merge_waits(remedy->code, &earlier);
}

/* No size changes, so the item can be changed where it stands. */
static bool tighten(const struct function *function, const struct violation *violation)
{
    unsigned value;
    const enum word field = violation_field(violation, &value);
    struct item *items = function->section->items.at;
    if (field != WORD_NONE)
        isa_set_field(&items[violation->then->item - items].instruction, field, value);
    return field != WORD_NONE;
}

struct round {
    struct edits edits;
    struct callees *callees; /* NULL in the first, since a callee's own cures count for its callers */
    bool needs_another;
};

static void cure_function(struct function *function, struct editable *editable, void *context)
{
    struct round *round = context;
    const struct violations found =
        find_hazards(function, editable->inserts_waits ? CURE_ALL_HAZARDS : CURE_OUR_HAZARDS,
                     sequence_heads(function), round->callees, editable->settled_hazards);
    if (editable->inserts_waits && (editable->managed || keep_jump_targets(function, editable)))
        refuse_blind_spots(function);
    refuse_incurable(function, &found);
    if (!round->callees && function->has_known_callee)
        round->needs_another = true;
    else
        editable->settled_hazards = ~(row_set)0;
    if (!found.all.count)
        return;
    qsort(found.all.at, found.all.count, sizeof *found.all.at, compare_violations);
    for (const struct violation *next = found.all.at, *start = next; next < found.all.at + found.all.count;
         start = next) {
        const struct node *node = &function->nodes[start->place];
        struct remedy remedy = {0};
        for (; next < found.all.at + found.all.count && next->place == start->place &&
               next->hazard->cure == start->hazard->cure;
             next++) {
            if (!tighten(function, next))
                add_to_remedy(function, next, &remedy);
        }
        for (unsigned i = 0; i < remedy.length && node->item->kind == ITEM_INSTRUCTION; i++) {
            const struct item item = inserted_item(function->program, &remedy.code[i], node_where(node),
                                                   remedy.first->hazard->danger);
            edit_add(&round->edits, function->section, node->item, EDIT_BEFORE, &item);
            /* A cure that does real work has hazards of its own. */
            if (start->hazard->cure == CURE_VECTOR_MOVE) {
                round->needs_another = true;
                editable->settled_hazards = 0;
            }
        }
    }
}

static bool may_have_hazards(struct program *program, const struct editable *editable)
{
    (void)program;
    return ~editable->settled_hazards;
}

bool repair_hazards(struct program *program)
{
    const struct diags *diags = &program->job->diags;
    const uint32_t earlier_errors = diags->errors;
    struct callees callees = {.arena = arena_child(&program->job->arena)};
    for (struct round round = {.edits.program = program};; round.callees = &callees) {
        round.needs_another = false;
        visit_editable(program, may_have_hazards, cure_function, &round);
        arena_reset(callees.arena);
        callees = (struct callees){.arena = callees.arena};
        if (diags->errors != earlier_errors || !edits_apply(&round.edits))
            return false;
        if (!round.needs_another)
            return true;
    }
}
